"""Plays the cash games of a sweep."""

import math

from pokerlab.abm.models.at_tables.runs import TableRuns
from pokerlab.abm.models.cash.setup import COLUMNS, CashGameSetup


class CashRuns(TableRuns):
    """One point of a sweep of cash games. A row is the model's columns at its last step."""

    model = "pokerlab.abm.models.cash.model:CashGame"
    noun = "game"
    setup_class = CashGameSetup
    has_champion = False
    tallies = ("step", "alive", "hands")
    headlines = ("_adjusted_bb_per_100",)
    columns = tuple(name for name in COLUMNS if name != "seed")

    @classmethod
    def bounds(cls, column: str, players: int) -> tuple[float, float]:
        if column.endswith("_bb_per_100"):
            return -math.inf, math.inf
        return super().bounds(column, players)

    def compile(self) -> bool:
        """Compiles the hands. Returns False, since the model runs as Python between steps."""
        super().compile()
        return False
