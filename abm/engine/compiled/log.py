"""Writes down each hand of a compiled match, if a player or a tilt rule has to be told of it."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pokerlab.abm.compiling import calls
from pokerlab.abm.compiling.jit import compiled_method, inlined
from pokerlab.abm.compiling.stopping import Unsure
from pokerlab.abm.compiling.stream import Stream
from pokerlab.abm.compiling.tuple_views import view_of
from pokerlab.abm.rules.hand import NOT_DEALT, GameSpot, SeenHand, SeenMatch
from pokerlab.abm.rules.record import MatchRecord
from pokerlab.abm.rules.table import Table
from pokerlab.abm.values.arrays import Ints

# The buffer has a line for each of these. A line's last number says how many of the others count.
_CARDS, _ACTIONS, _BOARD = 0, 2, 4  # The cards are by turn, and the actions by seat.
_MOVES, _SHOWDOWNS, _CHANCE = 5, 6, 7  # The last two only count, one in parts of `_CERTAIN`.
# These lines need no count of their own.
_MOVE_PLAYERS, _MOVE_STREETS, _SHOWN, _PLAYERS, _STACKS, _WINNINGS = range(8, 14)
_COUNT, _USUAL = -1, 2055  # Lines of 2**11 numbers would share one place in the processor's cache.
_NOT_SHOWN = -1
_CERTAIN = 2**62


class SeatBlocks(NamedTuple):
    """The addresses of one player's blocks."""

    rule: int
    strategy: int
    told: Ints  # of each kind that it can be and that has a memory, or 0


def new_log_buffer(actions: int = 0) -> Ints:
    """Returns room to write down any usual hand, and one with this many actions."""
    return np.empty((_WINNINGS + 1, max(actions, _USUAL) + 1), np.int64)


class NoLog(NamedTuple):
    """Takes the log's place when nobody needs one. Its methods compile to nothing."""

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
    def needs_chance(self) -> bool:
        return False

    @compiled_method
    def record_chance(self, chance: float) -> None:
        pass

    @compiled_method
    def showdown_and_chance(self) -> tuple[bool, float]:
        return False, math.nan

    @compiled_method
    def hand_ended(self, table: Table, button: int, chips: int, won: int) -> None:
        pass

    @compiled_method
    def match_ended(self, winner: int, hands: int) -> None:
        pass


class CompiledLog(NamedTuple):
    buffer: Ints
    seats: tuple[SeatBlocks, SeatBlocks]
    players: tuple[int, int]  # by seat, each one's `unique_id`
    keeps_chance: bool

    def dealt(self, first: tuple[int, ...], second: tuple[int, ...]) -> None:
        _write(self.buffer, _CARDS, first)
        _write(self.buffer, _CARDS + 1, second)

    def turned_up(self, board: tuple[int, ...]) -> None:
        self.buffer[_BOARD, _COUNT] = 0
        for card in board:
            if card != NOT_DEALT:
                _add(self.buffer, _BOARD, card)

    def showdown(self, board: tuple[int, ...] = ()) -> None:
        self.buffer[_SHOWDOWNS, _COUNT] = 1
        if len(board) > 0:
            _write(self.buffer, _BOARD, board)

    def needs_chance(self) -> bool:
        return self.keeps_chance

    def record_chance(self, chance: float) -> None:
        self.buffer[_CHANCE, _COUNT] = 1 + int(chance * _CERTAIN)

    def showdown_and_chance(self) -> tuple[bool, float]:
        chance = self.buffer[_CHANCE, _COUNT]
        is_shown = self.buffer[_SHOWDOWNS, _COUNT] > 0
        return is_shown, (chance - 1) / _CERTAIN if chance else math.nan

    def hand_ended(self, table: Table, button: int, chips: int, won: int) -> None:
        buffer, is_shown = self.buffer, self.buffer[_SHOWDOWNS, _COUNT] > 0
        stacks, winnings = (chips, 2 * table.starting_stack - chips), (won, -won)
        moves, cards = buffer[_MOVES, _COUNT], 0
        for seat in range(2):
            position = seat ^ button
            buffer[_PLAYERS, position], buffer[_STACKS, position] = self.players[seat], stacks[seat]
            buffer[_WINNINGS, position] = winnings[seat]
        for line in range(_CARDS, _CARDS + 2):
            for place in range(buffer[line, _COUNT]):
                buffer[_SHOWN, cards] = buffer[line, place] if is_shown else NOT_DEALT
                cards += 1
        for seat in range(2):
            turn, other = seat ^ button, 1 - seat
            theirs = buffer[_CARDS + 1 - turn]
            shown = view_of(theirs, theirs[_COUNT] if is_shown else _NOT_SHOWN)
            hand = SeenHand(
                number=table.hand,
                level=table.level,
                button=button == seat,
                stack=stacks[seat],
                opponent_stack=stacks[other],
                cards=_line(buffer, _CARDS + turn),
                opponent_cards=shown,
                board=_line(buffer, _BOARD),
                actions=_line(buffer, _ACTIONS + seat),
                opponent_actions=_line(buffer, _ACTIONS + other),
                won=winnings[seat],
                opponent=self.players[other],
                position=turn,
                players=view_of(buffer[_PLAYERS], 2),
                stacks=view_of(buffer[_STACKS], 2),
                winnings=view_of(buffer[_WINNINGS], 2),
                shown_cards=view_of(buffer[_SHOWN], cards),
                moves=_line(buffer, _MOVES),
                move_players=view_of(buffer[_MOVE_PLAYERS], moves),
                move_streets=view_of(buffer[_MOVE_STREETS], moves),
            )
            for block in self.seats[seat].told:
                calls.tell(block, calls.AFTER_HAND, hand)
        _wipe(buffer)

    def match_ended(self, winner: int, hands: int) -> None:
        for seat in range(2):
            match = SeenMatch(winner == seat, int(np.int64(hands)))
            for block in self.seats[seat].told:
                calls.tell(block, calls.AFTER_MATCH, match)


