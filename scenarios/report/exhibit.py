"""Holds a figure with its caption and data, and the drawing that the report's figures share."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from pokerlab.scenarios.figures.style import BLUE, GREEN, GREY, VERMILION
from pokerlab.scenarios.measures.statistics import Estimate

# Colour and marker, by blinds and tilt.
SETTINGS = {
    ("rising", False): ("rising blinds", BLUE, "o"),
    ("constant", False): ("constant blinds", GREEN, "s"),
    ("rising", True): ("rising blinds, tilt", VERMILION, "D"),
}
PAPER_BAND: dict[str, Any] = {"color": GREY, "alpha": 0.2, "linewidth": 0}


class Exhibit(NamedTuple):
    """Holds one figure of the report, and the table of the numbers that it draws."""

    name: str  # of its files
    title: str
    caption: str
    figure: Figure
    data: pd.DataFrame


def record_of(row: Any) -> dict[str, Any]:
    """Returns a named tuple or an estimate as JSON holds it, with null for what is not finite."""
    if isinstance(row, Estimate):
        return {end: each if math.isfinite(each) else None for end, each in row._asdict().items()}
    return {k: record_of(v) if isinstance(v, Estimate) else v for k, v in row._asdict().items()}


def columns(name: str, estimate: Estimate) -> dict[str, float]:
    """Returns an estimate as three columns of a table: its value, and the ends of its interval."""
    return dict(zip((name, f"{name}_low", f"{name}_high"), estimate, strict=True))


def shades(count: int) -> Any:
    """Returns colours from light to dark, for values that have an order."""
    return colormaps["viridis"](np.linspace(0.85, 0, count))


def errors(estimates: Sequence[Estimate]) -> tuple[Any, Any]:
    """Returns the values, and how far their intervals reach, as matplotlib's error bars take."""
    value, low, high = np.transpose(estimates)
    return value, np.nan_to_num([value - low, high - value]).clip(0)


def draw_points(axes: Any, points: Mapping[Any, Estimate], colour: Any, **style: Any) -> None:
    value, reach = errors(list(points.values()))
    style = {"marker": "o", "markersize": 3.4, "linestyle": "", "linewidth": 1.3} | style
    drawn = axes.errorbar(list(points), value, reach, color=colour, elinewidth=0.7, **style)
    drawn[2][0].set_alpha(0.6)


def draw_band(axes: Any, curve: Mapping[Any, Estimate], colour: Any, **style: Any) -> None:
    value, low, high = np.transpose(list(curve.values()))
    axes.fill_between(list(curve), low, high, color=colour, alpha=0.25, linewidth=0)
    axes.plot(list(curve), value, color=colour, linewidth=1.1, **style)


def log_axis(axes: Any, ticks: Sequence[float], label: str) -> None:
    axes.set_xscale("log")
    axes.set_xticks(ticks, [f"{t / 1000:g}k" if t % 1000 == 0 else f"{t:g}" for t in ticks])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_xlabel(label)


def legend_on_top(figure: Figure, axes: Any) -> None:
    entries = axes.get_legend_handles_labels()
    figure.legend(*entries, loc="outside upper center", ncols=4, frameon=False, fontsize=9)


def legend_above(axes: Any) -> None:
    axes.legend(
        loc="lower left", bbox_to_anchor=(0, 1), ncols=3, frameon=False, fontsize=8.5,
        columnspacing=1, handlelength=1.2, handletextpad=0.5, borderaxespad=0.2, borderpad=0,
    )  # fmt: skip


def legend(axes: Any, **options: Any) -> None:
    axes.legend(frameon=False, fontsize=8, title_fontsize=8, alignment="left", **options)
