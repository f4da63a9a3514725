"""A match of one street and one raise, worked backward over the hands, the button and the chips."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np

from pokerlab.abm.compiling.stream import derive
from pokerlab.abm.engine.probe import Probe
from pokerlab.abm.engine.referee import Referee
from pokerlab.abm.holdem.rules import Rules, share_of_chips
from pokerlab.abm.holdem.theory.charts import best_reply, chart_of
from pokerlab.abm.holdem.theory.one_core import on_one_core
from pokerlab.abm.holdem.theory.one_hand import Encounter
from pokerlab.abm.holdem.theory.sampling import Play, Stretch, sample_play
from pokerlab.abm.kinds.trained import Trained
from pokerlab.abm.rules.match import MAX_HANDS, Terms, level_of
from pokerlab.abm.values.arrays import Floats, Ints

_MOST_STRETCHES = 48
_MOST_IMPROVEMENTS = 12  # of one stretch's chart
# What each hand costs of the chance to win. Of two ways to win for sure, it takes the quicker.
_IMPATIENCE = 1e-7


@on_one_core()
def solve_reply(
    referee: Referee, opponent: int, seed: int, progress: Callable[[int, int], object]
) -> Trained:
    """Returns the play that wins most matches against the line-up's kind `opponent`."""
    probe, terms = Probe(referee, opponent), referee.lineup.terms
    # Python answers far more slowly, so it is asked less.
    points, samples = (32, 32) if probe.is_compiled else (10, 2)
    grid, stretches = _grid(terms.stack, points), _stretches(terms, probe.reads("hand"))
    worth, charts = _at_the_hand_limit(grid), []
    for stretch, play in _backward(probe, stretches, grid, samples, seed):
        own, worth = _best_for_stretch(Encounter(stretch, grid, play), stretch, grid, worth)
        charts.append(chart_of(own))
        progress(len(charts), len(stretches))
    memory = {
        "first_hands": np.array([stretch.first for stretch in stretches]),
        "shares": grid[1:-1] / grid[-1],
        "charts": np.array(charts[::-1]),
    }
    return Trained(best_reply, "best_reply", {}, memory, matches=0)


@on_one_core()
def worked_out_win_rate(
    referee: Referee, kinds: tuple[int, int], seed: int, points: int = 32, samples: int = 32
) -> float:
    """Returns the first kind's win rate by the solver's own sums, with no match played."""
    terms = referee.lineup.terms
    grid, stretches = _grid(terms.stack, points), _stretches(terms, by_hand=False)
    worth = _at_the_hand_limit(grid)
    sides = [
        _backward(Probe(referee, kind), stretches, grid, samples, derive(seed, seat))
        for seat, kind in enumerate(kinds)
    ]
    for (stretch, own), (_, theirs) in zip(*sides, strict=True):
        worth = _before(Encounter(stretch, grid, theirs).steps(own), stretch.hands, worth)
    return float(worth[:, len(grid) // 2].mean())


def _best_for_stretch(
    encounter: Encounter, stretch: Stretch, grid: Ints, after: Floats
) -> tuple[Play, Floats]:
    """Returns the chart that is best for a stretch's middle hand, and the worth at its start."""
    is_last = stretch.first + stretch.hands > MAX_HANDS
    middle = np.array([grid / grid[-1]] * 2) if is_last else after
    patience = np.tile(np.where(grid == grid[-1], 1, 1 - _IMPATIENCE), 2)[:, None]
    for _ in range(_MOST_IMPROVEMENTS):
        play = encounter.best_play(middle)
        steps = patience * encounter.steps(play)
        guess, middle = middle, _before(steps, stretch.hands // 2, after)
        if np.allclose(1 - guess, 1 - middle, rtol=0.02, atol=1e-6):
            break
    return play, _before(steps, stretch.hands - stretch.hands // 2, middle)


def _before(steps: Floats, hands: int, worth: Floats) -> Floats:
    """Returns the worth so many hands earlier. A long way is gone in ever longer strides."""
    flat = worth.ravel()
    while hands:
        if hands > 32 and hands % 2 == 0:
            steps, hands = steps @ steps, hands // 2
        else:
            flat, hands = np.einsum("ij,j->i", steps, flat), hands - 1
    return flat.reshape(worth.shape)


def _backward(
    probe: Probe, stretches: list[Stretch], grid: Ints, samples: int, seed: int
) -> Iterator[tuple[Stretch, Play]]:
    for stretch in stretches[::-1]:
        part = derive(seed, stretch.first)
        yield stretch, sample_play(probe, stretch, grid[1:-1], samples, part)


def _at_the_hand_limit(grid: Ints) -> Floats:
    return np.array([(1 + np.sign(2 * grid - grid[-1])) / 2] * 2)


def _grid(stack: int, points: int) -> Ints:
    """Returns the counts of chips to solve at: even steps, and finer ones near either end."""
    nearly_out = np.geomspace(stack / points / 16, 4 * stack / points, points // 2, endpoint=False)
    half = np.concatenate([np.linspace(0, stack, points + 1), nearly_out]).round().astype(np.int64)
    return np.unique([half, 2 * stack - half])


def _stretches(terms: Terms, by_hand: bool) -> list[Stretch]:
    """Cuts a match into a stretch for each level, or shorter ones if the hand's number matters."""
    rules = Rules(terms.rules.max_raises, terms.rules.small_blind)
    smalls = [share_of_chips(int(level), rules.small_blind) for level in terms.blinds]
    # Once the small blind takes a whole stack nobody acts, and all later levels are alike.
    last = max((step for step, small in enumerate(smalls, 1) if small < terms.stack), default=0)
    firsts = {1 + step * terms.hands_per_level for step in range(min(last + 1, len(smalls)))}
    if by_hand:
        firsts |= {*range(1, 11), *range(11, 101, 5), *range(101, 302, 50), 501, 1001}
    within = sorted(first for first in firsts if first <= MAX_HANDS)
    kept = np.unique(np.linspace(0, len(within) - 1, _MOST_STRETCHES).round().astype(int))
    stretches = []
    for first, end in pairwise([*(within[place] for place in kept), MAX_HANDS + 1]):
        level = level_of(terms, (first + end) // 2 - 1)
        small = share_of_chips(level, rules.small_blind)
        stretches.append(Stretch(first, end - first, level, small, terms.stack, rules))
    return stretches
