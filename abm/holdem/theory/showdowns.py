"""Counts the winner of every showdown there can be. The equity table is made from this."""

import math
from collections.abc import Callable
from itertools import chain, combinations

import numba
import numpy as np
from numpy.typing import NDArray

from pokerlab.abm.holdem.evaluator import rank
from pokerlab.abm.holdem.starting_hands import STARTING_HANDS
from pokerlab.abm.values.arrays import Ints

_BOARDS_AT_A_TIME = 2000


def count_showdowns(
    progress: Callable[[int, int], object] | None = None,
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Counts the showdowns of each row's starting hand against each column's.

    It returns the ways to deal the four cards, and how many of all those deals and their boards the
    row's hand wins.
    """
    boards, weights = distinct_boards()
    wins = np.zeros((169, 169), np.int64)
    for start in range(0, len(boards), _BOARDS_AT_A_TIME):
        end = min(start + _BOARDS_AT_A_TIME, len(boards))
        wins += count_wins(boards[start:end], weights[start:end])
        if progress:
            progress(end, len(boards))
    return count_deals(), wins


def count_deals() -> NDArray[np.int64]:
    low, high = np.triu_indices(52, 1)
    hands, cards = STARTING_HANDS[low, high], 1 << low | 1 << high
    first, second = np.nonzero(cards[:, None] & cards == 0)
    deals = np.zeros((169, 169), np.int64)
    np.add.at(deals, (hands[first], hands[second]), 1)
    return deals


def distinct_boards() -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Returns one of each set of boards that differ only in the names of suits, and its size.

    A starting hand names no suit, so all the boards of a set give the same counts.
    """
    cards = chain.from_iterable(combinations(range(52), 5))
    boards = np.fromiter(cards, np.int8, 5 * math.comb(52, 5)).reshape(-1, 5)
    rank_bits = np.int16(1) << boards // 4
    suits = np.stack([(rank_bits * (boards % 4 == suit)).sum(axis=1) for suit in range(4)], axis=1)
    patterns = np.sort(suits) @ (2 ** (13 * np.arange(4)))
    _, places, sizes = np.unique(patterns, return_index=True, return_counts=True)
    return boards[places].astype(np.int64), sizes


@numba.njit  # type: ignore[untyped-decorator]
def count_wins(boards: Ints, weights: Ints) -> Ints:
    """Counts the wins of each starting hand against each other on these boards.

    It goes through the holdings from the worst up. Each beats all that were passed before its rank,
    less those that need one of its two cards.
    """
    wins = np.zeros((169, 169), np.int64)
    for place in range(len(boards)):
        holdings, ranks = _ranked_holdings(boards[place])
        worse = np.zeros(169, np.int32)
        worse_with = np.zeros((52, 169), np.int32)
        weight, passed = weights[place], 0
        for index in range(len(holdings)):
            while ranks[passed] > ranks[index]:
                a, b = holdings[passed]
                hand = STARTING_HANDS[a, b]
                worse[hand] += weight
                worse_with[a, hand] += weight
                worse_with[b, hand] += weight
                passed += 1
            a, b = holdings[index]
            row = wins[STARTING_HANDS[a, b]]
            for other in range(169):
                row[other] += worse[other] - worse_with[a, other] - worse_with[b, other]
    return wins


@numba.njit  # type: ignore[untyped-decorator]
def _ranked_holdings(board: Ints) -> tuple[list[tuple[int, int]], Ints]:
    """Returns every two cards that are not on the board, with their ranks, from the worst up."""
    c, d, e, f, g = board
    deck = [card for card in range(52) if card not in (c, d, e, f, g)]
    holdings = [(a, b) for a in deck for b in deck if a < b]
    ranks = np.array([rank((a, b, c, d, e, f, g)) for a, b in holdings])
    order = np.argsort(-ranks)
    return [holdings[index] for index in order], ranks[order]
