"""Reads results as people keep them, from a CSV file or a DataFrame."""

import csv
import io
import os
import unicodedata
from collections.abc import Mapping
from itertools import islice, product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pokerlab.abm.values.arrays import Ints, Objects
from pokerlab.abm.values.errors import InputError
from pokerlab.scenarios.files.match_columns import WayToRead, ways_to_read
from pokerlab.scenarios.files.match_outcomes import Outcome, outcomes, refuse_rows

MAX_ROWS = 5_000_000
MAX_BYTES = 500_000_000
_SEPARATORS = ",;\t|"
_LINES_SEARCHED = 20  # for the header, which may have a title above it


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
    """`named` has the columns that the user chose, by their role."""
    if isinstance(source, pd.DataFrame):
        _refuse_too_many(len(source))
        return _matches(source.rename(columns=lambda name: str(name).strip()), named)
    try:
        return _matches(_read(Path(os.path.expanduser(source)), named), named)  # noqa: PTH111
    except InputError as error:
        raise InputError(f"{os.fspath(source)}: {error}") from None


def _read(file: Path, named: Mapping[str, str]) -> pd.DataFrame:
    """Every cell as text. The index has the rows' numbers, as a spreadsheet shows them."""
    try:
        data = _contents(file)
        lines = io.TextIOWrapper(io.BytesIO(data), "utf-8-sig")
        skipped, separator = _find_header(list(islice(lines, _LINES_SEARCHED)), named)
        table = pd.read_csv(
            io.BytesIO(data),
            sep=separator,
            header=None,
            skiprows=skipped,
            dtype=str,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            encoding="utf-8-sig",
        )
    except OSError as error:
        raise InputError(f"Cannot read it: {error.strerror or error}.") from None
    except UnicodeError:
        raise InputError("It is not text in UTF-8. Save it as CSV, in that encoding.") from None
    except (pd.errors.ParserError, csv.Error) as error:
        raise InputError(
            f"{str(error).rpartition('error: ')[2].strip()}. "
            "A name that holds the separator needs a pair of quotes around it."
        ) from None
    table.index += skipped + 1
    return table.iloc[1:].set_axis([name.strip() for name in table.iloc[0]], axis=1)


def _contents(file: Path) -> bytes:
    with file.open("rb") as stream:  # A pipe has no size until it is read.
        if file.stat().st_size > MAX_BYTES or len(data := stream.read(MAX_BYTES + 1)) > MAX_BYTES:
            raise InputError(f"It is larger than {MAX_BYTES // 10**6} MB, which is the limit.")
    _refuse_too_many(max(data.count(b"\n"), data.count(b"\r")) - data.endswith((b"\n", b"\r")))
    return data


def _refuse_too_many(rows: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(f"There are {rows:,} rows, and the limit is {MAX_ROWS:,}.")


def _find_header(lines: list[str], named: Mapping[str, str]) -> tuple[int, str]:
    """How many lines are above it, and its separator."""
    failures: list[tuple[int, InputError]] = []
    for (number, line), separator in product(enumerate(lines), _SEPARATORS):
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        if header := [cell.strip() for cell in cells if cell.strip()]:
            try:
                ways_to_read(header, named)
            except InputError as error:
                failures.append((len(header), error))
            else:
                return number, separator
    if not failures:
        raise InputError("It is empty.")
    raise max(failures, key=lambda failure: failure[0])[1]  # The first of the widest is the header.


def _matches(raw: pd.DataFrame, named: Mapping[str, str]) -> MatchList:
    ways = ways_to_read(list(raw.columns), named)
    columns = dict.fromkeys(name for way in ways for name in way.columns)
    table = pd.DataFrame({name: _text(raw[name]) for name in columns})
    # Files that were joined end to end repeat their header.
    is_filler = (table == "").all(axis=1) | (table == list(columns)).all(axis=1)
    rows = ~is_filler.to_numpy()
    table = table[rows].set_axis(raw.index[rows])
    if table.empty:
        raise InputError("There are no matches in it.")
    way, found = _agreed(table, ways)

    first, second = (table[column].to_numpy(object) for column in way.players)
    if {"player_a", "player_b", "ending"} <= set(raw.columns):  # pokerlab's own table
        found[raw["ending"].isin(["forfeit"]).to_numpy()[rows]] = Outcome.NO_RESULT
    is_alone = first == second
    reasons = {
        "draws": (found == Outcome.DRAW) & ~is_alone,
        "against_itself": is_alone,
        "no_result": (found == Outcome.NO_RESULT) & ~is_alone,
    }
    kept = ~np.any(list(reasons.values()), axis=0)
    if not kept.any():
        raise InputError("No row has two different players and a winner.")
    numbers, names = pd.factorize(np.concatenate([first[kept], second[kept]]), sort=True)
    sides, first_won = numbers.reshape(2, -1), found[kept] == Outcome.FIRST
    winners, losers = np.where(first_won, sides, sides[::-1])
    codes = winners * len(names) + losers
    is_mirrored = np.array_equal(np.sort(codes[first_won]), np.sort(codes[~first_won]))
    left_out = {reason: int(where.sum()) for reason, where in reasons.items()}
    return MatchList(names.tolist(), winners, losers, left_out, way.columns, is_mirrored)


def _agreed(table: pd.DataFrame, ways: list[WayToRead]) -> tuple[WayToRead, Ints]:
    """The first way that reads every row. Any other that does must find the same winners."""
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
    """A missing value is empty. An accented letter is the same in either of Unicode's forms."""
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
