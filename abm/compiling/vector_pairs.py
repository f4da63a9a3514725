"""Compares one value with that of every pair from a set of cards, in the lanes of a vector.

Only a card's rank counts, so 91 pairs of ranks stand for all pairs of cards, each as often as the
set holds it. As in `vector_deal`, numba finds no vector in that loop, so it is written in LLVM's
instructions.
"""

from collections.abc import Callable
from itertools import combinations_with_replacement
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from pokerlab.abm.compiling.vector_deal import in_every_lane, lanes, vector_of

PAIRS = list(combinations_with_replacement(range(13), 2))  # the ranks in each of the first lanes
LANES = 96

_BYTE, _SHORT, _WORD = ir.IntType(8), ir.IntType(16), ir.IntType(64)


def lead_over_pairs(make_table: Callable[[], NDArray[np.int8]]) -> Any:
    """Returns a function `(row, lane, cards)` with which compiled code ranks a pair of cards.

    It gives how many pairs from `cards` have a lower value than this lane's, less how many have a
    higher one.

    `cards` has bit `4 * rank + suit` for each. A row of the table has a value for each lane. The
    table is made only when code is compiled, and is then part of the machine code.
    """

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        row, lane, cards = args
        table = builder.module.globals.get(make_table.__name__)
        if table is None:
            values = cgutils.make_bytearray(make_table().tobytes())
            table = cgutils.global_constant(builder, make_table.__name__, values, "linkonce_odr")
            table.align = 32
        start = builder.gep(table, [_WORD(0), builder.mul(row, _WORD(LANES))])
        mine = in_every_lane(builder, builder.load(builder.gep(start, [lane])), LANES)
        theirs = builder.load(builder.bitcast(start, mine.type.as_pointer()), align=1)
        weights = _ways_to_hold(builder, cards)
        wins, losses = (
            builder.and_(weights, builder.sext(builder.icmp_signed(test, mine, theirs), mine.type))
            for test in "><"
        )
        leads = builder.sext(builder.sub(wins, losses), ir.VectorType(_SHORT, LANES))
        return builder.sext(_total(builder, leads), _WORD)

    signature = numba.int64(numba.int64, numba.int64, numba.int64)
    return intrinsic(lambda context, row, lane, cards: (signature, build))


@intrinsic  # type: ignore[untyped-decorator]
def size_of(context: Any, cards: Any) -> Any:
    """In compiled code: how many cards a set holds."""
    return numba.int64(numba.int64), lambda context, builder, signature, args: builder.ctpop(*args)


def _ways_to_hold(builder: Any, cards: Any) -> Any:
    """Counts for each lane how many pairs from `cards` have its ranks."""
    counts = _WORD(0)  # of each rank, in four bits
    for suit in range(4):
        of_suit = builder.and_(builder.lshr(cards, _WORD(suit)), _WORD(0x1111111111111))
        counts = builder.add(counts, of_suit)
    halves = builder.lshr(in_every_lane(builder, counts, 2), vector_of(64, [0, 4]))
    counts = builder.bitcast(halves, ir.VectorType(_BYTE, 16))  # the even ranks, and then the odd
    counts = builder.and_(counts, vector_of(8, [15] * 16))

    # Two of one rank can be held in n × (n - 1) / 2 ways. That goes in a second vector.
    ones = vector_of(8, [1] * 16)
    twos = builder.lshr(builder.mul(counts, builder.sub(counts, ones)), ones)
    place = [rank // 2 + 8 * (rank % 2) for rank in range(13)]
    none = [15] * (LANES - len(PAIRS))  # a place that no rank has
    first = [place[low] + 16 * (low == high) for low, high in PAIRS] + none
    second = [place[high] + 16 * (low == high) for low, high in PAIRS] + none
    return builder.mul(
        builder.shuffle_vector(counts, twos, vector_of(32, first)),
        builder.shuffle_vector(counts, ones, vector_of(32, second)),
    )


def _total(builder: Any, vector: Any) -> Any:
    count = vector.type.count
    while count > 1:
        parts = 3 if count % 3 == 0 else 2
        count //= parts
        vector, *others = (
            lanes(builder, vector, range(n * count, (n + 1) * count)) for n in range(parts)
        )
        for other in others:
            vector = builder.add(vector, other)
    return builder.extract_element(vector, _WORD(0))
