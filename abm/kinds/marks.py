"""The mark that a decorator leaves on an agent or a tilt rule.

A marked function is still the plain function, so one agent can call another.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

F = TypeVar("F", bound=Callable[..., Any])


class Mark(NamedTuple):
    game: Any  # a Game class; None for a tilt rule, which serves every game
    act: Callable[..., int] | None = None  # of a prepared agent
    into: Any = None  # the agent that a tilt rule turns players into


def mark(target: F, value: Mark) -> F:
    target.pokerlab_mark = value  # type: ignore[attr-defined]
    return target


def mark_of(target: object) -> Mark | None:
    found = getattr(target, "pokerlab_mark", None)
    return found if isinstance(found, Mark) else None


def is_built_in(target: Any) -> bool:
    return str(target.__module__).startswith(("pokerlab.abm.", "pokerlab.agents."))
