"""Stores finished matches in a compact form, and makes the table of matches from them."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from numpy.typing import DTypeLike

from pokerlab.abm.engine.entrants.lineup import Lineup
from pokerlab.abm.rules.match import level_of
from pokerlab.abm.rules.record import MATCH, NOBODY, Ending
from pokerlab.abm.values.arrays import Ints, Records

RESULT = np.dtype(
    [(n, MATCH[n]) for n in ("players", "opening_kinds", "kinds", "hands", "winner", "ending")]
)


def results_of(matches: Records) -> Records:
    """Returns only those fields of these matches that the table of matches needs."""
    return matches[list(RESULT.names or ())].astype(RESULT)


def turns_of(pairs: Ints) -> list[Ints]:
    """Splits the indexes of the pairs into groups, in each of which nobody plays twice.

    Each player meets its opponents in the order in which they are listed.
    """
    if len(np.unique(pairs)) == pairs.size:
        return [np.arange(len(pairs))]
    turns: list[list[int]] = []
    free_from: dict[int, int] = {}
    for place, (first, second) in enumerate(pairs.tolist()):
        turn = max(free_from.get(first, 0), free_from.get(second, 0))
        free_from[first] = free_from[second] = turn + 1
        if turn == len(turns):
            turns.append([])
        turns[turn].append(place)
    return list(map(np.array, turns))


def joined(parts: Sequence[Records], dtype: DTypeLike) -> tuple[Records, Ints]:
    """Returns all the parts' rows, and for each the number of its part, from 1."""
    numbers = np.repeat(np.arange(1, len(parts) + 1), [len(rows) for rows in parts])
    return np.concatenate([np.empty(0, dtype), *parts]), numbers


def places_in(rounds: Ints) -> Ints:
    """Returns each match's place in its round, given the round of each."""
    return np.asarray(np.arange(len(rounds)) - np.searchsorted(rounds, rounds))


def match_table(lineup: Lineup, records: Records, where: Mapping[str, Ints]) -> pd.DataFrame:
    """Returns a row for each match but the byes. A running or void match has no winner."""
    labels = np.array(lineup.labels)
    rows, winners = np.arange(len(records)), records["winner"]
    table = pd.DataFrame(
        {
            **where,
            "player_a": records["players"][:, 0] + 1,
            "player_b": records["players"][:, 1] + 1,
            "kind_a": labels[records["opening_kinds"][:, 0]],
            "kind_b": labels[records["opening_kinds"][:, 1]],
            "winner": pd.array(records["players"][rows, winners] + 1, "Int64"),
            "winner_kind": labels[records["kinds"][rows, winners]],
            "hands": records["hands"],
            "last_level": pd.array(levels_at(lineup, records["hands"]), "Int64"),
            "ending": np.array([ending.name.lower() for ending in Ending])[records["ending"]],
        }
    )
    table.loc[
        (winners == NOBODY) | (records["ending"] == Ending.VOID), ["winner", "winner_kind"]
    ] = None
    table.loc[records["hands"] == 0, "last_level"] = None
    played: pd.DataFrame = table[records["ending"] != Ending.BYE]
    return played.reset_index(drop=True)


def levels_at(lineup: Lineup, hands: Ints) -> Ints:
    """Returns the level at which each of these hands was played."""
    numbers, places = np.unique(hands, return_inverse=True)
    terms = lineup.terms
    return np.array([level_of(terms, max(n - 1, 0)) for n in numbers.tolist()], np.int64)[places]
