"""Turns hands into rows, one for each player in each hand. Every statistic reads these rows."""

import math
from array import array
from collections import defaultdict
from datetime import datetime, timedelta
from itertools import count
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pokerlab.abm.holdem.starting_hands import STARTING_HANDS
from pokerlab.abm.values.arrays import Bools, Ints, Records
from pokerlab.scenarios.hands.pots import adjusted_winnings
from pokerlab.scenarios.hands.recorded import ROUNDING, RecordedHand, Unit

NO_CARDS = -1
_UNITS = list(Unit)
_EPOCH, _SECOND, _NO_TIME = datetime(1970, 1, 1), timedelta(seconds=1), np.iinfo(np.int64).min

# Small types, since a million hands have some eight million rows.
_OF_A_HAND = {
    "table": "i4",
    "time": "i8",
    "unit": "i1",
    "seats": "i1",
    "flop": "?",
    "showdown": "?",
    "pot": "f4",
    "rake": "f4",
}
_DECISIONS = {"fold": 0, "check": 1, "call": 2, "bet": 3, "raise": 3}
_FOLD, _CHECK, _CALL, _RAISE = range(4)
_PRICED, _AFTER_FLOP = 4, 8  # bits of a decision, beside its kind


class RowMaker:
    """Takes hands one at a time, and keeps only what their rows need."""

    def __init__(self) -> None:
        self._names: defaultdict[str, int] = defaultdict(count().__next__)
        self._tables: defaultdict[str, int] = defaultdict(count().__next__)
        self._of_hands = GrowingTable(_OF_A_HAND | {"big_blind": "f8"})
        # These have an entry for each row.
        self._players, self._starting_hands = array("i"), array("h")
        self._stacks, self._won, self._adjusted = array("f"), array("d"), array("d")
        self._decisions = array("I")  # 16 times the row, and the bits of the decision

    def add(self, hand: RecordedHand) -> None:
        first, seats, size = len(self._players), len(hand.players), hand.big_blind
        self._of_hands.add(
            self._tables[hand.table],
            _NO_TIME if hand.time is None else (hand.time - _EPOCH) // _SECOND,
            _UNITS.index(hand.unit),
            seats,
            bool(hand.board),
            seats - len(hand.folded) > 1,
            sum(hand.paid) / size,
            hand.rake / size,
            size,
        )
        won = hand.winnings or [math.nan] * seats
        self._players.extend(map(self._names.__getitem__, hand.players))
        self._stacks.fromlist(hand.stacks)
        self._won.fromlist(won)
        self._adjusted.fromlist(adjusted_winnings(hand) or won)
        self._starting_hands.fromlist([NO_CARDS] * seats)
        for seat in hand.seen_at_deal:
            self._starting_hands[first + seat] = STARTING_HANDS[hand.cards[seat]]
        free = ROUNDING * size
        decisions = [
            16 * (first + seat)
            + _DECISIONS[verb]
            + (_AFTER_FLOP if street else _PRICED if to_call > free else 0)
            for street, seat, verb, to_call, _, _ in hand.actions
            if verb in _DECISIONS
        ]
        self._decisions.fromlist(decisions)

    def rows(self, order: Ints | None = None) -> pd.DataFrame:
        """Returns the table of rows.

        `order` lists the hands' indexes in the order that is wanted.
        """
        seats = self._of_hands.column("seats")
        order = np.arange(len(seats)) if order is None else order
        sizes = seats[order]
        position = (np.repeat(sizes.cumsum(), sizes) - np.arange(sizes.sum()) - 1).astype(np.int8)
        source = np.repeat(seats.cumsum(dtype=np.int32)[order] - 1, sizes) - position
        play = {name: each[source] for name, each in _play(self._decisions, len(source)).items()}

        def of_hands(name: str) -> Any:
            return self._of_hands.column(name)[order].repeat(sizes)

        def in_big_blinds(amounts: "array[float]") -> Any:
            # Unrounded, a loss of 20 could be one of 19.999999999999996.
            scaled = np.asarray(amounts)[source] / of_hands("big_blind")
            return scaled.round(9, out=scaled)

        columns: dict[str, Any] = {
            "hand": np.arange(len(seats), dtype=np.int32).repeat(sizes),
            **{name: of_hands(name) for name in _OF_A_HAND},
            "player": np.asarray(self._players)[source],
            "position": position,
            "stack": in_big_blinds(self._stacks).astype(np.float32),
            "starting_hand": np.asarray(self._starting_hands)[source],
            **play,
            "won": in_big_blinds(self._won),
            "adjusted": in_big_blinds(self._adjusted),
        }
        columns["time"] = columns["time"].view("datetime64[s]")
        for name, values in ("player", self._names), ("table", self._tables), ("unit", _UNITS):
            columns[name] = pd.Categorical.from_codes(columns[name], pd.Index(map(str, values)))
        return pd.DataFrame(columns, copy=False)


def _play(decisions: "array[int]", size: int) -> dict[str, NDArray[Any]]:
    """Gives the columns that say how each row was played."""
    rows, bits = np.asarray(decisions) >> 4, (np.asarray(decisions) & 15).astype(np.int8)
    kind, is_late = bits & 3, bits >= _AFTER_FLOP

    def counted(which: Bools) -> Ints:
        return np.bincount(rows[which], minlength=size).astype(np.int16)

    decided, earliest = np.unique(rows[~is_late], return_index=True)
    first = np.zeros(size, np.int8)
    first[decided] = bits[~is_late][earliest]
    return {
        "decided": counted(~is_late) > 0,
        "priced": first >= _PRICED,
        "went_on": first & 3 != _FOLD,
        "vpip": counted(~is_late & (kind >= _CALL)) > 0,
        "pfr": counted(~is_late & (kind == _RAISE)) > 0,
        "raises": counted(is_late & (kind == _RAISE)),
        "calls": counted(is_late & (kind == _CALL)),
        "checks": counted(is_late & (kind == _CHECK)),
        "folds": counted(is_late & (kind == _FOLD)),
        "stayed": counted(kind == _FOLD) == 0,
    }


class GrowingTable:
    """Rows of numbers, which are packed into arrays as they come."""

    def __init__(self, types: dict[str, str]) -> None:
        self._type = np.dtype(list(types.items()))
        self._packed: list[Records] = []
        self._loose: list[tuple[object, ...]] = []

    def add(self, *row: object) -> None:
        self._loose.append(row)
        if len(self._loose) == 10_000:
            self._pack()

    def column(self, name: str) -> Any:
        self._pack()
        return np.concatenate([each[name] for each in self._packed])

    def _pack(self) -> None:
        self._packed.append(np.array(self._loose, self._type))
        self._loose = []
