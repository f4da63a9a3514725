"""The ratio of two totals over independent sessions, such as winnings for each hand dealt."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from pokerlab.scenarios.measures.statistics import Estimate, student


@dataclass
class RatioSums:
    """Running sums for a ratio. They are exact, so the order of the sessions changes no digit."""

    sessions: int = 0
    above: Fraction = Fraction()
    below: int = 0
    above_squared: Fraction = Fraction()
    products: Fraction = Fraction()
    below_squared: int = 0

    def add(self, aboves: Iterable[float], belows: Iterable[int]) -> None:
        """Takes the numerator and the denominator of each session."""
        for above, below in zip(map(Fraction, aboves), belows, strict=True):
            self.sessions += 1
            self.above, self.below = self.above + above, self.below + below
            self.above_squared += above * above
            self.products += above * below
            self.below_squared += below * below

    def ratio(self, unit: float = 1.0) -> Estimate:
        """Returns the ratio times `unit`, with a 95% interval from the spread between sessions."""
        if not self.below:
            return Estimate(math.nan, math.nan, math.nan)
        ratio, count = self.above / self.below, self.sessions
        value = float(ratio) * unit
        if count < 2:
            return Estimate(value, math.nan, math.nan)
        residuals = self.above_squared - 2 * ratio * self.products + ratio**2 * self.below_squared
        error = math.sqrt(residuals * count / (count - 1)) / self.below
        reach = student(count - 1) * error * unit
        return Estimate(value, value - reach, value + reach)
