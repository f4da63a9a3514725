"""Ranks five to seven cards as treys does: from 1, a royal flush, to 7462, 7-5-4-3-2.

Each card has a key, and a hand's key is their sum. It counts the cards of each rank, in base 5,
and of each suit. Without a flush the ranks decide, and their counts index a table with no gaps,
small enough for the processor's cache.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from enum import IntEnum
from itertools import combinations, combinations_with_replacement
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pokerlab.abm.compiling.jit import compiled, inlined
from pokerlab.abm.holdem.cards import (
    Board,
    Deck,
    Hole,
    board_cards,
    hole_cards,
    read_cards,
    second_look,
)
from pokerlab.abm.values.errors import InputError

WORST_RANK, WORST_FLUSH, WORST_FULL_HOUSE, WORST_STRAIGHT_FLUSH = 7462, 1599, 322, 10


class Category(IntEnum):
    """The kinds of five-card hand, as numbers from 0 to 8. A higher one wins.

    Example:
        >>> Category.FLUSH > Category.STRAIGHT
        True
    """

    HIGH_CARD = 0
    PAIR = 1
    TWO_PAIR = 2
    THREE_OF_A_KIND = 3
    STRAIGHT = 4
    FLUSH = 5
    FULL_HOUSE = 6
    FOUR_OF_A_KIND = 7
    STRAIGHT_FLUSH = 8


# The worst rank of each category, from a pair up.
_WORST_OF = (6185, 3325, 2467, 1609, WORST_FLUSH, WORST_FULL_HOUSE, 166, WORST_STRAIGHT_FLUSH)

# A key's fields: 17 bits count the ranks 2 to 8, 15 bits the ranks 9 to ace, and 4 bits each suit.
_LOW_RANKS, _HIGH_SHIFT, _SUIT_SHIFT = 7, 17, 32
_LOW_MASK, _HIGH_MASK = 2**17 - 1, 2**15 - 1
_RANK_KEYS = [5**r if r < _LOW_RANKS else 5 ** (r - _LOW_RANKS) << _HIGH_SHIFT for r in range(13)]
_KEYS = np.zeros(64, np.int64)  # A card that is not dealt, -1, finds the last: no key.
_KEYS[:52] = [_RANK_KEYS[c // 4] + (1 << _SUIT_SHIFT + 4 * (c % 4)) for c in range(52)]
# Suit counts start at 3, so a fifth card sets the top one of its four bits.
_NO_CARDS, _FLUSH_BITS = 0x3333 << _SUIT_SHIFT, 0x8888 << _SUIT_SHIFT


@compiled
def rank(cards: tuple[int, ...]) -> int:
    """Returns the rank of the best five of these cards. Lower is better."""
    key = _with_cards(_NO_CARDS, cards)
    return _flush_rank(cards, key) if key & _FLUSH_BITS else _plain_rank(key)


@compiled
def rank_so_far(hole: Hole, board: Board) -> int:
    """Returns the rank on a board that may lack cards.

    Two cards rank as the worst five that hold them.
    """
    key = _with_dealt(_with_cards(_NO_CARDS, hole), board)
    return _flush_rank(hole + board, key) if key & _FLUSH_BITS else _plain_rank(key)


@inlined
def category_of(hand_rank: int) -> int:
    category = 0
    for worst in _WORST_OF:
        category += hand_rank <= worst
    return category


def category_name(hand_rank: int) -> str:
    name = Category(category_of(hand_rank)).name
    return "royal flush" if hand_rank == 1 else name.lower().replace("_", " ")


class Evaluation(NamedTuple):
    """What the best five of some cards are worth. It prints as their name, such as "two pair"."""

    rank: int  # from 1, a royal flush, to 7462
    category: Category

    def __str__(self) -> str:
        return category_name(self.rank)


def evaluate(cards: str | Iterable[str | int]) -> Evaluation:
    """Finds the best five-card hand among some cards.

    Args:
        cards: Five to seven cards, written as for `read_cards`.

    Returns:
        The hand's `rank`, from 1 (a royal flush) to 7462, and its `Category` as `category`. A lower
        rank wins. The result prints as the hand's name.

    Example:
        >>> evaluate("As Ks Qs Js 10s").rank
        1
        >>> print(evaluate("As Ad 7c 7h 2s 3d 9c"))
        two pair
    """
    numbers = read_cards(cards)
    if not 5 <= len(numbers) <= 7:
        raise InputError(f"A hand is made from five to seven cards, not {len(numbers)}.")
    found = rank(numbers)
    return Evaluation(found, Category(category_of(found)))


@inlined
def board_number(board: Board) -> int:
    """Returns a small number for the ranks on a board, whatever their suits and their order."""
    key = _with_dealt(0, board)
    low, high = np.uint64(key & _LOW_MASK), np.uint64(key >> _HIGH_SHIFT & _HIGH_MASK)
    return int(np.int64(_BOARD_STARTS[high] + _PLACES[low]))


@inlined
def flush_suit(board: Board) -> int:
    """Returns the suit of which the board has three cards or more, or -1."""
    found = (_with_dealt(0, board) >> _SUIT_SHIFT) + 0x5555 & 0x8888
    return (found > 0xF) + (found > 0xFF) + (found > 0xFFF) if found else -1


@compiled
def compare(first: Hole, second: Hole, board: Board) -> int:
    """Returns 1 if the first hand wins the showdown, -1 if the second does, and 0 for a split."""
    return better(rank(board + first), rank(board + second))


@compiled
def showdown(deck: Deck) -> int:
    """Returns what `compare` would for a deal. Without a flush it needs the two keys alone."""
    first, second = hole_cards(deck)
    shared = _with_cards(_NO_CARDS, board_cards(deck))
    key_first, key_second = _with_cards(shared, first), _with_cards(shared, second)
    if (key_first | key_second) & _FLUSH_BITS:
        deck = second_look(deck)
        return compare(*hole_cards(deck), board_cards(deck))
    return better(_plain_rank(key_first), _plain_rank(key_second))


@inlined
def better(rank_first: int, rank_second: int) -> int:
    """Returns 1 if the first rank wins, -1 if the second does, and 0 for a tie."""
    return (rank_first < rank_second) - (rank_first > rank_second)


@inlined
def _with_cards(key: int, cards: tuple[int, ...]) -> int:
    for card in cards:
        key += _KEYS[np.uint64(card)]  # Unsigned, or numba would allow for a negative index.
    return key


@inlined
def _with_dealt(key: int, board: Board) -> int:
    for card in board:
        key += _KEYS[np.uint64(card & 63)]
    return key


@inlined
def _plain_rank(key: int) -> int:
    low, high = np.uint64(key & _LOW_MASK), np.uint64(key >> _HIGH_SHIFT & _HIGH_MASK)
    return int(_PLAIN_RANKS[np.uint32(_STARTS[high] + _PLACES[low])])


@inlined
def _flush_rank(cards: tuple[int, ...], key: int) -> int:
    """Returns the rank of a flush. Seven cards with one hold no full house or four of a kind."""
    ranks = 0
    for card in cards:
        in_flush = key >> _SUIT_SHIFT + 4 * (card & 3) + 3 & 1
        ranks |= in_flush << (card >> 2 & 15)
    return int(FLUSH_RANKS[ranks & 2**13 - 1])  # A card that is not dealt falls above the ace.


def ranks_without_a_flush(holdings: Sequence[tuple[int, ...]]) -> NDArray[np.uint16]:
    """Returns a row for each `board_number`, with the rank that each holding makes there.

    Five cards of one rank are no hand, and their value means nothing.
    """
    sizes = np.diff(_BOARD_STARTS, append=_BOARDS)
    highs = np.repeat(np.arange(len(sizes)), sizes)
    lows = np.argsort(_cards_in(_LOW_RANKS), kind="stable")[
        np.arange(_BOARDS) - _BOARD_STARTS[highs]
    ]
    held = np.array(_RANK_KEYS)[np.array(holdings)].sum(axis=1)
    return _PLAIN_RANKS.take(_index_of((highs << _HIGH_SHIFT | lows)[:, None] + held), mode="clip")


def _index_of(keys: NDArray[np.int64]) -> NDArray[np.integer]:
    starts = _STARTS.take(keys >> _HIGH_SHIFT, mode="clip")
    return np.asarray(starts + _PLACES.take(keys & _LOW_MASK, mode="clip"))


def _order_of(ranks: tuple[int, ...], flush: bool) -> tuple[object, ...]:
    """Orders five cards, given by their ranks from the highest down, by the rules of poker."""
    order, shape = zip(*Counter(ranks).most_common(), strict=True)
    if order == (12, 3, 2, 1, 0):
        order = (3, 2, 1, 0, -1)  # The ace is low in A-2-3-4-5, and nowhere else.
    straight = len(order) == 5 and order[0] - order[4] == 4
    return straight and flush, shape >= (3, 2), flush, straight, shape, order


def _cards_in(ranks: int) -> NDArray[np.int8]:
    """Returns how many cards each field of a key stands for, if it counts this many ranks."""
    total: NDArray[np.int8] = np.indices((5,) * ranks, np.int8).sum(axis=0, dtype=np.int8).ravel()
    return total


def _low_places() -> NDArray[np.uint16]:
    """Returns a place for each count of the low ranks. Those with the fewest cards come first."""
    places = np.empty(5**_LOW_RANKS, np.uint16)
    places[np.argsort(_cards_in(_LOW_RANKS), kind="stable")] = np.arange(len(places))
    return places


def _block_starts(most: int) -> tuple[NDArray[np.uint32], int]:
    """Returns a perfect hash for the counts of ranks, and its size.

    Each count of the high ranks gets a block, with the places of those counts of the low ranks that
    make at most `most` cards with it.
    """
    low, high = np.sort(_cards_in(_LOW_RANKS), kind="stable"), _cards_in(13 - _LOW_RANKS)
    sizes = np.searchsorted(low, most - high, side="right")
    return (np.cumsum(sizes) - sizes).astype(np.uint32), int(sizes.sum())


def _rank_tables() -> tuple[NDArray[np.uint16], NDArray[np.uint16]]:
    """Makes the tables of a hand's rank by its counts of ranks, and a flush's by its ranks."""
    downward = range(12, -1, -1)
    hands = [(h, False) for h in combinations_with_replacement(downward, 5) if h[0] != h[4]]
    hands += [(h, True) for h in combinations(downward, 5)]
    hands.sort(key=lambda hand: _order_of(*hand), reverse=True)
    ranks = np.array([hand for hand, _ in hands])
    is_flush = np.array([flush for _, flush in hands])
    value = np.arange(1, WORST_RANK + 1, dtype=np.uint16)

    plain = np.full(_TABLE_SIZE, WORST_RANK, np.uint16)
    worst_with = np.zeros_like(plain)
    flushes = np.full(2**13, WORST_RANK, np.uint16)
    keys = np.array(_RANK_KEYS)[ranks[~is_flush]].sum(axis=1)
    plain[_index_of(keys)] = value[~is_flush]
    flushes[(1 << ranks[is_flush]).sum(axis=1)] = value[is_flush]

    # Two cards are as good as the worst hand that holds them.
    for two in combinations(range(5), 2):
        places = _index_of(np.array(_RANK_KEYS)[ranks[~is_flush][:, two]].sum(axis=1))
        np.maximum.at(worst_with, places, value[~is_flush])
    plain = np.where(worst_with > 0, worst_with, plain)

    # A hand of six or seven is as good as the best hand that it holds with one card fewer.
    for _ in range(2):
        grown = []
        for r, step in enumerate(_RANK_KEYS):
            counts = keys & _LOW_MASK if r < _LOW_RANKS else keys
            fewer = keys[counts // step % 5 < 4]
            np.minimum.at(plain, _index_of(fewer + step), plain[_index_of(fewer)])
            grown.append(fewer + step)
        keys = np.unique(np.concatenate(grown))
    for r in range(13):
        np.minimum.at(flushes, np.arange(2**13) | 1 << r, flushes.copy())
    return plain, flushes


_PLACES = _low_places()
(_STARTS, _TABLE_SIZE), (_BOARD_STARTS, _BOARDS) = _block_starts(7), _block_starts(5)
_PLAIN_RANKS, FLUSH_RANKS = _rank_tables()
