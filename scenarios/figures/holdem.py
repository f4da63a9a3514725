"""A league's heat map, and charts of the 169 starting hands."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from pokerlab.abm.values.arrays import Floats
from pokerlab.scenarios.figures.style import (
    BLUE,
    FAINT,
    GREY,
    INK,
    VERMILION,
    new_figure,
    plain,
    shortened,
)
from pokerlab.scenarios.measures.statistics import Estimate

if TYPE_CHECKING:
    from pokerlab.abm.holdem import PushFold

_MOST_WITH_INTERVALS, _MOST_WITH_NUMBERS = 12, 24  # kinds in a heat map


def heat_map(
    ratings: Mapping[str, Estimate], win_rates: Mapping[str, Mapping[str, Estimate]], seed: int
) -> Figure:
    """Draws how often each row's kind beats each column's, from the best rated down."""
    kinds, count = list(ratings), len(ratings)
    labels = [plain(shortened(kind)) for kind in kinds]
    side = min(max(0.75 * count, 3), 10) + 0.05 * max(map(len, labels))
    figure, axes = new_figure(side + 2.6, side + 1.2)

    rates = np.full((count, count), np.nan)
    for row, kind in enumerate(kinds):
        for other, rate in win_rates[kind].items():
            column = kinds.index(other)
            rates[row, column] = rate.value
            style = {"ha": "center", "va": "center", "color": _ink(not 0.05 < rate.value < 0.87)}
            if count <= _MOST_WITH_INTERVALS:
                interval = f"{100 * rate.low:.1f}–{100 * rate.high:.1f}"
                axes.text(column, row - 0.1, f"{rate.value:.1%}", size=10, **style)
                axes.text(column, row + 0.2, interval, size=7, **style)
            elif count <= _MOST_WITH_NUMBERS:
                axes.text(column, row, f"{rate.value:.0%}", size=8, **style)

    colours = LinearSegmentedColormap.from_list("wins", [VERMILION, "#F7F7F7", BLUE])
    image = _cells(axes, rates, colours)
    bar = figure.colorbar(image, shrink=0.7, format=PercentFormatter(1))
    bar.ax.tick_params(color=GREY, labelsize=9)
    bar.ax.spines[:].set_visible(False)
    points = [f"{round(rating.value):+d}" for rating in ratings.values()]
    axes.set_yticks(range(count), [f"{a} ({b})" for a, b in zip(labels, points, strict=True)])
    axes.set_xticks(range(count), labels, rotation=35, ha="right", rotation_mode="anchor")
    axes.set(xlabel="opponent", ylabel="kind (rating)")
    intervals = "95% intervals, " if count <= _MOST_WITH_INTERVALS else ""
    axes.set_title(f"Matches won by the row's kind\n{intervals}seed {seed}", size=11)
    return figure


def push_fold_charts(solution: "PushFold") -> Figure:
    """Draws the hands that the button shoves, and those with which the big blind calls.

    Args:
        solution: The equilibrium that `holdem.solve_push_fold` returned.

    Returns:
        A matplotlib `Figure`.

    Example:
        >>> from pokerlab.abm import holdem
        >>> push_fold_charts(holdem.solve_push_fold(10)).get_suptitle()
        'Shove or fold at a depth of 10 big blinds'
    """
    figure, (left, right) = new_figure(10, 5.7, columns=2)
    _chart(left, solution.push_chart, f"The button shoves {solution.push:.1%} of hands")
    _chart(right, solution.call_chart, f"The big blind calls with {solution.call:.1%} of hands")
    figure.suptitle(f"Shove or fold at a depth of {solution.depth:,g} big blinds")
    figure.supxlabel(
        "Blue hands play and grey hands fold. A percentage is how often a mixed hand plays.", size=9
    )
    return figure


def _chart(axes: Axes, chart: dict[str, float], title: str) -> None:
    colours = LinearSegmentedColormap.from_list("plays", [FAINT, BLUE])
    _cells(axes, np.reshape(list(chart.values()), (13, 13)), colours)
    for place, (name, chance) in enumerate(chart.items()):
        text = f"{name}\n{chance:.0%}" if 0 < chance < 1 else name
        colour = _ink(chance > 0.65)
        axes.text(place % 13, place // 13, text, ha="center", va="center", size=8, color=colour)
    axes.set(xticks=[], yticks=[])
    axes.set_title(title, size=11)


def _cells(axes: Axes, shares: Floats, colours: LinearSegmentedColormap) -> QuadMesh:
    """Draws shares as square cells in the order of a table, with a thin gap between them."""
    edges = np.arange(len(shares) + 1) - 0.5
    axes.grid(False)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    axes.set(aspect="equal", ylim=(edges[-1], edges[0]))
    return axes.pcolormesh(edges, edges, shares, cmap=colours, vmin=0, vmax=1, ec="white", lw=0.8)


def _ink(on_dark: bool) -> str:
    return "white" if on_dark else INK
