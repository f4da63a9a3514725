"""A cash game or a multi-table tournament that is played on orders, and snapshots of it."""

import threading
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pokerlab.abm import Hand
from pokerlab.abm.models.at_tables.model import TableModel
from pokerlab.abm.models.at_tables.scheduler import Seated
from pokerlab.abm.models.base.field import FieldState
from pokerlab.abm.models.base.transitions import transition_table
from pokerlab.abm.models.roster import Roster
from pokerlab.abm.rules.moods import CALM
from pokerlab.abm.values.arrays import Floats, Ints
from pokerlab.dashboards.state.drafts import Values
from pokerlab.dashboards.state.stepping import Stepper, Steps

HANDS_AT_ONCE = 200  # of one table, that are played again for a look at one of them

_MOST_POINTS = 128  # steps at which every player's winnings are kept


class Tally(NamedTuple):
    """Stores where a run stood after a step. The arrays have a sum for each starting kind."""

    alive: Floats
    chips: Floats
    hands: Floats
    winnings: Floats
    adjusted: Floats  # the winnings, with all-ins shared by their chances
    moods: Ints  # how many of those still in were in each


@dataclass(frozen=True, eq=False)
class TableRun(Steps[TableModel]):
    field: FieldState
    seated: Seated  # in the latest step
    tallies: list[Tally]
    winnings: dict[int, Floats]  # at some steps: each player's, and the same adjusted for all-ins
    is_over: bool
    lock: threading.Lock  # is held by whoever plays the model, forwards or again

    @property
    def roster(self) -> Roster:
        return self.field.roster

    @property
    def entrants(self) -> dict[int, str]:
        """Returns the label of each kind that somebody entered as, by its number."""
        kinds = np.unique(self.field.starting_kinds[: self.roster.setup.players])
        return {kind: self.roster.labels[kind] for kind in kinds.tolist()}

    def entered_as(self, player: int) -> str:
        return self.roster.labels[int(self.field.starting_kinds[player - 1])]

    def tilts(self, most: int, player: int | None) -> pd.DataFrame:
        """Returns the latest changes into any mood but the first, of all or of one player."""
        rows = self.field.transitions.rows
        chosen = (rows["new_mood"] != CALM) & (player is None or rows["player"] == player - 1)
        return transition_table(self.roster, rows[chosen][-most:])

    def changes_at(self, step: int, table: int) -> list[Any]:
        """Returns the transitions at one table in one step, as rows of the collector's table."""
        rows = self.field.transitions.rows
        own = rows[(rows["step"] == step) & (rows["place"] == table)]
        return list(transition_table(self.roster, own).itertuples())

    def hands(self, step: int, table: int, first: int) -> list[Hand]:
        """Plays a table's hands of one step again, from the one with the number `first`."""
        numbers = range(first, first + HANDS_AT_ONCE)
        with self.lock:
            return self.model._hands(step, table, numbers, "hand")


class LiveTables(Stepper[TableModel]):
    frames = 200

    def __init__(self, model: type[TableModel], arguments: Values, step: int = 0) -> None:
        self._tallies: list[Tally] = []
        self._winnings: dict[int, Floats] = {}
        self._stride = 1  # the steps between two that `_winnings` keeps, beside the latest
        self._lock = threading.Lock()
        super().__init__(model, arguments, step)

    def advance(self, order: str) -> bool:
        with self._lock:
            return super().advance(order)

    def snapshot(self) -> TableRun:
        field, seated = self._model._field.snapshot(), self._model.scheduler.latest
        past = [*self._tallies], self._winnings
        return TableRun(*self._steps(), field, seated, *past, self.is_over, self._lock)

    def _record(self) -> None:
        model, field = self._model, self._model._field
        players, seats = model.setup.players, model.scheduler.latest.seats
        kinds, counts = field.starting_kinds[:players], field.counts[:players]
        alive, chips = field.alive[:players], np.zeros(players)
        chips[seats["player"]] = seats["chips"]
        summed = alive, chips, counts["hands"], counts["winnings"], counts["expected"]
        sums: list[Any] = [np.bincount(kinds, each, len(field.roster.labels)) for each in summed]
        moods = np.bincount(field.moods["mood"][:players][alive], None, len(field.roster.moods))
        self._tallies.append(Tally._make([*sums, moods]))
        self._stride *= 1 + (len(self._winnings) > _MOST_POINTS)
        kept = {step: each for step, each in self._winnings.items() if step % self._stride == 0}
        latest = np.array([counts["winnings"], counts["expected"]], "f4")
        self._winnings = kept | {model.steps_played: latest}
