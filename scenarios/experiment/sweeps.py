"""Plays every point of a scenario many times, on all cores, without ever losing work."""

import logging
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pokerlab.abm.models.registry import runs_of
from pokerlab.abm.models.runs import Request, Runs
from pokerlab.scenarios.experiment import manifest
from pokerlab.scenarios.experiment.folder import Folder
from pokerlab.scenarios.experiment.results import PLACE, Results
from pokerlab.scenarios.experiment.scenario import ExperimentSetup, Scenario
from pokerlab.scenarios.experiment.seeds import tournament_seed
from pokerlab.scenarios.play.progress import Progress, reporting
from pokerlab.scenarios.play.workers import run_tasks, seed_or_new, worker_count


def run(
    scenario: str | Path | Mapping[str, Any] | Scenario,
    values: Mapping[str, Any] | None = None,
    *,
    seed: int | None = None,
    out: str | Path | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | bool | None = None,
) -> Results:
    """Plays a scenario: a built-in name, a TOML file, or a dictionary with the same keys.

    Args:
        values: Dotted keys to change, as `--set` does.
        out: A folder to keep the results in as they finish. The same call again resumes.
        scheduler: The address of a Dask scheduler, whose workers then play.
        progress: True shows a bar. A function is called with the tournaments done and their total.
    """
    changes = dict(values or {}) | ({} if seed is None else {"seed": seed})
    sweep = Sweep(Scenario.load(scenario).with_values(changes))
    return sweep.run(out=out, workers=workers, scheduler=scheduler, progress=progress)


class Task(NamedTuple):
    point: int
    tournaments: list[int]


class Sweep:
    """Checks every point when it is made. `results` fill in while it runs."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        own_keys, reporters = list(ExperimentSetup.model_fields), scenario.reporters
        self._runs = runs_of(scenario.model).for_sweep(
            [
                Request(settings, reporters, scenario.tournaments, [*PLACE, *swept], own_keys)
                for swept, settings in scenario.points
            ]
        )
        # What each point comes to, as the manifest records it.
        self._points = [
            manifest.as_json(
                {"parameters": point.parameters, "kinds": runs.kinds, "settings": runs.describe()}
            )
            for point, runs in zip(scenario.points, self._runs, strict=True)
        ]
        self.results = Results(scenario, seed_or_new(scenario.seed), self._points)

    @property
    def defaults(self) -> list[dict[str, Any]]:
        """For each point: the value that each setting has if nobody sets it."""
        return [manifest.as_json(runs.defaults()) for runs in self._runs]

    def run(
        self,
        *,
        out: str | Path | None = None,
        workers: int | None = None,
        scheduler: str | None = None,
        progress: Progress | bool | None = None,
        keep_rows: bool = True,
    ) -> Results:
        """Without `out` and `keep_rows`, the results have sums but no `table`."""
        workers, results = worker_count(workers), self.results
        folder = None if out is None else Folder(Path(out))
        if folder:
            wanted = manifest.describe(self.scenario, results.seed, self._points, self.defaults)
            folder.refuse_another(wanted)
        compiled = all([runs.compile() for runs in self._runs])  # noqa: C419, as each must compile
        for notice in dict.fromkeys(each for runs in self._runs for each in runs.notices()):
            logging.getLogger("pokerlab").warning(notice)

        with ExitStack() as stack:
            if folder:
                results.seed = stack.enter_context(folder.writing(wanted, results))
                results.folder = folder
                for rows in folder.parts(set_damaged_aside=True):
                    results.add(rows)
            job = _Job(self._runs, results.cells, results.seed)
            tasks = self._tasks(workers)
            batches = run_tasks(job, tasks, workers, compiled=compiled, scheduler=scheduler)
            total = len(self._runs) * self.scenario.tournaments
            report = stack.enter_context(reporting(progress, f"{results.runs.noun.capitalize()}s"))
            report(results.tournaments, total)
            for rows, seconds in stack.enter_context(closing(batches)):
                if folder:
                    folder.add(rows, seconds)
                results.add(rows, keep=keep_rows and not folder)
                report(results.tournaments, total)
        return results

    def _tasks(self, workers: int) -> Iterator[Task]:
        """A batch from each point in turn, so curves fill in evenly and the time left is true."""
        fair_share = -(-len(self._runs) * self.scenario.tournaments // (4 * workers))
        queues = [
            _batches(point, self.results.is_done[point], min(runs.batch, fair_share))
            for point, runs in enumerate(self._runs)
        ]
        while queues:
            tasks = [next(queue, None) for queue in queues]
            queues = [queue for queue, task in zip(queues, tasks, strict=True) if task]
            yield from filter(None, tasks)


def _batches(point: int, is_done: NDArray[np.bool_], size: int) -> Iterator[Task]:
    for start in range(0, len(is_done), size):
        if missing := (start + np.flatnonzero(~is_done[start : start + size])).tolist():
            yield Task(point, missing)


@dataclass
class _Job:
    runs: Sequence[Runs]
    cells: list[dict[str, Any]]
    seed: int

    def __call__(self, task: Task) -> tuple[pd.DataFrame, float]:
        """The rows, and the seconds that they took."""
        began = time.perf_counter()
        seeds = [tournament_seed(self.seed, task.point, number) for number in task.tournaments]
        swept = self.cells[task.point]
        columns = {"point": task.point, **swept, "tournament": task.tournaments, "seed": seeds}
        outcome = self.runs[task.point](seeds)
        return pd.DataFrame(columns | outcome | columns), time.perf_counter() - began
