"""The results of a sweep: sums for each point, and a row for each tournament."""

import copy
import logging
import math
import re
from collections.abc import Collection
from contextlib import AbstractContextManager, chdir, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pokerlab.abm.engine import idle_tilts
from pokerlab.abm.models.registry import runs_of
from pokerlab.abm.models.runs import CHAMPION_COLUMNS, Runs
from pokerlab.abm.rules.version import RULES_VERSION
from pokerlab.abm.values.display import facts_html
from pokerlab.abm.values.errors import AgentError, InputError, unknown
from pokerlab.abm.values.reading import unclear_comma
from pokerlab.scenarios.experiment.copies import Copies, changed, shown
from pokerlab.scenarios.experiment.folder import Folder
from pokerlab.scenarios.experiment.indexes import measured_curves
from pokerlab.scenarios.experiment.keys import spelled
from pokerlab.scenarios.experiment.manifest import cells_of
from pokerlab.scenarios.experiment.scenario import Scenario, map_files
from pokerlab.scenarios.experiment.seeds import tournament_seed
from pokerlab.scenarios.measures.statistics import Estimate, Moments, clipped, proportion

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_POINTS_SHOWN = 30
_INDEX = "skill_index"
_FINAL, _STARTING = CHAMPION_COLUMNS
LACKS_STARTING_KINDS = (
    "This folder has rows from before 2.0.0, which lack champion_starting_kind. So where players "
    "changed kind it has no champions or skill index by starting kind, but only by final kind. "
    "Run its scenario into a new folder with the same seed to get them."
)
RUN_COLUMNS = ("point", "tournament", "seed")  # the columns that say which run a row is


@dataclass
class PointResult:
    parameters: dict[str, Any]  # the swept keys, and their values here
    settings: dict[str, Any]  # every parameter, defaults included
    champions: dict[str, int]  # by the champion's kind at the end
    champions_by_starting_kind: dict[str, int] | None  # None if an older folder lacks them
    tournaments: int = 0
    _moments: dict[str, Moments] = field(default_factory=dict, repr=False)
    _runs: type[Runs] = field(default=Runs, repr=False)  # type: ignore[type-abstract]
    _reporters: Collection[str] = field(default=(), repr=False)  # whose bounds nobody knows

    def champion_rate(self, kind: str) -> Estimate:
        """Returns how often the champion was of this `kind` at the end, as Javarone counts."""
        if kind not in self.champions:
            raise unknown("kind", kind, self.champions)
        return proportion(self.champions[kind], self.tournaments)

    def champion_rate_by_starting_kind(self, kind: str) -> Estimate:
        """Returns how often the champion had entered as this `kind`, or NaN if that is unknown."""
        if kind not in self.champions:
            raise unknown("kind", kind, self.champions)
        if self.champions_by_starting_kind is None:
            return Estimate(math.nan, math.nan, math.nan)
        return proportion(self.champions_by_starting_kind.get(kind, 0), self.tournaments)

    @property
    def counts_differ(self) -> bool:
        """Whether the champions by final kind are not simply those by starting kind."""
        return self.champions != self.champions_by_starting_kind

    def mean(self, column: str) -> Estimate:
        """Returns the mean of a `column` of numbers, such as "transitions" or a reporter's."""
        if self.tournaments and column not in self._moments:
            raise unknown("column", column, self._moments)
        mean = self._moments.get(column, Moments()).mean()
        if column in self._reporters:
            return mean
        return clipped(mean, *self._runs.bounds(column, self.settings["players"]))

    @property
    def transitions(self) -> Estimate:
        return self.mean("transitions")

    @property
    def means(self) -> dict[str, Estimate]:
        """Of every column of numbers."""
        return {name: self.mean(name) for name, each in self._moments.items() if each.count}

    def total(self, column: str) -> float:
        return float(self._moments.get(column, Moments()).total)

    def _with(self, rows: pd.DataFrame) -> "PointResult":
        """A new one, so that another thread never sees half a batch."""
        new = replace(self, tournaments=self.tournaments + len(rows))
        if self.champions:
            new.champions = _counted(self.champions, rows[_FINAL])
            known, starting = self.champions_by_starting_kind, rows[_STARTING]
            new.champions_by_starting_kind = (
                _counted(known, starting) if known and starting.isin(known).all() else None
            )
        new._moments = {name: copy.copy(each) for name, each in self._moments.items()}
        labels = (*RUN_COLUMNS, *self.parameters, *(CHAMPION_COLUMNS if self.champions else ()))
        for name, column in rows.items():
            if name not in labels:
                if column.dtype == object:  # bools with gaps
                    column = column.map(lambda x: np.nan if isinstance(x, str) else x).astype(float)
                if column.dtype.kind in "biuf":
                    new._moments.setdefault(str(name), Moments()).add(column.to_numpy())
        return new


