"""What a results folder says of itself, and whether two folders hold one experiment."""

import hashlib
import json
import platform
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from pokerlab.abm.kinds import files
from pokerlab.abm.rules.version import RULES_VERSION
from pokerlab.scenarios.experiment.keys import flattened
from pokerlab.scenarios.experiment.scenario import Scenario, map_files, storable

FORMAT = 1


class Wanted(NamedTuple):
    """The experiment that a run is about to do."""

    manifest: dict[str, Any]
    files: dict[str, bytes]  # users' files, by their place in the folder
    has_own_seed: bool  # or else any seed will do
    defaults: list[dict[str, Any]]  # of each point's settings


def describe(
    scenario: Scenario, seed: int, points: list[dict[str, Any]], defaults: list[dict[str, Any]]
) -> Wanted:
    copies: dict[str, bytes] = {}
    folders: list[Path] = []

    def copy(file: str) -> str:
        """Files from one folder stay together, so that they can import each other."""
        path = (scenario.folder / Path(file).expanduser()).resolve()
        if path.parent not in folders:
            folders.append(path.parent)
        home = f"files/{folders.index(path.parent) + 1}"
        for source, content in files.load(path).sources.items():
            copies[f"{home}/{source.relative_to(path.parent).as_posix()}"] = content
        return f"{home}/{path.name}"

    values = map_files(storable(scenario.values), copy)
    reporters = values.get("reporters", {})
    manifest = {
        "format": FORMAT,
        "rules_version": RULES_VERSION,
        "name": scenario.name,
        "seed": seed,
        "tournaments": scenario.tournaments,
        "scenario": values,
        "reporters": {name: spec.rpartition("/")[2] for name, spec in reporters.items()},
        "files": {name: digest(content) for name, content in copies.items()},
        "versions": {"python": platform.python_version()}
        | {name: version(name) for name in ("pokerlab", "mesa", "numba", "numpy", "pandas")},
        "points": points,
    }
    return Wanted(manifest, copies, scenario.seed is not None, defaults)


def difference(stored: Mapping[str, Any], wanted: Wanted) -> str | None:
    """The first thing that makes them two experiments. Spelling and `tournaments` do not."""
    there, here = _identity(stored), _identity(wanted.manifest)
    if not wanted.has_own_seed:
        here["seed"] = there["seed"]
    # A folder from before a key existed was played as that key's default plays.
    for number, defaults in enumerate(wanted.defaults):
        for name, default in flattened(defaults, f"{number}|").items():
            if name in here:
                there.setdefault(name, default)
    for name in there | here:
        if there.get(name) == here.get(name):
            continue
        if name.startswith("file "):
            return f"the {name} is not the same"
        old, new = (json.dumps(side[name]) if name in side else "absent" for side in (there, here))
        return f"{name.rpartition('|')[2]} is {old} there, and {new} here"
    return None


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def as_json(values: Mapping[str, Any]) -> dict[str, Any]:
    """As they are once they have been stored."""

    def plain(value: Any) -> Any:
        return (
            value.tolist() if hasattr(value, "tolist") else getattr(value, "__name__", str(value))
        )

    stored: dict[str, Any] = json.loads(json.dumps(values, default=plain))
    return stored


def _identity(manifest: Mapping[str, Any]) -> dict[str, Any]:
    identity = {name: manifest[name] for name in ("rules_version", "seed", "reporters")}
    identity["the number of points"] = len(manifest["points"])
    identity["the swept keys"] = list(manifest["points"][0]["parameters"])
    for name, content in sorted(manifest["files"].items(), key=lambda item: item[1]):
        identity.setdefault(f"file {name.split('/', 2)[2]}", []).append(content)
    for number, point in enumerate(manifest["points"]):
        identity |= flattened(point["settings"], f"{number}|")
    return identity
