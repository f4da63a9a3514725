"""Matches between two kinds outside any bracket: what duels and leagues are made of."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pokerlab.abm.engine.jit import compiled
from pokerlab.abm.engine.lineup import Lineup
from pokerlab.abm.engine.match import MATCH, open_match
from pokerlab.abm.engine.stream import derive


def open_series(lineup: Lineup, pair: tuple[int, int], seed: int, numbers: range) -> NDArray[Any]:
    """The matches with these numbers, ready to play. Each has two players of its own."""
    matches = np.zeros(len(numbers), MATCH)
    _open(matches, pair, seed, numbers.start, lineup.terms.stack)
    return matches


@compiled
def _open(matches: Any, pair: tuple[int, int], seed: int, first: int, stack: int) -> None:
    for index in range(len(matches)):
        match = matches[index]
        for seat in range(2):
            match.players[seat] = 2 * (first + index) + seat
            match.own_kinds[seat] = match.opening_kinds[seat] = pair[seat]
        open_match(match, derive(seed, first + index), stack)
