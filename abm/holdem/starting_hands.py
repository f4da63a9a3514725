"""The 169 starting hands, and their groups in Sklansky and Malmuth's table.

A starting hand is a cell of the usual 13 × 13 chart, read row by row from AA (0) to 22 (168),
with suited hands above the diagonal.
"""

import re
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.extending import overload

from pokerlab.abm.compiling.jit import INLINE, inlined
from pokerlab.abm.holdem.cards import RANKS
from pokerlab.abm.values.errors import InputError

UNRANKED = 9

_SKLANSKY = {
    1: "AA KK QQ JJ AKs",
    2: "TT AQs AJs KQs AKo",
    3: "99 JTs QJs KJs ATs AQo",
    4: "T9s KQo 88 QTs 98s J9s AJo KTs",
    5: "77 87s Q9s T8s KJo QJo JTo 76s 97s A9s A8s A7s A6s A5s A4s A3s A2s 65s",
    6: "66 ATo 55 86s KTo QTo 54s K9s J8s 75s",
    7: "44 J9o 64s T9o 53s 33 98o 43s 22 K8s K7s K6s K5s K4s K3s K2s T7s Q8s",
    8: "87o A9o Q9o 76o 42s 32s 96s 85s J8o J7s 65o 54o 74s K9o T8o",
}


def _name(row: int, column: int) -> str:
    ranks = RANKS[12 - min(row, column)] + RANKS[12 - max(row, column)]
    return ranks if row == column else ranks + ("s" if row < column else "o")


def _cell(card: int, other: int) -> int:
    high, low = sorted((12 - card // 4, 12 - other // 4))
    return 13 * high + low if card % 4 == other % 4 else 13 * low + high


HAND_NAMES = tuple(_name(row, column) for row in range(13) for column in range(13))
_GROUP_OF = {name: group for group, names in _SKLANSKY.items() for name in names.split()}

# Both are indexed by the two cards.
STARTING_HANDS = np.array([[_cell(a, b) for b in range(52)] for a in range(52)], np.int16)
GROUPS = np.array([_GROUP_OF.get(name, UNRANKED) for name in HAND_NAMES], np.int8)[STARTING_HANDS]


@inlined
def group_of_cards(cards: tuple[int, ...]) -> int:
    # Compiled, `int` leaves it an int8. The sum widens it, and costs Python less than `np.int64`.
    return int(GROUPS[cards[0], cards[1]]) + 0


@inlined
def starting_hand(cards: tuple[int, ...]) -> int:
    return int(STARTING_HANDS[cards[0], cards[1]]) + 0


def group(cards: tuple[int, ...] | str) -> int:
    """Looks up a starting hand in Sklansky's table.

    Args:
        cards: Two cards as numbers, like `spot.cards`, or a starting hand such as "AKs".

    Returns:
        The group, from 1 (the best) to 8, or 9 for a hand that the table does not rank.

    Example:
        >>> group("AKs"), group("72o")
        (1, 9)
    """
    if isinstance(cards, str):
        return _GROUP_OF.get(HAND_NAMES[hand_index(cards)], UNRANKED)
    return group_of_cards(cards)


@overload(group, strict=False, prefer_literal=True, jit_options=INLINE)  # type: ignore[untyped-decorator]
def _compiled_group(cards: Any) -> Callable[..., int] | None:
    """Gives numba its `group`, which looks a name up once, when the code is compiled."""
    if isinstance(cards, numba.types.StringLiteral):
        found = group(cards.literal_value)
        return lambda cards: found
    return None if cards == numba.types.unicode_type else group_of_cards


group.__dict__["is_jitable"] = True


def hand_index(name: str) -> int:
    """Returns the place in `HAND_NAMES`. Letter case and the order of the ranks do not matter."""
    text = str(name).strip().upper().replace("10", "T")
    found = re.fullmatch(r"(\w)(\w)([SO]?)", text)
    if re.fullmatch(f"([{RANKS}][CDHS]){{2}}", text):
        problem = "Leave out the suits, and write s for suited or o for offsuit, as in AKs."
    elif found is None:
        problem = "Write a pair as QQ, suited cards as AKs and offsuit cards as 72o."
    elif strangers := [rank for rank in found.group(1, 2) if rank not in RANKS]:
        problem = f"There is no rank {strangers[0]}. The ranks are {' '.join(RANKS[::-1])}."
    else:
        ranks = "".join(sorted(found.group(1, 2), key=RANKS.index, reverse=True))
        if (written := ranks + found[3].lower()) in HAND_NAMES:
            return HAND_NAMES.index(written)
        if ranks in HAND_NAMES:
            problem = f"A pair is always of two suits: write {ranks}."
        else:
            problem = f"Write {ranks}s for suited or {ranks}o for offsuit."
    raise InputError(f"{name!r} is not a starting hand. {problem}")
