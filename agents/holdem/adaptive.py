"""A hold'em player who learns its opponent's habits."""

from typing import Annotated

import mesa
import numpy as np
from pydantic import Field

from pokerlab.abm import Player, SeenHand, SeenMatch, Stream, holdem
from pokerlab.abm.holdem.spot import strength_against
from pokerlab.abm.rules.marks import heads_up

# The opponent's habits: to raise, and to fold to a small or a large raise.
RAISING, SMALL, LARGE = range(3)
NO_RAISE = -1


@holdem.strategy
@heads_up
class adaptive(Player):
    """Learns how often its opponent raises and folds, and takes the action that then pays best.

    It starts each match from the guess that the opponent raises one hand in two and folds to one
    raise in ten, so it bluffs little until it has seen folds. Its theory is heads-up, and at a
    larger table it takes everyone else for one opponent.

    Args:
        model: The model that it plays in.
        patience: The number of hands that its first guess weighs as much as: 10 by default.
        caution: How much gain it gives up to risk less of its stack: 0.25 by default, and 0 for
            none.

    Example:
        >>> from pokerlab.scenarios import duel
        >>> duel("adaptive:patience=5", "random", matches=200, seed=1, workers=1).win_rate.low > 0.5
        True
    """

    def __init__(
        self,
        model: mesa.Model,
        patience: Annotated[float, Field(ge=0.01, le=10**9)] = 10.0,
        caution: Annotated[float, Field(ge=0, le=100)] = 0.25,
    ) -> None:
        super().__init__(model)
        self.patience, self.caution = patience, caution
        self.times, self.chances = np.zeros(3), np.zeros(3)  # of each habit
        self.forget()

    def forget(self) -> None:
        self.times[RAISING], self.times[SMALL:] = self.patience / 2, self.patience / 10
        self.chances[:] = self.patience
        self.tried = NO_RAISE  # the size of this hand's last raise

    def rate(self, habit: int) -> float:
        return float(self.times[habit] / self.chances[habit])

    def see(self, habit: int, did: bool) -> None:
        self.times[habit] += did
        self.chances[habit] += 1

    def act(self, spot: holdem.Spot, rng: Stream) -> int:
        bet = spot.bet
        # An opponent who does something a third of the time is taken to hold the best third.
        holds = self.rate(RAISING) ** spot.raises
        action, most = holdem.CALL, self.showdown(spot, bet, holds)
        if spot.to_call > 0 and spot.to_call - bet > most:
            action, most = holdem.FOLD, spot.to_call - bet
        if not spot.can_raise:
            return action

        # It weighs two raises: ten big blinds or a fifth of the stack, and the least.
        large = max(spot.min_raise, 10 * spot.level, spot.effective_stack // 5)
        for total in (min(large, spot.max_raise), spot.min_raise):
            size = SMALL if total == spot.min_raise else LARGE
            folds = self.rate(size)
            gain = folds * bet + (1 - folds) * self.showdown(spot, total, holds * (1 - folds))
            if gain > most:
                action, most, self.tried = total, gain, size
        return action

    def showdown(self, spot: holdem.Spot, stake: int, top: float) -> float:
        """Returns what a `stake` of chips gains in this `spot` against the `top` share of hands."""
        equity = strength_against(spot, round(100 * top))
        risk = float(stake) * stake / (spot.stack + spot.opponent_stack)
        return stake * (2 * equity - 1) - self.caution * risk

    def after_hand(self, hand: SeenHand) -> None:
        theirs = hand.opponent_actions
        # Only the hands in which the opponent could be the first to raise tell of that habit.
        if theirs and not (hand.button and len(hand.actions) > 0 and hand.actions[0] > 0):
            self.see(RAISING, theirs[0] > 0)
        if self.tried != NO_RAISE:
            self.see(self.tried, hand.opponent_folded)
        self.tried = NO_RAISE

    def after_match(self, match: SeenMatch) -> None:
        self.forget()
