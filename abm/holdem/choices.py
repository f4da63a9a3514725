"""Hold'em for a person or a learner: a few actions to choose from, and a spot as numbers."""

import numpy as np

from pokerlab.abm.compiling.jit import inlined
from pokerlab.abm.holdem.evaluator import Category
from pokerlab.abm.holdem.rules import CALL, FOLD, Spot
from pokerlab.abm.rules.encoding import Encoding, Mask, Observation
from pokerlab.abm.rules.hand import NOT_DEALT
from pokerlab.abm.values.arrays import Ints

CHOICE_NAMES = ("fold", "check or call", "raise the least", "half pot", "pot", "all-in")

# Where the parts of an observation begin, after twelve facts about the spot.
_CARDS, _BOARD, _EARLIER_STREETS, _SIZE = 12, 64, 116, 128
_BEST = int(max(Category))
# A history has these numbers for each street.
_RAISES, _LAST_RAISER, _TOTAL = range(_NOTED := 3)
_NOBODY, _YOU, _OPPONENT = range(3)


def choices_in(spot: Spot) -> list[int | None]:
    """Returns the action for each of `CHOICE_NAMES`, or None where it is not legal."""
    return [FOLD, CALL, *(_raises_in(spot) if spot.can_raise else [None] * 4)]


def observation_of(spot: Spot) -> Observation:
    """Returns the part of an observation that the spot alone gives: all but the earlier streets."""
    numbers = np.zeros(_EARLIER_STREETS, np.float32)
    _write_spot(spot, numbers)
    return numbers


@inlined
def _raises_in(spot: Spot) -> tuple[int, int, int, int]:
    return spot.min_raise, spot.pot_raise(0.5), spot.pot_raise(1.0), spot.max_raise


@inlined
def _offer(spot: Spot, actions: Ints, mask: Mask) -> None:
    actions[0], actions[1], mask[0], mask[1] = FOLD, CALL, 1, 1
    for place, total in enumerate(_raises_in(spot)):
        actions[2 + place], mask[2 + place] = total, spot.can_raise


@inlined
def _write_spot(spot: Spot, numbers: Observation) -> None:
    """Writes twelve facts, then a 1 for each card in the hand, and then for each on the board."""
    all_in = spot.effective_stack
    facts = (
        spot.strength,
        spot.category / _BEST,
        spot.street / 3,
        1.0 * spot.button,
        1.0 * spot.can_raise,
        spot.raises / (spot.raises + 1),
        spot.to_call / (spot.pot + spot.to_call),
        spot.to_call / all_in,
        spot.pot / (2 * all_in),
        min(spot.level / all_in, 1.0),
        spot.stack / (spot.stack + spot.opponent_stack),
        spot.hand / (spot.hand + 100),
    )
    for place, fact in enumerate(facts):
        numbers[place] = fact
    for card in spot.cards:
        numbers[_CARDS + card] = 1
    for card in spot.board:
        if card != NOT_DEALT:
            numbers[_BOARD + card] = 1


@inlined
def _observe(spot: Spot, history: Ints, numbers: Observation) -> None:
    """Writes the spot, and then four numbers for each street that is over."""
    numbers[:] = 0
    _write_spot(spot, numbers)
    for street in range(spot.street):
        noted, first = _NOTED * street, _EARLIER_STREETS + 4 * street
        raises, last_raiser = history[noted + _RAISES], history[noted + _LAST_RAISER]
        numbers[first] = raises / (raises + 1)
        numbers[first + 1], numbers[first + 2] = last_raiser == _YOU, last_raiser == _OPPONENT
        numbers[first + 3] = history[noted + _TOTAL] / spot.effective_stack


@inlined
def _note(spot: Spot, action: int, history: Ints) -> None:
    """Notes the street as it ends if nobody raises again. If one does, you act and note it anew."""
    noted, is_raise = _NOTED * spot.street, action > 0
    history[noted + _RAISES] = spot.raises + is_raise
    history[noted + _LAST_RAISER] = _YOU if is_raise else _OPPONENT if spot.raises else _NOBODY
    history[noted + _TOTAL] = action if is_raise else spot.bet


ENCODING = Encoding(_SIZE, _observe, _offer, _note, history_size=4 * _NOTED)
