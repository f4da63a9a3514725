"""Lists the agents that can be entered, with their games and parameters."""

import inspect
import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from pokerlab.abm.kinds import catalogue, files
from pokerlab.abm.kinds.parameters import REQUIRED, parameters_of
from pokerlab.abm.rules.marks import Agent, mark_of
from pokerlab.abm.values.errors import AgentError


class Listed(NamedTuple):
    name: str  # as it is written in a command or a scenario
    game: str  # "any" for a Player subclass that names none
    parameters: dict[str, Any]  # with their defaults
    remembers: bool
    description: str


def list_agents(user_files: str | Path | Iterable[str | Path] = ()) -> list[Listed]:
    """Lists the agents of every installed package, by game, as `pokerlab agents` does.

    Args:
        user_files: A Python file, or several, whose agents are listed after those.

    Returns:
        For each agent its `name`, `game`, `parameters` with their defaults, whether it `remembers`,
        and its `description`.

    Example:
        >>> [each.parameters for each in list_agents() if each.name == "cutoff"]
        [{'card': 2}]
    """
    listed = []
    for name in catalogue.names():
        try:
            found = catalogue.agents_named(name)
        except AgentError as error:
            logging.getLogger("pokerlab").warning(str(error))
            continue
        listed += [_listed(name, agent) for agent in found if catalogue.is_agent(agent)]
    listed.sort(key=lambda each: each.game)
    for file in [user_files] if isinstance(user_files, str | Path) else user_files:
        defined = files.defined_in(files.load(file).module).items()
        listed += [
            _listed(f"{file}:{n}", agent) for n, agent in defined if catalogue.is_agent(agent)
        ]
    return listed


def _listed(name: str, agent: Agent) -> Listed:
    mark = mark_of(agent)
    return Listed(
        name=name,
        game=mark.game.name() if mark and mark.game else "any",
        parameters={
            each: None if parameter.default is REQUIRED else parameter.default
            for each, parameter in parameters_of(agent).items()
        },
        remembers=isinstance(agent, type),
        description=inspect.cleandoc(agent.__doc__ or "").partition("\n")[0],
    )
