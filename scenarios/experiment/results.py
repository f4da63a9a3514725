"""The results of a sweep: sums for each point, and a row for each tournament."""

import logging
import math
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pokerlab.abm.engine import idle_tilts
from pokerlab.abm.models.registry import runs_of
from pokerlab.abm.models.runs import Runs
from pokerlab.abm.values.display import facts_html
from pokerlab.abm.values.errors import AgentError, InputError
from pokerlab.scenarios.experiment.folder import Folder
from pokerlab.scenarios.experiment.indexes import measured_curves
from pokerlab.scenarios.experiment.keys import spelled
from pokerlab.scenarios.experiment.manifest import cells_of
from pokerlab.scenarios.experiment.point_result import RUN_COLUMNS, PointResult, with_starting_kinds
from pokerlab.scenarios.experiment.reopening import reopen_stored
from pokerlab.scenarios.experiment.scenario import Scenario
from pokerlab.scenarios.experiment.seeds import tournament_seed
from pokerlab.scenarios.experiment.stored_scenario import stored_scenario, with_stored_limit
from pokerlab.scenarios.measures.statistics import Estimate

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_POINTS_SHOWN = 30
_INDEX = "skill_index"
LACKS_STARTING_KINDS = (
    "This folder has rows from before 2.0.0, which lack champion_starting_kind. So where players "
    "changed kind it has no champions or skill index by starting kind, but only by final kind. "
    "Run its scenario into a new folder with the same seed to get them."
)


