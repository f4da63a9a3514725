"""Users' code: which files some settings name, and whether those have been edited since."""

import hashlib
import time
from pathlib import Path
from typing import Any

from pokerlab.abm.kinds import files
from pokerlab.abm.values.errors import InputError
from pokerlab.scenarios.experiment.scenario import map_files


class UserCode:
    """The files that these values name, and those that they import, as they are now."""

    def __init__(self, values: dict[str, Any]) -> None:
        self._files = [files.load(file) for file in files_in(values)]
        sources = {path: text for file in self._files for path, text in file.sources.items()}
        self.versions = [
            f"{path.name} (version {hashlib.sha256(source).hexdigest()[:6]}, saved "
            f"{time.strftime('%d %b %H:%M:%S', time.localtime(path.stat().st_mtime))})"
            for path, source in sources.items()
        ]

    def edited(self) -> list[str]:
        """The names of the files that have changed, or whose imports or data have."""
        stale = (file for file in self._files if not file.is_current)
        return [Path(str(file.module.__file__)).name for file in stale]


def files_in(values: Any) -> list[str]:
    found: list[str] = []

    def note(file: str) -> str:
        found.append(file)
        return file

    map_files(values, note)
    return list(dict.fromkeys(found))


def refuse_files(value: Any) -> None:
    """For all that comes from the browser, once it is read: a letter has many spellings."""
    if ".py" in repr(value).lower() or files_in(value):
        raise InputError("The page takes no files. Name yours when you start the dashboard.")
