"""The exact odds of a bracket of two kinds, from the odds of one match between them."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from pokerlab.abm.models.population import head_counts
from pokerlab.abm.values.arrays import Floats
from pokerlab.abm.values.reading import Players, Share, checked, fraction

Counts = NDArray[np.int64]
# The first kind's chance to go on from a match, and its chance to win if tilt makes that differ.
MatchOdds = tuple[float, float | None]

_SMALL = 4096  # Up to this size a part is solved for every count, and kept.


def champion_odds(win_rate: float, players: int, density: float) -> float:
    """Works out the exact chance that one of two kinds wins a knockout.

    Args:
        win_rate: The chance, from 0 to 1, that this kind goes on from a match against the other.
            With tilt, that is its chance to win without having tilted.
        players: The size of the field.
        density: The share of the field that is of this kind, from 0 to 1.

    Returns:
        The chance that the champion is of this kind.

    Example:
        >>> round(champion_odds(0.8, players=4, density=0.25), 2)
        0.64
    """
    win_rate = checked("win_rate", win_rate, Share)
    players = checked("players", players, Players)
    count = head_count(checked("density", density, Share), players)
    return float(bracket_odds(win_rate, players, [count])[0][0])


@lru_cache(maxsize=4096, typed=True)  # Many curves share a grid, and fractions are slow.
def head_count(density: float, players: int) -> int:
    share = fraction(density)
    return head_counts([share, 1 - share], players)[0]


def bracket_odds(
    win_rate: float, players: int, counts: Sequence[int] | Counts
) -> tuple[Floats, Floats]:
    """Returns the first kind's chance of the title, and the mean number of mixed matches.

    Each has an item for each head count in `counts`. A mixed match is one between the two kinds.

    The k players of the kind split between the bracket's halves by the hypergeometric law, and
    halves that send one on with the chances x and y give xy + p(x(1 - y) + y(1 - x)).
    """
    odds, mixed = _at((win_rate, None), players, counts)
    return odds.clip(0, 1), mixed


def starting_odds(goes_on: float, wins: float, players: int, counts: Counts) -> Floats:
    """Returns, for each head count of the first kind, the chance that the champion began as it.

    It `wins` a mixed match with one chance, and the winner is then of its kind with the chance
    `goes_on`. They differ if one kind can tilt into the other, and then stays so. Take halves that
    send on a calm player with the chances x and y, and one who entered so with s and t. A tilted
    player has an even chance, which gives (s + t)/2 + (wins - 1/2)(x(1 - t) + y(1 - s)).
    """
    if goes_on == wins:
        return bracket_odds(wins, players, counts)[0]
    if goes_on > wins:  # It is the second kind that tilts.
        return 1 - starting_odds(1 - goes_on, 1 - wins, players, players - counts)
    return np.asarray(_at((goes_on, wins), players, counts)[2].clip(0, 1))


def _at(p: MatchOdds, players: int, counts: Sequence[int] | Counts) -> Floats:
    wanted, places = np.unique(counts, return_inverse=True)
    return _solve(p, {players: wanted})[players][:, places]


def _solve(p: MatchOdds, wanted: dict[int, Counts]) -> dict[int, Floats]:
    """Solves one layer of the bracket for the `wanted` head counts of each size of part.

    The parts of a layer have at most two sizes.
    """
    if max(wanted) <= _SMALL:
        return {size: _whole_curve(p, size)[:, counts] for size, counts in wanted.items()}
    needed: dict[int, list[Counts]] = {}
    for size, counts in wanted.items():
        for half in _halves(size):
            low, high = _likely(size, half, counts)
            needed.setdefault(half, []).append(np.arange(low.min(), high.max() + 1))
    halves = {size: np.unique(np.concatenate(parts)) for size, parts in needed.items()}
    below = _solve(p, halves)

    def combine(size: int, counts: Counts) -> Floats:
        *in_halves, chance = _splits(size, counts)
        left, right = (
            below[half].take(np.searchsorted(halves[half], in_half), axis=1)
            for half, in_half in zip(_halves(size), in_halves, strict=True)
        )
        return _meet(p, left, right, chance)

    return {
        size: np.hstack([combine(size, c) for c in np.array_split(counts, len(counts) // 256 + 1)])
        for size, counts in wanted.items()
    }


@lru_cache(maxsize=512)
def _whole_curve(p: MatchOdds, size: int) -> Floats:
    if size == 1:
        return np.array([[0.0, 1.0], [0.0, 0.0], [0.0, 1.0]][: 2 if p[1] is None else 3])
    (left, right), (in_left, in_right, chance) = _halves(size), _every_split(size)
    curves = _whole_curve(p, left).take(in_left, 1), _whole_curve(p, right).take(in_right, 1)
    return _meet(p, *curves, chance)


def _meet(p: MatchOdds, left: Floats, right: Floats, chance: Floats) -> Floats:
    """Combines the results of a part's two halves, weighting each split by its `chance`.

    The rows are the odds, the mixed matches and, with tilt, the odds by starting kind.
    """

    def mean(*factors: Floats) -> Floats:
        return np.asarray(np.einsum("ij," * len(factors) + "ij->i", *factors, chance))

    (x, mixed_left), (y, mixed_right), (goes_on, wins) = left[:2], right[:2], p
    both = mean(x, y)
    mixed = mean(x) + mean(y) - 2 * both
    rows = [both + goes_on * mixed, mean(mixed_left) + mean(mixed_right) + mixed]
    if wins is not None:
        s, t = left[2], right[2]
        rows.append(mean(s + t) / 2 + (wins - 0.5) * (mean(x, 1 - t) + mean(y, 1 - s)))
    return np.array(rows)


def _halves(size: int) -> tuple[int, int]:
    """Returns the sizes of a part's two halves, between which the byes are spread evenly."""
    return size // 2, size - size // 2


