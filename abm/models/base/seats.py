"""Seats a model's players at tables of 2 to 9, and turns what is counted there into columns."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import Field

from pokerlab.abm.compiling.stream import derive
from pokerlab.abm.engine.entrants.setup import MatchSetup
from pokerlab.abm.engine.entrants.table_setup import CashSetup
from pokerlab.abm.models.roster import shuffled
from pokerlab.abm.rules.match import MAX_HANDS
from pokerlab.abm.rules.record import NOBODY
from pokerlab.abm.rules.table_records import COUNTED, SEAT, Stacks, TableTerms, open_tables
from pokerlab.abm.values.arrays import Floats, Ints, Records
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import MAX_CHIPS, Whole, checked

COUNTS = np.dtype([(name, SEAT[name]) for name in COUNTED])

Hands = Annotated[Whole, Field(ge=1, le=MAX_HANDS)]
_Chips = Annotated[Whole, Field(ge=0, le=MAX_CHIPS)]

# An all-in's expected winnings are the mean over this many boards, which leaves a sixteenth of the
# variance that the cards still to come would add.
_RUN_OUTS = 16


def draw_tables(
    numbers: Ints, size: int, seeds: Sequence[int], hands: int
) -> tuple[Records, Records]:
    """Seats these players at random, at as few tables as can be, once for each seed.

    The tables of one seed are neighbours, and their sizes differ by at most one. Each has the
    seed `derive(seed, number)`, where its number counts from 1.
    """
    count = -(-len(numbers) // size)
    own_seeds = [derive(seed, table) for seed in seeds for table in range(1, count + 1)]
    tables, seats = open_tables(own_seeds, size, hands)
    drawn = np.full((len(seeds), size * count), NOBODY)
    drawn[:, : len(numbers)] = shuffled(numbers.astype(np.int64), seeds)
    seats["player"] = drawn.reshape(-1, size, count).transpose(0, 2, 1).reshape(-1, size)
    return tables, seats


def open_given_tables(
    groups: Sequence[Sequence[int]], seed: int, hands: int, chips: Mapping[int, int]
) -> tuple[Records, Records]:
    """Seats each group as it is listed, and gives each player its `chips`."""
    [(number, times)] = Counter(chain(*groups)).most_common(1)
    if times > 1:
        raise InputError(f"Player {number + 1} cannot sit at two tables. Play them in two calls.")
    seeds = [derive(seed, place) for place in range(len(groups))]
    tables, seats = open_tables(seeds, max(map(len, groups)), checked("hands", hands, Hands))
    for row, group in zip(seats, groups, strict=True):
        row["player"][: len(group)] = group
        row["chips"][: len(group)] = [checked("chips", chips[number], _Chips) for number in group]
    return tables, seats


def table_terms_of(
    setup: MatchSetup, chips_last: bool, ante: float, rake: float, rake_cap: float | None
) -> TableTerms:
    """Checks the arguments of `play_tables`, and returns the terms that they come to."""
    terms = CashSetup(game=setup.game, ante=ante, rake=rake, rake_cap=rake_cap).table_terms()
    if setup.tilt_lasts == "match":
        raise InputError("A table has no matches for tilt to end with. Leave tilt_lasts out.")
    return sharing_all_ins(terms._replace(stacks=Stacks.TO_THE_END.value) if chips_last else terms)


def sharing_all_ins(terms: TableTerms) -> TableTerms:
    """Returns terms under which the adjusted winnings are counted too. They play the same hands."""
    return terms._replace(house=terms.house._replace(run_outs=_RUN_OUTS))


def count_columns(counts: Records) -> dict[str, NDArray[Any]]:
    """Returns each player's hands and winnings, and its style, from its `COUNTS`."""
    return {
        "hands": counts["hands"],
        "winnings": counts["winnings"],
        "adjusted_winnings": counts["expected"],
        "vpip": ratio(counts["entered"], counts["could_enter"]),
        "pfr": ratio(counts["raised"], counts["could_enter"]),
        "aggression": ratio(counts["later_raises"], counts["later_moves"]),
    }


def ratio(part: ArrayLike, whole: ArrayLike) -> Floats:
    """Divides, and gives NaN where there is nothing to divide by."""
    return np.asarray(np.divide(part, np.where(whole, whole, np.nan)))
