"""Reads the scenario in a results folder, with the meaning that it had when it was stored."""

import re
from pathlib import Path
from typing import Any

from pokerlab.abm.values.reading import unclear_comma
from pokerlab.scenarios.experiment.scenario import Scenario


def stored_scenario(manifest: dict[str, Any], folder: Path) -> Scenario:
    """Returns the scenario that a folder's manifest stores."""
    values = manifest["scenario"] | {name: manifest[name] for name in ("seed", "tournaments")}
    return Scenario(_as_it_was_read(values), folder, manifest["name"])


def with_stored_limit(scenario: Scenario, manifest: dict[str, Any]) -> Scenario:
    """Returns the scenario, with `max_raises = 1` if its folder was played with that default.

    Before 2.0.0 a game with several streets allowed one raise on each by default.
    """
    stored = [point["settings"] for point in manifest["points"]]
    limited = [n for n, s in enumerate(stored) if s.get("streets", 1) > 1 == s.get("max_raises")]
    if not limited or "max_raises" in scenario.values:
        return scenario
    written = stored_scenario(manifest, scenario.folder).points
    if all("max_raises" in written[number].settings for number in limited):
        return scenario
    return Scenario(scenario.values | {"max_raises": 1}, scenario.folder, scenario.name)


def _as_it_was_read(value: Any) -> Any:
    """Puts a space after each unclear comma, since release 1.0.0 read them all as separators."""
    if isinstance(value, dict):
        return {_as_it_was_read(name): _as_it_was_read(item) for name, item in value.items()}
    if isinstance(value, list):
        return list(map(_as_it_was_read, value))
    is_unclear = isinstance(value, str) and unclear_comma(value, are_levels=True)
    return re.sub(r"(?<=\d),(?=\d)", ", ", value) if is_unclear else value
