"""A kind of player: an agent with values for its parameters, under a label."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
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
from pokerlab.abm.rules.game import Game
from pokerlab.abm.rules.hand import GameSpot
from pokerlab.abm.rules.marks import Agent, mark_of
from pokerlab.abm.values.errors import AgentError, InputError, PokerlabError, unknown
from pokerlab.abm.values.reading import key


@dataclass(frozen=True)
class Kind:
    """A tilt rule is held the same way, with no game."""

    label: str
    agent: Agent
    parameters: dict[str, Any]
    game: Game | None

    @cached_property
    def game_class(self) -> type[Game] | None:
        return None if self.game is None else type(self.game)

    @property
    def remembers(self) -> bool:
        return isinstance(self.agent, type)

    @property
    def is_random(self) -> bool:
        """The agent `random` under any label, and not another that plays like it."""
        return is_built_in(self.agent) and self.agent.__name__ == "random"

    @cached_property
    def numbers(self) -> list[Any] | None:
        """What a prepared agent works out before it plays."""
        if self.function is self.agent:
            return None
        try:
            return list(self.agent(self.game, **self.parameters))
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
            return {next(iter(parameters_of(self.function))): _array(self.numbers)}
        if self.remembers:
            return self.parameters
        return {name: _array(value) for name, value in self.parameters.items()}

    @cached_property
    def strategy(self) -> Callable[[GameSpot, Stream], int]:
        return partial(self.function, **self.arguments)


def kind_of(spec: object, game: Game, labels: Mapping[str, Any] | None = None) -> Kind:
    """The kind for a label, `NAME[:arguments]`, `FILE.py:NAME[:arguments]`, or an agent itself.

    `labels` maps a label to one of those, or to `{"use": one of those, parameter: value}`.
    """
    label, agent, layers = _find(spec, game, labels or {})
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
    return _checked(Kind(label, agent, bind(agent, *layers), game))


def rule_of(spec: object) -> Kind:
    """The tilt rule for `FILE.py:NAME[:arguments]`, or for a rule itself."""
    if isinstance(spec, str) and not files.FILE_NAME.fullmatch(spec):
        raise InputError(f"tilt = {spec!r}: it should be true, false, or a rule as FILE.py:NAME.")
    label, rule, layers = _named_outright(spec, "tilt rule")
    mark = mark_of(rule)
    if mark is None or mark.game is not None:
        raise InputError(f"{label} is not a tilt rule. Mark it with @pokerlab.abm.tilt_rule.")
    return _checked(Kind(label, rule, bind(rule, *layers), None))


def _checked(kind: Kind) -> Kind:
    if not is_built_in(kind.agent):
        refuse_unseeded_randomness(kind.agent)
    _ = kind.arguments  # A prepared agent may refuse its parameters, and should do so at once.
    return kind


Found = tuple[str, Any, list[Mapping[str, Any]]]  # label, agent, and layers of parameters


def _find(spec: Any, game: Game, labels: Mapping[str, Any]) -> Found:
    is_label = isinstance(spec, str) and spec in labels
    if not is_label and (not isinstance(spec, str) or files.FILE_NAME.fullmatch(spec)):
        return _named_outright(spec, "agent")
    name, colon, text = (spec, "", "") if is_label else spec.partition(":")
    name = name.strip()
    label = name if name in labels else {key(known): known for known in labels}.get(key(name))
    if label is not None:
        entry = labels[label] if isinstance(labels[label], Mapping) else {"use": labels[label]}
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


def _named_outright(spec: Any, what: str) -> Found:
    """By its file, or as the object itself, perhaps inside a `functools.partial`."""
    if isinstance(spec, str) and (found := files.FILE_NAME.fullmatch(spec)):
        target = files.load_name(found["file"], found["name"], what)
        return _with_arguments(found["name"], target, [], found["rest"])
    if isinstance(spec, partial):
        label, target, layers = _named_outright(spec.func, what)
        text = ",".join(f"{name}={value}" for name, value in spec.keywords.items())
        return f"{label}:{text}", target, [*layers, spec.keywords]
    return getattr(spec, "__name__", repr(spec)), spec, []


def _with_arguments(
    name: str, agent: Any, layers: list[Mapping[str, Any]], text: str | None
) -> Found:
    if text is None or not callable(agent):
        return name, agent, layers
    written = "".join(text.split())
    label = f"{name}:{written.lower() if is_built_in(agent) else written}"
    return label, agent, [*layers, read_arguments(agent, text)]


def _own_classes(agent: type) -> list[type]:
    return [cls for cls in agent.__mro__ if cls.__module__ != "pokerlab.abm.rules.player"]


def _array(value: Any) -> Any:
    """A list of numbers becomes an array, in both modes alike."""
    if not isinstance(value, tuple | list) or any(isinstance(item, str) for item in value):
        return value
    array = np.array(value, np.float64)
    array.flags.writeable = False
    return array if array.ndim == 1 else value
