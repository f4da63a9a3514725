"""What a player can expect to win in a field of two kinds, from the odds of one match."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import hypergeom

from pokerlab.abm.models.season.prizes import payouts
from pokerlab.abm.models.tournament.odds import bracket_odds
from pokerlab.abm.values.arrays import Floats


def finish_odds(win_rate: float, players: int, count: int) -> Floats:
    """Returns the chance of each finish for one of `count` players who win at `win_rate`.

    Whoever is left when `parts` players remain is the champion of one such part of the bracket.
    """
    left = []
    for parts in (2**late for late in range((players - 1).bit_length())):
        size, larger = divmod(players, parts)
        left.append(
            (parts - larger) * _sends_one_on(win_rate, players, count, size)
            + (larger and larger * _sends_one_on(win_rate, players, count, size + 1))
        )
    return np.asarray(np.diff([0, *left, count]) / count)


def expected_return(
    win_rate: float, players: int, count: int, prizes: Sequence[float], rake: float
) -> float:
    """Returns the mean gain in a tournament, in buy-ins, of one of the `count` players."""
    return float(finish_odds(win_rate, players, count) @ payouts(prizes, players, rake)) - 1


def _sends_one_on(win_rate: float, players: int, count: int, size: int) -> float:
    """Returns the chance that one of the `count` players wins a sub-bracket of this size."""
    inside = np.arange(size + 1)
    chances = np.exp(hypergeom.logpmf(inside, players, count, size))
    likely = chances > 1e-15
    return float(chances[likely] @ bracket_odds(win_rate, size, inside[likely])[0])
