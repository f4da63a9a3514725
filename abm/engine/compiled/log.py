"""Writes down each hand of a compiled match, if a player or a tilt rule has to be told of it."""

import math
from collections.abc import Callable, MutableSequence
from typing import NamedTuple, Protocol

import numba
import numpy as np

from pokerlab.abm.compiling import calls
from pokerlab.abm.compiling.jit import compiled_method, inlined
from pokerlab.abm.compiling.stopping import Unsure
from pokerlab.abm.compiling.stream import Stream
from pokerlab.abm.compiling.tuple_views import view_of
from pokerlab.abm.rules.hand import NOT_DEALT, GameSpot, SeenHand, SeenMatch
from pokerlab.abm.rules.record import MatchRecord
from pokerlab.abm.rules.table import Table
from pokerlab.abm.values.arrays import Ints, Records

# The lines of a `LogBuffer`: each seat's actions, and then all moves with who made them, and when.
_ACTIONS, _MOVES, _MOVE_PLAYERS, _MOVE_STREETS, _LINES = 0, 2, 3, 4, 5
_USUAL_MOVES = 2056  # Lines of 2**11 numbers would share one place in the processor's cache.
_MOST_CARDS = 120
_NOT_SHOWN = -1


class _LoggedHand(Protocol):
    """What is known of the hand that is being played, apart from its moves."""

    move_count: int
    action_counts: MutableSequence[int]  # by seat
    card_count: int
    first_cards: int  # how many of `cards` are the button's
    board_size: int
    is_shown: int
    chance: float  # the button's, at an all-in
    players: MutableSequence[int]  # These three are by position.
    stacks: MutableSequence[int]
    winnings: MutableSequence[int]
    cards: MutableSequence[int]
    hidden: MutableSequence[int]  # what is told in place of `cards` without a showdown
    board: MutableSequence[int]


_COUNTS = "move_count", "card_count", "first_cards", "board_size", "is_shown"
_HAND = np.dtype(
    (
        np.record,
        [
            *[(name, np.int64) for name in _COUNTS],
            ("chance", np.float64),
            *[(name, np.int64, 2) for name in ("action_counts", "players", "stacks", "winnings")],
            *[(name, np.int64, _MOST_CARDS) for name in ("cards", "hidden", "board")],
        ],
    )
)


class LogBuffer(NamedTuple):
    """The room in which a compiled loop writes down one hand at a time."""

    hands: Records  # an array of one
    lines: Ints


class SeatBlocks(NamedTuple):
    """The addresses of one player's blocks."""

    rule: int
    strategy: int
    told: Ints  # of each kind that it can be and that has a memory, or 0


def new_log_buffer(actions: int = 0) -> LogBuffer:
    """Returns room to write down any usual hand, and one with this many actions."""
    hands = np.zeros(1, _HAND)
    hands["hidden"] = NOT_DEALT
    return LogBuffer(hands, np.empty((_LINES, max(actions, _USUAL_MOVES)), np.int64))


LOG_BUFFER_TYPE = numba.typeof(new_log_buffer())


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
    """Is the `Log` of a compiled match, and tells its players of each hand that ends."""

    buffer: LogBuffer
    seats: tuple[SeatBlocks, SeatBlocks]
    players: tuple[int, int]  # by seat, each one's `unique_id`
    keeps_chance: bool

    def dealt(self, first: tuple[int, ...], second: tuple[int, ...]) -> None:
        hand = _hand_of(self)
        hand.first_cards = _write(hand.cards, 0, first)
        hand.card_count = _write(hand.cards, len(first), second)

    def turned_up(self, board: tuple[int, ...]) -> None:
        hand = _hand_of(self)
        hand.board_size = 0
        for card in board:
            if card != NOT_DEALT:
                hand.board_size = _write(hand.board, hand.board_size, (card,))

    def showdown(self, board: tuple[int, ...] = ()) -> None:
        hand = _hand_of(self)
        hand.is_shown = 1
        if len(board) > 0:
            hand.board_size = _write(hand.board, 0, board)

    def needs_chance(self) -> bool:
        return self.keeps_chance

    def record_chance(self, chance: float) -> None:
        _hand_of(self).chance = chance

    def showdown_and_chance(self) -> tuple[bool, float]:
        hand = _hand_of(self)
        return hand.is_shown > 0, hand.chance

    def hand_ended(self, table: Table, button: int, chips: int, won: int) -> None:
        hand, other = _hand_of(self), 1 - button  # also the positions of seats 0 and 1
        hand.players[button], hand.players[other] = self.players
        hand.stacks[button], hand.stacks[other] = chips, 2 * table.starting_stack - chips
        hand.winnings[button], hand.winnings[other] = won, -won
        _tell_of_hand(self, self.seats[0].told, table, 0, button)
        _tell_of_hand(self, self.seats[1].told, table, 1, other)
        _clear(hand)

    def match_ended(self, winner: int, hands: int) -> None:
        for seat in range(2):
            match = SeenMatch(winner == seat, int(np.int64(hands)))
            for block in self.seats[seat].told:
                calls.tell(block, calls.AFTER_MATCH, match)


