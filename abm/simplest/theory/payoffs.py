"""What strategies earn, in time linear in the deck."""

import math
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pokerlab.abm.simplest.game import Simplest
from pokerlab.abm.simplest.rules import payoff
from pokerlab.abm.simplest.theory.strategies import Vector
from pokerlab.abm.values.arrays import Ints, Objects


def card_totals(
    betting: NDArray[Any], ante: float, bet: float, certain: int = 1
) -> tuple[NDArray[Any], NDArray[Any]]:
    """Returns what a fold earns and what a bet adds for each card, summed over the opponent's.

    The opponent bets each card with probability `betting / certain`, and the totals are `certain`
    times too large. So whole numbers give exact totals, and floats give quick ones.
    """

    def earnings(bets: bool) -> NDArray[Any]:
        total = np.zeros_like(betting)
        for other_bets, weights in ((True, betting), (False, certain - betting)):
            # Only the order of two cards matters, so running sums stand for all the deals.
            running = weights.cumsum()
            total = total + (running - weights) * payoff(2, 1, bets, other_bets, ante, bet)
            total = total + (running[-1] - running) * payoff(1, 2, bets, other_bets, ante, bet)
        return total

    folding = earnings(False)
    return folding, earnings(True) - folding


class Prospects(NamedTuple):
    """What can be earned against one opponent, in whole numbers of `unit` per hand."""

    folding: int  # what never betting earns
    gains: Objects  # what betting each card adds to that
    unit: Fraction

    def value(self, strategy: Vector) -> Fraction:
        betting, certain = whole_numbers(strategy)
        return (self.folding + Fraction(betting @ self.gains, certain)) * self.unit


def prospects_against(opponent: Vector, game: Simplest) -> Prospects:
    return prospects_of_counts(*whole_numbers(opponent), game)


def prospects_of_counts(betting: Ints | Objects, certain: int, game: Simplest) -> Prospects:
    """Returns the prospects against an opponent who bets each card `betting` times in `certain`."""
    bet, ante = (game.bet / game.ante).as_integer_ratio()
    folding, gains = card_totals(betting.astype(object), ante, bet, certain)
    deals = game.cards * (game.cards - 1)
    return Prospects(folding.sum(), gains, game.ante / (ante * certain * deals))


def whole_numbers(vector: Vector) -> tuple[Objects, int]:
    """Returns the numerators over one denominator, which add up far faster than fractions do."""
    common = math.lcm(*{each.denominator for each in vector})
    numerators = [each.numerator * (common // each.denominator) for each in vector]
    return np.array(numerators, object), common


def cutoff_payoff(cutoff: int, other: int, game: Simplest) -> Fraction:
    """Returns what one cutoff earns against another, by the paper's closed form for any stakes."""
    if cutoff < other:
        return -cutoff_payoff(other, cutoff, game)
    cards, gap = game.cards, cutoff - other
    return (game.bet * (cards + 1 - cutoff) - game.ante * (gap - 1)) * gap / (cards * (cards - 1))
