"""Results go to standard output, and progress and notices to standard error.

Nothing here reads markup, so users' text stays text.
"""

import json
import logging
import math
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table


def console(stderr: bool = False) -> Console:
    result = Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    if not result.is_terminal:
        result.width = 10_000  # A file or a pipe has no edge to wrap at.
    return result


def say(text: Any = "", style: str | None = None) -> None:
    console().print(text, style=style, soft_wrap=isinstance(text, str))


def note(text: str, style: str = "dim") -> None:
    console(stderr=True).print(text, style=style, soft_wrap=True)


def table(headers: Sequence[str], rows: Iterable[Sequence[Any]], left: int = 1) -> None:
    """The first `left` columns are aligned left, and the others right."""
    result = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, header in enumerate(headers):
        result.add_column(header, justify="left" if index < left else "right", overflow="fold")
    for row in rows:
        result.add_row(*map(str, row))
    say(result)


def print_json(value: Any) -> None:
    """Strict JSON: a figure that does not exist is null."""

    def clean(item: Any) -> Any:
        if isinstance(item, dict):
            return {str(name): clean(inner) for name, inner in item.items()}
        if isinstance(item, list | tuple):
            return [clean(inner) for inner in item]
        return None if isinstance(item, float) and not math.isfinite(item) else item

    print(json.dumps(clean(value), indent=2, default=str))


@contextmanager
def progress_bar(what: str) -> Iterator[Callable[[int, int], None]]:
    """A bar with the time left. A log file gets a line every ten seconds instead."""
    from rich import progress

    errors = Console(stderr=True)
    columns = (
        progress.TextColumn(what, markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        progress.TextColumn("left"),
    )
    bar = progress.Progress(
        *columns,
        console=errors,
        transient=True,
        redirect_stdout=False,
        disable=not errors.is_terminal,
    )
    bar.add_task(what, total=None)
    (task,) = bar.tasks
    next_line = 10.0

    def update(done: int, total: int) -> None:
        nonlocal next_line
        bar.update(task.id, completed=done, total=total)
        if bar.disable and (task.elapsed or 0) >= next_line:
            next_line += 10
            note(f"{what}: {done:,} of {total:,}, about {task.time_remaining or 0:.0f} s left")

    if bar.disable:
        yield update
    else:
        with bar:
            yield update


def show_notices() -> None:
    """Turns pokerlab's warnings and log messages into plain lines, each said once."""
    said: set[str] = set()

    def once(text: str) -> None:
        if text not in said:
            said.add(text)
            note(text)

    class Notices(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            once(record.getMessage())

    logger = logging.getLogger("pokerlab")
    logger.handlers, logger.propagate = [Notices()], False
    logger.setLevel(logging.INFO)
    warnings.showwarning = lambda message, *args, **keywords: once(f"Note: {message}")
    for stream in (sys.stdout, sys.stderr):  # A terminal without ρ gets a ?, not a traceback.
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
