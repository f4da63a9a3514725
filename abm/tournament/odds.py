"""The exact odds of a bracket of two kinds, from the odds of one match between them."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pokerlab.abm.kinds.population import head_counts
from pokerlab.abm.settings import Players, Share, checked, fraction

Floats = NDArray[np.float64]
Counts = NDArray[np.int64]


def champion_odds(win_rate: float, players: int, density: float) -> float:
    """The chance that the champion is of the first kind.

    That kind has the share `density` of the field, and goes on from a mixed match with the chance
    `win_rate`. With tilt, that is the chance to win without having tilted.
    """
    win_rate = checked("win_rate", win_rate, Share)
    players = checked("players", players, Players)
    count = head_count(checked("density", density, Share), players)
    return float(bracket_odds(win_rate, players, [count])[0][0])


def head_count(density: float, players: int) -> int:
    share = fraction(density)
    return head_counts([share, 1 - share], players)[0]


def bracket_odds(win_rate: float, players: int, counts: Sequence[int] | Counts) -> tuple[Any, Any]:
    """For each head count of the first kind: its chance of the title, and the mean number of
    matches between the two kinds.

    The k players of the kind split between the bracket's halves by the hypergeometric law, and
    halves that send one on with the chances x and y give xy + p(x(1 - y) + y(1 - x)).
    """
    wanted, places = np.unique(counts, return_inverse=True)
    odds, mixed = _solve(win_rate, {players: wanted})[players]
    return odds[places], mixed[places]


def _solve(p: float, wanted: dict[int, Counts]) -> dict[int, tuple[Floats, Floats]]:
    """One layer of the bracket, whose parts have at most two sizes. Byes are spread evenly."""
    needed: dict[int, list[Counts]] = {}
    for size, counts in wanted.items():
        for half in {size // 2, size - size // 2} if size > 1 else ():
            low, high = _likely(size, half, counts)
            needed.setdefault(half, []).append(np.arange(low.min(), high.max() + 1))
    halves = {size: np.unique(np.concatenate(parts)) for size, parts in needed.items()}
    below = _solve(p, halves) if halves else {}

    def part(size: int, counts: Counts) -> tuple[Floats, Floats]:
        at = np.searchsorted(halves[size], counts).clip(max=len(halves[size]) - 1)
        return below[size][0][at], below[size][1][at]

    def combine(size: int, counts: Counts) -> Any:
        left, right = size // 2, size - size // 2
        in_left, chance = _splits(size, left, counts)
        (x, mixed_x), (y, mixed_y) = part(left, in_left), part(right, counts[:, None] - in_left)
        meet = x * (1 - y) + y * (1 - x)
        return (chance * np.array([x * y + p * meet, mixed_x + mixed_y + meet])).sum(axis=2)

    solved = {}
    for size, counts in wanted.items():
        if size == 1:
            solved[size] = counts.astype(float), np.zeros(len(counts))
        else:
            chunks = np.array_split(counts, len(counts) // 256 + 1)
            odds, mixed = np.hstack([combine(size, chunk) for chunk in chunks])
            solved[size] = odds.clip(0, 1), mixed
    return solved


def _likely(size: int, half: int, counts: Counts) -> tuple[Counts, Counts]:
    """The range of how many are in one half. The chance of any other is below 1e-14."""
    mean, reach = counts * half / size, 8 * _deviation(size, counts) + 4
    low = np.maximum(np.floor(mean - reach), np.maximum(counts - (size - half), 0))
    high = np.minimum(np.ceil(mean + reach), np.minimum(counts, half))
    return low.astype(np.int64), high.astype(np.int64)


def _deviation(size: int, counts: Counts) -> Any:
    return np.sqrt(counts * (size - counts) / size) / 2


def _splits(size: int, left: int, counts: Counts) -> tuple[Counts, Floats]:
    """A row for each count: how many may be in the left half, and the chance of each."""
    low, high = _likely(size, left, counts)
    # A sum over a wide bell is the same, to a float's precision, at two points per deviation.
    stride = np.maximum(_deviation(size, counts) // 2, 1).astype(np.int64)
    in_left = low[:, None] + stride[:, None] * np.arange(((high - low) // stride).max() + 1)
    possible = in_left <= high[:, None]
    in_left = np.minimum(in_left, high[:, None])
    in_right, log = counts[:, None] - in_left, _log_factorials(size.bit_length())
    weight = -(log[in_left] + log[left - in_left] + log[in_right] + log[size - left - in_right])
    chance = np.exp(weight - weight.max(axis=1, keepdims=True)) * possible
    return in_left, chance / chance.sum(axis=1, keepdims=True)


@lru_cache(maxsize=32)
def _log_factorials(bits: int) -> Floats:
    """Enough for the halves of a part whose size has this many bits."""
    return np.array([math.lgamma(n + 1) for n in range(2 ** (bits - 1) + 1)])
