"""pokerlab's workloads. Each is a function that does some work and says how much."""

import itertools
from collections.abc import Callable
from typing import Any

import numba
import numpy as np

from pokerlab.abm import Stream, holdem
from pokerlab.abm.compiling.stream import STREAM, start
from pokerlab.abm.engine.entrants.lineup import Lineup
from pokerlab.abm.engine.entrants.pairing import Pairing
from pokerlab.abm.engine.entrants.setup import MatchSetup
from pokerlab.abm.engine.referee import LONG_RUN, Referee
from pokerlab.abm.engine.series import play_series
from pokerlab.abm.holdem.cards import card_name, shuffle
from pokerlab.abm.holdem.evaluator import rank, showdown

Load = Callable[[], int]

# As near as matches come to it: here the stacks carry over from hand to hand.
THE_PEERS_PLAYER = "random:free_fold=false"
THE_PEERS_HAND: dict[str, Any] = {"stack": 200, "blinds": [2]}


@holdem.strategy
def always_fold(spot: holdem.Spot, rng: Stream) -> int:
    return holdem.FOLD


def matches(first: Any, second: Any, count: int, **settings: Any) -> Load:
    """Plays in a tailored loop, with nothing around it."""
    lineup = Lineup(MatchSetup(**settings), [first, second])
    referee, seeds = Referee(lineup, LONG_RUN), itertools.count(1)

    def play() -> int:
        pairing = Pairing(lineup.entrants[0], lineup.entrants[1], next(seeds))
        return int(play_series(referee, pairing, range(count))["hands"].sum())

    return play


def _stream() -> Any:
    rng = np.zeros(1, STREAM)[0]
    start(rng, 1)
    return rng


@numba.njit
def _deal_and_rank(rng: Any, count: int) -> int:
    total = 0
    for _ in range(count):
        total += showdown(shuffle(rng))
    return total


def floor(count: int) -> Load:
    """Only deals nine cards and ranks two hands."""
    rng = _stream()
    return lambda: (_deal_and_rank(rng, count), count)[1]


@numba.njit
def _rank_all(hands: Any) -> int:
    total = 0
    for h in hands:
        total += rank((h[0], h[1], h[2], h[3], h[4], h[5], h[6]))
    return total


def seven_card_hands(count: int) -> Any:
    decks = np.tile(np.arange(52, dtype=np.int8), (count, 1))
    return np.random.default_rng(1).permuted(decks, axis=1)[:, :7].astype(np.int64)


def names_of(hands: Any) -> list[list[str]]:
    return [list(map(card_name, hand)) for hand in hands.tolist()]


def evaluator(hands: Any, repeats: int) -> Load:
    return lambda: sum((_rank_all(hands), len(hands))[1] for _ in range(repeats))
