"""Seats a few agents at one cash table, and measures what each wins, with the luck taken out."""

import math
import os
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Annotated, Any, NamedTuple

import pandas as pd
from pydantic import Field

from pokerlab.abm.engine import CashSetup, Lineup, TableReferee
from pokerlab.abm.rules.deal import MAX_SEATS
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import Whole, checked
from pokerlab.scenarios.contests.cash_sessions import CashSessions, PlayedSessions
from pokerlab.scenarios.contests.hand_histories import MAX_FILE_HANDS, write_cash_hands
from pokerlab.scenarios.files.out_files import HAND_HISTORY, check_output
from pokerlab.scenarios.measures.ratios import RatioSums
from pokerlab.scenarios.measures.statistics import Estimate, clipped
from pokerlab.scenarios.parallel.progress import Progress, reporting
from pokerlab.scenarios.parallel.workers import run_tasks, seed_or_new

MAX_HANDS = 10**10
RUN_OUTS = 16  # They leave a sixteenth of the luck of the cards still to come.

_USUAL_HANDS, _USUAL_IN_PYTHON, _USUAL_FOR_PHH = 1_000_000, 100_000, 10_000
_LONGEST_SESSION, _FEWEST_SESSIONS = 1000, 40
_HANDS_A_TASK, _HANDS_A_TASK_IN_PYTHON, _SESSIONS_A_TASK = 100_000, 10_000, 256
_HANDS = Annotated[Whole, Field(ge=1, le=MAX_HANDS)]

_MILLION = 10**6

# Each figure of a style is one of a player's counts over another.
_STYLES = {
    "vpip": ("entered", "could_enter"),
    "pfr": ("raised", "could_enter"),
    "aggression": ("later_raises", "later_moves"),
}


class CashPlayer(NamedTuple):
    """What one agent won, and how it played. Each `Estimate` has its 95% interval."""

    kind: str
    bb_per_100: Estimate  # big blinds for 100 hands, after the rake
    vpip: Estimate
    pfr: Estimate
    aggression: Estimate
    winnings: int  # the chips that it really won, with all their luck
    sd: float  # of its result in one hand, in big blinds


@dataclass
class Cash:
    """The outcome of `cash`. `players` are in the order in which the agents were given.

    Example:
        >>> result = cash("rational", "always_call", hands=200, seed=1, workers=1)
        >>> result.table["kind"].tolist(), result.hands
        (['rational', 'always_call'], 200)
    """

    seed: int
    hands: int
    session: int  # the most hands that a table played before its players started afresh
    players: list[CashPlayer]
    flop_share: float
    showdown_share: float
    mean_pot: float  # in big blinds
    rake: int  # in chips
    seconds: float = field(compare=False)  # of play, without start-up

    @property
    def table(self) -> pd.DataFrame:
        """A row for each player, with the ends of each interval as `_low` and `_high`."""
        table = pd.DataFrame({"kind": [player.kind for player in self.players]})
        for name in ("bb_per_100", *_STYLES):
            table[[name, f"{name}_low", f"{name}_high"]] = [getattr(p, name) for p in self.players]
        return table

    def _repr_html_(self) -> str:
        return f"<p>{self.hands:,} hands, seed {self.seed}</p>{self.table.to_html(index=False)}"


