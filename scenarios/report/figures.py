"""Draws Javarone's figures as simulated points, with the bracket's prediction behind them."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from pokerlab.abm.models.tournament.odds import bracket_odds
from pokerlab.scenarios.figures.style import BLUE, GREY, INK, SERIES, VERMILION, new_figure
from pokerlab.scenarios.measures.fitting import fit_lambda, fitted_curve
from pokerlab.scenarios.report.claims import PAPER_DENSITY, PAPER_LAMBDA, PAPER_WIN_RATES
from pokerlab.scenarios.report.evidence import Curve, Evidence, longest_run
from pokerlab.scenarios.report.exhibit import (
    PAPER_BAND,
    SETTINGS,
    Exhibit,
    columns,
    draw_band,
    draw_points,
    legend,
    legend_on_top,
    log_axis,
    shades,
)
from pokerlab.scenarios.report.experiments import grid_of

_DENSITY, _CHAMPION = "Density of rational players, ρ", "Chance of a rational champion, P"
_MARKS = (
    "Points are simulated, with 95% intervals. Lines and their bands are what the exact bracket "
    "predicts from measured match odds."
)
_HIS_COUNT = "As in the paper, a champion who has tilted counts as random."
_IMPLIED = "implied by the\npaper's 0.80–0.85"


def matches(evidence: Evidence) -> Exhibit:
    figure, axes = new_figure()
    axes.axhspan(*PAPER_WIN_RATES, label="the paper", **PAPER_BAND)
    for (blinds, tilt), (label, colour, marker) in SETTINGS.items():
        rates = {s: c.prediction.duel.win_rate for s, c in evidence.by_stack(blinds, tilt).items()}
        draw_points(axes, rates, colour, marker=marker, markersize=4.5, linestyle="-", label=label)
    log_axis(axes, list(evidence.by_stack()), "Starting stack, S")
    axes.set_ylabel("Matches that the rational player wins, p")
    low, high = axes.get_ylim()
    runs = {run: 0.5 ** (1 / run) for run in range(1, 7) if low < 0.5 ** (1 / run) < high}
    right = axes.secondary_yaxis("right")
    right.set_yticks(list(runs.values()), [f"W = {run}, ρ̂ = 1/{2**run}" for run in runs])
    right.tick_params(color=GREY, labelsize=8)
    right.spines["right"].set_color(GREY)
    legend_on_top(figure, axes)

    rows = []
    for cell, curve in sorted(evidence.curves.items()):
        duel = curve.prediction.duel
        row = cell._asdict() | {"matches": duel.matches, "duel_seed": duel.seed}
        row |= columns("win_rate", duel.win_rate) | columns("goes_on", curve.prediction.goes_on)
        row |= columns("hands_a_match", duel.hands_per_match)
        if not cell.tilt:
            run = longest_run(duel.win_rate)
            row |= columns("W", run) | {"least_density": 2.0**-run.value}
            row |= columns("W_by_runs", evidence.runs[cell])
        rows.append(row)
    caption = (
        "One rational player against one random player, with 95% intervals. The right-hand scale "
        "marks the win rate from which each W holds, and the least density that follows from it."
    )
    return Exhibit("matches", "The match win rate", caption, figure, pd.DataFrame(rows))


def _figure1(name: str, blinds: str, evidence: Evidence) -> Exhibit:
    figure, axes = new_figure()
    curves, densities = evidence.by_stack(blinds), _densities(name)
    for place, ((stack, curve), colour) in enumerate(zip(curves.items(), shades(6), strict=True)):
        draw_band(axes, {d: p for d, p in curve.line.items() if d > 0}, colour)
        shift = 1.018 ** (place - 2.5)  # so that the intervals do not hide each other
        points = {density * shift: curve.points[density].champion for density in densities}
        draw_points(axes, points, colour, label=f"S = {stack:,}")
    _draw_implied(axes, curves[500].prediction.players)
    for density, whose in ((PAPER_DENSITY, "a tournament"), (0.5, "a match")):
        axes.axvline(density, color=INK, linestyle=":", linewidth=1)
        axes.text(density, 1.035, f"ρ̂ for {whose}", ha="center", va="bottom", fontsize=8)
    log_axis(axes, [0.005, 0.01, 0.02, 0.05, 0.125, 0.25, 0.4, 0.6], _DENSITY)
    axes.set(xlim=(0.0043, 0.7), ylim=(0, 1.03), ylabel=_CHAMPION)
    legend(axes, loc="best")
    caption = (
        f"{_MARKS} The grey band is the curve that the paper's own match win rate gives in the "
        "same bracket. Points of one density are drawn slightly apart."
    )
    title = f"Figure {name.removeprefix('figure')}: {blinds} blinds"
    return Exhibit(name, title, caption, figure, _data(name, evidence))


def figure2(evidence: Evidence) -> Exhibit:
    figure, axes = new_figure()
    curves, densities = evidence.by_stack(), _densities("figure2")
    for place, (density, colour) in enumerate(zip(densities, SERIES, strict=True)):
        draw_band(axes, {s: curve.predicted[density] for s, curve in curves.items()}, colour)
        shift = 1.018 ** (place - 4.5)
        points = {s * shift: curve.points[density].champion for s, curve in curves.items()}
        draw_points(axes, points, colour, label=f"ρ = {density:g}")
        mean = np.mean([point.value for point in points.values()])
        axes.axhline(mean, color=colour, linestyle=":", linewidth=1)
    log_axis(axes, list(curves), "Starting stack, S")
    axes.set(ylim=(0, 1.03), ylabel=_CHAMPION)
    legend(axes, loc="center left", bbox_to_anchor=(1, 0.5), reverse=True)
    caption = f"Rising blinds. {_MARKS} Dotted lines are each density's mean over the stacks."
    return Exhibit("figure2", "Figure 2: the stack", caption, figure, _data("figure2", evidence))


def figure3(evidence: Evidence) -> Exhibit:
    figure, axes = new_figure()
    curves = evidence.by_stack(tilt=True)
    _draw_stacks(axes, curves, lambda curve: curve.line, "champion")
    points = [(d, *point[:2]) for curve in curves.values() for d, point in curve.points.items()]
    rate, grid = fit_lambda(*zip(*points, strict=True)), np.linspace(0, 1, 200)
    ours, papers = f"fit to all points: λ = {rate:.2f}", f"the paper's fit: λ = {PAPER_LAMBDA}"
    axes.plot(grid, fitted_curve(rate.value, grid), "--", color=VERMILION, label=ours, zorder=4)
    axes.plot(grid, fitted_curve(PAPER_LAMBDA, grid), ":", color=INK, label=papers, zorder=5)
    axes.set(ylim=(0, 1.03), ylabel=_CHAMPION)
    legend(axes, loc="best")
    caption = (
        f"Rising blinds. {_HIS_COUNT} {_MARKS} The fits are of P = 1 − exp(−λρ), by least squares."
    )
    return Exhibit("figure3", "Figure 3: with tilt", caption, figure, _data("figure3", evidence))


def figure4(evidence: Evidence) -> Exhibit:
    figure, axes = new_figure()
    curves = evidence.by_stack(tilt=True)
    _draw_stacks(axes, curves, lambda curve: curve.predicted_transitions, "transitions")
    axes.axvline(0.5, color=INK, linestyle=":", linewidth=1, label="the paper's peak")
    axes.set(ylim=(0, None), ylabel="Transitions in a tournament, mean")
    legend(axes, loc="best")
    caption = f"How many rational players turn random, with rising blinds. {_MARKS}"
    return Exhibit("figure4", "Figure 4: transitions", caption, figure, _data("figure4", evidence))


def figure5(evidence: Evidence) -> Exhibit:
    figure, axes = new_figure()
    for tilt, colour, words in ((False, BLUE, "without tilt"), (True, VERMILION, "with tilt")):
        curve = evidence.by_stack(tilt=tilt)[500]
        draw_band(axes, curve.line, colour)
        points = {density: point.champion for density, point in curve.points.items()}
        draw_points(axes, points, colour, label=f"{words}: index {curve.index_by_final_kind:.3f}")
    least = 1 / curve.prediction.players
    step = "pure skill, a step at ε = 1/N: index 1"
    axes.plot([0, least, least, 1], [0, 0, 1, 1], color=INK, linewidth=1, label=step, zorder=1)
    axes.plot([0, 1], [0, 1], "--", color=GREY, linewidth=1, label="gambling, P = ρ: index 0")
    _draw_implied(axes, curve.prediction.players)
    axes.set(xlim=(-0.02, 1), ylim=(0, 1.03), xlabel=_DENSITY, ylabel=_CHAMPION)
    legend(axes, loc="best")
    caption = (
        f"Stack 500 and rising blinds. {_MARKS} The skill index is twice the area between a curve "
        f"and the gambling line. {_HIS_COUNT} By starting kind, the index with tilt is "
        f"{curve.prediction.skill_index:.3f}."
    )
    title = "Figure 5: skill or gambling"
    return Exhibit("figure5", title, caption, figure, _data("figure5", evidence))


EXHIBITS: dict[str, Callable[[Evidence], Exhibit]] = {
    "matches": matches,
    "figure1a": lambda evidence: _figure1("figure1a", "rising", evidence),
    "figure1b": lambda evidence: _figure1("figure1b", "constant", evidence),
    "figure2": figure2,
    "figure3": figure3,
    "figure4": figure4,
    "figure5": figure5,
}


def _densities(figure: str) -> list[float]:
    return next(iter(grid_of(figure).values()))


def _draw_implied(axes: Any, players: int) -> None:
    counts = np.unique([0, *np.geomspace(1, players, 100).round().astype(int)])
    low, high = (bracket_odds(rate, players, counts)[0] for rate in PAPER_WIN_RATES)
    axes.fill_between(counts / players, low, high, label=_IMPLIED, zorder=0.8, **PAPER_BAND)


def _draw_stacks(
    axes: Any, curves: Mapping[int, Curve], predicted: Callable[[Curve], Any], measure: str
) -> None:
    for place, ((stack, curve), colour) in enumerate(zip(curves.items(), shades(6), strict=True)):
        draw_band(axes, predicted(curve), colour)
        shift = 0.003 * (place - 2.5)
        points = {d + shift: getattr(point, measure) for d, point in curve.points.items()}
        draw_points(axes, points, colour, markersize=2.8, label=f"S = {stack:,}")
    axes.set(xlim=(-0.02, 0.94), xlabel=_DENSITY)


def _data(figure: str, evidence: Evidence) -> pd.DataFrame:
    rows = []
    for cell, densities in grid_of(figure).items():
        curve = evidence.curves[cell]
        for density in densities:
            point = curve.points[density]
            row = cell._asdict() | {"density": density, "tournaments": point.tournaments}
            row |= {"rational_champions": point.champions} | columns("simulated", point.champion)
            row |= columns("predicted", curve.predicted[density])
            if figure == "figure4":
                row |= columns("transitions", point.transitions)
                row |= columns("predicted_transitions", curve.predicted_transitions[density])
            rows.append(row)
    return pd.DataFrame(rows)
