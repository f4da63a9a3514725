"""CSV that is safe to open in a spreadsheet."""

import re
from typing import Any

import pandas as pd

_NEGATIVE_NUMBER = re.compile(r"-\d+(\.\d+)?")


def csv_text(table: pd.DataFrame) -> str:
    """Returns a table as CSV. Text that a spreadsheet would run gets a leading apostrophe."""
    safe = table.rename(columns=_as_text)
    for column in safe.select_dtypes(exclude=["number", "bool"]):
        safe[column] = safe[column].astype(object).map(_as_text)
    return safe.to_csv(index=False, lineterminator="\n")


def _as_text(value: Any) -> Any:
    if not isinstance(value, str) or _NEGATIVE_NUMBER.fullmatch(value):
        return value
    return f"'{value}" if value.lstrip(" ").startswith(tuple("=+-@\t\r\n")) else value
