"""Draws the verdicts and the win rates under other readings."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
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
    PAPER_BAND,
    SETTINGS,
    Exhibit,
    columns,
    errors,
)
from pokerlab.scenarios.report.experiments import HOME
from pokerlab.scenarios.report.sections.sensitivity import Sensitivity, Variant, written
from pokerlab.scenarios.report.verdicts import NOT_REPRODUCED, PARTLY, REPRODUCED, TOO_FEW_RUNS

# The shapes tell the verdicts apart without their colours.
_MARKS: dict[str, dict[str, Any]] = {
    REPRODUCED: {"marker": "o", "color": GREEN},
    PARTLY: {"marker": "o", "color": ORANGE, "fillstyle": "left"},
    NOT_REPRODUCED: {"marker": "X", "color": VERMILION, "markeredgewidth": 0},
    TOO_FEW_RUNS: {"marker": "$?$", "color": GREY, "markeredgewidth": 0},
}


def exhibits(found: Sensitivity, players: int) -> Iterator[Exhibit]:
    ratios = {"width_ratios": [5, 6], "height_ratios": [5, 1]}
    figure, ((rates, verdicts), (spread, key)) = new_figure(8.6, 7.6, 2, 2, **ratios)
    for axes in (rates, verdicts):
        axes.set_ylim(len(found.variants) - 0.5, -0.5)
        axes.grid(False)
        for row in range(0, len(found.variants), 2):
            axes.axhspan(row - 0.5, row + 0.5, color=FAINT, alpha=0.45, linewidth=0, zorder=0)
    _draw_win_rates(rates, found.variants)
    _draw_verdicts(verdicts, found.variants)

    win_rates = found.win_rates
    spread.hist(win_rates, np.linspace(0, 1, 41).tolist(), color=BLUE)
    for axes in (rates, spread):
        axes.axvspan(*PAPER_WIN_RATES, **PAPER_BAND)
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
        f"the exact bracket of {players:,} players. These duels are shorter than the report's own, "
        "so a claim near the edge of its rule gets a question mark. Below: the win rate under "
        f"every combination of these readings, with {HOME}."
    )
    title = "Which conclusions survive another reading"
    yield Exhibit("sensitivity", title, caption, figure, _sensitivity_data(found))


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
