"""Single files that a user asks for: refused before the work if they cannot be written."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pokerlab.abm.values.errors import InputError

FIGURE_SUFFIXES = (".png", ".svg", ".pdf")


def check_writable(path: str | os.PathLike[str]) -> Path:
    """Leaves the file as it is, or absent."""
    file = Path(os.path.expanduser(path))  # noqa: PTH111, as Path's raises for an unknown user
    with writing(file):
        existed = os.path.lexists(file)
        if not file.is_fifo():  # Closing a pipe would end its reader's input.
            file.open("ab").close()
        if not existed:
            file.unlink()
    return file


def check_replaceable(path: str | os.PathLike[str], *suffixes: str) -> Path:
    """Any name will do for a new file, but only a file of this type is replaced."""
    file = check_writable(path)
    if file.is_file() and file.stat().st_size and file.suffix.lower() not in suffixes:
        raise InputError(
            f"{str(file)!r} exists and is no {suffixes[0]} file, so it was left untouched. "
            f"Name a file that ends in {suffixes[0]}."
        )
    return file


def check_figure(path: str | os.PathLike[str]) -> Path:
    if Path(path).suffix.lower() not in FIGURE_SUFFIXES:
        raise InputError(
            f"Cannot save a figure as {str(path)!r}. End the name with one of: "
            f"{', '.join(FIGURE_SUFFIXES)}."
        )
    return check_writable(path)


@contextmanager
def writing(file: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(
            f"Cannot write {str(file)!r}: {error.strerror or error}. "
            "Name a file in a folder that exists and that you may write to."
        ) from None
