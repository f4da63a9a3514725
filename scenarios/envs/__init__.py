"""Seats a learning program, as a Gymnasium environment."""
