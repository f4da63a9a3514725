"""One hand of heads-up hold'em with a single betting round."""

from typing import NamedTuple

from pokerlab.abm.compiling.jit import inlined
from pokerlab.abm.compiling.stream import Stream
from pokerlab.abm.holdem.cards import Holes, board_cards, hole_cards, shuffle
from pokerlab.abm.holdem.evaluator import showdown
from pokerlab.abm.holdem.starting_hands import group_of_cards, starting_hand
from pokerlab.abm.rules.table import Seat, Table

# Any other action is the total to raise to. 0 and 1 are never legal, so that compiled code cannot
# take a bool for an action.
FOLD, CALL = -2, -1


class Rules(NamedTuple):
    max_raises: int
    small_blind: float  # as a share of the level


class Spot(NamedTuple):
    """All that a player may see when it has to act. Amounts are in chips."""

    cards: tuple[int, int]  # each is 4 * rank + suit, with ranks from 0 (two) to 12 (ace)
    button: bool  # the button posts the small blind and acts first
    stack: int  # at the start of the hand
    opponent_stack: int
    starting_stack: int  # at the start of the match
    level: int  # the big blind
    hand: int  # the hand's number in the match, from 1
    pot: int  # all that both have put in
    to_call: int  # 0 where a check is free
    raises: int  # so far in this hand
    can_raise: bool
    min_raise: int  # the least total to raise to, if `can_raise`

    @property
    def effective_stack(self) -> int:
        """The shorter stack: the most that either player can put in."""
        return min(self.stack, self.opponent_stack)

    @property
    def max_raise(self) -> int:
        """The greatest total to raise to, if `can_raise`: all-in."""
        return self.effective_stack

    @property
    def group(self) -> int:
        """The cards' Sklansky group, from 1 (the best) to 8, or 9 if they are unranked."""
        return group_of_cards(self.cards)

    @property
    def starting_hand(self) -> int:
        """The cards' place in `HAND_NAMES`, from 0 (AA) to 168 (22)."""
        return starting_hand(self.cards)


@inlined
def is_legal(spot: Spot, action: int) -> bool:
    if action == FOLD or action == CALL:  # noqa: SIM109, as numba makes a loop of `in`
        return True
    return spot.can_raise and spot.min_raise <= action <= spot.max_raise


@inlined
def small_blind(level: int, share: float) -> int:
    """Rounded down. The margin is for products like 0.29 × 100, which floats put just below 29."""
    return int(level * share + 1e-9)


class Betting(NamedTuple):
    """Where the betting stands when it is somebody's turn."""

    button: bool  # whether it is the button's turn
    put_in: int  # by the player whose turn it is
    bet: int  # by the other
    raises: int
    last_raise: int  # how much it added to the bet


@inlined
def play_hand(button: Seat, big_blind: Seat, table: Table, rng: Stream) -> int:
    """Plays one hand, and returns the chips that the button gains."""
    deck = shuffle(rng)
    holes = hole_cards(deck)
    table.dealt(holes[0], holes[1])

    all_in = min(button.stack, big_blind.stack)
    small = small_blind(table.level, table.rules.small_blind)
    if table.level < all_in:
        betting = Betting(button=True, put_in=small, bet=table.level, raises=0, last_raise=0)
        action = _ask(button, big_blind, holes, betting, table, rng)
        if action == CALL:  # The big blind may still raise.
            betting = _after_call(betting)
            action = _ask(button, big_blind, holes, betting, table, rng)
        while action != FOLD and action != CALL:
            betting = _after_raise(betting, action)
            action = _ask(button, big_blind, holes, betting, table, rng)
    else:  # The shorter stack is no more than the blind, so at most the button has a choice.
        betting = Betting(button=True, put_in=small, bet=all_in, raises=0, last_raise=0)
        action = _ask(button, big_blind, holes, betting, table, rng) if small < all_in else CALL

    if action == FOLD:
        return -betting.put_in if betting.button else betting.put_in
    table.showdown(board_cards(deck))
    return betting.bet * showdown(deck)


@inlined
def _after_call(betting: Betting) -> Betting:
    return Betting(not betting.button, betting.bet, betting.bet, betting.raises, betting.last_raise)


@inlined
def _after_raise(betting: Betting, total: int) -> Betting:
    return Betting(not betting.button, betting.bet, total, betting.raises + 1, total - betting.bet)


@inlined
def _ask(
    button: Seat, big_blind: Seat, holes: Holes, betting: Betting, table: Table, rng: Stream
) -> int:
    """The action of the player whose turn it is."""
    player, opponent = (button, big_blind) if betting.button else (big_blind, button)
    all_in = min(button.stack, big_blind.stack)
    spot = Spot(
        cards=holes[0] if betting.button else holes[1],
        button=betting.button,
        stack=player.stack,
        opponent_stack=opponent.stack,
        starting_stack=table.starting_stack,
        level=table.level,
        hand=table.hand,
        pot=betting.put_in + betting.bet,
        to_call=betting.bet - betting.put_in,
        raises=betting.raises,
        can_raise=betting.bet < all_in and betting.raises < table.rules.max_raises,
        min_raise=min(all_in, betting.bet + max(table.level, betting.last_raise)),
    )
    return player.ask(spot, rng)
