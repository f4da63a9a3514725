"""The keys of a scenario as people write them: nested, dotted, or as KEY=VALUE."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from pokerlab.abm.kinds.files import FILE_NAME
from pokerlab.abm.kinds.kind import as_table
from pokerlab.abm.models.population import read_population
from pokerlab.abm.models.registry import DEFAULT_MODEL, MODELS, runs_of
from pokerlab.abm.models.reporters import named_reporters
from pokerlab.abm.rules.tilt import BUILT_IN_RULES
from pokerlab.abm.values.distributions import distribution_of
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import bad_value, items, key, refuse_unclear_commas

SECTIONS = ("population", "agents", "reporters", "sweep")
_TEXT_OR_COMMENT = re.compile(r"""(?s:"{3}.*?"{3}|'{3}.*?'{3})|"(\\.|[^"\\])*"|'[^']*'|#.*""")


def read_float(text: str) -> float | str:
    """Reads a TOML float. One like 10.000 stays text, since it may mean ten thousand."""
    return text if text.endswith(".000") else float(text)


def parse_toml(text: str) -> dict[str, Any]:
    values = tomllib.loads(text, parse_float=read_float)
    for array in re.findall(r"\[[^][]*]", _TEXT_OR_COMMENT.sub("''", text)):
        refuse_unclear_commas(array)
    return values


def assignments(texts: Iterable[str]) -> dict[str, Any]:
    """Reads each `--set KEY=VALUE` into a dotted key. If a key comes twice, the later wins."""
    values = {}
    for text in texts:
        # An agent in the population may have arguments, and so its own equals signs.
        is_share = key(text).startswith(("population.", "sweep.population."))
        name, equals, value = text.rpartition("=") if is_share else text.partition("=")
        if not equals or not name.strip():
            raise InputError(f"--set {text}: it should be KEY=VALUE, as in stack=2000.")
        values[name.strip()] = typed(value)
    return values


def typed(text: str) -> Any:
    """Reads text as a TOML value, or returns it as text if it is none."""
    with suppress(tomllib.TOMLDecodeError, ValueError):
        values = parse_toml(f"value = {text}")
        if len(values) == 1 and "#" not in text:
            return values["value"]
    return {"true": True, "false": False}.get(text.strip().lower(), text.strip())


def typed_list(text: str) -> list[Any]:
    """Reads a list such as `500, 2000` or `"rising", [10, 20]`. It refuses `500, 10,000`."""
    values = typed(f"[{text}]")
    return values if isinstance(values, list) else list(map(typed, items(text)))


def spelled(name: str) -> str:
    """Returns a dotted key in its standard spelling. A user's own names keep their case."""
    section, dot, rest = name.strip().partition(".")
    section = key(section)
    if section == "rational_density" and not dot:
        return "population.rational"
    if section == "sweep" and dot:
        return f"sweep.{spelled(rest)}"
    if section == "population" and key(rest) in ("rational", "random"):
        rest = key(rest)
    if section in ("rational", "random") and dot:
        return f"agents.{section}.{rest}"
    return f"{section}{dot}{rest}"


def tidy(values: Mapping[str, Any]) -> dict[str, Any]:
    """Returns a scenario's values with each key spelled one way, and each section as a table."""
    named = _spelled_once(values)
    whole = _in_tables({name: value for name, value in named.items() if "." not in name})
    return merged(whole, {name: value for name, value in named.items() if "." in name})