@lru_cache(maxsize=32)
def _every_split(size: int) -> tuple[Counts, Counts, Floats]:
    return _splits(size, np.arange(size + 1))


def _likely(size: int, half: int, counts: Counts) -> tuple[Counts, Counts]:
    """Returns the least and most of a kind that one half is likely to have.

    The chance of any other count is below 1e-14.
    """
    mean, reach = counts * half / size, 8 * _deviation(size, counts) + 4
    low = np.maximum(np.floor(mean - reach), np.maximum(counts - (size - half), 0))
    high = np.minimum(np.ceil(mean + reach), np.minimum(counts, half))
    return low.astype(np.int64), high.astype(np.int64)


def _deviation(size: int, counts: Counts) -> Floats:
    return np.sqrt(counts * (size - counts) / size) / 2


def _splits(size: int, counts: Counts) -> tuple[Counts, Counts, Floats]:
    """Returns the likely ways to split each count between the halves, and their chances."""
    left = _halves(size)[0]
    low, high = _likely(size, left, counts)
    # A sum over a wide bell is the same, to a float's precision, at two points per deviation.
    stride = np.maximum(_deviation(size, counts) // 2, 1).astype(np.int64)
    in_left = low[:, None] + stride[:, None] * np.arange(((high - low) // stride).max() + 1)
    possible = in_left <= high[:, None]
    in_left = np.minimum(in_left, high[:, None])
    in_right, log = counts[:, None] - in_left, _log_factorials(size.bit_length())
    weight = -(log[in_left] + log[left - in_left] + log[in_right] + log[size - left - in_right])
    chance = np.exp(weight - weight.max(axis=1, keepdims=True)) * possible
    return in_left, in_right, chance / chance.sum(axis=1, keepdims=True)


@lru_cache(maxsize=32)
def _log_factorials(bits: int) -> Floats:
    """Returns enough values of log(n!) for the halves of a part whose size has this many bits."""
    return np.array([math.lgamma(n + 1) for n in range(2 ** (bits - 1) + 1)])
