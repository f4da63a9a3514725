"""The log of a compiled match: nothing at all, or each hand for the players who remember."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pokerlab.abm.compiling import calls
from pokerlab.abm.compiling.jit import compiled_method, inlined
from pokerlab.abm.compiling.stopping import Unsure
from pokerlab.abm.compiling.stream import Stream
from pokerlab.abm.compiling.tuple_views import view_of
from pokerlab.abm.rules.hand import NOT_DEALT, GameSpot, SeenHand, SeenMatch
from pokerlab.abm.rules.table import Table
from pokerlab.abm.values.arrays import Ints

# The buffer has a line for each of these. A line's last number says how many of the others count.
_CARDS, _ACTIONS, _BOARD = 0, 2, 4  # The cards are by turn, and the actions by seat.
_SHOWDOWNS = 5  # This line only counts.
_LONGEST = 1023
_NOT_SHOWN = -1


class SeatBlocks(NamedTuple):
    """The addresses of one player's blocks."""

    strategy: int
    waiting: int  # of a kind with a memory that tilt has not, or no longer, put in charge; or 0
    rule: int


def new_log_buffer() -> Ints:
    return np.empty((_SHOWDOWNS + 1, _LONGEST + 1), np.int64)


class NoLog(NamedTuple):
    """Its methods compile to nothing."""

    nothing: int

    @compiled_method
    def dealt(self, first: tuple[int, ...], second: tuple[int, ...]) -> None:
        pass

    @compiled_method
    def turned_up(self, board: tuple[int, ...]) -> None:
        pass

    @compiled_method
    def showdown(self, board: tuple[int, ...] = ()) -> None:
        pass

    @compiled_method
    def hand_ended(self, table: Table, button: int, chips: int, won: int) -> None:
        pass

    @compiled_method
    def match_ended(self, winner: int, hands: int) -> None:
        pass


class CompiledLog(NamedTuple):
    buffer: Ints
    seats: tuple[SeatBlocks, SeatBlocks]

    def dealt(self, first: tuple[int, ...], second: tuple[int, ...]) -> None:
        _write(self.buffer, _CARDS, first)
        _write(self.buffer, _CARDS + 1, second)

    def turned_up(self, board: tuple[int, ...]) -> None:
        self.buffer[_BOARD, _LONGEST] = 0
        for card in board:
            if card != NOT_DEALT:
                _add(self.buffer, _BOARD, card)

    def showdown(self, board: tuple[int, ...] = ()) -> None:
        self.buffer[_SHOWDOWNS, _LONGEST] = 1
        if len(board) > 0:
            _write(self.buffer, _BOARD, board)

    def hand_ended(self, table: Table, button: int, chips: int, won: int) -> None:
        buffer, stacks = self.buffer, (chips, 2 * table.starting_stack - chips)
        is_shown = buffer[_SHOWDOWNS, _LONGEST] > 0
        for seat in range(2):
            turn, other = seat ^ button, 1 - seat
            theirs = buffer[_CARDS + 1 - turn]
            hand = SeenHand(
                table.hand,
                table.level,
                button == seat,
                stacks[seat],
                stacks[other],
                _line(buffer, _CARDS + turn),
                view_of(theirs, theirs[_LONGEST] if is_shown else _NOT_SHOWN),
                _line(buffer, _BOARD),
                _line(buffer, _ACTIONS + seat),
                _line(buffer, _ACTIONS + other),
                -won if seat else won,
            )
            calls.tell(self.seats[seat].strategy, calls.AFTER_HAND, hand)
            calls.tell(self.seats[seat].waiting, calls.AFTER_HAND, hand)
        _wipe(buffer)

    def match_ended(self, winner: int, hands: int) -> None:
        for seat in range(2):
            match = SeenMatch(winner == seat, int(np.int64(hands)))
            calls.tell(self.seats[seat].strategy, calls.AFTER_MATCH, match)
            calls.tell(self.seats[seat].waiting, calls.AFTER_MATCH, match)


@inlined
def open_no_log(buffer: Ints, first: SeatBlocks, second: SeatBlocks) -> NoLog:
    return NoLog(0)


@inlined
def open_compiled_log(buffer: Ints, first: SeatBlocks, second: SeatBlocks) -> CompiledLog:
    _wipe(buffer)
    return CompiledLog(buffer, (first, second))


Strategy = Callable[[GameSpot, Stream, int], int]
Asking = Callable[
    [GameSpot, Stream, tuple[int, int, CompiledLog]], int
]  # a block, a seat and the log


def without_logging(strategy: Strategy) -> Asking:
    return inlined(lambda spot, rng, seated: strategy(spot, rng, seated[0]))


def with_logging(strategy: Strategy) -> Asking:
    @inlined
    def ask(spot: GameSpot, rng: Stream, seated: tuple[int, int, CompiledLog]) -> int:
        block, seat, log = seated
        action = strategy(spot, rng, block)
        _add(log.buffer, _ACTIONS + seat, action)
        return action

    return ask


@inlined
def _wipe(buffer: Ints) -> None:
    for line in range(_SHOWDOWNS + 1):
        buffer[line, _LONGEST] = 0


@inlined
def _write(buffer: Ints, line: int, numbers: tuple[int, ...]) -> None:
    buffer[line, _LONGEST] = 0
    if len(numbers) > 0:  # numba cannot go through an empty tuple, and leaves this out for one.
        for number in numbers:
            _add(buffer, line, number)


@inlined
def _add(buffer: Ints, line: int, number: int) -> None:
    count = buffer[line, _LONGEST]
    if count == _LONGEST:
        raise Unsure("a player acts more than 1,023 times in one hand")
    buffer[line, count], buffer[line, _LONGEST] = number, count + 1


@inlined
def _line(buffer: Ints, line: int) -> tuple[int, ...]:
    numbers: tuple[int, ...] = view_of(buffer[line], buffer[line, _LONGEST])
    return numbers
