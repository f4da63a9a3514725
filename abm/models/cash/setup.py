"""The parameters of a cash game, beyond those of its tables."""

from typing import Any, ClassVar

from pydantic import Field

from pokerlab.abm.engine.entrants.table_setup import CashSetup, Seats
from pokerlab.abm.models.at_tables.setup import MAX_PLAYERS, TableFieldSetup
from pokerlab.abm.models.base.seats import Hands
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import Whole

COLUMNS = (
    *("step", "seed", "alive", "hands", "transitions"),
    *("house", "flop_share", "showdown_share", "mean_pot"),
)
MAX_HANDS_A_PLAYER = 10**9
_MAX_AT_STAKE = 10**18  # so that every sum of chips has room in 64 bits


class CashGameSetup(CashSetup, TableFieldSetup):
    """Who plays for cash, at which tables, and for how long."""

    players: Whole = Field(default=60, ge=2, le=MAX_PLAYERS, description="The size of the field")
    seats: Seats = Field(default=6, description="The most players at one table, from 2 to 9")
    steps: Whole = Field(
        default=100, ge=1, le=10**6, description="How many times all are seated anew"
    )
    hands_per_step: Hands = Field(default=100, description="The hands of each table in a step")

    other_models_keys: ClassVar[dict[str, str]] = {
        **TableFieldSetup.other_models_keys,
        "bankroll": "in a cash game nobody goes broke",
        "buy_in": "in a cash game players sit down with the stack",
        "prizes": "in a cash game players keep the chips that they win",
    }

    def __init__(self, /, **values: Any) -> None:
        super().__init__(**values)
        if self.hands_per_level != CashSetup.model_fields["hands_per_level"].default:
            raise InputError(
                "The blinds of a cash game never rise. Leave hands_per_level out, or did you mean "
                "hands_per_step?"
            )
        hands = self.steps * self.hands_per_step
        if hands > MAX_HANDS_A_PLAYER:
            raise InputError(
                f"steps times hands_per_step is {hands:,}, and should be at most "
                f"{MAX_HANDS_A_PLAYER:,}. Lower one of them."
            )
        if self.players * hands * self.stack > _MAX_AT_STAKE:
            raise InputError(
                f"{self.players:,} players with {hands:,} hands each could win more chips than can "
                "be counted. Lower the stack and the blinds."
            )
