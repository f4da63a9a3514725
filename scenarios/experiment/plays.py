"""One point of a sweep, checked and ready to play: a row of results for each seed."""

import math
import numbers
import sys
from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pokerlab import abm
from pokerlab.abm.engine.interrupt import checkpoint
from pokerlab.abm.engine.referee import Referee, engine_key
from pokerlab.abm.errors import AgentError, InputError
from pokerlab.abm.kinds import catalogue
from pokerlab.abm.kinds.kind import Kind
from pokerlab.abm.kinds.marks import is_built_in
from pokerlab.abm.kinds.parameters import parameters_of
from pokerlab.abm.reporters import Reporter, read_reporters
from pokerlab.abm.settings import key, known_keys
from pokerlab.abm.setups import GAMES, TournamentSetup, game_class
from pokerlab.abm.tournament.bracket import TALLY, Bracket, Field
from pokerlab.scenarios.experiment.scenario import Plan, Point, Scenario

Columns = dict[str, Any]

_TALLIES = TALLY.names or ()
_PLAYERS_IN_A_BATCH = 2**17  # Enough to hide Python's share, and small enough for the cache.


class TournamentPlay:
    """On arrays alone, unless a player remembers or a reporter wants the Mesa model."""

    def __init__(self, scenario: Scenario, point: Point) -> None:
        _refuse_unknown_keys(point.settings)
        self.field = field = Field(TournamentSetup(**scenario.arguments_at(point)))
        self.kinds = field.labels
        taken = ["point", "tournament", "seed", "champion_kind", "transitions", *_TALLIES]
        self.reporters = read_reporters(scenario.reporters, [*taken, *point.parameters])
        self.needs_mesa = bool(self.reporters) or any(kind.remembers for kind in field.kinds)
        players = field.setup.players
        self.batch = max(1, 2**9 // players if self.needs_mesa else _PLAYERS_IN_A_BATCH // players)
        # About a third of a field's matches are between two kinds, and so are played.
        self.matches = 0 if self.needs_mesa else scenario.tournaments * players // 3
        self.matches_of_engine = self.matches

    @cached_property
    def _referee(self) -> Referee:
        return Referee(self.field, self.matches_of_engine)

    def __getstate__(self) -> dict[str, Any]:
        """A referee stays in its process."""
        return {name: value for name, value in vars(self).items() if name != "_referee"}

    def compile(self) -> bool:
        """Compiles what it can, and says whether that was everything."""
        return self._referee.is_compiled and not self.needs_mesa

    def __call__(self, seeds: Sequence[int]) -> Columns:
        if self.needs_mesa:
            return _columns([self._play_model(seed) for seed in seeds])
        bracket = Bracket(self.field, self._referee, seeds)
        bracket.run()
        return self._outcome(bracket)

    def describe(self) -> dict[str, Any]:
        """All that decides the results, in one spelling."""
        field, setup = self.field, self.field.setup
        apart = {"game", "agents", "population", "tilt", "tilt_into"}
        values = {"game": field.game.name(), **dict(field.game)}
        values |= {name: value for name, value in setup if name not in apart}
        values["tilt"] = _described(field.rule) if field.has_own_rule else setup.tilt
        values["tilt_into"] = self.kinds[field.terms.tilt_into] if setup.tilt else None
        values["agents"] = {kind.label: _described(kind) for kind in field.kinds}
        values["head_counts"] = list(zip(self.kinds, field.counts, strict=True))
        return values

    def _play_model(self, seed: int) -> dict[str, Any]:
        model = abm.Tournament._of(self.field, seed)
        model.run_model()
        outcome = {
            name: column[0] for name, column in self._outcome(model.scheduler.bracket).items()
        }
        return outcome | _reported(self.reporters, model)

    def _outcome(self, bracket: Bracket) -> Columns:
        champions = np.array(self.kinds)[bracket.champion_kinds]
        columns = {"champion_kind": champions, "transitions": bracket.transitions}
        return columns | {name: bracket.tally[name] for name in _TALLIES}


class EvolutionPlay:
    """A row is the model's own columns at its last step."""

    batch = 1

    def __init__(self, scenario: Scenario, point: Point) -> None:
        from pokerlab.abm.evolution.setup import EvolutionSetup

        if game_class(point.settings.get("game", "simplest")) is not abm.simplest.Simplest:
            raise InputError('game: the model "evolution" plays only "simplest".')
        settings = scenario.arguments_at(point)
        known_keys(settings, [*EvolutionSetup.model_fields, *Plan.model_fields])
        self.settings, self.setup = settings, EvolutionSetup(**settings)
        self.kinds: list[str] = []
        taken = ["point", "tournament", "seed", *point.parameters]
        self.reporters = read_reporters(scenario.reporters, taken)

    def compile(self) -> bool:
        return False

    def __call__(self, seeds: Sequence[int]) -> Columns:
        return _columns([self._play_model(seed) for seed in seeds])

    def describe(self) -> dict[str, Any]:
        return dict(self.setup)

    def _play_model(self, seed: int) -> dict[str, Any]:
        model = abm.Evolution(rng=seed, **self.settings)
        while model.running:
            checkpoint()
            model.step()
        last = {name: values[-1] for name, values in model.datacollector.model_vars.items()}
        for name in set(self.reporters) & set(last):
            raise InputError(f"There is already a column {name!r}. Give the reporter another name.")
        return last | _reported(self.reporters, model)


Play = TournamentPlay | EvolutionPlay


def plays_of(scenario: Scenario) -> Sequence[Play]:
    """One for each point. Those that can share an engine make one long run together."""
    if scenario.model == "evolution":
        return [EvolutionPlay(scenario, point) for point in scenario.points]
    plays = [TournamentPlay(scenario, point) for point in scenario.points]
    by_engine: dict[Hashable, list[TournamentPlay]] = defaultdict(list)
    for play in plays:
        by_engine[engine_key(play.field)].append(play)
    for sharing in by_engine.values():
        matches = sum(play.matches for play in sharing)
        for play in sharing:
            play.matches_of_engine = matches
    return plays


def _refuse_unknown_keys(settings: dict[str, Any]) -> None:
    """Here, where the nearest name may be a scenario's own key or an agent's parameter."""
    game = game_class(settings.get("game", "holdem"))
    known = [*TournamentSetup.model_fields, *game.model_fields, *Plan.model_fields]
    agents = [*catalogue.names(), *settings.get("agents", {})]
    for name in settings.get("population", {}):
        if key(name) in known and key(name) not in map(key, agents):
            raise InputError(f"{name} is a key, not an agent. Move it above [population].")
    strangers = {name: None for name in settings if name not in known}
    if not strangers:
        return
    for agent in ("rational", "random"):
        for name in set(strangers) & set(parameters_of(catalogue.agents_named(agent)[0])):
            raise InputError(f"Unknown key {name!r}. Did you mean 'agents.{agent}.{name}'?")
    # The set-up has its own message for the key of another game.
    of_games = [name for other in GAMES for name in game_class(other).model_fields]
    known_keys(strangers, [*known, *of_games, "rational_density"])


def _described(kind: Kind) -> dict[str, Any]:
    """With the name of a user's file, since two files may have agents of one name."""
    file = getattr(sys.modules.get(kind.agent.__module__), "__file__", None)
    home = f"{Path(file).name}:" if file and not is_built_in(kind.agent) else ""
    return {"use": home + kind.agent.__name__, **kind.parameters}


def _reported(reporters: dict[str, Reporter], model: Any) -> dict[str, Any]:
    row = {}
    for name, reporter in reporters.items():
        value = reporter(model)
        if not isinstance(value, numbers.Real | np.bool_ | str | None):
            raise AgentError(
                f"The reporter {name} returned a {type(value).__name__}. A column of a sweep can "
                "hold a number, a bool, a text or None."
            )
        is_exotic = not isinstance(value, int | float | str | np.generic)
        row[name] = math.nan if value is None else float(value) if is_exotic else value
    return row


def _columns(rows: list[dict[str, Any]]) -> Columns:
    return {str(name): column.to_numpy() for name, column in pd.DataFrame(rows).items()}
