"""Exact equity: a hand's mean share of the pot if nobody folds.

The tables are for starting hands before the flop. They are indexed like `HAND_NAMES` and
`spot.starting_hand`, and compiled strategies can read them. `pokerlab equity --make FILE` counts
`equities.npz` anew.
"""

import math
import re
from collections.abc import Iterable, Sequence
from importlib.resources import files
from itertools import combinations, product
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from pokerlab.abm.holdem.all_in import boards_won, pot_shares
from pokerlab.abm.holdem.cards import STREETS, card_name, read_cards
from pokerlab.abm.holdem.starting_hands import HAND_NAMES, STARTING_HANDS, hand_index
from pokerlab.abm.values.arrays import Ints
from pokerlab.abm.values.errors import InputError

T = TypeVar("T", bound=np.generic)

BOARDS = math.comb(48, 5)  # for each deal of four cards
MAX_HANDS = 10
MAX_DEALS = 5000  # the ways to give suits to hands that are written without them

Cards = str | Iterable[str | int]


def _fixed(table: NDArray[T]) -> NDArray[T]:
    """Returns the table read-only and contiguous, or numba could not cache code that reads it."""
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
    """How all the showdowns of some hands end for one of them."""

    hand: str
    equity: float
    wins: int
    ties: int
    losses: int


class _Range(NamedTuple):
    """A hand as it was asked for, and all the pairs of cards that it stands for."""

    name: str
    holes: list[tuple[int, ...]]


_ANY_TWO = _Range("a random hand", list(combinations(range(52), 2)))


def equity(hand: Cards, other: Cards | None = None, *more: Cards, board: Cards = ()) -> float:
    """Gives a hand's exact mean share of the pot, if nobody folds and the board is dealt out.

    Args:
        hand: Two cards, such as "As Kd", or a starting hand in all its suits, such as "AKs".
        other: Its opponent, written either way. By default it has any two cards.
        more: Further opponents, for at most ten hands in all.
        board: The three to five shared cards so far. By default there are none.

    Returns:
        The share of `hand`, from 0 to 1. A split pot counts in equal parts.

    Example:
        >>> round(equity("AKs", "QQ"), 4)
        0.4605
        >>> round(42 * equity("Ah Kh", "Qs Qd", "7c 7d", board="2h 7h Tc 3s"))
        7
    """
    hands = [hand, *([] if other is None else [other]), *more]
    return showdowns(hands, board)[0].equity


def showdowns(hands: Sequence[Cards], board: Cards = ()) -> list[Showdowns]:
    """Counts the showdowns of each of these hands. A single hand meets any two cards."""
    if len(hands) > MAX_HANDS:
        raise InputError(f"At most {MAX_HANDS} hands can be compared, not {len(hands)}.")
    shared, ranges = read_cards(board), [_range_of(hand) for hand in hands]
    if len(shared) not in STREETS.values():
        raise InputError(f"A board has three, four or five cards, not {len(shared)}.")
    read_cards([*shared, *(card for _, holes in ranges if len(holes) == 1 for card in holes[0])])

    ranges += [_ANY_TWO] * (len(ranges) == 1)
    is_in_table = ranges[1] is _ANY_TWO or all(each.name in HAND_NAMES for each in ranges)
    if is_in_table and len(ranges) == 2 and not shared:
        counts = _looked_up(*ranges)
    else:
        counts = _counted(ranges, shared)
    total, found = int(counts.sum()), []
    for seat, share in enumerate(pot_shares(counts).tolist()):
        wins = int(counts[1 << seat])
        losses = int(counts[np.arange(len(counts)) >> seat & 1 == 0].sum())
        found.append(Showdowns(ranges[seat].name, share, wins, total - wins - losses, losses))
    return found


def _range_of(hand: Cards) -> _Range:
    is_text = isinstance(hand, str) or not isinstance(hand, Iterable)
    if is_text and not re.match(r"\s*(10|\w)[cdhs♣♦♥♠♧♢♡♤]", str(hand), re.IGNORECASE):
        index = hand_index(str(hand))
        holes = [hole for hole in _ANY_TWO.holes if STARTING_HANDS[hole] == index]
        return _Range(HAND_NAMES[index], holes)
    cards = read_cards(hand)
    if len(cards) != 2:
        raise InputError(f"A hand has two cards, as in AsKd, but {hand!r} has {len(cards)}.")
    return _Range("".join(map(card_name, cards)), [cards])


def _looked_up(first: _Range, second: _Range) -> Ints:
    row = STARTING_HANDS[first.holes[0]]
    columns = slice(None) if second is _ANY_TWO else STARTING_HANDS[second.holes[0]]
    wins, losses = WINS[row, columns].sum(), WINS[columns, row].sum()
    ties = int(DEALS[row, columns].sum()) * BOARDS - wins - losses
    # The table has the hand in all its suits, which do equally well against any two cards.
    suits = len(_range_of(HAND_NAMES[row]).holes) // len(first.holes)
    return np.array([0, wins, losses, ties], np.int64) // suits


def _counted(ranges: list[_Range], board: tuple[int, ...]) -> Ints:
    names = ", ".join(each.name for each in ranges)
    if ranges[1] is not _ANY_TWO and math.prod(len(each.holes) for each in ranges) > MAX_DEALS:
        raise InputError(
            f"{names} can be dealt in more than {MAX_DEALS:,} ways. "
            "Give some of them their suits, as in AsKd."
        )
    counts = np.zeros(2 ** len(ranges), np.int64)
    for holes in product(*(each.holes for each in ranges)):
        if len(set(board).union(*holes)) == len(board) + 2 * len(holes):
            counts += boards_won(holes, board)
    if not counts.any():
        where = " on this board" if board else ""
        raise InputError(f"One deck does not have the cards for {names}{where}.")
    return counts
