"""What the Experiments view says about a sweep's results."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from pokerlab.dashboards.state.curves import (
    TITLES,
    Curves,
    Line,
    SkillIndex,
    describe,
    measured,
    short_key,
)
from pokerlab.dashboards.state.drafts import Values, as_text
from pokerlab.dashboards.widgets.charts import Axis, Chart, legend_key, percent
from pokerlab.dashboards.widgets.markup import (
    caption,
    estimate,
    heading,
    headline,
    join,
    note,
    table,
    tag,
)
from pokerlab.scenarios.experiment.indexes import MeasuredCurve
from pokerlab.scenarios.experiment.keys import flattened
from pokerlab.scenarios.experiment.point_result import PointResult
from pokerlab.scenarios.experiment.results import LACKS_STARTING_KINDS
from pokerlab.scenarios.experiment.scenario import map_files
from pokerlab.scenarios.figures.style import GREY, INK, SERIES
from pokerlab.scenarios.measures.fitting import fitted_curve
from pokerlab.scenarios.measures.statistics import Estimate

_MOST_CURVES, _MOST_ROWS = len(SERIES), 200


class Before(NamedTuple):
    """Holds the result that an edit has replaced, where it has the same axis and measure."""

    curves: Curves
    differences: str


def story(curves: Curves, folder: str | None) -> Markup:
    results = curves.results
    about = f"Each point is {results.scenario.tournaments:,} {results.runs.noun}s."
    if folder:
        return headline(folder, f"{results.scenario.description} {about} Seed {results.seed}.")
    if curves.by_density:
        return headline(
            f"How many {curves.kind} players does it take to win?",
            f"{about} The nearer the curve is to the top, the more the game rewards skill.",
        )
    if not curves.keys:
        return headline("What happens over many runs?", f"{about} Choose a key to vary.")
    return headline(f"The effect of {_in_words(curves.axis)}", about)


def settings(values: Values, why: str) -> Markup:
    """Lists the settings of an experiment that the form cannot show, and says why."""
    named = flattened(map_files(values, lambda file: Path(file).name))
    return join(note(why), (tag("p", tag("b", k), f" {as_text(v)}") for k, v in named.items()))


def chart(
    curves: Curves,
    measure: str,
    colour: str | None,
    chosen: int | None,
    width: int,
    before: Before | None = None,
) -> Markup:
    """Draws a sweep's curves.

    `colour` is that of the kind whose titles are counted. With a `chosen` point, any can be.
    """
    shown = list(zip(curves.curves[:_MOST_CURVES], _colours(curves, colour), strict=False))
    found, earlier = _found(curves, measure), _found(before.curves, measure) if before else {}
    kind = measure.removeprefix(TITLES) if measure.startswith(TITLES) else None
    is_papers_figure = curves.by_density and kind == curves.kind
    y = Axis(0, 1, f"Chance that the champion entered as {kind}", percent)
    if not kind:
        values = (each for figure in (*found.values(), *earlier.values()) for each in figure)
        y = Axis.around(values, measure and f"Mean {measure}")
    picture = Chart(width, round(0.3 * width) + 276, _x_axis(curves, before), y, top=24)
    if is_papers_figure:
        _draw_extremes(picture, curves)
    legend = [legend_key(own, curve.label) for curve, own in shown] * (len(shown) > 1)
    if before:
        legend += _draw_before(picture, before, earlier, colour)
    points = []
    differs = [bool(kind) and any(p.counts_differ for p in curve.points) for curve, _ in shown]

    for place, (curve, own) in enumerate(shown):
        # Among categories the curves stand side by side, since no line joins them.
        shift = bool(curves.categories) * 0.5 * ((place + 0.5) / len(shown) - 0.5)
        places = zip(curve.numbers, curve.xs, strict=True)
        drawn = [(number, x + shift, found[number]) for number, x in places if number in found]
        finals = [
            (x + shift, point.champion_rate(kind))
            for x, point in zip(curve.xs, curve.points, strict=True)
            if differs[place] and kind and point.tournaments and kind in point.champions
        ]
        is_joined = not (curves.categories or curves.is_scatter)
        if is_papers_figure and (drawn or finals):
            densities = np.linspace(0, 1, 200) ** 3
            fit = fitted_curve(curve.rate(str(kind)).value, densities)
            picture.line(densities, fit, own, "dashed" if finals else "solid")
        elif is_joined:
            picture.line([x for x, _ in finals], [each.value for _, each in finals], own, "dashed")
        if is_joined and (finals or not is_papers_figure):
            picture.line([x for _, x, _ in drawn], [each.value for *_, each in drawn], own)
        for x, figure in finals:
            picture.line([x, x], figure.interval, own, "thin")
            picture.dot(x, figure.value, GREY, f"By final kind: {figure:.3g}")
        for number, x, figure in drawn:
            picture.line([x, x], np.clip(figure.interval, y.low, y.high), own, "thin")
            points.append((number, x, figure, own))
    for number, x, figure, own in points:  # They come last, so that nothing covers them.
        hint = f"{describe(curves.results.cells[number])}: {figure:.3g}"
        picture.dot(x, figure.value, own, hint, None if chosen is None else f"point {number}")
        if number == chosen:
            picture.ring(x, figure.value)

    are_fits = is_papers_figure and not any(differs)
    about = "Bars are 95% intervals" + ". Lines are the fit of 1 − exp(−λρ)" * are_fits
    title = "Who takes the title" if kind else measure or "Press Run"
    left_out = len(curves.curves) - len(shown)
    empty = dict.fromkeys(describe(_densities(curves, number)) for number in curves.empty)
    return join(
        heading(title, tag("span.printed", about)),
        tag("div.legend", legend),
        picture.draw(title),
        any(differs)
        and caption(
            "Grey dots count by final kind, as Javarone does: a champion who tilted is random.",
            " The dashed line is his fit of 1 − exp(−λρ) to them." * is_papers_figure,
        ),
        before and caption(f"Pale is the last result: {before.differences}."),
        curves.results.lacks_starting_kinds and caption(LACKS_STARTING_KINDS),
        bool(left_out) and caption(f"{left_out} more curves are in the summary."),
        bool(empty)
        and tag(
            "p.note.printed.left-out",
            f"Left out of the chart and of λ, as it comes to no player: {'; '.join(empty)}.",
        ),
    )


def results_table(curves: Curves, measure: str, chosen: int, before: Before | None) -> Markup:
    """Lists each point with what the chart draws of it, and the same figure from before."""
    results, spec = curves.results, ".1%" if measure.startswith(TITLES) else ",.4g"
    if not results.tournaments:
        return Markup()
    old = before.curves.results if before else None
    earlier = list(zip(old.cells, old.points, strict=True)) if old else []
    known = {describe(cell): point for cell, point in earlier}
    has_before = any(describe(cell) in known for cell in results.cells)

    def figure(point: PointResult | None) -> object:
        return estimate(found, spec) if point and (found := measured(point, measure)) else "–"

    rows = [
        (
            tag("b", number, " ●") if number == chosen else number,
            *(as_text(each).rpartition(".py:")[2] for each in cell.values()),
            f"{point.tournaments:,}",
            figure(point),
            *[figure(known.get(describe(cell)))] * has_before,
        )
        for number, (cell, point) in enumerate(
            zip(results.cells[:_MOST_ROWS], results.points, strict=False)
        )
    ]
    headers = ["", *map(short_key, curves.keys), "Runs", measure, *["Before"] * has_before]
    return join(
        heading("Results", "with 95% intervals"),
        table(headers, rows, (f"point {number}" for number in range(len(rows)))),
        len(results.points) > len(rows) and note("The Summary has the other points too."),
    )


def verdicts(curves: Curves, colour: str | None, indexes: Sequence[SkillIndex]) -> Markup:
    """Lists the skill index and λ of each curve of density."""
    rows: list[tuple[object, ...]] = []
    for number, (curve, own) in enumerate(
        zip(curves.curves, _colours(curves, colour), strict=False)
    ):
        index = indexes[number] if number < len(indexes) else None
        rate = _rate(curve, str(curves.kind))
        if index is None or isinstance(index, str):
            rows.append((legend_key(own, curve.label), "–", rate))
            continue
        star, final = "*" * isinstance(index, MeasuredCurve), index.skill_index_by_final_kind
        entered = index.skill_index
        skill = "–" if math.isnan(entered.value) else join(star, estimate(entered))
        rows.append((legend_key(own, curve.label), skill, rate if final == entered else ""))
        if final != entered:
            rows.append(("by final kind", join(star, estimate(final)), rate))
    reasons = dict.fromkeys(each for each in indexes if isinstance(each, str))
    style = "div.verdicts." + "roomy" * (len(rows) < 4)
    return join(
        heading("Skill or luck?", f"for {curves.kind}"),
        tag(style, table(["", "Skill index", "λ"], rows)),
        map(note, reasons),
        any(isinstance(each, MeasuredCurve) for each in indexes)
        and note("* Measured from these tournaments. More runs and densities narrow its interval."),
        note(
            tag("b", "The skill index"),
            " is 0 if the title goes by luck and 1 if it goes by skill. A champion counts as what "
            "it entered as. Where it can be, the index is predicted from a duel. ",
            tag("b", "λ"),
            " says how steeply the curve rises, by final kind.",
        ),
    )


def point_summary(point: PointResult, measure: str, noun: str) -> Markup:
    if not point.tournaments:
        return note(f"No {noun} has finished here yet.")
    rows = [
        (kind, f"{wins:,}", estimate(point.champion_rate_by_starting_kind(kind), ".1%"))
        for kind, wins in (point.champions_by_starting_kind or {}).items()
    ]
    finals = [
        (kind, f"{wins:,}", estimate(point.champion_rate(kind), ".1%"))
        for kind, wins in point.champions.items()
    ]
    mean = point.means.get(measure)
    return tag(
        "div.point",
        bool(rows) and table(["Champion", f"of {point.tournaments:,}", ""], rows),
        point.counts_differ and table(["By final kind", f"of {point.tournaments:,}", ""], finals),
        bool(mean)
        and table(
            [f"Mean of {point.tournaments:,}", ""],
            [(measure, estimate(point.means[measure], ",.4g"))],
        ),
    )


def _densities(curves: Curves, number: int) -> Values:
    cell = curves.results.cells[number]
    return {k: v for k, v in cell.items() if k.startswith("population.") or k == "players"}


def _rate(curve: Line, kind: str) -> str:
    rate = curve.rate(kind)
    if math.isnan(rate.value):
        return "–"
    return f"over {rate.low:,.0f}" if math.isinf(rate.high) else estimate(rate, ",.1f")


def _in_words(name: str | None) -> str:
    owner, _, parameter = short_key(name or "").rpartition(".")
    if (name or "").startswith("population."):
        return f"the density of {short_key(name or '')}"
    return f"{owner}'s " * bool(owner) + parameter.replace("_", " ")


def _x_axis(curves: Curves, before: Before | None) -> Axis:
    title = _in_words(curves.axis)
    if curves.by_density:
        return Axis(0, 1, f"Density: the share of the field that starts as {curves.kind}", percent)
    if curves.categories:
        return Axis.of_names([short_key(name) for name in curves.categories], title, room=90)
    lines = curves.curves + (before.curves.curves if before else [])
    return Axis.of_settings((x for each in lines for x in each.xs), title)


def _found(curves: Curves, measure: str) -> dict[int, Estimate]:
    """Returns the measure at each point that is drawn, by the point's number."""
    return {
        number: figure
        for curve in curves.curves[:_MOST_CURVES]
        for number, point in zip(curve.numbers, curve.points, strict=True)
        if (figure := measured(point, measure))
    }


