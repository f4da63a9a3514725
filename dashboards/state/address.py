"""The page's address: a view, its scenario as dotted keys, and the place in its run.

?v=1&view=tournament&players=37&population.rational=0.25&seed=1&at.round=3
"""

import json
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, quote, urlencode

import numpy as np

from pokerlab.abm.kinds.kind import as_table
from pokerlab.abm.values.errors import InputError
from pokerlab.dashboards.state.code import refuse_files
from pokerlab.dashboards.state.library import Library
from pokerlab.scenarios.experiment.keys import SECTIONS, read_float

FORMAT = 2  # In format 1, several streets have one raise each unless `max_raises` is given.
MAX_LENGTH = 30_000


class Address(NamedTuple):
    view: str
    values: dict[str, Any]
    place: dict[str, Any]


def write_address(address: Address, library: Library) -> str:
    """Returns an address's query. Users' code goes by its name, so no path leaves the server."""
    version = FORMAT if _leaves_raises_open(address.values) else 1  # the oldest that can say it
    pairs: dict[str, Any] = {"v": version, "view": address.view}
    for name, value in library.by_name(address.values).items():
        if name == "agents":
            for label, entry in value.items():
                pairs |= {f"agents.{label}.{k}": v for k, v in as_table(entry).items()}
        elif name in SECTIONS:
            pairs |= {f"{name}.{inner}": each for inner, each in value.items()}
        else:
            pairs[name] = value
    pairs |= {f"at.{name}": value for name, value in address.place.items()}
    texts = {name: _written(value) for name, value in pairs.items()}
    return urlencode(texts, safe=",:/@[]", quote_via=quote)


def view_in(query: str) -> str:
    """Returns the view that an address names, even if the rest of the address is bad."""
    return dict(parse_qsl(query)).get("view", "")


def read_address(query: str, library: Library) -> Address:
    if len(query) > MAX_LENGTH:
        raise InputError(f"It is longer than {MAX_LENGTH:,} characters.")
    values: dict[str, Any] = {}
    for name, text in parse_qsl(query, keep_blank_values=True):
        *outer, last = _path(name)
        table = values
        for part in outer:
            table = table.setdefault(part, {}) if isinstance(table, dict) else table
        if not isinstance(table, dict) or last in table:
            raise InputError(f"It gives {name} twice.")
        table[last] = _read(text)
    refuse_files(values)
    if (version := values.pop("v", FORMAT)) not in (1, FORMAT):
        raise InputError(f"It has format {version}, and this pokerlab reads up to {FORMAT}.")
    if version == 1 and values.get("view") in ("play", "played") and set(values) - {"view", "at"}:
        values = _as_in_a_duel(values)
    if version == 1 and _leaves_raises_open(values):
        values["max_raises"] = 1
    view, place = values.pop("view", ""), values.pop("at", {})
    if not isinstance(place, dict):
        raise InputError("The place in a run is written as in at.round=3.")
    return Address(str(view), library.by_file(values), place)


def _as_in_a_duel(values: dict[str, Any]) -> dict[str, Any]:
    """Fills in what a format 1 address of a person's match leaves out, as a duel has it."""
    is_holdem = str(values.get("game", "holdem")).strip().lower() == "holdem"
    return {"stack": 10_000} | ({"streets": 1, "max_raises": 1} if is_holdem else {}) | values


def _leaves_raises_open(values: dict[str, Any]) -> bool:
    """Says whether the values may have several streets with no limit given on raises."""
    sweep, points = values.get("sweep"), values.get("points")
    swept = sweep if isinstance(sweep, dict) else {}
    tables = [values, swept, *(points if isinstance(points, list) else [])]
    has_streets = any(isinstance(each, dict) and each.get("streets", 1) != 1 for each in tables)
    return has_streets and "max_raises" not in values and "max_raises" not in swept


def _path(name: str) -> list[str]:
    """Splits a dotted key into its parts, and keeps the dots inside an agent's label."""
    section, dot, inner = name.partition(".")
    if not dot or section not in (*SECTIONS, "at"):
        return [name]
    return [section, *inner.rsplit(".", int(section == "agents"))]


def _written(value: Any) -> str:
    is_plain = isinstance(value, str) and _read(value) == value
    if is_plain:
        return str(value)
    # A place is often read from an array, so it may hold numpy's numbers.
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False, default=np.generic.item)


def _read(text: str) -> Any:
    try:
        value = json.loads(text, parse_float=read_float)
    except (ValueError, RecursionError):
        return text
    return text if value is None or isinstance(value, dict) else value  # These would set nothing.
