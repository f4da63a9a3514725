"""95% intervals. Every simulated figure comes with one."""

import math
from dataclasses import dataclass
from fractions import Fraction
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pokerlab.abm.values.arrays import Floats

Z95 = NormalDist().inv_cdf(0.975)
_PULLS = (-10, 50)  # logarithms: too weak to move a rate, and strong enough to take it to 0


class Estimate(NamedTuple):
    """A simulated figure's `value`, and the `low` and `high` ends of its 95% interval.

    Example:
        >>> f"{Estimate(0.74, 0.738, 0.743):.1%}"
        '74.0% [73.8%, 74.3%]'
    """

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


NO_ESTIMATE = Estimate(math.nan, math.nan, math.nan)


def proportion(successes: float, trials: float) -> Estimate:
    """Returns a share with Wilson's interval, which holds near 0 and 1 too."""
    if trials == 0:
        return Estimate(math.nan, 0.0, 1.0)
    centre = (successes + Z95**2 / 2) / (trials + Z95**2)
    spread = math.sqrt(successes * (trials - successes) / trials + Z95**2 / 4)
    reach = Z95 * spread / (trials + Z95**2)
    low, high = 0.0 if successes == 0 else centre - reach, centre + reach
    return Estimate(successes / trials, low, 1.0 if successes == trials else high)


def clustered_proportion(successes: Floats, trials: Floats) -> Estimate:
    """Returns the share of successes, for trials in independent groups that may be alike within.

    It is Wilson's interval for as many independent trials as would vary as much as these groups do
    (Korn and Graubard, 1998). Groups that all agree count as one trial each.
    """
    groups, total = len(trials), float(trials.sum())
    rate = float(successes.sum()) / total
    size = total**2 / float(trials @ trials)  # if the trials of a group were all alike
    if groups > 1 and 0 < rate < 1:
        variance = (
            float(((successes - rate * trials) ** 2).sum()) / total**2 * groups / (groups - 1)
        )
        variance *= (student(groups - 1) / Z95) ** 2
        size = min(max(rate * (1 - rate) / variance, size), total) if variance else total
    return proportion(rate * size, size)._replace(value=rate)


def weighted_rates(weights: Floats, successes: Floats, trials: Floats) -> Estimate:
    """Returns a sum of independent rates with positive weights, and its score interval.

    For one rate that is nearly Wilson's, and it stays honest for many of a few trials each.
    """
    low = _least_sum(weights, successes, trials)
    high = weights.sum() - _least_sum(weights, trials - successes, trials)
    return Estimate(float(weights @ (successes / trials)), low, float(high))


def _least_sum(weights: Floats, successes: Floats, trials: Floats) -> float:
    from scipy.optimize import brentq

    def likeliest(pull: float) -> Floats:
        """Returns the rates that fit best for a lower sum. `pull` is the Lagrange multiplier."""
        both = pull * weights + trials
        root = np.sqrt((both**2 - 4 * pull * weights * successes).clip(0))
        return np.asarray(2 * successes / (both + root))

    def excess(log_pull: float) -> float:
        """Returns how far the sum of those rates is outside its 95% range."""
        rates = likeliest(math.exp(log_pull)).clip(max=1)
        # A fitted rate understates its own spread, and one trial says nothing of it.
        spreads = np.where(trials > 1, rates * (1 - rates), 0.25) / (trials - 1).clip(1)
        shortfall = weights @ (successes / trials - rates)
        return float(shortfall - Z95 * math.sqrt(weights**2 @ spreads) - 1e-12)

    if excess(_PULLS[1]) <= 0:
        return 0.0
    return float(weights @ likeliest(math.exp(brentq(excess, *_PULLS))))


@dataclass
class Moments:
    """Running sums for a mean. They are exact, so the order of the values changes no digit."""

    count: int = 0
    total: Fraction = Fraction()
    squares: Fraction = Fraction()

    def add(self, values: NDArray[Any]) -> None:
        """Leaves out the values that are not finite."""
        distinct, repeats = np.unique(values[np.isfinite(values)], return_counts=True)
        wholes, unit = distinct.astype(object), 1  # Python's numbers, which cannot overflow
        if distinct.dtype.kind == "f":
            ratios = [value.as_integer_ratio() for value in wholes]
            # A float's denominator is a power of two, so the greatest serves them all.
            unit = max((below for _, below in ratios), default=1)
            wholes = np.array([above * (unit // below) for above, below in ratios], object)
        totals = wholes * repeats.astype(object)
        self.count += int(repeats.sum())
        self.total += Fraction(totals.sum(), unit)
        self.squares += Fraction((totals * wholes).sum(), unit**2)

    def mean(self) -> Estimate:
        """Returns the mean with Student's interval, whose ends are NaN for a single value."""
        mean = float(self.total / self.count) if self.count else math.nan
        if self.count < 2:
            return Estimate(mean, math.nan, math.nan)
        variance = (self.squares - self.total**2 / self.count) / (self.count - 1)
        reach = student(self.count - 1) * math.sqrt(variance / self.count)
        return Estimate(mean, mean - reach, mean + reach)


def mean_of(values: NDArray[Any]) -> Estimate:
    moments = Moments()
    moments.add(values)
    return moments.mean()


def clipped(mean: Estimate, least: float, most: float = math.inf) -> Estimate:
    """Cuts an estimate to the values that are possible.

    Student's interval of a few values can reach past them. The true mean is never there, so cutting
    that part off loses none of the 95%.
    """
    return Estimate(*np.clip(mean, least, most).tolist())


def student(degrees: int) -> float:
    """Returns how many standard errors a 95% interval reaches, for these degrees of freedom."""
    if degrees >= 500:  # The same to 0.3%, and spares a short duel the import of scipy.
        return Z95
    from scipy.special import stdtrit

    return float(stdtrit(degrees, 0.975))
