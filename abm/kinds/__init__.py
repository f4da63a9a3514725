"""Turns what a user writes, such as `mine.py:bluffer:rate=0.3`, into a kind of player."""
