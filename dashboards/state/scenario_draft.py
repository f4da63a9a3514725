"""The scenario of one tournament, as a form."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from pokerlab.abm.engine import BLINDS, new_seed
from pokerlab.abm.kinds.files import FILE_NAME
from pokerlab.abm.kinds.games import game_class
from pokerlab.abm.kinds.kind import Kind
from pokerlab.abm.models.tournament.setup import Roster, TournamentSetup
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import Seed, checked, word
from pokerlab.dashboards.state.drafts import (
    Control,
    Draft,
    Values,
    as_text,
    field_control,
    parameter_controls,
    put,
)
from pokerlab.dashboards.state.library import Library, free_name
from pokerlab.scenarios.experiment.results import Results
from pokerlab.scenarios.experiment.scenario import ExperimentSetup, Scenario

MAX_PLAYERS = 2**16
MAX_KINDS = 20

_OWN_CONTROLS = {"game", "players", "population", "stack", "blinds", "tilt", "agents"}


class ScenarioDraft(Draft[Roster]):
    """`values` has a scenario's keys, with the full path of each file that they name."""

    def __init__(self, library: Library, name: str) -> None:
        self.library = library
        super().__init__(self.values_of(name, seed=1))

    @property
    def seed(self) -> int:
        seed: int = checked("seed", self.values["seed"], Seed)
        return seed

    @property
    def settings(self) -> Values:
        """Keyword arguments for the model, but for its reporters and seed."""
        return _settings(self.values)

    def scenario(self) -> Scenario:
        """`pokerlab run` plays this as the very tournament that the page does."""
        values = {name: value for name, value in self.values.items() if name != "name"}
        return Scenario(values | {"tournaments": 1, "mirror": self.checked.setup.mirror})

    def draw_seed(self) -> None:
        self.edit("seed", str(new_seed() % 10**6))

    def remove(self, label: str) -> None:
        values = self.values | {"population": dict(self.values["population"])}
        self.leave(values, label)
        self.replace(values)

    def values_of(self, name: str, seed: int) -> Values:
        return point_values(self.library.scenarios[name], 0, seed, name)

    def scenario_names(self) -> list[str]:
        """Of a user's own sweep, the first point is played."""
        return [
            name
            for name, each in self.library.scenarios.items()
            if each.model == "tournament" and not (each.sweep and name in self.library.built_in)
        ]

    def check(self, values: Values) -> Roster:
        checked("seed", values["seed"], Seed)
        setup = TournamentSetup(**_settings(values))
        check_size(setup.players, len(setup.population))
        return Roster(setup)

    def make_controls(self) -> Iterator[Control]:
        setup, name = self.checked.setup, self.values["name"]
        names = {each: each for each in (*self.scenario_names(), name)}
        yield Control("scenario", "Scenario", name, self._load, "Where the settings start", names)
        game = self.values.get("game", "holdem")
        games = _including(self.library.games, game, setup.game.name())
        yield Control("game", "Game", game, self.change_game, "", games)
        yield field_control(setup, "players")
        yield from self.mix_controls()
        yield field_control(setup, "stack")
        levels = next((name for name, each in BLINDS.items() if each == setup.blinds), "my levels")
        schedules = {name: name for name in BLINDS} | {levels: setup.blinds}
        hint = "Your own levels go under More settings"
        yield Control("blinds", "Blinds", setup.blinds, put("blinds"), hint, schedules)
        yield self._tilt_control()
        yield Control("seed", "Seed", self.seed, put("seed"), "The same seed plays the same cards")
        yield from self._more_controls()

    def mix_controls(self) -> Iterator[Control]:
        for spec, kind in self._entrants():
            share, hint = self.values["population"][spec], 'A share from 0 to 1, or "rest"'
            write, label = put("population", spec), kind.label
            yield Control(f"population.{label}", label, share, write, hint, kind=label)
        agents = self.library.agents(type(self.checked.game))
        choices = {"choose…": None} | {name: name for name in agents}
        yield Control("add", "Add a kind", None, self.enter, "", choices)

    def enter(self, values: Values, name: str | None) -> None:
        """A kind that is there already comes again under a new label, to take other parameters."""
        if name is None:
            return
        spec = self.library.agents(type(self.checked.game))[name]
        label = free_name(name, [kind.label for _, kind in self._entrants()])
        if label != spec:
            values.setdefault("agents", {})[label] = {"use": spec}
        counts = dict(zip(values["population"].values(), self.checked.counts, strict=False))
        has_room = counts.get("rest", 0) > 0.1 * self.checked.setup.players + 1
        values["population"][label] = 0.1 if has_room else 0

    def leave(self, values: Values, label: str) -> None:
        population = values["population"]
        if len(population) == 1:
            raise InputError(f"{label} is the only kind. Add another before you remove it.")
        for spec in [spec for spec, kind in self._entrants() if kind.label == label]:
            del population[spec]
        if "rest" not in map(word, population.values()):
            population[list(population)[-1]] = "rest"

    def change_game(self, values: Values, spec: str) -> None:
        """The agents, and the parameters of the last game, do not carry over."""
        game = game_class(spec)
        of_last_game = type(self.checked.game).model_fields
        for name in (*of_last_game, "agents", "reporters", "tilt_into", "tilt_kinds"):
            values.pop(name, None)
        agents = self.library.agents(game)
        names = [game.skilled_agent, "random"] if game.skilled_agent else list(agents)[:2]
        if not names:
            raise InputError(f"No agent plays {game.name()}. Name their file with the game's.")
        values["game"] = spec
        values["agents"] = {name: {"use": agents[name]} for name in names if agents[name] != name}
        values["population"] = dict.fromkeys(names, 0.25) | {names[-1]: "rest"}
        if "random" not in agents:
            values["tilt"] = False

    def _entrants(self) -> list[tuple[str, Kind]]:
        kinds = [self.checked.kinds[entrant] for entrant in self.checked.entrants]
        return list(zip(self.checked.setup.population, kinds, strict=True))

    def _load(self, values: Values, name: str) -> None:
        if name in self.library.scenarios:
            values.clear()
            values.update(self.values_of(name, self.seed))

    def _tilt_control(self) -> Control:
        tilt, rule = self.checked.setup.tilt, self.checked.rule
        choices = _including({"off": False, "on": True} | self.library.rules, tilt, rule.label)
        hint = "After heavy losses against a random player, a player may turn random too"
        return Control("tilt", "Tilt", tilt, put("tilt"), hint, choices if len(choices) > 2 else {})

    def _more_controls(self) -> Iterator[Control]:
        roster, setup = self.checked, self.checked.setup
        hint = "The blinds, level by level. The last lasts for ever"
        yield Control("levels", "Levels", setup.blinds, put("blinds"), hint, group="Matches")
        names = [name for name in TournamentSetup.model_fields if name not in _OWN_CONTROLS]
        for name in sorted(names, key=lambda name: name.startswith("tilt_")):
            control = field_control(setup, name, "Tilt" if name.startswith("tilt_") else "Matches")
            if name == "tilt_kinds":
                control.value = control.value or "all"
            elif name == "tilt_into":
                entered = {kind.label: spec for spec, kind in self._entrants()}
                agents = {"default": None} | self.library.agents(type(roster.game)) | entered
                control.choices = _including(agents, control.value, roster.labels[-1])
            yield control
        if roster.has_own_rule:
            yield from parameter_controls(roster.rule, self._set_rule_parameter, "Tilt")
        for name in type(roster.game).model_fields:
            yield field_control(roster.game, name, roster.game.name())
        for spec, kind in self._entrants():
            yield from parameter_controls(kind, partial(_set_parameter, spec, kind), kind.label)

    def _set_rule_parameter(self, name: str, values: Values, value: Any) -> None:
        if found := FILE_NAME.fullmatch(str(values["tilt"])):
            parameters = self.checked.rule.parameters | {name: value}
            written = ",".join(f"{key}={as_text(each)}" for key, each in parameters.items())
            values["tilt"] = f"{found['file']}:{found['name']}:{written}"


