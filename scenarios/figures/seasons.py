"""Seasons in pictures: how soon an edge shows, what rake it survives, and how a kind spreads."""

import math
from collections.abc import Mapping
from typing import Protocol

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from pokerlab.abm.values.arrays import Floats
from pokerlab.scenarios.figures.style import BLUE, GREEN, GREY, VERMILION, new_figure, plain
from pokerlab.scenarios.measures.statistics import Estimate

_COLOURS = (BLUE, VERMILION, GREEN)
_MOST_PATHS = 20


class Earning(Protocol):
    @property
    def ahead(self) -> pd.DataFrame: ...
    @property
    def tournaments(self) -> Estimate: ...
    @property
    def break_even_rake(self) -> Estimate: ...
    def return_at(self, rake: float) -> Estimate: ...


class SharesByStep(Protocol):
    @property
    def kind(self) -> str: ...
    @property
    def paths(self) -> Floats: ...
    @property
    def shares(self) -> pd.DataFrame: ...


def edge_curves(edges: Mapping[str, Earning], certainty: float, title: str = "") -> Figure:
    figure, (time, rake) = new_figure(8.6, 3.7, 1, 2)
    for (label, edge), colour in zip(edges.items(), _COLOURS, strict=False):
        _band(time, edge.ahead, colour, label)
        if edge.tournaments.value < math.inf:
            _mark(time, edge.tournaments.value, certainty, colour, ",.0f", (2, -16))
        value, low, high = np.transpose([edge.return_at(0), edge.return_at(1)])
        rake.plot([0, 1], value, color=colour, linewidth=1.3)
        rake.fill_between([0, 1], low, high, color=colour, alpha=0.25, linewidth=0)
        if edge.break_even_rake.value > 0:
            offset = (4, 6) if colour == _COLOURS[0] else (-4, -13)
            _mark(rake, edge.break_even_rake.value, 0, colour, ".0%", offset)
    time.axhline(certainty, color=GREY, linestyle=":")
    time.set(xlabel="Tournaments played", ylabel="Players who are ahead")
    time.set(xlim=(0, None), ylim=(0, 1.05))
    time.legend(frameon=False, fontsize=9, loc="lower right")
    rake.axhline(0, color=GREY, linestyle=":")
    rake.set(xlabel="Rake", ylabel="Buy-ins gained a tournament", xlim=(0, 1))
    for axis in (time.yaxis, rake.xaxis):
        axis.set_major_formatter(PercentFormatter(1, decimals=0))
    return _titled(figure, title)


def takeover_curves(takeovers: Mapping[str, SharesByStep], title: str = "") -> Figure:
    """Draws each kind's mean share over the seasons, with a thin line for each season."""
    figure, axes = new_figure(7.0, 3.9)
    for (label, takeover), colour in zip(takeovers.items(), _COLOURS, strict=False):
        axes.plot(takeover.paths[:_MOST_PATHS].T, color=colour, alpha=0.25, linewidth=0.5)
        _band(axes, takeover.shares, colour, label)
        axes.set_ylabel(plain(f"Players who are {takeover.kind}"))
    axes.set(xlabel="Tournaments played", xlim=(0, None), ylim=(0, 1.02))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.legend(frameon=False, fontsize=9)
    return _titled(figure, title)


def _band(axes: Axes, table: pd.DataFrame, colour: str, label: str) -> None:
    axes.plot(table["step"], table["share"], color=colour, linewidth=1.3, label=plain(label))
    axes.fill_between(table["step"], table["low"], table["high"], color=colour, alpha=0.25, lw=0)


def _mark(axes: Axes, x: float, y: float, colour: str, spec: str, offset: tuple[int, int]) -> None:
    axes.plot(x, y, "o", color=colour, markersize=5)
    text, side = format(x, spec), "left" if offset[0] > 0 else "right"
    axes.annotate(text, (x, y), offset, textcoords="offset points", ha=side, color=colour, size=9)


def _titled(figure: Figure, title: str) -> Figure:
    if title:
        figure.suptitle(plain(title), x=0.01, ha="left", fontsize=10, color=GREY)
    return figure
