"""The coach: how an agent plays, where it loses, and the most that can be won against it."""
