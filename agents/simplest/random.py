"""The irrational player of World's Simplest Poker."""

from fractions import Fraction

from pokerlab.abm import simplest


@simplest.betting
def random(game: simplest.Simplest) -> list[Fraction]:
    """Bets or folds by a coin, without a look at its card."""
    return [Fraction(1, 2)] * game.cards
