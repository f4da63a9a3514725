"""Users' code: which files some settings name, and whether those have been edited since."""

import hashlib
import time
from pathlib import Path
from typing import Any

from pokerlab.abm.kinds import files
from pokerlab.abm.kinds.trained import source_of
from pokerlab.abm.values.errors import InputError
from pokerlab.scenarios.experiment.scenario import map_files


class UserCode:
    """Records the files that some settings name, and those that they import, as they are now."""

    def __init__(self, values: dict[str, Any]) -> None:
        named = list(map(Path, files_in(values)))
        self._trained = {path: _read(path) for path in named if is_trained(path)}
        sources = [source_of(path) if is_trained(path) else path for path in named]
        self._files = [files.load(path) for path in dict.fromkeys(sources) if path]
        contents = {path: text for file in self._files for path, text in file.sources.items()}
        self.versions = [
            f"{path.name} (version {hashlib.sha256(content).hexdigest()[:6]}, saved "
            f"{time.strftime('%d %b %H:%M:%S', time.localtime(path.stat().st_mtime))})"
            for path, content in (self._trained | contents).items()
        ]

    def edited(self) -> list[str]:
        """Returns the names of the files that have changed, or whose imports or data have."""
        stale = [Path(str(file.module.__file__)) for file in self._files if not file.is_current]
        stale += [path for path, content in self._trained.items() if _read(path) != content]
        return [path.name for path in stale]


def is_trained(file: str | Path) -> bool:
    return Path(file).suffix.lower() == ".npz"


def files_in(values: Any) -> list[str]:
    found: list[str] = []

    def note(file: str) -> str:
        found.append(file)
        return file

    map_files(values, note)
    return list(dict.fromkeys(found))


def refuse_files(value: Any) -> None:
    """Raises if a value from the browser names a file.

    Call it on the value as it was read, since an address can spell one letter in many ways.
    """
    if any(ending in repr(value).lower() for ending in (".py", ".npz")) or files_in(value):
        raise InputError("The page takes no files. Name yours when you start the dashboard.")


def _read(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""
