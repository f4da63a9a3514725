"""What has happened in a season: the rows of its tables, kept as small as they can be."""

import zlib
from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pokerlab.abm.engine.entrants.lineup import Lineup
from pokerlab.abm.kinds.kind import Kind
from pokerlab.abm.models.tournament.tables import match_table
from pokerlab.abm.rules.record import MATCH, NOBODY
from pokerlab.abm.values.arrays import Floats, Ints, Records

# A player in a tournament. Its bankroll is what it had left after the buy-in.
ENTRY = np.dtype(
    [("player", "i4"), ("own_kind", "i2"), ("kind", "i2"), ("finish", "i1"), ("bankroll", "f8")]
)
RESULT = np.dtype(
    [(n, MATCH[n]) for n in ("players", "opening_kinds", "kinds", "hands", "winner", "ending")]
)
_CHANGE = np.dtype(
    [
        *[(name, "i4") for name in ("step", "player", "other", "hand")],
        *[(name, "i2") for name in ("old_kind", "new_kind")],
        *[(name, "i1") for name in ("round", "cause")],
    ]
)


class Cause(IntEnum):
    TILT = 0
    RECOVERY = 1
    IMITATION = 2
    MUTATION = 3
    INTERVENTION = 4


class Played(NamedTuple):
    """One tournament."""

    seed: int
    entries: Records  # by seat
    results: Records  # round by round, with the byes
    prizes: Floats  # for each finish
    checksum: int


class Gift(NamedTuple):
    """Traits that a player took after a step."""

    step: int
    player: int
    kind: Kind
    traits: Mapping[str, float]


def checksum(rounds: Sequence[Records]) -> int:
    """Of the stacks after every hand, and of the winners."""
    return zlib.crc32(b"".join((each["trail"] + each["winner"]).tobytes() for each in rounds))


class SeasonHistory:
    def __init__(self) -> None:
        self.tournaments: list[Played] = []
        self.gifts: list[Gift] = []
        self.transitions = 0
        self._changes = np.empty(0, _CHANGE)  # with room for more

    def note(self, step: int, players: Ints, **fields: ArrayLike) -> None:
        """A transition for each. `other` is the opponent, or the player who was copied."""
        first, last = self.transitions, self.transitions + len(players)
        if last > len(self._changes):
            self._changes = np.resize(self._changes, last + last // 2)
        absent = dict.fromkeys(("other", "hand", "round"), NOBODY)
        for name, values in {"step": step, "player": players, **absent, **fields}.items():
            self._changes[name][first:last] = values
        self.transitions = last

    def of(self, player: int) -> "SeasonHistory":
        """With only this player's entries and transitions."""
        own, changes = SeasonHistory(), self._changes[: self.transitions]
        own.tournaments = [
            each._replace(entries=each.entries[each.entries["player"] == player])
            for each in self.tournaments
        ]
        own._changes = changes[changes["player"] == player]
        own.transitions = len(own._changes)
        return own

    def entry_table(self, lineup: Lineup) -> pd.DataFrame:
        """`kind` is at the start of the tournament, and `bankroll` at its end."""
        entries, steps = _joined([each.entries for each in self.tournaments], ENTRY)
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
        results, steps = _joined([each.results for each in self.tournaments], RESULT)
        # Counted back from the final, which is 1, the matches of a round begin at a power of two.
        back = np.searchsorted(steps, steps, "right") - np.arange(len(steps))
        late, rounds = np.frexp(back)[1], np.frexp(np.bincount(steps))[1][steps]
        where = {"step": steps, "round": rounds + 1 - late, "place": 2**late - 1 - back}
        return match_table(lineup, results, where)

    def transition_table(self, lineup: Lineup) -> pd.DataFrame:
        """A change between two tournaments counts to the one before, and has no round or hand."""
        rows, labels = self._changes[: self.transitions], np.array(lineup.labels, object)

        def optional(name: str, offset: int = 0) -> pd.arrays.IntegerArray:
            return pd.arrays.IntegerArray(rows[name] + np.int64(offset), rows[name] == NOBODY)

        return pd.DataFrame(
            {
                "step": rows["step"].astype(np.int64),
                "round": optional("round"),
                "hand": optional("hand"),
                "player": rows["player"] + np.int64(1),
                "old_kind": labels[rows["old_kind"]],
                "new_kind": labels[rows["new_kind"]],
                "other": optional("other", 1),
                "cause": np.array([cause.name.lower() for cause in Cause], object)[rows["cause"]],
            }
        )


def _joined(by_step: list[Records], dtype: np.dtype[np.void]) -> tuple[Records, Ints]:
    """All the steps' rows, and the step of each."""
    steps = np.repeat(np.arange(1, len(by_step) + 1), [len(rows) for rows in by_step])
    return np.concatenate([np.empty(0, dtype), *by_step]), steps
