"""The skill index: one number for a whole curve of the champion's odds against the density."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pokerlab.abm.models.tournament.odds import Counts, starting_odds
from pokerlab.abm.values.arrays import Bools, Floats, Ints
from pokerlab.scenarios.measures.statistics import Estimate, proportion, weighted_rates

_STRETCHES = 12  # into which a sampled curve is cut


class TitleCurve(NamedTuple):
    """A kind's chance of the title at densities from 0 to 1."""

    densities: Floats
    odds: Floats  # a row for the value, and one for each end of its band
    skill_index: Estimate


def index_of(goes_on: float, players: int) -> float:
    """Returns the skill index 2∫P(ρ)dρ - 1 of a kind that goes on from a match with this chance.

    It is 0 on the line of luck, P = ρ, and 1 on the step of pure skill.
    """
    return exact_curve(Estimate(goes_on, goes_on, goes_on), players).skill_index.value


def exact_curve(goes_on: Estimate, players: int, wins: Estimate | None = None) -> TitleCurve:
    """Returns the exact bracket's curve. With `wins`, a champion counts as its starting kind."""
    # Every head count in a small field. In a large one they crowd at the ends, where P is steep.
    near_end = np.geomspace(1, players, 150).round()
    grid = np.concatenate([np.linspace(0, players, 257).round(), near_end, players - near_end])
    counts = np.unique(grid).astype(np.int64)
    densities, odds = counts / players, exact_odds(goes_on, wins or goes_on, players, counts)
    index = Estimate(*(float(2 * np.trapezoid(each, densities) - 1) for each in odds))
    return TitleCurve(densities, odds, index)


def exact_odds(goes_on: Estimate, wins: Estimate, players: int, counts: Counts) -> Floats:
    """Returns `starting_odds` and the ends of its band, from the worst ends of both estimates."""
    pairs = list(zip(goes_on, wins, strict=True))
    first_tilts = goes_on.value < wins.value
    if goes_on != wins and first_tilts != (wins.value > 0.5):
        # The weaker kind tilts. That makes it even with the other, so it gains by tilting.
        nearest = min if first_tilts else max
        ends = (goes_on.high, wins.low), (goes_on.low, wins.high)
        pairs[1:] = [(nearest(p, q), q) for p, q in ends]
    solved = {pair: starting_odds(*pair, players, counts) for pair in set(pairs)}
    return np.array([solved[pair] for pair in pairs])


def sampled_index(won: Bools, players: int) -> Estimate:
    """Returns the index from tournaments whose head counts run evenly from 1 to `players - 1`."""
    share = proportion(int(won.sum()), len(won))
    return Estimate(*((2 * each - 1) * (players - 1) / players for each in share))


def sampled_curve(counts: Ints, won: Bools, players: int) -> TitleCurve:
    """Returns the curve from tournaments in rising order of `counts`, in groups of them."""
    parts = np.array_split(np.arange(len(won)), min(_STRETCHES, len(won)))
    densities = [0, *(counts[part].mean() / players for part in parts), 1]
    odds = [(0, 0, 0), *(proportion(int(won[part].sum()), len(part)) for part in parts), (1, 1, 1)]
    return TitleCurve(np.array(densities), np.transpose(odds), sampled_index(won, players))


def measured_index(
    players: int, counts: Sequence[int], titles: Sequence[int], tournaments: Sequence[int]
) -> tuple[Estimate, float]:
    """Returns the index from the `titles` that a kind took at rising head `counts`, and its error.

    That grid error is half of the range that the densities in between leave open. The value joins
    the points by straight lines. The interval assumes only that more players of the kind never
    lower its chance, so that P lies between two staircases through the points.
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
    # An index is often a short decimal, and with `@` the processor would decide how it is rounded.
    area = math.fsum((gaps[:-1] + gaps[1:]) / 2 * wins / runs) + gaps[-1] / 2
    # By chance the points may fall where P rises, and then the two staircases can cross.
    low, high = min(lower.low, area), max(upper.high, area)
    index = Estimate(*(float(2 * each - 1) for each in (area, low, high)))
    return index, max(float(upper.value - lower.value), 0.0)
