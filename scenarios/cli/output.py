"""Results go to standard output, and progress and notices to standard error.

Nothing here reads markup, so users' text stays text.
"""

import json
import logging
import math
import os
import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich import box
from rich.console import Console
from rich.table import Table

from pokerlab.scenarios.files.out_files import writing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_JSON: list[str] = []  # what `json_alone` prints when it ends


def console(stderr: bool = False) -> Console:
    result = Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    if not result.is_terminal:
        result.width = 10_000  # A file or a pipe has no edge to wrap at.
    return result


def say(text: Any = "", style: str | None = None) -> None:
    console().print(text, style=style, soft_wrap=isinstance(text, str))


def note(text: str, style: str = "dim") -> None:
    console(stderr=True).print(text, style=style, soft_wrap=True)


def printable(text: str) -> str:
    """Spells out the control characters in a text from a file, which a terminal would obey."""
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in text)


def save_figure(figure: "Figure", file: Path) -> None:
    with writing(file):
        figure.savefig(file)
    note(f"Saved the figure as {file}.")


def say_stopped(matches: int) -> None:
    if matches:
        say(f"{matches:,} matches were stopped after 1,000,000 hands.")


def table(headers: Sequence[str], rows: Iterable[Sequence[Any]], left: int = 1) -> None:
    """Prints a table. The first `left` columns are aligned left, and the others right."""
    result = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, header in enumerate(headers):
        result.add_column(header, justify="left" if index < left else "right", overflow="fold")
    for row in rows:
        result.add_row(*map(str, row))
    say(result)


def print_json(value: Any) -> None:
    """Queues a value for `json_alone` to print. NaN and infinity become null."""

    def clean(item: Any) -> Any:
        if isinstance(item, dict):
            return {str(name): clean(inner) for name, inner in item.items()}
        if isinstance(item, list | tuple):
            return [clean(inner) for inner in item]
        return None if isinstance(item, float) and not math.isfinite(item) else item

    _JSON.append(json.dumps(clean(value), indent=2, default=str))


@contextmanager
def json_alone() -> Iterator[None]:
    """Keeps standard output for `print_json`. All else that is printed goes to standard error.

    The file descriptor is redirected too, since worker processes and C libraries write to that.
    """
    sys.stdout.flush()
    original = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdout.flush()
        os.dup2(original, 1)
        os.close(original)
        while _JSON:
            print(_JSON.pop(0), flush=True)


def show_notices() -> None:
    """Turns pokerlab's warnings and log messages into plain lines, each said once."""
    said: set[str] = set()

    def once(text: str) -> None:
        if text not in said:
            said.add(text)
            note(text)

    class Notices(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            once(self.format(record))  # with the traceback, if it has one

    logger = logging.getLogger("pokerlab")
    logger.handlers, logger.propagate = [Notices()], False
    logger.setLevel(logging.INFO)
    warnings.showwarning = lambda message, *args, **keywords: once(f"Note: {message}")
    for stream in (sys.stdout, sys.stderr):  # A terminal without ρ gets a ?, not a traceback.
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
