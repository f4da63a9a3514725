"""Ranks five to seven cards as treys does: from 1, a royal flush, to 7462, 7-5-4-3-2.

Each card has a key, and a hand's key is their sum. It counts the cards of each rank, in base 5,
and of each suit. Without a flush the ranks decide, and their counts index a table with no gaps,
small enough for the processor's cache.
"""

from collections import Counter
from collections.abc import Iterable
from enum import IntEnum
from itertools import combinations, combinations_with_replacement
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pokerlab.abm.compiling.jit import compiled, compiled_apart, inlined
from pokerlab.abm.holdem.cards import (
    Board,
    Deck,
    Hole,
    board_cards,
    hole_cards,
    read_cards,
    second_look,
)
from pokerlab.abm.rules.hand import NOT_DEALT
from pokerlab.abm.values.errors import InputError

WORST_RANK = 7462


class Category(IntEnum):
    """The kinds of hand. A higher one wins."""

    HIGH_CARD = 0
    PAIR = 1
    TWO_PAIR = 2
    THREE_OF_A_KIND = 3
    STRAIGHT = 4
    FLUSH = 5
    FULL_HOUSE = 6
    FOUR_OF_A_KIND = 7
    STRAIGHT_FLUSH = 8


_WORST_OF = (6185, 3325, 2467, 1609, 1599, 322, 166, 10)  # each category, from a pair up

