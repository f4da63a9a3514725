"""The parameters of a multi-table tournament, beyond those of its tables."""

from typing import Any, ClassVar

from pydantic import Field

from pokerlab.abm.engine.entrants.setup import BLINDS
from pokerlab.abm.models.at_tables.setup import MAX_PLAYERS, TableFieldSetup
from pokerlab.abm.models.population import check_product
from pokerlab.abm.values.reading import MAX_CHIPS, Whole


class MultiTableSetup(TableFieldSetup):
    """Who enters a tournament at tables, and how those are run."""

    players: Whole = Field(default=180, ge=2, le=MAX_PLAYERS, description="The size of the field")

    other_models_keys: ClassVar[dict[str, str]] = TableFieldSetup.other_models_keys | {
        "rake": "no chips leave a tournament's pots",
        "rake_cap": "no chips leave a tournament's pots",
        "carry_stacks": "in a tournament the stacks always last",
        "steps": "a tournament goes on until one player has all the chips",
        "hands_per_step": "a step is one level, which lasts hands_per_level",
    }

    def __init__(self, /, **values: Any) -> None:
        super().__init__(**values)
        check_product(self.players, "stack", self.stack, MAX_CHIPS)

    @property
    def levels(self) -> tuple[int, ...]:
        """The big blinds. "rising" keeps doubling until it reaches all the chips of the field."""
        levels, all_chips = list(self.blinds), self.players * self.stack
        while self.blinds == BLINDS["rising"] and levels[-1] < all_chips:
            levels.append(min(2 * levels[-1], all_chips))
        return tuple(levels)
