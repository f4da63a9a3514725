"""The equilibrium of hold'em with one street and one raise, as a player."""

import math
from importlib.resources import files

import numpy as np

from pokerlab.abm import Stream, holdem
from pokerlab.abm.holdem.theory.nash_charts import (
    ALWAYS,
    CROWDING,
    DEEPEST,
    FIRST_CALL_ROW,
    NASH_DEPTHS,
    NASH_SIZES,
)
from pokerlab.abm.rules.marks import heads_up
from pokerlab.agents.holdem.equity import equity

# By depth, seat, row and starting hand. `pokerlab solve holdem --make FILE` works them out anew.
with (files(__package__) / "nash.npz").open("rb") as _file, np.load(_file) as _stored:
    CHARTS = np.ascontiguousarray(_stored["charts"])
CHARTS.flags.writeable = False


@holdem.strategy
@heads_up
def nash(spot: holdem.Spot, rng: Stream) -> int:
    """Plays the equilibrium of one street and one raise, with limps and raises of many sizes.

    Between two of its depths or sizes it mixes their charts. They are for a small blind of half
    the big one. Its theory is heads-up: at a larger table, against a re-raise and after the flop
    it plays as `equity` does.
    """
    if spot.street > 0 or spot.raises > 1 or spot.seats > 2:
        return equity(spot, rng)
    if spot.raises == 0 and not spot.can_raise:  # Only the price matters.
        is_worth_it = spot.strength * (spot.pot + spot.to_call) >= spot.to_call
        return holdem.CALL if is_worth_it else holdem.FOLD
    depth = min(spot.effective_stack / spot.level, DEEPEST)
    place = (NASH_DEPTHS - 1) * (math.log(depth) / math.log(DEEPEST)) ** (1 / CROWDING)
    chart = CHARTS[min(int(place + rng.random()), NASH_DEPTHS - 1), 0 if spot.button else 1]
    least, most = min(2.0, depth) * spot.level, depth * spot.level

    if spot.raises > 0:
        total = min(spot.bet, most)
        size = math.log(total / least) / math.log(most / least) if total > least else 0.0
        row = FIRST_CALL_ROW + min(int((NASH_SIZES - 1) * size + rng.random()), NASH_SIZES - 1)
        return holdem.CALL if rng.integers(ALWAYS) < chart[row, spot.starting_hand] else holdem.FOLD

    draw, row, hand = rng.integers(ALWAYS), 0, spot.starting_hand
    while draw >= chart[row, hand]:
        row += 1
    if row < 2:
        return holdem.FOLD if row == 0 and spot.to_call > 0 else holdem.CALL
    total = least * (most / least) ** ((row - 2) / (NASH_SIZES - 1))
    return min(max(int(total + 0.5), spot.min_raise), spot.max_raise)
