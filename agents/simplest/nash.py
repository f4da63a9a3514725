"""The rational player of World's Simplest Poker."""

from fractions import Fraction

from pokerlab.abm import simplest
from pokerlab.abm.simplest.theory.equilibria import equilibrium


@simplest.betting
def nash(game: simplest.Simplest) -> tuple[Fraction, ...]:
    """Plays the equilibrium for this deck and these stakes, as if no stack capped them."""
    return equilibrium(game).probabilities
