"""Plays every point of a scenario many times, on all cores, without ever losing work."""

import logging
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing
from dataclasses import dataclass
from functools import cached_property
from itertools import starmap
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pokerlab.abm.engine import idle_tilts
from pokerlab.abm.kinds.data_files import Reads
from pokerlab.abm.models.registry import runs_of
from pokerlab.abm.models.runs import Runs
from pokerlab.abm.values.errors import AgentError
from pokerlab.scenarios.experiment import manifest
from pokerlab.scenarios.experiment.copies import Read
from pokerlab.scenarios.experiment.folder import Folder
from pokerlab.scenarios.experiment.keys import flattened
from pokerlab.scenarios.experiment.point_result import RUN_COLUMNS
from pokerlab.scenarios.experiment.replays import ReplaySample
from pokerlab.scenarios.experiment.results import Results
from pokerlab.scenarios.experiment.scenario import OWN_KEYS, Point, Scenario
from pokerlab.scenarios.experiment.seeds import tournament_seed
from pokerlab.scenarios.experiment.stored_scenario import with_stored_limit
from pokerlab.scenarios.parallel.progress import Progress, reporting
from pokerlab.scenarios.parallel.workers import run_tasks, seed_or_new, worker_count

ScenarioSource = str | Path | Mapping[str, Any] | Scenario
Changes = Mapping[str, Any] | pd.DataFrame | None


def run(
    scenario: ScenarioSource,
    values: Changes = None,
    *,
    seed: int | None = None,
    out: str | Path | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | bool | None = None,
) -> Results:
    """Plays every point of a scenario many times, as `pokerlab run` does.

    Args:
        scenario: A built-in name, a TOML file, a dictionary with the same keys, or a `Scenario`.
        values: Dotted keys to change, as `--set` does, or a DataFrame with a row for each point.
        seed: The number that decides all the luck. By default it is the scenario's, or that of a
            folder that is resumed, or else one is drawn.
        out: A folder to keep the results in as they finish. The same call again resumes. By default
            nothing is written.
        workers: How many play at once. By default, one for each core. It changes no result.
        scheduler: The address of a Dask scheduler, whose workers then play.
        progress: True for a bar, or a function of the tournaments done and their total.

    Returns:
        The `Results`.

    Example:
        >>> results = run({"players": 8, "tournaments": 10}, {"stack": 500}, seed=1, workers=1)
        >>> sum(results.points[0].champions.values())
        10
    """
    sweep = Sweep.of(scenario, values, seed)
    return sweep.run(out=out, workers=workers, scheduler=scheduler, progress=progress)


class Batch(NamedTuple):
    point: int
    tournaments: list[int]