def merged(values: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Makes the dotted `changes` in values that `tidy` returned, and keeps them in that form."""
    return _in_tables(with_values(values, changes))


def with_values(values: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Returns a copy of the nested `values` with each of the dotted `changes` made."""
    result = dict(values)
    # A rule's parameters go last, since the same changes may choose the rule.
    for given in sorted(changes, key=lambda given: spelled(given).startswith("tilt.")):
        name, value = spelled(given), changes[given]
        section, dot, rest = name.partition(".")
        if dot and section == "tilt":
            result["tilt"] = _with_parameter(result.get("tilt"), rest, value)
            continue
        if not dot or section not in SECTIONS:
            result[name] = _table({name: value}, name) if name == "population" else value
            continue
        table = result[section] = _table(result, section)
        if section == "agents" and "." in rest:
            label, _, parameter = rest.rpartition(".")
            label = _as_in(table, label)
            table[label] = as_table(table.get(label, {}))
            table[label][_as_in(table[label], parameter)] = value
        else:
            table[_as_in(table, rest)] = value
    return result


def flattened(values: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Turns nested tables into one table with dotted keys."""
    result: dict[str, Any] = {}
    for name, value in values.items():
        path = f"{prefix}{getattr(name, '__name__', name)}"
        result |= flattened(value, f"{path}.") if isinstance(value, Mapping) else {path: value}
    return result


def dotted(values: Mapping[str, Any]) -> dict[str, Any]:
    """Turns nested tables into one table with dotted keys, each in its standard spelling."""
    return _spelled_once(flattened(values))


def _with_parameter(rule: Any, name: str, value: Any) -> Any:
    """Returns a user's tilt rule with its parameter `name` set to `value`."""
    if callable(rule):
        return partial(rule, **{name: value})
    head, _, rest = str(rule).partition(":")
    if found := FILE_NAME.fullmatch(str(rule)):
        head, rest = f"{found['file']}:{found['name']}", found["rest"] or ""
    elif key(head) not in BUILT_IN_RULES:
        raise InputError(
            f"tilt.{name} is a parameter of a tilt rule of your own or of big_loss, but tilt names "
            "neither. The paper's rule has the key tilt_threshold."
        )
    parts = filter(str.strip, re.split(r",(?=\s*[\w-]+\s*=)", rest))
    kept = [part for part in parts if key(part.partition("=")[0]) != key(name)]
    value = distribution_of(name, value) if hasattr(value, "ppf") else value
    text = ",".join(map(str, value)) if isinstance(value, list | tuple) else value
    return f"{head}:{','.join([*kept, f'{name}={text}'])}"


def _spelled_once(values: Mapping[str, Any]) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for given, value in values.items():
        if key(spelled(given)) in map(key, result):
            raise InputError(f"The key {given!r} is given twice, in two spellings.")
        result[spelled(given)] = value
    return result


def _in_tables(values: Mapping[str, Any]) -> dict[str, Any]:
    """Makes each section a table. An empty one is left out, unless it is the population."""
    result = dict(values) | {name: _table(values, name) for name in SECTIONS if name in values}
    if "sweep" in result:
        result["sweep"] = dotted(result["sweep"])
    return {
        name: each for name, each in result.items() if not _is_empty(each) or name == "population"
    }


def _table(values: Mapping[str, Any], section: str) -> dict[Any, Any]:
    is_default = section == "population" and section not in values
    table = _default_population(values) if is_default else values.get(section, {})
    try:
        if section == "population":
            return read_population(table)
        if section == "reporters" and not isinstance(table, Mapping):
            return named_reporters(table)
        if isinstance(table, Mapping):
            return dict(table)
    except ValueError as error:
        raise bad_value(section, table, str(error)) from None
    raise bad_value(section, table, f"should be a table, written under [{section}]")


def _default_population(values: Mapping[str, Any]) -> Any:
    model = key(values.get("model"))
    return runs_of(model if model in MODELS else DEFAULT_MODEL).population


def _as_in(table: Mapping[Any, Any], name: str) -> Any:
    """Returns the table's own spelling of `name`, or `name` itself if the table lacks it."""
    if name in table or FILE_NAME.fullmatch(name):
        return name
    return next((own for own in table if key(getattr(own, "__name__", own)) == key(name)), name)


def _is_empty(value: object) -> bool:
    return isinstance(value, Mapping) and not value