class Results:
    """The results of a sweep, as `run` returns them and as `load` reads them from a folder.

    `points` has the sums for each point, `summary` has them as a table, and `table` has a row for
    each tournament.

    Example:
        >>> from pokerlab.scenarios import run
        >>> scenario = {"players": 4, "tournaments": 5, "sweep": {"stack": [100, 500]}}
        >>> results = run(scenario, seed=1, workers=1)
        >>> len(results.table), results.summary["stack"].tolist()
        (10, [100, 500])
    """

    def __init__(self, scenario: Scenario, seed: int, points: list[dict[str, Any]]) -> None:
        self.scenario, self.seed = scenario, seed
        self.points = [
            PointResult(
                point["parameters"],
                point["settings"],
                dict.fromkeys(point["kinds"], 0),
                dict.fromkeys(point["kinds"], 0),
                _runs=self.runs,
                _reporters=tuple(scenario.reporters or ()),
            )
            for point in points
        ]
        self.folder: Folder | None = None
        self.cells = cells_of([point.parameters for point in self.points])
        self.is_done = np.zeros((len(points), scenario.tournaments), bool)
        self._rows: list[pd.DataFrame] = []
        # For each reporter: whether its values so far are text, as {True}, or numbers.
        self._are_text: dict[str, set[bool]] = {name: set() for name in scenario.reporters or {}}

    def __repr__(self) -> str:
        return f"<Results of {self.scenario.name}: {self.tournaments:,} runs, seed {self.seed}>"

    def _repr_html_(self) -> str:
        facts = {}
        for number, (point, cell) in enumerate(
            zip(self.points[:_POINTS_SHOWN], self.cells, strict=False)
        ):
            figures = [
                f"{kind} champion {point.champion_rate_by_starting_kind(kind):.1%}"
                for kind in point.champions_by_starting_kind or ()
            ]
            for kind in point.champions if point.counts_differ else ():
                figures.append(f"{kind} by final kind {point.champion_rate(kind):.1%}")
            means = [(n, mean) for n, mean in point.means.items() if n not in self.runs.tallies]
            figures += [f"{name} {mean:.4g}" for name, mean in means[:3] if any(mean)]
            place = ", ".join(f"{name} = {value}" for name, value in cell.items())
            facts[f"{number}: {place}" if place else "result"] = "; ".join(figures)
        if len(self.points) > _POINTS_SHOWN:
            facts["…"] = f"The summary has all {len(self.points):,} points."
        runs = f"{self.tournaments:,} {self.runs.noun}s"
        return facts_html(f"{self.scenario.name}: {runs}, seed {self.seed}, 95% intervals", facts)

    @property
    def runs(self) -> type[Runs]:
        """The `Runs` class of the scenario's model, which describes its columns."""
        return runs_of(self.scenario.model)

    @property
    def tournaments(self) -> int:
        """How many have finished, at all points together."""
        return sum(point.tournaments for point in self.points)

    @property
    def lacks_starting_kinds(self) -> bool:
        return any(point.champions_by_starting_kind is None for point in self.points)

    @property
    def table(self) -> pd.DataFrame:
        """A row for each tournament, in order."""
        parts = list(map(with_starting_kinds, self.folder.rows())) if self.folder else self._rows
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
            entered = point.champions_by_starting_kind or {}
            for kind in point.champions:
                row[f"{kind}_champions_by_starting_kind"] = entered.get(kind, math.nan)
                rate = point.champion_rate_by_starting_kind(kind)
                estimates[f"{kind}_rate_by_starting_kind"] = rate
            estimates |= {f"mean_{name}": mean for name, mean in point.means.items()}
            rows.append(row | _with_ends(estimates))
        return pd.DataFrame(rows)

    @property
    def skill_indexes(self) -> pd.DataFrame:
        """The skill index of a sweep over a density, for each setting of the other swept keys."""
        return pd.DataFrame(
            {
                **curve.cell,
                "kind": curve.kind,
                "densities": curve.densities,
                "tournaments": curve.tournaments,
                "seed": self.seed,
                **_with_ends({_INDEX: curve.skill_index}),
                "grid_error": curve.grid_error,
                **_with_ends({f"{_INDEX}_by_final_kind": curve.skill_index_by_final_kind}),
            }
            for curve in measured_curves(self.points, self.cells)
        )

    def plot(self, y: str | None = None, x: str | None = None) -> "Figure":
        """Draws one result of each point against a swept key, with 95% intervals.

        Args:
            y: A kind, for its chance of the title; a column, for its mean; or "skill_index". By
                default it is a kind, or a column in a model that has no champions.
            x: The swept key along the axis. By default one is chosen.

        Returns:
            A matplotlib `Figure`.
        """
        from pokerlab.scenarios.figures.sweep import Plotted, draw_indexes, draw_sweep

        if not self.tournaments:
            raise InputError("There is nothing to draw: no tournament has finished.")
        runs = min(point.tournaments for point in self.points)
        title = f"{self.scenario.name}: {runs:,} runs a point, seed {self.seed}, 95% intervals"
        x, listed = x and spelled(x), self.scenario.listed_keys
        if y == _INDEX and not any(y in point.means | point.champions for point in self.points):
            curves = measured_curves(self.points, self.cells)
            marks = [
                Plotted(curve.cell, curve.skill_index, curve.skill_index_by_final_kind)
                for curve in curves
                if curve.tournaments
            ]
            return draw_indexes(marks, curves[0].kind, title, x, listed)
        return draw_sweep(self.points, self.cells, title, y, x, listed)

    @idle_tilts()
    def reopen(self, point: int = 0, tournament: int = 0, **settings: Any) -> Any:
        """Makes the Mesa model of one row anew. That runs the scenario's own Python files.

        Args:
            point: The row's point, from 0, which is the default.
            tournament: Its number at that point, from 0, which is the default.
            **settings: More arguments for the model, such as `pace`.

        Returns:
            The model at its start. `run_model()` then plays what the row records.

        Example:
            >>> from pokerlab.scenarios import run
            >>> results = run({"players": 4, "tournaments": 1}, seed=1, workers=1)
            >>> model = results.reopen(point=0, tournament=0)
            >>> model.run_model()
            >>> results.table["hands"].tolist() == [model.hands]
            True
        """
        if not (0 <= point < len(self.points) and 0 <= tournament < self.scenario.tournaments):
            raise InputError(
                f"There is no tournament {tournament} at point {point}. Points go from 0 to "
                f"{len(self.points) - 1}, and tournaments to {self.scenario.tournaments - 1}."
            )
        given = self.scenario.points[point].settings | {"reporters": self.scenario.reporters}
        seed = tournament_seed(self.seed, point, tournament)
        if not self.folder:
            return self.runs.open(given | settings, seed)
        return reopen_stored(self.folder, self.scenario, given, settings, seed)

    def use_stored_parameters(self, points: list[dict[str, Any]]) -> None:
        """Adopts the swept values as a folder stored them, so that new rows match the old ones.

        They can differ if a swept file has moved since.
        """
        for point, stored in zip(self.points, points, strict=True):
            point.parameters = stored["parameters"]
        self.cells = cells_of([point.parameters for point in self.points])

    def rows_of_one_type(self, rows: pd.DataFrame) -> tuple[pd.DataFrame, AgentError | None]:
        """Cuts the rows where a reporter first switches between numbers and text.

        It returns the rows before that place, and the error to raise, or None if there is no
        switch.
        """
        error = None
        for name, known in self._are_text.items():
            sorts = set(known)
            for place, value in enumerate(rows[name].tolist()):
                sorts.update([] if pd.isna(value) else [isinstance(value, str)])
                if len(sorts) > 1:
                    point, number, seed = (rows[each].iloc[place] for each in RUN_COLUMNS)
                    other = "numbers" if isinstance(value, str) else "text"
                    error = AgentError(
                        f"The reporter {name} returned {value!r} in {self.runs.noun} {number} of "
                        f"point {point} (rng={seed}), but {other} in others. A column holds one "
                        "type of value, numbers or text: return None where there is no value."
                    )
                    rows = rows.iloc[:place].infer_objects()
                    break
        return rows, error

    def add(self, rows: pd.DataFrame, keep: bool = False) -> None:
        """Counts those of the rows that are new and within the scenario's number of tournaments."""
        rows = with_starting_kinds(rows)
        if keep:
            self._rows.append(rows)
        for name, sorts in self._are_text.items():
            before = len(sorts)
            sorts.update(isinstance(value, str) for value in rows[name].dropna().tolist())
            if before < len(sorts) == 2:  # Only release 1.0.0 stored such rows.
                logging.getLogger("pokerlab").warning(
                    f"The column {name} has both numbers and text. Its mean leaves the text out."
                )
        points, numbers = rows["point"].to_numpy(), rows["tournament"].to_numpy()
        new = numbers < self.scenario.tournaments
        new[new] = ~self.is_done[points[new], numbers[new]]
        self.is_done[points[new], numbers[new]] = True
        for point in np.unique(points[new]).tolist():
            chosen = new & (points == point)
            some = rows if chosen.all() else rows[chosen]
            self.points[point] = self.points[point].with_rows(some)


