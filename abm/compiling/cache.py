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
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

_ABM = Path(__file__).parents[1]
_COMPILING = "Compiling. Built-in code is compiled once, and cached for later runs."


def cached(function: Any, name: str, sources: Iterable[Any], **options: Any) -> Any:
    """`numba.njit` with a cache on disk that follows all the code that `sources` can reach.

    numba watches only the function's own file, so an edit to a rule that it calls would silently
    give the old answer. It does file its cache by name, so the name carries a digest. That also
    keeps apart the machine code of closures that share one source.
    """
    folders = {folder for each in sources for folder in within_reach(sys.modules[each.__module__])}
    digest = hashlib.sha256(b"".join(sorted(map(_digest, folders)))).hexdigest()[:12]
    named = types.FunctionType(
        function.__code__, function.__globals__, name, closure=function.__closure__
    )
    named.__qualname__, named.__doc__ = f"{name}_{digest}", function.__doc__
    dispatcher = numba.njit(named, nogil=True, **options)
    with suppress(RuntimeError):  # There may be no folder that numba can write to.
        dispatcher._cache = _QuickCache(named)
    return dispatcher


class _QuickCache(FunctionCache):  # type: ignore[misc]
    """Loads machine code without first importing numba's whole compiler, which takes a second."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        try:
            return self._load_overload(signature, context)
        except (OSError, EOFError, pickle.UnpicklingError):  # A damaged file is compiled anew.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, data: Any) -> None:
        with suppress(OSError):  # A full disk costs the next run time, and this one nothing.
            super().save_overload(signature, data)


def within_reach(module: types.ModuleType) -> list[Path]:
    """Imports point one way: only a model reaches the models, and only an agent the agents."""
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


class _Announcer(event.Listener):  # type: ignore[misc]
    """Logs that numba is at work, which it is only when the cache has no answer."""

    def on_start(self, event: Any) -> None:
        logging.getLogger("pokerlab.compiling").info(_COMPILING)

    def on_end(self, event: Any) -> None:
        pass


event.register("numba:compile", _Announcer())
