"""The parameters of a season, each defined here and nowhere else."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from pokerlab.abm.models import imitation
from pokerlab.abm.models.population import check_product
from pokerlab.abm.models.season.networks import check_network, read_network
from pokerlab.abm.models.season.prizes import read_prizes
from pokerlab.abm.models.tournament.setup import TournamentSetup
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import Real, Share, Whole, Word

MAX_ENTRIES = 10_000_000  # Each is a row of two tables, and takes 40 bytes.
MAX_MONEY = 10**12
_MAX_BUY_INS = 10**9  # in a bankroll. Beyond that a float would lose the prizes.


class SeasonSetup(TournamentSetup):
    """The tournaments of a season, its money, and how its players change."""

    players: Whole = Field(default=256, ge=2, le=100_000, description="The size of the field")
    tilt_lasts: Word[Literal["tournament", "match", "season"]] = Field(  # type: ignore[assignment]
        default="tournament", description="How long a player stays tilted"
    )
    recovery: Share = Field(
        default=0.0, description="The chance that tilt which lasts ends between two tournaments"
    )
    steps: Whole = Field(default=200, ge=1, le=100_000, description="The number of tournaments")
    bankroll: Real = Field(
        default=50.0, ge=0, le=MAX_MONEY, description="The money that each player brings"
    )
    buy_in: Real = Field(
        default=1.0, gt=0, le=MAX_MONEY, description="What it costs to enter a tournament"
    )
    rake: Share = Field(default=0.0, description="The share of the buy-ins that the house keeps")
    prizes: Annotated[tuple[float, ...], BeforeValidator(read_prizes)] = Field(
        default=(0.4, 0.2, 0.2, 0.2),
        description="Shares of the pot: the champion's, the runner-up's, the semi-finalists', …",
    )
    newcomers: bool = Field(
        default=False, description="Whether a new player takes the place of one who is broke"
    )
    revision: Share = imitation.revision_field(default=0.0)
    selection: Real = imitation.selection_field(lead="won more buy-ins a tournament")
    mutation: Share = imitation.mutation_field(taken="kind")
    memory: Whole = Field(
        default=10, ge=1, le=100_000, description="The steps over which players compare winnings"
    )
    network: Annotated[Any, BeforeValidator(read_network)] = Field(
        default=None,
        description="Whom a player may copy: anyone, or a neighbour in ring(4), "
        "small_world(4, 0.1), scale_free(4) or random(4)",
    )

    def __init__(self, /, **values: Any) -> None:
        super().__init__(**values)
        check_product(self.players, "steps", self.steps, MAX_ENTRIES)
        money = f"buy_in = {self.buy_in:g} and bankroll = {self.bankroll:g}"
        if self.bankroll < self.buy_in:
            raise InputError(f"{money}: nobody can pay. Lower the buy-in, or raise the bankroll.")
        if self.bankroll > _MAX_BUY_INS * self.buy_in:
            raise InputError(f"{money}: a bankroll should be at most {_MAX_BUY_INS:,} buy-ins.")
        if self.recovery and self.tilt_lasts != "season":
            raise InputError(
                f"recovery = {self.recovery:g}, but tilt ends with each {self.tilt_lasts} anyway. "
                "Set tilt_lasts to season, or leave recovery out."
            )
        check_network(self.network, self.players)
