"""How a tournament's pot is split. A *finish* is 0 for the champion, 1 for the runner-up, 2 for a
losing semi-finalist, and so on."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from pokerlab.abm.models.population import SLACK
from pokerlab.abm.values.arrays import Floats, Ints
from pokerlab.abm.values.reading import MAX_PLAYERS, fraction, items

_MOST_PRIZES = MAX_PLAYERS.bit_length()


def read_prizes(value: object) -> tuple[float, ...]:
    given = items(value)
    try:
        shares = list(map(fraction, given))
    except ValueError:
        shares = []
    if not 0 < len(shares) <= _MOST_PRIZES or not all(0 <= share <= 1 for share in shares):
        raise ValueError(
            f"should be up to {_MOST_PRIZES} shares of the pot from 0 to 1, the champion's first, "
            "as in 0.5, 0.3, 0.2"
        )
    if abs(sum(shares, Fraction()) - 1) > SLACK:
        hint = ". For batch_run, which sweeps a list, write it as text" * (len(shares) == 1)
        raise ValueError(f"adds up to {float(sum(shares)):g}, but should add up to 1{hint}")
    if not shares[0]:
        raise ValueError("should give the champion something, since a small field has no other")
    return tuple(map(float, shares))


def finishers(field: int) -> Ints:
    """Returns how many players have each finish. Byes leave the first round with fewer losers."""
    rounds = (field - 1).bit_length()
    return np.array([1, *(2**late for late in range(rounds - 1)), field - 2 ** (rounds - 1)])


def payouts(prizes: Sequence[float], field: int, rake: float) -> Floats:
    """Returns the prize of one player with each finish, in buy-ins."""
    counts = finishers(field)
    shares = np.zeros(len(counts))
    shares[: len(prizes)] = prizes[: len(counts)]
    return np.asarray(field * (1 - rake) * shares / shares.sum() / counts)
