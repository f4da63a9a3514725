"""Hand histories for the page: those named at the start, and those that a browser has dropped."""

import base64
import re
import threading
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import checked
from pokerlab.scenarios.hands.reading import HandHistories, read_hands
from pokerlab.scenarios.hands.sources import files_in
from pokerlab.scenarios.parallel.progress import Progress

# A drop is one message in base64, and the server takes none over 16 MB.
MAX_MEGABYTES, MAX_UNPACKED_MEGABYTES, MAX_FILES = 10, 100, 1000
TOO_LARGE = (
    f"The page takes up to {MAX_FILES:,} files and {MAX_MEGABYTES} MB at once, and from zip "
    f"archives up to {MAX_UNPACKED_MEGABYTES} MB. Name larger ones when you start the dashboard."
)

_MOST_DROPS = 32  # that are kept, of all browsers together


class HandFiles:
    """Reads some hand histories once, for all the tabs that show them."""

    def __init__(
        self, paths: Sequence[Path], folder: TemporaryDirectory[str] | None = None
    ) -> None:
        self.paths, self._folder = paths, folder  # The folder is deleted with this object.
        self._found: HandHistories | None = None
        self._lock = threading.Lock()

    def read(self, progress: Progress) -> HandHistories:
        with self._lock:
            self._found = self._found or read_hands(self.paths, progress=progress)
            return self._found


_NAMED: dict[tuple[Path, ...], HandFiles] = {}
_DROPS: dict[tuple[str, int], HandFiles] = {}  # by the browser and a number, the oldest first
_LOCK = threading.Lock()


def named_at_the_start(paths: tuple[Path, ...]) -> HandFiles:
    return _NAMED.setdefault(paths, HandFiles(paths))


def dropped_by(browser: str) -> dict[str, HandFiles]:
    """Returns the drops of one browser that are still kept, by their names."""
    with _LOCK:
        return {f"drop {n}": files for (owner, n), files in _DROPS.items() if owner == browser}


def keep_drop(browser: str, files: object) -> str:
    """Stores pairs of a file's name and its content in base64, and returns the drop's name."""
    pairs = checked("the files", files, list[tuple[str, str]])
    size = sum(len(content) * 3 // 4 - 2 for _, content in pairs)
    if len(pairs) > MAX_FILES or size > MAX_MEGABYTES * 10**6:
        raise InputError(TOO_LARGE)
    folder = TemporaryDirectory(prefix="pokerlab-hands-")
    paths: list[Path] = []
    for name, content in pairs:
        path = Path(folder.name, re.sub(r"[^\w.-]", "_", name[-50:]).lstrip(".") or "hands")
        while path.exists():
            path = path.with_name(f"{len(paths)}_{path.name}")
        path.write_bytes(base64.b64decode(content))
        paths.append(path)
    # Several files count as a folder, in which one that holds no hands is skipped.
    paths = paths if len(paths) == 1 else [Path(folder.name)]
    if sum(file.size for file in files_in(paths)) > MAX_UNPACKED_MEGABYTES * 10**6:
        raise InputError(TOO_LARGE)
    with _LOCK:
        number = 1 + max((n for owner, n in _DROPS if owner == browser), default=0)
        _DROPS[browser, number] = HandFiles(paths, folder)
        if len(_DROPS) > _MOST_DROPS:
            del _DROPS[next(iter(_DROPS))]
    return f"drop {number}"
