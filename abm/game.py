"""The contract of a game. The bracket, blinds, tilt, sweeps and dashboard know no more of one."""

from collections import namedtuple
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, ClassVar, TypeVar

from pokerlab.abm.engine.stream import Stream
from pokerlab.abm.engine.table import Seat, Table
from pokerlab.abm.kinds.marks import Mark, mark
from pokerlab.abm.settings import Settings

F = TypeVar("F", bound=Callable[..., Any])


class Game(Settings):
    """A two-player game of hands played for chips.

    A subclass gives `spot`, `play_hand` and either `actions` or `is_legal`. Its annotated fields
    are its parameters, and become keys of scenarios.
    """

    spot: ClassVar[type[Any]]  # a NamedTuple of int, float and bool: what a strategy sees
    actions: ClassVar[dict[int, str]] = {}  # each action with its name, if all are always legal
    is_legal: ClassVar[Any] = None  # or else a static method (spot, action) -> bool

    @staticmethod
    def play_hand(first: Seat, second: Seat, table: Table, rng: Stream, /) -> int:
        """Plays one hand and returns the chips that `first` gains, at most the shorter stack.

        The players take turns at being `first`.
        """
        raise NotImplementedError("a Game needs a play_hand")

    def rules(self) -> tuple[Any, ...]:
        """The numbers that `play_hand` finds in `table.rules`: by default, the game's fields."""
        values = dict(self)
        return _named_tuple(tuple(values))(**values) if values else ()

    @classmethod
    def name(cls) -> str:
        return cls.__name__.lower()

    @classmethod
    def strategy(cls, agent: F) -> F:
        """Marks a function `(spot, rng) -> action`, or a `Player` subclass, as playing this game.

        Its keyword defaults are its parameters.
        """
        return mark(agent, Mark(cls))

    @classmethod
    def prepared(cls, act: Callable[[Any, Stream, Any], int]) -> Callable[[F], F]:
        """Marks an agent that works out a table of numbers in Python before it plays.

        The marked function takes the game and its own parameters, and returns the numbers.
        `act(spot, rng, numbers)` then plays by them.
        """
        return lambda agent: mark(agent, Mark(cls, act))

    def describe_card(self, card: int) -> str:
        return str(card)

    def describe_action(self, spot: Any, action: int) -> str:
        return self.actions.get(action, str(action)).lower()

    def describe_legal(self, spot: Any) -> str:
        return " or ".join(self.actions.values()) or "what the game's is_legal allows"


@cache
def _named_tuple(fields: Iterable[str]) -> Callable[..., tuple[Any, ...]]:
    return namedtuple("Rules", fields)
