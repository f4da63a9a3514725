"""Draws any sweep: a measure against one swept key, with a line for each setting of the others."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import cycle
from typing import Any, NamedTuple, Protocol

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pokerlab.abm.values.arrays import Floats
from pokerlab.abm.values.errors import unknown
from pokerlab.abm.values.reading import real
from pokerlab.scenarios.figures.style import GREY, SERIES, kind_colours, new_figure, plain
from pokerlab.scenarios.measures.statistics import Estimate

_MOST_IN_A_LEGEND = 20
_WIN_RATE = "_adjusted_bb_per_100"  # how the name of a kind's column ends in a cash game

Cells = list[dict[str, Any]]  # for each point, the swept keys and their values
_BY_FINAL_KIND = "by final kind, as Javarone counts"


class Plotted(NamedTuple):
    """What is drawn for one point. Champions are counted by their starting kind."""

    cell: dict[str, Any]
    estimate: Estimate
    by_final_kind: Estimate  # also drawn, where it differs from `estimate`


class Measured(Protocol):
    """One point of a sweep."""

    tournaments: int
    champions: dict[str, int]

    @property
    def means(self) -> dict[str, Estimate]: ...

    def champion_rate(self, kind: str) -> Estimate: ...

    def champion_rate_by_starting_kind(self, kind: str) -> Estimate: ...


def draw_sweep(
    points: Sequence[Measured],
    cells: Cells,
    title: str,
    y: str | None,
    x: str | None,
    listed: Sequence[str],
) -> Figure:
    """Draws `y` against `x`. The `listed` keys vary together, so they give marks and no lines."""
    kinds = list(dict.fromkeys(kind for point in points for kind in point.champions))
    columns = list(dict.fromkeys(name for point in points for name in point.means))
    if y is not None and y not in kinds + columns:
        raise unknown("kind or column", y, kinds + columns)

    figure, axes = _titled(title)
    if x := _along(cells, x):
        y = y or _main_measure(x, kinds, columns)
        marks = [
            mark
            for point, cell in zip(points, cells, strict=True)
            if point.tournaments and (mark := _mark(point, cell, y))
        ]
        _lines(axes, marks, x, listed, is_density=y in kinds and x == f"population.{y}")
        axes.set_ylabel(plain(f"Chance of the title for {y}" if y in kinds else f"Mean of {y}"))
        if y.endswith(_WIN_RATE):
            axes.set_ylabel(plain(f"Big blinds per 100 hands for {y.removesuffix(_WIN_RATE)}"))
            axes.axhline(0, color=GREY, linestyle=":", linewidth=1)
    else:
        names = [y] if y else kinds or [_main_measure("", kinds, columns)]
        _bars(axes, {name: each for name in names if (each := _mark(points[0], {}, name))})
        axes.set_ylabel("Chance of the title" if names[0] in kinds else "Mean")
    return figure


def draw_indexes(
    marks: list[Plotted], kind: str, title: str, x: str | None, listed: Sequence[str]
) -> Figure:
    """Draws the skill index of each curve, against one of the keys in which the curves differ."""
    figure, axes = _titled(title)
    if x := _along([mark.cell for mark in marks], x):
        _lines(axes, marks, x, listed, is_density=False)
    else:
        _bars(axes, {kind: marks[0]})
    axes.set_ylabel(plain(f"Skill index of {kind}: 0 is luck, 1 is skill"))
    return figure


def _titled(title: str) -> tuple[Figure, Axes]:
    figure, axes = new_figure()
    axes.set_title(plain(title), loc="left", fontsize=10, color=GREY)
    return figure, axes


def _along(cells: Cells, x: str | None) -> str | None:
    """Returns the key for the x axis: `x` if it is given, or else the most suitable swept key."""
    if x is not None and x not in cells[0]:
        raise unknown("swept key", x, list(cells[0]))
    return x or max(cells[0], key=lambda name: _fitness_for_x(cells, name), default=None)


def _fitness_for_x(cells: Cells, name: str) -> tuple[bool, bool, int]:
    values = {cell[name] for cell in cells}
    return bool(_numbers(values)) and len(values) > 1, name.startswith("population."), len(values)


def _main_measure(x: str, kinds: list[str], columns: list[str]) -> str:
    if kinds:
        return next((kind for kind in kinds if x.rpartition(":")[2].endswith(kind)), kinds[0])
    if rates := [name for name in columns if name.endswith(_WIN_RATE)]:
        return next((n for n in rates if n.removesuffix(_WIN_RATE) in x.split(".")), rates[0])
    usual = ("exploitability", "_return" if x == "rake" else "_share")
    return next((name for name in columns if name.endswith(usual)), columns[-1])


def _numbers(values: Iterable[object]) -> list[float]:
    """Reads all the values as numbers, such as "1/16", or returns none if one is no number."""
    try:
        return list(map(real, values))
    except ValueError:
        return []


def _mark(point: Measured, cell: dict[str, Any], y: str) -> Plotted | None:
    if y in point.champions:
        return Plotted(cell, point.champion_rate_by_starting_kind(y), point.champion_rate(y))
    return Plotted(cell, mean, mean) if (mean := point.means.get(y)) else None


def _differ(marks: Iterable[Plotted]) -> bool:
    return any(mark.estimate.value != mark.by_final_kind.value for mark in marks)


def _legend_title(marks: Iterable[Plotted]) -> str | None:
    if any(math.isnan(mark.estimate.value) for mark in marks):
        return "This older folder lacks starting kinds"
    return "Solid: by starting kind" if _differ(marks) else None


def _error_bars(estimates: list[Estimate]) -> tuple[Floats, Floats]:
    value, low, high = np.transpose(estimates)
    return value, np.nan_to_num([value - low, high - value]).clip(0)


def _lines(
    axes: Axes, marks: list[Plotted], x: str, listed: Sequence[str], is_density: bool
) -> None:
    cells = [mark.cell for mark in marks]
    scattered = [name for name in listed if name != x and len({c.get(name) for c in cells}) > 1]
    numbers = _numbers(cell[x] for cell in cells)
    places: Sequence[Any] = numbers or [plain(cell[x]) for cell in cells]
    lines: dict[str, list[tuple[Any, Plotted]]] = defaultdict(list)
    for place, mark in zip(places, marks, strict=True):
        label = ", ".join(
            f"{name} = {value}" for name, value in mark.cell.items() if name not in (x, *scattered)
        )
        lines[label].append((place, mark))

    is_joined = bool(numbers) and not scattered
    for (label, line), colour, marker in zip(lines.items(), cycle(SERIES), cycle("osD^v<>")):
        xs, own = zip(*(sorted(line, key=lambda at: at[0]) if numbers else line), strict=True)
        style: dict[str, Any] = {"color": colour, "marker": marker, "markersize": 4, "capsize": 2}
        bars = _error_bars([mark.estimate for mark in own])
        axes.errorbar(xs, *bars, ls="-" * is_joined, lw=1.3, label=plain(label), **style)
        if _differ(own):
            bars = _error_bars([mark.by_final_kind for mark in own])
            axes.errorbar(xs, *bars, ls="--" * is_joined, lw=0.8, mfc="white", **style)
    if _differ(marks):
        axes.plot([], [], "o--", color=GREY, lw=0.8, ms=4, mfc="white", label=_BY_FINAL_KIND)

    if is_density and numbers:
        axes.plot([0, max(numbers)], [0, max(numbers)], ":", color=GREY, label="luck alone")
    elif numbers and min(numbers) > 0 and max(numbers) >= 20 * min(numbers):
        axes.set_xscale("log")
    elif not numbers:
        axes.set_xlim(-0.5, len(set(places)) - 0.5)
    axes.set_xlabel(
        plain(x + (f" (also varying: {', '.join(scattered)})" if scattered else "")), wrap=True
    )
    if 0 < len(axes.get_legend_handles_labels()[1]) <= _MOST_IN_A_LEGEND:
        axes.legend(frameon=False, fontsize=8, title=_legend_title(marks), title_fontsize=8)


def _bars(axes: Axes, named: dict[str, Plotted]) -> None:
    marks, places = named.values(), np.arange(len(named))
    colours, width = list(kind_colours(named).values()), 0.3 if _differ(marks) else 0.6
    value, errors = _error_bars([mark.estimate for mark in marks])
    axes.bar(places - (0.6 - width) / 2, value, width, yerr=errors, color=colours, capsize=3)
    if _differ(marks):
        value, errors = _error_bars([mark.by_final_kind for mark in marks])
        style: dict[str, Any] = {"fill": False, "edgecolor": colours, "label": _BY_FINAL_KIND}
        axes.bar(places + width / 2, value, width, yerr=errors, capsize=3, **style)
        axes.legend(frameon=False, fontsize=8, title=_legend_title(marks), title_fontsize=8)
    axes.set_xticks(places, list(map(plain, named)))
    axes.grid(axis="x", visible=False)
