"""Many seasons of one set-up, for the questions that a single season cannot answer."""

from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, TypeVar

from pydantic import Field

from pokerlab.abm.engine import derive
from pokerlab.abm.models.season.runs import SeasonRuns
from pokerlab.abm.values.errors import unknown
from pokerlab.abm.values.reading import MAX_SEED, Whole, checked
from pokerlab.scenarios.parallel.progress import Progress, reporting
from pokerlab.scenarios.parallel.workers import run_tasks, seed_or_new

T = TypeVar("T")

MAX_SEASONS = 10_000
_SEASONS = Annotated[Whole, Field(ge=2, le=MAX_SEASONS)]


@dataclass(frozen=True)
class Seasons:
    """A number of seasons that are ready to play, for a question about the kind `own`."""

    runs: SeasonRuns
    own: int
    count: int
    seed: int

    @classmethod
    def of(cls, kind: object, count: object, seed: object, keys: Mapping[str, Any]) -> "Seasons":
        """Checks the arguments. By default the kind is the first of the population."""
        number = checked("seasons", count, _SEASONS)
        runs = SeasonRuns(dict(keys), other_keys=("seasons", "seed", "workers"))
        named = {runs.roster.labels[own]: own for own in runs.roster.entrants}
        label = next(iter(named)) if kind is None else str(getattr(kind, "__name__", kind))
        if label not in named:
            raise unknown("kind of the population", label, named)
        return cls(runs, named[label], number, seed_or_new(seed))

    @property
    def kind(self) -> str:
        return self.runs.roster.labels[self.own]

    def play(
        self,
        measure: Callable[[SeasonRuns, int, int], T],
        workers: int | None,
        progress: Progress | bool | None,
    ) -> list[T]:
        """Returns what `measure(runs, own, seed)` finds for each season, in order."""
        seeds = [derive(self.seed, number) & MAX_SEED for number in range(self.count)]
        self.runs.check(seeds)
        job, found = partial(_measured, measure, self.runs, self.own), {}
        workers = 1 if self.runs.is_interactive else workers
        tasks = run_tasks(job, seeds, workers, compiled=self.runs.is_compiled)
        with reporting(progress, "Seasons") as report, closing(tasks):
            for seed, result in tasks:
                found[seed] = result
                report(len(found), self.count)
        return [found[seed] for seed in seeds]


def _measured(
    measure: Callable[[SeasonRuns, int, int], T], runs: SeasonRuns, own: int, seed: int
) -> tuple[int, T]:
    return seed, measure(runs, own, seed)
