"""The equilibrium of shove or fold: the button goes all-in or folds, and the big blind calls or
folds. Amounts are in big blinds, and each player's cards are missing from the other's range."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from pokerlab.abm.holdem.equities import DEALS, EQUITY
from pokerlab.abm.holdem.starting_hands import HAND_NAMES
from pokerlab.abm.holdem.theory.one_core import on_one_core
from pokerlab.abm.holdem.theory.regret import RegretLearner
from pokerlab.abm.values.reading import Real, Share, checked

MAX_DEPTH = 10_000
_DEPTH = Annotated[Real, Field(gt=0, le=MAX_DEPTH)]

_CHANCE = DEALS / DEALS.sum()  # of each pair of starting hands
_HOLDS = _CHANCE.sum(axis=1)  # the chance of each starting hand
_EDGE = _CHANCE * (2 * EQUITY - 1)  # what the row's hand gains at showdown for each chip it stakes

Chances = NDArray[np.float64]  # a probability for each starting hand


@dataclass(frozen=True)
class PushFold:
    """The equilibrium that `solve_push_fold` returns. Amounts are in big blinds.

    `push_chart` and `call_chart` give each starting hand's probability of playing, by its name.

    Example:
        >>> solution = solve_push_fold(10)
        >>> solution.push_chart["AA"], solution.call_chart["72o"]
        (1.0, 0.0)
    """

    depth: float  # the effective stack
    small_blind: float
    push_chart: dict[str, float]
    call_chart: dict[str, float]
    push: float  # the share of all hands that the button shoves
    call: float  # the share of all hands with which the big blind calls
    value: float  # the button's gain a hand
    exploitability: float  # what a best response gains a hand, taking each seat in turn


def solve_push_fold(depth: float, small_blind: float = 0.5) -> PushFold:
    """Solves the game in which the button shoves or folds, and the big blind calls or folds.

    Args:
        depth: The effective stack in big blinds, above 0 and at most 10,000.
        small_blind: The small blind as a share of the big one: 0.5 by default.

    Returns:
        A `PushFold`, with a chart for each seat.

    Example:
        >>> solution = solve_push_fold(10)
        >>> f"{solution.push:.0%} shove, and {solution.call:.0%} call"
        '58% shove, and 37% call'
    """
    from scipy.optimize import linprog

    depth, small = checked("depth", depth, _DEPTH), checked("small_blind", small_blind, Share)
    small_posted, big_posted = min(small, depth), min(1, depth)

    # The button wins the blinds with each shove, less what each of the big blind's hands gains by
    # calling, if that is positive. Those gains are the other 169 variables, and their duals are
    # the calling probabilities. The scale keeps the numbers well above the solver's tolerance.
    scale = DEALS.sum() / depth
    solution = linprog(
        c=np.concatenate([-scale * (small_posted + big_posted) * _HOLDS, np.ones(169)]),
        A_ub=np.hstack([scale * (depth * _EDGE + big_posted * _CHANCE), -np.eye(169)]),
        b_ub=np.zeros(169),
        bounds=[(0, 1)] * 169 + [(0, None)] * 169,
    )
    push, call = abs(np.round([solution.x[:169], solution.ineqlin.marginals], 12))
    return PushFold(
        depth=depth,
        small_blind=small,
        push_chart=dict(zip(HAND_NAMES, push.tolist(), strict=True)),
        call_chart=dict(zip(HAND_NAMES, call.tolist(), strict=True)),
        push=float(np.average(push, weights=DEALS.sum(axis=1))),
        call=float(np.average(call, weights=DEALS.sum(axis=1))),
        value=float(push @ _push_gains(call, depth, small) - small_posted),
        exploitability=exploitability(push, call, depth, small),
    )


def exploitability(push: Chances, call: Chances, depth: float, small_blind: float) -> float:
    """Returns what a best response to these two charts gains a hand, taking each seat in turn."""
    seats = (push, _push_gains(call, depth, small_blind)), (call, _call_gains(push, depth))
    return sum(float((gains.clip(0) - chart * gains).sum()) for chart, gains in seats) / 2


@on_one_core()
def charts_by_depth(depths: Sequence[float], small_blind: float) -> tuple[Chances, Chances]:
    """Returns the shoving and the calling charts for many depths at once, a row for each.

    A linear program for each depth would take seconds in all. Here both seats play each other
    over and over and move toward what they regret not doing (predictive regret matching), which
    comes within a thousandth of a big blind of the equilibrium in a fraction of a second.
    """
    depth = np.array(depths)[:, None]
    folds = np.zeros((len(depths), 169))  # The gains are measured from a fold's value.
    button, big_blind = RegretLearner((2, *folds.shape)), RegretLearner((2, *folds.shape))
    for step in range(401):
        weight = float(step) ** 4  # The late steps count the most.
        button.learn(np.stack([_push_gains(big_blind.now[0], depth, small_blind), folds]), weight)
        big_blind.learn(np.stack([_call_gains(button.now[0], depth), folds]), weight)
    # Rounded, so that the last bits of a machine's arithmetic do not change a match.
    return button.average()[0].round(2), big_blind.average()[0].round(2)


def _push_gains(call: Chances, depth: Chances | float, small_blind: float) -> Chances:
    """Returns what shoving rather than folding gains the button, for each of its hands."""
    showdown = depth * (call @ _EDGE.T)
    stolen = np.minimum(1, depth) * ((1 - call) @ _CHANCE)
    return np.asarray(showdown + stolen + np.minimum(small_blind, depth) * _HOLDS)


def _call_gains(push: Chances, depth: Chances | float) -> Chances:
    """Returns what calling rather than folding gains the big blind, for each of its hands."""
    return np.asarray(depth * (push @ _EDGE.T) + np.minimum(1, depth) * (push @ _CHANCE))
