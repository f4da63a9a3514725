"""A tournament that is played on orders, and snapshots of it that stay as they were taken."""

from copy import copy
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pokerlab.abm import Match, Tournament
from pokerlab.abm.models.reporters import read_reporters
from pokerlab.abm.models.tournament.records import match_at
from pokerlab.abm.models.tournament.scheduler import Scheduler
from pokerlab.abm.models.tournament.tables import TABLES
from pokerlab.abm.rules.record import NOBODY, Ending
from pokerlab.dashboards.state.drafts import Values
from pokerlab.dashboards.state.jobs import FINISH, PLAY

LEVEL, ROUND, TILT = "level", "round", "tilt"


class Column(NamedTuple):
    """The seats of one round from the top down, two to a match. After the final, the champion's."""

    players: NDArray[Any]  # from 0; NOBODY opposite a bye, or until it is known
    kinds: NDArray[Any]
    tilted: NDArray[np.bool_]
    out: NDArray[np.bool_]


class Snapshot:
    """`shares` has a row for the start and for each finished round, and a column for each kind."""

    twin: "Snapshot | None" = None  # the same seed at the same moment, with tilt the other way
    sought_tilt_in_vain = False  # It was asked for the next tilt, and came to the end.

    def __init__(self, model: Tournament, reporters: list[str]) -> None:
        self.scheduler = _frozen(model.scheduler)
        self.roster, self.seed = self.scheduler.bracket.roster, model.seed
        self.round, self.level, self.hands = model.round, model.level, model.hands
        self.alive, self.champion_kind = model.alive, model.champion_kind
        self.rounds = self.scheduler.rounds
        self.finished = sum(bool((each["winner"] != NOBODY).all()) for each in self.rounds)
        self.share_now = [model.share(kind) for kind in model.kinds]

        collected = model.datacollector.model_vars
        self._collected, self._steps = collected, len(collected["round"])
        ends = np.searchsorted(collected["round"], range(1, self.round + 1), "right") - 1
        later = [[collected[f"{kind}_share"][end] for kind in model.kinds] for end in ends]
        start = np.divide(self.roster.counts, self.roster.setup.players)
        self.shares = np.array([start, *later[: self.finished]])
        self.reported = {name: [collected[name][end] for end in ends] for name in reporters}

    @property
    def is_over(self) -> bool:
        return self.champion_kind is not None

    @property
    def hand(self) -> int | None:
        """How many hands the round has lasted, if it is still being played."""
        return self.scheduler.hands if self.finished < self.round else None

    @property
    def champion(self) -> int | None:
        """Its seat, from 0."""
        return int(self.scheduler.bracket.survivors[0, 0]) if self.is_over else None

    @cached_property
    def transitions(self) -> pd.DataFrame:
        """Those that happened inside a match."""
        return self.table("transitions").dropna(subset="place")

    def table(self, name: str) -> pd.DataFrame:
        """One of the data collector's tables, or its row for each step as `steps`."""
        if name == "steps":
            return pd.DataFrame({key: each[: self._steps] for key, each in self._collected.items()})
        return TABLES[name](self.scheduler)

    def match(self, round: int, place: int) -> Match:
        return match_at(self.scheduler, round, place)

    def played(self, round: int) -> NDArray[np.int64]:
        """The places in a round that has begun, without the byes."""
        return np.flatnonzero(self.rounds[round - 1]["ending"] != Ending.BYE)

    def latest_match(self, seat: int, round: int) -> tuple[int, int]:
        """The round and place of a player's match in `round`, or of its last if it was out."""
        places = np.flatnonzero((self.rounds[round - 1]["players"] == seat).any(axis=1))
        return (round, int(places[0])) if len(places) else self.latest_match(seat, round - 1)

    def path(self) -> list[Match]:
        """The champion's matches, with its bye if it had one."""
        if (seat := self.champion) is None:
            return []
        return [self.match(*self.latest_match(seat, round + 1)) for round in range(self.round)]

    @cached_property
    def columns(self) -> list[Column]:
        """One for each round and one for the champion, as far as they are known."""
        bracket, rounds = self.scheduler.bracket, self.rounds
        if not rounds:
            preview = copy(bracket)
            preview.pair()
            rounds = [preview.matches[0]]
        columns = list(map(_column, rounds))
        winners = rounds[-1]["winner"]
        players = rounds[-1]["players"][np.arange(len(winners)), winners]
        kinds, known = bracket.kinds[0][players], winners != NOBODY
        tilted = known & (kinds != bracket.own_kinds[0][players])
        nobody_out = np.zeros(len(players), bool)
        return [*columns, Column(np.where(known, players, NOBODY), kinds, tilted, nobody_out)]


class LiveTournament:
    """`arguments` are the model's. It starts at a moment: a round, and a hand or else its end."""

    def __init__(
        self, arguments: Values, round: int = 0, hand: int | None = None, has_twin: bool = False
    ) -> None:
        self._model = model = Tournament(**arguments)
        self._reporters = list(read_reporters(arguments.get("reporters"), ()))
        self._twin = (
            Tournament(**twin_of(arguments, model.scheduler.bracket.roster.setup.tilt))
            if has_twin
            else None
        )
        self._sought_tilt_in_vain = False
        _play_to(model, round, hand)

    @property
    def is_over(self) -> bool:
        return not self._model.running

    def advance(self, order: str) -> bool:
        model = self._model
        transitions = model.transitions
        model.pace = "round" if order in (ROUND, FINISH) else "level"
        model.step()
        if order != TILT:
            return order not in (PLAY, FINISH)
        self._sought_tilt_in_vain = self.is_over and model.transitions == transitions
        return model.transitions > transitions

    def snapshot(self) -> Snapshot:
        now = Snapshot(self._model, self._reporters)
        now.sought_tilt_in_vain = self._sought_tilt_in_vain
        if self._twin:
            _play_to(self._twin, now.round, now.hand)
            now.twin = Snapshot(self._twin, [])
        return now


def twin_of(arguments: Values, has_tilt: object) -> Values:
    return arguments | {"tilt": not has_tilt, "reporters": None}


def _play_to(model: Tournament, round: int, hand: int | None) -> None:
    """Or to the end of that round, if it comes before that hand."""

    def is_open() -> bool:
        return model.round > 0 and bool((model.scheduler.rounds[-1]["winner"] == NOBODY).any())

    while model.round < round or (is_open() and (hand is None or model.scheduler.hands < hand)):
        is_in_last = model.round + (not is_open()) == round
        model.pace = "level" if is_in_last and hand is not None else "round"
        model.step()


def _frozen(scheduler: Scheduler) -> Scheduler:
    """A copy of all that later steps would change."""
    frozen = copy(scheduler)
    frozen.rounds = [*scheduler.rounds[:-1], *(last.copy() for last in scheduler.rounds[-1:])]
    frozen.transitions, frozen.alive = list(scheduler.transitions), scheduler.alive.copy()
    frozen.bracket = copy(scheduler.bracket)
    frozen.bracket.kinds = scheduler.bracket.kinds.copy()
    return frozen


def _column(records: NDArray[Any]) -> Column:
    players, winners = records["players"].copy(), records["winner"][:, None]
    players[records["ending"] == Ending.BYE, 1] = NOBODY
    out = (winners != NOBODY) & (winners != [0, 1])
    tilted = records["kinds"] != records["own_kinds"]
    return Column(players.ravel(), records["kinds"].ravel(), tilted.ravel(), out.ravel())
