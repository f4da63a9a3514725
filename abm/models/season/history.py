"""What has happened in a season: the rows of its tables, kept as small as they can be."""

import zlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from pokerlab.abm.engine.entrants.lineup import Lineup
from pokerlab.abm.kinds.kind import Kind
from pokerlab.abm.models.base.matches import RESULT, joined, match_table
from pokerlab.abm.values.arrays import Floats, Records

# A player in a tournament. Its bankroll is what it had left after the buy-in.
ENTRY = np.dtype(
    [("player", "i4"), ("own_kind", "i2"), ("kind", "i2"), ("finish", "i1"), ("bankroll", "f8")]
)


class Played(NamedTuple):
    """The record of one of the season's tournaments."""

    seed: int
    entries: Records  # by seat
    results: Records  # round by round, with the byes
    prizes: Floats  # for each finish
    checksum: int
    moods: Records | None  # the entrants' moods at the start, if tilt outlasts a tournament


class NewTraits(NamedTuple):
    """The traits that a player took after a step, by imitation or mutation."""

    step: int
    player: int
    kind: Kind
    traits: Mapping[str, float]


def checksum(rounds: Sequence[Records]) -> int:
    """Returns a checksum of the stacks after every hand of these rounds, and of the winners."""
    return zlib.crc32(b"".join((each["checksum"] + each["winner"]).tobytes() for each in rounds))


class SeasonHistory:
    def __init__(self) -> None:
        self.tournaments: list[Played] = []
        self.new_traits: list[NewTraits] = []

    def of(self, player: int) -> "SeasonHistory":
        """Returns a history with only this player's entries."""
        own = SeasonHistory()
        own.tournaments = [
            each._replace(entries=each.entries[each.entries["player"] == player])
            for each in self.tournaments
        ]
        return own

    def entry_table(self, lineup: Lineup) -> pd.DataFrame:
        """Returns a row for each entry. `kind` is from its start, and `bankroll` from its end."""
        entries, steps = joined([each.entries for each in self.tournaments], ENTRY)
        won = [each.prizes[each.entries["finish"]] for each in self.tournaments]
        prizes = np.concatenate([np.empty(0), *won])
        rounds = np.array([len(each.prizes) - 1 for each in self.tournaments], np.int64)[steps - 1]
        return pd.DataFrame(
            {
                "step": steps,
                "player": entries["player"] + np.int64(1),
                "kind": np.array(lineup.labels, object)[entries["kind"]],
                "round_reached": np.minimum(rounds + 1 - entries["finish"], rounds),
                "champion": entries["finish"] == 0,
                "prize": prizes,
                "bankroll": entries["bankroll"] + prizes,
            }
        )

    def match_table(self, lineup: Lineup) -> pd.DataFrame:
        results, steps = joined([each.results for each in self.tournaments], RESULT)
        # Counted back from the final, which is 1, the matches of a round begin at a power of two.
        back = np.searchsorted(steps, steps, "right") - np.arange(len(steps))
        late, rounds = np.frexp(back)[1], np.frexp(np.bincount(steps))[1][steps]
        where = {"step": steps, "round": rounds + 1 - late, "place": 2**late - 1 - back}
        return match_table(lineup, results, where)
