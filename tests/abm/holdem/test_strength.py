import numba
import numpy as np
import pytest

from pokerlab.abm.holdem.evaluator import rank_so_far
from pokerlab.abm.holdem.strength import strength_on

DECKS = {
    "whole": range(52),
    "one suit and a few more": [*range(2, 52, 4), 1, 5, 48, 23, 21],
    "two suits": [*range(0, 52, 4), *range(3, 52, 4)],
    "the five highest ranks": range(32, 52),
    "ace to five": [*range(16), *range(48, 52)],
    "straight flushes and full houses": [*range(13, 37, 4), 12, 14, 15, 16, 18, 19],
}


@numba.njit
def by_trying_every_holding(hole, board, unseen):
    mine, halves, holdings = rank_so_far(hole, board), 0, 0
    for place in range(len(unseen)):
        for other in range(place):
            theirs = rank_so_far((unseen[place], unseen[other]), board)
            halves += (mine < theirs) + (mine <= theirs)
            holdings += 1
    return halves / (2 * holdings)


@pytest.mark.parametrize("deck", DECKS)
def test_strength_is_what_trying_every_holding_gives(deck):
    draws = np.random.default_rng(1)
    for size in (5, 6, 7) * 700:
        dealt = draws.permutation(DECKS[deck])[:size].tolist()
        hole, board = tuple(dealt[:2]), (*dealt[2:], -1, -1)[:5]
        unseen = np.delete(np.arange(52), dealt)
        assert strength_on(hole, board) == by_trying_every_holding(hole, board, unseen), dealt
