"""The agents that have a name: those of every installed package, pokerlab's own among them.

An entry point in the group `pokerlab.agents` names one agent, or a package in which each module
holds the agent of the same name. Nothing is imported until it is asked for.
"""

import pkgutil
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points

from pokerlab.abm.compiling.inspection import describe_failure
from pokerlab.abm.rules.game import Game
from pokerlab.abm.rules.marks import Agent, mark_of
from pokerlab.abm.values.errors import AgentError
from pokerlab.abm.values.reading import key


def names() -> list[str]:
    return sorted(_loaders())


def agents_for(game: type[Game]) -> dict[str, Agent]:
    """Returns the agents that play this game, by name, without those of a broken package."""
    found = {}
    for name in names():
        with suppress(AgentError):
            if fitting := [agent for agent in agents_named(name) if plays(agent, game)]:
                found[name] = fitting[0]
    return found


def agents_named(name: str) -> list[Agent]:
    """Returns the agents of this name, which may have one in each game.

    Built-in ones come first.
    """
    try:
        return [load() for load in _loaders().get(key(name), [])]
    except Exception as error:
        raise AgentError(f"Cannot load the agent {name!r}. {describe_failure(error)}") from error


def is_player_class(agent: object) -> bool:
    # If it is not loaded, nothing inherits from it.
    module = sys.modules.get("pokerlab.abm.rules.player")
    return module is not None and isinstance(agent, type) and issubclass(agent, module.Player)


def is_agent(agent: object) -> bool:
    mark = mark_of(agent)
    return is_player_class(agent) or (mark is not None and mark.game is not None)


def plays(agent: Agent, game: type[Game]) -> bool:
    """Says whether the agent plays this game. A `Player` subclass without a mark may try any.

    Games are told apart by name: a file that imports a user's game gets another copy of its class.
    """
    mark = mark_of(agent)
    return mark is None or getattr(mark.game, "__name__", None) in [
        c.__name__ for c in game.__mro__
    ]


@cache
def _loaders() -> dict[str, list[Callable[[], Agent]]]:
    loaders: dict[str, list[Callable[[], Agent]]] = {}
    entries = entry_points(group="pokerlab.agents")
    for entry in sorted(entries, key=lambda entry: not entry.module.startswith("pokerlab.")):
        for name, load in _contents(entry).items():
            loaders.setdefault(key(name), []).append(load)
    return loaders


def _contents(entry: EntryPoint) -> dict[str, Callable[[], Agent]]:
    if entry.attr:
        return {entry.name: entry.load}
    try:
        modules = [found.name for found in pkgutil.iter_modules(entry.load().__path__)]
    except Exception:
        # A broken package must not stop the others. Its error shows when it is named.
        return {entry.name: lambda: entry.load().__path__}
    return {name: partial(_load, entry.module, name) for name in modules if name[0] != "_"}


def _load(package: str, name: str) -> Agent:
    agent: Agent = getattr(import_module(f"{package}.{name}"), name)
    return agent
