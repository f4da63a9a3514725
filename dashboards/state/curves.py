"""A sweep's results as curves, each with its λ and its skill index."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import pandas as pd

from pokerlab.abm.models.tournament.runs import TournamentRuns
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import real
from pokerlab.dashboards.state.drafts import as_text
from pokerlab.dashboards.state.jobs import Job
from pokerlab.scenarios.experiment.indexes import MeasuredCurve, measured_curves
from pokerlab.scenarios.experiment.point_result import PointResult
from pokerlab.scenarios.experiment.results import Results
from pokerlab.scenarios.measures.fitting import fit_lambda
from pokerlab.scenarios.measures.statistics import Estimate
from pokerlab.scenarios.skill_or_luck.prediction import predict


class PredictedIndex(NamedTuple):
    skill_index: Estimate
    skill_index_by_final_kind: Estimate


SkillIndex = PredictedIndex | MeasuredCurve | str  # or why there is none
Predicted = list[PredictedIndex | None]  # None where a duel says too little of the field
TITLES = "Titles of "  # and a kind that players entered as. Any other measure is a column.

_fit_lambda = lru_cache(maxsize=256)(fit_lambda)


class Line(NamedTuple):
    """Holds the points of a sweep that differ only in the key along the axis, in its order."""

    label: str
    parameters: dict[str, Any]
    numbers: list[int]  # of the points, in the sweep
    xs: list[float]
    points: list[PointResult]

    def rate(self, kind: str) -> Estimate:
        """Fits λ of 1 - exp(-λρ) by final kind, where the axis is the density of this kind."""
        wins = tuple(point.champions.get(kind, 0) for point in self.points)
        return _fit_lambda(tuple(self.xs), wins, tuple(point.tournaments for point in self.points))


class Curves:
    """Groups the points of a sweep into curves.

    By default `axis` is a swept density, or else the swept number with the most values.

    Along an axis that is not of numbers, `xs` count the `categories`.
    """

    def __init__(self, results: Results, axis: str | None = None) -> None:
        self.results, points, cells = results, list(results.points), results.cells
        values = {name: list(dict.fromkeys(cell[name] for cell in cells)) for name in cells[0]}

        def fitness(name: str) -> tuple[bool, bool, bool, int]:
            each = values[name]
            return len(each) > 1, bool(_numbers(each)), _is_density(name), len(each)

        self.keys = list(values)
        self.axis = axis = axis if axis in values else max(values, key=fitness, default=None)
        listed = values[axis] if axis else ["all"]
        xs = _numbers(listed)
        places = dict(zip(listed, xs or range(len(listed)), strict=True))
        self.categories = [] if xs else list(map(as_text, listed))

        self.kinds = list(dict.fromkeys(kind for point in points for kind in point.champions))
        owner = short_key(axis or "").lower()
        named = [k for k in self.kinds if f"{owner}.".startswith(f"{k.lower()}.")]
        self.kind = max(named, key=len, default=self.kinds[0] if self.kinds else None)
        self.by_density = bool(named) and _is_density(axis or "") and not self.categories
        # Listed keys vary together, so with another of them the points are no curve.
        together = set(results.scenario.listed_keys)
        self.is_scatter = bool(together - {axis})
        self.by_density &= not self.is_scatter

        self.empty: list[int] = []  # the points whose density comes to no player
        members: dict[tuple[tuple[str, Any], ...], list[tuple[float, int]]] = defaultdict(list)
        for number, cell in enumerate(cells):
            line = members[tuple(item for item in cell.items() if item[0] not in {axis, *together})]
            if _rounds_away(points[number], cell):
                self.empty.append(number)
            else:
                line.append((places[cell[axis] if axis else "all"], number))
        self.curves = []
        for others, line in members.items():
            if line:
                xs, order = map(list, zip(*sorted(line), strict=True))
                label = describe(dict(others)) or "all"
                self.curves.append(Line(label, dict(others), order, xs, [points[n] for n in order]))

    @property
    def measures(self) -> list[str]:
        """Lists each kind's titles and every column of numbers so far, the most telling first."""
        runs, kinds = self.results.runs, sorted(self.kinds, key=lambda kind: kind != self.kind)
        columns = dict.fromkeys(name for point in self.results.points for name in point.means)
        order = sorted(
            columns, key=lambda n: (n in runs.tallies, [not n.endswith(x) for x in runs.headlines])
        )
        return [TITLES + kind for kind in kinds] + order

    def measured_index(self, curve: Line) -> MeasuredCurve | str:
        """Returns a curve's skill index from its tournaments so far, or why it has none."""
        cells = [{str(self.axis): x} for x in curve.xs]
        try:
            (found,) = measured_curves(curve.points, cells)
        except InputError as error:
            return str(error)
        return found if found.tournaments else "This skill index is measured as the runs finish."

    def table(self, indexes: Sequence[SkillIndex]) -> pd.DataFrame:
        """Returns a row for each curve of density, with the ends of the 95% intervals."""
        rows = []
        for number, curve in enumerate(self.curves):
            row = {**curve.parameters, "kind": self.kind, "seed": self.results.seed}
            row["tournaments"] = sum(point.tournaments for point in curve.points)
            found = {"lambda": curve.rate(str(self.kind))}
            if number < len(indexes) and not isinstance(index := indexes[number], str):
                row["is_predicted"] = isinstance(index, PredictedIndex)
                found["skill_index"] = index.skill_index
                found["skill_index_by_final_kind"] = index.skill_index_by_final_kind
            for name, (value, low, high) in found.items():
                row |= {name: value, f"{name}_low": low, f"{name}_high": high}
            rows.append(row)
        return pd.DataFrame(rows)


