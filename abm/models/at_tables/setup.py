"""The keys of a field that plays at tables."""

from typing import Any, ClassVar

from pydantic import Field

from pokerlab.abm.engine.entrants.table_setup import Seats, TableSetup
from pokerlab.abm.models.roster import FieldSetup
from pokerlab.abm.values.errors import InputError

MAX_PLAYERS = 100_000


class TableFieldSetup(TableSetup, FieldSetup):
    """Who enters, and how their tables are run."""

    seats: Seats = Field(default=9, description="The most players at one table, from 2 to 9")

    other_models_keys: ClassVar[dict[str, str]] = {
        "mirror": "a table has no match between two of one kind to leave to a coin",
        "pace": "a step is a level of a multi-table tournament, or hands_per_step of a cash game",
    }

    def __init__(self, /, **values: Any) -> None:
        self.refuse_other_models_keys(values)
        super().__init__(**values)
        if self.tilt_lasts == "match":
            raise InputError("A table has no matches for tilt to end with. Leave tilt_lasts out.")

    @property
    def largest_table(self) -> int:
        return -(-self.players // -(-self.players // self.seats))
