"""Plays a field's tables step by step, and plays any step again from the seed."""

import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple, Self, cast

import numpy as np

from pokerlab.abm.engine.compiled.tables import PlayTables
from pokerlab.abm.engine.table_referee import TableReferee
from pokerlab.abm.models.at_tables.setup import TableFieldSetup
from pokerlab.abm.models.base.field import FieldState
from pokerlab.abm.models.base.seats import sharing_all_ins
from pokerlab.abm.rules.hand import Hand
from pokerlab.abm.rules.table_records import SEAT
from pokerlab.abm.values.arrays import Ints, Records
from pokerlab.abm.values.errors import AgentError, InputError


class Seated(NamedTuple):
    """The players of one step, as they sat at its end or when they went out."""

    tables: Ints  # from 1
    places: Ints  # at the table, from 0
    seats: Records


class _Intervention(NamedTuple):
    """A user gave a player another kind, or removed it."""

    step: int  # the last that had been played
    player: int
    kind: int | None  # None if it was removed


class TableScheduler(ABC):
    """Plays a model's tables, one step at a time.

    It stores only the latest step. Of the earlier ones it keeps a checksum and the user's changes,
    which is enough to play them again.
    """

    def __init__(self, field: FieldState, seed: int, players: int) -> None:
        self.field, self.seed, self.players = field, seed, players
        self.latest = Seated(np.zeros(0, int), np.zeros(0, int), np.zeros(0, SEAT))
        self._checksums: list[int] = []
        self._interventions: list[_Intervention] = []

    @property
    def step(self) -> int:
        """The steps played so far."""
        return len(self._checksums)

    @property
    def referee(self) -> TableReferee:
        terms = cast(TableFieldSetup, self.field.roster.setup).table_terms()
        return self.field.referees.tables(sharing_all_ins(terms))

    @property
    @abstractmethod
    def is_over(self) -> bool: ...

    @abstractmethod
    def seed_of(self, step: int, table: int) -> int:
        """Returns the `cards_seed` of the table that has this number in this step."""

    @abstractmethod
    def _play(self, play: PlayTables | None) -> Seated:
        """Plays the next step and updates the field.

        If `play` is given, it replaces the referee.
        """

    def play_step(self, play: PlayTables | None = None) -> None:
        self.latest = self._play(play)
        self._checksums.append(zlib.crc32(self.latest.seats["winnings"].tobytes()))

    def change_kind(self, player: int, kind: int) -> None:
        """Makes `kind` the player's own from its next hand."""
        self._interventions.append(_Intervention(self.step, player, kind))
        self.field.intervene(player, kind, step=self.step)

    def remove(self, player: int) -> None:
        if np.count_nonzero(self.field.alive) == 1:
            raise InputError(
                f"Player {player + 1} is the last one in. To stop the run, set the model's running "
                "to False."
            )
        self._interventions.append(_Intervention(self.step, player, None))
        self.field.alive[player] = False

    def seated(self, steps: range) -> Iterator[Seated]:
        """Gives the players of each of these steps. Earlier steps are played again for that."""
        twin = None
        for step in steps:
            if step == self.step:
                yield self.latest
            else:
                twin = twin or self._afresh()
                self._repeat(twin, step)
                yield twin.latest

    def replay(self, step: int, table: int, numbers: range) -> list[Hand]:
        """Returns those of a table's hands in this step that have these numbers."""
        twin, seed, found = self._afresh(), self.seed_of(step, table), list[Hand]()
        referee, states = twin.referee, twin.field.states

        def play(tables: Records, seats: Records) -> Records:
            for place in np.flatnonzero(tables["cards_seed"] == seed).tolist():
                one, seated = tables[place : place + 1], seats[place : place + 1]
                until = int(one["until"][0])
                one["until"] = min(until, numbers.start - 1)
                referee.play(one, seated, states)
                one["until"] = min(until, numbers.stop - 1)
                found.extend(referee.hands(one, seated, states))
                one["until"] = until
            return referee.play(tables, seats, states)

        self._repeat(twin, step - 1)
        self._repeat(twin, step, play)
        return found

    def _afresh(self) -> Self:
        """Returns a scheduler before its first step, whose players have their first memories."""
        field = FieldState(self.field.referees, self.field.states.afresh())
        field.admit(np.arange(self.players), self.field.starting_kinds[: self.players])
        return type(self)(field, self.seed, self.players)

    def _repeat(self, twin: Self, until: int, play: PlayTables | None = None) -> None:
        """Plays `twin` on to the end of step `until`, with the changes that a user made."""
        while twin.step < until:
            for step, player, kind in self._interventions[len(twin._interventions) :]:
                if step > twin.step:
                    break
                if kind is None:
                    twin.remove(player)
                else:
                    twin.change_kind(player, kind)
            twin.play_step(play)
            if twin._checksums[-1] != self._checksums[twin.step - 1]:
                raise AgentError(
                    f"Step {twin.step} went another way when it was played again. A player's own "
                    "attributes were written between steps, or it depends on something other than "
                    "what it was told and its random stream."
                )