def cash(
    *agents: object,
    hands: int | None = None,
    duplicate: bool = True,
    share_all_ins: bool = True,
    session: int | None = None,
    phh: str | os.PathLike[str] | None = None,
    seed: int | None = None,
    workers: int | None = None,
    progress: Progress | bool | None = None,
    **settings: Any,
) -> Cash:
    """Seats 2 to 9 agents at one table, and measures their winnings and their styles.

    Args:
        agents: Names, `FILE.py:NAME`, functions or classes. One may be given several times.
        hands: How many are played in all: 1,000,000, or 100,000 with a Python player, or 10,000
            with `phh`.
        duplicate: Whether each deal is played once for each seat, so that all get the same cards.
        share_all_ins: Whether a pot that is all-in before the river counts by its chances.
        session: The hands that memories, moods and carried stacks last: 1,000, or fewer in a run
            too short for 40 sessions. Intervals come from the spread between sessions.
        phh: A `.phhs` file to write the hands to.
        seed: By default one is drawn.
        workers: By default, one for each core. It changes no result.
        progress: True for a bar, or a function of the hands played and all the hands.
        settings: Keys of a cash game, such as `stack`, `blinds`, `ante`, `rake` and `tilt`.

    Returns:
        A `Cash`, whose `players` have `bb_per_100`, `vpip`, `pfr` and `aggression`.

    Example:
        >>> result = cash("rational", "always_call", "always_call", hands=60_000, seed=1)
        >>> result.players[0].bb_per_100.low > 0
        True
    """
    if not 2 <= len(agents) <= MAX_SEATS:
        raise InputError(f"A table seats 2 to {MAX_SEATS} agents, and {len(agents)} were given.")
    hands = hands if hands is None else checked("hands", hands, _HANDS)
    session = session if session is None else checked("session", session, _HANDS)
    duplicate = checked("duplicate", duplicate, bool)
    setup, seed = CashSetup(**settings), seed_or_new(seed)
    file = None if phh is None else check_output(phh, HAND_HISTORY, agents)
    if file and (hands or 0) > MAX_FILE_HANDS:
        raise InputError(f"A PHH file holds at most {MAX_FILE_HANDS:,} hands. Ask for fewer.")

    terms = setup.table_terms()
    run_outs = RUN_OUTS * (share_all_ins := checked("share_all_ins", share_all_ins, bool))
    referee = TableReferee(
        Lineup(setup, agents),
        terms._replace(house=terms.house._replace(run_outs=run_outs)),
        hands=hands or 0,
    )
    referee.say_who_is_heads_up(len(agents))
    usual = _USUAL_FOR_PHH if file else _USUAL_HANDS if referee.is_compiled else _USUAL_IN_PYTHON
    hands = hands or usual
    deals = hands // (len(agents) if duplicate else 1)
    session = session or min(max(deals // _FEWEST_SESSIONS, 1), _LONGEST_SESSION)
    sessions = CashSessions(referee, seed, hands, session, duplicate)

    result = _play(sessions, share_all_ins, workers, None if file else progress)
    if file:
        write_cash_hands(file, sessions, progress)
    return result


def _play(
    sessions: CashSessions, share_all_ins: bool, workers: object, progress: Progress | bool | None
) -> Cash:
    referee, count = sessions.referee, len(sessions)
    a_task = _HANDS_A_TASK if referee.is_compiled else _HANDS_A_TASK_IN_PYTHON
    size = min(max(a_task * count // sessions.hands, 1), _SESSIONS_A_TASK)
    tasks = (range(first, min(first + size, count)) for first in range(0, count, size))
    if referee.is_interactive:  # A debugger needs this process, and the terminal to itself.
        workers, progress = 1, None
    sums = _Sums(sessions.seats, share_all_ins)
    batches = run_tasks(sessions, tasks, workers, compiled=referee.is_compiled)
    with reporting(progress, "Hands") as report, closing(batches):
        for batch in batches:
            sums.add(batch)
            report(sums.tables["hands"], sessions.hands)
    return sums.outcome(sessions)


class _Sums:
    """What the sessions come to, in room that does not grow with their number."""

    def __init__(self, agents: int, share_all_ins: bool) -> None:
        counted = "expected" if share_all_ins else "winnings"
        self._ratios = _STYLES | {name: (name, "hands") for name in ("winnings", "squares")}
        self._ratios["bb_per_100"] = counted, "hands"
        self._players = [defaultdict[str, RatioSums](RatioSums) for _ in range(agents)]
        self.tables = defaultdict[str, int](int)
        self._began, self._ended = math.inf, 0.0

    def add(self, batch: PlayedSessions) -> None:
        for name, (above, below) in self._ratios.items():
            aboves, belows = batch.totals[above].T.tolist(), batch.totals[below].T.tolist()
            for sums, own, counts in zip(self._players, aboves, belows, strict=True):
                sums[name].add(_in_millionths(own), counts)
        for name in ("hands", "flops", "showdowns", "rake"):
            self.tables[name] += sum(batch.tables[name].tolist())
        self.tables["pots"] += sum(_in_millionths(batch.tables["pots"].tolist()))
        self._began, self._ended = min(self._began, batch.began), max(self._ended, batch.ended)

    def outcome(self, sessions: CashSessions) -> Cash:
        lineup, hands = sessions.referee.lineup, self.tables["hands"]
        level, unit, players = int(lineup.terms.blinds[0]), Fraction(1, _MILLION), []
        for own, sums in zip(lineup.entrants, self._players, strict=True):
            variance = (
                sums["squares"].ratio(unit).value - sums["winnings"].ratio(unit / level).value ** 2
            )
            player = CashPlayer(
                kind=lineup.labels[own],
                bb_per_100=sums["bb_per_100"].ratio(100 * unit / level),
                vpip=clipped(sums["vpip"].ratio(unit), 0, 1),
                pfr=clipped(sums["pfr"].ratio(unit), 0, 1),
                aggression=clipped(sums["aggression"].ratio(unit), 0, 1),
                winnings=sums["winnings"].above // _MILLION,
                sd=math.sqrt(max(variance, 0)),
            )
            players.append(player)
        return Cash(
            seed=sessions.seed,
            hands=hands,
            session=sessions.longest,
            players=players,
            flop_share=self.tables["flops"] / hands,
            showdown_share=self.tables["showdowns"] / hands,
            mean_pot=self.tables["pots"] / _MILLION / hands,
            rake=self.tables["rake"],
            seconds=self._ended - self._began,
        )


def _in_millionths(values: list[float]) -> list[int]:
    """Rounds away floats' last digits, so that players who are all alike win exactly nothing."""
    return [round(value * _MILLION) for value in values]