def _counted(champions: dict[str, int], kinds: "pd.Series[str]") -> dict[str, int]:
    """A champion may have been given a kind that nobody entered as."""
    more = kinds.value_counts()
    known = [*champions, *sorted(map(str, more.index))]
    return {kind: champions.get(kind, 0) + int(more.get(kind, 0)) for kind in known}


def _with_starting_kinds(rows: pd.DataFrame) -> pd.DataFrame:
    """Rows from before 2.0.0 lack them. Where nobody changed kind, they are the final kinds."""
    if _STARTING in rows or not {_FINAL, "transitions"} <= set(rows):
        return rows
    return rows.assign(**{_STARTING: rows[_FINAL].where(rows["transitions"] == 0)})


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
        """What the scenario's model says of its rows."""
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
        parts = list(map(_with_starting_kinds, self.folder.rows())) if self.folder else self._rows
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
        """Of a sweep over one kind's density: a row for each setting of the other swept keys."""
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
        _refuse_changed(self.folder)
        settings = map_files(settings, lambda file: str(Path(file).expanduser().resolve()))
        manifest = self.folder.manifest()
        with _in_working_folder(self.scenario, self.folder):
            copies = Copies(self.scenario, manifest)  # It loads the files of every point.
            model = self.runs.open(given | settings, seed)
        if name := changed(manifest, copies.code()) or _other_data(manifest, copies):
            raise InputError(f"{shown(name)} is not the file that the sweep was played with.")
        return model

    def spell_as(self, points: list[dict[str, Any]]) -> None:
        """Takes the swept values as a folder wrote them, so that new rows are like the stored
        ones. The same file may go by another path by now."""
        for point, stored in zip(self.points, points, strict=True):
            point.parameters = stored["parameters"]
        self.cells = cells_of([point.parameters for point in self.points])

    def until_mixed(self, rows: pd.DataFrame) -> tuple[pd.DataFrame, AgentError | None]:
        """The rows before a reporter first changes between numbers and text, and the error then."""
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
        """Counts the rows that are wanted and new."""
        rows = _with_starting_kinds(rows)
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
            self.points[point] = self.points[point]._with(rows if chosen.all() else rows[chosen])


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
    """Three columns for each."""
    return {
        name + end: number
        for name, estimate in estimates.items()
        for end, number in zip(("", "_low", "_high"), estimate, strict=True)
    }


def stored_scenario(manifest: dict[str, Any], folder: Path) -> Scenario:
    """The scenario of a folder, as it was written."""
    values = manifest["scenario"] | {name: manifest[name] for name in ("seed", "tournaments")}
    return Scenario(_as_it_was_read(values), folder, manifest["name"])


def with_stored_limit(scenario: Scenario, manifest: dict[str, Any]) -> Scenario:
    """Before 2.0.0 several streets had one raise each by default. A folder of then keeps that."""
    stored = [point["settings"] for point in manifest["points"]]
    limited = [n for n, s in enumerate(stored) if s.get("streets", 1) > 1 == s.get("max_raises")]
    if not limited or "max_raises" in scenario.values:
        return scenario
    written = stored_scenario(manifest, scenario.folder).points
    if all("max_raises" in written[number].settings for number in limited):
        return scenario
    return Scenario(scenario.values | {"max_raises": 1}, scenario.folder, scenario.name)


def _as_it_was_read(value: Any) -> Any:
    """Release 1.0.0 took every comma for a separator, where we would now ask."""
    if isinstance(value, dict):
        return {_as_it_was_read(name): _as_it_was_read(item) for name, item in value.items()}
    if isinstance(value, list):
        return list(map(_as_it_was_read, value))
    is_unclear = isinstance(value, str) and unclear_comma(value, are_levels=True)
    return re.sub(r"(?<=\d),(?=\d)", ", ", value) if is_unclear else value


def _in_working_folder(scenario: Scenario, folder: Folder) -> AbstractContextManager[None]:
    """Where the folder's copy of the code, if it opens a bare "table.npy", finds that file's."""
    manifest = folder.manifest()
    place = manifest.get("working_folder")
    has_data = not all(name.endswith(".py") for name in manifest["files"])
    is_copy = scenario.folder == folder.path.resolve()
    if place and has_data and is_copy and (folder.path / place).is_dir():
        return chdir(folder.path / place)
    return nullcontext()


def _other_data(manifest: dict[str, Any], copies: Copies) -> str | None:
    """By its last name, because even a copy of the code may give an original's whole path."""
    known = manifest["files"] | manifest.get("outside_files", {})
    for file in (file for reads in copies.reads for file in reads.files):
        digests = [each for name, each in known.items() if Path(name).name == file.path.name]
        if digests and file.digest not in digests:
            return str(file.path)
    return None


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
