"""How many of an opponent's possible cards a hand beats on a board.

Suits matter only in a flush. So the holdings that make none are counted by their ranks, from a
table that puts them in order for each board's ranks. Those that make one are counted apart.
"""

import numpy as np
from numpy.typing import NDArray

from pokerlab.abm.compiling.jit import compiled_apart, inlined
from pokerlab.abm.compiling.vector_pairs import LANES, PAIRS, lead_over_pairs, size_of
from pokerlab.abm.holdem.cards import Board, Hole
from pokerlab.abm.holdem.evaluator import (
    FLUSH_RANKS,
    WORST_FLUSH,
    WORST_FULL_HOUSE,
    WORST_STRAIGHT_FLUSH,
    better,
    board_number,
    flush_suit,
    rank_so_far,
    ranks_without_a_flush,
)

_DECK, _CLUBS = 2**52 - 1, 0x1111111111111  # A set of cards has a bit for each.
_A_FLUSH, _A_STRAIGHT_FLUSH = len(PAIRS), len(PAIRS) + 1  # the lanes after those of the holdings


@compiled_apart
def strength_on(hole: Hole, board: Board) -> float:
    """Returns the share of the opponent's possible cards that these beat, with a tie as half."""
    shared = 0
    for card in board:
        shared |= 1 << (card & 63) & _DECK  # A card that is not dealt falls outside the deck.
    unseen = _DECK - shared - (1 << hole[0]) - (1 << hole[1])
    row, suit = board_number(board), flush_suit(board)
    lane = int(_LANE_OF[np.uint64(hole[0] >> 2), np.uint64(hole[1] >> 2)])
    if suit < 0:
        lead = _lead_by_ranks(row, lane, unseen)
    else:
        lead = _lead_with_flushes(rank_so_far(hole, board), row, lane, shared, unseen, suit)
    holdings = _pairs_in(size_of(unseen))
    return float((holdings + lead) / (2 * holdings))


@inlined
def _lead_with_flushes(mine: int, row: int, lane: int, shared: int, unseen: int, suit: int) -> int:
    """Counts the wins less the losses, on a board with three or more cards of this suit."""
    suited = unseen & _CLUBS << suit
    on_board, others = size_of(shared & _CLUBS << suit), unseen - suited
    if mine <= WORST_STRAIGHT_FLUSH:
        lane = _A_STRAIGHT_FLUSH
    elif WORST_FULL_HOUSE < mine <= WORST_FLUSH:
        lane = _A_FLUSH

    # Each holding with enough cards of the suit makes a flush, and then can make no full house.
    lead, flushes = 0, _pairs_in(size_of(unseen))
    if on_board == 3:
        lead = _lead_by_ranks(row, lane, unseen) - _lead_by_ranks(row, lane, suited)
        flushes = _pairs_in(size_of(suited))
    elif on_board == 4:
        lead = _lead_by_ranks(row, lane, others)
        flushes -= _pairs_in(size_of(others))
    if mine > WORST_FLUSH:
        return lead - flushes
    ranks, free = _ranks_in(shared >> suit), _ranks_in(suited >> suit)
    return lead + _lead_over_flushes(mine, ranks, free, on_board, size_of(others))


@inlined
def _lead_over_flushes(mine: int, ranks: int, free: int, on_board: int, others: int) -> int:
    """Counts the wins less the losses against the holdings that make a flush.

    `ranks` and `free` have a bit for each rank of the suit that is on the board, or unseen.
    `others` counts the unseen cards of the other suits.
    """
    lead = (on_board == 5) * _pairs_in(others) * better(mine, FLUSH_RANKS[np.uint64(ranks)])
    while free:
        with_one, free = ranks | free & -free, free & free - 1  # The lowest bit is taken out.
        lead += (on_board >= 4) * others * better(mine, FLUSH_RANKS[np.uint64(with_one)])
        rest = free
        while rest:
            with_two, rest = with_one | rest & -rest, rest & rest - 1
            lead += better(mine, FLUSH_RANKS[np.uint64(with_two)])
    return lead


@inlined
def _pairs_in(count: int) -> int:
    return count * (count - 1) >> 1


@inlined
def _ranks_in(clubs: int) -> int:
    """Returns a bit for each rank whose club is among these cards."""
    ranks = 0
    for rank in range(13):
        ranks |= (clubs >> 4 * rank & 1) << rank
    return ranks


def _places_on_boards() -> NDArray[np.int8]:
    """Counts, for each board and lane, the lanes with a worse hand. Bytes keep the table small."""
    ranks = np.zeros((len(plain := ranks_without_a_flush(PAIRS)), LANES), np.int16)
    ranks[:, : len(PAIRS)] = plain
    ranks[:, _A_FLUSH], ranks[:, _A_STRAIGHT_FLUSH] = WORST_FLUSH, WORST_STRAIGHT_FLUSH
    places = np.zeros(ranks.shape, np.int8)
    for lane in range(LANES):
        places += ranks[:, lane, None] > ranks
    return places


_lead_by_ranks = lead_over_pairs(_places_on_boards)
_LANE_OF = np.array([[PAIRS.index((min(a, b), max(a, b))) for a in range(13)] for b in range(13)])
