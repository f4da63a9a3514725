"""A module for each tab, and one for the cards that it shows."""