def _draw_before(
    picture: Chart, before: Before, found: dict[int, Estimate], colour: str | None
) -> list[Markup]:
    """Draws its curves pale, and returns their legend."""
    curves, pale, legend = before.curves, replace(picture, marks=[]), []
    for curve, own in zip(curves.curves, _colours(curves, colour), strict=False):
        drawn = [(x, found[n]) for n, x in zip(curve.numbers, curve.xs, strict=True) if n in found]
        if not (curves.categories or curves.is_scatter):
            pale.line([x for x, _ in drawn], [each.value for _, each in drawn], own)
        for x, figure in drawn:
            pale.line([x, x], np.clip(figure.interval, pale.y.low, pale.y.high), own, "thin")
            pale.dot(x, figure.value, own, f"Before: {figure:.3g}")
        words = f"before, {curve.label}" if len(curves.curves) > 1 else "before"
        legend.append(legend_key(own, words, "solid.pale"))
    picture.marks.append(tag("g.pale", pale.marks))
    return legend


def _colours(curves: Curves, colour: str | None) -> list[str]:
    """Returns the curves' colours: a kind's own, and that of tilt, wherever they mean just that."""
    tilts = [each.parameters for each in curves.curves]
    if len(tilts) == 1 or tilts == [{"tilt": False}, {"tilt": True}]:
        return [colour or SERIES[0], INK]
    return list(SERIES)


def _draw_extremes(picture: Chart, curves: Curves) -> None:
    least = 1 / curves.results.points[0].settings["players"]
    picture.line([0, least, least, 1], [0, 0, 1, 1], GREY, "dashed")
    picture.line([0, 1], [0, 1], GREY, "dashed")
    picture.label("Pure skill: one such player is enough to win", least, 1, lift=8)
    why = ": every player has the same chance" * (picture.width > 500)
    picture.label(f"   Pure luck{why}", 0.42, 0.42, lift=-10)
