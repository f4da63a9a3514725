"""Holds what was measured of Javarone's model, and decides what a verdict may rest on."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import bdtr, bdtrc, ndtri

from pokerlab.abm.models.tournament.odds import head_count
from pokerlab.scenarios.measures.fitting import fit_lambda, least_squares_lambda
from pokerlab.scenarios.measures.statistics import Z95, Estimate, proportion
from pokerlab.scenarios.skill_or_luck.prediction import Prediction

# The simulation is the check on the prediction. With fewer tournaments it would check nothing,
# and with a looser limit one of the paper's 278 points would often fail by chance alone.
MIN_TOURNAMENTS = 30
CHANCE_LIMIT = 1e-5

LIKELY = 0.95  # The paper's own mark for "a rational winner"


class Cell(NamedTuple):
    """Holds one setting of what the paper varies besides the density."""

    blinds: str
    stack: int
    tilt: bool = False

    def __str__(self) -> str:
        return f"{'tilt' if self.tilt else f'{self.blinds} blinds'}, stack {self.stack:,}"


class Sample(NamedTuple):
    """Counts the simulated tournaments at one density."""

    champions: int  # who were rational at the end, as Javarone counts
    tournaments: int
    transitions: Estimate
    champions_by_starting_kind: int | None = None  # A store from before 2.0.0 may lack them.

    @property
    def champion(self) -> Estimate:
        return proportion(self.champions, self.tournaments)


@dataclass
class Curve:
    """Holds the results of one cell at each of `densities`, counted by final kind as in the paper.

    Another reading has a prediction but no points.
    """

    prediction: Prediction
    densities: Sequence[float]
    points: Mapping[float, Sample] = field(default_factory=dict)

    @cached_property
    def predicted(self) -> dict[float, Estimate]:
        """Returns P by rising density, on a grid fine enough to draw and to interpolate."""
        players = self.prediction.players
        counts = np.concatenate([np.geomspace(1, players, 48), np.linspace(0, players, 21)])
        grid = sorted({*self.densities, *(counts.round() / players).tolist()})
        return dict(zip(grid, self.prediction.champion(grid), strict=True))

    @cached_property
    def line(self) -> dict[float, Estimate]:
        """Returns P at the densities that whole players come to, so that its line has no kinks."""
        players = self.prediction.players
        return {head_count(rho, players) / players: p for rho, p in self.predicted.items()}

    @cached_property
    def predicted_transitions(self) -> dict[float, Estimate]:
        return dict(zip(self.densities, self.prediction.transitions(self.densities), strict=True))

    @cached_property
    def agrees(self) -> bool:
        return all(map(self._agrees_at, self.points))

    @cached_property
    def uses_prediction(self) -> bool:
        return self.agrees and all(p.tournaments >= MIN_TOURNAMENTS for p in self.points.values())

    def champion(self, density: float) -> Estimate:
        return self.predicted[density] if self.uses_prediction else self.points[density].champion

    def transitions(self, density: float) -> Estimate:
        if self.uses_prediction:
            return self.predicted_transitions[density]
        mean = self.points[density].transitions
        return Estimate(mean.value, 0.0, math.inf) if math.isnan(mean.low) else mean

    @cached_property
    def least_density(self) -> Estimate:
        """Returns the density at which P reaches `LIKELY`, or the simulated points around it."""
        if self.uses_prediction:
            grid, curves = list(self.line), np.transpose(list(self.line.values()))
            value, high, low = (float(np.interp(LIKELY, curve, grid)) for curve in curves)
            return Estimate(value, low, high)
        points = {density: point.champion for density, point in self.points.items()}
        value = min((rho for rho, p in points.items() if p.value >= LIKELY), default=1.0)
        low = max((rho for rho, p in points.items() if p.high < LIKELY), default=0.0)
        high = min((rho for rho, p in points.items() if p.low >= LIKELY), default=1.0)
        return Estimate(value, min(low, value), high)

    @cached_property
    def simulated_lambda(self) -> Estimate:
        champions, tournaments, *_ = zip(*self.points.values(), strict=True)
        return fit_lambda(list(self.points), champions, tournaments)

    @cached_property
    def fitted_lambda(self) -> Estimate:
        if not self.uses_prediction:
            return self.simulated_lambda
        curves = np.transpose([self.predicted[density] for density in self.densities])
        return Estimate(*(least_squares_lambda(self.densities, curve) for curve in curves))

    @cached_property
    def index_by_final_kind(self) -> Estimate:
        if self.uses_prediction:
            return self.prediction.skill_index_by_final_kind
        grid = sorted(self.points)
        curves = np.transpose([(0, 0, 0), *map(self.champion, grid), (1, 1, 1)])
        return Estimate(*(2 * np.trapezoid(curves, [0, *grid, 1]) - 1).tolist())

    def _agrees_at(self, density: float) -> bool:
        (wins, runs, mean, _), band = self.points[density], self.predicted[density]
        if min(bdtr(wins, runs, band.low), bdtrc(wins - 1, runs, band.high)) < CHANCE_LIMIT / 2:
            return False
        if runs < MIN_TOURNAMENTS or not (mean.value or self.prediction.duel.tilts):
            return True
        band = self.predicted_transitions[density]
        # A Poisson count's error is the floor: rare transitions may show no spread at all.
        error = max((mean.high - mean.value) / Z95, math.sqrt(band.high / runs))
        reach = -ndtri(CHANCE_LIMIT / 2) * error
        return bool(band.low - reach <= mean.value <= band.high + reach)


@dataclass
class Evidence:
    """Holds all that the verdicts on Javarone's claims rest on."""

    curves: dict[Cell, Curve]
    runs: dict[Cell, Estimate] = field(default_factory=dict)  # W, from simulated runs of matches
    opening: dict[Cell, dict[float, Sample]] = field(default_factory=dict)  # the opening table's
    lengthened: dict[Cell, int] = field(default_factory=dict)  # how many times longer a duel is

    def by_stack(self, blinds: str = "rising", tilt: bool = False) -> dict[int, Curve]:
        return {
            cell.stack: curve
            for cell, curve in sorted(self.curves.items())
            if (cell.blinds, cell.tilt) == (blinds, tilt)
        }

    @property
    def without_tilt(self) -> dict[Cell, Curve]:
        return {
            Cell(blinds, stack): curve
            for blinds in ("rising", "constant")
            for stack, curve in self.by_stack(blinds).items()
        }


def longest_run(win_rate: Estimate) -> Estimate:
    """Returns the paper's W: the greatest n for which p^n is at least a half (its equation 1)."""

    def run(p: float) -> float:
        return math.inf if p >= 1 else 0 if p <= 0 else math.floor(math.log(0.5) / math.log(p))

    return Estimate(*map(run, win_rate))


def simulated_run(won: Sequence[bool]) -> Estimate:
    """Measures W in a series of matches, as the length that half of its runs of wins reach."""
    lengths = np.diff(np.flatnonzero(~np.asarray(won, bool)), prepend=-1) - 1
    if len(lengths) < 4:  # Too few for the interval to rule out any length.
        return Estimate(float(np.median(lengths)) // 1 if len(lengths) else len(won), 0, math.inf)
    reached = len(lengths) - np.cumsum(np.bincount(lengths))  # by 1, 2, ... wins
    shares = np.array([proportion(int(count), len(lengths)) for count in reached])
    return Estimate(*(shares >= 0.5).sum(axis=0).tolist())
