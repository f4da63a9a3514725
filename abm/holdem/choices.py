"""Hold'em for a person or a learner: a few actions to choose from, and a spot as numbers."""

import numpy as np
from numpy.typing import NDArray

from pokerlab.abm.holdem.evaluator import Category
from pokerlab.abm.holdem.rules import CALL, FOLD, Spot
from pokerlab.abm.rules.hand import NOT_DEALT

CHOICE_NAMES = ("fold", "check or call", "raise the least", "half pot", "pot", "all-in")

_FACTS, _DECK = 12, 52
_BEST = int(max(Category))


def choices_in(spot: Spot) -> list[int | None]:
    if not spot.can_raise:
        return [FOLD, CALL, None, None, None, None]
    return [FOLD, CALL, spot.min_raise, spot.pot_raise(0.5), spot.pot_raise(1.0), spot.max_raise]


def observation_of(spot: Spot) -> NDArray[np.float32]:
    """Twelve facts, then a 1 for each card in the hand, and then for each on the board."""
    numbers = np.zeros(_FACTS + 2 * _DECK, np.float32)
    all_in = spot.effective_stack
    numbers[:_FACTS] = (
        spot.strength,
        spot.category / _BEST,
        spot.street / 3,
        spot.button,
        spot.can_raise,
        spot.raises / (spot.raises + 1),
        spot.to_call / (spot.pot + spot.to_call),
        spot.to_call / all_in,
        spot.pot / (2 * all_in),
        min(spot.level / all_in, 1),
        spot.stack / (spot.stack + spot.opponent_stack),
        spot.hand / (spot.hand + 100),
    )
    for card in spot.cards:
        numbers[_FACTS + card] = 1
    for card in spot.board:
        if card != NOT_DEALT:
            numbers[_FACTS + _DECK + card] = 1
    return numbers
