"""Players who remember, and players with traits, beside plain functions."""

import itertools
from typing import Any

import loads

from pokerlab.abm import Player, SeenHand, Stream, Tournament, holdem
from pokerlab.agents import rational
from pokerlab.scenarios import duel


@holdem.strategy
class FoldCounter(Player):
    """Rational, but it raises with anything against an opponent who mostly folds."""

    def __init__(self, model: Any) -> None:
        super().__init__(model)
        self.folds = 0

    def act(self, spot: holdem.Spot, rng: Stream) -> int:
        if spot.can_raise and 2 * self.folds > spot.hand:
            return spot.min_raise
        return rational(spot, rng)

    def after_hand(self, hand: SeenHand) -> None:
        self.folds += hand.opponent_folded


def whole_duel(first: Any, **settings: Any) -> loads.Load:
    """All of `duel`, and not the engine alone."""
    seeds = itertools.count(1)
    settings |= {"matches": 30_000, "workers": 1}
    return lambda: duel(first, "random", seed=next(seeds), **settings).hands


def tournament(agent: Any) -> loads.Load:
    def play() -> int:
        Tournament(population={agent: 1}, stack=2000, rng=1).run_model()
        return 1

    return play


def traits() -> dict[str, loads.Load]:
    varied = "rational:call_groups=choice(6,7,8),raise_size=uniform(1,2)"
    return {
        "fixed values": whole_duel("rational:call_groups=7,raise_size=1.5", tilt=True),
        "three traits": whole_duel(varied, tilt=True, tilt_threshold="beta(2,2)"),
    }
