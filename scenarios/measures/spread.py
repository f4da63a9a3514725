"""The spread of skill in a field: the deviation of its ratings, with the ratings integrated out.

The deviation of fitted ratings would not do, as luck alone spreads those who play few matches.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.integrate import cumulative_trapezoid
from scipy.interpolate import CubicSpline

from pokerlab.abm.values.arrays import Floats, Ints
from pokerlab.scenarios.measures.posterior import Posterior
from pokerlab.scenarios.measures.ratings import ELO, in_elo
from pokerlab.scenarios.measures.statistics import Z95, Estimate

MAX_SPREAD = 1000.0  # Elo points. The stronger of two kinds then loses one match in 100,000.
_STEP = 0.5  # of the grid, whose scale is the log of skill's and luck's variance together
_NEGLIGIBLE = 8  # The search ends when the log-likelihood is this far below its peak.
_USUAL_SPREAD = 400  # the scale of the half-Cauchy prior that the ratings, but not the spread, use


class SpreadFit(NamedTuple):
    spread: Estimate  # in Elo points
    ratings: list[Estimate]  # by the player's number, with a mean of 0


class _GridPoint(NamedTuple):
    slope: float  # of the approximate log-likelihood
    shortfall: float  # the correction to add to it


def fit_spread(
    winners: Ints, losers: Ints, report: Callable[[int, int], object] = lambda done, total: None
) -> SpreadFit:
    """Fits the spread. Its interval has all that a likelihood-ratio test at 5% would accept.

    Players are numbered from 0. `report` is told the steps that are done, and the most there are.
    """
    played = np.bincount(np.concatenate([winners, losers]))
    posterior = Posterior(winners, losers, len(played))
    # The variance that luck gives a rating. On this scale the likelihood is smooth for any field.
    luck = 4 * played.sum() / (played @ played)
    grid = _grid(top=math.log1p((MAX_SPREAD / ELO) ** 2 / luck))
    steps = len(grid) + 2
    is_flat = is_one_knockout(winners, losers)  # Exactly so, where a fit would find its own errors.

    def work_out(point: float) -> _GridPoint:
        posterior.settle(luck * math.expm1(point))
        if is_flat:
            return _GridPoint(0.0, 0.0)
        return _GridPoint(posterior.slope() * luck * math.exp(point), posterior.shortfall())

    known: dict[float, _GridPoint] = {}
    for point in grid:
        report(len(known), steps)
        known[point] = work_out(point)
        if len(known) >= 4:
            places, heights = _log_likelihood(known)
            if heights[-1] < -_NEGLIGIBLE:
                break
    report(steps - 2, steps)
    peak = float(places[heights.argmax()])  # A large field's is narrower than the spline is exact.
    if min(abs(peak - point) for point in known) > 0.005:
        places, heights = _log_likelihood(known | {peak: work_out(peak)})
    report(steps - 1, steps)

    spreads = (ELO * np.sqrt(luck * np.expm1(places))).round(9)
    inside = spreads[heights >= -(Z95**2) / 2]
    spread = Estimate(*map(float, (spreads[heights.argmax()], inside[0], inside[-1])))

    chances = np.exp(heights) * np.gradient(spreads) / (1 + (spreads / _USUAL_SPREAD) ** 2)
    ratings = _ratings(posterior, spreads / ELO, chances / chances.sum())
    report(steps, steps)
    return SpreadFit(spread, ratings)


def win_rate_of(spread: float) -> float:
    """Returns how often the better kind wins, in a field of two equal halves with this spread."""
    return 1 / (1 + math.exp(-2 * spread / ELO))


def is_one_knockout(winners: Ints, losers: Ints) -> bool:
    """Whether nobody lost twice, or won more often than a champion must.

    Each match of a knockout is between equal records, so every spread explains it equally well.
    """
    players = int(max(winners.max(), losers.max())) + 1
    most_wins, most_losses = np.bincount(winners).max(), np.bincount(losers).max()
    return bool(len(winners) < players and most_losses == 1 and 2 ** int(most_wins) < 2 * players)


def _grid(top: float) -> list[float]:
    """Returns the points at which to work out the slope.

    They are closest near 0, where it bends.
    """
    rest = np.linspace(0.6, top, math.ceil((top - 0.6) / _STEP) + 1)
    return [0.0, 0.1, 0.3, *rest.tolist()]


def _ratings(posterior: Posterior, spreads: Floats, chances: Floats) -> list[Estimate]:
    """Returns the ratings, with intervals that allow for the uncertainty of the spread."""
    variance = float(chances @ spreads**2)
    posterior.settle(variance)
    means, deviations = posterior.ratings()
    # A rating is pulled to the mean as far as it is unsure, and so moves with the spread.
    doubt = math.sqrt(chances @ (spreads - chances @ spreads) ** 2 / variance)
    return in_elo(means, np.hypot(deviations, 2 * means * deviations**2 / variance * doubt))


def _log_likelihood(by_point: dict[float, _GridPoint]) -> tuple[Floats, Floats]:
    """Integrates the slopes. Returns a fine grid, and the log-likelihood on it less its peak."""
    points, slopes, shortfalls = np.transpose([(at, *by_point[at]) for at in sorted(by_point)])
    places = points[-1] * np.linspace(0, 1, 20_001) ** 2
    # If all played equally often and results were normal, this spline would be a straight line.
    line = CubicSpline(np.exp(points), slopes * np.exp(points))
    heights = cumulative_trapezoid(line(np.exp(places)) / np.exp(places), places, initial=0)
    heights += CubicSpline(points, shortfalls)(places)
    return places, heights - heights.max()
