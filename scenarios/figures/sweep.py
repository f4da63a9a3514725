"""Draws any sweep: a measure against one swept key, with a line for each setting of the others."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import cycle
from typing import Any, Protocol

import numpy as np
from matplotlib.figure import Figure

from pokerlab.abm.values.errors import InputError, unknown
from pokerlab.scenarios.figures.style import GREY, SERIES, kind_colours, new_figure, plain
from pokerlab.scenarios.measures.statistics import Estimate

_MOST_IN_A_LEGEND = 20

Cells = list[dict[str, Any]]  # for each point, the swept keys and their values


class Measured(Protocol):
    """One point of a sweep."""

    tournaments: int
    champions: dict[str, int]

    @property
    def means(self) -> dict[str, Estimate]: ...

    def champion_rate(self, kind: str) -> Estimate: ...


def draw(
    points: Sequence[Measured],
    cells: Cells,
    title: str,
    y: str | None,
    x: str | None,
    listed: Sequence[str],
) -> Figure:
    """The `listed` keys vary together, so they make scattered marks and no lines."""
    if not any(point.tournaments for point in points):
        raise InputError("There is nothing to draw: no tournament has finished.")
    swept = list(cells[0])
    kinds = list(dict.fromkeys(kind for point in points for kind in point.champions))
    columns = list(dict.fromkeys(name for point in points for name in point.means))
    if y is not None and y not in kinds + columns:
        raise unknown("kind or column", y, kinds + columns)
    if x is not None and x not in swept:
        raise unknown("swept key", x, swept)

    figure, axes = new_figure()
    if swept:
        x = x or max(swept, key=lambda name: _fitness_for_x(cells, name))
        y = y or _main_measure(x, kinds, columns)
        scattered = [name for name in listed if name != x and len({c[name] for c in cells}) > 1]
        _lines(axes, points, cells, x, y, y in kinds, scattered)
    else:
        _bars(axes, points[0], [y] if y else kinds or [_main_measure("", kinds, columns)])
    axes.set_title(plain(title), loc="left", fontsize=10, color=GREY)
    return figure


def _fitness_for_x(cells: Cells, name: str) -> tuple[bool, bool, int]:
    values = {cell[name] for cell in cells}
    return _are_numbers(values) and len(values) > 1, name.startswith("population."), len(values)


def _main_measure(x: str, kinds: list[str], columns: list[str]) -> str:
    if kinds:
        return next((kind for kind in kinds if x.rpartition(":")[2].endswith(kind)), kinds[0])
    usual = ("exploitability", "_return" if x == "rake" else "_share")
    return next((name for name in columns if name.endswith(usual)), columns[-1])


def _are_numbers(values: Any) -> bool:
    return all(type(value) in (int, float) for value in values)


def _estimate(point: Measured, y: str) -> Estimate | None:
    return point.champion_rate(y) if y in point.champions else point.means.get(y)


def _error_bars(estimates: list[Estimate]) -> tuple[Any, Any]:
    value, low, high = np.transpose(estimates)
    return value, np.nan_to_num([value - low, high - value]).clip(0)


def _lines(
    axes: Any,
    points: Sequence[Measured],
    cells: Cells,
    x: str,
    y: str,
    is_kind: bool,
    scattered: list[str],
) -> None:
    lines: dict[str, list[tuple[Any, Estimate]]] = defaultdict(list)
    numeric = _are_numbers(cell[x] for cell in cells)
    for point, cell in zip(points, cells, strict=True):
        if point.tournaments and (estimate := _estimate(point, y)):
            label = ", ".join(
                f"{name} = {value}" for name, value in cell.items() if name not in (x, *scattered)
            )
            lines[label].append((cell[x] if numeric else plain(cell[x]), estimate))

    for (label, line), colour, marker in zip(lines.items(), cycle(SERIES), cycle("osD^v<>")):
        places, estimates = zip(*(sorted(line) if numeric else line), strict=True)
        style = {"color": colour, "marker": marker, "markersize": 4, "capsize": 2, "linewidth": 1.3}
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
    if is_kind and x == f"population.{y}" and numeric:
        axes.plot([0, max(places)], [0, max(places)], ":", color=GREY, label="luck alone")
    elif numeric and min(places) > 0 and max(places) >= 20 * min(places):
        axes.set_xscale("log")
    axes.set_xlabel(
        plain(x + (f" (also varying: {', '.join(scattered)})" if scattered else "")), wrap=True
    )
    axes.set_ylabel(plain(f"Chance that the champion is {y}" if is_kind else f"Mean of {y}"))
    if 0 < len(axes.get_legend_handles_labels()[1]) <= _MOST_IN_A_LEGEND:
        axes.legend(frameon=False, fontsize=8)


def _bars(axes: Any, point: Measured, names: list[str]) -> None:
    value, errors = _error_bars([each for name in names if (each := _estimate(point, name))])
    colours = list(kind_colours(names).values())
    axes.bar(list(map(plain, names)), value, 0.6, yerr=errors, color=colours, capsize=3)
    axes.set_ylabel("Chance of the title" if names[0] in point.champions else "Mean")
    axes.grid(axis="x", visible=False)
