"""Loads users' Python files, afresh whenever one, or a file that it reads, has been edited."""

import hashlib
import importlib
import re
import sys
import types
from pathlib import Path
from typing import Any, NamedTuple

import cloudpickle

from pokerlab.abm.compiling.inspection import describe_failure
from pokerlab.abm.kinds.data_files import Reads
from pokerlab.abm.kinds.local_imports import IMPORTING, LocalImports
from pokerlab.abm.values.errors import AgentError, InputError, unknown

FILE_NAME = re.compile(r"\s*(?P<file>.+?\.py)\s*(:\s*(?P<name>[^:]*?)\s*(:(?P<rest>.*))?)?", re.I)


class UserFile(NamedTuple):
    module: types.ModuleType
    sources: dict[Path, bytes]  # the file, and those beside it that it imports, as they were read
    imported: dict[str, types.ModuleType]  # those beside it that were imported while it was loaded
    reads: Reads

    @property
    def is_current(self) -> bool:
        return self.reads.are_current and all(
            path.is_file() and _read(path) == source for path, source in self.sources.items()
        )


_LOADED: dict[Path, UserFile] = {}


def load_name(file: str, name: str | None, what: str) -> Any:
    """Returns the object that `FILE.py:NAME` stands for."""
    module = load(file).module
    if not name:
        raise InputError(f"Name the {what} in {file} too, as in {file}:NAME.")
    if not hasattr(module, name):
        raise InputError(f"{file}: {unknown(what, name, defined_in(module))}")
    return getattr(module, name)


def defined_in(module: types.ModuleType) -> dict[str, Any]:
    """Returns the public functions and classes that the file itself defines."""
    return {
        name: value
        for name, value in vars(module).items()
        if getattr(value, "__module__", None) == module.__name__ and not name.startswith("_")
    }


def load(file: str | Path) -> UserFile:
    path = Path(file).expanduser().resolve()
    with IMPORTING:
        known = _LOADED.get(path)
        if known is None or not known.is_current:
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
    for known in _LOADED.values():  # They may have been edited, or belong to another folder.
        for name, local in known.imported.items():
            if sys.modules.get(name) is local:
                del sys.modules[name]
    imports = LocalImports(path, source)
    sources = {path: source} | {p: text for p, text in imports.sources.values() if text is not None}
    reads = Reads(map(str, sources))
    before, wrote_bytecode = set(sys.modules), sys.dont_write_bytecode
    sys.modules[module.__name__] = module
    sys.path.append(str(path.parent))  # for what no import statement names
    # Python's cached bytecode misses an edit that is made within a second and keeps the size.
    sys.dont_write_bytecode = True
    importlib.invalidate_caches()
    try:
        with imports:
            imports.run(module, source)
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
    sources = {file: _read(file) for file in files.values()} | sources
    reads.code.update(map(str, sources))
    return UserFile(module, sources, {name: sys.modules[name] for name in files}, reads)


def _file_beside(path: Path, module: str) -> Path | None:
    """Returns the module's file, if it was imported from the folder that `path` is in."""
    file = Path(getattr(sys.modules[module], "__file__", None) or "")
    place = path.parent.joinpath(*module.split("."))
    is_beside = file in (place.with_suffix(".py"), place / "__init__.py")
    return file if is_beside and not module.startswith("pokerlab.") else None
