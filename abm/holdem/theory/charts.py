"""The agent who plays a best reply, from a chart for each stretch of hands and count of chips."""

import numpy as np

from pokerlab.abm.compiling.stream import Stream
from pokerlab.abm.holdem.game import Holdem
from pokerlab.abm.holdem.rules import CALL, FOLD, Spot
from pokerlab.abm.holdem.spot import strength_against
from pokerlab.abm.holdem.theory.sampling import (
    BIG_BLIND,
    BUTTON,
    CALLS,
    FOLDS,
    RAISES,
    SIZES,
    Play,
    place_of_total,
    raise_total,
)
from pokerlab.abm.rules.marks import heads_up
from pokerlab.abm.values.arrays import Floats, Ints
from pokerlab.abm.values.errors import InputError

# An entry has a bit for each size of raise that it calls, and above those its first action. Saved
# agents hold entries, so neither this nor the sizes can change without a new format.


def chart_of(play: Play) -> Ints:
    """Returns an entry by chips, seat and starting hand, for a play that never mixes."""
    calls = np.einsum("pskh,k->psh", play.calls, 2.0 ** np.arange(SIZES)).astype(np.int32)
    return np.asarray(play.first.argmax(axis=2).astype(np.int32) << SIZES | calls)


@heads_up
def by_charts(spot: Spot, rng: Stream, table: Floats) -> int:
    if spot.street > 0 or spot.raises > 1:
        return _off_the_charts(spot)
    stretches, points = int(table[0]), int(table[1])
    stretch = _passed(table, 2, stretches - 1, spot.hand)
    point = _passed(table, 1 + stretches, points - 1, spot.stack / (2 * spot.starting_stack))
    chart = 2 * (stretch * points + point) + (BUTTON if spot.button else BIG_BLIND)
    entry = int(table[stretches + points + 169 * chart + spot.starting_hand])
    if spot.raises > 0:
        total, most = spot.bet, spot.effective_stack
        size = int(place_of_total(total, min(2 * spot.level, most), most) + 0.5)
        return CALL if entry >> size & 1 else FOLD
    action = entry >> SIZES
    if action == FOLDS and spot.to_call > 0:
        return FOLD
    if action <= CALLS or not spot.can_raise:
        return CALL
    return raise_total(action - RAISES, spot.min_raise, spot.max_raise)


def _off_the_charts(spot: Spot) -> int:
    """Chooses an action where no chart applies. Each raise halves the opponent's likely hands."""
    strength = strength_against(spot, 100 >> min(spot.raises, 7))
    if spot.can_raise and strength > 0.75:
        return spot.pot_raise(1.0)
    return CALL if strength * (spot.pot + spot.to_call) >= spot.to_call else FOLD


def _passed(table: Floats, start: int, count: int, value: float) -> int:
    """Counts how many of the `count` rising borders from `start` on the value has reached."""
    low, high = 0, count
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if table[start + middle] <= value else (low, middle)
    return low


@Holdem.prepared(by_charts)
def best_reply(game: Holdem, **memory: Floats) -> list[float]:
    """Plays by the charts that the coach has worked out against one opponent."""
    hands, shares, charts = (
        memory.get(n, np.zeros(0)) for n in ("first_hands", "shares", "charts")
    )
    if charts.shape != (hands.size, shares.size, 2, 169) or not charts.size:
        raise InputError("The charts of this best reply are damaged. Make it again with the coach.")
    borders = (shares[:-1] + shares[1:]) / 2
    table: list[float] = np.concatenate(
        [charts.shape[:2], hands[1:], borders, charts.ravel()]
    ).tolist()
    return table
