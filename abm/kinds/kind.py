"""A kind of player: an agent with values for its parameters, under a label."""

import warnings
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from pokerlab.abm.compiling.inspection import (
    describe_failure,
    is_built_in,
    refuse_unseeded_randomness,
)
from pokerlab.abm.compiling.stream import Stream
from pokerlab.abm.kinds import catalogue, files
from pokerlab.abm.kinds.parameters import bind, parameters_of, read_arguments
from pokerlab.abm.kinds.trained import Layers, Trained, trained_of
from pokerlab.abm.rules.game import Game
from pokerlab.abm.rules.hand import GameSpot
from pokerlab.abm.rules.marks import Agent, mark_of
from pokerlab.abm.rules.tilt import BUILT_IN_RULES
from pokerlab.abm.values.distributions import Distribution, distribution_of
from pokerlab.abm.values.errors import AgentError, InputError, PokerlabError, unknown
from pokerlab.abm.values.reading import key

_LONGEST_ARGUMENTS = 200  # characters in a label


@dataclass(frozen=True)
class Kind:
    """An agent with values for its parameters, under a label. A tilt rule is one with no game."""

    label: str
    agent: Agent
    parameters: dict[str, Any]
    game: Game | None
    start: Trained | None = None  # the memory that its players begin with

    @cached_property
    def traits(self) -> dict[str, Distribution]:
        """The parameters that differ from player to player."""
        return {k: v for k, v in self.parameters.items() if isinstance(v, Distribution)}

    def having(self, traits: Mapping[str, object]) -> "Kind":
        """Returns this kind with one player's values for its traits, which it needs to play."""
        return replace(self, parameters={**self.parameters, **traits}) if traits else self

    @cached_property
    def example(self) -> "Kind":
        return self.having({name: each.typical for name, each in self.traits.items()})

    @property
    def is_frozen(self) -> bool:
        return self.start is not None and self.start.frozen

    @cached_property
    def game_class(self) -> type[Game] | None:
        return None if self.game is None else type(self.game)

    @cached_property
    def remembers(self) -> bool:
        return isinstance(self.agent, type)

    @property
    def is_random(self) -> bool:
        """Whether this is the agent `random`, under any label."""
        return is_built_in(self.agent) and self.agent.__name__ == "random"

    @cached_property
    def numbers(self) -> list[Any] | None:
        """What a prepared agent works out before it plays."""
        if self.function is self.agent:
            return None
        memory = self.start.memory if self.start else {}
        try:
            return list(self.agent(self.game, **self.parameters, **memory))
        except PokerlabError:
            raise
        except Exception as error:
            raise AgentError(f"{self.label} failed. {describe_failure(error)}") from error

    @property
    def function(self) -> Agent:
        """What the engine calls, with `arguments`."""
        mark = mark_of(self.agent)
        return mark.act if mark and mark.act else self.agent

    @cached_property
    def arguments(self) -> dict[str, Any]:
        if self.numbers is not None:
            table = np.array(self.numbers, np.float64)
            table.flags.writeable = False
            return {next(iter(parameters_of(self.function))): table}
        return self.parameters

    @cached_property
    def strategy(self) -> Callable[[GameSpot, Stream], int]:
        return partial(self.function, **self.arguments)


def kind_of(spec: object, game: Game, labels: Mapping[str, Any] | None = None) -> Kind:
    """Makes the kind for a label, `NAME[:arguments]`, `FILE.py:NAME[:arguments]` or an agent.

    `labels` maps a label to one of those, or to `{"use": one of those, parameter: value}`.
    """
    if hasattr(spec, "starting_kind") and not isinstance(spec, type):
        raise InputError(
            f"{spec!r} is one player of a model, and not a kind of player. For fresh players of "
            "its kind, give player.kind, or its class. To let a model's own players meet, with "
            "their memories, traits and tilt, subclass PlayerModel and call self.play([(a, b)])."
        )
    label, agent, layers = _find(spec, game, labels or {})
    start = agent if isinstance(agent, Trained) else None
    if start:
        start, layers = start.as_given(layers)
        agent = start.agent
    if not catalogue.is_agent(agent):
        raise InputError(
            f"{label} is not an agent. Mark the function with its game, as in @holdem.strategy, "
            "or subclass pokerlab.abm.Player."
        )
    if not catalogue.plays(agent, type(game)):
        own = agent.pokerlab_mark.game.name()
        others = ", ".join(catalogue.agents_for(type(game))) or "the agents marked for this game"
        raise InputError(
            f"{label} plays {own}, but the game is {game.name()}. Set the game to {own}, or choose "
            f"from: {others}."
        )
    if isinstance(agent, type) and not any("act" in vars(cls) for cls in _own_classes(agent)):
        raise AgentError(f"{label} needs a method act(self, spot, rng) that returns its action.")
    _announce_other_rules(label, agent, game)
    return _checked(Kind(label, agent, bind(agent, *layers), game, start))


