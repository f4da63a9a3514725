"""All that the dashboard's pickers offer: the built-ins, and the files named when it started."""

import json
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from pokerlab.abm import Game
from pokerlab.abm.kinds import catalogue, files
from pokerlab.abm.kinds.games import GAMES, game_class
from pokerlab.abm.kinds.parameters import parameters_of
from pokerlab.abm.kinds.trained import trained_of
from pokerlab.abm.models.registry import MODELS, runs_of
from pokerlab.abm.models.seeded import SeededModel
from pokerlab.abm.rules.marks import mark_of
from pokerlab.abm.rules.tilt import BUILT_IN_RULES
from pokerlab.abm.values.errors import InputError, PokerlabError
from pokerlab.dashboards.state.code import files_in, is_trained
from pokerlab.dashboards.state.paths import FILES_VARIABLE, named_files
from pokerlab.scenarios.experiment import results
from pokerlab.scenarios.experiment.scenario import Scenario, built_in_names, map_files, storable
from pokerlab.scenarios.experiment.sweeps import Sweep


class UnloadedCodeError(InputError):
    """An address names code that is stored in a results folder, and nobody has asked to run it."""

    def __init__(self, folder: str, values: dict[str, Any]) -> None:
        super().__init__(f"It plays code that is stored in the folder {folder}.")
        self.values = values  # To admit them is to ask.


class Library:
    """Checks every file when it is made. Each table maps a name to what a scenario would write."""

    def __init__(self, paths: Iterable[str | Path] = ()) -> None:
        self.scenarios = {name: Scenario.load(name) for name in built_in_names()}
        self.built_in = set(self.scenarios)
        self.games = {name: name for name in GAMES}
        self.table_games = {name for name in GAMES if game_class(name).has_tables()}
        self.rules = {name: name for name in BUILT_IN_RULES}
        self.folders: dict[str, Path] = {}
        self.histories: dict[str, Path] = {}  # files, folders and archives of real hands
        self._own_agents: list[tuple[str, str, Any]] = []
        self._names: dict[str, str] = {}  # for each FILE.py:NAME that an address may stand for
        self._files: set[str] = set()  # that those are in, and that may be run
        self._stored: dict[str, str] = {}  # for each file in a results folder, the folder's name
        for path in dict.fromkeys(Path(each).expanduser().resolve() for each in paths):
            self._add(path)

    def agents(self, game: type[Game]) -> dict[str, str]:
        found = {name: name for name in catalogue.agents_for(game)}
        for name, spec, agent in self._own_agents:
            if catalogue.plays(agent, game):
                found[free_name(name, found)] = spec
        return found

    def admit(self, values: dict[str, Any]) -> None:
        """Lets addresses name the code that these values do."""
        self._files.update(files_in(values))
        self._name(values)

    def folders_of(self, values: dict[str, Any]) -> dict[str, str]:
        """Returns the folder's name for each file of these values that is a folder's own copy."""
        return {file: self._stored[file] for file in files_in(values) if file in self._stored}

    def _name(self, values: dict[str, Any], ending: str = "") -> None:
        text = json.dumps(values)
        for file in files_in(values):
            pattern = re.escape(json.dumps(file)[1:-1]) + r":[\w\\]+" * (not is_trained(file))
            for spec in re.findall(pattern, text):
                stem = re.sub(r"\W", "_", Path(file).stem, flags=re.ASCII)
                name = stem if is_trained(file) else spec.rpartition(":")[2]
                if spec not in self._names:
                    name = free_name(f"@{name}{ending}", self._names.values())
                    self._names = self._names | {spec: name}

    def by_name(self, values: dict[str, Any]) -> dict[str, Any]:
        """Returns the values with `@NAME` in place of each `FILE.py:NAME`."""
        self.admit(values)
        return _replaced(values, self._names)

    def by_file(self, values: dict[str, Any]) -> dict[str, Any]:
        specs = {name: spec for spec, name in self._names.items()}
        named = _replaced(values, specs)
        unknown = set(files_in(named)) - self._files
        if unknown - set(self._stored):
            raise InputError("A name such as @bluffer has to stand by itself.")
        if unknown:
            raise UnloadedCodeError(self._stored[min(unknown)], named)
        return named

    def _add(self, path: Path) -> None:
        if _holds_hands(path):
            self.histories[free_name(path.name, self.histories)] = path
        elif path.is_dir():
            values = values_of(results.load(path).scenario)
            self.folders[name := free_name(path.name, self.folders)] = path
            self._stored |= dict.fromkeys(files_in(values), name)
            # Named now, so that an address means the same after a restart.
            self._name(values, "_in_" + re.sub(r"\W", "_", name, flags=re.ASCII))
        elif path.suffix.lower() == ".py":
            self._add_code(path)
        elif is_trained(path) and (found := trained_of(path.as_posix())):
            self._own_agents.append((path.stem, path.as_posix(), found[1].agent))
            self.admit({"use": path.as_posix()})
        elif path.suffix.lower() == ".toml":
            scenario = _with_field(Sweep(Scenario.load(path)).scenario)
            self.scenarios[free_name(path.name, self.scenarios)] = scenario
            self.admit(values_of(scenario))
        elif path.exists():
            raise InputError(
                f"{path} should be a .py file, a .toml scenario or a results folder, "
                "a trained agent as .npz, or hand histories in PHH or in PokerStars' English text."
            )
        else:
            raise InputError(f"There is no file or folder {path}.")

    def _add_code(self, path: Path) -> None:
        offered = False
        for name, thing in files.defined_in(files.load(path).module).items():
            spec = f"{path.as_posix()}:{name}"
            if isinstance(thing, type) and issubclass(thing, Game):
                self.games[free_name(game_class(thing).name(), self.games)] = spec
                self.table_games |= {spec} if thing.has_tables() else set()
            elif isinstance(thing, type) and issubclass(thing, SeededModel):
                self.scenarios[free_name(name, self.scenarios)] = _with_field(
                    Scenario({"model": spec})
                )
            elif catalogue.is_agent(thing):
                parameters_of(thing)  # It refuses a wrong signature.
                self._own_agents.append((name, spec, thing))
            elif mark_of(thing):
                self.rules[free_name(name, ["off", "on", *self.rules])] = spec
            else:
                continue
            self.admit({name: spec})
            offered = True
        if not offered:
            raise InputError(
                f"{path.name} has no agent, tilt rule or game, and no model. Mark a function with "
                "its game, as in @holdem.strategy. For reporters, give a scenario that names "
                "them."
            )


