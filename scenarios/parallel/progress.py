"""Tells how far a long call has come: to a function of the user's, or as a bar."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from pokerlab.abm.values.reading import bad_value

# Is told how much of the work is done, and how much there is.
Progress = Callable[[int, int], object]


def reporting(progress: Progress | bool | None, what: str) -> AbstractContextManager[Progress]:
    """Turns a public call's `progress` argument into a context that gives the function to call."""
    if progress is True:
        return progress_bar(what, stays=True)
    if progress and not callable(progress):
        raise bad_value("progress", progress, "should be True, or a function of (done, total)")
    return nullcontext(progress or (lambda done, total: None))


@contextmanager
def progress_bar(what: str, stays: bool = False) -> Iterator[Progress]:
    """Shows a bar with the time left on standard error.

    A log file gets a line every ten seconds.
    """
    from rich import progress
    from rich.console import Console

    errors = Console(stderr=True)
    is_live = errors.is_terminal or errors.is_jupyter
    columns = (
        progress.TextColumn(what, markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        progress.TextColumn("left"),
    )
    bar = progress.Progress(*columns, console=errors, transient=not stays, redirect_stdout=False)
    bar.add_task(what, total=None)
    (task,) = bar.tasks
    next_line = 10.0

    def update(done: int, total: int) -> None:
        nonlocal next_line
        if is_live or stays:
            bar.start()  # Not before there is something to show.
        bar.update(task.id, completed=done, total=total)
        if not is_live and (task.elapsed or 0) >= next_line:
            next_line = (task.elapsed or 0) + 10
            left = f", about {task.time_remaining:.0f} s left" if task.time_remaining else ""
            errors.out(f"{what}: {done:,} of {total:,}{left}")

    try:
        yield update
    finally:
        if bar.live.is_started:
            bar.stop()
