"""Reads hand histories into rows, and measures how people play, win and tilt."""
