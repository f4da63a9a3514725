"""What happens between two hands of a multi-table tournament: players leave, and others move.

The tables of many tournaments are in one array, in which those of each are neighbours.
"""

from typing import Any

import numpy as np

from pokerlab.abm.compiling.jit import compiled, inlined
from pokerlab.abm.compiling.stream import Stream, below, derive, start
from pokerlab.abm.rules.record import NOBODY
from pokerlab.abm.values.arrays import Ints, Records

# What a table is to its tournament. `size` counts its players.
LABEL = np.dtype((np.record, [(name, np.int64) for name in ("tournament", "number", "size")]))

# Where a player sat last, and `left_at`: 2n if it lost its chips in hand n, or 2n + 1 if it was
# removed after that hand.
SEATED = np.dtype((np.record, [(name, np.int64) for name in ("table", "place", "left_at")]))
STILL_IN = 2**62

_BROKEN = -1  # the size of a table that is being broken up


@compiled
def after_hand(
    tables: Records,
    seats: Records,
    labels: Records,
    last_seats: Records,
    seated: Records,
    left_at: int,
    seeds: Ints,
    streams: Records,
) -> int:
    """Lets those without chips leave, and balances the tables. Returns how many play on.

    Those move to the front of the arrays. Whoever leaves, a champion too, is written to
    `last_seats` and `seated`, which are by player.
    """
    rng, first, kept = streams[0], 0, 0
    while first < len(tables):
        tournament, last, players, leavers = labels[first].tournament, first, 0, 0
        while last < len(tables) and labels[last].tournament == tournament:
            leavers += _let_leave(seats[last], labels[last], 0, last_seats, seated, left_at)
            players += labels[last].size
            last += 1
        if leavers:
            start(rng, derive(seeds[tournament], left_at))
            _balance(seats[first:last], labels[first:last], players, rng)
        for table in range(first, last):
            if players == 1:
                _let_leave(seats[table], labels[table], 2**62, last_seats, seated, STILL_IN)
            elif labels[table].size != _BROKEN:
                if kept < table:
                    tables[kept], labels[kept] = tables[table], labels[table]
                    for place in range(seats.shape[1]):
                        seats[kept, place] = seats[table, place]
                kept += 1
        first = last
    return kept


@inlined
def _let_leave(
    seats: Records, label: Any, most_chips: int, last_seats: Records, seated: Records, left_at: int
) -> int:
    """Frees the seats of those who have at most so many chips, and returns how many they were."""
    leavers = 0
    for place in range(len(seats)):
        seat = seats[place]
        if seat.player != NOBODY and seat.chips <= most_chips:
            last_seats[seat.player], where = seat, seated[seat.player]
            where.table, where.place, where.left_at = label.number, place, left_at
            seat.player = NOBODY
            leavers += 1
    label.size -= leavers
    return leavers


@inlined
def _balance(seats: Records, labels: Records, players: int, rng: Stream) -> None:
    """Breaks up the smallest tables that are not needed, and then evens out the others."""
    size = seats.shape[1]
    for _ in range(len(labels) - (players + size - 1) // size):
        labels[_draw_table(labels, -1, rng)].size = _BROKEN
    for table in range(len(labels)):
        for place in range(size if labels[table].size == _BROKEN else 0):
            if seats[table, place].player != NOBODY:
                _move(seats, labels, table, place, _draw_table(labels, -1, rng), rng)
    while True:
        largest, smallest = _draw_table(labels, 1, rng), _draw_table(labels, -1, rng)
        if labels[largest].size - labels[smallest].size <= 1:
            return
        place = _draw_seat(seats[largest], False, labels[largest].size, rng)
        _move(seats, labels, largest, place, smallest, rng)
        labels[largest].size -= 1


@inlined
def _move(seats: Records, labels: Records, table: int, place: int, to: int, rng: Stream) -> None:
    free = _draw_seat(seats[to], True, seats.shape[1] - labels[to].size, rng)
    seats[to, free] = seats[table, place]
    seats[table, place].player = NOBODY
    labels[to].size += 1


@inlined
def _draw_table(labels: Records, sign: int, rng: Stream) -> int:
    """Draws one of the largest tables if `sign` is 1, or one of the smallest if it is -1."""
    best, equals = 0, 0
    for label in labels:
        if label.size != _BROKEN:
            if not equals or sign * label.size > sign * best:
                best, equals = label.size, 0
            equals += label.size == best
    table, passed = -1, below(rng, equals)
    while passed >= 0:
        table += 1
        passed -= labels[table].size == best
    return table


@inlined
def _draw_seat(seats: Records, is_free: bool, count: int, rng: Stream) -> int:
    """Draws one of a table's `count` free seats, or of its `count` taken ones."""
    place, passed = -1, below(rng, count)
    while passed >= 0:
        place += 1
        passed -= (seats[place].player == NOBODY) == is_free
    return place
