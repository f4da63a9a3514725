"""Draws any sweep: a measure against one swept key, with a line for each setting of the others."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import cycle
from typing import Any, Protocol

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pokerlab.abm.values.arrays import Floats
from pokerlab.abm.values.errors import unknown
from pokerlab.scenarios.figures.style import GREY, SERIES, kind_colours, new_figure, plain
from pokerlab.scenarios.measures.statistics import Estimate

_MOST_IN_A_LEGEND = 20

Cells = list[dict[str, Any]]  # for each point, the swept keys and their values
Plotted = tuple[dict[str, Any], Estimate]  # those of one point, and what is drawn there


class Measured(Protocol):
    """One point of a sweep."""

    tournaments: int
    champions: dict[str, int]

    @property
    def means(self) -> dict[str, Estimate]: ...

    def champion_rate(self, kind: str) -> Estimate: ...


def draw_sweep(
    points: Sequence[Measured],
    cells: Cells,
    title: str,
    y: str | None,
    x: str | None,
    listed: Sequence[str],
) -> Figure:
    """The `listed` keys vary together, so they make scattered marks and no lines."""
    kinds = list(dict.fromkeys(kind for point in points for kind in point.champions))
    columns = list(dict.fromkeys(name for point in points for name in point.means))
    if y is not None and y not in kinds + columns:
        raise unknown("kind or column", y, kinds + columns)

    figure, axes = _titled(title)
    if x := _along(cells, x):
        y = y or _main_measure(x, kinds, columns)
        marks = [
            (cell, estimate)
            for point, cell in zip(points, cells, strict=True)
            if point.tournaments and (estimate := _estimate(point, y))
        ]
        _lines(axes, marks, x, listed, is_density=y in kinds and x == f"population.{y}")
        axes.set_ylabel(plain(f"Chance that the champion is {y}" if y in kinds else f"Mean of {y}"))
    else:
        names = [y] if y else kinds or [_main_measure("", kinds, columns)]
        _bars(axes, {name: each for name in names if (each := _estimate(points[0], name))})
        axes.set_ylabel("Chance of the title" if names[0] in kinds else "Mean")
    return figure


def draw_indexes(
    marks: list[Plotted], kind: str, title: str, x: str | None, listed: Sequence[str]
) -> Figure:
    """The skill index of each curve, against one of the keys in which the curves differ."""
    figure, axes = _titled(title)
    if x := _along([cell for cell, _ in marks], x):
        _lines(axes, marks, x, listed, is_density=False)
    else:
        _bars(axes, {kind: marks[0][1]})
    axes.set_ylabel(plain(f"Skill index of {kind}: 0 is luck, 1 is skill"))
    return figure


def _titled(title: str) -> tuple[Figure, Axes]:
    figure, axes = new_figure()
    axes.set_title(plain(title), loc="left", fontsize=10, color=GREY)
    return figure, axes


def _along(cells: Cells, x: str | None) -> str | None:
    """The key for the axis, if any is swept."""
    if x is not None and x not in cells[0]:
        raise unknown("swept key", x, list(cells[0]))
    return x or max(cells[0], key=lambda name: _fitness_for_x(cells, name), default=None)


def _fitness_for_x(cells: Cells, name: str) -> tuple[bool, bool, int]:
    values = {cell[name] for cell in cells}
    return _are_numbers(values) and len(values) > 1, name.startswith("population."), len(values)


def _main_measure(x: str, kinds: list[str], columns: list[str]) -> str:
    if kinds:
        return next((kind for kind in kinds if x.rpartition(":")[2].endswith(kind)), kinds[0])
    usual = ("exploitability", "_return" if x == "rake" else "_share")
    return next((name for name in columns if name.endswith(usual)), columns[-1])


def _are_numbers(values: Iterable[object]) -> bool:
    return all(type(value) in (int, float) for value in values)


def _estimate(point: Measured, y: str) -> Estimate | None:
    return point.champion_rate(y) if y in point.champions else point.means.get(y)


def _error_bars(estimates: list[Estimate]) -> tuple[Floats, Floats]:
    value, low, high = np.transpose(estimates)
    return value, np.nan_to_num([value - low, high - value]).clip(0)


def _lines(
    axes: Axes, marks: list[Plotted], x: str, listed: Sequence[str], is_density: bool
) -> None:
    cells = [cell for cell, _ in marks]
    scattered = [name for name in listed if name != x and len({c.get(name) for c in cells}) > 1]
    numeric = _are_numbers(cell[x] for cell in cells)
    lines: dict[str, list[tuple[Any, Estimate]]] = defaultdict(list)
    for cell, estimate in marks:
        label = ", ".join(
            f"{name} = {value}" for name, value in cell.items() if name not in (x, *scattered)
        )
        lines[label].append((cell[x] if numeric else plain(cell[x]), estimate))

    for (label, line), colour, marker in zip(lines.items(), cycle(SERIES), cycle("osD^v<>")):
        places, estimates = zip(*(sorted(line) if numeric else line), strict=True)
        style: dict[str, Any] = {
            "color": colour,
            "marker": marker,
            "markersize": 4,
            "capsize": 2,
            "linewidth": 1.3,
        }
        value, errors = _error_bars(list(estimates))
        axes.errorbar(
            places,
            value,
            errors,
            ls="-" if numeric and not scattered else "",
            label=plain(label),
            **style,
        )

    places = [cell[x] for cell in cells]
    if is_density and numeric:
        axes.plot([0, max(places)], [0, max(places)], ":", color=GREY, label="luck alone")
    elif numeric and min(places) > 0 and max(places) >= 20 * min(places):
        axes.set_xscale("log")
    elif not numeric:
        axes.set_xlim(-0.5, len(set(places)) - 0.5)
    axes.set_xlabel(
        plain(x + (f" (also varying: {', '.join(scattered)})" if scattered else "")), wrap=True
    )
    if 0 < len(axes.get_legend_handles_labels()[1]) <= _MOST_IN_A_LEGEND:
        axes.legend(frameon=False, fontsize=8)


def _bars(axes: Axes, named: dict[str, Estimate]) -> None:
    value, errors = _error_bars(list(named.values()))
    colours = list(kind_colours(named).values())
    axes.bar(list(map(plain, named)), value, 0.6, yerr=errors, color=colours, capsize=3)
    axes.grid(axis="x", visible=False)
