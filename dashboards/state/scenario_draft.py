"""The scenario of one run of any model, as a form."""

from collections.abc import Iterator
from functools import cached_property, partial
from typing import Any

from pokerlab.abm import Game
from pokerlab.abm.engine import MatchSetup
from pokerlab.abm.models.population import shares_of
from pokerlab.abm.models.registry import DEFAULT_MODEL, MODELS, runs_of
from pokerlab.abm.models.roster import Roster
from pokerlab.abm.models.runs import Runs
from pokerlab.abm.values.errors import InputError, unknown
from pokerlab.abm.values.reading import Seed, checked, word
from pokerlab.dashboards.state.drafts import Beside, Control, Values, put
from pokerlab.dashboards.state.fields import (
    SHARE,
    field_control,
    label_of,
    seed_control,
    spelled_out,
)
from pokerlab.dashboards.state.library import Library, free_name, values_of
from pokerlab.dashboards.state.match_form import MatchDraft, MatchForm
from pokerlab.scenarios.experiment import keys
from pokerlab.scenarios.experiment.scenario import Scenario, storable

MOST_PLAYERS_SHOWN = 2**16
MAX_KINDS_SHOWN = 20
EDITED = "my own"  # in the list of scenarios, once the settings are none of them

_PLAIN_KEYS = ("players", "stack", "hands_per_level")  # that a model of any population may change


class ScenarioDraft(MatchDraft[Runs]):
    """Holds the form of one run of a model.

    `values` has a scenario's keys, with the full path of each file that they name.

    The controls come from the model's set-up, so a new model needs nothing here. If its `Runs` have
    a `roster`, it gets those of a match and a share for each kind.
    """

    def __init__(self, library: Library, first: str) -> None:
        """Starts as the scenario called `first`, and keeps to that scenario's model."""
        self.library, self.model = library, library.scenarios[first].model
        super().__init__({"seed": 1} | self.presets[first])

    @property
    def seed(self) -> int:
        seed: int = checked("seed", self.values["seed"], Seed)
        return seed

    @property
    def roster(self) -> Roster | None:
        """Returns the field's kinds, or None for a model that has no shares of kinds."""
        has_shares = self.checked.takes_other_keys and "population" in self.values
        return getattr(self.checked, "roster", None) if has_shares else None

    @property
    def arguments(self) -> Values:
        """Returns the arguments of the Mesa model, with its reporters and its seed."""
        return self.checked.arguments(self._settings(self.values)) | {
            "reporters": self.values.get("reporters"),
            "rng": self.seed,
        }

    def scenario(self) -> Scenario:
        """Returns the scenario for which `pokerlab run` plays the same run as the page."""
        return Scenario(self.values | self._settings(self.values) | {"tournaments": 1})

    @cached_property
    def presets(self) -> dict[str, Values]:
        """Returns each scenario's values, at a built-in sweep's middle and a user's first point."""
        built_in = self.library.built_in
        return {
            name: point_values(_middle_of(each) if name in built_in else each, 0)
            for name, each in self.library.scenarios.items()
            if each.model == self.model
        }

    def completed(self, given: Values) -> Values:
        """Fills in an address's values, which may start from a scenario by name."""
        values = {"seed": 1} | ({} if self.model == DEFAULT_MODEL else {"model": self.model})
        if "scenario" in given:
            if (name := str(given["scenario"])) not in self.presets:
                raise unknown("scenario", name, self.presets)
            changes = keys.flattened({k: v for k, v in given.items() if k != "scenario"})
            return keys.with_values(values | self.presets[name], changes)
        return with_population(keys.tidy(values | given))

    def check(self, values: Values) -> Runs:
        checked("seed", values["seed"], Seed)
        if values.get("model", DEFAULT_MODEL) != self.model:
            raise InputError(f"This view plays the model {self.model}, not {values['model']}.")
        return runs_for(self.model, self._settings(values), values.get("reporters"))

    def make_controls(self) -> Iterator[Control]:
        yield self._scenario_control()
        setup, roster = self.checked.setup, self.roster
        fields, arguments = type(setup).model_fields, self.checked.own_arguments
        own = [name for name in fields if name not in MatchSetup.model_fields]
        for name, value in arguments.items():
            is_plain = isinstance(value, str | int | float | list | tuple | None)
            if is_plain and name not in (fields if roster else ["population"]):
                hint = "An argument of your model"
                yield Control(name, label_of(name), value, put(name), hint, can_vary=True)
        if roster is None:
            if not self.checked.takes_other_keys:
                fields = {}
            elif self.values.get("model", DEFAULT_MODEL) not in MODELS:
                fields = {name: fields[name] for name in _PLAIN_KEYS if name in fields}
            yield from (self._field_control(name) for name in fields if name not in arguments)
            yield seed_control(self.seed)
            return
        match = self.match_form(roster, list(roster.setup.population))
        yield match.game(self.enter_game)
        yield field_control(setup, "players")
        yield from self._mix_controls(match, roster)
        yield from match.terms()
        rest = [name for name in own if name not in ("players", "population", "mirror")]
        yield from (field_control(setup, name) for name in rest)
        yield seed_control(self.seed)
        if "mirror" in fields:
            yield field_control(setup, "mirror", "Matches")
        yield from match.more()

    def enter_game(self, values: Values, game: type[Game]) -> None:
        agents = self.library.agents(game)
        names = [game.skilled_agent, "random"] if game.skilled_agent else list(agents)[:2]
        if not names:
            raise InputError(f"No agent plays {game.name()}. Name their file with the game's.")
        values["agents"] = {name: {"use": agents[name]} for name in names if agents[name] != name}
        values["population"] = dict.fromkeys(names, 0.25) | {names[-1]: "rest"}

    def leave(self, match: MatchForm, spec: str, values: Values) -> None:
        match.forget(values, spec)
        population = values["population"]
        del population[spec]
        if "rest" not in map(word, population.values()):
            population[list(population)[-1]] = "rest"

    def _settings(self, values: Values) -> Values:
        """Returns the model's keys, with its own defaults where a sweep would have others."""
        settings = {k: v for k, v in values.items() if k not in ("model", "seed", "reporters")}
        runs = runs_of(self.model)
        usual = {name: runs.setup_class.model_fields[name].default for name in runs.sweep_defaults}
        return usual | settings

    def _scenario_control(self) -> Control:
        def load(values: Values, name: str) -> None:
            if name != EDITED:
                seed = values["seed"]
                values.clear()
                values.update({"seed": seed} | self.presets[name])

        own = {"seed": self.values["seed"]}
        alike = [name for name, each in self.presets.items() if own | each == self.values]
        # A point of one scenario's sweep may be another scenario.
        name = min(alike, key=lambda name: bool(self.library.scenarios[name].sweep), default=EDITED)
        about = self.library.scenarios[name].description if name in self.presets else ""
        choices = {each: each for each in (*self.presets, name)}
        return Control("scenario", "Scenario", name, load, about or "Where to start", choices)

    def _field_control(self, name: str) -> Control:
        control = field_control(self.checked.setup, name)
        if name == "population":
            control.value = [f"{each}={share}" for each, share in control.value.items()]
            control.read = lambda text: keys.tidy({name: spelled_out(text)})[name]
            control.can_vary = False
        return control

    def _mix_controls(self, match: MatchForm, roster: Roster) -> Iterator[Control]:
        for spec, kind in match.entrants.items():
            share, hint = roster.setup.population[spec], 'A share from 0 to 1, or "rest"'
            control = Control(f"population.{spec}", kind.label, share, partial(_share, spec), hint)
            control.kind, control.can_vary = kind.label, True
            control.span = SHARE if len(match.entrants) > 1 else None
            if len(match.entrants) > 1:
                leave = partial(self.leave, match, spec)
                control.beside = Beside(f"Remove {kind.label}", "close", leave)
            yield control
        choices = {"choose…": None} | {name: name for name in match.agents}
        yield Control("add", "Add a kind", None, partial(_enter, match, roster), "", choices)


