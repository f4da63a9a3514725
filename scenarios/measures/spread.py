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
_STEP = 0.5  # of the ladder, in the log of skill's variance and luck's together
_NEGLIGIBLE = 8  # a fall in the log-likelihood
_USUAL_SPREAD = 400  # the scale of the half-Cauchy prior that the ratings, but not the spread, use


class SpreadFit(NamedTuple):
    spread: Estimate  # in Elo points
    ratings: list[Estimate]  # by the player's number, with a mean of 0


class _Rung(NamedTuple):
    slope: float  # of the approximate log-likelihood
    shortfall: float  # what its height lacks


def fit_spread(
    winners: Ints, losers: Ints, report: Callable[[int, int], object] = lambda done, total: None
) -> SpreadFit:
    """The likeliest spread, and all that a likelihood-ratio test at 5% would not reject.

    Players are numbered from 0. `report` is told the steps that are done, and the most there are.
    """
    played = np.bincount(np.concatenate([winners, losers]))
    posterior = Posterior(winners, losers, len(played))
    # The variance that luck gives a rating. On this scale the likelihood is smooth for any field.
    luck = 4 * played.sum() / (played @ played)
    ladder = _ladder(top=math.log1p((MAX_SPREAD / ELO) ** 2 / luck))
    steps = len(ladder) + 2
    is_flat = is_one_knockout(winners, losers)  # Exactly so, where a fit would find its own errors.

    def work_out(rung: float) -> _Rung:
        posterior.settle(luck * math.expm1(rung))
        if is_flat:
            return _Rung(0.0, 0.0)
        return _Rung(posterior.slope() * luck * math.exp(rung), posterior.shortfall())

    known: dict[float, _Rung] = {}
    for rung in ladder:
        report(len(known), steps)
        known[rung] = work_out(rung)
        if len(known) >= 4:
            places, heights = _log_likelihood(known)
            if heights[-1] < -_NEGLIGIBLE:
                break
    report(steps - 2, steps)
    peak = float(places[heights.argmax()])  # A large field's is narrower than the spline is exact.
    if min(abs(peak - rung) for rung in known) > 0.005:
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
    """How often the better kind wins, in the field of two equal halves that has this spread."""
    return 1 / (1 + math.exp(-2 * spread / ELO))


def is_one_knockout(winners: Ints, losers: Ints) -> bool:
    """Whether nobody lost twice, or won more often than a champion must.

    Each match of a knockout is between equal records, so every spread explains it equally well.
    """
    players = int(max(winners.max(), losers.max())) + 1
    most_wins, most_losses = np.bincount(winners).max(), np.bincount(losers).max()
    return bool(len(winners) < players and most_losses == 1 and 2 ** int(most_wins) < 2 * players)


def _ladder(top: float) -> list[float]:
    """Where the slope is worked out. It bends most near 0, so the first rungs are closer."""
    rest = np.linspace(0.6, top, math.ceil((top - 0.6) / _STEP) + 1)
    return [0.0, 0.1, 0.3, *rest.tolist()]


def _ratings(posterior: Posterior, spreads: Floats, chances: Floats) -> list[Estimate]:
    """At the likeliest spread, which may be 0, the ratings would look surer than they are."""
    variance = float(chances @ spreads**2)
    posterior.settle(variance)
    means, deviations = posterior.ratings()
    # A rating is pulled to the mean as far as it is unsure, and so moves with the spread.
    doubt = math.sqrt(chances @ (spreads - chances @ spreads) ** 2 / variance)
    return in_elo(means, np.hypot(deviations, 2 * means * deviations**2 / variance * doubt))


def _log_likelihood(by_rung: dict[float, _Rung]) -> tuple[Floats, Floats]:
    """Places up to the last rung, and the height at each, from the slopes. The top is at 0."""
    rungs, slopes, shortfalls = np.transpose([(at, *by_rung[at]) for at in sorted(by_rung)])
    places = rungs[-1] * np.linspace(0, 1, 20_001) ** 2
    # If all played equally often and results were normal, this spline would be a straight line.
    line = CubicSpline(np.exp(rungs), slopes * np.exp(rungs))
    heights = cumulative_trapezoid(line(np.exp(places)) / np.exp(places), places, initial=0)
    heights += CubicSpline(rungs, shortfalls)(places)
    return places, heights - heights.max()
