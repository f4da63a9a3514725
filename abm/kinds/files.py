"""Loads users' Python files, afresh whenever one has been edited."""

import hashlib
import importlib
import re
import sys
import threading
import types
from pathlib import Path
from typing import Any, NamedTuple

import cloudpickle

from pokerlab.abm.compiling.inspection import describe_failure
from pokerlab.abm.values.errors import AgentError, InputError, unknown

FILE_NAME = re.compile(r"\s*(?P<file>.+?\.py)\s*(:\s*(?P<name>[^:]*?)\s*(:(?P<rest>.*))?)?", re.I)


class UserFile(NamedTuple):
    module: types.ModuleType
    sources: dict[Path, bytes]  # the file, and those beside it that it imports, as they were read
    neighbours: list[str]  # the names of those modules


_LOADED: dict[Path, UserFile] = {}
_LOCK = threading.RLock()


def load_name(file: str, name: str | None, what: str) -> Any:
    """The object that `FILE.py:NAME` stands for."""
    module = load(file).module
    if not name:
        raise InputError(f"Name the {what} in {file} too, as in {file}:NAME.")
    if not hasattr(module, name):
        raise InputError(f"{file}: {unknown(what, name, defined_in(module))}")
    return getattr(module, name)


def defined_in(module: types.ModuleType) -> dict[str, Any]:
    """The public functions and classes that the file itself defines."""
    return {
        name: value
        for name, value in vars(module).items()
        if getattr(value, "__module__", None) == module.__name__ and not name.startswith("_")
    }


def load(file: str | Path) -> UserFile:
    path = Path(file).expanduser().resolve()
    with _LOCK:
        known = _LOADED.get(path)
        if known is None or any(_read(p) != source for p, source in known.sources.items()):
            _LOADED[path] = _run(path)
        return _LOADED[path]


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        near = unknown("file", path.name, [other.name for other in path.parent.glob("*.py")])
        advice = f" {str(near).partition('. ')[2]}" if "Did you mean" in str(near) else ""
        raise InputError(f"There is no file {path}.{advice}") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def _run(path: Path) -> UserFile:
    source = _read(path)
    # A name of its own, so that a user's random.py or agents.py hides nothing.
    module = types.ModuleType(f"user_{hashlib.sha256(bytes(path) + source).hexdigest()[:12]}")
    module.__file__ = str(path)
    for name in {name for file in _LOADED.values() for name in file.neighbours}:
        sys.modules.pop(name, None)  # They may have been edited, or belong to another folder.
    before, wrote_bytecode = set(sys.modules), sys.dont_write_bytecode
    sys.modules[module.__name__] = module
    sys.path.append(str(path.parent))
    # Python's cached bytecode misses an edit that is made within a second and keeps the size.
    sys.dont_write_bytecode = True
    importlib.invalidate_caches()
    try:
        exec(compile(source, str(path), "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise AgentError(f"Cannot load {path.name}. {describe_failure(error)}") from error
    finally:
        sys.path.remove(str(path.parent))
        sys.dont_write_bytecode = wrote_bytecode

    imported = set(sys.modules) - before
    files = {name: file for name in imported if (file := _file_beside(path, name))}
    # Workers get the code itself, so they need no copy of the files.
    for name in (module.__name__, *files):
        cloudpickle.register_pickle_by_value(sys.modules[name])
    sources = {path: source} | {file: _read(file) for file in files.values()}
    return UserFile(module, sources, list(files))


def _file_beside(path: Path, module: str) -> Path | None:
    """The module's file, if it was imported from the folder that `path` is in."""
    file = Path(getattr(sys.modules[module], "__file__", None) or "")
    place = path.parent.joinpath(*module.split("."))
    is_beside = file in (place.with_suffix(".py"), place / "__init__.py")
    return file if is_beside and not module.startswith("pokerlab.") else None
