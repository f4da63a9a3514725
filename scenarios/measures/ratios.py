"""The ratio of two totals over independent sessions, such as winnings for each hand dealt."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from operator import mul

from pokerlab.scenarios.measures.statistics import NO_ESTIMATE, Estimate, student


@dataclass
class RatioSums:
    """Running sums of whole numbers. They are exact, so the sessions' order changes no digit."""

    sessions: int = 0
    above: int = 0
    below: int = 0
    above_squared: int = 0
    products: int = 0
    below_squared: int = 0

    def add(self, aboves: Sequence[int], belows: Sequence[int]) -> None:
        """Takes the numerator and the denominator of each session."""
        self.sessions += len(aboves)
        self.above, self.below = self.above + sum(aboves), self.below + sum(belows)
        self.above_squared += sum(map(mul, aboves, aboves))
        self.products += sum(map(mul, aboves, belows))
        self.below_squared += sum(map(mul, belows, belows))

    def ratio(self, unit: Fraction) -> Estimate:
        """Returns the ratio times `unit`, with a 95% interval from the spread between sessions."""
        if not self.below:
            return NO_ESTIMATE
        ratio, count = Fraction(self.above, self.below), self.sessions
        value = float(ratio * unit)
        if count < 2:
            return Estimate(value, math.nan, math.nan)
        residuals = self.above_squared - 2 * ratio * self.products + ratio**2 * self.below_squared
        error = math.sqrt(residuals * count / (count - 1)) / self.below
        reach = student(count - 1) * error * unit
        return Estimate(value, value - reach, value + reach)
