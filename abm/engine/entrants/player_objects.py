"""Makes `Player` objects, and says which of their attributes are their memory."""

import sys
from collections.abc import Callable, Mapping
from copy import deepcopy
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from pokerlab.abm.compiling.functions import NotCompiled
from pokerlab.abm.compiling.inspection import describe_failure, members_of, own_classes, place_of
from pokerlab.abm.kinds.kind import Kind
from pokerlab.abm.kinds.parameters import parameters_of
from pokerlab.abm.values.errors import AgentError

if TYPE_CHECKING:
    import mesa

    from pokerlab.abm.rules.player import Player

_CHANGEABLE = (list, dict, set, bytearray, np.ndarray)


def new_player(
    cls: Any,
    model: "mesa.Model",
    kind: Kind,
    seed: int,
    strategy: Callable[..., int] | None = None,
    stand_in_for: int | None = None,
) -> "Player":
    """Makes a player. With `stand_in_for` it has that id, and stays out of the model's agents."""
    player: Player = cls.__new__(cls)
    own = vars(player)  # Quicker than by attribute, for thousands of players.
    own["game"], own["starting_kind"], own["kind"] = kind.game, kind.label, kind.label
    own["strategy"], own["_seed"] = strategy or player.act, seed % 2**64
    if stand_in_for is not None:
        own["_in_model"], own["unique_id"] = False, stand_in_for
    if not kind.remembers:
        cls.__init__(player, model)
        return player
    try:
        cls.__init__(player, model, **_own_arguments(kind))
    except Exception as error:
        failure = describe_failure(error, cls.__init__)
        raise AgentError(f"{kind.label} could not be made. {failure}") from error
    if not hasattr(player, "model"):
        raise AgentError(f"{kind.label}: its __init__ must call super().__init__(model).")
    if kind.start:
        kind.start.put_into(player)
    return player


def _own_arguments(kind: Kind) -> dict[str, Any]:
    """Returns the arguments of `__init__`, with a copy of each default such as `seen=[]`."""
    declared = parameters_of(kind.agent)
    return {
        name: deepcopy(value)
        if isinstance(value, _CHANGEABLE) and value is declared[name].default
        else value
        for name, value in kind.parameters.items()
    }


def memory_of(player: "Player") -> dict[str, Any]:
    """Returns the attributes that the player's own class has given it."""
    base = sys.modules["pokerlab.abm.rules.player"].Player
    apart = ("model", "pos", "unique_id")
    return {k: v for k, v in vars(player).items() if k not in apart and not hasattr(base, k)}


def replace_memory(player: "Player", memory: Mapping[str, object]) -> None:
    for name in memory_of(player):
        del vars(player)[name]
    vars(player).update(memory)


def state_of(player: "Player") -> dict[str, Any]:
    """Returns what a player's methods can find on `self`: its memory and its class's numbers."""
    members = members_of(type(player)).items()
    numbers = {name: value for name, value in members if isinstance(value, int | float)}
    return {"learning": player.learning} | numbers | memory_of(player)


class _NoModel:
    """Takes the model's place and notes whether `__init__` reads it, which prevents compiling."""

    def __init__(self) -> None:
        self._was_read = False

    def __getattr__(self, name: str) -> object:
        self._was_read |= not name.startswith("_")
        raise AttributeError(name)


def prototype_of(kind: Kind, seed: int = 0) -> "Player | NotCompiled":
    """Makes a player whose first memory can be copied to all of its kind, or says why it cannot."""
    cls: Any = kind.agent
    model, place = _NoModel(), place_of(vars(cls).get("__init__", cls))
    for special in ("__getattr__", "__getattribute__", "__setattr__", "__slots__"):
        if any(special in vars(each) for each in own_classes(cls)):
            return NotCompiled(f"{place}: its class has a {special}")
    try:
        player = new_player(cls, cast("mesa.Model", model), kind, seed, stand_in_for=1 + seed)
    except AgentError as error:
        if not model._was_read:
            return NotCompiled(str(error))
    return NotCompiled(f"{place}: its __init__ reads the model") if model._was_read else player
