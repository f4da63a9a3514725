"""Hold'em as a `Game`: its parameters, and its cards and actions in words."""

import sys
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from pokerlab.abm.game import Game
from pokerlab.abm.holdem import rules as hand
from pokerlab.abm.holdem.cards import card_name
from pokerlab.abm.holdem.rules import CALL, FOLD, Rules, Spot
from pokerlab.abm.settings import Share, whole, word


def _raise_limit(value: object) -> int | None:
    if word(value) in (None, "none"):
        return None
    try:
        if (limit := whole(value)) >= 0:
            return limit
    except ValueError:
        pass
    raise ValueError("should be a whole number from 0 up, or 'none' for no limit")


class Holdem(Game):
    """Heads-up hold'em with one betting round."""

    max_raises: Annotated[int | None, BeforeValidator(_raise_limit)] = Field(
        default=1, description="Raises allowed in a hand, or none for no limit"
    )
    small_blind: Share = Field(default=0.5, description="The small blind, as a share of the level")

    spot = Spot
    play_hand = staticmethod(hand.play_hand)
    is_legal = staticmethod(hand.is_legal)

    def rules(self) -> Rules:
        limit = sys.maxsize if self.max_raises is None else min(self.max_raises, sys.maxsize)
        return Rules(limit, self.small_blind)

    def describe_card(self, card: int) -> str:
        return card_name(card)

    def describe_action(self, spot: Any, action: int) -> str:
        if action == CALL:
            return f"calls {spot.to_call:,}" if spot.to_call else "checks"
        return "folds" if action == FOLD else f"raises to {action:,}"

    def describe_legal(self, spot: Any) -> str:
        if not spot.can_raise:
            return "FOLD or CALL (spot.can_raise is false)"
        return f"FOLD, CALL, or the total to raise to, from {spot.min_raise} to {spot.max_raise}"


strategy = Holdem.strategy
