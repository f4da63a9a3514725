"""The paper's cutoff strategy."""

from fractions import Fraction

from pokerlab.abm import simplest
from pokerlab.abm.simplest.theory.strategies import betting_set, checked_card


@simplest.betting
def cutoff(game: simplest.Simplest, card: int = 2) -> tuple[Fraction, ...]:
    """Bets on every card from this one up, as in cutoff:2."""
    return betting_set(range(checked_card(card, game, "cutoff"), game.cards + 1), game)
