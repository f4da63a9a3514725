"""States Javarone's claims, each with his own words and the rule that tests it.

A claim is held to every stack only where he says so, or where it is about the stack.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from pokerlab.scenarios.measures.fitting import fitted_curve
from pokerlab.scenarios.measures.statistics import Estimate
from pokerlab.scenarios.report.evidence import LIKELY, Cell, Evidence, longest_run
from pokerlab.scenarios.report.verdicts import (
    TOO_FEW_RUNS,
    Case,
    Claim,
    all_of,
    any_of,
    average,
    difference_of,
    greatest,
    least,
    ratio,
    share_of,
    span,
    within,
)

PAPER_WIN_RATES = (0.80, 0.85)
PAPER_RUN = 3
PAPER_DENSITY = 2.0**-PAPER_RUN
PAPER_LAMBDA = 4.1

CERTAIN = 0.99  # "always" and "tends to 1"
SAME = 0.05  # "the same" and "about", as a share


class _Case(NamedTuple):
    """Holds a `Case`, and the cells on whose duels it rests."""

    name: str
    measured: str
    holds: bool | None
    cells: Collection[Cell]


class _Finding(NamedTuple):
    measured: str
    cases: Sequence[_Case]
    other_cases: Sequence[_Case] = ()


_Find = Callable[[Evidence], _Finding]


class _Test(NamedTuple):
    needs: set[str]
    words: dict[str, str]
    find: _Find


_TESTS: list[_Test] = []


def judge(evidence: Evidence, parts: Collection[str] | None = None) -> list[Claim]:
    """Judges the claims that these parts of the report can test, and by default all of them."""
    return [claim for claim, _ in _judged(evidence, parts)]


def in_doubt(evidence: Evidence, parts: Collection[str] | None) -> Iterator[Collection[Cell]]:
    """Yields the cells of each open case of a claim that has no verdict yet."""
    for claim, found in _judged(evidence, parts):
        if claim.verdict == TOO_FEW_RUNS:
            # One case may settle a claim. A trend ends at the deep stacks, so those go first.
            yield from (case.cells for case in reversed(found.cases) if case.holds is None)


def _judged(evidence: Evidence, parts: Collection[str] | None) -> Iterator[tuple[Claim, _Finding]]:
    for needs, words, find in _TESTS:
        if parts is None or needs <= set(parts):
            found = find(evidence)
            cases, others = ([Case(*case[:3]) for case in each] for each in found[1:])
            yield Claim(**words, measured=found.measured, cases=cases, other_cases=others), found


def _claim(*needs: str, **words: str) -> Callable[[_Find], None]:
    def register(find: _Find) -> None:
        _TESTS.append(_Test(set(needs), {"id": find.__name__.lstrip("_"), **words}, find))

    return register


def _by_blinds(values: Mapping[Cell, Estimate], spec: str = ".3f") -> str:
    return "; ".join(
        f"{span((v for cell, v in values.items() if cell.blinds == blinds), spec)} {blinds}"
        for blinds in ("rising", "constant")
    )


def _reaching(evidence: Evidence, blinds: str, density: float, floor: float) -> _Finding:
    """Tests for each stack whether P is at least `floor` at this density."""
    odds = {stack: curve.champion(density) for stack, curve in evidence.by_stack(blinds).items()}
    cases = [
        _Case(f"stack {stack:,}", f"P = {p:.4f}", within(p, floor), [Cell(blinds, stack)])
        for stack, p in odds.items()
    ]
    return _Finding(span(odds.values()), cases)


def _at_some_stack(blinds: str, measured: str, cases: Mapping[Cell, _Case]) -> _Finding:
    """Tests a figure that he reports without a stack, which need hold at only one of them."""
    own = [case for cell, case in cases.items() if cell.blinds == blinds]
    outcomes = [case.holds for case in own]
    text = f"holds at {outcomes.count(True)} of {len(own)} stacks"
    doubtful = [cell for case in own if case.holds is None for cell in case.cells]
    some = _Case(f"{blinds} blinds, one stack or more", text, any_of(*outcomes), doubtful)
    return _Finding(measured, [some], list(cases.values()))


@_claim(
    "matches",
    title="Match win rate",
    source="Section II",
    claim="A rational player wins 0.80 to 0.85 of its matches against a random one.",
    quote="Results of this preliminary analysis show that P ∈ [0.8 − 0.85].",
    quoted_from="Section II",
    scope="His P is here our p. He names no stack, and in that section “we let blinds … increase "
    "over time”: constant blinds come only in Section III.",
    paper="0.80 to 0.85",
    rule="With rising blinds, the win rate is from 0.80 to 0.85 at one stack or more.",
)
def _win_rate(evidence: Evidence) -> _Finding:
    rates = {cell: c.prediction.duel.win_rate for cell, c in evidence.without_tilt.items()}
    cases = {
        cell: _Case(str(cell), f"{p:.4f}", within(p, *PAPER_WIN_RATES), [cell])
        for cell, p in rates.items()
    }
    return _at_some_stack("rising", _by_blinds(rates), cases)


@_claim(
    "matches",
    title="W = 3, so ρ̂ = 0.125",
    source="Equations 1 and 2",
    claim="A rational player more likely than not wins W = 3 matches in a row, and no more. "
    "So the least density is ρ̂ = 1/8.",
    quote="a rational agent wins about W = 3 consecutive challenges against an irrational one",
    quoted_from="Section II",
    scope="He derives it from the win rate, so it too is for rising blinds and names no stack.",
    paper="W = 3",
    rule="With rising blinds and at one stack or more, 3 is the greatest W with p^W ≥ 1/2, and "
    "also the longest run of wins that half of the simulated runs reach.",
)
def _longest_run(evidence: Evidence) -> _Finding:
    runs, cases = {}, {}
    for cell, curve in evidence.without_tilt.items():
        run = runs[cell] = longest_run(curve.prediction.duel.win_rate)
        text, outcomes = f"W = {run:.0f}, ρ̂ = {2.0**-run.value:g}", [run]
        if cell in evidence.runs:
            text += f"; by simulated runs W = {evidence.runs[cell]:.0f}"
            outcomes.append(evidence.runs[cell])
        holds = all_of(*(within(each, PAPER_RUN, PAPER_RUN) for each in outcomes))
        is_open = within(run, PAPER_RUN, PAPER_RUN) is None  # No duel helps the simulated runs.
        cases[cell] = _Case(str(cell), text, holds, [cell] * is_open)
    return _at_some_stack("rising", f"W = {_by_blinds(runs, '.0f')}", cases)


@_claim(
    "figure1a",
    "figure1b",
    title="Given W = 3, ρ̂ is enough",
    source="Figure 1",
    claim="In theory, if a rational player tends to win 3 matches in a row, the champion is always "
    "rational from the density ρ̂ = 0.125 on.",
    quote="under this hypothesis, the proposed model yields the minimum theoretical density of "
    "rational agents",
    quoted_from="Section II",
    scope="Figure 1 marks it as “the minimal theoretical density of rational agents to get always "
    "a rational winner”. He does not say that his own tournaments reach P = 1 there.",
    paper="P = 1, in theory",
    rule="P is at least 0.99 at ρ = 0.125 for each stack and blinds where W is at least 3, and "
    "there is such a case.",
)
def _least_density(evidence: Evidence) -> _Finding:
    odds, premises, cases = {}, {}, {}
    for cell, curve in evidence.without_tilt.items():
        run, p = longest_run(curve.prediction.duel.win_rate), curve.champion(PAPER_DENSITY)
        odds[cell], premises[cell] = p, within(run, PAPER_RUN)
        cases[cell] = _Case(str(cell), f"W = {run:.0f}, P = {p:.4f}", within(p, CERTAIN), [cell])
    met = [cell for cell in cases if premises[cell]]
    unmet = [cell for cell in cases if not premises[cell]]
    measured = "; ".join(
        f"{span(odds[cell] for cell in cells)} in the {len(cells)} of {len(cases)} cases {which}"
        for cells, which in ((met, "with W ≥ 3"), (unmet, "without W ≥ 3"))
        if cells
    )
    doubtful = [cell for cell in cases if premises[cell] is None]
    nowhere = _Case("W is at least 3", "in no case", any_of(*premises.values()), doubtful)
    return _Finding(measured, [cases[c] for c in met] or [nowhere], [cases[c] for c in unmet])


@_claim(
    "figure1a",
    title="P > 0.95 at ρ = 0.25",
    source="Figure 1a",
    claim="With rising blinds and a quarter of the field rational, P is above 0.95 at every stack.",
    quote="as ρ approaches 0.25, the probability of a rational agent winning a tournament is "
    "higher than 0.95 (for all values of S)",
    quoted_from="Section III",
    paper="P > 0.95",
    rule="For each stack, P is above 0.95 at ρ = 0.25.",
)
def _quarter_suffices(evidence: Evidence) -> _Finding:
    return _reaching(evidence, "rising", 0.25, LIKELY)


@_claim(
    "figure1a",
    title="P → 1 at ρ = 0.4",
    source="Figure 1a",
    claim="With rising blinds, P tends to 1 at every stack as the density nears 0.4.",
    quote="As ρ → 0.4, P → 1 for all values of S.",
    quoted_from="Section III",
    paper="P → 1",
    rule="For each stack, P is at least 0.99 at ρ = 0.4.",
)
def _tends_to_one(evidence: Evidence) -> _Finding:
    return _reaching(evidence, "rising", 0.4, CERTAIN)


@_claim(
    "figure1a",
    "figure1b",
    title="Deeper stacks need less ρ",
    source="Figure 1",
    claim="The deeper the stack, the lower the density that gives a rational champion.",
    quote="as S increases the minimum ρ, to get a rational winner, decreases",
    quoted_from="Section III",
    scope="He says it of each panel of Figure 1, with no limit on the stack.",
    paper="falls with the stack",
    rule="For each step to the next deeper stack and both blinds, the density at which P reaches "
    "0.95 falls by more than 5%.",
)
def _deeper_stack(evidence: Evidence) -> _Finding:
    cases, texts = [], []
    for blinds in ("rising", "constant"):
        needed = {stack: c.least_density for stack, c in evidence.by_stack(blinds).items()}
        for (stack, before), (deeper, after) in pairwise(needed.items()):
            name = f"{blinds} blinds, stack {stack:,} to {deeper:,}"
            holds = within(ratio(after, before), high=1 - SAME)
            cells = Cell(blinds, stack), Cell(blinds, deeper)
            cases.append(_Case(name, f"ρ = {before:.4f} to {after:.4f}", holds, cells))
        texts.append(f"{span(needed.values())} {blinds}")
    falls = sum(case.holds is True for case in cases)
    measured = f"clearly falls at {falls} of {len(cases)} steps; ρ = {'; '.join(texts)}"
    return _Finding(measured, cases)


@_claim(
    "figure2",
    title="The stack does not matter",
    source="Figure 2",
    claim="With rising blinds, P does not depend on the stack.",
    quote="considering a different number of rational agents no relationship exists between the "
    "value of S and P",
    quoted_from="Section III",
    scope="He puts no limit on the density. Section IV softens it to “little effect”.",
    paper="no relation",
    rule="For each density, P at the worst stack is within 5% of P at the best.",
)
def _stack_is_irrelevant(evidence: Evidence) -> _Finding:
    curves = evidence.by_stack().values()
    shared = sorted(set.intersection(*(set(curve.densities) for curve in curves)))
    odds = {density: [curve.champion(density) for curve in curves] for density in shared}
    cells, cases = [Cell("rising", stack) for stack in evidence.by_stack()], []
    for density, each in odds.items():
        worst, best = least(each), greatest(each)
        holds = best.high == 0 or within(share_of(worst, best), 1 - SAME)
        cases.append(_Case(f"ρ = {density:g}", f"P = {worst:.3f} to {best:.3f}", holds, cells))
    return _Finding("; ".join(f"{span(odds[rho])} at ρ = {rho}" for rho in (0.01, 0.25)), cases)


@_claim(
    "figure1b",
    title="Constant: P > 0.8 at ρ = 0.01",
    source="Figure 1b",
    claim="With constant blinds, one rational player in a hundred can bring P above 0.8.",
    quote="In particular, the value of P exceeds 0.8 as ρ = 0.01.",
    quoted_from="Section III",
    scope="He names no stack, and has just said that a shallower one needs a higher density.",
    paper="P > 0.8",
    rule="With constant blinds, P is above 0.8 at ρ = 0.01 at one stack or more.",
)
def _one_percent_suffices(evidence: Evidence) -> _Finding:
    found = _reaching(evidence, "constant", 0.01, 0.8)
    cases = {cell: case for case in found.cases for cell in case.cells}
    return _at_some_stack("constant", found.measured, cases)


@_claim(
    "figure1a",
    "figure1b",
    title="Constant blinds favour skill",
    source="Figure 1",
    claim="Constant blinds give rational players a great advantage over rising ones.",
    quote="by using constant blinds, rational agents are at a great advantage",
    quoted_from="Section III",
    scope="He says it of Figure 1 as a whole, and not of each stack.",
    paper="a great advantage",
    rule="On average over the stacks, P at ρ = 0.01, the density that the paper cites, is at least "
    "0.1 higher with constant blinds.",
)
def _constant_blinds(evidence: Evidence) -> _Finding:
    rising, constant = evidence.by_stack(), evidence.by_stack("constant")
    gains = {s: difference_of(constant[s].champion(0.01), rising[s].champion(0.01)) for s in rising}
    mean = average(gains.values())
    whole, *each = (
        _Case(name, f"P gains {gain:+.3f}", within(gain, 0.1), evidence.without_tilt)
        for name, gain in [("on average", mean), *((f"stack {s:,}", g) for s, g in gains.items())]
    )
    measured = f"P gains {span([mean])} on average; {span(gains.values())} by stack"
    return _Finding(measured, [whole], each)


@_claim(
    "figure3",
    title="With tilt, λ ≈ 4.1",
    source="Figure 3",
    claim="With tilt, P = 1 − exp(−λρ) with λ ≈ 4.1, whatever the stack.",
    quote="the starting stack S is irrelevant … these curves … can be well fitted by the function "
    "… with λ ≈ 4.1",
    quoted_from="Section III.1",
    paper="λ ≈ 4.1",
    rule="For each stack, the least-squares λ is within 5% of 4.1, and P is within 0.05 of the "
    "fitted curve at every density.",
)
def _exponential_fit(evidence: Evidence) -> _Finding:
    curves, cases = evidence.by_stack(tilt=True), []
    for stack, curve in curves.items():
        rate = curve.fitted_lambda
        gap = greatest(
            _distance(curve.champion(density), float(fitted_curve(rate.value, density)))
            for density in curve.densities
        )
        text = f"λ = {rate:.2f}, largest gap {gap:.3f}"
        if curve.points and curve.uses_prediction:
            text += f"; simulated points alone give λ = {curve.simulated_lambda:.2f}"
        is_near = within(rate, PAPER_LAMBDA * (1 - SAME), PAPER_LAMBDA * (1 + SAME))
        holds = all_of(is_near, within(gap, high=0.05))
        cases.append(_Case(f"stack {stack:,}", text, holds, [Cell("rising", stack, tilt=True)]))
    return _Finding(f"λ = {span((curve.fitted_lambda for curve in curves.values()), '.2f')}", cases)


def _distance(estimate: Estimate, target: float) -> Estimate:
    below, above = estimate.low - target, target - estimate.high
    return Estimate(abs(estimate.value - target), max(below, above, 0.0), max(-below, -above))


@_claim(
    "figure4",
    title="Transitions peak at ρ = 0.5",
    source="Figure 4",
    claim="The number of transitions forms a bell that peaks at ρ = 0.5, whatever the stack.",
    quote="in qualitative terms, the histogram … has a Gaussian-like form, peaked in ρ = 0.5",
    quoted_from="Section III.1",
    scope="He adds that he “did not find any correlation” with the stack.",
    paper="peak at 0.5",
    rule="For each stack, the mean number of transitions at ρ = 0.5 is within 5% of the greatest "
    "at any density and stack, and at both ends of the grid it is under half of that.",
)
def _bell(evidence: Evidence) -> _Finding:
    means = {
        stack: {density: curve.transitions(density) for density in curve.densities}
        for stack, curve in evidence.by_stack(tilt=True).items()
    }
    top = greatest(mean for row in means.values() for mean in row.values())
    cases, peaks = [], set()
    for stack, row in means.items():
        peaks.add(peak := max(row, key=row.__getitem__))
        ends = greatest([row[min(row)], row[max(row)]])
        holds = top.value > 0 and all_of(
            within(share_of(row[0.5], top), 1 - SAME), within(share_of(ends, top), high=0.5)
        )
        text = f"{row[0.5]:.0f} at ρ = 0.5; the most, {row[peak]:.0f}, at ρ = {peak:g}"
        cells = [Cell("rising", each, tilt=True) for each in means]  # The top is of them all.
        cases.append(_Case(f"stack {stack:,}", text, holds, cells))
    where = " to ".join(dict.fromkeys(f"{end(peaks):g}" for end in (min, max)))
    heights = span((row[0.5] for row in means.values()), ".0f")
    return _Finding(f"peak at {where}; {heights} at ρ = 0.5", cases)


@_claim(
    "figure5",
    title="Tilt moves toward gambling",
    source="Figure 5",
    claim="Without tilt poker resembles a game of skill, and tilt moves it toward gambling.",
    quote="it resembles a skill game more closely, whereas when their behavior changes, then the "
    "nature of the game tends more to gambling",
    quoted_from="Section IV",
    scope="Figure 5 is for a stack of 500.",
    paper="nearer to P = ρ",
    rule="At stack 500, the skill index is above 1/2 without tilt, so nearer to the step than to "
    "the line, and tilt lowers it by more than 5%. As in the paper, a tilted champion is random.",
)
def _toward_gambling(evidence: Evidence) -> _Finding:
    cells = [Cell("rising", 500, tilt) for tilt in (False, True)]
    calm, tilted = (evidence.curves[cell].index_by_final_kind for cell in cells)
    is_lower = within(difference_of(tilted, Estimate(*(end * (1 - SAME) for end in calm))), high=0)
    text = f"index {calm:.3f} without tilt; {tilted:.3f} with it"
    return _Finding(text, [_Case("stack 500", text, all_of(within(calm, 0.5), is_lower), cells)])
