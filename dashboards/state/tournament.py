"""A tournament that is played on orders, and snapshots of it that stay as they were taken."""

from collections.abc import Sequence
from copy import copy
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pokerlab.abm import Match, Player, Tournament
from pokerlab.abm.models.reporters import read_reporters
from pokerlab.abm.models.roster import Roster
from pokerlab.abm.models.tournament.records import match_at
from pokerlab.abm.models.tournament.tables import TABLES
from pokerlab.abm.rules.moods import CALM
from pokerlab.abm.rules.record import NOBODY, Ending
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import Whole
from pokerlab.dashboards.state.drafts import Values
from pokerlab.dashboards.state.playback import FINISH, PLAY
from pokerlab.scenarios.measures.traits import by_trait
from pokerlab.scenarios.skill_or_luck.forecast import starting_shares

NEXT_LEVEL, NEXT_ROUND, NEXT_TILT = "level", "round", "tilt"


class Column(NamedTuple):
    """Holds one round's seats from the top down, two to a match, or else the champion's seat."""

    players: NDArray[Any]  # from 0; NOBODY opposite a bye, or until it is known
    kinds: NDArray[Any]
    tilted: NDArray[np.bool_]
    out: NDArray[np.bool_]


class Snapshot:
    """Holds a tournament as it stood at one moment.

    `shares` has a row for the start and for each finished round, and a column for each kind.

    It counts players as what they were then, and `starting_shares` as what they entered as.
    """

    twin: "Snapshot | None" = None  # the same seed at the same moment, with tilt the other way
    sought_tilt_in_vain = False  # It was asked for the next tilt, and came to the end.

    def __init__(self, model: Tournament, reporters: list[str]) -> None:
        self.scheduler = model.scheduler.snapshot()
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
        self.starting_shares = starting_shares(self.scheduler)
        self.reported = {name: [collected[name][end] for end in ends] for name in reporters}

    @property
    def champion_starting_kind(self) -> str | None:
        if self.champion is None:
            return None
        return self.roster.labels[int(self.scheduler.field.starting_kinds[self.champion])]

    @property
    def is_over(self) -> bool:
        return self.champion_kind is not None

    @property
    def hand(self) -> int | None:
        """Returns how many hands the round has lasted, if it is still being played."""
        return self.scheduler.hands if self.finished < self.round else None

    @property
    def champion(self) -> int | None:
        """Returns the champion's seat, from 0, once there is one."""
        return int(self.scheduler.bracket.survivors[0, 0]) if self.is_over else None

    @cached_property
    def transitions(self) -> pd.DataFrame:
        """Returns the transitions. One between two matches has no place, hand or opponent."""
        return self.table("transitions")

    @cached_property
    def traits(self) -> dict[str, pd.DataFrame]:
        """Returns, for each trait, the mean rounds won so far by groups of like players."""
        roster = self.roster
        kinds = (kind for own in range(len(roster.kinds)) for kind in roster.traits_of(own))
        if not (names := dict.fromkeys(name for kind in kinds for name in kind.traits)):
            return {}
        players, won = self.table("players"), np.zeros(roster.setup.players, int)
        for records in self.rounds:
            decided = np.flatnonzero(records["winner"] != NOBODY)
            won[records["players"][decided, records["winner"][decided]]] += 1
        players["rounds won"] = won
        held = [name for name in names if players[name].notna().any()]
        return {name: by_trait(players, name, "rounds won") for name in held}

    def table(self, name: str) -> pd.DataFrame:
        """Returns one of the data collector's tables, or its row for each step as `steps`."""
        if name == "steps":
            return pd.DataFrame({key: each[: self._steps] for key, each in self._collected.items()})
        return TABLES[name](self.scheduler)

    def match(self, round: int, place: int) -> Match:
        return match_at(self.scheduler, round, place)

    def played(self, round: int) -> NDArray[np.int64]:
        """Returns the places in a round that has begun, without the byes."""
        return np.flatnonzero(self.rounds[round - 1]["ending"] != Ending.BYE)

    def latest_match(self, seat: int, round: int) -> tuple[int, int]:
        """Returns the round and place of a player's match in `round`, or of its last before it."""
        places = np.flatnonzero((self.rounds[round - 1]["players"] == seat).any(axis=1))
        return (round, int(places[0])) if len(places) else self.latest_match(seat, round - 1)

    def path(self) -> list[Match]:
        """Returns the champion's matches, with its bye if it had one."""
        if (seat := self.champion) is None:
            return []
        return [self.match(*self.latest_match(seat, round + 1)) for round in range(self.round)]

    @cached_property
    def columns(self) -> list[Column]:
        """Returns a column for each round and one for the champion, as far as they are known."""
        bracket, rounds = self.scheduler.bracket, self.rounds
        if not rounds:
            preview = copy(bracket)
            preview.pair()
            rounds = [preview.matches[0]]
        columns = list(map(_column, rounds))
        winners = rounds[-1]["winner"]
        players = rounds[-1]["players"][np.arange(len(winners)), winners]
        kinds, known = bracket.kinds[0][players], winners != NOBODY
        tilted = known & (bracket.moods[0]["mood"][players] != CALM)
        nobody_out = np.zeros(len(players), bool)
        return [*columns, Column(np.where(known, players, NOBODY), kinds, tilted, nobody_out)]


