"""Measures the skill index from whole tournaments, where one match's odds do not predict them.

Each tournament has a density of its own, and together they cover every density evenly. So the
share of them that a kind wins is the area under its curve, with no error from a grid.
"""

from contextlib import closing
from copy import copy
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from pokerlab.abm.engine import derive
from pokerlab.abm.models.base.runs import FieldRuns
from pokerlab.abm.models.runs import CHAMPION_COLUMNS
from pokerlab.abm.models.tournament.runs import TournamentRuns
from pokerlab.abm.values.arrays import Bools, Ints
from pokerlab.abm.values.reading import MAX_SEED, Whole, checked
from pokerlab.scenarios.contests.duels import Duel
from pokerlab.scenarios.measures.skill_index import TitleCurve, sampled_curve, sampled_index
from pokerlab.scenarios.measures.statistics import Estimate
from pokerlab.scenarios.parallel.progress import Progress, reporting
from pokerlab.scenarios.parallel.workers import run_tasks

Tournaments = Annotated[Whole, Field(ge=1, le=10**6)]

_FEWEST, _MOST = 40, 4000  # tournaments, by default
_COMPILED_SEATS, _PYTHON_SEATS = 2**21, 2**15  # in all of them
_SEATS_A_TASK = 2**9
_PART = 2**40  # of the seed, past those of the duel's matches


@dataclass(frozen=True)
class Knockouts:
    """Tournaments of two kinds. Each array has an item for each, and is about the first kind."""

    duel: Duel  # of the same two, each fresh
    players: int
    counts: Ints
    won: Bools  # by a player who entered as that kind
    won_by_final_kind: Bools

    @property
    def tournaments(self) -> int:
        return len(self.counts)

    @property
    def skill_index(self) -> Estimate:
        return sampled_index(self.won, self.players)

    @property
    def skill_index_by_final_kind(self) -> Estimate:
        return sampled_index(self.won_by_final_kind, self.players)

    @property
    def curve(self) -> TitleCurve:
        return sampled_curve(self.counts, self.won, self.players)


def play_knockouts(
    duel: Duel,
    agents: tuple[object, object],
    settings: dict[str, Any],
    tournaments: int | None,
    workers: int | None,
    progress: Progress | bool | None,
) -> Knockouts:
    """Plays tournaments of two agents.

    By default their number takes a few seconds, and is at most that of the duel's matches.
    """
    runs = TournamentRuns(settings | {"population": dict.fromkeys(agents, 0.5)})
    TournamentRuns.join([runs])
    players = runs.setup.players
    if tournaments is None:
        seats = _COMPILED_SEATS if runs.compile() else _PYTHON_SEATS
        tournaments = min(max(seats // players, _FEWEST), _MOST, duel.matches)
    tournaments = checked("tournaments", tournaments, Tournaments)
    seed = derive(duel.seed, _PART) & MAX_SEED
    counts, by_final_kind, won = play_densities(runs, tournaments, seed, workers, progress)
    return Knockouts(duel, players, counts, won, by_final_kind)


def play_densities(
    runs: FieldRuns,
    tournaments: int,
    seed: int,
    workers: int | None,
    progress: Progress | bool | None,
) -> tuple[Ints, Bools, Bools]:
    """Plays tournaments whose densities of the first kind cover 0 to 1 evenly.

    It returns that kind's head count in each, whether the champion ended as that kind, and whether
    the champion entered as it.
    """
    players, is_compiled, rng = runs.setup.players, runs.compile(), np.random.default_rng(seed)
    densities = (np.arange(tournaments) + rng.random(tournaments)) / tournaments
    counts = 1 + (densities * (players - 1)).astype(np.int64)
    job = _Job(runs, counts, rng.integers(MAX_SEED, size=tournaments))
    size = max(_SEATS_A_TASK * (16 if is_compiled else 1) // players, 1)
    tasks = (slice(start, start + size) for start in range(0, tournaments, size))
    if runs.is_interactive:  # A debugger needs this process, and the terminal to itself.
        workers, progress = 1, None

    won, done = np.zeros((2, tournaments), bool), 0
    batches = run_tasks(job, tasks, workers, compiled=is_compiled)
    with reporting(progress, "Tournaments") as report, closing(batches):
        for task, titles in batches:
            won[:, task] = titles
            report(done := done + titles.shape[1], tournaments)
    return counts, won[0], won[1]


@dataclass
class _Job:
    runs: FieldRuns
    counts: Ints
    seeds: Ints

    def __call__(self, task: slice) -> tuple[slice, Bools]:
        """Plays some tournaments, and says for each of `CHAMPION_COLUMNS` if the first kind won."""
        counts, seeds, titles = self.counts[task], self.seeds[task], []
        for count in np.unique(counts).tolist():
            runs = self._with_count(count)
            runs.check(some := seeds[counts == count].tolist())
            rows = runs(some)
            titles.append([rows[name] == runs.kinds[0] for name in CHAMPION_COLUMNS])
        return task, np.hstack(titles)

    def _with_count(self, count: int) -> FieldRuns:
        """Copies the runs with another head count, since a worker cannot look agents up."""
        runs = copy(self.runs)
        roster = runs.roster = copy(runs.roster)
        roster.counts = [count, roster.setup.players - count, *roster.counts[2:]]
        if runs.needs_mesa:
            vars(runs).pop("_referees", None)  # A Mesa model takes its field from them.
        return runs
