"""The skill index: one number for a whole curve of the champion's odds against the density."""

import math
from collections.abc import Sequence

import numpy as np

from pokerlab.abm.models.tournament.odds import bracket_odds
from pokerlab.abm.values.arrays import Floats
from pokerlab.scenarios.measures.statistics import Estimate, weighted_rates


def index_of(goes_on: float, players: int) -> float:
    """2∫P(ρ)dρ - 1: 0 on the gambling line P = ρ, and 1 on the step of pure skill."""
    densities, odds = curve_of(goes_on, players)
    return float(2 * np.trapezoid(odds, densities) - 1)


def curve_of(goes_on: float, players: int) -> tuple[Floats, Floats]:
    """Densities from 0 to 1, and at each the chance that the kind takes the title."""
    # Every head count in a small field. In a large one they crowd at the ends, where P is steep.
    near_end = np.geomspace(1, players, 150).round()
    grid = np.concatenate([np.linspace(0, players, 257).round(), near_end, players - near_end])
    counts = np.unique(grid).astype(np.int64)
    return counts / players, bracket_odds(goes_on, players, counts)[0]


def measured_index(
    players: int, counts: Sequence[int], titles: Sequence[int], tournaments: Sequence[int]
) -> tuple[Estimate, float]:
    """The index from the `titles` that a kind took at some rising head `counts`, and its grid
    error: half of the range that the densities in between leave open.

    The value joins the points by straight lines. The interval assumes only that more players of
    the kind never lower its chance, so that P lies between two staircases through the points.
    """
    if not counts:
        return Estimate(math.nan, -1.0, 1.0), 1.0
    wins, runs = np.array(titles, float), np.array(tournaments, float)
    gaps = np.diff([0, *counts, players]) / players
    # `index_of` joins neighbouring head counts, so half a step on each side is a point's own.
    own = np.minimum(gaps, 1 / players) / 2
    unknown = gaps - np.append(0, own[1:]) - np.append(own[:-1], 0)
    known = own[:-1] + own[1:]

    # After the last point the upper staircase is at 1, as the lower one is at 0 before the first.
    lower = weighted_rates(known + unknown[1:], wins, runs)
    upper = Estimate(*(unknown[-1] + x for x in weighted_rates(known + unknown[:-1], wins, runs)))
    area = (gaps[:-1] + gaps[1:]) / 2 @ (wins / runs) + gaps[-1] / 2
    # By chance the points may fall where P rises, and then the two staircases can cross.
    low, high = min(lower.low, area), max(upper.high, area)
    index = Estimate(*(float(2 * each - 1) for each in (area, low, high)))
    return index, max(float(upper.value - lower.value), 0.0)