def point_values(scenario: Scenario, point: int, seed: int, name: str) -> Values:
    """A draft's values for one point. The scenario's own seed, if it has one, comes first."""
    default = TournamentSetup.model_fields["population"].default
    values = {"population": dict(default)} | scenario.points[point].settings
    own = {"seed": seed if scenario.seed is None else scenario.seed, "name": name}
    return values | own | ({"reporters": scenario.reporters} if scenario.reporters else {})


def reopened(results: Results, point: int, tournament: int) -> Values:
    """A draft's values for one tournament of some results."""
    settings = results.points[point].settings
    check_size(settings["players"], len(settings["agents"]))
    model = results.reopen(point, tournament)  # It refuses a folder whose files have changed.
    name = f"point {point}, tournament {tournament}"
    values = point_values(results.scenario, point, model.seed, name)
    return values | {"seed": model.seed, "mirror": model.setup.mirror}


def check_size(players: int, kinds: int) -> None:
    if players > MAX_PLAYERS:
        raise InputError(
            f"players = {players}: the dashboard shows at most {MAX_PLAYERS:,}. "
            "`pokerlab run` plays larger fields."
        )
    if kinds > MAX_KINDS:
        raise InputError(f"The dashboard shows at most {MAX_KINDS} kinds of player.")


def _settings(values: Values) -> Values:
    return {
        k: v
        for k, v in values.items()
        if k not in (*ExperimentSetup.model_fields, "name", "matches")
    }


def _including(choices: dict[str, Any], value: Any, name: str) -> dict[str, Any]:
    """A scenario may bring a game, a rule or an agent that no picker has."""
    return choices if value in choices.values() else choices | {free_name(name, choices): value}


def _set_parameter(spec: str, kind: Kind, name: str, values: Values, value: Any) -> None:
    agents = values.setdefault("agents", {})
    label = next((known for known in agents if known.lower() == spec.lower()), spec)
    if label not in agents and ":" in spec:  # `cutoff:2` would no longer be its true name.
        label = free_name(kind.agent.__name__, [*agents, *values["population"]])
        agents[label] = {"use": spec}
        shares = values["population"].items()
        values["population"] = {label if each == spec else each: share for each, share in shares}
    entry = agents.get(label, {})
    agents[label] = (entry if isinstance(entry, dict) else {"use": entry}) | {name: value}
