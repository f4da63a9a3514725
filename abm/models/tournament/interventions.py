"""What a user's change of kind, or removal of a player, does to a match that is under way."""

from typing import NamedTuple

import numpy as np

from pokerlab.abm.compiling.inspection import describe_failure
from pokerlab.abm.engine.entrants.lineup import Lineup
from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.rules.hand import SeenMatch
from pokerlab.abm.rules.moods import CALM
from pokerlab.abm.values.errors import AgentError


class Moment(NamedTuple):
    """Where a player stood in its match."""

    place: int
    seat: int
    hand: int  # hands played so far
    chips: int
    other: int  # the opponent
    other_kind: int


class Intervention(NamedTuple):
    """A player was given a new kind of its own, which also ends any tilt."""

    round: int  # the last that had begun
    player: int
    old_own_kind: int
    old_kind: int
    new_kind: int
    moment: Moment | None  # None between matches


def change_kind(record: np.void, seat: int, kind: int) -> None:
    """Gives a seat of a running match another kind of its own, and ends its tilt."""
    if record["moods"][seat] != CALM:
        record["changed_at"][seat] = record["tilted_at"][seat] = record["hands"]
    if record["kinds"][seat] != kind:
        record["changed_at"][seat] = record["hands"]
    record["own_kinds"][seat] = record["kinds"][seat] = kind
    record["moods"][seat] = CALM


def tell_of_forfeit(lineup: Lineup, record: np.void, winner: int, states: PlayerStates) -> None:
    """Calls both players' `after_match` for a forfeit, which the engine never sees end."""
    for seat, player in enumerate(record["players"].tolist()):
        news = SeenMatch(seat == winner, int(record["hands"]))
        for index in sorted(lineup.kinds_of(int(record["own_kinds"][seat]))):
            if (kind := lineup.kinds[index]).remembers:
                after_match = states.of(player, kind).after_match
                try:
                    after_match(news)
                except Exception as error:
                    failure = describe_failure(error, after_match)
                    raise AgentError(f"{kind.label} failed. {failure}") from error
