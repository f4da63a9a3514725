"""Plays the runs of a sweep for any model that is built on `PlayerModel`."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, ClassVar, Self

import numpy as np

from pokerlab.abm.compiling.functions import NotCompiled
from pokerlab.abm.compiling.inspection import is_built_in, members_of
from pokerlab.abm.engine.comparison import interpreted_code
from pokerlab.abm.engine.compiled.deciders import compile_decider
from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.engine.referee import Referee
from pokerlab.abm.kinds import catalogue
from pokerlab.abm.kinds.games import GAMES, game_class
from pokerlab.abm.kinds.kind import Kind
from pokerlab.abm.kinds.parameters import parameters_of
from pokerlab.abm.models.base.prepared import Prepared, reusing
from pokerlab.abm.models.base.referees import Referees
from pokerlab.abm.models.interrupts import interrupting_at_once
from pokerlab.abm.models.roster import FieldSetup, Roster
from pokerlab.abm.models.runs import Row, Runs, defaults_of
from pokerlab.abm.rules.moods import OWN_KIND
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import key, known_keys


class FieldRuns(Runs):
    """One point of a sweep of a `PlayerModel`. A row is the model's columns at its last step.

    For a model on `PlayerModel`, a subclass need only give `model` and `setup_class`.
    """

    population = FieldSetup.model_fields["population"].default
    tallies: ClassVar[Sequence[str]] = ("step", "hands")

    setup: FieldSetup
    setup_class: ClassVar[type[FieldSetup]] = FieldSetup
    has_champion: ClassVar[bool] = True
    _in_python: dict[Any, str] | None = None  # the code that must run as Python, and why

    def _set_up(self, other_keys: Sequence[str]) -> None:
        _refuse_unknown_keys(self._settings, self.setup_class, other_keys)
        self._take(Roster(self.setup_class(**self.arguments(self._settings))))

    @classmethod
    def of(cls, model: Any) -> Self:
        runs = super().of(model)
        runs._take(model._field.roster)
        return runs

    def _take(self, roster: Roster) -> None:
        self.setup, self.roster = roster.setup, roster
        self.kinds: Sequence[str] = roster.labels if self.has_champion else ()

    @classmethod
    def join(cls, points: Sequence[Self]) -> None:
        """Finds the code that must run as Python once, for all the points together."""
        in_python = interpreted_code([runs.roster for runs in points])
        for runs in points:
            runs._in_python = in_python

    @cached_property
    def _referees(self) -> Referees:
        return Referees(self.roster, self._in_python)

    @property
    def _referee(self) -> Referee:
        return self._referees.heads_up()

    @cached_property
    def needs_mesa(self) -> bool:
        """Whether each run needs a Mesa model, because users' code may read it.

        A reporter may, and so may a class that has a `step` or runs as Python.
        """
        return bool(self.reporters) or any(
            "step" in members_of(kind.agent) or isinstance(compile_decider(kind), NotCompiled)
            for kind in self.roster.kinds
            if isinstance(kind.agent, type)
        )

    @property
    def is_interactive(self) -> bool:
        return self._referees.is_interactive

    @property
    def _has_doubtful_traits(self) -> bool:
        kinds = (self.roster.rule, *self.roster.kinds)
        return not all(trait.is_checked for kind in kinds for trait in kind.traits.values())

    @property
    def is_compiled(self) -> bool:
        """Whether all its hands are played compiled."""
        return self._referee.is_compiled

    def compile(self) -> bool:
        """Compiles the hands. Returns False, since the model runs as Python between them."""
        _ = self._referee
        return False

    def check(self, seeds: Iterable[int]) -> None:
        waiting = iter(seeds)
        while self._has_doubtful_traits and (some := list(islice(waiting, self.batch))):
            states, kinds = PlayerStates(some, players=self.setup.players), self.roster.seated(some)
            for own in self.roster.entrants:
                states.check_traits(self.roster, own, np.flatnonzero(kinds == own))

    def notices(self) -> list[str]:
        return [
            f"A share of {label} is too small for the field, and comes to no player."
            for label in self.roster.rounded_away
        ]

    def played(self, seed: int) -> Any:
        """Returns the Mesa model of one run, at its end."""
        with reusing(Prepared(self._referees)):
            model = resolve_name(self.model)(rng=seed)
        with interrupting_at_once():
            model.run_model()
        return model

    def describe(self) -> dict[str, object]:
        roster, setup, labels = self.roster, self.setup, self.roster.labels
        apart = {"game", "agents", "population", "tilt", "tilt_into"}
        values = {"game": roster.game.name(), **dict(roster.game)}
        values |= {name: value for name, value in setup if name not in apart}
        values["tilt"] = _described(roster.rule) if roster.has_own_rule else setup.tilt
        into = [None if kind == OWN_KIND else labels[kind] for kind in roster.terms.mood_kinds[1:]]
        values["tilt_into"] = into if len(into) > 1 else into[0]
        values["agents"] = {kind.label: _described(kind) for kind in roster.kinds}
        values["head_counts"] = list(zip(labels, roster.counts, strict=True))
        return values

    def defaults(self) -> dict[str, object]:
        agents = {
            kind.label: {name: each.default for name, each in parameters_of(kind.agent).items()}
            for kind in self.roster.kinds
            if is_built_in(kind.agent)
        }
        return super().defaults() | defaults_of(type(self.roster.game)) | {"agents": agents}

    def _play_model(self, seed: int) -> tuple[Any, Row]:
        model = self.played(seed)
        return model, self.row_of(model)


def _refuse_unknown_keys(
    settings: Mapping[str, Any], setup: type[FieldSetup], other_keys: Sequence[str]
) -> None:
    """Raises for an unknown key, and suggests a scenario's key or an agent's parameter too."""
    setup.refuse_other_models_keys(settings)
    game = game_class(settings.get("game", "holdem"))
    known = [*setup.model_fields, *game.model_fields, *other_keys]
    agents = [*catalogue.names(), *settings.get("agents", {})]
    for name in settings.get("population", {}):
        if key(name) in known and key(name) not in map(key, agents):
            raise InputError(f"{name} is a key, not an agent. Move it above [population].")
    unknown_keys = {name: None for name in settings if name not in known}
    if not unknown_keys:
        return
    for agent in ("rational", "random"):
        if meant := set(unknown_keys) & set(parameters_of(catalogue.agents_named(agent)[0])):
            name = min(meant)
            raise InputError(f"Unknown key {name!r}. Did you mean 'agents.{agent}.{name}'?")
    # The set-up has its own message for the key of another game.
    of_games = [name for other in GAMES for name in game_class(other).model_fields]
    known_keys(unknown_keys, [*known, *of_games, "rational_density"])


def _described(kind: Kind) -> dict[str, object]:
    """Returns a kind as a manifest stores it.

    A user's agent has its file's name, since two files may have agents of one name.
    """
    file = getattr(sys.modules.get(kind.agent.__module__), "__file__", None)
    home = f"{Path(file).name}:" if file and not is_built_in(kind.agent) else ""
    trained = {"memory": kind.start.digest} if kind.start else {}
    return {"use": home + kind.agent.__name__, **kind.parameters, **trained}
