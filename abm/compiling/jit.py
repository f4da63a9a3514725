"""The ways in which pokerlab hands a function to numba."""

import inspect
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, TypeVar, cast

import numba
from numba.extending import overload_attribute, overload_method, register_jitable

from pokerlab.abm.compiling.cache import cached
from pokerlab.abm.compiling.inlining import OnlyInlined

F = TypeVar("F", bound=Callable[..., Any])

# No reference counts and no test before each division: either would cost more than a hand does.
INLINE = {"forceinline": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_NESTED = {**INLINE, "pipeline_class": OnlyInlined}

_METHODS: set[str] = set()


def inlined(function: F) -> F:
    """Lets compiled code inline a function, which may not allocate. Python can still call it."""
    register_jitable(**_NESTED)(function)
    function.__dict__["is_jitable"] = True
    return function


def compiled(function: F) -> F:
    """Compiles a function even for Python's calls, so that all get the same wrapping arithmetic."""
    return cast(F, cached(function, function.__name__, [function], **INLINE))


def compiled_apart(function: F) -> F:
    """Compiles like `compiled`, but is never inlined, since a long loop would slow its caller."""
    options = INLINE | {"forceinline": False}
    return cast(F, cached(function, function.__name__, [function], **options))


def compiled_method(method: F) -> F:
    """Lets compiled code call a NamedTuple's method. Methods of one name need one signature."""
    if method.__name__ not in _METHODS:
        _METHODS.add(name := method.__name__)

        def choose(self: Any, *args: Any, **keywords: Any) -> Any:
            return getattr(self.instance_class, name, None)

        choose.__dict__["__signature__"] = inspect.signature(method)
        overload_method(numba.types.BaseNamedTuple, name, strict=False, jit_options=_NESTED)(choose)
    return method


def share_method(
    numba_type: Any, name: str, method: Callable[..., Any], options: Mapping[str, object] = _NESTED
) -> None:
    """Lets compiled code call `method` by this name on values of a numba type."""

    def choose(*args: Any, **keywords: Any) -> Any:
        return method

    choose.__dict__["__signature__"] = inspect.signature(method)
    overload_method(numba_type, name, strict=False, jit_options=options)(choose)


@cache
def share_property(name: str) -> None:
    """Lets compiled code read the property of this name on any NamedTuple that has one."""

    def choose(self: Any) -> Any:
        if name in self.fields:  # numba comes here for another NamedTuple's field of that name too.
            index = self.fields.index(name)
            return lambda self: self[index]
        return getattr(getattr(self.instance_class, name, None), "fget", None)

    overload_attribute(numba.types.BaseNamedTuple, name, strict=False, jit_options=_NESTED)(choose)
