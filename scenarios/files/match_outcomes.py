"""Who won each row of a table of matches, from the ways in which people write that."""

import re
from collections.abc import Callable, Mapping
from enum import IntEnum
from typing import TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from pokerlab.abm.values.arrays import Bools, Floats, Ints
from pokerlab.abm.values.errors import InputError
from pokerlab.scenarios.files.match_columns import REMARKS, WayToRead, side_words, spelling

T = TypeVar("T", bound=np.generic)


class Outcome(IntEnum):
    SECOND = -1
    DRAW = 0
    FIRST = 1
    NO_RESULT = 2
    UNREADABLE = 3


_BLANKS = ("", "*", "-", "?", "na", "n/a", "nan", "null", "none")
_DRAWS = ("draw", "drawn", "tie", "tied", "d", "t", "x", "=", "½", "1/2", "0.5", "0,5", ".5")
_WINS = ("1", "1.0", "w", "win", "won", "true")
_LOSSES = ("0", "0.0", "l", "loss", "lose", "lost", "false")
# Three digits after a point or a comma may be thousands, so they are no score.
_SCORE = r"\d+(?:[.,]\d{1,2}|\.\d{4,})?|\d*½|1/2"
_YES = ("1", "1.0", "true", "t", "yes", "y", "x", "draw", "tie", "forfeit", "walkover", "bye")
_NO = ("0", "0.0", "false", "f", "no", "n", *_BLANKS)
_NOBODY = re.compile(r"\?+|-+|\W*(bye\W*\d*|spielfrei|tbd|tba|unknown|n\.n\.)\W*", re.I)
_NOT_PLAYED = re.compile(
    # A word, perhaps beside the score that was awarded, or a forfeit as chess writes it.
    r"[\W\d]*(w[/.]?o|walk.?over|(double )?forfeit(ed)?|ff|def(ault(ed)?)?|dq|dsq|disqualified"
    r"|awarded|no.?show|bye|cancell?ed|postponed|abandoned|not played|unplayed|void)[\W\d]*"
    r"|[-+–−] ?[-–:/] ?[-+–−]|\+ ?[-–−]|[-–−] ?\+|[01]f ?[-–:] ?[01]f?|[01] ?[-–:] ?[01] ?f",
    re.I,
)


def lack_a_player(table: pd.DataFrame, way: WayToRead) -> Bools:
    """Marks the rows in which a side is a bye, or is not known."""
    return np.logical_or(*(_matching(table[column], _NOBODY) for column in way.players))


def not_played(table: pd.DataFrame, way: WayToRead) -> Bools:
    """Marks the rows that were settled without being played out, such as walkovers."""
    found = _flags(table, way.unplayed)
    for column in (*way.verdict, *way.remarks):
        is_name = table[list(way.players)].eq(table[column], axis=0).any(axis=1)
        found |= _matching(table[column], _NOT_PLAYED) & ~np.asarray(is_name)
    if way.scores:
        first, second = (_each_distinct(table[column], _numbers) for column in way.scores)
        # Tournament sites give a disqualified player -1. Other scores below 0 show real losses.
        if {*first[first < 0], *second[second < 0]} == {-1}:
            found |= ((first == -1) | (second == -1)) & (first + second != 0)
    if _white(way) is not None and (way.scores or way.result):  # A draw would be half a point each.
        first, second = _points(table, way)
        found |= (first == 0) & (second == 0)
    return found


def outcomes(table: pd.DataFrame, way: WayToRead) -> Ints:
    """Returns an `Outcome` for each row. The cells are stripped text."""
    for column in way.players:
        refuse_rows(table, table[column] == "", [column], "A player's name is missing.")
    drew = _flags(table, way.draw)
    if way.is_decided:
        for column in way.remarks:
            is_draw = _each_distinct(table[column], _by_score) == Outcome.DRAW
            if spelling(column) in REMARKS:  # A note such as "x" may mean anything.
                is_draw &= _matching(table[column], re.compile("drawn?|tied?", re.I))
            drew |= is_draw
        if way.scores:
            drew |= np.equal(*_points(table, way))
        return np.where(drew, Outcome.DRAW, Outcome.FIRST)
    if way.scores:
        found = _compared(*(table[column] for column in way.scores))
        advice = "Each score should be a number such as 3, 1.5 or 1200, or both be empty."
    else:
        # One reading serves the whole column: 1 is a win beside 0, and the first player beside 2.
        cells = table[way.verdict[0]]
        readings = [_by_name(table, way, cells), _by_word(cells, _sides(way))]
        advice = "It should be one of the row's two players, or draw."
        if way.result:
            points = dict.fromkeys(_WINS, Outcome.FIRST) | dict.fromkeys(_LOSSES, Outcome.SECOND)
            readings += [_by_word(cells, points), _each_distinct(cells, _by_score)]
            advice = "Write the whole column in one way, such as 1-0, 0-1 and ½-½."
        best = int(np.argmin([(each == Outcome.UNREADABLE).sum() for each in readings]))
        found = readings[best] if best < 2 else _for_the_first(table, way, readings[best])
    refuse_rows(table, (found == Outcome.UNREADABLE) & ~drew, way.verdict, advice)
    return np.where(drew, Outcome.DRAW, found)


