"""The paper's careless opponent."""

from fractions import Fraction

from pokerlab.abm import simplest
from pokerlab.abm.simplest.game import Probability


@simplest.betting
def constant(game: simplest.Simplest, probability: Probability = Fraction(1, 2)) -> list[Fraction]:
    """Bets with one probability whatever its card, as in constant:0.4."""
    return [probability] * game.cards
