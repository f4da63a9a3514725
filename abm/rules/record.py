"""Where a match stands. Matches are played by the million, so each is a record in an array."""

from collections.abc import MutableSequence
from enum import IntEnum
from typing import Protocol

import numpy as np

from pokerlab.abm.compiling.stream import STREAM, Stream

NOBODY = -1


class Ending(IntEnum):
    RUNNING = 0
    KNOCKOUT = 1  # one player has all the chips
    HAND_LIMIT = 2
    COIN = 3  # a mirror match that was not played
    BYE = 4
    FORFEIT = 5  # the loser was removed from the model
    VOID = 6  # both were, and the `winner` only holds a place in the bracket


class MatchRecord(Protocol):
    """The fields of a match's record, for the type checker.

    Each list has a value for seat 0 and one for seat 1. A kind is a place in the line-up.
    """

    rng: Stream
    seed: int
    chips: int  # seat 0's; seat 1 has the others
    checksum: int  # a checksum of `chips` after every hand, which a replay must match
    hands: int
    streak: int  # hands in a row that seat 0 won (+) or lost (-)
    players: MutableSequence[int]
    changed_at: MutableSequence[int]  # the hand of the last transition, or 0
    earlier_hands: MutableSequence[int]  # the hands that each played before this match
    opening_tilted_at: MutableSequence[int]  # 0 or less, since it counts in this match's hands
    tilted_at: MutableSequence[int]  # the hand from which `Standing.hands_since_tilt` counts
    own_kinds: MutableSequence[int]  # when they are not tilted
    opening_kinds: MutableSequence[int]  # at the start of the match
    kinds: MutableSequence[int]  # now
    opening_moods: MutableSequence[int]
    moods: MutableSequence[int]
    first_button: int
    winner: int  # a seat, or NOBODY
    ending: int


# How a `MatchRecord` is stored.
MATCH = np.dtype(
    (
        np.record,
        [
            ("rng", STREAM),
            ("seed", np.int64),
            ("chips", np.int64),
            ("checksum", np.int64),
            ("hands", np.int32),
            ("streak", np.int32),
            ("players", np.int32, 2),
            ("changed_at", np.int32, 2),
            ("earlier_hands", np.int32, 2),
            ("opening_tilted_at", np.int32, 2),
            ("tilted_at", np.int32, 2),
            ("own_kinds", np.int16, 2),
            ("opening_kinds", np.int16, 2),
            ("kinds", np.int16, 2),
            ("opening_moods", np.int8, 2),
            ("moods", np.int8, 2),
            ("first_button", np.int8),
            ("winner", np.int8),
            ("ending", np.int8),
        ],
    ),
    align=True,
)
