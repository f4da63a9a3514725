"""The multi-table tournament as a Mesa model."""

import numpy as np
import pandas as pd

from pokerlab.abm.models.at_tables.model import TableModel
from pokerlab.abm.models.base.seats import count_columns
from pokerlab.abm.models.multi_table.scheduler import MultiTableScheduler
from pokerlab.abm.models.multi_table.setup import MultiTableSetup
from pokerlab.abm.rules.match import level_of


class MultiTableTournament(TableModel):
    """A tournament at tables of up to nine, until one player has all the chips. A step is a level.

    Args:
        game: "holdem", or a game of your own that has tables.
        population: The share of each agent, as for `Tournament`.
        reporters: More columns for the data collector, as functions of the model.
        rng: The seed. Without one, one is drawn and kept as `model.seed`.
        **kwargs: `players` (180), `seats` (9), `stack` (10,000 chips), `blinds` ("rising"),
            `hands_per_level` (10), `ante` (0, as a share of the big blind), and the keys of tilt
            and of the game. And `agent_reporters`, `agenttype_reporters` and `tables`, as for
            Mesa's collector.

    Example:
        >>> event = MultiTableTournament(players=20, rng=1)
        >>> event.run_model()
        >>> players = event.datacollector.get_table_dataframe("players").set_index("place")
        >>> players.loc[1, "player"].item() == event.champion.unique_id
        True
    """

    setup: MultiTableSetup
    scheduler: MultiTableScheduler

    _setup_class, _scheduler_class = MultiTableSetup, MultiTableScheduler
    _column_names = (
        *("step", "seed", "level", "alive", "open_tables", "hands", "transitions"),
        *("reached_hand_limit", "champion_kind", "champion_starting_kind"),
    )

    @property
    def level(self) -> int:
        """The big blind of the latest hand."""
        return level_of(self._field.roster.terms, max(self.scheduler.tables.hand - 1, 0))

    @property
    def open_tables(self) -> int:
        """How many tables are still being played."""
        return 0 if self._is_over else len(self.scheduler.tables.tables)

    @property
    def reached_hand_limit(self) -> bool:
        """Whether it was stopped after 100,000 hands at a table, and placed by the chips."""
        return self._is_over and len(self.scheduler.tables.tables) > 0

    def _end(self) -> None:
        assert self.scheduler.champion is not None
        self._champion, self.running = self._players[self.scheduler.champion], False

    def _player_table(self) -> pd.DataFrame:
        """Returns a row for each player. One who is still in has no place yet."""
        numbers, tables = np.arange(self.setup.players), self.scheduler.tables
        alive = self._field.alive[numbers]
        columns = {
            "alive": alive,
            "place": pd.arrays.IntegerArray(tables.places()[0], alive & (not self._is_over)),
            "chips": tables.last_seats["chips"],
            **count_columns(self._field.counts[numbers]),
        }
        return self._field.player_table(numbers, columns)

    def _facts(self) -> dict[str, object]:
        return super()._facts() | {"seats": self.setup.seats, "open tables": self.open_tables}
