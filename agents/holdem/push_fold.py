"""The equilibrium of shove or fold, as a player."""

import math
from functools import cache

import numpy as np
from numpy.typing import NDArray

from pokerlab.abm import Stream, holdem
from pokerlab.abm.holdem.theory.push_fold import charts_by_depth
from pokerlab.abm.rules.marks import heads_up

# It has charts for depths from 1/2 to 1,024 big blinds, and goes by the nearest.
SHALLOWEST, STEPS_TO_DOUBLE, DEPTHS = 0.5, 6, 67
PUSHING, CALLING = 0, 1

Charts = NDArray[np.float64]  # flat: by PUSHING or CALLING, then by depth, then by starting hand


@heads_up
def act(spot: holdem.Spot, rng: Stream, charts: Charts) -> int:
    if spot.can_raise:
        # Against an opponent who has put chips in, it shoves the hands that would call a shove.
        chart = PUSHING if spot.button and spot.raises == 0 else CALLING
        if rng.random() < chance(charts, chart, spot.effective_stack / spot.level, spot):
            return spot.max_raise
    if spot.to_call == 0:
        return holdem.CALL
    if spot.raises == 0 and spot.can_raise:
        return holdem.FOLD
    # No betting follows a call, so a smaller bet has the price of a shove by a stack of its size.
    bet = spot.bet
    plays = chance(charts, CALLING if spot.raises else PUSHING, bet / spot.level, spot)
    return holdem.CALL if rng.random() < plays else holdem.FOLD


def chance(charts: Charts, chart: int, depth: float, spot: holdem.Spot) -> float:
    step = min(max(round(STEPS_TO_DOUBLE * math.log2(depth / SHALLOWEST)), 0), DEPTHS - 1)
    return float(charts[(chart * DEPTHS + step) * 169 + spot.starting_hand])


@holdem.Holdem.prepared(act)
def push_fold(game: holdem.Holdem) -> list[float]:
    """Goes all-in or folds, by the equilibrium for the effective stack.

    It checks when that is free, and meets a smaller raise as it would a shove of that size. Its
    theory is heads-up, and at a larger table it still takes everyone else for one opponent.
    """
    return solved(game.small_blind)


@cache
def solved(small_blind: float) -> list[float]:
    depths = [SHALLOWEST * 2 ** (step / STEPS_TO_DOUBLE) for step in range(DEPTHS)]
    return list(np.ravel(charts_by_depth(depths, small_blind)))