def load(folder: str | Path) -> Results:
    """Reads the results in a folder, finished or not. It runs none of the code stored there.

    Args:
        folder: The folder that a run was given as `out`.

    Returns:
        The `Results` so far.

    Example:
        >>> from pokerlab.scenarios import run
        >>> _ = run({"players": 4, "tournaments": 5}, seed=1, out="five", workers=1)
        >>> load("five").tournaments
        5
    """
    stored = Folder(Path(folder))
    manifest = stored.manifest()
    scenario = stored_scenario(manifest, stored.path)
    results = Results(with_stored_limit(scenario, manifest), manifest["seed"], manifest["points"])
    results.folder = stored
    for rows in stored.rows():
        results.add(rows)
    if results.lacks_starting_kinds:
        logging.getLogger("pokerlab").warning(LACKS_STARTING_KINDS)
    return results


def load_table(folder: str | Path) -> pd.DataFrame:
    """Reads a results folder as a tidy table.

    Args:
        folder: The folder that a run was given as `out`.

    Returns:
        A pandas `DataFrame` with a row for each tournament.

    Example:
        >>> from pokerlab.scenarios import run
        >>> _ = run({"players": 4, "tournaments": 3}, seed=1, out="three", workers=1)
        >>> load_table("three")["tournament"].tolist()
        [0, 1, 2]
    """
    return load(folder).table


def _with_ends(estimates: dict[str, Estimate]) -> dict[str, float]:
    """Returns three columns for each estimate: its value, and its `_low` and `_high` ends."""
    return {
        name + end: number
        for name, estimate in estimates.items()
        for end, number in zip(("", "_low", "_high"), estimate, strict=True)
    }
