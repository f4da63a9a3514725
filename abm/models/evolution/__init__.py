"""A population that plays World's Simplest Poker again and again, and changes its strategies."""
