"""What every game shares: the table, a hand's record, the player, the match and tilt."""
