"""Turns hands into rows, one for each player in each hand. Every statistic reads these rows."""

import math
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any

import numpy as np
import pandas as pd

from pokerlab.abm.holdem.starting_hands import STARTING_HANDS
from pokerlab.abm.values.arrays import Ints, Records
from pokerlab.scenarios.hands.pots import adjusted_winnings
from pokerlab.scenarios.hands.recorded import ROUNDING, RecordedHand, Unit

NO_CARDS = -1
_UNITS = list(Unit)
_STARTING_HANDS = STARTING_HANDS.tolist()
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
_OF_A_PLAYER = {
    "player": "i4",
    "position": "i1",
    "stack": "f4",
    "starting_hand": "i2",
    "decided": "?",
    "priced": "?",
    "went_on": "?",
    "vpip": "?",
    "pfr": "?",
    "raises": "i2",
    "calls": "i2",
    "checks": "i2",
    "folds": "i2",
    "stayed": "?",
    "won": "f8",
    "adjusted": "f8",
}
_COUNTED_AS = {"bet": 0, "raise": 0, "call": 1, "check": 2, "fold": 3}


class RowMaker:
    """Takes hands one at a time, and keeps only their rows."""

    def __init__(self) -> None:
        self._players: dict[str, int] = {}
        self._tables: dict[str, int] = {}
        self._of_hands, self._of_players = GrowingTable(_OF_A_HAND), GrowingTable(_OF_A_PLAYER)

    def add(self, hand: RecordedHand) -> None:
        seats, size = len(hand.players), hand.big_blind
        self._of_hands.add(
            self._tables.setdefault(hand.table, len(self._tables)),
            _NO_TIME if hand.time is None else (hand.time - _EPOCH) // _SECOND,
            _UNITS.index(hand.unit),
            seats,
            bool(hand.board),
            seats - len(hand.folded) > 1,
            sum(hand.paid) / size,
            hand.rake / size,
        )
        won = hand.winnings or [math.nan] * seats
        adjusted = adjusted_winnings(hand) or won
        for seat, (before, after) in enumerate(_decisions(hand)):
            cards = hand.cards[seat] if seat in hand.seen_at_deal else None
            self._of_players.add(
                self._players.setdefault(hand.players[seat], len(self._players)),
                seats - 1 - seat,
                hand.stacks[seat] / size,
                _STARTING_HANDS[cards[0]][cards[1]] if cards else NO_CARDS,
                *before,
                *after,
                seat not in hand.folded,
                round(won[seat] / size, 9),  # Or a loss of 20 could be one of 19.999999999999996.
                round(adjusted[seat] / size, 9),
            )

    def rows(self, order: Ints | None = None) -> pd.DataFrame:
        """Gives the table. `order` lists the hands, by when they were added, in their new order."""
        seats = self._of_hands.column("seats")
        order = np.arange(len(seats)) if order is None else order
        sizes = seats[order]
        moves = (seats.cumsum() - seats)[order] - (sizes.cumsum() - sizes)
        source = np.repeat(moves, sizes) + np.arange(sizes.sum())

        columns: dict[str, Any] = {"hand": np.arange(len(seats), dtype=np.int32).repeat(sizes)}
        columns |= {name: self._of_hands.column(name)[order].repeat(sizes) for name in _OF_A_HAND}
        columns |= {name: self._of_players.column(name)[source] for name in _OF_A_PLAYER}
        columns["time"] = columns["time"].view("datetime64[s]")
        for name, values in ("player", self._players), ("table", self._tables), ("unit", _UNITS):
            columns[name] = pd.Categorical.from_codes(columns[name], pd.Index(map(str, values)))
        return pd.DataFrame(columns, copy=False)


def rows_of(hands: Iterable[RecordedHand]) -> pd.DataFrame:
    """Gives the rows of hands that come from no file, in the order in which they were played."""
    maker = RowMaker()
    for hand in hands:
        maker.add(hand)
    return maker.rows()


def _decisions(hand: RecordedHand) -> Iterable[tuple[list[bool], list[int]]]:
    """Gives each seat's columns from `decided` to `pfr`, and its counts after the flop."""
    before = [[False] * 5 for _ in hand.players]
    after = [[0] * 4 for _ in hand.players]
    bet = 0.0
    for street, seat, verb, paid, total in hand.actions:
        if street:
            after[seat][_COUNTED_AS.get(verb, 2)] += 1
        elif verb in _COUNTED_AS:
            decided, priced, went_on, vpip, pfr = before[seat]
            raised = verb in ("raise", "bet")
            if not decided:
                priced, went_on = bet - (total - paid) > ROUNDING * hand.big_blind, verb != "fold"
            before[seat] = [True, priced, went_on, vpip or raised or verb == "call", pfr or raised]
        bet = total if total > bet else bet
    return zip(before, after, strict=True)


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
