"""Javarone's claims, each with the rule that tests it."""

from collections.abc import Callable, Collection, Mapping
from itertools import pairwise
from typing import NamedTuple

from pokerlab.scenarios.measures.fitting import fitted_curve
from pokerlab.scenarios.measures.statistics import Estimate
from pokerlab.scenarios.report.evidence import LIKELY, Cell, Curve, Evidence, longest_run
from pokerlab.scenarios.report.verdicts import (
    Case,
    Claim,
    all_of,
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

Finding = tuple[str, list[Case]]


class _Test(NamedTuple):
    needs: set[str]
    words: dict[str, str]
    find: Callable[[Evidence], Finding]


_TESTS: list[_Test] = []


def judge(evidence: Evidence, parts: Collection[str] | None = None) -> list[Claim]:
    """The claims that these parts of the report can test. By default, all."""
    claims = []
    for needs, words, find in _TESTS:
        if parts is None or needs <= set(parts):
            measured, cases = find(evidence)
            claims.append(Claim(**words, measured=measured, cases=cases))
    return claims


def _claim(*needs: str, **words: str) -> Callable[[Callable[[Evidence], Finding]], None]:
    def register(find: Callable[[Evidence], Finding]) -> None:
        _TESTS.append(_Test(set(needs), {"id": find.__name__.lstrip("_"), **words}, find))

    return register


def _by_blinds(values: Mapping[Cell, Estimate], spec: str = ".3f") -> str:
    return "; ".join(
        f"{span((v for cell, v in values.items() if cell.blinds == blinds), spec)} {blinds}"
        for blinds in ("rising", "constant")
    )


def _at_every_stack(curves: Mapping[int, Curve], density: float, floor: float) -> Finding:
    odds = {stack: curve.champion(density) for stack, curve in curves.items()}
    cases = [Case(f"stack {s:,}", f"P = {p:.4f}", within(p, floor)) for s, p in odds.items()]
    return span(odds.values()), cases


@_claim(
    "matches",
    title="Match win rate",
    source="Section II",
    claim="A rational player wins 0.80 to 0.85 of its matches against a random one.",
    paper="0.80 to 0.85",
    rule="For each stack and both blinds, the win rate is from 0.80 to 0.85.",
)
def _win_rate(evidence: Evidence) -> Finding:
    rates = {cell: c.prediction.duel.win_rate for cell, c in evidence.without_tilt.items()}
    cases = [Case(str(cell), f"{p:.4f}", within(p, *PAPER_WIN_RATES)) for cell, p in rates.items()]
    return _by_blinds(rates), cases


@_claim(
    "matches",
    title="W = 3, so ρ̂ = 0.125",
    source="Equations 1 and 2",
    claim="A rational player more likely than not wins W = 3 matches in a row, and no more. "
    "So the least density is ρ̂ = 1/8.",
    paper="W = 3",
    rule="For each stack and both blinds, 3 is the greatest W with p^W ≥ 1/2, and also the "
    "longest run of wins that half of the simulated runs reach.",
)
def _longest_run(evidence: Evidence) -> Finding:
    runs, cases = {}, []
    for cell, curve in evidence.without_tilt.items():
        run = runs[cell] = longest_run(curve.prediction.duel.win_rate)
        text, outcomes = f"W = {run:.0f}, ρ̂ = {2.0**-run.value:g}", [run]
        if cell in evidence.runs:
            text += f"; by simulated runs W = {evidence.runs[cell]:.0f}"
            outcomes.append(evidence.runs[cell])
        holds = all_of(*(within(each, PAPER_RUN, PAPER_RUN) for each in outcomes))
        cases.append(Case(str(cell), text, holds))
    return f"W = {_by_blinds(runs, '.0f')}", cases


@_claim(
    "figure1a",
    "figure1b",
    title="Always rational from ρ̂ on",
    source="Figure 1",
    claim="From the density ρ̂ = 0.125 on, the champion is always rational.",
    paper="P = 1",
    rule="For each stack and both blinds, P is at least 0.99 at ρ = 0.125. It only grows with ρ.",
)
def _least_density(evidence: Evidence) -> Finding:
    odds = {cell: curve.champion(PAPER_DENSITY) for cell, curve in evidence.without_tilt.items()}
    cases = [Case(str(cell), f"P = {p:.4f}", within(p, CERTAIN)) for cell, p in odds.items()]
    return _by_blinds(odds), cases


@_claim(
    "figure1a",
    title="P > 0.95 at ρ = 0.25",
    source="Figure 1a",
    claim="With rising blinds and a quarter of the field rational, P is above 0.95 at every stack.",
    paper="P > 0.95",
    rule="For each stack, P is above 0.95 at ρ = 0.25.",
)
def _quarter_suffices(evidence: Evidence) -> Finding:
    return _at_every_stack(evidence.by_stack(), 0.25, LIKELY)


@_claim(
    "figure1a",
    title="P → 1 at ρ = 0.4",
    source="Figure 1a",
    claim="With rising blinds, P tends to 1 at every stack as the density nears 0.4.",
    paper="P → 1",
    rule="For each stack, P is at least 0.99 at ρ = 0.4.",
)
def _tends_to_one(evidence: Evidence) -> Finding:
    return _at_every_stack(evidence.by_stack(), 0.4, CERTAIN)


@_claim(
    "figure1a",
    "figure1b",
    title="Deeper stacks need less ρ",
    source="Figure 1",
    claim="The deeper the stack, the lower the density that gives a rational champion.",
    paper="falls with the stack",
    rule="For each step to the next deeper stack and both blinds, the density at which P reaches "
    "0.95 falls by more than 5%.",
)
def _deeper_stack(evidence: Evidence) -> Finding:
    cases, texts = [], []
    for blinds in ("rising", "constant"):
        needed = {stack: c.least_density for stack, c in evidence.by_stack(blinds).items()}
        for (stack, before), (deeper, after) in pairwise(needed.items()):
            name = f"{blinds} blinds, stack {stack:,} to {deeper:,}"
            holds = within(ratio(after, before), high=1 - SAME)
            cases.append(Case(name, f"ρ = {before:.4f} to {after:.4f}", holds))
        texts.append(f"{span(needed.values())} {blinds}")
    falls = sum(case.holds is True for case in cases)
    return f"falls at {falls} of {len(cases)} steps; ρ = {'; '.join(texts)}", cases


@_claim(
    "figure2",
    title="The stack does not matter",
    source="Figure 2",
    claim="With rising blinds, P does not depend on the stack.",
    paper="no relation",
    rule="For each density, P at the worst stack is within 5% of P at the best.",
)
def _stack_is_irrelevant(evidence: Evidence) -> Finding:
    curves = evidence.by_stack().values()
    shared = sorted(set.intersection(*(set(curve.densities) for curve in curves)))
    odds = {density: [curve.champion(density) for curve in curves] for density in shared}
    cases = []
    for density, each in odds.items():
        worst, best = least(each), greatest(each)
        holds = best.high == 0 or within(share_of(worst, best), 1 - SAME)
        cases.append(Case(f"ρ = {density:g}", f"P = {worst:.3f} to {best:.3f}", holds))
    return "; ".join(f"{span(odds[rho])} at ρ = {rho}" for rho in (0.01, 0.25)), cases


@_claim(
    "figure1b",
    title="Constant: P > 0.8 at ρ = 0.01",
    source="Figure 1b",
    claim="With constant blinds, one rational player in a hundred brings P above 0.8.",
    paper="P > 0.8",
    rule="For each stack, P is above 0.8 at ρ = 0.01.",
)
def _one_percent_suffices(evidence: Evidence) -> Finding:
    return _at_every_stack(evidence.by_stack("constant"), 0.01, 0.8)


@_claim(
    "figure1a",
    "figure1b",
    title="Constant blinds favour skill",
    source="Figure 1",
    claim="Constant blinds give rational players a great advantage over rising ones.",
    paper="a great advantage",
    rule="For each stack, P at ρ = 0.01, the density that the paper cites, is at least 0.1 higher "
    "with constant blinds.",
)
def _constant_blinds(evidence: Evidence) -> Finding:
    rising, constant = evidence.by_stack(), evidence.by_stack("constant")
    gains = {s: difference_of(constant[s].champion(0.01), rising[s].champion(0.01)) for s in rising}
    cases = [Case(f"stack {s:,}", f"P gains {g:+.3f}", within(g, 0.1)) for s, g in gains.items()]
    return f"P gains {span(gains.values())} at ρ = 0.01", cases


@_claim(
    "figure3",
    title="With tilt, λ ≈ 4.1",
    source="Figure 3",
    claim="With tilt, P = 1 − exp(−λρ) with λ ≈ 4.1, whatever the stack.",
    paper="λ ≈ 4.1",
    rule="For each stack, the least-squares λ is within 5% of 4.1, and P is within 0.05 of the "
    "fitted curve at every density.",
)
def _exponential_fit(evidence: Evidence) -> Finding:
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
        holds = all_of(has_papers_lambda(curve), within(gap, high=0.05))
        cases.append(Case(f"stack {stack:,}", text, holds))
    return f"λ = {span((curve.fitted_lambda for curve in curves.values()), '.2f')}", cases


def has_papers_lambda(curve: Curve) -> bool | None:
    return within(curve.fitted_lambda, PAPER_LAMBDA * (1 - SAME), PAPER_LAMBDA * (1 + SAME))


def _distance(estimate: Estimate, target: float) -> Estimate:
    below, above = estimate.low - target, target - estimate.high
    return Estimate(abs(estimate.value - target), max(below, above, 0.0), max(-below, -above))


@_claim(
    "figure4",
    title="Transitions peak at ρ = 0.5",
    source="Figure 4",
    claim="The number of transitions forms a bell that peaks at ρ = 0.5, whatever the stack.",
    paper="peak at 0.5",
    rule="For each stack, the mean number of transitions at ρ = 0.5 is within 5% of the greatest "
    "at any density and stack, and at both ends of the grid it is under half of that.",
)
def _bell(evidence: Evidence) -> Finding:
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
        cases.append(Case(f"stack {stack:,}", text, holds))
    where = " to ".join(dict.fromkeys(f"{end(peaks):g}" for end in (min, max)))
    heights = span((row[0.5] for row in means.values()), ".0f")
    return f"peak at {where}; {heights} at ρ = 0.5", cases


@_claim(
    "figure5",
    title="Tilt moves toward gambling",
    source="Figure 5",
    claim="Without tilt poker resembles a game of skill, and tilt moves it toward gambling.",
    paper="nearer to P = ρ",
    rule="At stack 500, the skill index is above 1/2 without tilt, so nearer to the step than to "
    "the line, and tilt lowers it by more than 5%.",
)
def _toward_gambling(evidence: Evidence) -> Finding:
    calm, tilted = (evidence.by_stack(tilt=tilt)[500].skill_index for tilt in (False, True))
    is_lower = within(difference_of(tilted, Estimate(*(end * (1 - SAME) for end in calm))), high=0)
    text = f"index {calm:.3f} without tilt; {tilted:.3f} with it"
    return text, [Case("stack 500", text, all_of(within(calm, 0.5), is_lower))]
