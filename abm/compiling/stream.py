"""The random stream of a match: xoroshiro128++ (Blackman and Vigna), seeded by SplitMix64.

A word is 64 random bits held in a signed integer, because numba turns a mix of signed and
unsigned integers into floats.
"""

import secrets
from collections.abc import Sequence
from typing import Any, TypeVar

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from pokerlab.abm.compiling.jit import compiled, inlined, share_method

T = TypeVar("T")

STREAM = np.dtype((np.record, [("state0", np.int64), ("state1", np.int64)]))
STREAM_TYPE = numba.from_dtype(STREAM)


class Stream:
    """The random stream that a strategy is given as `rng`. Its methods also work in compiled code.

    Args:
        seed: A whole number. The same seed gives the same draws.

    Example:
        >>> Stream(1).random() == Stream(1).random()
        True
    """

    __slots__ = ("state0", "state1")
    state0: int
    state1: int

    def __init__(self, seed: int) -> None:
        start(self, seed)

    def random(self) -> float:
        """Returns a uniform number from 0 up to, but not including, 1."""
        return (next_word(self) & (2**53 - 1)) * 2.0**-53

    def uniform(self, low: float, high: float) -> float:
        """Returns a uniform number between `low` and `high`."""
        return low + (high - low) * self.random()

    def integers(self, low: int, high: int | None = None) -> int:
        """Returns a whole number from `low` to `high - 1`, or without `high` from 0 to `low - 1`.

        Example:
            >>> Stream(1).integers(5, 6)
            5
        """
        if high is None:
            return below(self, low)
        return low + below(self, high - low)

    def randint(self, low: int, high: int) -> int:
        """Returns a whole number from `low` to `high`, both included.

        Example:
            >>> Stream(1).randint(5, 5)
            5
        """
        return low + below(self, high - low + 1)

    def choice(self, options: Sequence[T]) -> T:
        """Returns one of `options`, each as likely as the others."""
        return options[below(self, len(options))]


for _name in ("random", "uniform", "integers", "randint", "choice"):
    share_method(numba.types.Record, _name, getattr(Stream, _name))


def as_record(rng: Stream) -> np.record:
    """Returns a copy of the stream in the form that compiled code takes."""
    record: np.record = np.array([(rng.state0, rng.state1)], STREAM)[0]
    return record


def new_seed() -> int:
    """Draws a seed for a run that was given none. It is short enough to type again."""
    return secrets.randbelow(10**9)


@compiled
def derive(seed: int, place: int) -> int:
    """Returns the seed of part number `place` of `seed`. Neighbouring parts are unrelated."""
    return _split_mix(_split_mix(seed, 1), place + 1)


@inlined
def start(rng: Stream, seed: int) -> None:
    rng.state0, rng.state1 = _split_mix(seed, 1), _split_mix(seed, 2)


@inlined
def next_word(rng: Stream) -> int:
    word, rng.state0, rng.state1 = _xoroshiro(rng.state0, rng.state1)
    return word


@inlined
def below(rng: Stream, count: int) -> int:
    """Draws a uniform whole number from 0 to `count - 1`."""
    if count < 1:
        raise ValueError("there is nothing to draw from: the range is empty")
    return pick(fair_word(rng, count), count)[0]


@inlined
def fair_word(rng: Stream, outcomes: int) -> int:
    """Draws a word from which `pick` can take numbers whose ranges multiply to `outcomes`.

    2**64 is no multiple of `outcomes`, so the few words that would bias them are drawn again
    (Lemire 2019).
    """
    word = next_word(rng)
    while _is_left_over(word, outcomes):
        word = next_word(rng)
    return word


@compiled
def pick(word: int, count: int) -> tuple[int, int]:
    """Returns a number below `count`, and the word's remaining randomness for the next pick."""
    return _high_product(word, count), word * count


@compiled
def _is_left_over(word: int, outcomes: int) -> bool:
    rest, size = np.uint64(word * outcomes), np.uint64(outcomes)
    # The first test nearly always fails, and spares the division.
    return bool(rest < size and rest < np.uint64(-outcomes) % size)


@compiled
def _split_mix(seed: int, count: int) -> int:
    """Returns output number `count` of SplitMix64."""
    bits = np.uint64(seed) + np.uint64(count) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return int(np.int64(bits ^ (bits >> np.uint64(31))))


@compiled
def _xoroshiro(state0: int, state1: int) -> tuple[int, int, int]:
    """Returns the next word and the new state."""
    mixed = state0 ^ state1
    word = _rotate(state0 + state1, 17) + state0
    return word, _rotate(state0, 49) ^ mixed ^ (mixed << 21), _rotate(mixed, 28)


@inlined
def copy_state(source: Stream, target: Stream) -> None:
    target.state0, target.state1 = source.state0, source.state1


@intrinsic  # type: ignore[untyped-decorator]
def local_stream(context: Any) -> Any:
    """In compiled code: a stream that lives as long as the caller, and so can stay in registers."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        words = cgutils.alloca_once(builder, ir.ArrayType(ir.IntType(64), STREAM.itemsize // 8))
        return builder.bitcast(words, context.get_value_type(STREAM_TYPE))

    return STREAM_TYPE(), build


def _instruction(build: Any) -> Any:
    """Turns a builder of LLVM instructions into a function of two words for compiled code."""

    def typed(context: Any, left: Any, right: Any) -> Any:
        if not all(isinstance(value, numba.types.Integer) for value in (left, right)):
            return None
        signature = numba.int64(numba.int64, numba.int64)
        return signature, lambda context, builder, signature, args: build(builder, *args)

    return intrinsic(typed)


@_instruction
def _rotate(builder: Any, word: Any, bits: Any) -> Any:
    return builder.or_(
        builder.shl(word, bits), builder.lshr(word, builder.sub(bits.type(64), bits))
    )


@_instruction
def _high_product(builder: Any, left: Any, right: Any) -> Any:
    """Gives the upper half of the unsigned 128-bit product, for which Python has no syntax."""
    wide = ir.IntType(128)
    product = builder.mul(builder.zext(left, wide), builder.zext(right, wide))
    return builder.trunc(builder.lshr(product, wide(64)), left.type)
