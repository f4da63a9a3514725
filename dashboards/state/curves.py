"""A sweep's results as curves, each with its λ and its skill index."""

from collections import defaultdict
from functools import lru_cache
from typing import Any, NamedTuple

from pokerlab.abm.models.tournament.setup import TournamentSetup
from pokerlab.abm.values.errors import InputError
from pokerlab.dashboards.state.drafts import as_text
from pokerlab.dashboards.state.jobs import Job
from pokerlab.scenarios.experiment.results import PointResult, Results
from pokerlab.scenarios.measures.fitting import fit_lambda
from pokerlab.scenarios.measures.statistics import Estimate
from pokerlab.scenarios.play.prediction import predict

_fit_lambda = lru_cache(maxsize=256)(fit_lambda)


class Line(NamedTuple):
    """The points that differ only in the key along the axis, in its order."""

    label: str
    parameters: dict[str, Any]
    numbers: list[int]  # of the points, in the sweep
    xs: list[float]
    points: list[PointResult]

    def rate(self, kind: str) -> Estimate:
        """λ of 1 - exp(-λρ), where the axis is the density of this kind."""
        wins = tuple(point.champions.get(kind, 0) for point in self.points)
        return _fit_lambda(tuple(self.xs), wins, tuple(point.tournaments for point in self.points))


class Curves:
    """`axis` is a swept density if there is one, or else the swept number with the most values."""

    def __init__(self, results: Results) -> None:
        self.results, points = results, list(results.points)
        values = {name: {cell[name] for cell in results.cells} for name in results.cells[0]}
        numbers = [name for name, each in values.items() if {*map(type, each)} <= {int, float}]
        self.axis = max(
            numbers, key=lambda name: (_is_density(name), len(values[name])), default=None
        )
        self.by_density = _is_density(self.axis or "")
        kinds = list(points[0].champions)
        named = [kind for kind in kinds if self.by_density and str(self.axis).endswith(kind)]
        self.kind = max(named, key=len, default=kinds[0] if kinds else None)

        members = defaultdict(list)
        for number, cell in enumerate(results.cells):
            others = tuple((name, each) for name, each in cell.items() if name != self.axis)
            members[others if self.axis else ()].append((cell.get(self.axis or "", number), number))
        self.curves = []
        for others, places in members.items():
            xs, order = map(list, zip(*sorted(places), strict=True))
            label = describe(dict(others)) or self.kind or "mean"
            self.curves.append(Line(label, dict(others), order, xs, [points[n] for n in order]))

    @property
    def columns(self) -> list[str]:
        """Those worth drawing: transitions if anybody can tilt, and the user's reporters."""
        points = self.results.points
        names = dict.fromkeys(name for point in points for name in point.means)
        dull = set(self.results.runs.tallies)
        if not any(point.settings.get("tilt") for point in points):
            dull.add("transitions")
        return [name for name in names if name not in dull]

    def skill_indexes(self, job: Job[list[Estimate | str]]) -> list[Estimate | str]:
        """For each curve of density, from a duel and the exact bracket; or why it has none."""
        found: list[Estimate | str] = []
        for curve in self.curves if self.by_density else []:
            found = [*found, self._skill_index(curve)]
            job.show(found)
        return found

    def _skill_index(self, curve: Line) -> Estimate | str:
        results = self.results
        if results.folder and results.folder.manifest()["files"]:
            return "It needs the agents in this folder, and looking at a folder runs no code."
        settings = {"population": TournamentSetup.model_fields["population"].default}
        settings |= results.scenario.points[curve.numbers[0]].settings
        settings.pop("mirror", None)
        pair = list(settings.pop("population"))
        if len(pair) != 2:
            return "The skill index is for a field of two kinds."
        first, second = pair if self.kind == next(iter(curve.points[0].champions)) else pair[::-1]
        try:
            return predict(first, second, seed=results.seed, workers=1, **settings).skill_index
        except InputError as error:
            return str(error)


def describe(parameters: dict[str, Any]) -> str:
    words = []
    for name, value in parameters.items():
        if name == "tilt" and isinstance(value, bool):
            words.append("with tilt" if value else "without tilt")
        else:
            words.append(f"{short_key(name)} {as_text(value)}")
    return ", ".join(words)


def short_key(name: str) -> str:
    return name.removeprefix("population.").removeprefix("agents.").rpartition(".py:")[2]


def _is_density(name: str) -> bool:
    return name.startswith("population.")
