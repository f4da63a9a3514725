"""One hand of one street and one raise against a known opponent, for many counts of chips at once:
how it can end, and the play that ends it best."""

import numpy as np

from pokerlab.abm.holdem.equities import BOARDS, DEALS, HOLDS, WINS
from pokerlab.abm.holdem.theory.sampling import (
    BIG_BLIND,
    BUTTON,
    CALLS,
    FOLDS,
    RAISES,
    SIZES,
    Play,
    Stretch,
    totals_at,
)
from pokerlab.abm.values.arrays import Floats, Ints

# [other hand, hand]: given the hand, the chance of the other, of beating it, and of losing to it
_MEETS = np.array([DEALS, WINS.T / BOARDS, WINS / BOARDS], order="C") / DEALS.sum(axis=1)
_HAPPENS, _WINS, _LOSES = range(3)
_TREMBLE = 1e-10  # A raise that was never seen is taken to come from any two cards.

# The chips that a hand moves: none, the small blind, the big blind, or a raise of each size.
_NOTHING, _SMALL, _BIG, _RAISED = range(4)
_GAINED, _LOST = 0, 1


class Encounter:
    """One hand against a known opponent, at each count of the player's chips in `grid`.

    The grid runs from no chips to all, and is the same from both ends.

    `opponent` is the play at each count but those two. A *worth* is the player's chance to win the
    match, by its seat in the next hand and the point of the grid.
    """

    def __init__(self, stretch: Stretch, grid: Ints, opponent: Play) -> None:
        chips, self._points = grid[1:-1], len(grid)
        all_in = np.minimum(chips, grid[-1] - chips)
        self._can_raise = (stretch.level < all_in) & (stretch.rules.max_raises > 0)
        blinds = np.minimum([0, stretch.small_blind, stretch.level], all_in[:, None])
        self._acts = blinds[:, _SMALL:] < all_in[:, None]
        stakes = np.hstack([blinds, totals_at(stretch, chips)])
        # Between two points of the grid, a count of chips is a mix of both.
        places = np.interp(chips[:, None] + [stakes, -stakes], grid, np.arange(len(grid)))
        self._below = np.minimum(places.astype(int), len(grid) - 2)
        self._upper = places - self._below

        # The opponent has the other chips and the other seat.
        first, calls = (each[::-1, ::-1].copy() for each in opponent)
        first[:, :, RAISES:] += _TREMBLE * self._can_raise[:, None, None, None]
        first[:, BIG_BLIND, CALLS] += _TREMBLE
        calls[:, BIG_BLIND] *= first[:, BIG_BLIND, CALLS, None]  # It must have limped.
        self._first, self._calls = _meetings(first), _meetings(calls)
        self._has_turn = self._first[_HAPPENS, :, :, CALLS].copy()
        self._has_turn[:, BUTTON] = 1

    def best_play(self, worth: Floats) -> Play:
        after = worth[::-1, self._below] * (1 - self._upper)
        after += worth[::-1, self._below + 1] * self._upper
        after = after.transpose(1, 2, 0, 3)[..., None]  # by gain or loss, chips, seat and stake
        gained, lost = after - after[_GAINED, :, :, _NOTHING, None]  # beside a split pot

        def showdown(meetings: Floats, stakes: int | slice) -> Floats:
            wins, losses = meetings[_WINS], meetings[_LOSES]
            return np.asarray(wins * gained[:, :, stakes] + losses * lost[:, :, stakes])

        sizes, raised = slice(_RAISED, None), self._first[:, :, :, RAISES:]
        folding, calling = raised[_HAPPENS] * lost[:, :, _BIG, None], showdown(raised, sizes)

        values = np.empty_like(self._first[_HAPPENS])
        values[:, BUTTON, FOLDS], values[:, BIG_BLIND, FOLDS] = lost[:, BUTTON, _SMALL], -np.inf
        values[:, :, CALLS] = showdown(self._first[:, :, :, CALLS], _BIG)
        values[:, BUTTON, CALLS] += np.maximum(folding, calling)[:, BUTTON].sum(axis=1)
        values[:, BUTTON, CALLS] += (
            self._first[_HAPPENS, :, BUTTON, FOLDS] * gained[:, BUTTON, _BIG]
        )
        stolen = (self._has_turn[:, :, None] - self._calls[_HAPPENS]) * gained[:, :, _BIG, None]
        values[:, :, RAISES:] = stolen + showdown(self._calls, sizes)
        values[~self._can_raise, :, RAISES:] = -np.inf
        values[~self._acts[:, BUTTON], BUTTON, FOLDS] = -np.inf
        chosen = values.argmax(axis=2)[:, :, None] == np.arange(RAISES + SIZES)[:, None]
        return Play(chosen.astype(float), (calling >= folding).astype(float))

    def steps(self, play: Play) -> Floats:
        """Returns the matrix that takes a flattened worth after this hand to that before it."""
        first = play.first * HOLDS
        waits = first[:, :, CALLS].copy()  # for the opponent's first action
        waits[:, BIG_BLIND] = HOLDS
        calls = play.calls * waits[:, :, None]
        raises, raised = first[:, :, RAISES:], self._first[:, :, :, RAISES:]

        ends = np.zeros((2, len(first), 2, _RAISED + SIZES))
        ends[..., _RAISED:] = _over_hands(raises, self._calls[_WINS:])
        ends[..., _RAISED:] += _over_hands(calls, raised[_WINS:])
        ends[..., _BIG] = _over_hands(first[:, :, CALLS], self._first[_WINS:, :, :, CALLS])
        gives_up = self._has_turn[:, :, None] - self._calls[_HAPPENS]
        ends[_GAINED, ..., _BIG] += _over_hands(raises, gives_up).sum(axis=-1)
        ends[_LOST, ..., _BIG] += _over_hands(waits[:, :, None] - calls, raised[_HAPPENS]).sum(-1)
        folds = _over_hands(first[:, :, FOLDS], self._has_turn)
        their_folds = _over_hands(waits, self._first[_HAPPENS, :, :, FOLDS])
        for seat, own, theirs in ((BUTTON, _SMALL, _BIG), (BIG_BLIND, _BIG, _SMALL)):
            ends[_LOST, :, seat, own] += folds[:, seat]
            ends[_GAINED, :, seat, theirs] += their_folds[:, seat]
        ends[_GAINED, ..., _NOTHING] = 1 - ends.sum(axis=(0, 3))

        steps, rows = np.zeros((2, self._points) * 2), np.arange(1, self._points - 1)[:, None]
        for seat in (BUTTON, BIG_BLIND):
            matrix, chances = steps[seat, :, 1 - seat], ends[:, :, seat]
            np.add.at(matrix, (rows, self._below), chances * (1 - self._upper))
            np.add.at(matrix, (rows, self._below + 1), chances * self._upper)
            matrix[0, 0] = matrix[-1, -1] = 1  # The match is over.
        return steps.reshape(2 * self._points, -1)


def _meetings(weights: Floats) -> Floats:
    """Turns weights on the opponent's hands into `_HAPPENS`, `_WINS` and `_LOSES` for ours."""
    return np.array([np.tensordot(weights, table, 1) for table in _MEETS])


def _over_hands(one: Floats, other: Floats) -> Floats:
    return np.asarray(np.einsum("...h,...h->...", one, other))
