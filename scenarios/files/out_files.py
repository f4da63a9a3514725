"""Checks the name of a file that a user asks to have written, before any work is done.

An output replaces only an earlier output of its own kind, and never an input.
"""

import os
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from pokerlab.abm.values.errors import InputError

FIGURE_SUFFIXES = (".png", ".svg", ".pdf")
_FIRST_BYTES = 4096


class OutputKind(NamedTuple):
    """A kind of file that pokerlab writes, with a test that knows one by its content."""

    name: str  # as in "it is no table of ratings"
    recognises: Callable[[Path], bool]


def starting_with(pattern: bytes) -> Callable[[Path], bool]:
    """Returns a test for files whose first bytes, after any BOM, match a regular expression."""

    def matches(file: Path) -> bool:
        with file.open("rb") as stream:
            start = stream.read(_FIRST_BYTES).removeprefix(b"\xef\xbb\xbf")
        return re.match(pattern, start) is not None

    return matches


def with_arrays(*names: str) -> Callable[[Path], bool]:
    """Returns a test for `.npz` files that have just these arrays."""

    def matches(file: Path) -> bool:
        if not zipfile.is_zipfile(file):
            return False
        with zipfile.ZipFile(file) as archive:
            return set(archive.namelist()) == {f"{name}.npy" for name in names}

    return matches


# matplotlib signs a PNG or an SVG with its name, and a PDF with these four bytes.
FIGURE = OutputKind(
    "figure", starting_with(rb"(?s)(\x89PNG|<\?xml).*Matplotlib v|%PDF-1.4\n%\xac\xdc \xab\xba")
)
FITTED_SCENARIO = OutputKind("fitted scenario", starting_with(rb"# Fitted by pokerlab"))
HAND_HISTORY = OutputKind("hand history", starting_with(rb"# .*\bpokerlab\b"))


def check_output(
    path: str | os.PathLike[str], kind: OutputKind, inputs: Iterable[object] = ()
) -> Path:
    """Returns the file if an output of this kind may be written there, and leaves it as it is.

    `inputs` has what the user gave to read: paths, or texts that name them, as agents do.
    """
    file = Path(os.path.expanduser(path))  # noqa: PTH111, as Path's raises for an unknown user
    with writing(file):
        existed = os.path.lexists(file)
        if not file.is_fifo():  # Closing a pipe would end its reader's input.
            file.open("ab").close()
        if not existed:
            file.unlink()
        if not (file.is_file() and file.stat().st_size):
            return file
        if any(map(file.samefile, _files_named(inputs))):
            fault = "is also an input"
        elif not kind.recognises(file):
            fault = f"exists and is no {kind.name} of pokerlab's"
        else:
            return file
    raise InputError(f"{str(file)!r} {fault}, so it was left untouched. Name another file.")


def check_figure(path: str | os.PathLike[str]) -> Path:
    """Does what `check_output` does, for a figure, whose name must say its format."""
    if Path(path).suffix.lower() not in FIGURE_SUFFIXES:
        raise InputError(
            f"Cannot save a figure as {str(path)!r}. End the name with one of: "
            f"{', '.join(FIGURE_SUFFIXES)}."
        )
    return check_output(path, FIGURE)


def _files_named(inputs: Iterable[object]) -> Iterator[str]:
    for text in (os.fspath(each) for each in inputs if isinstance(each, str | os.PathLike)):
        for name in (text, *map(str.strip, re.split(r"[:,=](?!\\)", text))):  # but not C:\
            if os.path.isfile(file := os.path.expanduser(name)):  # noqa: PTH111, PTH113
                yield file


@contextmanager
def writing(file: Path) -> Iterator[None]:
    """Explains a failure to write the file."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(
            f"Cannot write {str(file)!r}: {error.strerror or error}. "
            "Name a file in a folder that exists and that you may write to."
        ) from None
