"""95% intervals. Every simulated figure comes with one."""

import math
from dataclasses import dataclass
from fractions import Fraction
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Z95 = NormalDist().inv_cdf(0.975)


class Estimate(NamedTuple):
    """A simulated figure and its 95% interval."""

    value: float
    low: float
    high: float

    @property
    def interval(self) -> tuple[float, float]:
        return self.low, self.high

    def __format__(self, spec: str) -> str:
        spec = spec or ".3f"
        if math.isnan(self.low):
            return f"{self.value:{spec}}"
        return f"{self.value:{spec}} [{self.low:{spec}}, {self.high:{spec}}]"


def proportion(successes: int, trials: int) -> Estimate:
    """With Wilson's interval, which stays honest near 0 and 1."""
    if trials == 0:
        return Estimate(math.nan, 0.0, 1.0)
    centre = (successes + Z95**2 / 2) / (trials + Z95**2)
    spread = math.sqrt(successes * (trials - successes) / trials + Z95**2 / 4)
    reach = Z95 * spread / (trials + Z95**2)
    low, high = 0.0 if successes == 0 else centre - reach, centre + reach
    return Estimate(successes / trials, low, 1.0 if successes == trials else high)


@dataclass
class Moments:
    """Running sums for a mean. They are exact, so the order of the values changes no digit."""

    count: int = 0
    total: Fraction = Fraction()
    squares: Fraction = Fraction()

    def add(self, values: NDArray[Any]) -> None:
        """Leaves out the values that are not finite."""
        distinct, repeats = np.unique(values[np.isfinite(values)], return_counts=True)
        ratios = [value.as_integer_ratio() for value in distinct.tolist()]
        # A float's denominator is a power of two, so the greatest serves them all.
        unit = max((below for _, below in ratios), default=1)
        wholes = [above * (unit // below) for above, below in ratios]
        pairs = list(zip(wholes, repeats.tolist(), strict=True))
        self.count += sum(times for _, times in pairs)
        self.total += Fraction(sum(value * times for value, times in pairs), unit)
        self.squares += Fraction(sum(value * value * times for value, times in pairs), unit**2)

    def mean(self) -> Estimate:
        """One value gives no interval: its ends are NaN."""
        mean = float(self.total / self.count) if self.count else math.nan
        if self.count < 2:
            return Estimate(mean, math.nan, math.nan)
        variance = (self.squares - self.total**2 / self.count) / (self.count - 1)
        reach = _student(self.count - 1) * math.sqrt(variance / self.count)
        return Estimate(mean, mean - reach, mean + reach)


def mean_of(values: NDArray[Any]) -> Estimate:
    moments = Moments()
    moments.add(values)
    return moments.mean()


def _student(degrees: int) -> float:
    if degrees >= 500:  # The same to 0.3%, and spares a short duel the import of scipy.
        return Z95
    from scipy.special import stdtrit

    return float(stdtrit(degrees, 0.975))
