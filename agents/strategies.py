"""As functions of a spot: the built-in agents that prepare a table, or that have a namesake.

Each plays card for card as the agent of its name, which it also stands for in a duel or a model.
"""

from pokerlab.abm import Stream, holdem, simplest
from pokerlab.abm.engine import by_spot, table_for_the_game
from pokerlab.abm.simplest import BET, FOLD
from pokerlab.agents.holdem import push_fold as shoving
from pokerlab.agents.holdem.nash import nash as holdem_nash
from pokerlab.agents.holdem.random import random as holdem_random
from pokerlab.agents.simplest.nash import nash as simplest_nash

_charts = table_for_the_game(shoving.push_fold)
_equilibrium = table_for_the_game(simplest_nash)


def _push_fold(spot: holdem.Spot, rng: Stream) -> int:
    return shoving.act(spot, rng, _charts())


def _nash(spot: simplest.Spot, rng: Stream) -> int:
    return BET if rng.random() < _equilibrium()[spot.card - 1] else FOLD


def _bluff(
    spot: simplest.Spot, rng: Stream, probabilities: tuple[float, ...] = (1 / 3, 1 / 3, 1.0)
) -> int:
    if len(probabilities) != spot.cards:
        raise ValueError("bluff needs a probability for each card")
    return BET if rng.random() < probabilities[spot.card - 1] else FOLD


def _constant(spot: simplest.Spot, rng: Stream, probability: float = 0.5) -> int:
    return BET if rng.random() < probability else FOLD


def _coin(spot: simplest.Spot, rng: Stream) -> int:
    return BET if rng.random() < 0.5 else FOLD


def _cutoff(spot: simplest.Spot, rng: Stream, card: int = 2) -> int:
    return BET if rng.random() < (spot.card >= card) else FOLD


def _set(spot: simplest.Spot, rng: Stream, cards: tuple[int, ...] = (1, 3)) -> int:
    return BET if rng.random() < (spot.card in cards) else FOLD


bluff = by_spot("bluff", {simplest.Spot: _bluff})
constant = by_spot("constant", {simplest.Spot: _constant})
cutoff = by_spot("cutoff", {simplest.Spot: _cutoff})
nash = by_spot("nash", {holdem.Spot: holdem_nash, simplest.Spot: _nash})
push_fold = by_spot("push_fold", {holdem.Spot: _push_fold})
random = by_spot("random", {holdem.Spot: holdem_random, simplest.Spot: _coin})
set = by_spot("set", {simplest.Spot: _set})
