"""What the Experiments view says about a sweep's results."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from markupsafe import Markup

from pokerlab.dashboards.state.curves import Curves, Line, describe, short_key
from pokerlab.dashboards.widgets.charts import Axis, Chart, key, percent
from pokerlab.dashboards.widgets.markup import estimate, heading, join, note, table, tag
from pokerlab.scenarios.experiment.results import PointResult
from pokerlab.scenarios.figures.style import GREY, INK, SERIES
from pokerlab.scenarios.measures.fitting import fitted_curve
from pokerlab.scenarios.measures.statistics import Estimate

CHAMPIONS = "champions"

_MOST_CURVES = len(SERIES)


def chart(curves: Curves, measure: str, colour: str, chosen: int) -> Markup:
    """`measure` is a column, or `CHAMPIONS`. `colour` is that of the kind that is counted."""
    found = {
        number: figure
        for curve in curves.curves[:_MOST_CURVES]
        for number, point in zip(curve.numbers, curve.points, strict=True)
        if (figure := _measured(point, curves, measure))
    }
    of_champions = measure == CHAMPIONS
    is_papers_figure = of_champions and curves.by_density
    y = Axis(0, 1, f"Chance that the champion is {curves.kind}", percent)
    if not of_champions:
        y = Axis.around((each for figure in found.values() for each in figure), f"Mean {measure}")
    picture = Chart(680, 530, _x_axis(curves), y, top=24)
    if is_papers_figure:
        _draw_extremes(picture, curves)

    for curve, own in zip(curves.curves, _colours(curves, colour), strict=False):
        drawn = [
            (n, x, found[n]) for n, x in zip(curve.numbers, curve.xs, strict=True) if n in found
        ]
        if is_papers_figure and drawn:
            densities = np.linspace(0, 1, 200) ** 3
            picture.line(
                densities, fitted_curve(curve.rate(str(curves.kind)).value, densities), own
            )
        elif curves.axis:
            picture.line([x for _, x, _ in drawn], [each.value for *_, each in drawn], own)
        for number, x, figure in drawn:
            picture.line([x, x], np.clip(figure.interval, y.low, y.high), own, "thin")
            hint = f"{describe(curves.results.cells[number])}: {figure:.3g}"
            picture.dot(x, figure.value, own, hint, f"point {number}")
            if number == chosen:
                picture.ring(x, figure.value)
    aside = "Bars are 95% intervals" + ". Lines are the fit of 1 − exp(−λρ)" * is_papers_figure
    title = "Who takes the title" if of_champions else measure
    return join(heading(title, aside), picture.draw(title))


def verdicts(curves: Curves, colour: str, indexes: Sequence[Estimate | str]) -> Markup:
    """A row for each curve."""
    pairs = list(zip(curves.curves, _colours(curves, colour), strict=False))
    left_out = len(curves.curves) - len(pairs)
    more = bool(left_out) and note(f"{left_out} more curves are in the summary, to download.")
    if not curves.by_density:
        return join(heading("Curves"), (tag("p", key(c, each.label)) for each, c in pairs), more)

    rows = []
    for number, (curve, own) in enumerate(pairs):
        index = indexes[number] if number < len(indexes) else None
        skill = estimate(index) if isinstance(index, Estimate) else "–"
        rows.append((key(own, curve.label), skill, _rate(curve, str(curves.kind))))
    reasons = dict.fromkeys(each for each in indexes if isinstance(each, str))
    style = "div.verdicts." + "roomy" * (len(rows) < 4)
    return join(
        heading("Skill or luck?"),
        tag(style, table(["", "Skill index", "λ"], rows)),
        map(note, reasons),
        more,
        note(
            tag("b", "The skill index"),
            " is 0 if the title goes by luck and 1 if it goes by skill. It is predicted from a "
            "duel and the exact bracket.",
        ),
        note(tag("b", "λ"), " says how steeply the curve rises."),
    )


def point_summary(point: PointResult) -> Markup:
    if not point.tournaments:
        return note("No tournament has finished here yet.")
    rows = (
        (kind, f"{wins:,}", estimate(point.champion_rate(kind), ".1%"))
        for kind, wins in point.champions.items()
    )
    return tag("div.point", table(["Champion", f"of {point.tournaments:,}", ""], rows))


def _measured(point: PointResult, curves: Curves, measure: str) -> Estimate | None:
    if measure != CHAMPIONS:
        return point.means.get(measure)
    is_there = point.tournaments and curves.kind in point.champions
    return point.champion_rate(str(curves.kind)) if is_there else None


def _rate(curve: Line, kind: str) -> Any:
    rate = curve.rate(kind)
    if math.isnan(rate.value):
        return "–"
    return f"over {rate.low:,.0f}" if math.isinf(rate.high) else estimate(rate, ",.1f")


def _x_axis(curves: Curves) -> Axis:
    if curves.by_density:
        return Axis(0, 1, f"Density: the share of the field that starts as {curves.kind}", percent)
    if curves.axis:
        return Axis.around((x for each in curves.curves for x in each.xs), short_key(curves.axis))
    return Axis(-0.5, len(curves.results.points) - 0.5, "Point", whole=True)


def _colours(curves: Curves, colour: str) -> list[str]:
    """A kind's own colour, and that of tilted players, wherever they can mean just that."""
    tilts = [each.parameters for each in curves.curves]
    if len(tilts) == 1 or tilts == [{"tilt": False}, {"tilt": True}]:
        return [colour, INK]
    return list(SERIES)


def _draw_extremes(picture: Chart, curves: Curves) -> None:
    least = 1 / curves.results.points[0].settings["players"]
    picture.line([0, least, least, 1], [0, 0, 1, 1], GREY, "dashed")
    picture.line([0, 1], [0, 1], GREY, "dashed")
    picture.label("Pure skill: one such player is enough to win", least, 1, lift=8)
    picture.label("   Pure luck: every player has the same chance", 0.42, 0.42, lift=-10)
