"""Seats a cash game's players anew in each step, and plays its tables."""

from collections import Counter
from functools import partial
from typing import cast

import numpy as np

from pokerlab.abm.compiling.stream import derive
from pokerlab.abm.engine.compiled.tables import PlayTables
from pokerlab.abm.models.at_tables.scheduler import Seated, TableScheduler
from pokerlab.abm.models.base.field import FieldState
from pokerlab.abm.models.base.seats import draw_tables
from pokerlab.abm.models.cash.setup import CashGameSetup
from pokerlab.abm.rules.record import NOBODY


class CashScheduler(TableScheduler):
    """Plays a cash game's steps. `totals` has the flops, showdowns, pots and rake so far."""

    def __init__(self, field: FieldState, seed: int, players: int) -> None:
        super().__init__(field, seed, players)
        self.setup, self.totals = cast(CashGameSetup, field.roster.setup), Counter[str]()

    @property
    def is_over(self) -> bool:
        return self.step >= self.setup.steps

    def seed_of(self, step: int, table: int) -> int:
        return derive(derive(self.seed, step), table)

    def _play(self, play: PlayTables | None) -> Seated:
        field, setup, step = self.field, self.setup, self.step + 1
        numbers, seeds = np.flatnonzero(field.alive), [derive(self.seed, step)]
        tables, seats = draw_tables(numbers, setup.seats, seeds, setup.hands_per_step)
        field.sit_down(seats)
        changes = (play or partial(self.referee.play, states=field.states))(tables, seats)
        changes["table"] += 1
        field.stand_up(seats, changes, int(tables["hands"].sum()), step=step)
        for name in ("flops", "at_flops", "showdowns", "pots", "rake"):
            self.totals[name] += tables[name].sum().item()
        rows, places = np.nonzero(seats["player"] != NOBODY)
        return Seated(rows + 1, places, seats[rows, places])
