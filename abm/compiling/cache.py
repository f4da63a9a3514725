"""Keeps the machine code of built-in functions on disk."""

import hashlib
import inspect
import logging
import pickle
import sys
import types
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.registry import CPUDispatcher
from numba.core.runtime import rtsys

from pokerlab.abm.compiling.garbage import without_garbage_collection

_ABM = Path(__file__).parents[1]
_COMPILING = "Compiling a part of pokerlab that has not run here before. It is kept for later runs."


def cached(function: Any, name: str, sources: Iterable[Any], **options: Any) -> Any:
    """Compiles like `numba.njit`, with a disk cache that any edit near `sources` makes stale.

    numba watches only the function's own file, so an edit to a rule that it calls would silently
    give the old answer. But it finds its cache by name, so the name carries a digest. That also
    keeps apart the machine code of closures that share one source.
    """
    folders = {folder for each in sources for folder in within_reach(sys.modules[each.__module__])}
    digest = hashlib.sha256(b"".join(sorted(map(_digest, folders)))).hexdigest()[:12]
    named = types.FunctionType(
        function.__code__, function.__globals__, name, closure=function.__closure__
    )
    named.__qualname__, named.__doc__ = f"{name}_{digest}", function.__doc__
    return _BuiltIn(named, targetoptions={"nopython": True, "nogil": True, **options})


class _BuiltIn(CPUDispatcher):  # type: ignore[misc]
    """A compiled function of pokerlab's own.

    NUMBA_DISABLE_JIT leaves it compiled, since it relies on the machine's wrapping arithmetic.
    """

    def __init__(self, function: types.FunctionType, targetoptions: dict[str, object]) -> None:
        super().__init__(function, locals={}, targetoptions=targetoptions)
        with suppress(RuntimeError):  # There may be no folder that numba can write to.
            self._cache = _QuickCache(function)
        compile_anew = self._compiler.compile

        def announced(*signature: Any) -> Any:
            logging.getLogger("pokerlab.compiling").info(_COMPILING)
            disabled, numba.config.DISABLE_JIT = numba.config.DISABLE_JIT, False
            try:
                with without_garbage_collection():
                    return compile_anew(*signature)
            finally:
                numba.config.DISABLE_JIT = disabled

        self._compiler.compile = announced

    @property
    def is_saved(self) -> bool:
        """Whether the disk has its machine code for this processor, from this numba."""
        index = self._cache._cache_file._load_index() if self._cache.cache_path else {}
        return self.targetctx.codegen().magic_tuple() in [processor for _, processor in index]


class _QuickCache(FunctionCache):  # type: ignore[misc]
    """Loads machine code without first importing numba's whole compiler, which takes a second."""

    def __init__(self, function: types.FunctionType) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _CheckedFiles(self._cache_path, self._impl.filename_base, stamp)

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        """Leaves the closure out of numba's key, since the function's name covers it."""
        return signature, codegen.magic_tuple()

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        return self._load_overload(signature, context)

    def save_overload(self, signature: Any, data: Any) -> None:
        with suppress(OSError):  # A full disk costs the next run time, and this one nothing.
            super().save_overload(signature, data)


class _CheckedFiles(IndexDataCacheFile):  # type: ignore[misc]
    """Cache files with checksums, because damaged machine code would crash every later run."""

    def _load_index(self) -> Any:
        version, stamp, overloads = _read(self._index_path) or (None, None, b"")
        is_fresh = (version, stamp) == (self._version, self._source_stamp)
        return pickle.loads(overloads) if is_fresh else {}

    def _save_index(self, overloads: Any) -> None:
        self._write(self._index_path, (self._version, self._source_stamp, self._dump(overloads)))

    def _load_data(self, name: str) -> Any:
        return _read(self._data_path(name))

    def _save_data(self, name: str, data: Any) -> None:
        self._write(self._data_path(name), data)

    def _write(self, path: str, value: object) -> None:
        content = self._dump(value)
        with self._open_for_write(path) as file:
            file.write(hashlib.sha256(content).digest() + content)


def _read(path: str) -> Any:
    """Returns what a cache file holds, or None if it is missing or damaged."""
    with suppress(OSError):
        content = Path(path).read_bytes()
        if hashlib.sha256(content[32:]).digest() == content[:32]:
            return pickle.loads(content[32:])
    return None


def within_reach(module: types.ModuleType) -> list[Path]:
    """Returns the folders that a module can import from: its own, and those below the models."""
    file, depth = Path(inspect.getfile(module)), module.__name__.count(".")
    own = file.parents[depth - 3 if file.is_relative_to(_ABM) else depth - 2]
    return [own, *_below_the_models()]


@cache
def _below_the_models() -> list[Path]:
    return [path.parent for path in _ABM.glob("*/__init__.py") if path.parent.name != "models"]


@cache
def _digest(folder: Path) -> bytes:
    files = sorted(path for path in folder.rglob("*") if path.suffix in (".py", ".npz"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).digest()