def measured(point: PointResult, measure: str) -> Estimate | None:
    if not measure.startswith(TITLES):
        return point.means.get(measure)
    kind = measure.removeprefix(TITLES)
    if not (point.tournaments and kind in (point.champions_by_starting_kind or ())):
        return None
    return point.champion_rate_by_starting_kind(kind)


def predicted_indexes(results: Results, job: Job[Predicted]) -> Predicted:
    """Predicts the skill index of each curve of density, from a duel and the exact bracket."""
    curves, found = Curves(results), Predicted()
    for curve in curves.curves if curves.by_density else []:
        found = [*found, _predicted(curves, curve)]
        job.show(found)
    return found


def describe(parameters: dict[str, Any]) -> str:
    words = []
    for name, value in parameters.items():
        if name == "tilt" and isinstance(value, bool):
            words.append("with tilt" if value else "without tilt")
        else:
            words.append(f"{short_key(name)} {as_text(value).rpartition('.py:')[2]}")
    return ", ".join(words)


def short_key(name: str) -> str:
    return name.removeprefix("population.").removeprefix("agents.").rpartition(".py:")[2]


def _predicted(curves: Curves, curve: Line) -> PredictedIndex | None:
    results = curves.results
    if results.runs is not TournamentRuns:  # The exact bracket is of no other model.
        return None
    if results.folder and results.folder.manifest()["files"]:  # Looking at a folder runs no code.
        return None
    settings: dict[str, Any] = {"population": results.runs.population}
    settings |= results.scenario.points[curve.numbers[0]].settings
    settings.pop("mirror", None)
    if len(pair := list(settings.pop("population"))) != 2:
        return None
    first, second = pair if curves.kind == next(iter(curve.points[0].champions)) else pair[::-1]
    try:
        found = predict(first, second, seed=results.seed, workers=1, **settings)
    except InputError:
        return None
    return PredictedIndex(found.skill_index, found.skill_index_by_final_kind)


def _numbers(values: list[Any]) -> list[float]:
    """Returns the values as numbers, or an empty list if any is not one. 1/4 is a number."""
    try:
        return list(map(real, values))
    except ValueError:
        return []


def _rounds_away(point: PointResult, cell: dict[str, Any]) -> bool:
    counts = {kind.lower(): count for kind, count in point.settings.get("head_counts", ())}
    return any(
        _is_density(name) and any(_numbers([share])) and counts.get(short_key(name).lower()) == 0
        for name, share in cell.items()
    )


def _is_density(name: str) -> bool:
    return name.startswith("population.")
