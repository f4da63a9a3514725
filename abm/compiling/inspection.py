"""Reads users' code: what a function refers to, and where in it an error arose."""

import dis
import os
import random
import re
import sys
import sysconfig
import traceback
import types
import uuid
from collections.abc import Iterator
from functools import lru_cache
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pokerlab.abm.values.errors import AgentError

_GENERATORS = (random.Random, np.random.RandomState, np.random.Generator)
_SEEDABLE = (
    *(random.Random, np.random.default_rng, np.random.RandomState, np.random.SeedSequence),
    *(np.random.PCG64, np.random.MT19937, np.random.Philox, np.random.SFC64),
)
_LIBRARIES = {"lazy_loader", "mesa", "numba", "numpy", "pandas", "pydantic", "scipy"}
_LIBRARIES |= sys.stdlib_module_names


class Reference(NamedTuple):
    value: Any
    name: str
    place: str  # the file and the line
    is_called_bare: bool  # with no argument, as in default_rng()


def references(target: Any) -> list[Reference]:
    """Returns all that a function or a class, or any helper of it, names globally."""
    return [each for function in functions_of(target) for each in _direct_references(function)]


def functions_of(target: Any) -> list[types.FunctionType]:
    """Returns a function or a class's methods, and all the plain functions that they can call."""
    found: list[types.FunctionType] = []
    pending, seen = [target], set()
    while pending:
        target = pending.pop()
        target = getattr(target, "py_func", target)  # one that its author gave to numba.njit
        if id(target) in seen:
            continue
        seen.add(id(target))
        if isinstance(target, type):
            members = [each for cls in own_classes(target) for each in vars(cls).values()]
            pending += [getattr(m, "__func__", getattr(m, "fget", m)) for m in members]
        elif hasattr(target, "pokerlab_name"):
            pending += target.strategies
        elif is_plain_function(target):
            found.append(target)
            pending += [ref.value for ref in _direct_references(target) if callable(ref.value)]
    return found


@lru_cache(maxsize=256)
def may_read(function: Any, attribute: str) -> bool:
    """Whether a function may look at this attribute of its first argument.

    It may, unless it only ever takes other attributes of it by name.
    """
    code = getattr(function, "__code__", None)
    if code is None or not code.co_argcount or code.co_varnames[0] in code.co_cellvars:
        return True
    return any(
        operation.startswith("LOAD_FAST")
        and name == code.co_varnames[0]
        and (following != "LOAD_ATTR" or taken == attribute or taken.startswith("_"))
        for (operation, name, _), (following, taken, _) in pairwise(_instructions(code))
    )


def own_classes(cls: type) -> list[type]:
    """Returns a class and its bases, without those of pokerlab and of libraries."""
    return [each for each in cls.__mro__ if not _is_pokerlab_core(each) and is_own_code(each)]


def members_of(cls: type) -> dict[str, Any]:
    """Returns the methods, properties and values that a class's author wrote."""
    members = {name: m for each in own_classes(cls)[::-1] for name, m in vars(each).items()}
    return {k: v for k, v in members.items() if not k.startswith("__") and k != "pokerlab_mark"}


def is_built_in(target: object) -> bool:
    """Whether a function or a class is pokerlab's own.

    `functools.wraps` gives a wrapper the module of what it wraps, so its globals are asked too.
    """
    modules: list[object] = [target.__module__]
    if isinstance(target, types.FunctionType):
        modules.append(target.__globals__.get("__name__"))
    return all(str(each).startswith(("pokerlab.abm.", "pokerlab.agents.")) for each in modules)


def is_plain_function(value: object) -> bool:
    """Whether it is a function from no library that has not been handed to numba."""
    return (
        isinstance(value, types.FunctionType)
        and is_own_code(value)
        and "is_jitable" not in vars(value)
    )


def refuse_unseeded_randomness(target: Any) -> None:
    """Raises if the code uses a generator that ignores the seed, such as `random.random()`."""
    for value, name, place, is_called_bare in references(target):
        source = getattr(value, "__self__", value)
        is_numpys = getattr(value, "__module__", None) == "numpy.random" and name.islower()
        if (
            isinstance(source, _GENERATORS)
            or any(value is each for each in (os.urandom, random.SystemRandom, uuid.uuid4))
            or getattr(value, "__module__", None) == "secrets"
            or (is_called_bare and any(value is each for each in _SEEDABLE))
            or (is_numpys and value is not np.random.default_rng)
        ):
            raise AgentError(
                f"{place}: {target.__name__} draws from {name}, which ignores the seed, so no "
                "result could be repeated. Draw from the rng that it is given, as in rng.random()."
            )


def place_of(function: Any) -> str:
    """Returns the file and the line of a function, or of a class's first method."""
    if isinstance(function, type):
        methods = [each for each in members_of(function).values() if is_plain_function(each)]
        function = next(iter(methods), function)
    code = getattr(function, "__code__", None)
    return f"{code.co_filename}, line {code.co_firstlineno}" if code else repr(function)


