"""Tournaments in a sweep."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from pokerlab.abm.compiling.functions import NotCompiled
from pokerlab.abm.compiling.inspection import is_built_in, members_of
from pokerlab.abm.engine.comparison import interpreted_code
from pokerlab.abm.engine.compiled.deciders import compile_decider
from pokerlab.abm.engine.compiled.matches import Reasons
from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.engine.referee import Referee
from pokerlab.abm.kinds import catalogue
from pokerlab.abm.kinds.games import GAMES, game_class
from pokerlab.abm.kinds.kind import Kind
from pokerlab.abm.kinds.parameters import parameters_of
from pokerlab.abm.models.runs import CHAMPION_COLUMNS, Columns, Row, Runs, defaults_of
from pokerlab.abm.models.tournament.bracket import TALLY, Bracket
from pokerlab.abm.models.tournament.setup import Roster, TournamentSetup
from pokerlab.abm.values.arrays import Ints
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import key, known_keys

if TYPE_CHECKING:
    from pokerlab.abm.models.seeded import SeededModel

_PLAYERS_IN_A_BATCH = 2**17  # Enough to hide Python's share, and small enough for the cache.


class TournamentRuns(Runs):
    """On arrays alone, unless a player or a reporter needs the Mesa model."""

    model = "pokerlab.abm.models.tournament.model:Tournament"
    noun = "tournament"
    population = TournamentSetup.model_fields["population"].default
    sweep_defaults: ClassVar = {"mirror": "coin"}
    tallies: ClassVar[Sequence[str]] = TALLY.names or ()
    columns: ClassVar[Sequence[str]] = (*CHAMPION_COLUMNS, "transitions", *tallies)

    setup: TournamentSetup
    setup_class: ClassVar[type[TournamentSetup]] = TournamentSetup
    _sampled: Reasons | None = None  # of a sample of hands that the whole sweep shares

    def _set_up(self, other_keys: Sequence[str]) -> None:
        _refuse_unknown_keys(self._settings, self.setup_class, other_keys)
        self.setup = self.setup_class(**self.arguments(self._settings))
        self.roster = Roster(self.setup)
        self.kinds: Sequence[str] = self.roster.labels

    @classmethod
    def join(cls, points: Sequence[Self]) -> None:
        """One sample of hands serves them all."""
        sampled = interpreted_code([runs.roster for runs in points])
        for runs in points:
            runs._sampled = sampled

    @cached_property
    def _referee(self) -> Referee:
        return Referee(self.roster, sampled=self._sampled)

    @cached_property
    def needs_mesa(self) -> bool:
        """A class that runs as Python, or has a `step`, may look at its model."""
        return bool(self.reporters) or any(
            "step" in members_of(kind.agent) or isinstance(compile_decider(kind), NotCompiled)
            for kind in self.roster.kinds
            if isinstance(kind.agent, type)
        )

    @property
    def batch(self) -> int:
        most = min(_PLAYERS_IN_A_BATCH, self._referee.players_at_once)
        return max(1, (2**9 if self.needs_mesa else most) // self.setup.players)

    @property
    def is_interactive(self) -> bool:
        return self._referee.is_interactive

    def compile(self) -> bool:
        return self._referee.is_compiled and not self.needs_mesa

    @property
    def _has_doubtful_traits(self) -> bool:
        kinds = (self.roster.rule, *self.roster.kinds)
        return not all(trait.is_checked for kind in kinds for trait in kind.traits.values())

    def check(self, seeds: Iterable[int]) -> None:
        if self._has_doubtful_traits:
            waiting = iter(seeds)
            while some := list(islice(waiting, self.batch)):
                Bracket(self.roster, some).check_traits(
                    PlayerStates(some, players=self.setup.players)
                )

    def __call__(self, seeds: Sequence[int]) -> Columns:
        if self.needs_mesa:
            return super().__call__(seeds)
        bracket = Bracket(self.roster, seeds)
        bracket.run(self._referee)
        return self._outcome(bracket, bracket.own_kinds)

    def notices(self) -> list[str]:
        roster = self.roster
        found = [
            f"A share of {label} is too small for the field, and comes to no player."
            for label in roster.rounded_away
        ]
        has_coins = any(map(roster.is_coin, roster.entrants))
        if self.reporters and has_coins and "mirror" not in self._settings:
            found.append(
                "A match between two of one kind is a coin toss here, so reporters find no hands "
                'in it. Set mirror = "play" to play those too.'
            )
        return found

    def describe(self) -> dict[str, object]:
        roster, setup, labels = self.roster, self.setup, self.roster.labels
        apart = {"game", "agents", "population", "tilt", "tilt_into"}
        values = {"game": roster.game.name(), **dict(roster.game)}
        values |= {name: value for name, value in setup if name not in apart}
        values["tilt"] = _described(roster.rule) if roster.has_own_rule else setup.tilt
        values["tilt_into"] = labels[roster.terms.tilt_into] if setup.tilt else None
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

    def _play_model(self, seed: int) -> tuple["SeededModel", Row]:
        model = resolve_name(self.model)._of(self.roster, seed)
        model.run_model()
        outcome = self._outcome(model.scheduler.bracket, model.scheduler.starting_kinds[None])
        return model, {name: column[0] for name, column in outcome.items()}

    def _outcome(self, bracket: Bracket, starting_kinds: Ints) -> Columns:
        labels = np.array(self.kinds)
        entered_as = np.take_along_axis(starting_kinds, bracket.survivors, axis=1)[:, 0]
        columns = {
            "champion_kind": labels[bracket.champion_kinds],
            "champion_starting_kind": labels[entered_as],
            "transitions": bracket.transitions,
        }
        return columns | {name: bracket.tally[name] for name in self.tallies}


def _refuse_unknown_keys(
    settings: Mapping[str, Any], setup: type[TournamentSetup], other_keys: Sequence[str]
) -> None:
    """Here, where the nearest name may be a scenario's own key or an agent's parameter."""
    game = game_class(settings.get("game", "holdem"))
    known = [*setup.model_fields, *game.model_fields, *other_keys]
    agents = [*catalogue.names(), *settings.get("agents", {})]
    for name in settings.get("population", {}):
        if key(name) in known and key(name) not in map(key, agents):
            raise InputError(f"{name} is a key, not an agent. Move it above [population].")
    strangers = {name: None for name in settings if name not in known}
    if not strangers:
        return
    for agent in ("rational", "random"):
        if meant := set(strangers) & set(parameters_of(catalogue.agents_named(agent)[0])):
            name = min(meant)
            raise InputError(f"Unknown key {name!r}. Did you mean 'agents.{agent}.{name}'?")
    # The set-up has its own message for the key of another game.
    of_games = [name for other in GAMES for name in game_class(other).model_fields]
    known_keys(strangers, [*known, *of_games, "rational_density"])


def _described(kind: Kind) -> dict[str, object]:
    """With the name of a user's file, since two files may have agents of one name."""
    file = getattr(sys.modules.get(kind.agent.__module__), "__file__", None)
    home = f"{Path(file).name}:" if file and not is_built_in(kind.agent) else ""
    trained = {"memory": kind.start.digest} if kind.start else {}
    return {"use": home + kind.agent.__name__, **kind.parameters, **trained}
