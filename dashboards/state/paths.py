"""The files that the dashboard was started with, and messages that do not say where they are."""

import json
import os
import re
from pathlib import Path

# The server imports the page by name, so the files reach it through the environment.
FILES_VARIABLE = "POKERLAB_DASHBOARD_FILES"

_ROOT, _FOLDERS = r"(?<![\w.:/\\)])(?:[A-Za-z]:)?[/\\]+", r"(?:[^/\\\s'\"]+[/\\]+)"


def named_files() -> list[str]:
    """Returns the full path of each file and folder that was named at the start."""
    return list(json.loads(os.environ.get(FILES_VARIABLE, "[]")))


def without_folders(text: str) -> str:
    """Returns the text with every full path cut down to its last name."""
    # These are spelled out, since nothing else tells a space in a name from the end of a path.
    known = {Path.home(), *(Path(each).parent for each in named_files())}
    spellings = {text for each in known if each.name for text in (str(each), each.as_posix())}
    starts = (rf"{re.escape(each)}[/\\]" for each in sorted(spellings, key=len, reverse=True))
    return re.sub(f"(?:{'|'.join([*starts, _ROOT + _FOLDERS])}){_FOLDERS}*", "", text)
