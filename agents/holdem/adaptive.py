"""A player with a memory."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from pokerlab.abm import Player, SeenHand, SeenMatch, Stream, holdem


@dataclass
class Habit:
    """How often the opponent does something, starting from a guess worth a few hands."""

    times: float
    chances: float

    @property
    def rate(self) -> float:
        return self.times / self.chances

    def see(self, did: bool) -> None:
        self.times += did
        self.chances += 1


def is_raise(action: int) -> bool:
    return action not in (holdem.FOLD, holdem.CALL)


@holdem.strategy
class adaptive(Player):
    """Learns how often its opponent raises and folds, and takes the action that then pays best.

    It starts each match from the guess that the opponent raises one hand in two and folds to one
    raise in ten, so it bluffs little until it has seen folds. The guess weighs as much as
    `patience` hands. With `caution` it gives up some gain to risk less of its stack.
    """

    def __init__(
        self,
        model: Any,
        patience: Annotated[float, Field(ge=0.01, le=10**9)] = 10.0,
        caution: Annotated[float, Field(ge=0, le=100)] = 0.25,
    ) -> None:
        super().__init__(model)
        self.patience, self.caution = patience, caution
        self.forget()

    def forget(self) -> None:
        self.raises = Habit(self.patience / 2, self.patience)
        self.folds = {size: Habit(self.patience / 10, self.patience) for size in ("small", "large")}
        self.tried: str | None = None  # the size of this hand's last raise

    def act(self, spot: holdem.Spot, rng: Stream) -> int:
        bet = (spot.pot + spot.to_call) // 2
        # An opponent who does something a third of the time is taken to hold the best third.
        holds = self.raises.rate**spot.raises
        gains = {holdem.CALL: self.showdown(spot, bet, holds)}
        if spot.to_call > 0:
            gains[holdem.FOLD] = spot.to_call - bet

        sizes = self.sizes(spot)
        for total, size in sizes.items():
            folds = self.folds[size].rate
            called = self.showdown(spot, total, holds * (1 - folds))
            gains[total] = folds * bet + (1 - folds) * called

        action = max(gains, key=gains.__getitem__)
        self.tried = sizes.get(action, self.tried)
        return action

    def sizes(self, spot: holdem.Spot) -> dict[int, str]:
        """The raises that it weighs: the least, and ten big blinds or a fifth of the stack."""
        if not spot.can_raise:
            return {}
        large = max(spot.min_raise, 10 * spot.level, spot.effective_stack // 5)
        return {min(large, spot.max_raise): "large", spot.min_raise: "small"}

    def showdown(self, spot: holdem.Spot, stake: int, top: float) -> float:
        """What it is worth to stake these chips against the `top` share of all hands."""
        equity = float(holdem.EQUITY_VS_TOP[round(100 * top), spot.starting_hand])
        risk = stake * stake / (spot.stack + spot.opponent_stack)
        return stake * (2 * equity - 1) - self.caution * risk

    def after_hand(self, hand: SeenHand) -> None:
        theirs = hand.opponent_actions
        # Only the hands in which the opponent could be the first to raise tell of that habit.
        if theirs and not (hand.button and is_raise(hand.actions[0])):
            self.raises.see(is_raise(theirs[0]))
        if self.tried:
            self.folds[self.tried].see(theirs[-1] == holdem.FOLD)
        self.tried = None

    def after_match(self, match: SeenMatch) -> None:
        self.forget()
