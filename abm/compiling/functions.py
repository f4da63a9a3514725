"""Compiles a function together with the plain Python functions that it calls."""

import numbers
import re
import sys
import types
import warnings
from collections.abc import Hashable
from functools import lru_cache
from typing import Any, NamedTuple

import numba
import numpy as np
from numba.core.registry import cpu_target

from pokerlab.abm.compiling.cache import cached
from pokerlab.abm.compiling.inspection import is_built_in, is_plain_function, place_of, references
from pokerlab.abm.compiling.jit import INLINE
from pokerlab.abm.values.errors import InterpretedWarning

_JITABLE: dict[Any, Hashable] = {}  # each function that numba knows, with its frozen values


class NotCompiled(NamedTuple):
    reason: str  # with the file and the line


def compile_function(outer: Any, signature: Any, name: str, sources: list[Any]) -> Any:
    """Compiles `outer`, which calls `sources`; the first is blamed for a failure.

    Only built-in code is cached: a user's may refer to anything, and an edit must take effect.
    """
    for source in sources:
        _register(source)
    if all(map(is_built_in, sources)):
        dispatcher = cached(outer, name, sources, **INLINE)
        dispatcher.compile(signature)
        return dispatcher
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", numba.NumbaWarning)
            return numba.njit(signature, nogil=True, **INLINE)(outer)
    except Exception as error:  # numba raises many kinds for code that it cannot take
        return give_up(sources[0], _first_complaint(error, sources[0]))


@lru_cache(maxsize=256)
def give_up(function: Any, reason: str) -> NotCompiled:
    message = f"{function.__name__} runs interpreted, hundreds of times slower. {reason}"
    warnings.warn(message, InterpretedWarning, stacklevel=2)
    return NotCompiled(reason)


def _first_complaint(error: Exception, function: Any) -> str:
    """numba's report runs to a page. Its first cause and first line of the user's code will do."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    files = {function.__code__.co_filename}
    files |= {ref.place.rpartition(", line")[0] for ref in references(function)}
    places = [
        (found.start(), f"{file}, line {found[1]}")
        for file in files
        if (found := re.search(re.escape(file) + r" \((\d+)\)", text))
    ]
    place = min(places)[1] if places else place_of(function)
    if "only_whole" in text and not places:
        return f"{place}: it can return something other than a whole number"
    causes = re.split(r"raised a specific error:\s+\w+: ", text)[-1].splitlines()
    cause = next((c for c in causes if c.strip() and not c.startswith("Failed in")), "")
    return f"{place}: numba says: {cause.strip()[:160] or type(error).__name__}"


def _register(function: Any) -> None:
    """Lets compiled code call a function and its helpers, with every index checked."""
    if isinstance(function, type):
        return
    for value in (function, *(ref.value for ref in references(function))):
        if is_plain_function(value):
            # A function sent to a worker arrives without its module, which numba looks up.
            sys.modules.setdefault(value.__module__, types.ModuleType(value.__module__))
            frozen = frozen_values(value)
            if value not in _JITABLE:
                _make_jitable(value)
            elif _JITABLE[value] != frozen:
                for template in cpu_target.typing_context.resolve_value_type(value).templates:
                    template._impl_cache.clear()  # numba would keep using the old values.
            _JITABLE[value] = frozen


def _make_jitable(function: Any) -> None:
    # Parameters are passed by position, so keyword-only ones become ordinary in the copy.
    code, keywords = function.__code__, function.__kwdefaults__ or {}
    count = code.co_argcount + code.co_kwonlyargcount
    code = code.replace(co_argcount=count, co_kwonlyargcount=0)
    defaults = (*(function.__defaults__ or ()), *keywords.values())
    copy = types.FunctionType(code, function.__globals__, None, defaults, function.__closure__)
    options = {"boundscheck": True, "forceinline": True, "_nrt": True, "error_model": "python"}
    numba.extending.overload(function, strict=False, jit_options=options)(lambda *_, **__: copy)


def frozen_values(function: Any) -> Hashable:
    """numba freezes the globals that it compiles in, and in a notebook those change."""

    def fingerprint(value: Any) -> Hashable:
        if isinstance(value, np.ndarray):
            return hash(value.tobytes())
        return repr(value) if isinstance(value, numbers.Number | str | tuple) else id(value)

    if is_built_in(function):
        return ()
    return tuple(fingerprint(ref.value) for ref in references(function))
