"""The results of a sweep: sums for each point, and a row for each tournament."""

import copy
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pokerlab.abm.models.registry import runs_of
from pokerlab.abm.models.runs import Runs
from pokerlab.abm.rules.version import RULES_VERSION
from pokerlab.abm.values.errors import InputError, unknown
from pokerlab.scenarios.experiment.folder import Folder
from pokerlab.scenarios.experiment.keys import spelled
from pokerlab.scenarios.experiment.scenario import Scenario
from pokerlab.scenarios.experiment.seeds import tournament_seed
from pokerlab.scenarios.measures.statistics import Estimate, Moments, proportion

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PLACE = ("point", "tournament", "seed")  # the columns that say which run a row is


@dataclass
class PointResult:
    parameters: dict[str, Any]  # the swept keys, and their values here
    settings: dict[str, Any]  # every parameter, defaults included
    champions: dict[str, int]  # by the champion's kind at the end
    tournaments: int = 0
    _moments: dict[str, Moments] = field(default_factory=dict, repr=False)

    def champion_rate(self, kind: str) -> Estimate:
        """How often the champion was of this kind."""
        if kind not in self.champions:
            raise unknown("kind", kind, self.champions)
        return proportion(self.champions[kind], self.tournaments)

    def mean(self, column: str) -> Estimate:
        """Of a column of numbers, such as `transitions` or a reporter's."""
        if self.tournaments and column not in self._moments:
            raise unknown("column", column, self._moments)
        return self._moments.get(column, Moments()).mean()

    @property
    def transitions(self) -> Estimate:
        return self.mean("transitions")

    @property
    def means(self) -> dict[str, Estimate]:
        """Of every column of numbers."""
        return {name: each.mean() for name, each in self._moments.items() if each.count}

    def total(self, column: str) -> float:
        return float(self._moments.get(column, Moments()).total)

    def _with(self, rows: pd.DataFrame) -> "PointResult":
        """A new one, so that another thread never sees half a batch."""
        new = PointResult(self.parameters, self.settings, dict(self.champions), self.tournaments)
        new.tournaments += len(rows)
        new._moments = {name: copy.copy(each) for name, each in self._moments.items()}
        for name, column in rows.items():
            if name == "champion_kind" and self.champions:
                for kind, count in column.value_counts().items():
                    new.champions[str(kind)] += int(count)
            elif name not in PLACE and name not in self.parameters:
                if column.dtype == object:  # bools with gaps
                    column = column.map(lambda x: np.nan if isinstance(x, str) else x).astype(float)
                if column.dtype.kind in "biuf":
                    new._moments.setdefault(str(name), Moments()).add(column.to_numpy())
        return new


