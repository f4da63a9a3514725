"""Who plays: the set-up, the line-up, and each player's traits, memory and mood."""
