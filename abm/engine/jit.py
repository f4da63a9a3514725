"""The ways in which pokerlab hands a function to numba."""

import hashlib
import inspect
import logging
import pickle
import types
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.extending import overload_attribute, overload_method, register_jitable

F = TypeVar("F", bound=Callable[..., Any])

# No reference counts and no test before each division: either would cost more than a hand does.
INLINE = {"forceinline": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

_COMPILING = "Compiling. Built-in code is compiled once, and cached for later runs."


def inlined(function: F) -> F:
    """Plain Python when Python calls it, inlined when compiled code does. It may not allocate."""
    register_jitable(**INLINE)(function)
    function.__dict__["is_jitable"] = True
    return function


def compiled(function: F) -> F:
    """Always compiled, so that both modes get the same bits from wrapping arithmetic."""
    return cast(F, cached(function, function.__name__, [function], **INLINE))


def cached(function: Any, name: str, sources: Iterable[Any], **options: Any) -> Any:
    """`numba.njit` with a cache on disk that follows the folders that `sources` are defined in.

    numba watches only the function's own file, so an edit to a rule that it calls would silently
    give the old answer. It does file its cache by name, so the name carries a digest. That also
    keeps apart the machine code of closures that share one source.
    """
    folders = {Path(inspect.getfile(source)).parent for source in (cached, *sources)}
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


@cache
def _digest(folder: Path) -> bytes:
    files = sorted(path for path in folder.iterdir() if path.suffix in (".py", ".npz"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).digest()


def share_method(numba_type: Any, name: str, method: Callable[..., Any]) -> None:
    """Gives the compiled values of this class of numba's a method."""

    def choose(*args: Any, **keywords: Any) -> Any:
        return method

    choose.__dict__["__signature__"] = inspect.signature(method)
    overload_method(numba_type, name, strict=False, jit_options=INLINE)(choose)


@cache
def share_property(name: str) -> None:
    """Lets compiled code read the property of this name on any NamedTuple that has one."""

    def choose(self: Any) -> Any:
        if name in self.fields:  # numba comes here for another NamedTuple's field of that name too.
            index = self.fields.index(name)
            return lambda self: self[index]
        return getattr(getattr(self.instance_class, name, None), "fget", None)

    overload_attribute(numba.types.BaseNamedTuple, name, strict=False, jit_options=INLINE)(choose)


class _Announcer(event.Listener):  # type: ignore[misc]
    """Logs that numba is at work, which it is only when the cache has no answer."""

    def on_start(self, event: Any) -> None:
        logging.getLogger("pokerlab.compiling").info(_COMPILING)

    def on_end(self, event: Any) -> None:
        pass


event.register("numba:compile", _Announcer())
