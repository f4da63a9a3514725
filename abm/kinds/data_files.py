"""Notices the files that users' code reads, such as a table, whatever library reads them.

Python announces each `open` to an audit hook. A file that C code opens by itself is not seen.
"""

import hashlib
import os
import site
import sys
import sysconfig
import types
import weakref
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple


class DataFile(NamedTuple):
    path: Path
    relative: str | None  # its name, if the code opened it from the working folder
    digest: str  # of what it held then


class Reads:
    """The files that some of the user's code has read.

    A copy in another process goes on watching.
    """

    def __init__(self, code: Iterable[str]) -> None:
        self.code = set(code)
        self.files: frozenset[DataFile] = frozenset()
        _listen()
        _WATCHING.append(weakref.ref(self))

    def __reduce__(self) -> tuple[type["Reads"], tuple[set[str]]]:
        return Reads, (self.code,)

    @property
    def are_current(self) -> bool:
        return all(digest_of(file.path) == file.digest for file in self.files)


_WATCHING: list[weakref.ref[Reads]] = []


def digest_of(path: Path) -> str | None:
    """Returns the SHA-256 of a file, or None if it cannot be read."""
    with suppress(OSError):
        if path.is_file():
            status = path.stat()
            return _digest(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return None


@lru_cache(maxsize=1024)
def _digest(path: Path, *version: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def _listen() -> None:
    """Adds the hook that hears of opened files.

    It cannot be removed, so it waits for users' code.
    """
    sys.addaudithook(_hear)


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "open":
        return
    name, _, flags = arguments
    if isinstance(name, int) or flags & (os.O_WRONLY | os.O_TRUNC | os.O_APPEND | os.O_CREAT):
        return
    caller = sys._getframe().f_back
    callers = _callers(caller)
    watching = [reads for ref in _WATCHING if (reads := ref()) and reads.code & callers]
    if not watching:
        return
    given = Path(os.fsdecode(name))
    path = Path(os.path.abspath(given))  # noqa: PTH100, as a link keeps the name that the code uses
    if _is_data(path) and (digest := digest_of(path)):
        file = DataFile(path, None if given.is_absolute() else given.as_posix(), digest)
        for reads in watching:
            if str(path) not in reads.code:  # A traceback reads the code itself.
                reads.files |= {file}


def _callers(frame: types.FrameType | None) -> set[str]:
    """Returns the files of the calling code.

    What pokerlab or an import reads is not the caller's data.
    """
    files = set()
    while frame:
        module, file = str(frame.f_globals.get("__name__")), frame.f_code.co_filename
        if module.startswith("pokerlab.") or file.startswith("<frozen importlib"):
            break
        if module != "__main__":  # A script may name itself as the file of its agents.
            files.add(file)
        frame = frame.f_back
    return files


def _is_data(path: Path) -> bool:
    return "__pycache__" not in path.parts and not is_installed(path)


def is_installed(path: Path) -> bool:
    """Says whether a file belongs to Python, a package or the system, and so not to the user."""
    return any(map(path.is_relative_to, _installed()))


@cache
def _installed() -> list[Path]:
    python = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    system = ["/etc", "/proc", "/sys", "/usr/lib", "/usr/share"]
    return [Path(folder) for folder in (str(Path(__file__).parents[1]), *python, *system)]
