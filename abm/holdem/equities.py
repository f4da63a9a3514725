"""Exact equity before the flop: a starting hand's share of the pot at a showdown, ties as half.

The tables are indexed like `HAND_NAMES` and `spot.starting_hand`, and compiled strategies can
read them. `pokerlab equity --make FILE` counts `equities.npz` anew.
"""

import math
from importlib.resources import files
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from pokerlab.abm.holdem.starting_hands import hand_index

T = TypeVar("T", bound=np.generic)

BOARDS = math.comb(48, 5)  # for each deal of four cards


def _fixed(table: NDArray[T]) -> NDArray[T]:
    """Read-only, and in one piece, or numba could not cache the code that reads it."""
    table = np.ascontiguousarray(table)
    table.flags.writeable = False
    return table


with (files(__package__) / "equities.npz").open("rb") as _file, np.load(_file) as _counts:
    DEALS, WINS = _fixed(_counts["deals"]), _fixed(_counts["wins"])

# [hand]: the chance to be dealt it
HOLDS = _fixed(DEALS.sum(axis=1) / DEALS.sum())

# Each showdown gives out two half pots. Whole numbers keep the sums below exact.
_HALVES, _ALL_HALVES = DEALS * BOARDS + WINS - WINS.T, 2 * DEALS * BOARDS

# [hand, other hand]
EQUITY = _fixed(_HALVES / _ALL_HALVES)

# [hand]: against any two cards
EQUITY_VS_RANDOM = _fixed(_HALVES.sum(axis=1) / _ALL_HALVES.sum(axis=1))


def _against_the_best() -> NDArray[np.float64]:
    best_first = np.argsort(-EQUITY_VS_RANDOM)
    covered = DEALS.sum(axis=1)[best_first].cumsum()
    last = np.searchsorted(100 * covered, np.arange(101) * covered[-1])
    won, played = (halves[:, best_first].cumsum(axis=1) for halves in (_HALVES, _ALL_HALVES))
    result: NDArray[np.float64] = (won / played)[:, last].T
    return result


# [percent, hand]: against the best 0 to 100 percent of all hands, by `EQUITY_VS_RANDOM`. The range
# is rounded up to whole starting hands, and always holds AA.
EQUITY_VS_TOP = _fixed(_against_the_best())


class Showdowns(NamedTuple):
    """How all the showdowns between two starting hands end for the first."""

    wins: int
    ties: int
    losses: int

    @property
    def equity(self) -> float:
        return (2 * self.wins + self.ties) / (2 * sum(self))


def equity(hand: str, other: str | None = None) -> float:
    """The equity of a hand such as "AKs" against another, or else against any two cards."""
    return showdowns(hand, other).equity


def showdowns(hand: str, other: str | None = None) -> Showdowns:
    row, columns = hand_index(hand), slice(None) if other is None else hand_index(other)
    wins, losses = int(WINS[row, columns].sum()), int(WINS[columns, row].sum())
    return Showdowns(wins, int(DEALS[row, columns].sum()) * BOARDS - wins - losses, losses)
