"""Logs every change of a player's kind or mood in a model, and makes the table of them."""

from enum import IntEnum

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pokerlab.abm.engine.entrants.lineup import Lineup
from pokerlab.abm.rules.moods import CALM
from pokerlab.abm.rules.record import NOBODY
from pokerlab.abm.values.arrays import Ints, Records

# `other` is the opponent, or the player who was copied. What does not apply is NOBODY.
_ROW = np.dtype(
    [
        ("chips", "i8"),
        *[(name, "i4") for name in ("step", "round", "place", "hand", "player", "other")],
        *[(name, "i2") for name in ("old_kind", "new_kind", "other_kind")],
        *[(name, "i1") for name in ("seat", "cause", "old_mood", "new_mood")],
    ]
)


class Cause(IntEnum):
    TILT = 0
    RECOVERY = 1
    IMITATION = 2
    MUTATION = 3
    INTERVENTION = 4


def causes_of(changes: Records) -> Ints:
    """Returns the cause of each change that a tilt rule has made."""
    return np.where(changes["new_mood"] == CALM, Cause.RECOVERY, Cause.TILT)


class TransitionLog:
    """A growing array of transitions. Rows are only appended, so a shallow copy is a snapshot."""

    def __init__(self) -> None:
        self.count = 0
        self._rows = np.empty(0, _ROW)  # with room for more

    @property
    def rows(self) -> Records:
        return self._rows[: self.count]

    def note(self, players: Ints, **fields: ArrayLike) -> None:
        """Adds a row for each of these players."""
        first, last = self.count, self.count + len(players)
        if last > len(self._rows):
            self._rows = np.resize(self._rows, last + last // 2)
        added = self._rows[first:last]
        added[:] = NOBODY
        for name, values in {"player": players, **fields}.items():
            added[name] = values
        self.count = last


def transition_table(lineup: Lineup, rows: Records) -> pd.DataFrame:
    """Returns the transitions with all their columns.

    Each model drops those that it leaves empty.
    """
    labels = np.array([*lineup.labels, None], object)  # NOBODY takes the last.
    moods = np.array(lineup.moods, object)

    def optional(name: str, offset: int = 0) -> pd.arrays.IntegerArray:
        return pd.arrays.IntegerArray(rows[name] + np.int64(offset), rows[name] == NOBODY)

    return pd.DataFrame(
        {
            "step": rows["step"].astype(np.int64),
            **{name: optional(name) for name in ("round", "place", "hand")},
            "player": rows["player"] + np.int64(1),
            "chips": optional("chips"),
            "old_kind": labels[rows["old_kind"]],
            "new_kind": labels[rows["new_kind"]],
            "opponent": optional("other", 1),
            "opponent_kind": labels[rows["other_kind"]],
            "cause": np.array([cause.name.lower() for cause in Cause], object)[rows["cause"]],
            "old_mood": moods[rows["old_mood"]],
            "new_mood": moods[rows["new_mood"]],
        }
    )
