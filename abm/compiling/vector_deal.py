"""Draws cards from a deck: eight side by side, in the lanes of a vector.

Each card is picked as a place among the cards still in the deck. A place becomes a card by going
back through the earlier places, the latest first: `place += place >= earlier`. So no deck is
stored, and every lane takes the same steps. numba finds no vector in such a loop, so it is written
in LLVM's instructions, which serve any processor.
"""

import math
from collections.abc import Iterable
from typing import Any

import numba
from llvmlite import ir
from numba.extending import intrinsic

_DEPTHS = range(1, 9)  # of the card in each lane; the top card's is 0
_BYTES = 16  # in the narrowest vector that processors have


@intrinsic(prefer_literal=True)  # type: ignore[untyped-decorator]
def next_eight(context: Any, word: Any, top: Any, deck: Any) -> Any:
    """In compiled code: the cards that `word` puts under `top`, as the bytes of a word.

    `deck` is the number of cards: a constant, of at most 64.
    """

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        word, top, _ = args
        places = _places(builder, word, deck.literal_value)
        cards = _cards(builder, places, builder.trunc(top, ir.IntType(8)))
        return builder.bitcast(lanes(builder, cards, range(len(_DEPTHS))), word.type)

    return numba.int64(numba.int64, numba.int64, deck), build


@intrinsic  # type: ignore[untyped-decorator]
def opaque(context: Any, word: Any) -> Any:
    """In compiled code: `word`, by an empty instruction that LLVM cannot move or see through."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        shape = ir.FunctionType(args[0].type, [args[0].type])
        return builder.asm(shape, "", "=r,0", args, side_effect=True)

    return numba.int64(numba.int64), build


def _places(builder: Any, word: Any, deck: int) -> Any:
    """Does what `pick` does in each lane, with what the earlier picks leave of the word."""
    used = vector_of(64, (math.perm(deck, depth) for depth in _DEPTHS))
    rests = builder.mul(in_every_lane(builder, word, len(_DEPTHS)), used)
    counts = vector_of(64, (deck - depth for depth in _DEPTHS))

    # A vector has no 128-bit product, so the two halves of each rest are multiplied apart.
    half, low_half = vector_of(64, [32] * len(_DEPTHS)), vector_of(64, [2**32 - 1] * len(_DEPTHS))
    high = builder.mul(builder.lshr(rests, half), counts)
    low = builder.mul(builder.and_(rests, low_half), counts)
    places = builder.lshr(builder.add(high, builder.lshr(low, half)), half)

    places = builder.trunc(places, ir.VectorType(ir.IntType(8), len(_DEPTHS)))
    return builder.shuffle_vector(places, places, vector_of(32, range(_BYTES)))


def _cards(builder: Any, places: Any, top: Any) -> Any:
    """Turns each lane's place among the cards that are left into its card.

    Vectors can be compared only by >, and a lane with no step to take gets a zero. So the cards are
    counted from -64, which keeps them below zero, and the earlier places from -65.
    """
    cards = builder.sub(places, vector_of(8, [64] * _BYTES))
    earlier = builder.sub(places, vector_of(8, [65] * _BYTES))
    steps = [in_every_lane(builder, builder.sub(top, top.type(65)), _BYTES)]
    for lane in range(len(_DEPTHS) - 1):
        sources = (lane if lane < later < len(_DEPTHS) else _BYTES for later in range(_BYTES))
        steps.append(lanes(builder, earlier, sources))

    for step in reversed(steps):
        cards = builder.add(cards, builder.zext(builder.icmp_signed(">", cards, step), cards.type))
    return builder.add(cards, vector_of(8, [64] * _BYTES))


def vector_of(bits: int, values: Iterable[int]) -> Any:
    items = list(values)
    return ir.VectorType(ir.IntType(bits), len(items))(items)


def lanes(builder: Any, vector: Any, sources: Iterable[int]) -> Any:
    """Returns a vector of these lanes of `vector`. The lane after its last gives a zero."""
    return builder.shuffle_vector(vector, vector.type(None), vector_of(32, sources))


def in_every_lane(builder: Any, value: Any, count: int) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, count)(None), value, ir.IntType(32)(0))
    return lanes(builder, first, [0] * count)
