"""The paper's bluffing strategy."""

from fractions import Fraction

from pokerlab.abm import simplest
from pokerlab.abm.simplest.game import Probability


@simplest.betting
def bluff(
    game: simplest.Simplest,
    probabilities: tuple[Probability, ...] = (Fraction(1, 3), Fraction(1, 3), Fraction(1)),
) -> tuple[Fraction, ...]:
    """Bets on each card with a probability of its own, as in bluff:1/3,1/3,1."""
    return probabilities