def describe_failure(error: BaseException, function: Any = None) -> str:
    """Describes an error, with the last line of a user's code that it passed through."""
    frames = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if _is_users(frame)
    ]
    what = f"{type(error).__name__}: {error}".removesuffix(": ")
    if isinstance(error, SyntaxError) and error.filename:
        return f"{error.filename}, line {error.lineno}: SyntaxError: {error.msg}"
    if frames:
        return f"{frames[-1][0]}, line {frames[-1][1]}: {what}"
    return f"{place_of(function)}: {what}" if function else what


def returning_line(function: Any, *args: Any) -> str:
    """Calls `function` again, to see the file and the line from which it returns."""
    places = [place_of(function)]

    def watch(frame: types.FrameType, event: str, value: object) -> None:
        if event == "return" and _is_users(frame):
            places.append(f"{frame.f_code.co_filename}, line {frame.f_lineno}")

    before = sys.getprofile()
    sys.setprofile(watch)
    try:
        function(*args)
    except Exception:
        return places[0]
    finally:
        sys.setprofile(before)
    return places[-1]


def _is_users(frame: types.FrameType) -> bool:
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    return package != "pokerlab" and not _is_library(package, frame.f_code.co_filename)


def _is_library(package: str, file: str) -> bool:
    """Whether a module is a library's. A user's file may share the name of a standard one."""
    folders = [sysconfig.get_path(name) for name in ("stdlib", "purelib")]
    installed = file.startswith("<") or any(map(Path(file).is_relative_to, folders))
    return package in _LIBRARIES and (installed or package not in sys.stdlib_module_names)


def is_own_code(value: Any) -> bool:
    """Whether a function or a class comes from no library."""
    return str(value.__module__).partition(".")[0] not in _LIBRARIES


def _is_pokerlab_core(cls: type) -> bool:
    return cls.__module__.startswith("pokerlab.abm.")


def _direct_references(function: types.FunctionType) -> Iterator[Reference]:
    code = function.__code__
    cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
    names = {name: cell.cell_contents for name, cell in cells if cell != types.CellType()}
    for imported, path, line in _name_paths(code):
        path, is_called_bare = [name for name in path if name != "()"], path[-1] == "()"
        if imported:
            value: Any = import_module(imported)
        elif path[0] in names or path[0] in function.__globals__:
            value = names.get(path[0], function.__globals__.get(path[0]))
        else:
            continue
        for attribute in path[1:]:
            if isinstance(value, types.ModuleType):
                value = getattr(value, attribute, None)
        yield Reference(value, ".".join(path), f"{code.co_filename}, line {line}", is_called_bare)


@lru_cache(maxsize=4096)
def _name_paths(code: types.CodeType) -> list[tuple[str | None, list[str], int | None]]:
    """Returns each dotted name in the code, such as np.random.rand, with its line.

    A call with no argument adds "()" to the name. The first item of each is the module, if the
    function itself imports that random generator, and otherwise None.
    """
    paths: list[tuple[str | None, list[str], int | None]] = []
    local_imports: dict[str, tuple[str, list[str]]] = {}
    importing: tuple[str, list[str]] | None = None
    extending = False
    for operation, name, line in _instructions(code):
        if operation == "IMPORT_NAME":
            importing = (name, [name]) if name in ("random", "numpy", "numpy.random") else None
        elif operation == "IMPORT_FROM" and importing:
            importing = (importing[0], [importing[0], name])
        elif operation == "STORE_FAST" and importing:
            local_imports[name] = importing
        elif operation != "POP_TOP":
            importing = None

        if operation in ("LOAD_ATTR", "LOAD_METHOD") and extending:
            paths[-1][1].append(name)
        elif operation in ("PRECALL", "CALL") and extending:
            paths[-1][1].extend(["()"] * (name == 0))
            extending = False
        elif operation == "PUSH_NULL":
            continue
        elif operation in ("LOAD_GLOBAL", "LOAD_DEREF"):
            paths.append((None, [name], line))
            extending = True
        elif operation.startswith("LOAD_FAST") and name in local_imports:
            paths.append((local_imports[name][0], list(local_imports[name][1]), line))
            extending = True
        else:
            extending = False
    inner = [constant for constant in code.co_consts if isinstance(constant, types.CodeType)]
    return paths + [path for constant in inner for path in _name_paths(constant)]


def _instructions(code: types.CodeType) -> Iterator[tuple[str, Any, int | None]]:
    """Yields each instruction, with those that Python 3.13 fuses in pairs split up again."""
    for step in dis.get_instructions(code):
        line = step.positions.lineno if step.positions else None
        if len(fused := re.findall("(?:LOAD|STORE)_FAST", step.opname)) == 2:
            yield from zip(fused, step.argval, (line, line), strict=True)
        else:
            yield step.opname, step.argval, line
