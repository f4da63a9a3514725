"""A season: the same players in one tournament after another, for money."""
