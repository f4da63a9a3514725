"""Reads results as people keep them, from a file or a DataFrame."""

import os
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pokerlab.abm.values.arrays import Ints, Objects
from pokerlab.abm.values.errors import InputError
from pokerlab.scenarios.files.match_columns import WayToRead, ways_to_read
from pokerlab.scenarios.files.match_outcomes import (
    Outcome,
    lack_a_player,
    not_played,
    outcomes,
    refuse_rows,
)
from pokerlab.scenarios.files.match_tables import read_table, refuse_too_many


class MatchList(NamedTuple):
    """The matches that someone won. A player's number is its place in `names`, which are sorted."""

    names: list[str]
    winners: Ints
    losers: Ints
    left_out: dict[str, int]  # rows, by the reason
    columns: list[str]  # that were read
    is_mirrored: bool  # whether each match seems to be there twice, once for each player


def read_matches(
    source: str | os.PathLike[str] | pd.DataFrame, named: Mapping[str, str]
) -> MatchList:
    """Returns the matches. `named` has the columns that the user chose, by their role."""
    if isinstance(source, pd.DataFrame):
        refuse_too_many(len(source))
        return _matches(source.rename(columns=lambda name: str(name).strip()), named)
    file = Path(os.path.expanduser(source))  # noqa: PTH111, as Path's raises for an unknown user
    try:
        return _matches(read_table(file, named), named)
    except InputError as error:
        raise InputError(f"{os.fspath(source)}: {error}") from None


def _matches(raw: pd.DataFrame, named: Mapping[str, str]) -> MatchList:
    ways = ways_to_read(list(raw.columns), named)
    columns = dict.fromkeys(name for way in ways for name in way.columns)
    table = pd.DataFrame({name: _text(raw[name]) for name in columns}).set_axis(raw.index)
    main = table[list({name for way in ways for name in (*way.players, *way.verdict)})]
    # Files that were joined end to end repeat their header.
    table = table[~((main == "").all(axis=1) | (main == list(main)).all(axis=1)).to_numpy()]
    if table.empty:
        raise InputError("There are no matches in it.")
    is_bye = lack_a_player(table, ways[0])
    is_unplayed = np.any([not_played(table, way) for way in ways], axis=0) & ~is_bye
    table = table[~(is_bye | is_unplayed)]
    way, found = _agreed(table, ways)

    first, second = _players(table, way)
    is_alone = first == second
    left_out = {
        "draws": int(((found == Outcome.DRAW) & ~is_alone).sum()),
        "against_itself": int(is_alone.sum()),
        "no_result": int(((found == Outcome.NO_RESULT) & ~is_alone).sum() + is_unplayed.sum()),
        "byes": int(is_bye.sum()),
    }
    kept = ~is_alone & np.isin(found, (Outcome.FIRST, Outcome.SECOND))
    if not kept.any():
        raise InputError("No row has two different players and a winner.")
    numbers, names = pd.factorize(np.concatenate([first[kept], second[kept]]), sort=True)
    sides, first_won = numbers.reshape(2, -1), found[kept] == Outcome.FIRST
    winners, losers = np.where(first_won, sides, sides[::-1])
    codes = winners * len(names) + losers
    is_mirrored = np.array_equal(np.sort(codes[first_won]), np.sort(codes[~first_won]))
    return MatchList(names.tolist(), winners, losers, left_out, way.columns, is_mirrored)


def _players(table: pd.DataFrame, way: WayToRead) -> Objects:
    """Returns a row of names for each side.

    A player with an id gets its latest name, and two players of one name get their ids after it.
    """
    names = table[list(way.players)].to_numpy(object)
    if not way.ids:
        return names.T
    ids = table[list(way.ids)].to_numpy(object)
    sides = pd.DataFrame({"name": names.ravel(), "id": ids.ravel()})
    known = sides[sides["id"] != ""].drop_duplicates("id", keep="last")
    with_id = known["name"] + " (" + known["id"] + ")"
    labels = with_id.where(known["name"].duplicated(keep=False), known["name"])
    found = sides["id"].map(labels.set_axis(known["id"])).to_numpy(object)
    return np.where(sides["id"] == "", sides["name"], found).reshape(-1, 2).T


def _agreed(table: pd.DataFrame, ways: list[WayToRead]) -> tuple[WayToRead, Ints]:
    """Returns the first way that reads every row. Any other that does must agree with it."""
    readings, errors = [], []
    for way in ways:
        try:
            readings.append((way, outcomes(table, way)))
        except InputError as error:
            errors.append(error)
    if not readings:
        raise errors[0]

    def winners(way: WayToRead, found: Ints) -> Objects:
        first, second = (table[column].to_numpy(object) for column in way.players)
        return np.select([found == Outcome.FIRST, found == Outcome.SECOND], [first, second], "")

    for other in readings[1:]:
        columns = list(dict.fromkeys([*readings[0][0].columns, *other[0].columns]))
        advice = "These disagree on who won. Name the columns to read, such as with --result."
        refuse_rows(table, winners(*readings[0]) != winners(*other), columns, advice)
    return readings[0]


def _text(column: "pd.Series[Any]") -> "pd.Series[str]":
    """Returns a column as text, with gaps empty and accents in one Unicode form."""
    places, distinct = pd.factorize(column)
    texts = [
        unicodedata.normalize("NFC", " ".join(_typed(value).split())) for value in distinct.tolist()
    ]
    return pd.Series(np.array([*texts, ""], object)[places], dtype=object)


def _typed(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    if value.is_integer():  # pandas turns a column of whole numbers into floats if it has a gap.
        return str(int(value))
    return f"{value}0" if str(value)[-4:-3] == "." else str(value)  # 1.125 has no thousands.
