"""Plays the multi-table tournaments of a sweep."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.models.at_tables.runs import TableRuns
from pokerlab.abm.models.base.moods import kinds_in
from pokerlab.abm.models.multi_table.setup import MultiTableSetup
from pokerlab.abm.models.multi_table.tables import TournamentTables
from pokerlab.abm.models.runs import CHAMPION_COLUMNS, Columns, Row

# A batch is large enough that Python's overhead is small, and fits the processor's cache.
_PLAYERS_IN_A_BATCH, _BYTES_IN_A_BATCH = 2**14, 2**25


class MultiTableRuns(TableRuns):
    """One point of a sweep of multi-table tournaments.

    Many are played side by side on arrays, unless a player or a reporter needs the Mesa model.
    """

    model = "pokerlab.abm.models.multi_table.model:MultiTableTournament"
    noun = "tournament"
    tallies: ClassVar[Sequence[str]] = ("step", "hands", "reached_hand_limit")
    columns: ClassVar[Sequence[str]] = (*CHAMPION_COLUMNS, "transitions", *tallies)

    setup: MultiTableSetup
    setup_class = MultiTableSetup

    @property
    def batch(self) -> int:
        with_room = _BYTES_IN_A_BATCH // max(self._table_referee.deciders.bytes_a_player, 1)
        players = 2**9 if self.needs_mesa else min(_PLAYERS_IN_A_BATCH, with_room)
        return max(1, players // self.setup.players)

    def __call__(self, seeds: Sequence[int]) -> Columns:
        if self.needs_mesa:
            return super().__call__(seeds)
        setup, count, labels = self.setup, len(seeds), np.array(self.kinds)
        start = TournamentTables(setup, seeds, self.roster.seated(seeds))
        end, changes = self._table_referee.play_in_turns(
            start.played, start.tables, start.seats, PlayerStates(seeds, players=setup.players)
        )
        champions = end.last_seats.reshape(count, -1)[end.places() == 1]
        return {
            "champion_kind": labels[
                kinds_in(self.roster, champions["mood"], champions["own_kind"])
            ],
            "champion_starting_kind": labels[champions["own_kind"]],
            "transitions": np.bincount(changes["player"] // setup.players, minlength=count),
            "step": -(-end.last_hand // setup.hands_per_level),
            "hands": end.hands,
            "reached_hand_limit": np.isin(np.arange(count), end.infos["tournament"]),
        }

    def _play_model(self, seed: int) -> tuple[Any, Row]:
        model = self.played(seed)
        row = self.row_of(model)
        return model, {name: row[name] for name in self.columns}
