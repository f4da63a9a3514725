"""Who won each row of a table of matches, from the ways in which people write that."""

from collections.abc import Callable, Mapping
from enum import IntEnum
from typing import TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from pokerlab.abm.values.arrays import Floats, Ints
from pokerlab.abm.values.errors import InputError
from pokerlab.scenarios.files.match_columns import DRAW_COLUMNS, WayToRead, side_words, spelling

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


def outcomes(table: pd.DataFrame, way: WayToRead) -> Ints:
    """An `Outcome` for each row. The cells are stripped text, and the index numbers the rows."""
    for column in way.players:
        refuse_rows(table, table[column] == "", [column], "A player's name is missing.")
    if way.scores:
        found = _compared(*(table[column] for column in way.scores))
        advice = "Each score should be a number such as 3, 1.5 or 1200, or both be empty."
    elif column := way.result or way.winner or "":
        # One reading serves the whole column: 1 is a win beside 0, and the first player beside 2.
        readings = [
            _by_name(table, way.players, column),
            _by_word(table[column], _sides(way)),
        ]
        advice = "It should be one of the row's two players, or draw."
        if way.result:
            scores = dict.fromkeys(_WINS, Outcome.FIRST) | dict.fromkeys(_LOSSES, Outcome.SECOND)
            readings += [_by_word(table[column], scores), _each_distinct(table[column], _by_score)]
            advice = "Write the whole column in one way, such as 1-0, 0-1 and ½-½."
        found = min(readings, key=lambda each: int((each == Outcome.UNREADABLE).sum()))
    elif way.draw:
        cells = table[way.draw]
        drew = _each_distinct(cells, _by_score) == Outcome.DRAW
        if spelling(way.draw) in DRAW_COLUMNS:
            drew |= cells.str.lower().isin(("1", "true", "yes", "y")).to_numpy()
        return np.where(drew, Outcome.DRAW, Outcome.FIRST)
    else:
        return np.full(len(table), Outcome.FIRST)
    refuse_rows(table, found == Outcome.UNREADABLE, way.columns[2:], advice)
    return found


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


def _by_name(table: pd.DataFrame, players: tuple[str, ...], column: str) -> Ints:
    is_first, is_second = (table[column] == table[player] for player in players)
    found = np.where(is_first, Outcome.FIRST, Outcome.SECOND)
    neither = ~(is_first | is_second).to_numpy(bool)
    found[neither] = _by_word(table[column][neither], {})
    return found


def _by_word(cells: "pd.Series[str]", words: Mapping[str, Outcome]) -> Ints:
    usual = dict.fromkeys(_DRAWS, Outcome.DRAW) | dict.fromkeys(_BLANKS, Outcome.NO_RESULT)

    def read(cell: str) -> Outcome:
        text = cell.casefold()
        word = text if text in words or not text[:1].isalpha() else spelling(text)
        return words[word] if word and word in words else usual.get(text, Outcome.UNREADABLE)

    return _each_distinct(cells, lambda distinct: np.array([read(cell) for cell in distinct], int))


def _by_score(cells: "pd.Series[str]") -> Ints:
    scores = cells.str.extract(rf"^({_SCORE})\s*[-–—−:]\s*({_SCORE})$").fillna("")
    return np.where(scores[0] == "", _by_word(cells, {}), _compared(scores[0], scores[1]))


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
    """A million results are a few different ones."""
    places, distinct = pd.factorize(cells)
    return read(pd.Series(distinct))[places]
