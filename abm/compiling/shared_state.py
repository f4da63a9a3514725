"""Finds what users' code keeps outside a player: in a global, on a class or in a default value."""

import dis
import hashlib
import pickle
import types
from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import lru_cache, partial
from typing import Any, NamedTuple

from pokerlab.abm.compiling.inspection import functions_of, is_built_in, is_own_code, own_classes

_LOGGING = {"append", "appendleft", "extend", "add", "update", "put", "write", "writerow"}
_DEBUGGING = {"breakpoint", "set_trace", "input"}


class Shared(NamedTuple):
    """A value that all the players of a kind can reach, such as a global."""

    name: str
    look: Callable[[], object]  # returns its present value

    def fingerprint(self) -> Hashable:
        value = self.look()
        try:
            return hashlib.sha1(pickle.dumps(value, pickle.HIGHEST_PROTOCOL)).digest()
        except Exception:  # A lock or an open file, say. Only its replacement can be seen.
            return id(value)


class Survey(NamedTuple):
    """What a function's or a class's code does besides playing."""

    shared: list[Shared]  # those that it reads, since what it only writes to cannot change play
    keeps_a_log: bool
    is_interactive: bool  # it may wait for somebody at the terminal
    attributes: frozenset[str]  # the attributes that it reads, of any object


def survey_of(target: Any, given: Mapping[str, object]) -> Survey:
    """Reads the code of a function or a class, which gets the parameters `given`."""
    functions = [each for each in functions_of(target) if not is_built_in(each)]
    uses = [use for function in functions for use in _uses(function.__code__)]
    read = frozenset(use.name for use in uses if not use.only_writes)
    written = {use.name for use in uses if use.only_writes} - read
    holders = [*(own_classes(target) if isinstance(target, type) else ()), *functions]
    found = dict(_reachable(holders, read | written))
    attributes = frozenset(use.name for use in uses if use.is_attribute and not use.only_writes)
    for name, value in given.items():
        is_kept = name in attributes | written or not isinstance(target, type)
        if is_kept and not isinstance(value, Hashable):
            found[0, name] = Shared(f"its parameter {name}", partial(given.get, name))
    return Survey(
        shared=[each for (_, name), each in found.items() if name in read],
        keeps_a_log=any(name in written for _, name in found),
        is_interactive=bool(_DEBUGGING & read),
        attributes=attributes,
    )


def _reachable(
    holders: list[Any], names: frozenset[str]
) -> Iterator[tuple[tuple[int, str], Shared]]:
    """Yields each value with one of these names that those classes and functions can reach."""
    seen = set()
    while holders:
        if id(holder := holders.pop()) in seen:
            continue
        seen.add(id(holder))
        for home, name, shared in _members(holder, names):
            value = shared.look()
            if isinstance(value, types.ModuleType):
                holders += [value] * _is_users_module(value)
            elif isinstance(value, type):
                holders += own_classes(value)
            elif not isinstance(value, types.FunctionType | property | staticmethod | classmethod):
                yield (id(home), name), shared


def _members(holder: Any, names: frozenset[str]) -> Iterator[tuple[object, str, Shared]]:
    for name in names & vars(holder).keys():
        yield holder, name, Shared(f"{holder.__name__}.{name}", partial(_member, holder, name))
    if not isinstance(holder, types.FunctionType):
        return
    code, own = holder.__code__, set(_globals_of(holder.__code__))
    for name in own:
        yield holder.__globals__, name, Shared(name, partial(holder.__globals__.get, name))
    for name, cell in zip(code.co_freevars, holder.__closure__ or (), strict=True):
        yield cell, name, Shared(name, partial(_contents, cell))
    if holder.__name__ != "__init__":  # Each player gets a copy of those.
        positional = code.co_varnames[: code.co_argcount][::-1]
        defaults = dict(zip(positional, (holder.__defaults__ or ())[::-1], strict=False))
        defaults |= holder.__kwdefaults__ or {}
        for name in defaults:
            title = f"the default value of {name} in {holder.__name__}"
            yield holder, name, Shared(title, partial(defaults.get, name))


def _member(holder: object, name: str) -> object:
    return vars(holder).get(name)


def _contents(cell: types.CellType) -> object:
    return None if cell == types.CellType() else cell.cell_contents


def _is_users_module(module: types.ModuleType) -> bool:
    stand_in = types.SimpleNamespace(__module__=module.__name__)
    installed = "site-packages" in str(getattr(module, "__file__", ""))
    return is_own_code(stand_in) and not module.__name__.startswith("pokerlab") and not installed


def _globals_of(code: types.CodeType) -> Iterator[str]:
    for each in _codes(code):
        yield from (s.argval for s in dis.get_instructions(each) if s.opname.endswith("_GLOBAL"))


class _Use(NamedTuple):
    name: str
    is_attribute: bool
    only_writes: bool


@lru_cache(maxsize=4096)
def _uses(code: types.CodeType) -> list[_Use]:
    """Returns each name that the code loads, and whether it does so only to write to it.

    In `COUNTS[key] += 1` and in `self.log.append(x)`, the name and the writing begin at one place.
    """
    found = []
    for each in _codes(code):
        steps = [(s, s.positions[::2]) for s in dis.get_instructions(each) if s.positions]
        writing = {
            start
            for step, start in steps
            if step.opname in ("STORE_SUBSCR", "STORE_ATTR", "STORE_GLOBAL", "STORE_DEREF")
            or (step.opname in ("LOAD_METHOD", "LOAD_ATTR") and step.argval in _LOGGING)
        }
        for step, start in steps:
            if "LOAD_" in step.opname and step.opname != "LOAD_CONST":
                for name in step.argval if isinstance(step.argval, tuple) else [step.argval]:
                    is_attribute = step.opname in ("LOAD_METHOD", "LOAD_ATTR")
                    found.append(_Use(name, is_attribute, start in writing and None not in start))
    return found


def _codes(code: types.CodeType) -> Iterator[types.CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _codes(constant)
