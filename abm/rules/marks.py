"""The mark that a decorator leaves on an agent or a tilt rule.

A marked function is still the plain function, so one agent can call another.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol, TypeVar

Agent = Callable[..., Any]  # a marked function, or a subclass of Player
A = TypeVar("A", bound=Agent)


class Named(Protocol):
    """What a mark needs of a game's class, which this module cannot import."""

    def name(self) -> str: ...


class Mark(NamedTuple):
    game: Named | None  # None for a tilt rule, which serves every game
    act: Callable[..., int] | None = None  # of a prepared agent
    moods: tuple[str, ...] = ()  # the names of a tilt rule's own moods, if it has such
    into: tuple[Agent | str | None, ...] = ()  # for each mood, the agent that plays in it, if any


def mark(target: A, value: Mark) -> A:
    target.pokerlab_mark = value  # type: ignore[attr-defined]
    return target


def mark_of(target: object) -> Mark | None:
    found = getattr(target, "pokerlab_mark", None)
    return found if isinstance(found, Mark) else None


def heads_up(strategy: A) -> A:
    """Marks a strategy whose theory is for two players, so that a larger table gives a warning."""
    strategy.pokerlab_heads_up = True  # type: ignore[attr-defined]
    return strategy


def is_heads_up(strategy: object) -> bool:
    return "pokerlab_heads_up" in vars(strategy)
