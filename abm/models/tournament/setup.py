"""The parameters of a tournament, and the players that they come to."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field

from pokerlab.abm.engine.entrants.lineup import Lineup
from pokerlab.abm.engine.entrants.setup import MatchSetup
from pokerlab.abm.models.population import head_counts, read_population, shares_of
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import Players, Word


class TournamentSetup(MatchSetup):
    players: Players = Field(default=4096, description="The size of the field")
    population: Annotated[dict[Any, Any], BeforeValidator(read_population)] = Field(
        default={"rational": 0.25, "random": "rest"},
        description='The share of each kind; one may be "rest"',
    )
    mirror: Word[Literal["play", "coin"]] = Field(
        default="play",
        description="Whether a match between two of one kind is played, or is a coin toss",
    )


class Roster(Lineup):
    """The line-up of a tournament, with the head count of each kind."""

    setup: TournamentSetup

    def __init__(self, setup: TournamentSetup) -> None:
        super().__init__(setup, setup.population)
        labels = [self.labels[kind] for kind in self.entrants]
        for label in labels:
            if labels.count(label) > 1:
                raise InputError(f"population: {label} is named twice.")
        shares = shares_of(list(zip(labels, setup.population.values(), strict=True)))
        self.counts = head_counts(shares, setup.players) + [0] * (len(self.kinds) - len(shares))
        entries = zip(labels, shares, self.counts, strict=False)
        self.rounded_away = [label for label, share, count in entries if share and not count]
        self.rounds = (setup.players - 1).bit_length()

    def including(self, spec: object) -> tuple[Self, int]:
        roster, place = super().including(spec)
        if roster is not self:
            roster.counts = [*self.counts, 0]
        return roster, place

    def is_coin(self, own: int) -> bool:
        """Whether a mirror match of such players may be left to a coin."""
        differ = self.has_own_rule or self.has_memory(own) or self.traits_of(own)
        return self.setup.mirror == "coin" and not differ
