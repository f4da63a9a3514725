"""The figures of what neither paper has: sensitivity, the skill index and stronger players."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from pokerlab.scenarios.figures.style import (
    BLUE,
    FAINT,
    GREEN,
    GREY,
    ORANGE,
    VERMILION,
    new_figure,
    plain,
)
from pokerlab.scenarios.report.claims import PAPER_WIN_RATES
from pokerlab.scenarios.report.exhibit import (
    SETTINGS,
    Exhibit,
    columns,
    draw_points,
    errors,
    log_axis,
)
from pokerlab.scenarios.report.experiments import HOME
from pokerlab.scenarios.report.sensitivity import Sensitivity, Variant, written
from pokerlab.scenarios.report.skill import Entrant, Index
from pokerlab.scenarios.report.verdicts import NOT_REPRODUCED, PARTLY, REPRODUCED, TOO_FEW_RUNS

# The shapes tell the verdicts apart without their colours.
_MARKS: dict[str, dict[str, Any]] = {
    REPRODUCED: {"marker": "o", "color": GREEN},
    PARTLY: {"marker": "o", "color": ORANGE, "fillstyle": "left"},
    NOT_REPRODUCED: {"marker": "X", "color": VERMILION, "markeredgewidth": 0},
    TOO_FEW_RUNS: {"marker": "$?$", "color": GREY, "markeredgewidth": 0},
}
_PAPER = {"color": GREY, "alpha": 0.2, "linewidth": 0}


def sensitivity_exhibit(found: Sensitivity) -> Exhibit:
    ratios = {"width_ratios": [5, 6], "height_ratios": [5, 1]}
    figure, ((rates, verdicts), (spread, key)) = new_figure(8.6, 7.6, 2, 2, **ratios)
    for axes in (rates, verdicts):
        axes.set_ylim(len(found.variants) - 0.5, -0.5)
        axes.grid(False)
        for row in range(0, len(found.variants), 2):
            axes.axhspan(row - 0.5, row + 0.5, color=FAINT, alpha=0.45, linewidth=0, zorder=0)
    _draw_win_rates(rates, found.variants)
    _draw_verdicts(verdicts, found.variants)

    win_rates = [rate.value for _, rate in found.combinations]
    spread.hist(win_rates, np.linspace(0, 1, 41).tolist(), color=BLUE)
    for axes in (rates, spread):
        axes.axvspan(*PAPER_WIN_RATES, **_PAPER)
        axes.set_xlim(-0.015, 1.015)
    spread.set_xlabel("Matches that the rational player wins")
    spread.set_ylabel(f"all {len(win_rates):,}\ncombinations", rotation=0, ha="right", va="center")
    spread.yaxis.label.set_fontsize(9)
    key.axis("off")
    marks = [Line2D([], [], ls="", ms=8, label=name, **mark) for name, mark in _MARKS.items()]
    key.legend(handles=marks, loc="upper center", ncols=2, frameon=False, fontsize=9)

    caption = (
        "Each row changes one key. Left: the win rate at each of the six stacks, with 95% "
        "intervals; the paper's range is grey. Right: each claim's verdict, from match odds and "
        "the exact bracket. Below: the win rate under every combination of these readings, with "
        f"{HOME}."
    )
    title = "Which conclusions survive another reading"
    return Exhibit("sensitivity", title, caption, figure, _sensitivity_data(found))


def _draw_win_rates(axes: Any, variants: Sequence[Variant]) -> None:
    for blinds, shift in (("rising", -0.16), ("constant", 0.16)):
        label, colour, marker = SETTINGS[blinds, False]
        rows, rates = [], []
        for row, variant in enumerate(variants):
            for curve in variant.evidence.by_stack(blinds).values():
                rows.append(row + shift)
                rates.append(curve.prediction.duel.win_rate)
        value, reach = errors(rates)
        axes.errorbar(value, rows, xerr=reach, fmt=marker, ms=2.8, lw=0.7, c=colour, label=label)
    axes.axvline(0.5, color=GREY, linestyle=":", linewidth=1)
    axes.set_yticks(range(len(variants)), [plain(variant.name) for variant in variants])
    axes.get_yticklabels()[0].set_fontweight("bold")
    axes.tick_params(axis="y", length=0)
    key = axes.legend(loc="lower left", bbox_to_anchor=(0, 1), frameon=False, fontsize=9)
    key.set_in_layout(False)


def _draw_verdicts(axes: Any, variants: Sequence[Variant]) -> None:
    for row, variant in enumerate(variants):
        for column, claim in enumerate(variant.claims):
            axes.plot(column, row, markersize=8.5, **_MARKS[claim.verdict])
    titles = [claim.title for claim in variants[0].claims]
    axes.xaxis.tick_top()
    axes.set_xticks(range(len(titles)), titles, rotation=90)
    axes.set(yticks=[], xlim=(-0.6, len(titles) - 0.4))
    axes.tick_params(length=0, labelsize=8.5)
    axes.spines[:].set_visible(False)


def _sensitivity_data(found: Sensitivity) -> pd.DataFrame:
    rows: list[dict[str, Any]] = []
    for variant in found.variants:
        verdicts = {f"verdict_{claim.id}": claim.verdict for claim in variant.claims}
        for cell, curve in sorted(variant.evidence.curves.items()):
            rate = columns("win_rate", curve.prediction.duel.win_rate)
            rows.append({"reading": variant.name, **cell._asdict(), **rate, **verdicts})
    for reading, estimate in found.combinations:
        name = " ".join(f"{key}={written(value)}" for key, value in reading.items())
        rows.append({"reading": name, **HOME._asdict(), **columns("win_rate", estimate)})
    return pd.DataFrame(rows)


def skill_exhibit(found: Sequence[Index], players: int) -> Exhibit:
    panels = {
        "stack": ("Hold'em, by stack", "Starting stack"),
        "hands_per_level": ("Hold'em, by blind speed", "Hands before the blinds go up"),
        "players": ("Hold'em, by the size of the field", "Players"),
        "cards": ("World's Simplest Poker, by deck", "Cards"),
    }
    figure, grid = new_figure(7.6, 5.8, 2, 2, sharey=True)
    for axes, (key, (title, unit)) in zip(grid.flat, panels.items(), strict=True):
        own = [each for each in found if each.key == key]
        for setting, (label, colour, marker) in SETTINGS.items():
            if line := {e.value: e.skill_index for e in own if (e.blinds, e.tilt) == setting}:
                draw_points(axes, line, colour, marker=marker, linestyle="-", label=label)
        log_axis(axes, sorted({each.value for each in own}), unit)
        axes.axhline(0, color=GREY, linestyle="--", linewidth=1)
        axes.set_title(title, loc="left", fontsize=10)
    for axes in grid[:, 0]:
        axes.set(ylabel="Skill index", ylim=(None, 1.05))
    _legend_on_top(figure, grid[0, 0])
    caption = (
        "In hold'em, rational against random; in the discrete game, the equilibrium against "
        f"random. Unless a panel varies it, there are {players:,} players and the stack is "
        f"{HOME.stack:,}. Bars are 95% intervals."
    )
    rows = [each._asdict() | columns("skill_index", each.skill_index) for each in found]
    return Exhibit("skill", "What moves the index", caption, figure, pd.DataFrame(rows))


def agents_exhibit(found: Sequence[Entrant], players: int) -> Exhibit:
    figure, (rates, indexes) = new_figure(7.6, 1.3 + 0.36 * len(found), 1, 2, sharey=True)
    rows = np.arange(len(found))
    for axes, measure, tilt, shift in (
        (rates, "win_rate", False, 0),
        (indexes, "skill_index", False, -0.1),
        (indexes, "index_with_tilt", True, 0.1),
    ):
        value, reach = errors([getattr(standing, measure) for standing in found])
        label, colour, marker = SETTINGS["rising", tilt]
        axes.errorbar(value, rows + shift, xerr=reach, fmt=marker, ms=5, c=colour, label=label)
    rates.axvspan(*PAPER_WIN_RATES, **_PAPER)
    for axes, luck in ((rates, 0.5), (indexes, 0)):
        axes.axvline(luck, color=GREY, linestyle="--", linewidth=1)
    rates.set_yticks(rows, [plain(standing.kind) for standing in found])
    rates.set(xlabel="Matches won against random", ylim=(len(found) - 0.5, -0.5))
    indexes.set_xlabel("Skill index")
    _legend_on_top(figure, indexes)
    caption = (
        f"Each built-in agent against random, with {HOME} and {players:,} players. Bars are 95% "
        "intervals, the dashed lines are pure luck, and the paper's win rate is grey."
    )
    data = [
        {"kind": each.kind, "matches": each.matches}
        | columns("win_rate", each.win_rate)
        | columns("skill_index", each.skill_index)
        | columns("index_with_tilt", each.index_with_tilt)
        for each in found
    ]
    return Exhibit("agents", "Other players against random", caption, figure, pd.DataFrame(data))


def _legend_on_top(figure: Figure, axes: Any) -> None:
    entries = axes.get_legend_handles_labels()
    figure.legend(*entries, loc="outside upper center", ncols=3, frameon=False, fontsize=9)
