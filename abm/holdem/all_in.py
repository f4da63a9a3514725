"""Counts exactly who wins when hands with known cards see the rest of the board.

Two hands have 1,712,304 boards to come before the flop. Suits matter only in a flush, so all the
boards with the same ranks are tried as one. Those that do give somebody a flush are then put right,
again by their ranks. That leaves some 30,000 to try.

A board is held as a word with a byte for each card.
"""

from collections.abc import Iterable, Sequence
from itertools import combinations_with_replacement

import numpy as np

from pokerlab.abm.compiling.jit import compiled_apart, inlined
from pokerlab.abm.holdem.evaluator import WORST_RANK, rank
from pokerlab.abm.values.arrays import Floats, Ints

# Every choice of up to five ranks, as clubs in rising order. Those of one size lie together.
_BY_SIZE = [list(combinations_with_replacement(range(0, 52, 4), size)) for size in range(6)]
_CHOICES = np.array([int.from_bytes(cards, "little") for each in _BY_SIZE for cards in each])
_FIRST_OF_SIZE = np.cumsum([0, *map(len, _BY_SIZE)])

_EACH_CARD = 0x01_01_01_01_01
_MIXED_SUITS = 0x00_03_02_01_00  # No two cards make a flush with these.
_CLUBS = 0x1111111111111  # in a word with a bit for each card of the deck


def boards_won(
    holes: Sequence[Sequence[int]], board: Sequence[int] = (), dead: Iterable[int] = ()
) -> Ints:
    """Counts the boards to come by who wins them. `dead` are other cards that cannot come.

    The index has a bit for each hand: [1] is won by the first alone, and [3] split by two.
    """
    seen = {*board, *dead, *(card for hole in holes for card in hole)}
    unseen = 2**52 - 1 - sum(1 << card for card in seen)
    counts = np.zeros(2 ** len(holes), np.int64)
    dealt = int.from_bytes(bytes(board), "little")
    _count_boards(np.array(holes, np.int64), dealt, len(board), unseen, counts)
    return counts


def pot_shares(counts: Ints) -> Floats:
    """Gives each hand's mean share of the pot, from the counts of `boards_won`."""
    winners = np.flatnonzero(counts)
    is_winner = winners[:, None] >> np.arange(len(counts).bit_length() - 1) & 1
    return np.asarray(counts[winners] / is_winner.sum(axis=1) @ is_winner / counts.sum())


@compiled_apart
def _count_boards(holes: Ints, board: int, size: int, unseen: int, counts: Ints) -> None:
    missing = 5 - size
    left = 0  # four bits for each rank, which count its unseen cards
    for suit in range(4):
        left += unseen >> suit & _CLUBS

    for choice in range(_FIRST_OF_SIZE[missing], _FIRST_OF_SIZE[missing + 1]):
        ways = _ways_to_draw(_CHOICES[choice], missing, left)
        if ways > 0:
            counts[_winners(holes, _mixed(board | _CHOICES[choice] << 8 * size))] += ways

    for suit in range(4):
        in_suit = unseen >> suit & _CLUBS
        for suited in range(max(0, _short_of_a_flush(holes, board, size, suit)), missing + 1):
            for choice in range(_FIRST_OF_SIZE[suited], _FIRST_OF_SIZE[suited + 1]):
                if _ways_to_draw(_CHOICES[choice], suited, in_suit):
                    begun = board | _with_suit(_CHOICES[choice], suited, suit) << 8 * size
                    _count_flushes(holes, begun, size + suited, suit, left - in_suit, counts)


@inlined
def _count_flushes(holes: Ints, board: int, size: int, suit: int, left: int, counts: Ints) -> None:
    """Fills a board with cards of other suits, and moves each such board to its true winners."""
    missing = 5 - size
    for choice in range(_FIRST_OF_SIZE[missing], _FIRST_OF_SIZE[missing + 1]):
        ways = _ways_to_draw(_CHOICES[choice], missing, left)
        if ways > 0:
            full = board | _with_suit(_CHOICES[choice], missing, suit ^ 1) << 8 * size
            counts[_winners(holes, _mixed(full))] -= ways
            counts[_winners(holes, full)] += ways


@inlined
def _short_of_a_flush(holes: Ints, board: int, size: int, suit: int) -> int:
    """Returns how many more cards of the suit must come for some hand to have five."""
    held = 0
    for seat in range(len(holes)):
        held = max(held, (holes[seat, 0] % 4 == suit) + (holes[seat, 1] % 4 == suit))
    for place in range(size):
        held += _card(board, place) % 4 == suit
    return 5 - held


@inlined
def _ways_to_draw(ranks: int, size: int, left: int) -> int:
    ways, orders, repeats = 1, 1, 0
    for place in range(size):
        card = _card(ranks, place)
        repeats = repeats + 1 if place and card == _card(ranks, place - 1) else 0
        ways *= (left >> card & 15) - repeats
        orders *= repeats + 1
    return ways if orders == 1 else ways // orders


@inlined
def _winners(holes: Ints, board: int) -> int:
    shared = _card(board, 0), _card(board, 1), _card(board, 2), _card(board, 3), _card(board, 4)
    best, winners = WORST_RANK, 0
    for seat in range(len(holes)):
        own = rank(shared + (holes[seat, 0], holes[seat, 1]))  # noqa: RUF005, for numba
        if own <= best:
            best, winners = own, (winners if own == best else 0) | 1 << seat
    return winners


@inlined
def _card(board: int, place: int) -> int:
    return board >> 8 * place & 255


@inlined
def _with_suit(clubs: int, size: int, suit: int) -> int:
    return clubs | suit * (_EACH_CARD >> 8 * (5 - size))


@inlined
def _mixed(board: int) -> int:
    return board & ~(3 * _EACH_CARD) | _MIXED_SUITS
