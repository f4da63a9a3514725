"""Intervals, ratings and fits: numbers in, numbers out."""
