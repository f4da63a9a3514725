"""Matches between two kinds outside any bracket: what duels and leagues are made of."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pokerlab.abm.compiling.jit import compiled
from pokerlab.abm.compiling.stream import derive
from pokerlab.abm.engine.interpreter import replay
from pokerlab.abm.engine.lineup import Lineup
from pokerlab.abm.engine.minds import Minds
from pokerlab.abm.engine.referee import Referee
from pokerlab.abm.rules.hand import Hand
from pokerlab.abm.rules.match import MAX_HANDS, open_match
from pokerlab.abm.rules.record import MATCH
from pokerlab.abm.values.arrays import Records


class Pairing(NamedTuple):
    """Two places in a line-up's kinds, and the seed of their series."""

    first: int
    second: int
    seed: int


def play_series(
    referee: Referee, pairing: Pairing, numbers: range, until: int = MAX_HANDS
) -> Records:
    """The matches with these numbers, played. Each has two players of its own."""
    matches = open_series(referee.lineup, pairing, numbers)
    referee.play(matches, Minds(pairing.seed), until)
    return matches


def hands_in_series(lineup: Lineup, pairing: Pairing, number: int) -> Iterator[Hand]:
    """Of the match with this number."""
    (record,) = open_series(lineup, pairing, range(number, number + 1))
    return replay(lineup, record, Minds(pairing.seed))


def open_series(lineup: Lineup, pairing: Pairing, numbers: range) -> Records:
    matches = np.zeros(len(numbers), MATCH)
    _open(matches, pairing[:2], pairing.seed, numbers.start, lineup.terms.stack)
    return matches


@compiled
def _open(matches: Records, pair: tuple[int, int], seed: int, first: int, stack: int) -> None:
    for index in range(len(matches)):
        match = matches[index]
        for seat in range(2):
            match.players[seat] = 2 * (first + index) + seat
            match.own_kinds[seat] = match.opening_kinds[seat] = pair[seat]
        open_match(match, derive(seed, first + index), stack)
