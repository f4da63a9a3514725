"""Plays as Python: replays, errors with their lines, and a seat that is played from outside."""
