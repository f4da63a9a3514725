"""World's Simplest Poker for a learner: its two actions, and a spot as numbers."""

from pokerlab.abm.compiling.jit import inlined
from pokerlab.abm.rules.encoding import Encoding, Mask, Observation, note_nothing
from pokerlab.abm.simplest.rules import BET, FOLD, Spot
from pokerlab.abm.values.arrays import Ints


@inlined
def _observe(spot: Spot, history: Ints, numbers: Observation) -> None:
    """Writes the card's height, the stakes as shares of the shorter stack, and the chips' share."""
    all_in = min(spot.stack, spot.opponent_stack)
    numbers[0] = (spot.card - 1) / (spot.cards - 1)
    numbers[1], numbers[2] = spot.ante / all_in, spot.bet / all_in
    numbers[3] = spot.stack / (spot.stack + spot.opponent_stack)


@inlined
def _offer(spot: Spot, actions: Ints, mask: Mask) -> None:
    actions[0], actions[1], mask[0], mask[1] = FOLD, BET, 1, 1


ENCODING = Encoding(4, _observe, _offer, note_nothing)
