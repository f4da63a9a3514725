"""Finds the table of matches in a file: text with separators, a workbook, or games in PGN."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook

from pokerlab.abm.values.errors import InputError
from pokerlab.scenarios.files.match_columns import ways_to_read
from pokerlab.scenarios.files.text import text_of

MAX_ROWS = 5_000_000
MAX_BYTES = 500_000_000
_SEPARATORS = ",;\t|"
_ROWS_SEARCHED = 20  # for the header, which may have a title above it
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how .xlsx and .ods begin, and .xls
_PGN_TAG = re.compile(r'^\[(\w+) "(.*)"\]\s*', re.M)

Rows = Sequence[Sequence[object]]


def read_table(file: Path, named: Mapping[str, str]) -> pd.DataFrame:
    """Returns the cells below the header. The index numbers the rows as a spreadsheet does."""
    data = _contents(file)
    if data.startswith(_WORKBOOKS):
        return _from_workbook(data, named)
    text = text_of(data)
    refuse_too_many(text.count("\n") - text.endswith("\n"))
    return _from_pgn(text) if _PGN_TAG.search(text[:1000]) else _from_text(text, named)


def refuse_too_many(rows: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(f"There are {rows:,} rows, and the limit is {MAX_ROWS:,}.")


def _contents(file: Path) -> bytes:
    try:
        with file.open("rb") as stream:  # A pipe has no size until it is read.
            is_small = file.stat().st_size <= MAX_BYTES
            if is_small and len(data := stream.read(MAX_BYTES + 1)) <= MAX_BYTES:
                return data
    except OSError as error:
        raise InputError(f"Cannot read it: {error.strerror or error}.") from None
    raise InputError(f"It is larger than {MAX_BYTES // 10**6} MB, which is the limit.")


def _from_text(text: str, named: Mapping[str, str]) -> pd.DataFrame:
    lines = text.split("\n")
    try:
        tops = {each: _top_rows(lines, each) for each in _SEPARATORS}
        headers = _find_headers({each: list(top.values()) for each, top in tops.items()}, named)
        separator = min(headers, key=headers.__getitem__)
        above = headers[separator]
        start = list(tops[separator])[above]
        # Rows may end in more empty cells than the header has.
        body = (line.rstrip(separator + " ") for line in lines[start + 1 :])
        cells = pd.read_csv(
            io.StringIO("\n".join([*[""] * above, lines[start], *body])),
            sep=separator,
            header=None,
            skiprows=above,
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except (pd.errors.ParserError, csv.Error) as error:
        raise InputError(
            f"{str(error).rpartition('error: ')[2].strip()}. "
            "A name that holds the separator needs a pair of quotes around it."
        ) from None
    return _below_header(cells, above)


def _top_rows(lines: Iterable[str], separator: str) -> dict[int, list[str]]:
    """Returns the first rows by the line on which each begins, as a cell may hold several."""
    reader = csv.reader(islice(lines, 100), delimiter=separator, skipinitialspace=True)
    rows, start = {}, 0
    for row in islice(reader, _ROWS_SEARCHED):
        rows[start], start = row, reader.line_num
    return rows


def _from_workbook(data: bytes, named: Mapping[str, str]) -> pd.DataFrame:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {
            name: book.get_sheet_by_name(name).to_python(skip_empty_area=False)
            for name in book.sheet_names
        }
    except CalamineError as error:
        raise InputError(f"It is no workbook that can be read ({error}). Save it as CSV.") from None
    (name, above), *others = _find_headers(sheets, named).items()
    if others:
        raise InputError(
            f"The sheets {name!r} and {others[0][0]!r} both have matches. Save the one that you "
            "mean as a file of its own."
        )
    return _below_header(pd.DataFrame(sheets[name][above:], dtype=object), above)


def _from_pgn(text: str) -> pd.DataFrame:
    """Returns a row for each game of a PGN file, indexed by the game's number in the file."""
    tags = re.finditer(f"(?:{_PGN_TAG.pattern})+", text, re.M)
    games = (dict(_PGN_TAG.findall(each[0])) for each in tags)
    table = pd.DataFrame(games, columns=["White", "Black", "Result", "Termination"])
    return table.set_axis(table.index + 1).dropna(axis=1, how="all")


def _find_headers(candidates: Mapping[str, Rows], named: Mapping[str, str]) -> dict[str, int]:
    """Returns the number of rows above the header, for each candidate that has a header."""
    found: dict[str, int] = {}
    failures: list[tuple[int, InputError]] = []
    for name, rows in candidates.items():
        for number, row in enumerate(rows[:_ROWS_SEARCHED]):
            if header := [text for cell in row if (text := str(cell).strip())]:
                try:
                    ways_to_read(header, named)
                except InputError as error:
                    failures.append((len(header), error))
                else:
                    found[name] = number
                    break
    if found:
        return found
    if not failures:
        raise InputError("It is empty.")
    raise max(failures, key=lambda failure: failure[0])[1]  # The widest row is likely the header.


def _below_header(cells: pd.DataFrame, above: int) -> pd.DataFrame:
    cells.index += above + 1
    return cells.iloc[1:].set_axis([str(name).strip() for name in cells.iloc[0]], axis=1)
