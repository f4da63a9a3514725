"""The paper's betting set."""

from fractions import Fraction

from pokerlab.abm import simplest
from pokerlab.abm.simplest.theory.strategies import betting_set
from pokerlab.abm.values.reading import Whole


@simplest.betting
def set(game: simplest.Simplest, cards: tuple[Whole, ...] = (1, 3)) -> tuple[Fraction, ...]:
    """Bets on the cards listed, as in set:1,3."""
    return betting_set(cards, game)