def runs_for(model: str, settings: Values, reporters: Any) -> Runs:
    """Checks the settings of one point, and refuses those that are too large for the page."""
    runs = runs_of(model)(settings, reporters)
    if roster := getattr(runs, "roster", None):
        check_size(roster.setup.players, len(roster.entrants))
    return runs


def check_size(players: int, kinds: int) -> None:
    if players > MOST_PLAYERS_SHOWN:
        raise InputError(
            f"players = {players}: the dashboard shows at most {MOST_PLAYERS_SHOWN:,}. "
            "`pokerlab run` plays larger fields."
        )
    if kinds > MAX_KINDS_SHOWN:
        raise InputError(f"The dashboard shows at most {MAX_KINDS_SHOWN} kinds of player.")


def point_values(scenario: Scenario, point: int) -> Values:
    """Returns the values of a form that plays one run at this point of a scenario."""
    located = Scenario(values_of(scenario))
    own = {k: v for k, v in located.values.items() if k in ("model", "reporters", "seed")}
    values: Values = storable(own | located.points[point].settings)
    return with_population(values)


def _middle_of(scenario: Scenario) -> Scenario:
    """Cuts a sweep to its middle point, since at the first often nothing happens, as at rake 0."""
    middle = {key: [each[(len(each) - 1) // 2]] for key, each in scenario.sweep.items()}
    return Scenario(scenario.values | {"sweep": middle}, scenario.folder) if middle else scenario


def with_population(values: Values) -> Values:
    """Spells out a built-in model's default. A user's class may have one of its own."""
    if "population" in values or (model := Scenario(values).model) not in MODELS:
        return values
    return values | {"population": dict(runs_of(model).population)}


def spell_out_rest(population: Values) -> None:
    """Gives the kind that is the rest its present share as a number."""
    shares = zip(population.items(), shares_of(list(population.items())), strict=True)
    population |= {k: float(exact) for (k, given), exact in shares if word(given) == "rest"}


def make_room(population: Values, spec: str) -> None:
    """Makes another kind the rest, so that this kind's share is free to change."""
    others = [each for each in population if each != spec]
    if others and not any(word(population[each]) == "rest" for each in others):
        population[others[-1]] = "rest"


def _share(spec: str, values: Values, share: Any) -> None:
    """Sets one share, and keeps the sum at 1, so that no edit has to wait for another."""
    population = values["population"]
    if word(share) == "rest":
        spell_out_rest(population)
    population[spec] = share
    try:
        shares_of(list(population.items()))
    except InputError:
        make_room(population, spec)


def _enter(match: MatchForm, roster: Roster, values: Values, name: str | None) -> None:
    """Adds a kind. One that is there already comes under a new label, for other parameters."""
    if name is None:
        return
    label = free_name(name, [kind.label for kind in match.entrants.values()])
    if label != match.agents[name]:
        values.setdefault("agents", {})[label] = {"use": match.agents[name]}
    if label == name:
        match.recall(values, name)
    counts = dict(zip(values["population"].values(), roster.counts, strict=False))
    has_room = counts.get("rest", 0) > 0.1 * roster.setup.players + 1
    values["population"][label] = 0.1 if has_room else 0
