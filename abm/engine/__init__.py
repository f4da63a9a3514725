"""Plays matches, compiled or interpreted, from one source."""
