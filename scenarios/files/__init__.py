"""Reads users' files of match results, and writes the single files that they ask for."""
