"""Where a table of 2 to 9 stands between two hands: a record for it, and one for each seat.

Many tables are two arrays: `tables`, and `seats` with a row for each table.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple, Protocol

import numpy as np

from pokerlab.abm.compiling.stream import derive
from pokerlab.abm.rules.deal import HouseRules
from pokerlab.abm.rules.record import NOBODY
from pokerlab.abm.values.arrays import Ints, Records


class Stacks(IntEnum):
    """What a player begins a hand with."""

    RESET = 0  # the starting stack
    TOPPED_UP = 1  # what it has, and at least the starting stack
    TO_THE_END = 2  # what it has. Whoever has nothing is not dealt in, as in a tournament.


class TableTerms(NamedTuple):
    """What a game's tables have in common, beyond the `Terms` of its line-up."""

    stacks: int = Stacks.RESET.value
    house: HouseRules = HouseRules()


class TableRecord(Protocol):
    cards_seed: int  # with the hand's number, it fixes the cards of each position
    play_seed: int  # likewise, the numbers that players and tilt rules draw
    hands: int  # played so far, which also gives the level
    until: int  # play stops when `hands` is this
    button: int  # the seat that had it last
    checksum: int  # a checksum of every hand's result, which a replay must match
    flops: int  # hands that reached one
    at_flops: int  # players who saw those
    showdowns: int
    pots: float  # their sum, in big blinds
    rake: int


class SeatRecord(Protocol):
    player: int  # its number in `PlayerStates`, or NOBODY for an empty seat
    id: int  # its `unique_id`
    own_kind: int
    chips: int
    last_stack: int  # what it began its last hand with

    # What a player takes from table to table. The last two count in `hands_in_all`.
    mood: int
    streak: int
    hands_in_all: int
    changed_at: int
    tilted_at: int

    # What is counted from when it sits down
    hands: int
    winnings: int
    expected: float  # the winnings, with all-ins shared by their chances
    squares: float  # the sum of its hands' squared results, in big blinds
    could_enter: int  # hands in which it had a decision before the flop
    entered: int  # those in which it called or raised there
    raised: int  # those in which it raised there
    later_moves: int  # bets, raises, calls and folds after the flop
    later_raises: int  # the bets and raises among those


def _record(protocol: type) -> np.dtype[np.void]:
    return np.dtype((np.record, list(protocol.__annotations__.items())))


TABLE, SEAT = _record(TableRecord), _record(SeatRecord)

CARRIED = ("mood", "streak", "hands_in_all", "changed_at", "tilted_at")
COUNTED = tuple(SeatRecord.__annotations__)[tuple(SeatRecord.__annotations__).index("hands") :]

# A change of mood at a table. `table` is its place in the array that was played.
MOOD_CHANGE = np.dtype(
    (
        np.record,
        [(n, int) for n in ("table", "player", "hand", "chips", "won", "old_mood", "new_mood")],
    )
)


def own_seed(play_seed: int, place: int) -> int:
    """Returns the seed of `self.random` and `self.rng` for whoever begins in this seat."""
    return derive(play_seed, -1 - place)


def open_tables(seeds: Sequence[int] | Ints, size: int, hands: int) -> tuple[Records, Records]:
    """Returns a table for each seed, ready for so many hands, and `size` empty seats at each.

    The button starts at the first seat that is taken.
    """
    tables, seats = np.zeros(len(seeds), TABLE), np.zeros((len(seeds), size), SEAT)
    tables["cards_seed"] = tables["play_seed"] = seeds
    tables["until"], tables["button"], seats["player"] = hands, NOBODY, NOBODY
    return tables, seats
