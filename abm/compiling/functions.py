"""Compiles a function together with the plain Python functions that it calls."""

import numbers
import re
import sys
import threading
import types
import warnings
from collections.abc import Hashable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numba
import numpy as np
from numba.core.registry import cpu_target

from pokerlab.abm.compiling.arithmetic_checks import CheckedPipeline
from pokerlab.abm.compiling.by_game import present_game
from pokerlab.abm.compiling.cache import cached
from pokerlab.abm.compiling.doubts import NeedsPython
from pokerlab.abm.compiling.inspection import (
    functions_of,
    is_built_in,
    is_plain_function,
    members_of,
    place_of,
    references,
)
from pokerlab.abm.compiling.jit import INLINE

IS_DISABLED = bool(numba.config.DISABLE_JIT)
ONE_AT_A_TIME = threading.RLock()  # So that two threads never compile one thing twice.

_BOUNDED = {"boundscheck": True, "forceinline": True, "_nrt": True, "error_model": "python"}
CHECKED = {**_BOUNDED, "pipeline_class": CheckedPipeline}  # how a user's function is compiled

_JITABLE: dict[Any, Hashable] = {}  # each function that numba knows, with its frozen values


class NotCompiled(NamedTuple):
    reason: str  # with the file and the line


def compile_function(
    outer: Any, signature: Any, name: str, sources: Sequence[Any], passing: type | tuple[()] = ()
) -> Any:
    """Compiles `outer`, which calls `sources`. A failure is reported at the first of them.

    Only built-in code is cached: a user's may refer to anything, and an edit must take effect.
    Errors of the class `passing` are raised, and any other gives `NotCompiled`.
    """
    if IS_DISABLED:
        return NotCompiled("NUMBA_DISABLE_JIT is set")
    if all(map(is_built_in, sources)):
        _register(*sources)
        dispatcher = _built_in(outer, name, *sources)
        dispatcher.compile(signature)
        return dispatcher
    try:
        _register(*sources)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", numba.NumbaWarning)
            return numba.njit(signature, nogil=True, **INLINE)(outer)
    except passing:  # type: ignore[misc]
        raise
    except NeedsPython as error:
        return NotCompiled(str(error))
    except Exception as error:  # numba raises many kinds for code that it cannot take
        return NotCompiled(_first_cause(error, sources[0]))


def is_on_disk(outer: Any, name: str, sources: Sequence[Any]) -> bool:
    """Whether `compile_function` would find this in the cache."""
    return all(map(is_built_in, sources)) and _built_in(outer, name, *sources).is_saved


@lru_cache(maxsize=256)
def _built_in(outer: Any, name: str, *sources: Any) -> Any:
    return cached(outer, name, sources, **INLINE)


def _first_cause(error: Exception, target: Any) -> str:
    """Shortens numba's long error message to its first cause and the user's line."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    for value, name, place, _ in references(target):
        is_pokerlabs = is_plain_function(value) and value.__module__.startswith("pokerlab.abm.")
        if is_pokerlabs and (
            ".py" not in text or any(f.__code__.co_filename in text for f in functions_of(value))
        ):
            return f"{place}: {name} works only in Python. See what the spot has instead"
    files = {each.__code__.co_filename for each in functions_of(target) if not is_built_in(each)}
    places = [
        (found.start(), f"{file}, line {found[1]}")
        for file in files
        if (found := re.search(re.escape(Path(file).name) + r'(?: \(|", line )(\d+)', text))
    ]
    place = min(places)[1] if places else place_of(target)
    causes = re.split(r"raised a specific error:\s+\w+: ", text)[-1].splitlines()
    cause = next((c.strip() for c in causes if c.strip() and not c.startswith("Failed in")), "")
    if untyped := re.match(r"Untyped global name '(\w+)'.*<class '([\w.]+)'>", cause):
        return f"{place}: {untyped[1]} is a {untyped[2]}, which numba cannot take"
    if "yield in a closure" in cause or "generator expression" in cause:
        return f"{place}: numba takes no generator expression. Write a loop"
    if cause.startswith(("self.", "it can return")):
        return f"{place}: {cause}"
    return f"{place}: numba says: {cause[:160] or type(error).__name__}"


def _register(*sources: Any) -> None:
    """Lets compiled code call these functions and their helpers, with every index checked."""
    for function in (each for source in sources for each in functions_of(source)):
        # A function sent to a worker arrives without its module, which numba looks up.
        sys.modules.setdefault(function.__module__, types.ModuleType(function.__module__))
        frozen = frozen_values(function)
        if function not in _JITABLE:
            _make_jitable(function)
        elif _JITABLE[function] != frozen:
            for template in cpu_target.typing_context.resolve_value_type(function).templates:
                template._impl_cache.clear()  # numba would keep using the old values.
        _JITABLE[function] = frozen


def _make_jitable(function: Any) -> None:
    options = _BOUNDED if is_built_in(function) else CHECKED
    copy = by_position(function)
    numba.extending.overload(function, strict=False, jit_options=options)(lambda *_, **__: copy)


def by_position(function: Any) -> Any:
    """Returns a copy of a function whose keyword-only parameters can be passed by position."""
    code, keywords = function.__code__, function.__kwdefaults__ or {}
    count = code.co_argcount + code.co_kwonlyargcount
    code = code.replace(co_argcount=count, co_kwonlyargcount=0)
    defaults = (*(function.__defaults__ or ()), *keywords.values())
    copy = types.FunctionType(code, function.__globals__, None, defaults, function.__closure__)
    copy.__dict__.update({k: v for k, v in vars(function).items() if k != "__wrapped__"})
    return copy


def frozen_values(target: Any) -> Hashable:
    """Returns a fingerprint of the globals that numba compiles in, which a notebook may change."""

    def fingerprint(value: Any) -> Hashable:
        if isinstance(value, np.ndarray):
            return hash(value.tobytes())
        if hasattr(value, "pokerlab_name"):
            return id(value), present_game()
        if isinstance(value, tuple):
            return tuple(map(fingerprint, value))
        return repr(value) if isinstance(value, numbers.Number | str) else id(value)

    if is_built_in(target):
        return ()
    members = members_of(target).values() if isinstance(target, type) else ()
    return tuple(map(fingerprint, [*members, *(ref.value for ref in references(target))]))
