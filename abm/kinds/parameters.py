"""The parameters of an agent or a tilt rule: its keyword defaults, and the values given them."""

import inspect
import typing
from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator

from pokerlab.abm.compiling.inspection import place_of
from pokerlab.abm.rules.marks import Agent, mark_of
from pokerlab.abm.values.distributions import distribution_of
from pokerlab.abm.values.errors import AgentError, InputError
from pokerlab.abm.values.reading import (
    checked,
    fraction,
    items,
    known_keys,
    real,
    whole,
    word,
)

REQUIRED = inspect.Parameter.empty


class Parameter(NamedTuple):
    default: object
    annotation: Any  # what pydantic reads a value as
    is_list: bool


@lru_cache(maxsize=1024)
def parameters_of(agent: Agent) -> dict[str, Parameter]:
    function = agent.__init__ if isinstance(agent, type) else agent  # type: ignore[misc]
    mark = mark_of(agent)
    given = 1 if mark and mark.act else 2  # (game), or (spot, rng), or (self, model)
    declared = list(inspect.signature(function).parameters.values())
    if len(declared) < given and not any(p.kind == p.VAR_POSITIONAL for p in declared):
        first = "(self, model)" if isinstance(agent, type) else "what it sees, and then rng"
        raise AgentError(f"{place_of(function)}: {function.__qualname__} must take {first}.")
    try:
        hints = typing.get_type_hints(function, include_extras=True)
    except (NameError, TypeError):
        hints = {}
    return {
        p.name: _parameter(p.default, hints.get(p.name))
        for p in declared[given:]
        if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
    }


def read_arguments(agent: Agent, text: str) -> dict[str, Any]:
    """Reads the values in text such as `2`, `1/3, 1/3, 1` or `raise_groups=4,limp=false`."""
    parameters = parameters_of(agent)
    unnamed, values, has_named = list(parameters), {}, False
    open_list: list[str] | None = None
    parts = items(text)
    if not parts and unnamed and parameters[unnamed[0]].is_list:
        return {unnamed[0]: []}
    for part in parts:
        name, equals, value = (piece.strip() for piece in part.rpartition("="))
        if not equals and open_list is not None:
            open_list.append(value)
            continue
        if equals:
            has_named = True
            (name,) = known_keys({name: value}, parameters, f"parameter of {agent.__name__}")
        elif has_named:
            raise InputError(
                f"{agent.__name__}:{text} has a value without a name ({value}) after a named one. "
                "Give it a name. A decimal is written with a point, as in 0.5."
            )
        elif unnamed:
            name = unnamed[0]
        else:
            takes = ", ".join(parameters) or "none"
            raise InputError(f"{agent.__name__}:{text} has too many values. It takes: {takes}.")
        if name in values:
            raise InputError(f"{agent.__name__}:{text} gives {name} twice.")
        unnamed.remove(name)
        open_list = ([value] if value else []) if parameters[name].is_list else None
        values[name] = value if open_list is None else open_list
    return values


def bind(agent: Agent, *layers: Mapping[str, Any]) -> dict[str, Any]:
    """Returns each parameter's checked value, from the last layer that has one, or its default."""
    parameters = parameters_of(agent)
    values = {name: parameter.default for name, parameter in parameters.items()}
    for layer in layers:
        for name, value in known_keys(layer, parameters, f"parameter of {agent.__name__}").items():
            values[name] = _read(f"{agent.__name__}: {name}", value, parameters[name])
    for name, value in values.items():
        if value is REQUIRED:
            raise InputError(f"{agent.__name__} needs its {name}, as in {agent.__name__}:{name}=1.")
    return values


def _read(name: str, value: object, parameter: Parameter) -> object:
    is_text = isinstance(parameter.default, str) or parameter.annotation is str
    if distribution := None if is_text else distribution_of(name, value):
        return distribution.fitted(name, parameter.annotation)
    return checked(name, value, parameter.annotation)


def _parameter(default: object, hint: Any) -> Parameter:
    """Works out how a parameter is read: by its annotation, or else by its default's type."""
    base = typing.get_args(hint)[0] if typing.get_origin(hint) is Annotated else hint
    if typing.get_origin(base) is tuple:
        return Parameter(default, Annotated[hint, BeforeValidator(items)], is_list=True)
    if isinstance(default, tuple | list):
        reader = real if float in map(type, default) else _number
        item = Annotated[Any, BeforeValidator(reader)]
        return Parameter(default, Annotated[tuple[item, ...], BeforeValidator(items)], is_list=True)
    readers: dict[Any, Any] = {bool: word, int: whole, float: real, str: str}
    annotation: Any
    if base in readers:
        annotation = Annotated[hint, BeforeValidator(readers[base])]
    elif base is not hint:
        annotation = hint
    elif type(default) is int:  # `size=2` should take 2.5 too.
        annotation = Annotated[Any, BeforeValidator(_number)]
    elif type(default) in readers:
        annotation = Annotated[type(default), BeforeValidator(readers[type(default)])]
    else:
        annotation = Annotated[Any, BeforeValidator(_anything)]
    return Parameter(default, annotation, is_list=False)


def _number(value: object) -> int | float:
    number = fraction(value)
    return number.numerator if number.denominator == 1 else real(value)


def _anything(value: object) -> object:
    if not isinstance(value, str):
        return value
    try:
        return _number(value)
    except ValueError:
        return {"true": True, "false": False, "none": None}.get(word(value), value)
