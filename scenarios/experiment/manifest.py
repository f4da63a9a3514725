"""Makes a results folder's manifest, and tells whether two manifests describe one experiment."""

import json
import platform
from collections.abc import Mapping
from importlib.metadata import version
from typing import Any, NamedTuple

from pokerlab.abm.rules.version import RULES_VERSION
from pokerlab.abm.values.distributions import distribution_of
from pokerlab.scenarios.experiment.copies import Copies, changed, shown
from pokerlab.scenarios.experiment.keys import flattened
from pokerlab.scenarios.experiment.scenario import Scenario

FORMAT = 1


class Wanted(NamedTuple):
    """The experiment that a run is about to do."""

    manifest: dict[str, Any]
    copies: Copies
    has_own_seed: bool  # If it has none, it takes the folder's.
    defaults: list[dict[str, Any]]  # of each point's settings


def wanted_by(
    scenario: Scenario,
    seed: int,
    points: list[dict[str, Any]],
    defaults: list[dict[str, Any]],
    stored: Mapping[str, Any] | None,
) -> Wanted:
    """Describes the experiment of a scenario. `stored` is the folder's manifest, if it has one."""
    copies = Copies(scenario, stored)
    values = copies.values
    reporters = values.get("reporters", {})
    manifest = {
        "format": FORMAT,
        "rules_version": RULES_VERSION,
        "name": scenario.name,
        "seed": seed,
        "tournaments": scenario.tournaments,
        "scenario": values,
        "reporters": {name: spec.rpartition("/")[2] for name, spec in reporters.items()},
        "files": {},
        "outside_files": {},
        "working_folder": copies.working_folder,
        "unmarked_parts": [],
        "versions": {"python": platform.python_version()}
        | {name: version(name) for name in ("pokerlab", "mesa", "numba", "numpy", "pandas")},
        "points": points,
    }
    return Wanted(manifest, copies, scenario.seed is not None, defaults)


def difference(stored: Mapping[str, Any], wanted: Wanted) -> str | None:
    """Returns the first difference between a stored experiment and a wanted one, or None.

    The spelling of a key and the number of tournaments do not count.
    """
    there, here = _identity(stored), _identity(wanted.manifest)
    if not wanted.has_own_seed:
        here["seed"] = there["seed"]
    # A folder from before a key existed was played as that key's default plays.
    for number, defaults in enumerate(wanted.defaults):
        for name, default in flattened(defaults, f"{number}|").items():
            if name in here:
                there.setdefault(name, default)
    if file := changed(stored, wanted.copies.originals()):
        return f"the file {shown(file)} is not the same"
    for name in there | here:
        if there.get(name) == here.get(name):
            continue
        old, new = (json.dumps(side[name]) if name in side else "absent" for side in (there, here))
        return f"{name.rpartition('|')[2]} is {old} there, and {new} here"
    if unshared := wanted.copies.unshared():
        return f"only one of them uses the file {shown(unshared[0])}"
    return None


def cells_of(parameters: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Returns each point's swept values as table cells. A key with mixed types becomes text."""
    cells: list[dict[str, Any]] = [{} for _ in parameters]
    for name in parameters[0]:
        values = [each[name] for each in parameters]
        types = set(map(type, values))
        if types == {int, float}:
            values = list(map(float, values))
        elif len(types) > 1 or not types <= {bool, int, float, str}:
            values = [value if isinstance(value, str) else json.dumps(value) for value in values]
        for cell, value in zip(cells, values, strict=True):
            cell[name] = value
    return cells


def as_json(values: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the values as they will be after they have been stored as JSON and read back."""

    def plain(value: Any) -> Any:
        if hasattr(value, "ppf"):
            return str(distribution_of("a parameter", value))
        return (
            value.tolist() if hasattr(value, "tolist") else getattr(value, "__name__", str(value))
        )

    stored: dict[str, Any] = json.loads(json.dumps(values, default=plain))
    return stored


def _identity(manifest: Mapping[str, Any]) -> dict[str, Any]:
    identity = {name: manifest[name] for name in ("rules_version", "seed", "reporters")}
    identity["the number of points"] = len(manifest["points"])
    identity["the swept keys"] = list(manifest["points"][0]["parameters"])
    for number, point in enumerate(manifest["points"]):
        identity |= flattened(point["settings"], f"{number}|")
    return identity