def _announce_other_rules(label: str, agent: Agent, game: Game) -> None:
    """Gives a notice if a policy is entered under other rules than those of its environment."""
    own, now = dict(getattr(agent, "learnt_in", ())), dict(game)
    if changed := [name for name in own if own[name] != now.get(name)]:
        before, after = (
            ", ".join(f"{name}={each.get(name)}".lower() for name in changed) for each in (own, now)
        )
        warnings.warn(f"{label} was made for {before}, but plays here with {after}.", stacklevel=1)


def as_table(entry: object) -> dict[str, Any]:
    """Returns what a label stands for, in its long form.

    An agent alone is short for `{"use": agent}`.
    """
    return dict(entry) if isinstance(entry, Mapping) else {"use": entry}


def rule_of(spec: object) -> Kind:
    """Makes the tilt rule for `NAME[:arguments]`, `FILE.py:NAME[:arguments]` or a function."""
    if isinstance(spec, str) and not files.FILE_NAME.fullmatch(spec):
        name, colon, text = spec.partition(":")
        if (built_in := BUILT_IN_RULES.get(name := key(name))) is None:
            raise InputError(
                f"tilt = {spec!r}: it should be true, false, {', '.join(BUILT_IN_RULES)}, or a "
                "rule as FILE.py:NAME."
            )
        label, rule, layers = _with_arguments(name, built_in, [], text if colon else None)
    else:
        label, rule, layers = _named_outright(spec, "tilt rule")
    mark = mark_of(rule)
    if mark is None or mark.game is not None:
        raise InputError(f"{label} is not a tilt rule. Mark it with @pokerlab.abm.tilt_rule.")
    return _checked(Kind(label, rule, bind(rule, *layers), None))


def _checked(kind: Kind) -> Kind:
    if not is_built_in(kind.agent):
        refuse_unseeded_randomness(kind.agent)
    # A prepared agent may refuse its parameters, and should do so at once.
    _ = kind.example.arguments
    for name, trait in kind.traits.items():
        for value in trait.numbers if trait.family in ("choice", "uniform") else ():
            _ = kind.example.having({name: value}).arguments
    return kind


Found = tuple[str, Any, Layers]  # label, agent, and layers of parameters


def _find(spec: Any, game: Game, labels: Mapping[str, Any]) -> Found:
    if name := getattr(getattr(spec, "func", spec), "pokerlab_name", None):  # from pokerlab.agents
        _, agent, _ = _find(name, game, {})
        spec = partial(agent, **spec.keywords) if isinstance(spec, partial) else agent
    is_label = isinstance(spec, str) and spec in labels
    if not is_label and (found := trained_of(spec)):
        return found
    if not is_label and (not isinstance(spec, str) or files.FILE_NAME.fullmatch(spec)):
        return _named_outright(spec, "agent")
    name, colon, text = (spec, "", "") if is_label else spec.partition(":")
    name = name.strip()
    label = name if name in labels else {key(known): known for known in labels}.get(key(name))
    if label is not None:
        entry = as_table(labels[label])
        uses = [value for field, value in entry.items() if key(field) == "use"]
        _, agent, layers = _find(uses[0] if uses else label, game, {})
        layers.append({field: value for field, value in entry.items() if key(field) != "use"})
        name = label if uses else key(label)
    else:
        candidates = catalogue.agents_named(name)
        if not candidates:
            raise unknown("agent", name, [*labels, *catalogue.agents_for(type(game))])
        agent = next((a for a in candidates if catalogue.plays(a, type(game))), candidates[0])
        name, layers = key(name), []
    return _with_arguments(name, agent, layers, text if colon else None)


def _named_outright(spec: object, what: str) -> Found:
    """Returns the label, agent and arguments for `FILE.py:NAME`, an object or a `partial`."""
    if isinstance(spec, str) and (found := files.FILE_NAME.fullmatch(spec)):
        target = files.load_name(found["file"], found["name"], what)
        return _with_arguments(found["name"], target, [], found["rest"])
    if isinstance(spec, partial):
        label, target, layers = _named_outright(spec.func, what)
        text = ",".join(f"{name}={_written(value)}" for name, value in spec.keywords.items())
        return _label(label, text), target, [*layers, spec.keywords]
    return getattr(spec, "__name__", repr(spec)), spec, []


def _with_arguments(name: str, agent: object, layers: Layers, text: str | None) -> Found:
    if text is None or not callable(agent):
        return name, agent, layers
    written = "".join(text.split())
    label = _label(name, written.lower() if is_built_in(agent) else written)
    return label, agent, [*layers, read_arguments(agent, text)]


def _written(value: object) -> object:
    if isinstance(value, np.ndarray):
        return tuple(value.tolist())
    return distribution_of("a parameter", value) if hasattr(value, "ppf") else value


def _label(name: str, arguments: str) -> str:
    """Returns `name:arguments`. Long arguments are cut short, and a digest keeps them apart."""
    if len(arguments) > _LONGEST_ARGUMENTS:
        arguments = f"{arguments[:24]}…{zlib.crc32(arguments.encode()):08x}"
    return f"{name}:{arguments}"


def _own_classes(agent: type) -> list[type]:
    return [cls for cls in agent.__mro__ if cls.__module__ != "pokerlab.abm.rules.player"]
