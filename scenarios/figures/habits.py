"""How an agent plays: its charts of starting hands, its actions, and where its chips come from."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from pokerlab.abm.holdem import HAND_NAMES
from pokerlab.scenarios.figures.style import (
    ACTION_COLOURS,
    BLUE,
    FAINT,
    INK,
    SERIES,
    VERMILION,
    new_figure,
    plain,
)
from pokerlab.scenarios.measures.statistics import Estimate

Rates = Mapping[str, Mapping[str, Estimate]]  # by group, and then by action


def habits_figure(
    title: str,
    charts: Mapping[str, Rates],
    rates: Mapping[str, Rates],
    winnings: Mapping[str, Mapping[str, Estimate]],
) -> Figure:
    """Draws a coach's findings. `rates` and `winnings` have an entry for each way of grouping."""
    lines = max(sum(len(groups) + 1 for groups in each.values()) for each in (rates, winnings))
    heights = [4.3] * bool(charts) + [0.19 * lines + 0.9]
    figure, blank = new_figure(12.5, sum(heights) + 0.8)
    blank.remove()
    parts = figure.subfigures(len(heights), height_ratios=heights, squeeze=False)[:, 0]
    if charts:
        cells = parts[0].subplots(1, len(charts), squeeze=False)[0]
        for axes, (name, chart) in zip(cells, charts.items(), strict=True):
            _chart(axes, name, chart)
    left, right = parts[-1].subplots(1, 2)
    actions = list(next(iter(rates.get("all", {}).values()), {}))
    colours = {a: ACTION_COLOURS.get(a, SERIES[n % len(SERIES)]) for n, a in enumerate(actions)}
    _actions(left, rates, colours)
    _chips(right, winnings)
    handles = [Patch(color=colour, label=plain(action)) for action, colour in colours.items()]
    figure.legend(handles=handles, loc="outside lower center", ncols=10, frameon=False)
    figure.suptitle(f"{plain(title)}, 95% intervals\n", linespacing=0.6)
    return figure


def _chart(axes: Axes, title: str, chart: Rates) -> None:
    """Draws each starting hand as a cell split among its actions, or white if it never came up."""
    rows, columns = np.divmod(np.arange(169), 13)
    left = columns - 0.47
    for action in ("raise", "call", "fold"):
        shares = [chart[name][action].value if name in chart else 0 for name in HAND_NAMES]
        widths = 0.94 * np.array(shares)
        shown, colour = widths > 0, ACTION_COLOURS[action]
        axes.barh(rows[shown], widths[shown], 0.94, left[shown], color=colour, linewidth=0)
        left = left + widths
    for row, column, name in zip(rows, columns, HAND_NAMES, strict=True):
        axes.text(column, row, name, ha="center", va="center", size=6.5, color=INK, in_layout=False)
    axes.set(xlim=(-0.5, 12.5), ylim=(12.5, -0.5), aspect="equal")
    axes.set_axis_off()
    axes.set_title(title.capitalize(), size=11)


def _actions(axes: Axes, rates: Mapping[str, Rates], colours: Mapping[str, str]) -> None:
    places, groups = _rows(axes, rates, "Its actions")
    left = np.zeros(len(places))
    for number, (action, colour) in enumerate(colours.items(), 1):
        value, low, high = np.reshape([group[action] for group in groups], (-1, 3)).T
        axes.barh(places, value, 0.8, left, color=colour)
        if number < len(colours):
            axes.hlines(places, left + low, left + high, color=INK, linewidth=0.8)
        left = left + value
    axes.set_xlim(0, 1)
    axes.xaxis.set_major_formatter(PercentFormatter(1))


def _chips(axes: Axes, winnings: Mapping[str, Mapping[str, Estimate]]) -> None:
    places, groups = _rows(axes, winnings, "Chips won and lost in a match")
    value, low, high = np.reshape(groups, (-1, 3)).T
    axes.barh(places, value, 0.8, color=np.where(value > 0, BLUE, VERMILION))
    axes.hlines(places, low, high, color=INK, linewidth=0.8)
    axes.axvline(0, color=INK, linewidth=0.6)
    axes.xaxis.set_major_locator(MaxNLocator(6))


def _rows(
    axes: Axes, ways: Mapping[str, Mapping[str, Any]], title: str
) -> tuple[list[int], list[Any]]:
    """Labels a line for each group, with gaps between groupings. Returns the lines and groups."""
    places, labels, groups = list[int](), [], []
    for gaps, members in enumerate(ways.values()):
        for name, group in members.items():
            places.append(len(places) + gaps)
            labels.append(plain(name))
            groups.append(group)
    axes.set_yticks(places, labels)
    axes.set_ylim(max(places, default=0) + 1, -1)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0, labelsize=8.5)
    axes.grid(axis="x", color=FAINT)
    axes.set_axisbelow(True)
    axes.set_title(title, size=11)
    return places, groups