@inlined
def open_no_log(
    buffer: Ints, match: MatchRecord, seats: tuple[SeatBlocks, SeatBlocks], keeps_chance: bool
) -> NoLog:
    return NoLog(0)


@inlined
def open_compiled_log(
    buffer: Ints, match: MatchRecord, seats: tuple[SeatBlocks, SeatBlocks], keeps_chance: bool
) -> CompiledLog:
    _wipe(buffer)
    return CompiledLog(buffer, seats, (match.players[0] + 1, match.players[1] + 1), keeps_chance)


Strategy = Callable[[GameSpot, Stream, int], int]
Asking = Callable[
    [GameSpot, Stream, tuple[int, int, CompiledLog]], int
]  # a block, a seat and the log


def without_logging(strategy: Strategy) -> Asking:
    return inlined(lambda spot, rng, seated: strategy(spot, rng, seated[0]))


def with_logging(strategy: Strategy, spot_class: type[GameSpot]) -> Asking:
    has_streets = "street" in spot_class._fields
    street_of = inlined((lambda spot: spot.street) if has_streets else (lambda spot: 0))

    @inlined
    def ask(spot: GameSpot, rng: Stream, seated: tuple[int, int, CompiledLog]) -> int:
        block, seat, log = seated
        action = strategy(spot, rng, block)
        _add(log.buffer, _ACTIONS + seat, action)
        move = log.buffer[_MOVES, _COUNT]
        _add(log.buffer, _MOVES, action)
        log.buffer[_MOVE_PLAYERS, move] = log.players[seat]
        log.buffer[_MOVE_STREETS, move] = street_of(spot)
        return action

    return ask


@inlined
def _wipe(buffer: Ints) -> None:
    for line in range(_CHANCE + 1):
        buffer[line, _COUNT] = 0


@inlined
def _write(buffer: Ints, line: int, numbers: tuple[int, ...]) -> None:
    buffer[line, _COUNT] = 0
    if len(numbers) > 0:  # numba cannot go through an empty tuple, and leaves this out for one.
        for number in numbers:
            _add(buffer, line, number)


@inlined
def _add(buffer: Ints, line: int, number: int) -> None:
    count = buffer[line, _COUNT]
    if count == buffer.shape[1] - 1:
        raise Unsure("a hand has too many actions to write down")
    buffer[line, count], buffer[line, _COUNT] = number, count + 1


@inlined
def _line(buffer: Ints, line: int) -> tuple[int, ...]:
    numbers: tuple[int, ...] = view_of(buffer[line], buffer[line, _COUNT])
    return numbers
