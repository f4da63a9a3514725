"""The records of a series of matches between two kinds, ready to play."""

from typing import NamedTuple

import numpy as np

from pokerlab.abm.compiling.jit import compiled, inlined
from pokerlab.abm.compiling.stream import derive
from pokerlab.abm.engine.entrants.lineup import Lineup
from pokerlab.abm.rules.match import open_match
from pokerlab.abm.rules.record import MATCH, MatchRecord
from pokerlab.abm.values.arrays import Records


class Pairing(NamedTuple):
    """Two places in a line-up's kinds, and the seed of their series."""

    first: int
    second: int
    seed: int


def open_series(lineup: Lineup, pairing: Pairing, numbers: range) -> Records:
    matches = np.zeros(len(numbers), MATCH)
    _open(matches, pairing[:2], pairing.seed, numbers.start, lineup.terms.stack)
    return matches


@compiled
def _open(matches: Records, pair: tuple[int, int], seed: int, first: int, stack: int) -> None:
    for index in range(len(matches)):
        open_numbered(matches[index], pair, seed, first + index, stack)


@inlined
def open_numbered(
    match: MatchRecord, pair: tuple[int, int], seed: int, number: int, stack: int
) -> None:
    """Makes a record the match with this number in the series of two kinds."""
    for seat in range(2):
        match.players[seat] = 2 * number + seat
        match.own_kinds[seat] = match.opening_kinds[seat] = pair[seat]
    open_match(match, derive(seed, number), stack)
