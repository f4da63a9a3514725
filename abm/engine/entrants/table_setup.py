"""The parameters of play at tables of 2 to 9, each defined here and nowhere else."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from pokerlab.abm.engine.entrants.setup import BLINDS, Levels, MatchSetup
from pokerlab.abm.kinds.games import game_class
from pokerlab.abm.rules.deal import MAX_SEATS, HouseRules
from pokerlab.abm.rules.game import Game
from pokerlab.abm.rules.table_records import Stacks, TableTerms
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import Real, Share, Whole, key, real, word

Seats = Annotated[Whole, Field(ge=2, le=MAX_SEATS)]

_LARGEST_CAP = 10**6  # big blinds


def _cap(value: object) -> float | None:
    if word(value) in (None, "none"):
        return None
    if not 0 <= (cap := real(value)) <= _LARGEST_CAP:
        raise ValueError(f"should be from 0 to {_LARGEST_CAP:,} big blinds, or 'none' for no cap")
    return cap


class TableSetup(MatchSetup):
    """How hands are played at a table where stacks last, as in a tournament.

    Hold'em has all four streets here, unless `streets` says otherwise.
    """

    ante: Annotated[Real, Field(ge=0, le=100)] = Field(
        default=0.0, description="What everyone pays before the deal, as a share of the big blind"
    )

    def __init__(self, /, **values: Any) -> None:
        given = {key(name): value for name, value in values.items()}
        spec = given.get("game", "holdem")
        if not (game := game_class(spec)).has_tables():
            raise InputError(
                f"The game {game.name()} is for two players, and has no tables. Set the game to "
                "holdem, or play it in a duel or a knockout tournament."
            )
        is_set = isinstance(spec, Game) and "streets" in spec.model_fields_set
        super().__init__(**values, **({} if is_set or "streets" in given else {"streets": 4}))

    def table_terms(self) -> TableTerms:
        return TableTerms(Stacks.TO_THE_END.value, HouseRules(self.ante))


class CashSetup(TableSetup):
    """How hands are played for cash: the blinds never rise, and the house may take a rake."""

    blinds: Levels = Field(default=BLINDS["constant"], description="The big blind")
    rake: Share = Field(default=0.0, description="The house's share of each pot that saw a flop")
    rake_cap: Annotated[float | None, BeforeValidator(_cap)] = Field(
        default=None, description="The most that the house takes from a pot, in big blinds"
    )
    carry_stacks: bool = Field(
        default=False, description="Whether winnings stay on the table from hand to hand"
    )

    def __init__(self, /, **values: Any) -> None:
        super().__init__(**values)
        if len(self.blinds) > 1:
            raise InputError(
                "The blinds of a cash game never rise. Give one big blind, as in blinds = 100."
            )

    def table_terms(self) -> TableTerms:
        stacks = Stacks.TOPPED_UP if self.carry_stacks else Stacks.RESET
        cap = _LARGEST_CAP if self.rake_cap is None else self.rake_cap
        return TableTerms(stacks.value, HouseRules(self.ante, self.rake, float(cap)))
