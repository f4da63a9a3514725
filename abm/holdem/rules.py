"""One hand of heads-up hold'em with one to four streets, or rounds of betting."""

from typing import NamedTuple

from pokerlab.abm.compiling.jit import inlined
from pokerlab.abm.compiling.stream import Stream
from pokerlab.abm.holdem.cards import (
    NO_BOARD,
    Board,
    Holes,
    board_cards,
    board_on,
    hole_cards,
    shuffle,
)
from pokerlab.abm.holdem.evaluator import showdown
from pokerlab.abm.holdem.run_outs import heads_up_chance
from pokerlab.abm.holdem.spot import Spot
from pokerlab.abm.rules.hand import FOLD
from pokerlab.abm.rules.table import Seat, Table

__all__ = ["CALL", "FOLD", "Rules", "Spot", "is_legal", "play_hand", "share_of_chips"]

# An action that is neither FOLD nor CALL is the total to raise to. 0 and 1 are never legal, so that
# compiled code cannot take a bool for an action.
CALL = -1


class Rules(NamedTuple):
    max_raises: int  # on each street
    small_blind: float  # as a share of the level
    streets: int = 1


@inlined
def is_legal(spot: Spot, action: int) -> bool:
    if action == FOLD or action == CALL:  # noqa: SIM109, as numba makes a loop of `in`
        return True
    return spot.can_raise and spot.min_raise <= action <= spot.max_raise


@inlined
def share_of_chips(chips: int, share: float) -> int:
    """Returns this share of the chips, rounded down.

    The margin is for products like 0.29 × 100, which floats put just below 29.
    """
    return int(chips * share + 1e-9)


Cards = tuple[Holes, Board]  # those that have been dealt so far


class Betting(NamedTuple):
    """Where the betting stands when it is somebody's turn. Amounts are totals for the hand."""

    street: int
    button: bool  # whether it is the button's turn
    put_in: int  # by the player whose turn it is
    bet: int  # by the other
    raises: int  # on this street
    last_raise: int  # how much it added to the bet


@inlined
def play_hand(button: Seat, big_blind: Seat, table: Table, rng: Stream) -> int:
    """Plays one hand, and returns the chips that the button gains."""
    deck = shuffle(rng)
    holes = hole_cards(deck)
    table.dealt(holes[0], holes[1])
    cards = holes, NO_BOARD

    all_in = min(button.stack, big_blind.stack)
    small = share_of_chips(table.level, table.rules.small_blind)
    if table.level < all_in:
        betting = Betting(0, button=True, put_in=small, bet=table.level, raises=0, last_raise=0)
        betting, action = _play_street(button, big_blind, cards, betting, table, rng)
    else:  # The shorter stack is no more than the blind, so at most the button has a choice.
        betting = Betting(0, button=True, put_in=small, bet=all_in, raises=0, last_raise=0)
        action = (
            ask_in_turn(button, big_blind, cards, betting, table, rng) if small < all_in else CALL
        )

    for street in range(1, table.rules.streets):
        if action == FOLD or betting.bet == all_in:
            break
        board, bet = board_on(street, deck), betting.bet
        table.turned_up(board)
        cards = holes, board
        betting = Betting(street, button=False, put_in=bet, bet=bet, raises=0, last_raise=0)
        betting, action = _play_street(button, big_blind, cards, betting, table, rng)

    if action == FOLD:
        return -betting.put_in if betting.button else betting.put_in
    if table.needs_chance() and betting.bet == all_in:
        table.record_chance(heads_up_chance(*cards))
    table.showdown(board_cards(deck))
    return betting.bet * showdown(deck)


@inlined
def _play_street(
    button: Seat, big_blind: Seat, cards: Cards, betting: Betting, table: Table, rng: Stream
) -> tuple[Betting, int]:
    """Plays a round of betting. Returns its last action, FOLD or CALL, and where that was taken."""
    action = ask_in_turn(button, big_blind, cards, betting, table, rng)
    if action == CALL:  # The other player may still raise.
        betting = _after_call(betting)
        action = ask_in_turn(button, big_blind, cards, betting, table, rng)
    while action != FOLD and action != CALL:
        betting = _after_raise(betting, action)
        action = ask_in_turn(button, big_blind, cards, betting, table, rng)
    return betting, action


@inlined
def _after_call(betting: Betting) -> Betting:
    street, button, _, bet, raises, last_raise = betting
    return Betting(street, not button, bet, bet, raises, last_raise)


@inlined
def _after_raise(betting: Betting, total: int) -> Betting:
    street, button, _, bet, raises, _ = betting
    return Betting(street, not button, bet, total, raises + 1, total - bet)


@inlined
def ask_in_turn(
    button: Seat, big_blind: Seat, cards: Cards, betting: Betting, table: Table, rng: Stream
) -> int:
    """Returns the action of the player whose turn it is."""
    player, opponent = (button, big_blind) if betting.button else (big_blind, button)
    (holes, board), all_in = cards, min(button.stack, big_blind.stack)
    hole, position = (holes[0], 0) if betting.button else (holes[1], 1)
    can_raise = betting.bet < all_in and betting.raises < table.rules.max_raises
    spot = Spot(
        cards=hole,
        button=betting.button,
        stack=player.stack,
        opponent_stack=opponent.stack,
        starting_stack=table.starting_stack,
        level=table.level,
        hand=table.hand,
        pot=betting.put_in + betting.bet,
        to_call=betting.bet - betting.put_in,
        raises=betting.raises,
        can_raise=can_raise,
        min_raise=min(all_in, betting.bet + max(table.level, betting.last_raise)),
        street=betting.street,
        board=board,
        rest_of_pot=0,
        seats=2,
        in_hand=2,
        position=position,
        mood=player.mood,
        opponent=opponent.player,
        players=(button.player, big_blind.player, 0, 0, 0, 0, 0, 0, 0),
    )
    return player.ask(spot, rng)
