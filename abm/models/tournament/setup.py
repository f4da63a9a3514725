"""The parameters of a tournament."""

from typing import Literal

from pydantic import Field

from pokerlab.abm.models.roster import FieldSetup, Roster
from pokerlab.abm.values.reading import Players, Word


class TournamentSetup(FieldSetup):
    players: Players = Field(default=4096, description="The size of the field")
    mirror: Word[Literal["play", "coin"]] = Field(
        default="play",
        description="Whether a match between two of one kind is played, or is a coin toss",
    )


def is_coin(roster: Roster, own: int) -> bool:
    """Whether a mirror match of such players may be left to a coin."""
    differ = roster.has_own_rule or roster.has_memory(own) or roster.traits_of(own)
    return getattr(roster.setup, "mirror", None) == "coin" and not differ