@inlined
def _hand_of(log: CompiledLog) -> _LoggedHand:
    hand: _LoggedHand = log.buffer.hands[0]
    return hand


@inlined
def _tell_of_hand(log: CompiledLog, blocks: Ints, table: Table, seat: int, position: int) -> None:
    for block in blocks:
        if block and calls.word_of(block, calls.AFTER_HAND):
            calls.tell(block, calls.AFTER_HAND, _seen_from(log, table, seat, position))


@inlined
def _seen_from(log: CompiledLog, table: Table, seat: int, position: int) -> SeenHand:
    hand, lines, other = _hand_of(log), log.buffer.lines, 1 - position
    cards, first, moves = hand.card_count, hand.first_cards, hand.move_count
    start, count = (first, cards - first) if position else (0, first)
    shown, theirs = (hand.cards, cards - count) if hand.is_shown else (hand.hidden, _NOT_SHOWN)
    return SeenHand(
        number=table.hand,
        level=table.level,
        button=position == 0,
        stack=hand.stacks[position],
        opponent_stack=hand.stacks[other],
        cards=view_of(hand.cards[start:], count),
        opponent_cards=view_of(hand.cards[first - start :], theirs),
        board=view_of(hand.board, hand.board_size),
        actions=view_of(lines[_ACTIONS + seat], hand.action_counts[seat]),
        opponent_actions=view_of(lines[_ACTIONS + 1 - seat], hand.action_counts[1 - seat]),
        won=hand.winnings[position],
        opponent=hand.players[other],
        position=position,
        players=view_of(hand.players, 2),
        stacks=view_of(hand.stacks, 2),
        winnings=view_of(hand.winnings, 2),
        shown_cards=view_of(shown, cards),
        moves=view_of(lines[_MOVES], moves),
        move_players=view_of(lines[_MOVE_PLAYERS], moves),
        move_streets=view_of(lines[_MOVE_STREETS], moves),
    )


@inlined
def open_no_log(
    buffer: LogBuffer, match: MatchRecord, seats: tuple[SeatBlocks, SeatBlocks], keeps_chance: bool
) -> NoLog:
    return NoLog(0)


@inlined
def open_compiled_log(
    buffer: LogBuffer, match: MatchRecord, seats: tuple[SeatBlocks, SeatBlocks], keeps_chance: bool
) -> CompiledLog:
    _clear(buffer.hands[0])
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
        hand, lines, move = _hand_of(log), log.buffer.lines, _hand_of(log).move_count
        if move == lines.shape[1]:
            raise Unsure("a hand has too many actions to write down")
        lines[_MOVES, move], lines[_MOVE_STREETS, move] = action, street_of(spot)
        lines[_MOVE_PLAYERS, move] = log.players[1] if seat else log.players[0]
        lines[_ACTIONS + seat, hand.action_counts[seat]] = action
        hand.move_count += 1
        hand.action_counts[seat] += 1
        return action

    return ask


@inlined
def _clear(hand: _LoggedHand) -> None:
    hand.move_count, hand.action_counts[0], hand.action_counts[1] = 0, 0, 0
    hand.card_count, hand.first_cards, hand.board_size = 0, 0, 0
    hand.is_shown, hand.chance = 0, math.nan


@inlined
def _write(room: MutableSequence[int], start: int, cards: tuple[int, ...]) -> int:
    """Writes cards from the place `start` on, and returns the place after the last."""
    if start + len(cards) > _MOST_CARDS:
        raise Unsure("a hand has too many cards to write down")
    if len(cards) > 0:  # numba cannot go through an empty tuple, and leaves this out for one.
        for place, card in enumerate(cards):
            room[start + place] = card
    return start + len(cards)
