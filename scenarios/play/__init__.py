"""Matches outside a sweep: duels, leagues and checks, and the workers that play them."""
