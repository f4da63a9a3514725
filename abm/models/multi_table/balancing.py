"""What happens between two hands of a multi-table tournament: players leave, and others move.

The tables of many tournaments are in one array, in which those of each are neighbours.
"""

from typing import Any

import numpy as np

from pokerlab.abm.compiling.jit import compiled, inlined
from pokerlab.abm.compiling.stream import Stream, below, derive, start
from pokerlab.abm.rules.record import NOBODY
from pokerlab.abm.values.arrays import Ints, Records

# A table's tournament, its number in that tournament, and how many players it has.
TABLE_INFO = np.dtype((np.record, [(name, np.int64) for name in ("tournament", "number", "size")]))

# Where a player sat last, and `left_at`: 2n if it lost its chips in hand n, or 2n + 1 if it was
# removed after that hand.
SEATED = np.dtype((np.record, [(name, np.int64) for name in ("table", "place", "left_at")]))
STILL_IN = 2**62

_BROKEN = -1  # the size of a table that is being broken up


@compiled
def after_hand(
    tables: Records,
    seats: Records,
    infos: Records,
    last_seats: Records,
    seated: Records,
    left_at: int,
    seeds: Ints,
    streams: Records,
) -> int:
    """Removes the players without chips, balances the tables, and returns how many stay open.

    The open tables move to the front of the arrays. Each player who leaves, a champion too, is
    written to `last_seats` and `seated`, which are indexed by player.
    """
    rng, first, kept = streams[0], 0, 0
    while first < len(tables):
        tournament, last, players, leavers = infos[first].tournament, first, 0, 0
        while last < len(tables) and infos[last].tournament == tournament:
            leavers += _let_leave(seats[last], infos[last], 0, last_seats, seated, left_at)
            players += infos[last].size
            last += 1
        if leavers:
            start(rng, derive(seeds[tournament], left_at))
            _balance(seats[first:last], infos[first:last], players, rng)
        for table in range(first, last):
            if players == 1:
                _let_leave(seats[table], infos[table], 2**62, last_seats, seated, STILL_IN)
            elif infos[table].size != _BROKEN:
                if kept < table:
                    tables[kept], infos[kept] = tables[table], infos[table]
                    for place in range(seats.shape[1]):
                        seats[kept, place] = seats[table, place]
                kept += 1
        first = last
    return kept


@inlined
def _let_leave(
    seats: Records, info: Any, most_chips: int, last_seats: Records, seated: Records, left_at: int
) -> int:
    """Frees the seats of the players with at most `most_chips`, and returns their count."""
    leavers = 0
    for place in range(len(seats)):
        seat = seats[place]
        if seat.player != NOBODY and seat.chips <= most_chips:
            last_seats[seat.player], where = seat, seated[seat.player]
            where.table, where.place, where.left_at = info.number, place, left_at
            seat.player = NOBODY
            leavers += 1
    info.size -= leavers
    return leavers


@inlined
def _balance(seats: Records, infos: Records, players: int, rng: Stream) -> None:
    """Breaks up the smallest tables that are not needed, and then evens out the others."""
    size = seats.shape[1]
    for _ in range(len(infos) - (players + size - 1) // size):
        infos[_draw_table(infos, -1, rng)].size = _BROKEN
    for table in range(len(infos)):
        for place in range(size if infos[table].size == _BROKEN else 0):
            if seats[table, place].player != NOBODY:
                _move(seats, infos, table, place, _draw_table(infos, -1, rng), rng)
    while True:
        largest, smallest = _draw_table(infos, 1, rng), _draw_table(infos, -1, rng)
        if infos[largest].size - infos[smallest].size <= 1:
            return
        place = _draw_seat(seats[largest], False, infos[largest].size, rng)
        _move(seats, infos, largest, place, smallest, rng)
        infos[largest].size -= 1


@inlined
def _move(seats: Records, infos: Records, table: int, place: int, to: int, rng: Stream) -> None:
    free = _draw_seat(seats[to], True, seats.shape[1] - infos[to].size, rng)
    seats[to, free] = seats[table, place]
    seats[table, place].player = NOBODY
    infos[to].size += 1


@inlined
def _draw_table(infos: Records, sign: int, rng: Stream) -> int:
    """Draws one of the largest tables if `sign` is 1, or one of the smallest if it is -1."""
    best, equals = 0, 0
    for info in infos:
        if info.size != _BROKEN:
            if not equals or sign * info.size > sign * best:
                best, equals = info.size, 0
            equals += info.size == best
    table, passed = -1, below(rng, equals)
    while passed >= 0:
        table += 1
        passed -= infos[table].size == best
    return table


@inlined
def _draw_seat(seats: Records, is_free: bool, count: int, rng: Stream) -> int:
    """Draws one of a table's `count` free seats, or of its `count` taken ones."""
    place, passed = -1, below(rng, count)
    while passed >= 0:
        place += 1
        passed -= (seats[place].player == NOBODY) == is_free
    return place
