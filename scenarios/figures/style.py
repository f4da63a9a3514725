"""One look for every figure and page: colours that colour-blind readers can tell apart."""

import re
from collections.abc import Iterable
from itertools import cycle
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Okabe and Ito's palette, then some of Paul Tol's.
BLUE, ORANGE, GREEN, VERMILION = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PINK, SKY, INDIGO, OLIVE, WINE, TEAL = (
    *("#CC79A7", "#56B4E9", "#332288"),
    *("#999933", "#882255", "#44AA99"),
)
INK, GREY, FAINT = "#1F2933", "#6B7785", "#E4E7EB"
SERIES = (BLUE, ORANGE, GREEN, VERMILION, PINK, SKY, INDIGO, OLIVE, WINE, TEAL)
ACTION_COLOURS = {"fold": "#C9CFD6", "call": SKY, "raise": ORANGE, "bet": ORANGE}

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f]")  # No SVG may hold one.
_LONGEST_LABEL = 40
_FIXED = {"rational": BLUE, "random": ORANGE, "nash": BLUE}


def kind_colours(kinds: Iterable[str]) -> dict[str, str]:
    """Returns a colour for each kind. The papers' players always get the same ones."""
    kinds = list(kinds)
    spare = cycle(SERIES[2:])
    return {kind: _FIXED.get(kind) or next(spare) for kind in kinds}


def new_figure(
    width: float = 7.0, height: float = 4.4, rows: int = 1, columns: int = 1, **options: Any
) -> "tuple[Figure, Any]":
    """Makes a figure and its axes without pyplot or global settings, so any thread may draw."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(width, height), dpi=150, layout="constrained")
    axes = figure.subplots(rows, columns, **options)
    for each in figure.axes:
        each.spines[["top", "right"]].set_visible(False)
        each.spines[["left", "bottom"]].set_color(GREY)
        each.tick_params(color=GREY, labelsize=9)
        each.grid(color=FAINT, linewidth=0.7)
        each.set_axisbelow(True)
    return figure, axes


def plain(text: object) -> str:
    """Escapes a user's text for matplotlib, which would read `$x$` as mathematics."""
    escaped = _CONTROL.sub("?", str(text)).replace("$", r"\$")
    return f" {escaped}" if escaped.startswith("_") else escaped  # A legend skips "_name".


def shortened(label: str) -> str:
    """Cuts the middle out of a long label, since kinds often differ only at their end."""
    half = _LONGEST_LABEL // 2
    return label if len(label) <= _LONGEST_LABEL else f"{label[: half - 1]}…{label[-half:]}"
