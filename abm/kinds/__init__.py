"""From what a user writes, such as `mine.py:bluffer:rate=0.3`, to a kind of player."""