def refuse_rows(table: pd.DataFrame, bad: ArrayLike, columns: list[str], advice: str) -> None:
    """Raises for the first of the bad rows, if there is one."""
    if len(rows := np.flatnonzero(bad)):
        row = table.iloc[rows[0]]
        cells = " and ".join(f"{column} = {row[column][:60]!r}" for column in columns)
        more = f" (and {len(rows) - 1:,} more like it)" if len(rows) > 1 else ""
        raise InputError(f"Row {row.name}{more} has {cells}. {advice}")


def _sides(way: WayToRead) -> dict[str, Outcome]:
    first, second = side_words(way.players)
    places = {"1": Outcome.FIRST, "2": Outcome.SECOND}
    return (
        places
        | dict.fromkeys(first - second, Outcome.FIRST)
        | dict.fromkeys(second - first, Outcome.SECOND)
    )


def _white(way: WayToRead) -> int | None:
    """Returns the place of White among the players, if they are White and Black."""
    first, second = side_words(way.players)
    return 0 if "white" in first else 1 if "white" in second else None


def _for_the_first(table: pd.DataFrame, way: WayToRead, found: Ints) -> Ints:
    """Reads results that name no side, such as 3-1 or W, as those of the first player."""
    is_won = abs(found) == 1
    if (white := _white(way)) is not None and (np.add(*_points(table, way))[is_won] == 1).all():
        return np.where(is_won & bool(white), -found, found)  # In chess, 1-0 is always White's.
    advice = "Whose score comes first? Name that player's column with --first, and the other's "
    refuse_rows(table, is_won & way.is_reversed, way.verdict, advice + "with --second.")
    return found


def _points(table: pd.DataFrame, way: WayToRead) -> list[Floats]:
    """Returns both sides' scores, with NaN where a row has none."""
    if way.scores:
        return [_each_distinct(table[column], _numbers) for column in way.scores]
    places, distinct = pd.factorize(table[way.verdict[0]])
    return [_numbers(side)[places] for side in _two_scores(pd.Series(distinct, dtype=object))]


def _flags(table: pd.DataFrame, column: str | None) -> Bools:
    if column is None:
        return np.zeros(len(table), bool)
    words = table[column].str.casefold()
    advice = "It should be 1 or 0, or yes or no. Rename the column if it means something else."
    refuse_rows(table, ~words.isin(_YES + _NO), [column], advice)
    return np.array(words.isin(_YES))


def _matching(cells: "pd.Series[str]", pattern: re.Pattern[str]) -> Bools:
    def test(distinct: "pd.Series[str]") -> Bools:
        return np.array([bool(pattern.fullmatch(cell)) for cell in distinct], bool)

    return _each_distinct(cells, test)


def _by_name(table: pd.DataFrame, way: WayToRead, cells: "pd.Series[str]") -> Ints:
    is_first, is_second = (
        table[[way.players[side], *way.ids[side : side + 1]]].eq(cells, axis=0).any(axis=1)
        & (cells != "")
        for side in (0, 1)
    )
    found = np.where(is_first, Outcome.FIRST, Outcome.SECOND)
    found[is_first & is_second] = Outcome.NO_RESULT  # Two namesakes met.
    neither = ~(is_first | is_second).to_numpy(bool)
    found[neither] = _by_word(cells[neither], {})
    return found


def _by_word(cells: "pd.Series[str]", words: Mapping[str, Outcome]) -> Ints:
    usual = dict.fromkeys(_DRAWS, Outcome.DRAW) | dict.fromkeys(_BLANKS, Outcome.NO_RESULT)

    def read(cell: str) -> Outcome:
        text = cell.casefold()
        word = text if text in words or not text[:1].isalpha() else spelling(text)
        return words[word] if word and word in words else usual.get(text, Outcome.UNREADABLE)

    return _each_distinct(cells, lambda distinct: np.array([read(cell) for cell in distinct], int))


def _two_scores(cells: "pd.Series[str]") -> "list[pd.Series[str]]":
    scores = cells.str.extract(rf"^({_SCORE})\s*[-–—−:]\s*({_SCORE})$").fillna("")
    return [scores[0], scores[1]]


def _by_score(cells: "pd.Series[str]") -> Ints:
    first, second = _two_scores(cells)
    return np.where(first == "", _by_word(cells, {}), _compared(first, second))


def _compared(first: "pd.Series[str]", second: "pd.Series[str]") -> Ints:
    lead = _each_distinct(first, _numbers) - _each_distinct(second, _numbers)
    blank = (first.str.lower().isin(_BLANKS) & second.str.lower().isin(_BLANKS)).to_numpy()
    unread = np.where(blank, Outcome.NO_RESULT, Outcome.UNREADABLE)
    return np.where(np.isnan(lead), unread, np.sign(lead)).astype(int)


def _numbers(cells: "pd.Series[str]") -> Floats:
    cells = cells.str.replace("−", "-")
    is_score = cells.str.fullmatch(rf"[+-]?(?:{_SCORE}|\d+(?:\.\d+)?[eE][+-]?\d+)")
    plain = cells.str.replace("½|1/2", ".5", regex=True).str.replace(",", ".")
    return plain.where(is_score, "nan").to_numpy(object).astype(float)


def _each_distinct(
    cells: "pd.Series[str]", read: "Callable[[pd.Series[str]], NDArray[T]]"
) -> NDArray[T]:
    """Applies `read` once to each distinct cell, since a long column has only a few."""
    places, distinct = pd.factorize(cells)
    return read(pd.Series(distinct))[places]
