"""A cash game at many tables."""
