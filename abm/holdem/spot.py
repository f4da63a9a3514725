"""What a strategy sees of a hand of hold'em."""

from typing import NamedTuple

import numpy as np

from pokerlab.abm.compiling.jit import compiled_method, inlined
from pokerlab.abm.holdem.cards import NO_BOARD
from pokerlab.abm.holdem.equities import EQUITY_VS_RANDOM, EQUITY_VS_TOP
from pokerlab.abm.holdem.evaluator import category_of, rank_so_far
from pokerlab.abm.holdem.starting_hands import group_of_cards, starting_hand
from pokerlab.abm.holdem.strength import strength_on


class Spot(NamedTuple):
    """All that a player may see when it has to act. Amounts are in chips, as totals for the hand.

    Example:
        >>> from pokerlab.abm import holdem
        >>> @holdem.strategy
        ... def steal(spot, rng):
        ...     is_late = spot.position <= 1 and spot.raises == 0
        ...     return spot.pot_raise() if is_late and spot.can_raise else holdem.CALL
    """

    cards: tuple[int, int]  # each is 4 * rank + suit, with ranks from 0 (two) to 12 (ace)
    button: bool  # the button acts last after the flop; heads-up it posts the small blind
    stack: int  # at the start of the hand, after any ante
    opponent_stack: int  # likewise, of the deepest opponent who is still in
    starting_stack: int  # at the start of the match or of the game
    level: int  # the big blind
    hand: int  # the hand's number in the match or at the table, from 1
    pot: int  # all that has been put in, as far as this player can win it
    to_call: int  # 0 where a check is free
    raises: int  # so far on this street, where a first bet counts as one
    can_raise: bool
    min_raise: int  # the least total to raise to, if `can_raise`
    street: int = 0  # 0 before the flop, 1 on the flop, 2 on the turn and 3 on the river
    board: tuple[int, int, int, int, int] = NO_BOARD  # -1 for a card that is not yet dealt
    rest_of_pot: int = 0  # `pot - put_in - bet`: antes and the chips of further players
    seats: int = 2  # how many were dealt in
    in_hand: int = 2  # how many are still in, this player too
    position: int = 0  # 0 on the button, 1 just before it, and so on
    mood: int = 0  # this player's own, from a tilt rule
    opponent: int = 0  # the `unique_id` of whoever made the bet, or else of the next one still in
    # By position, the `unique_id` of each player who is still in, and else 0.
    players: tuple[int, int, int, int, int, int, int, int, int] = (0, 0, 0, 0, 0, 0, 0, 0, 0)

    @property
    def put_in(self) -> int:
        """What this player has put in so far, without an ante."""
        return (self.pot - self.rest_of_pot - self.to_call) // 2

    @property
    def bet(self) -> int:
        """The total to match, or the effective stack if that is less."""
        return (self.pot - self.rest_of_pot + self.to_call) // 2

    @property
    def effective_stack(self) -> int:
        """The most that this player can put in: its stack, or the deepest opponent's."""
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

    @property
    def rank(self) -> int:
        """The rank of the best five cards so far: from 1, a royal flush, to 7462.

        Before the flop it is that of the worst hand that the two cards can become.
        """
        return int(np.int64(rank_so_far(self.cards, self.board)))

    @property
    def category(self) -> int:
        """The `Category` of the best five cards so far, from 0 (a high card) to 8."""
        return category_of(rank_so_far(self.cards, self.board))

    @property
    def strength(self) -> float:
        """The share of random hands that this one beats on the board so far, from 0 to 1.

        A tie counts half. Before the flop it is the cards' equity against a random hand.
        """
        if self.street == 0:
            return float(EQUITY_VS_RANDOM[starting_hand(self.cards)])
        return strength_on(self.cards, self.board)

    @compiled_method
    def pot_raise(self, share: float = 1.0) -> int:
        """Sizes a raise by the pot. It means something only if `can_raise`.

        Args:
            share: The raise on top of a call, as a share of the pot after that call: 1 by default.

        Returns:
            The total to raise to, in chips, or the nearest legal total if that one is not legal.
        """
        pot, most = self.pot + self.to_call, self.max_raise
        return min(max(self.bet + int(min(share * pot, most)), self.min_raise), most)


@inlined
def strength_against(spot: Spot, percent: int) -> float:
    """Returns `spot.strength` against only the best `percent` of hands, from 0 to 100."""
    if spot.street == 0:
        return float(EQUITY_VS_TOP[percent, starting_hand(spot.cards)])
    better = 1 - strength_on(spot.cards, spot.board)
    return max(0.0, 1 - better * 100 / max(percent, 1))
