"""Plays one multi-table tournament of a model's players, level by level."""

from functools import partial
from typing import cast

import numpy as np

from pokerlab.abm.engine.compiled.tables import PlayTables
from pokerlab.abm.models.at_tables.scheduler import Seated, TableScheduler
from pokerlab.abm.models.base.field import FieldState
from pokerlab.abm.models.multi_table.balancing import STILL_IN
from pokerlab.abm.models.multi_table.setup import MultiTableSetup
from pokerlab.abm.models.multi_table.tables import TournamentTables
from pokerlab.abm.values.arrays import Ints


class MultiTableScheduler(TableScheduler):
    """Plays one level in each step. `champion` is the winner's number, or None until the end."""

    def __init__(self, field: FieldState, seed: int, players: int) -> None:
        super().__init__(field, seed, players)
        self.setup = cast(MultiTableSetup, field.roster.setup)
        self.tables = TournamentTables(self.setup, [seed], field.own_kinds[:players])
        self.latest = self._seated(np.arange(players))
        self.champion: int | None = None

    @property
    def is_over(self) -> bool:
        return self.champion is not None

    def seed_of(self, step: int, table: int) -> int:
        return TournamentTables.seed_of(self.seed, table)

    def remove(self, player: int) -> None:
        super().remove(player)
        self.tables.remove(player)

    def _play(self, play: PlayTables | None) -> Seated:
        field, before, numbers = self.field, self.tables, np.flatnonzero(self.field.alive)
        if before.is_over:  # A user has removed all the others.
            field.sit_down(before.last_seats[numbers[0] : numbers[0] + 1])
        else:
            self._play_level(play, numbers)
        field.alive[numbers] = self.tables.seated["left_at"][numbers] == STILL_IN
        if self.tables.is_over:
            self.champion = int(self.tables.places()[0].argmin())
            field.alive[numbers] = numbers == self.champion
        return self._seated(numbers)

    def _play_level(self, play: PlayTables | None, numbers: Ints) -> None:
        field, before = self.field, self.tables
        field.sit_down(before.seats)
        level = partial(before.played, until=before.hand + self.setup.hands_per_level)
        if play:
            self.tables, changes = level(play)
        else:
            seated = before.tables, before.seats, field.states
            self.tables, changes = self.referee.play_in_turns(level, *seated)
        hands = int(self.tables.hands[0] - before.hands[0])
        field.stand_up(self.tables.last_seats[numbers], changes, hands, step=self.step + 1)

    def _seated(self, numbers: Ints) -> Seated:
        seated = self.tables.seated[numbers]
        return Seated(seated["table"], seated["place"], self.tables.last_seats[numbers])
