"""One hand at a table of 2 to 9 while it is played: who is dealt in, the betting and the result.

Players are listed by *position*: 0 is on the button, 1 sits just before it, and so on. So play
goes from higher positions to lower ones, and the highest is the first seat after the button.
"""

from collections.abc import MutableSequence
from typing import NamedTuple, Protocol

import numpy as np

MAX_SEATS = 9
MAX_MOVES = 2**14  # in one hand
DECK = 52

ByPosition = MutableSequence[int]


class HouseRules(NamedTuple):
    """How a table is run, beyond the rules of its game."""

    ante: float = 0.0  # as a share of the big blind
    rake: float = 0.0  # as a share of a pot that saw a flop
    rake_cap: float = 0.0  # in big blinds
    run_outs: int = 0  # boards dealt to find what an all-in was worth, or 0 not to find it


class Deal(Protocol):
    """One hand at a table while it is played. Amounts are in chips, as totals for the hand."""

    # What the hand begins with
    seats: int
    number: int
    level: int
    starting_stack: int
    places: ByPosition  # each one's seat at the table
    players: ByPosition  # each one's `unique_id`
    moods: ByPosition
    stacks: ByPosition
    blocks: ByPosition  # what each one's strategy is called with
    cards: MutableSequence[int]  # two for each position, and then the rest of the deck
    board: MutableSequence[int]  # all five, whether or not they come to be turned up

    # The betting
    ante: int
    behind: ByPosition  # the stack after the ante, and 0 once it has folded
    put_in: ByPosition  # without the ante
    still_in: ByPosition  # its `unique_id` until it folds, and then 0
    first_in: int  # the first position after the button that is still in
    next_in: ByPosition  # the positions still in that sit just after and just before it
    previous_in: ByPosition
    deepest: int  # the two largest `behind`
    next_deepest: int
    acted_at: ByPosition  # the bet after its last action on this street, or -1
    faced: ByPosition  # the position of the opponent in its last spot
    in_hand: int
    pot: int
    street: int
    bet: int
    bettor: int  # the position that made the bet, or if that has folded the next one still in
    raises: int  # on this street
    step: int  # the least that a raise adds
    move_count: int
    moves: MutableSequence[int]
    move_positions: MutableSequence[int]
    move_streets: MutableSequence[int]
    boldest: ByPosition  # the most that a move of its counted as before the flop, or 0
    later_moves: ByPosition  # its bets, raises, calls and folds after the flop
    later_raises: ByPosition  # the bets and raises among those

    # The result
    at_the_flop: int  # how many players saw it
    board_size: int
    pot_count: int
    pots: MutableSequence[int]  # the main pot, and then the side pots
    pot_prices: MutableSequence[int]  # what a player must have paid to win each
    paid: ByPosition  # with the ante, and without an uncalled bet
    contenders: MutableSequence[int]  # the positions still in, from the first after the button
    ranks: MutableSequence[int]  # of each contender's hand
    collected: ByPosition  # before the rake
    rake: int
    won: ByPosition
    expected: MutableSequence[float]  # `won`, with an all-in shared by its chances
    chances: MutableSequence[float]  # of those who were in an all-in, or else NaN


_NUMBERS = "seats number level starting_stack ante in_hand pot street bet raises step"
_NUMBERS += " move_count at_the_flop board_size pot_count rake deepest next_deepest"
_BY_POSITION = "players moods stacks blocks behind put_in still_in acted_at pots pot_prices paid"
_BY_POSITION += " boldest later_moves later_raises ranks collected won"
_BY_MOVE = "moves move_streets"
# Indexes have no sign, which spares numba the test for a negative one at each use.
_INDEX, _INDEXES = np.uint32, "places next_in previous_in faced contenders"

# How a `Deal` is stored.
DEAL = np.dtype(
    (
        np.record,
        [
            *[(name, np.int64) for name in _NUMBERS.split()],
            *[(name, np.int64, MAX_SEATS) for name in _BY_POSITION.split()],
            *[(name, np.float64, MAX_SEATS) for name in ("expected", "chances")],
            ("cards", np.int64, DECK),
            ("board", np.int64, 5),
            # Arrays of 2**n numbers would all want one place in the processor's cache.
            *[(name, np.int64, MAX_MOVES + 8) for name in _BY_MOVE.split()],
            ("move_positions", _INDEX, MAX_MOVES + 8),
            *[(name, _INDEX) for name in ("bettor", "first_in")],
            *[(name, _INDEX, MAX_SEATS) for name in _INDEXES.split()],
        ],
    )
)
