"""Turns data into verdicts. A claim is split into cases, and each holds, fails or is open."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from pokerlab.scenarios.measures.statistics import Estimate

REPRODUCED, PARTLY, NOT_REPRODUCED = "reproduced", "partly", "not reproduced"
TOO_FEW_RUNS = "too few runs to tell"
VERDICTS = (REPRODUCED, PARTLY, NOT_REPRODUCED, TOO_FEW_RUNS)


class Case(NamedTuple):
    name: str
    measured: str
    holds: bool | None  # None if the interval has values on both sides of the rule


@dataclass(frozen=True)
class Claim:
    """Holds what a paper says, the rule that it is tested by, and what came out."""

    id: str
    title: str
    source: str
    claim: str
    paper: str
    rule: str
    measured: str
    cases: Sequence[Case]
    quote: str = ""  # the author's own words
    quoted_from: str = ""
    scope: str = ""  # how far he takes the claim, where that needs saying
    other_cases: Sequence[Case] = ()  # He claims nothing of these, so they decide nothing.

    @property
    def verdict(self) -> str:
        outcomes = {case.holds for case in self.cases}
        if {True, False} <= outcomes:
            return PARTLY
        if outcomes == {True}:
            return REPRODUCED
        return NOT_REPRODUCED if outcomes == {False} else TOO_FEW_RUNS


def tally(claims: Iterable[Claim]) -> dict[str, int]:
    counts = Counter(claim.verdict for claim in claims)
    return {verdict: counts[verdict] for verdict in VERDICTS if counts[verdict]}


def within(estimate: Estimate, low: float = -math.inf, high: float = math.inf) -> bool | None:
    """Returns True if the whole interval is in the range, False if none of it is, and else None."""
    if low <= estimate.low and estimate.high <= high:
        return True
    return False if estimate.high < low or estimate.low > high else None


def all_of(*outcomes: bool | None) -> bool | None:
    return False if False in outcomes else None if None in outcomes else True


def any_of(*outcomes: bool | None) -> bool | None:
    return True if True in outcomes else None if None in outcomes else False


# These take the worst ends of their arguments' intervals, so they need no independence.


def difference_of(first: Estimate, second: Estimate) -> Estimate:
    return Estimate(first.value - second.value, first.low - second.high, first.high - second.low)


def ratio(first: Estimate, second: Estimate) -> Estimate:
    """Divides two quantities that cannot be negative."""
    return Estimate(
        first.value / second.value if second.value > 0 else math.nan,
        max(first.low, 0) / second.high if second.high > 0 else 0.0,
        first.high / second.low if second.low > 0 else math.inf,
    )


def average(estimates: Iterable[Estimate]) -> Estimate:
    return Estimate(*map(fmean, zip(*estimates, strict=True)))


def greatest(estimates: Iterable[Estimate]) -> Estimate:
    return Estimate(*map(max, zip(*estimates, strict=True)))


def least(estimates: Iterable[Estimate]) -> Estimate:
    return Estimate(*map(min, zip(*estimates, strict=True)))


def share_of(part: Estimate, top: Estimate) -> Estimate:
    """Returns a ratio that is known to be at most 1."""
    return Estimate(*(min(end, 1.0) for end in ratio(part, top)))


def span(estimates: Iterable[Estimate], spec: str = ".3f") -> str:
    """Writes the least and the greatest of some estimates, and their intervals' widest reach."""
    found = list(estimates)
    ends = dict.fromkeys(f"{end(found).value:{spec}}" for end in (least, greatest))
    reach = max(max(each.value - each.low, each.high - each.value) for each in found)
    is_shown = math.isfinite(reach) and f"{reach:{spec}}".strip("0.")
    return " to ".join(ends) + (f" (±{reach:{spec}})" if is_shown else "")