class Sweep:
    """A scenario whose points have been checked, ready to play. `results` fills in as it runs."""

    def __init__(self, scenario: Scenario) -> None:
        self._set_up(scenario)

    def _set_up(self, scenario: Scenario) -> None:
        self.scenario = scenario
        model, reporters = runs_of(scenario.model), scenario.reporters
        swept = [*scenario.listed_keys, *scenario.sweep]
        with idle_tilts() as self._idle_tilts:
            self._runs = [
                model(settings, reporters, [*RUN_COLUMNS, *swept], OWN_KEYS)
                for _, settings in scenario.points
            ]
        # What each point comes to, as the manifest records it.
        self._points = [
            manifest.as_json(
                {
                    "parameters": _filled(point, runs, swept),
                    "kinds": runs.kinds,
                    "settings": runs.describe(),
                }
            )
            for point, runs in zip(scenario.points, self._runs, strict=True)
        ]
        self.results = Results(scenario, seed_or_new(scenario.seed), self._points)

    @classmethod
    def of(cls, source: ScenarioSource, values: Changes, seed: object) -> Self:
        """Makes the sweep of a scenario, with some of its keys changed."""
        if isinstance(values, pd.DataFrame):
            values = {"points": values}
        changes = dict(values or {}) | ({} if seed is None else {"seed": seed})
        return cls(Scenario.load(source).with_values(changes))

    @property
    def defaults(self) -> list[dict[str, Any]]:
        """For each point, the value that each setting has if nobody sets it."""
        return [manifest.as_json(runs.defaults()) for runs in self._runs]

    def refuse_idle_tilt(self) -> None:
        """Refuses a tilt that can do nothing at any point."""
        tilted = sum(bool(point["settings"].get("tilt")) for point in self._points)
        if self._idle_tilts and len(self._idle_tilts) >= tilted:
            raise self._idle_tilts[0]

    def run(
        self,
        *,
        out: str | Path | None = None,
        workers: int | None = None,
        scheduler: str | None = None,
        progress: Progress | bool | None = None,
        keep_rows: bool = True,
    ) -> Results:
        """Plays what is missing. Without `out` or `keep_rows`, the results have no `table`."""
        folder = None if out is None else Folder(Path(out))
        stored = folder.stored() if folder else None
        if stored and (as_played := with_stored_limit(self.scenario, stored)) is not self.scenario:
            logging.getLogger("pokerlab").warning(f"{out} goes on with its max_raises = 1.")
            self._set_up(as_played)
        workers, results, wanted = worker_count(workers), self.results, None
        if folder:
            wanted = manifest.wanted_by(
                self.scenario, results.seed, self._points, self.defaults, stored
            )
            stored = folder.refuse_another(wanted)
        if not stored:
            self.refuse_idle_tilt()
        compiled = self._is_compiled
        if any(runs.is_interactive for runs in self._runs):  # A debugger needs the terminal.
            workers, progress = 1, None
        for notice in dict.fromkeys(each for runs in self._runs for each in runs.notices()):
            logging.getLogger("pokerlab").warning(notice)

        def play(tasks: Iterable[Batch]) -> closing[Generator[_PlayedBatch, None, None]]:
            job = _BatchJob(
                self._runs, results.cells, results.seed, wanted.copies.reads if wanted else []
            )
            return closing(run_tasks(job, tasks, workers, compiled=compiled, scheduler=scheduler))

        with ExitStack() as stack:
            report = stack.enter_context(reporting(progress, f"{results.runs.noun.capitalize()}s"))
            if folder and wanted:
                stack.enter_context(folder.locked())
                # Again, now that no other run can change it.
                if stored := folder.refuse_another(wanted):
                    results.seed = stored["seed"]
                    results.use_stored_parameters(stored["points"])
                    self._resume(folder, stored, play)
            for point, runs in enumerate(self._runs):
                numbers = range(self.scenario.tournaments)
                runs.check(tournament_seed(results.seed, point, number) for number in numbers)
            if folder and wanted:
                stack.enter_context(folder.writing(wanted, lambda: results.summary))
                results.folder = folder
            report(results.tournaments, results.is_done.size)
            for batch in stack.enter_context(play(self._tasks(workers))):
                rows, error = results.rows_of_one_type(batch.rows)
                if folder and wanted and len(rows):
                    folder.store_files(wanted.copies.data(batch.read))
                    folder.add(rows, batch.seconds)
                results.add(rows, keep=keep_rows and not folder)
                if error:
                    kept = f" The rows before it are in {folder.path}." if folder else ""
                    raise AgentError(f"{error}{kept}")
                report(results.tournaments, results.is_done.size)
        return results

    @cached_property
    def _is_compiled(self) -> bool:
        """Compiles what it can, and says whether that was everything."""
        runs_of(self.scenario.model).join(self._runs)
        return all([runs.compile() for runs in self._runs])  # noqa: C419, as each must compile

    def _resume(
        self,
        folder: Folder,
        stored: Mapping[str, Any],
        play: Callable[[Iterable[Batch]], AbstractContextManager[Iterable["_PlayedBatch"]]],
    ) -> None:
        """Counts the stored rows, and refuses them if they are not what would be played now."""
        sample = ReplaySample()
        for part in folder.parts(resuming=True):
            sample.add(part, is_doubtful=not part.is_marked and "unmarked_parts" not in stored)
            self.results.add(part.rows)
        has_own_code = bool(stored["files"]) or any(map(_has_plug_in, self._points, self.defaults))
        again = sample.tournaments(has_own_code and not self.results.is_done.all())
        if again:
            with play(starmap(Batch, again.items())) as batches:
                played = pd.concat(batch.rows for batch in batches)
            sample.refuse_if_unlike(played, folder.path, has_own_code)

    def _tasks(self, workers: int) -> Iterator[Batch]:
        """Yields a batch of each point in turn, so that the curves fill in evenly."""
        fair_share = -(-len(self._runs) * self.scenario.tournaments // (4 * workers))
        queues = [
            _batches(point, self.results.is_done[point], min(runs.batch, fair_share))
            for point, runs in enumerate(self._runs)
        ]
        while queues:
            tasks = [next(queue, None) for queue in queues]
            queues = [queue for queue, task in zip(queues, tasks, strict=True) if task]
            yield from filter(None, tasks)


def _batches(point: int, is_done: NDArray[np.bool_], size: int) -> Iterator[Batch]:
    for start in range(0, len(is_done), size):
        if missing := (start + np.flatnonzero(~is_done[start : start + size])).tolist():
            yield Batch(point, missing)


def _has_plug_in(point: Mapping[str, Any], defaults: Mapping[str, Any]) -> bool:
    """Whether an agent of another package plays there. Only built-in ones list their defaults."""
    return bool(point["settings"].get("agents", {}).keys() - defaults.get("agents", {}).keys())


def _filled(point: Point, runs: Runs, swept: Iterable[str]) -> dict[str, Any]:
    """Returns a point's value of each swept key, with the default for one that it leaves out."""
    if point.parameters.keys() >= set(swept):
        return {name: point.parameters[name] for name in swept}
    settings = {"population": runs.population} | point.settings
    known = flattened(runs.describe()) | flattened(settings) | point.parameters
    return {name: known.get(name, 0 if name.startswith("population.") else None) for name in swept}


class _PlayedBatch(NamedTuple):
    rows: pd.DataFrame
    seconds: float
    read: Read  # by users' code, in the process that played


@dataclass
class _BatchJob:
    runs: Sequence[Runs]
    cells: list[dict[str, Any]]
    seed: int
    reads: list[Reads]

    def __call__(self, task: Batch) -> _PlayedBatch:
        began = time.perf_counter()
        seeds = [tournament_seed(self.seed, task.point, number) for number in task.tournaments]
        swept = self.cells[task.point]
        columns = {"point": task.point, **swept, "tournament": task.tournaments, "seed": seeds}
        with idle_tilts():
            outcome = self.runs[task.point](seeds)
        rows = pd.DataFrame(columns | outcome | columns)
        return _PlayedBatch(rows, time.perf_counter() - began, [each.files for each in self.reads])