class Change(NamedTuple):
    """Records a kind that the user gave to some players, and when."""

    round: Whole
    hand: Whole | None
    who: int | str  # a player's number, or a kind: all of it who are still in
    kind: str


class LiveTournament:
    """Steps a tournament for a `Playback`.

    `arguments` are the model's. It starts at a moment: a round, and a hand or else its end.
    """

    def __init__(
        self,
        arguments: Values,
        round: int = 0,
        hand: int | None = None,
        has_twin: bool = False,
        changes: Sequence[Change] = (),
    ) -> None:
        self._model = model = Tournament(**arguments)
        self._reporters = list(read_reporters(arguments.get("reporters"), ()))
        other_way: Values = {
            "tilt": not model.scheduler.bracket.roster.setup.tilt,
            "reporters": None,
        }
        self._twin = Tournament(**arguments | other_way) if has_twin else None
        self._sought_tilt_in_vain = False
        for change in changes:
            if not _carry_out(model, change):
                raise InputError(f"{change.who} is not in at that moment, so cannot be changed.")
            if self._twin:
                _carry_out(self._twin, change)
        _play_to(model, round, hand)

    @property
    def is_over(self) -> bool:
        return not self._model.running

    def advance(self, order: str) -> bool:
        model = self._model
        transitions = model.transitions
        _step(model, by_level=order not in (NEXT_ROUND, FINISH))
        if order != NEXT_TILT:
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


def goes_by_round(roster: Roster) -> bool:
    """Says whether a player has its own `step`, so that smaller steps would change the play."""
    return any(getattr(kind.agent, "step", Player.step) is not Player.step for kind in roster.kinds)


def _step(model: Tournament, by_level: bool) -> None:
    by_level = by_level and not goes_by_round(model.scheduler.bracket.roster)
    model.pace = "level" if by_level else "round"
    model.step()


def _play_to(model: Tournament, round: int, hand: int | None) -> None:
    """Plays up to a hand of a round, or to that round's end if it comes first."""
    while model.running:
        is_open = model.round > 0 and (model.scheduler.rounds[-1]["winner"] == NOBODY).any()
        is_due = is_open and (hand is None or model.scheduler.hands < hand)
        if model.round > round or (model.round == round and not is_due):
            return
        _step(model, by_level=hand is not None and model.round + (not is_open) == round)


def _carry_out(model: Tournament, change: Change) -> bool:
    """Says whether there was anybody to change."""
    _play_to(model, change.round, change.hand)
    players = model.scheduler.players if model.running else []
    chosen = [each for each in players if each.alive and change.who in (each.unique_id, each.kind)]
    for player in chosen:
        player.kind = change.kind
    return bool(chosen)


def _column(records: NDArray[Any]) -> Column:
    players, winners = records["players"].copy(), records["winner"][:, None]
    players[records["ending"] == Ending.BYE, 1] = NOBODY
    out = (winners != NOBODY) & (winners != [0, 1])
    tilted = records["moods"] != CALM
    return Column(players.ravel(), records["kinds"].ravel(), tilted.ravel(), out.ravel())