def _with_field(scenario: Scenario) -> Scenario:
    """Spells out the default population of a user's model, so that the page can offer to change it.

    A model that fixes its own population, or cannot be made yet, keeps its scenario as it is.
    """
    settings = scenario.points[0].settings
    if scenario.model in MODELS or "population" in settings:
        return scenario
    with suppress(PokerlabError):
        field = dict(runs_of(scenario.model)(settings).setup).get("population")
        if isinstance(field, dict) and all(isinstance(spec, str) for spec in field):
            return Sweep(scenario.with_values({"population": field})).scenario
    return scenario


def _holds_hands(path: Path) -> bool:
    """Says whether a file or folder has hand histories. It reads no further than the first hand."""
    is_other_folder = path.is_dir() and not (path / "manifest.json").exists()
    if not (is_other_folder or path.suffix.lower() in (".phh", ".phhs", ".txt", ".zip")):
        return False
    from pokerlab.scenarios.hands import sources

    files = (file for file in sources.files_in([path]) if file.may_hold_hands)
    return any(next(texts, None) for _, texts in sources.texts_in(files))


def values_of(scenario: Scenario) -> dict[str, Any]:
    """Returns a scenario's values as a form holds them: plain, and with each file's full path."""
    values = {name: value for name, value in scenario.values.items() if name != "description"}
    located: dict[str, Any] = map_files(
        storable(values),
        lambda file: (scenario.folder / Path(file).expanduser()).resolve().as_posix(),
    )
    return located


def offer(paths: Iterable[str | Path]) -> None:
    """Checks these files, and makes them the ones that `offered` has."""
    os.environ[FILES_VARIABLE] = json.dumps(
        [str(Path(path).expanduser().resolve()) for path in paths]
    )
    offered.cache_clear()
    offered()


@cache
def offered() -> Library:
    return Library(named_files())


def free_name(name: str, taken: Iterable[Any]) -> str:
    names = set(taken)
    numbered = (f"{name}_{number}" for number in range(2, len(names) + 3))
    return next(each for each in (name, *numbered) if each not in names)


def _replaced(values: dict[str, Any], texts: dict[str, str]) -> dict[str, Any]:
    """Replaces texts in keys and values at any depth. The texts are as JSON writes them."""
    if not texts:
        return values
    pattern = rf"({'|'.join(map(re.escape, texts))})(?!\w)"
    changed: dict[str, Any] = json.loads(re.sub(pattern, lambda m: texts[m[0]], json.dumps(values)))
    return changed