class Results:
    """What `run` returns, and what `load` reads from a folder."""

    def __init__(self, scenario: Scenario, seed: int, points: list[dict[str, Any]]) -> None:
        self.scenario, self.seed = scenario, seed
        self.points = [
            PointResult(point["parameters"], point["settings"], dict.fromkeys(point["kinds"], 0))
            for point in points
        ]
        self.folder: Folder | None = None
        self.cells = _cells([point.parameters for point in self.points])
        self.is_done = np.zeros((len(points), scenario.tournaments), bool)
        self._rows: list[pd.DataFrame] = []

    def __repr__(self) -> str:
        return f"<Results of {self.scenario.name}: {self.tournaments:,} runs, seed {self.seed}>"

    @property
    def runs(self) -> type[Runs]:
        """What the scenario's model says of its rows."""
        return runs_of(self.scenario.model)

    @property
    def tournaments(self) -> int:
        """How many have finished, at all points together."""
        return sum(point.tournaments for point in self.points)

    @property
    def table(self) -> pd.DataFrame:
        """A row for each tournament, in order."""
        parts = list(self.folder.parts()) if self.folder else self._rows
        if not parts:
            return pd.DataFrame(columns=["point", *self.cells[0], "tournament", "seed"])
        rows = pd.concat(parts, ignore_index=True).infer_objects()
        rows = rows[rows["tournament"] < self.scenario.tournaments]
        order = ["point", "tournament"]
        return rows.drop_duplicates(order).sort_values(order, ignore_index=True)

    @property
    def summary(self) -> pd.DataFrame:
        """A row for each point. Each `_low` and `_high` is an end of a 95% interval."""
        rows = []
        for number, (point, cells) in enumerate(zip(self.points, self.cells, strict=True)):
            row = {"point": number, **cells, "tournaments": point.tournaments, "seed": self.seed}
            row |= {f"{kind}_champions": count for kind, count in point.champions.items()}
            estimates = {f"{kind}_rate": point.champion_rate(kind) for kind in point.champions}
            estimates |= {f"mean_{name}": mean for name, mean in point.means.items()}
            for name, (value, low, high) in estimates.items():
                row |= {name: value, f"{name}_low": low, f"{name}_high": high}
            rows.append(row)
        return pd.DataFrame(rows)

    def plot(self, y: str | None = None, x: str | None = None) -> "Figure":
        """A kind's chance of the title, or the mean of a column, against the swept key `x`."""
        from pokerlab.scenarios.figures.sweep import draw

        runs = min(point.tournaments for point in self.points)
        title = f"{self.scenario.name}: {runs:,} runs a point, seed {self.seed}, 95% intervals"
        return draw(self.points, self.cells, title, y, x and spelled(x))

    def reopen(self, point: int = 0, tournament: int = 0, **settings: Any) -> Any:
        """The Mesa model of one row, at its start. It runs the scenario's own Python files."""
        if not (0 <= point < len(self.points) and 0 <= tournament < self.scenario.tournaments):
            raise InputError(
                f"There is no tournament {tournament} at point {point}. Points go from 0 to "
                f"{len(self.points) - 1}, and tournaments to {self.scenario.tournaments - 1}."
            )
        if self.folder:
            _refuse_changed(self.folder)
        given = self.scenario.points[point].settings | {"reporters": self.scenario.reporters}
        return self.runs.open(given | settings, tournament_seed(self.seed, point, tournament))

    def add(self, rows: pd.DataFrame, keep: bool = False) -> None:
        """Counts the rows that are wanted and new."""
        if keep:
            self._rows.append(rows)
        points, numbers = rows["point"].to_numpy(), rows["tournament"].to_numpy()
        new = numbers < self.scenario.tournaments
        new[new] = ~self.is_done[points[new], numbers[new]]
        self.is_done[points[new], numbers[new]] = True
        for point in np.unique(points[new]).tolist():
            chosen = new & (points == point)
            self.points[point] = self.points[point]._with(rows if chosen.all() else rows[chosen])


def load(folder: str | Path) -> Results:
    """The results in a folder, finished or not. It runs none of the code that is stored there."""
    stored = Folder(Path(folder))
    manifest = stored.manifest()
    values = manifest["scenario"] | {name: manifest[name] for name in ("seed", "tournaments")}
    scenario = Scenario(values, stored.path, manifest["name"])
    results = Results(scenario, manifest["seed"], manifest["points"])
    results.folder = stored
    for rows in stored.parts():
        results.add(rows)
    return results


def load_table(folder: str | Path) -> pd.DataFrame:
    """A results folder as a tidy table: a row for each tournament."""
    return load(folder).table


def _cells(parameters: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The swept values as a table holds them. A key that mixes types has text throughout."""
    cells: list[dict[str, Any]] = [{} for _ in parameters]
    for name in parameters[0]:
        values = [each[name] for each in parameters]
        types = set(map(type, values))
        if types == {int, float}:
            values = list(map(float, values))
        elif len(types) > 1 or not types <= {bool, int, float, str}:
            values = [value if isinstance(value, str) else json.dumps(value) for value in values]
        for cell, value in zip(cells, values, strict=True):
            cell[name] = value
    return cells


def _refuse_changed(folder: Folder) -> None:
    manifest = folder.manifest()
    if manifest["rules_version"] != RULES_VERSION:
        raise InputError(
            f"{folder.path} was played under version {manifest['rules_version']} of the rules, so "
            "its seeds mean other tournaments now. Use pokerlab "
            f"{manifest['versions']['pokerlab']}."
        )
    for name, expected in manifest["files"].items():
        if not folder.has_file(name, expected):
            raise InputError(
                f"{folder.path / name} is not the file that the sweep was played with."
            )
