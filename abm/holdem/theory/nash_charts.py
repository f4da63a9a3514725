"""The equilibrium of one street and one raise for every depth, as the agent `nash` holds it."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from pokerlab.abm.holdem.theory.one_raise import solve_one_raise
from pokerlab.abm.values.arrays import Floats

FORMAT = 1  # of the file that holds them
NASH_DEPTHS, NASH_SIZES, DEEPEST = 48, 24, 1024  # The depths run from 1 big blind to the deepest.
CROWDING = 1.5  # Short stacks, where one blind more changes much, get more of the charts.
ALWAYS = 255  # A probability is a whole number up to this.

# A chart's rows, in each seat: the chance that its first action is a fold, then that it is at most
# a call, at most the least raise, and so on. Then the chance that it calls a raise of each size.
FIRST_CALL_ROW = NASH_SIZES + 2


def sizes_at(chart: int) -> Floats:
    """Returns the totals that this chart raises to, in big blinds. The last is the depth."""
    depth = DEEPEST ** ((chart / (NASH_DEPTHS - 1)) ** CROWDING)
    return np.geomspace(min(2, depth), depth, NASH_SIZES)


def solve_chart(chart: int) -> NDArray[np.uint8]:
    """Solves the chart for one depth, by seat (the button first), row and starting hand."""
    play = solve_one_raise(sizes_at(chart))
    never_folds = np.zeros((1, 169))
    button = np.vstack([play.opens.cumsum(axis=0), play.button_calls])
    big_blind = np.vstack([never_folds, play.answers_limp.cumsum(axis=0), play.big_blind_calls])
    return np.array(np.rint(ALWAYS * np.array([button, big_blind])), np.uint8)


def solve_charts(progress: Callable[[int, int], object]) -> NDArray[np.uint8]:
    charts = []
    for chart in range(NASH_DEPTHS):
        charts.append(solve_chart(chart))
        progress(chart + 1, NASH_DEPTHS)
    return np.array(charts)
