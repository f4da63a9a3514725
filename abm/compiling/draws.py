"""Draws from a distribution, each with a stream of its own, so that none depends on another."""

import math

import numpy as np

from pokerlab.abm.compiling.jit import compiled, inlined
from pokerlab.abm.compiling.stream import STREAM, Stream, derive, start
from pokerlab.abm.values.arrays import Floats, Ints, Records
from pokerlab.abm.values.distributions import Distribution

_UNIFORM, _NORMAL, _BETA = range(3)


def draw_each(distribution: Distribution, seeds: Ints, part: int, places: Ints) -> Floats | Ints:
    """Draws one number for each seed and place, from that `part` of the seed."""
    family, numbers = distribution.family, distribution.numbers
    forms = {"uniform": _UNIFORM, "normal": _NORMAL, "beta": _BETA}
    one, other = map(float, numbers) if family in forms else (0.0, 1.0)
    found = np.empty(len(places))
    _fill(found, forms.get(family, _UNIFORM), one, other, seeds, part, places, np.zeros(1, STREAM))
    if family == "choice":
        found = np.array(numbers, float)[(found * len(numbers)).astype(np.int64)]
    elif distribution.frozen:
        found = distribution.frozen.ppf(np.maximum(found, 2.0**-54))
    return found.astype(np.int64) if distribution.is_whole else found


@compiled
def _fill(
    found: Floats,
    form: int,
    one: float,
    other: float,
    seeds: Ints,
    part: int,
    places: Ints,
    streams: Records,
) -> None:
    rng = streams[0]
    for index in range(len(found)):
        start(rng, derive(derive(seeds[index], part), places[index]))
        if form == _UNIFORM:
            found[index] = rng.uniform(one, other)
        elif form == _NORMAL:
            found[index] = one + other * _normal(rng)
        else:
            found[index] = 1 / (1 + math.exp(_log_gamma(rng, other) - _log_gamma(rng, one)))


@inlined
def _normal(rng: Stream) -> float:
    """Draws a standard normal number by Box and Muller's method."""
    return math.sqrt(-2 * math.log(1 - rng.random())) * math.cos(2 * math.pi * rng.random())


@inlined
def _log_gamma(rng: Stream, shape: float) -> float:
    """Draws the log of a gamma variate, which could underflow (Marsaglia and Tsang 2000)."""
    boost = math.log(1 - rng.random()) / shape if shape < 1 else 0.0
    d = (shape + 1 if shape < 1 else shape) - 1 / 3
    while True:
        x = _normal(rng)
        v = (1 + x / math.sqrt(9 * d)) ** 3
        if v > 0 and math.log(1 - rng.random()) < x * x / 2 + d - d * v + d * math.log(v):
            return math.log(d * v) + boost
