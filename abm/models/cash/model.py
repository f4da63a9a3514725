"""The cash game as a Mesa model."""

from functools import partial

import numpy as np
import pandas as pd

from pokerlab.abm.models.at_tables.model import TableModel
from pokerlab.abm.models.base.seats import count_columns, ratio
from pokerlab.abm.models.cash.scheduler import CashScheduler
from pokerlab.abm.models.cash.setup import COLUMNS, CashGameSetup
from pokerlab.abm.values.arrays import Floats


class CashGame(TableModel):
    """Players at many tables, who are seated anew at random after each step.

    Args:
        game: "holdem", or a game of your own that has tables.
        population: The share of each agent, as for `Tournament`.
        reporters: More columns for the data collector, as functions of the model.
        rng: The seed. Without one, one is drawn and kept as `model.seed`.
        **kwargs: `players` (60), `seats` (6), `steps` (100), `hands_per_step` (100), `stack`
            (10,000 chips), `blinds` (100 chips), `ante` (0, as a share of the big blind), `rake`
            (0, as a share of a pot), `rake_cap` (none, in big blinds), `carry_stacks` (False), and
            the keys of tilt and of the game. And `agent_reporters`, `agenttype_reporters` and
            `tables`, as for Mesa's collector.

    Example:
        >>> game = CashGame(players=12, steps=5, rake=0.05, rake_cap=4, rng=1)
        >>> game.run_model()
        >>> players = game.datacollector.get_table_dataframe("players")
        >>> int(players["winnings"].sum()) + game.house
        0
    """

    setup: CashGameSetup
    scheduler: CashScheduler

    _setup_class, _scheduler_class, _column_names = CashGameSetup, CashScheduler, COLUMNS

    @property
    def house(self) -> int:
        """The rake so far, in chips."""
        return self.scheduler.totals["rake"]

    @property
    def flop_share(self) -> float:
        """The share of the hands so far that reached a flop."""
        return self._for_each_hand("flops")

    @property
    def players_at_flop(self) -> float:
        """The mean number of players who saw those flops."""
        return float(ratio(self.scheduler.totals["at_flops"], self.scheduler.totals["flops"]))

    @property
    def showdown_share(self) -> float:
        """The share of the hands so far that ended with two or more players still in."""
        return self._for_each_hand("showdowns")

    @property
    def mean_pot(self) -> float:
        """The mean pot so far in big blinds, before the rake and without an uncalled bet."""
        return self._for_each_hand("pots")

    def bb_per_100(self, kind: str, adjusted: bool = False) -> float:
        """Returns what the players who entered as this kind have won, in big blinds per 100 hands.

        Args:
            kind: Its label.
            adjusted: Whether a pot that was all-in before the river counts by its chances.
        """
        field = self._field
        chosen = field.starting_kinds == self._place_of(kind)
        won = field.counts["expected" if adjusted else "winnings"][chosen].sum()
        return float(self._per_100(won, field.counts["hands"][chosen].sum()))

    def _per_100(self, chips: Floats, hands: Floats) -> Floats:
        return 100 * ratio(chips, hands) / self.setup.blinds[0]

    def _for_each_hand(self, name: str) -> float:
        return float(ratio(self.scheduler.totals[name], self.hands))

    def _columns(self) -> dict[str, object]:
        columns = super()._columns()
        for kind in (self.kinds[own] for own in self._field.roster.entrants):
            won = partial(CashGame.bb_per_100, kind=kind)
            columns[f"{kind}_bb_per_100"] = won
            columns[f"{kind}_adjusted_bb_per_100"] = partial(won, adjusted=True)
        return columns

    def _player_table(self) -> pd.DataFrame:
        numbers = np.arange(self.setup.players)
        counts = self._field.counts[numbers]
        mean = ratio(counts["winnings"], counts["hands"]) / self.setup.blinds[0]
        columns = {
            "alive": self._field.alive[numbers],
            **count_columns(counts),
            "bb_per_100": self._per_100(counts["winnings"], counts["hands"]),
            "adjusted_bb_per_100": self._per_100(counts["expected"], counts["hands"]),
            "sd": np.sqrt((ratio(counts["squares"], counts["hands"]) - mean**2).clip(0)),
        }
        return self._field.player_table(numbers, columns)

    def _seat_table(self, steps: range) -> pd.DataFrame:
        return super()._seat_table(steps).drop(columns="chips")

    def _progress(self) -> str:
        return f"step {self.steps_played:,} of {self.setup.steps:,}, {self.alive:,} players in"

    def _facts(self) -> dict[str, object]:
        return super()._facts() | {"seats": self.setup.seats, "house": f"{self.house:,}"}