# A key's fields: 17 bits count the ranks 2 to 8, 15 bits the ranks 9 to ace, and 4 bits each suit.
_LOW_RANKS, _HIGH_SHIFT, _SUIT_SHIFT = 7, 17, 32
_LOW_MASK, _HIGH_MASK = 2**17 - 1, 2**15 - 1
_RANK_KEYS = [5**r if r < _LOW_RANKS else 5 ** (r - _LOW_RANKS) << _HIGH_SHIFT for r in range(13)]
_KEYS = np.array([_RANK_KEYS[c // 4] + (1 << _SUIT_SHIFT + 4 * (c % 4)) for c in range(52)])
# Suit counts start at 3, so a fifth card sets the top one of its four bits.
_NO_CARDS, _FLUSH_BITS = 0x3333 << _SUIT_SHIFT, 0x8888 << _SUIT_SHIFT


@compiled
def rank(cards: tuple[int, ...]) -> int:
    """The rank of the best five of these cards. Lower is better."""
    key = _with_cards(_NO_CARDS, cards)
    return _flush_rank(cards, key) if key & _FLUSH_BITS else _plain_rank(key)


@compiled
def rank_so_far(hole: Hole, board: Board) -> int:
    """`rank` on a board that may lack cards. Two cards rank as the worst five that hold them."""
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
    """The best hand in five to seven cards, such as "As Ks Qs Js 10s". A lower rank wins."""
    numbers = read_cards(cards)
    if not 5 <= len(numbers) <= 7:
        raise InputError(f"A hand is made from five to seven cards, not {len(numbers)}.")
    found = rank(numbers)
    return Evaluation(found, Category(category_of(found)))


@compiled_apart
def strength_on(hole: Hole, board: Board) -> float:
    """The share of all the opponent's possible cards that these beat now, with a tie as half.

    Suits matter only in a flush, so the unseen cards of one rank are tried as one. The holdings
    that do make a flush are then put right one by one.
    """
    mine, shared = rank_so_far(hole, board), _with_dealt(_NO_CARDS, board)
    unseen, left = 2**52 - 1, 0x4444444444444  # a bit for each card, and a count for each rank
    count = 52
    for card in hole + board:
        if card != NOT_DEALT:
            unseen, left, count = unseen - (1 << card), left - (1 << (card & ~3)), count - 1

    lead = 0  # wins less losses
    for high in range(0, 52, 4):
        highs, with_high = left >> high & 15, _with_cards(shared, (high,))
        if highs == 0:
            continue
        for low in range(0, high, 4):
            lows = left >> low & 15
            if lows > 0:
                lead += highs * lows * _better(mine, _plain_rank(_with_cards(with_high, (low,))))
        if highs > 1:
            pairs = highs * (highs - 1) // 2
            lead += pairs * _better(mine, _plain_rank(_with_cards(with_high, (high,))))

    for suit in range(4):
        if (shared >> _SUIT_SHIFT + 4 * suit & 15) - 3 >= 3:
            lead += _lost_to_flushes(mine, board, shared, unseen, suit)
    holdings = count * (count - 1) // 2
    return (holdings + lead) / (2 * holdings)


@inlined
def _lost_to_flushes(mine: int, board: Board, shared: int, unseen: int, suit: int) -> int:
    """How the lead changes when the holdings that make a flush of this suit count as one."""
    on_board, ranks, change = 0, 0, 0
    for card in board:
        if card != NOT_DEALT and card & 3 == suit:
            on_board, ranks = on_board + 1, ranks | 1 << (card >> 2)
    # A flush takes two cards of the suit, or one, or none.
    for first in range(52) if on_board == 5 else range(suit, 52, 4):
        if not unseen >> first & 1:
            continue
        with_first = ranks | (first & 3 == suit) << (first >> 2)
        for second in range(suit, first, 4) if on_board == 3 else range(52):
            is_suited = second & 3 == suit
            is_met_twice = second >= first and (on_board == 5 or is_suited)
            if unseen >> second & 1 and not is_met_twice:
                flush = _FLUSH_RANKS[np.uint64(with_first | is_suited << (second >> 2))]
                plain = _plain_rank(_with_cards(shared, (first, second)))
                change += _better(mine, flush) - _better(mine, plain)
    return change


@compiled
def compare(first: Hole, second: Hole, board: Board) -> int:
    """1 if the first hand wins the showdown, -1 if the second does, and 0 for a split."""
    return _better(rank(board + first), rank(board + second))


@compiled
def showdown(deck: Deck) -> int:
    """`compare` for a deal. Unless there is a flush, it needs the two keys alone."""
    first, second = hole_cards(deck)
    shared = _with_cards(_NO_CARDS, board_cards(deck))
    key_first, key_second = _with_cards(shared, first), _with_cards(shared, second)
    if (key_first | key_second) & _FLUSH_BITS:
        deck = second_look(deck)
        return compare(*hole_cards(deck), board_cards(deck))
    return _better(_plain_rank(key_first), _plain_rank(key_second))


@inlined
def _better(rank_first: int, rank_second: int) -> int:
    return (rank_first < rank_second) - (rank_first > rank_second)


@inlined
def _with_cards(key: int, cards: tuple[int, ...]) -> int:
    for card in cards:
        key += _KEYS[np.uint64(card)]  # Unsigned, or numba would allow for a negative index.
    return key


@inlined
def _with_dealt(key: int, board: Board) -> int:
    for card in board:
        key += 0 if card == NOT_DEALT else _KEYS[np.uint64(card)]
    return key


@inlined
def _plain_rank(key: int) -> int:
    low, high = np.uint64(key & _LOW_MASK), np.uint64(key >> _HIGH_SHIFT & _HIGH_MASK)
    return int(_PLAIN_RANKS[np.uint32(_STARTS[high] + _PLACES[low])])


@inlined
def _flush_rank(cards: tuple[int, ...], key: int) -> int:
    """Seven cards with a flush hold no full house or four of a kind, so only its suit matters."""
    ranks = 0
    for card in cards:
        in_flush = key >> _SUIT_SHIFT + 4 * (card & 3) + 3 & 1
        ranks |= in_flush << (card >> 2 & 15)
    return int(_FLUSH_RANKS[ranks & 2**13 - 1])  # A card that is not dealt falls above the ace.


def _strength(ranks: tuple[int, ...], flush: bool) -> tuple[object, ...]:
    """Orders five cards, given by their ranks from the highest down, by the rules of poker."""
    order, shape = zip(*Counter(ranks).most_common(), strict=True)
    if order == (12, 3, 2, 1, 0):
        order = (3, 2, 1, 0, -1)  # The ace is low in A-2-3-4-5, and nowhere else.
    straight = len(order) == 5 and order[0] - order[4] == 4
    return straight and flush, shape >= (3, 2), flush, straight, shape, order


def _index_tables() -> tuple[NDArray[np.uint32], NDArray[np.uint16], int]:
    """A perfect hash: each count of high ranks gets a block, with a place for each count of low
    ranks that makes at most seven cards with it."""

    def cards_in(ranks: int) -> NDArray[np.int8]:
        total: NDArray[np.int8] = np.indices((5,) * ranks, np.int8).sum(axis=0).ravel()
        return total

    low, high = cards_in(_LOW_RANKS), cards_in(13 - _LOW_RANKS)
    fewest_first = np.argsort(low, kind="stable")
    places = np.argsort(fewest_first).astype(np.uint16)
    sizes = np.searchsorted(low[fewest_first], 7 - high, side="right")
    return (np.cumsum(sizes) - sizes).astype(np.uint32), places, int(sizes.sum())


def _rank_tables() -> tuple[NDArray[np.uint16], NDArray[np.uint16]]:
    """The rank by the counts of the ranks, and the rank of a flush by the set of its ranks."""
    downward = range(12, -1, -1)
    hands = [(h, False) for h in combinations_with_replacement(downward, 5) if h[0] != h[4]]
    hands += [(h, True) for h in combinations(downward, 5)]
    hands.sort(key=lambda hand: _strength(*hand), reverse=True)
    ranks = np.array([hand for hand, _ in hands])
    is_flush = np.array([flush for _, flush in hands])
    value = np.arange(1, WORST_RANK + 1, dtype=np.uint16)

    def index(keys: NDArray[np.int64]) -> NDArray[np.integer]:
        return np.asarray(_STARTS[keys >> _HIGH_SHIFT] + _PLACES[keys & _LOW_MASK])

    plain = np.full(_TABLE_SIZE, WORST_RANK, np.uint16)
    worst_with = np.zeros_like(plain)
    flushes = np.full(2**13, WORST_RANK, np.uint16)
    keys = np.array(_RANK_KEYS)[ranks[~is_flush]].sum(axis=1)
    plain[index(keys)] = value[~is_flush]
    flushes[(1 << ranks[is_flush]).sum(axis=1)] = value[is_flush]

    # Two cards are as good as the worst hand that holds them.
    for two in combinations(range(5), 2):
        places = index(np.array(_RANK_KEYS)[ranks[~is_flush][:, two]].sum(axis=1))
        np.maximum.at(worst_with, places, value[~is_flush])
    plain = np.where(worst_with > 0, worst_with, plain)

    # A hand of six or seven is as good as the best hand that it holds with one card fewer.
    for _ in range(2):
        grown = []
        for r, step in enumerate(_RANK_KEYS):
            counts = keys & _LOW_MASK if r < _LOW_RANKS else keys
            fewer = keys[counts // step % 5 < 4]
            np.minimum.at(plain, index(fewer + step), plain[index(fewer)])
            grown.append(fewer + step)
        keys = np.unique(np.concatenate(grown))
    for r in range(13):
        np.minimum.at(flushes, np.arange(2**13) | 1 << r, flushes.copy())
    return plain, flushes


_STARTS, _PLACES, _TABLE_SIZE = _index_tables()
_PLAIN_RANKS, _FLUSH_RANKS = _rank_tables()
