"""Plays duels, each of which is many separate matches between two kinds."""

import time
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from pokerlab.abm.engine import Lineup, MatchSetup, Pairing, Referee, check_series, play_series
from pokerlab.abm.rules.record import Ending
from pokerlab.abm.values.display import facts_html
from pokerlab.abm.values.reading import Whole, checked
from pokerlab.scenarios.measures.statistics import Estimate, Moments, proportion
from pokerlab.scenarios.parallel.progress import Progress, reporting
from pokerlab.scenarios.parallel.workers import run_tasks, seed_or_new, worker_count

MAX_MATCHES = 10**9
_MATCHES = Annotated[Whole, Field(ge=1, le=MAX_MATCHES)]


@dataclass
class Duel:
    """The outcome of `duel`. Wins and rates are the first kind's, and rates are of all matches.

    Example:
        >>> result = duel("rational", "random", matches=100, seed=1, workers=1)
        >>> result.kinds, result.win_rate.value == result.wins / 100
        (('rational', 'random'), True)
    """

    kinds: tuple[str, str]
    seed: int
    matches: int = 0
    wins: int = 0
    wins_without_tilt: int = 0
    tilts: int = 0  # matches in which the first kind tilted
    opponent_tilts: int = 0
    hand_limit_matches: int = 0
    winners: Counter[str] = field(default_factory=Counter)  # by their kind at the end of the match
    seconds: float = field(default=0.0, compare=False)  # of play, without start-up
    _hands: Moments = field(default_factory=Moments, repr=False)

    def _repr_html_(self) -> str:
        first, second = self.kinds
        facts = {f"{first} wins": f"{self.win_rate:.2%}"}
        if self.tilts:
            facts[f"{first} tilts"] = f"{self.tilt_rate:.2%}"
        facts["hands a match"] = f"{self.hands_per_match:,.1f}"
        title = f"{first} against {second}: {self.matches:,} matches, seed {self.seed}"
        return facts_html(f"{title}, 95% intervals", facts)

    @property
    def hands(self) -> int:
        return int(self._hands.total)

    @property
    def hands_per_match(self) -> Estimate:
        return self._hands.mean()

    @property
    def win_rate(self) -> Estimate:
        return proportion(self.wins, self.matches)

    @property
    def win_without_tilt_rate(self) -> Estimate:
        """The share of the matches that the first kind won without having tilted."""
        return proportion(self.wins_without_tilt, self.matches)

    @property
    def tilt_rate(self) -> Estimate:
        """The share of the matches in which the first kind tilted."""
        return proportion(self.tilts, self.matches)


def duel(
    first: object,
    second: object,
    *,
    matches: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    progress: Progress | bool | None = None,
    **settings: Any,
) -> Duel:
    """Plays matches between two agents. A player who remembers starts each match afresh.

    Args:
        first: An agent: a name such as "rational:limp=false", "FILE.py:NAME", a function or a
            class.
        second: Its opponent, given in the same way.
        matches: How many are played: by default 100,000, or 1,000 with an interpreted agent.
        seed: The number that decides all the luck. By default one is drawn, and kept in the result.
        workers: How many play at once. By default, one for each core. It changes no result.
        progress: True for a bar, or a function of the work done and its total. By default nothing
            is shown.
        **settings: The keys of a match, such as `game`, `stack`, `blinds` and `tilt`.

    Returns:
        A `Duel`, whose `win_rate` is that of `first`.

    Example:
        >>> duel("rational", "random", matches=1000, seed=1, workers=1).win_rate.low > 0.5
        True
    """
    lineup = Lineup(MatchSetup(**settings), [first, second])
    return play_duels(lineup, [first_pairing(lineup, seed)], matches, workers, progress)[0]


def first_pairing(lineup: Lineup, seed: int | None) -> Pairing:
    return Pairing(lineup.entrants[0], lineup.entrants[1], seed_or_new(seed))


def play_duels(
    lineup: Lineup,
    pairings: Sequence[Pairing],
    matches: int | None = None,
    workers: int | None = None,
    progress: Progress | bool | None = None,
) -> list[Duel]:
    """Plays a duel for each pairing, with one pool of workers for all of them."""
    if matches is not None:
        matches = checked("matches", matches, _MATCHES)
    job = _Job(Referee(lineup, matches or 0), pairings)
    fast = [bool(job.referee.runs_compiled[[first, second]].all()) for first, second, _ in pairings]
    counts = [matches or (100_000 if is_compiled else 1000) for is_compiled in fast]
    for pairing, count in zip(pairings, counts, strict=True):
        check_series(lineup, pairing, count)
    # A larger task wastes less time in Python, but every worker needs several.
    compiled_size = min(max(sum(counts) // (8 * worker_count(workers)), 5000), 50_000)
    sizes = [compiled_size if is_fast else 50 for is_fast in fast]
    tasks = (
        (number, range(start, min(start + size, count)))
        for number, (count, size) in enumerate(zip(counts, sizes, strict=True))
        for start in range(0, count, size)
    )

    duels = [Duel((lineup.labels[a], lineup.labels[b]), seed) for a, b, seed in pairings]
    began: dict[int, float] = {}
    if job.referee.is_interactive:  # A debugger needs this process, and the terminal to itself.
        workers, progress = 1, None
    batches = run_tasks(job, tasks, workers, compiled=all(fast))
    with reporting(progress, "Matches") as report, closing(batches):
        for batch in batches:
            result = duels[batch.number]
            _add(result, batch, lineup.labels)
            began[batch.number] = min(began.get(batch.number, batch.began), batch.began)
            result.seconds = max(result.seconds, batch.ended - began[batch.number])
            report(sum(each.matches for each in duels), sum(counts))
    return duels


class _Batch(NamedTuple):
    """Some matches of the duel with this number. Each array has an item for each match."""

    number: int
    won: NDArray[np.bool_]
    tilted: NDArray[np.bool_]  # with a column for each seat
    winner_kinds: NDArray[np.int16]
    hands: NDArray[np.int32]
    at_hand_limit: NDArray[np.bool_]
    began: float
    ended: float


def _add(result: Duel, batch: _Batch, labels: list[str]) -> None:
    result.matches += len(batch.won)
    result.wins += int(batch.won.sum())
    result.wins_without_tilt += int((batch.won & ~batch.tilted[:, 0]).sum())
    result.tilts += int(batch.tilted[:, 0].sum())
    result.opponent_tilts += int(batch.tilted[:, 1].sum())
    result.hand_limit_matches += int(batch.at_hand_limit.sum())
    result.winners += dict(zip(labels, np.bincount(batch.winner_kinds).tolist(), strict=False))
    result._hands.add(batch.hands)


@dataclass
class _Job:
    referee: Referee
    pairings: Sequence[Pairing]

    def __call__(self, task: tuple[int, range]) -> _Batch:
        number, numbers = task
        began = time.time()
        matches = play_series(self.referee, self.pairings[number], numbers)
        won, kinds = matches["winner"] == 0, matches["kinds"]
        return _Batch(
            number=number,
            won=won,
            tilted=matches["changed_at"] > 0,
            winner_kinds=np.where(won, kinds[:, 0], kinds[:, 1]),
            hands=matches["hands"].copy(),
            at_hand_limit=matches["ending"] == Ending.HAND_LIMIT,
            began=began,
            ended=time.time(),
        )
