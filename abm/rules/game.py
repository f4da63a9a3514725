"""The base class of games. The rest of pokerlab knows a game only through it."""

from collections import namedtuple
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from pokerlab.abm.compiling.stream import Stream
from pokerlab.abm.rules.hand import GameSpot, Hand, Move, Told
from pokerlab.abm.rules.marks import A, Mark, mark
from pokerlab.abm.rules.table import Seat, Table
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import Settings


class Game(Settings):
    """The base of a two-player game whose hands are played for chips.

    A subclass gives `spot`, `play_hand` and either `actions` or `is_legal`. Its annotated fields
    are its parameters: they are its keyword arguments, and become keys of scenarios. `is_legal` is
    a static method that says whether an `action` may be taken in a `spot`.

    Example:
        >>> from typing import NamedTuple
        >>> class CoinSpot(NamedTuple):
        ...     stack: int
        >>> class Coin(Game):
        ...     bias: float = 0.5
        ...     spot, actions = CoinSpot, {-1: "TOSS"}
        ...     @staticmethod
        ...     def play_hand(first, second, table, rng):
        ...         stake = min(table.level, first.stack, second.stack)
        ...         return stake if rng.random() < table.rules.bias else -stake
        >>> Coin(bias=0.6).rules()
        Rules(bias=0.6)
    """

    spot: ClassVar[type[GameSpot]]  # a NamedTuple of int, float and bool: what a strategy sees
    actions: ClassVar[dict[int, str]] = {}  # each action with its name, if all are always legal
    is_legal: ClassVar[Any] = None  # or else a static method (spot, action) -> bool

    play_table_hand: ClassVar[Any] = None  # a hand for 2 to 9 players, if it `has_tables`

    # The rest is optional: what `check` tries, and how the game reads on a page.
    edge_cases: ClassVar[tuple[dict[str, object], ...]] = ()  # values of the game's parameters
    # Values that an agent need not be written for, unless it reads one of these names on a spot.
    wider_cases: ClassVar[tuple[dict[str, object], ...]] = ()
    wider_names: ClassVar[frozenset[str]] = frozenset()
    table_names: ClassVar[frozenset[str]] = frozenset()  # likewise for tables of more than two
    sparring_partners: ClassVar[tuple[str, ...]] = ()  # agents that bring about all kinds of spot
    skilled_agent: ClassVar[str | None] = None  # the one to set against `random` by default
    level_name: ClassVar[str] = "level"
    first_seat_name: ClassVar[str] = "first"  # empty if both act at once
    street_names: ClassVar[dict[int, str]] = {}  # by the number of shared cards
    observation_range: ClassVar[tuple[float, float]] = (-(2.0**63), 2.0**63)

    @staticmethod
    def play_hand(first: Seat, second: Seat, table: Table, rng: Stream, /) -> int:
        """Plays one hand. A subclass writes this.

        Args:
            first: One player's seat. The players take turns at being `first`.
            second: The other player's seat.
            table: The level and the rules, and where the cards are recorded.
            rng: The random stream of the match.

        Returns:
            The chips that `first` gains, or loses if negative: at most the shorter stack.
        """
        raise NotImplementedError("a Game needs a play_hand")

    def rules(self) -> tuple[object, ...]:
        """Returns the numbers that `play_hand` finds in `table.rules`: by default, the fields."""
        values = dict(self)
        return _named_tuple(tuple(values))(**values) if values else ()

    @classmethod
    def name(cls) -> str:
        return cls.__name__.lower()

    @classmethod
    def strategy(cls, agent: A) -> A:
        """Marks a function or a class as an agent that plays this game.

        Args:
            agent: A function `(spot, rng) -> action`, or a subclass of `Player`. Its keyword
                defaults are its parameters.

        Returns:
            The same function or class, which can now be entered in a duel or a model.

        Example:
            >>> from pokerlab.abm import holdem
            >>> @holdem.strategy
            ... def tight(spot, rng, groups=3):
            ...     return holdem.CALL if spot.group <= groups else holdem.FOLD
        """
        return mark(agent, Mark(cls))

    @classmethod
    def prepared(cls, act: Callable[..., int]) -> Callable[[A], A]:
        """Marks an agent that works out a table of numbers in Python before it plays.

        The marked function takes the game and its own parameters, and returns the numbers.
        `act(spot, rng, numbers)` then plays by them.
        """
        return lambda agent: mark(agent, Mark(cls, act))

    def describe_card(self, card: int) -> str:
        return str(card)

    def card_face(self, card: int) -> tuple[str, str]:
        """Returns the large and the small sign on a picture of the card."""
        return self.describe_card(card), ""

    def describe_private_cards(self, cards: tuple[int, ...]) -> str | None:
        """Describes what one player's cards are worth by themselves, or returns None."""
        return None

    def describe_showdown(self, cards: tuple[int, ...], board: tuple[int, ...]) -> str | None:
        """Names what one player's cards make at a showdown, such as "two pair", or returns None."""
        return None

    def describe_action(self, spot: GameSpot, action: int) -> str:
        return self.actions.get(action, str(action)).lower()

    def told(self, moves: Sequence[Move]) -> list[Told]:
        """Puts a hand's moves into words, from its first, as an onlooker would see them."""
        return [
            Told(seat, self.describe_action(spot, action), self.board_in(spot))
            for seat, spot, action in moves
        ]

    def describe_legal(self, spot: GameSpot) -> str:
        return " or ".join(self.actions.values()) or "what the game's is_legal allows"

    def choice_names(self) -> tuple[str, ...]:
        """Returns the names of the few actions that a person or a learning program chooses from."""
        if not self.actions:
            raise InputError(
                f"The game {self.name()} lists no actions to choose from. Give it `actions`, or "
                "the methods choice_names and choices_in."
            )
        return tuple(name.lower() for name in self.actions.values())

    def choices_in(self, spot: GameSpot) -> list[int | None]:
        """Returns the action for each of `choice_names`, or None where it is not legal."""
        return self._if_legal(spot, self.actions)

    def observation_of(self, spot: GameSpot) -> NDArray[np.float32]:
        """Returns the spot as numbers in `observation_range`: by default, its fields."""
        return np.array(list(_numbers_in(spot)), np.float32)

    def _if_legal(self, spot: GameSpot, actions: Iterable[int | None]) -> list[int | None]:
        is_legal = type(self).is_legal
        return [a if a is None or not is_legal or is_legal(spot, a) else None for a in actions]

    def board_in(self, spot: GameSpot) -> tuple[int, ...]:
        """Returns the shared cards that lie face up in this spot."""
        return ()

    def pot_in(self, spot: GameSpot) -> int | None:
        """Returns all that the players have put in so far, or None if the game does not say."""
        return None

    def final_pot(self, hand: Hand) -> int | None:
        """Returns all that the players had put in at the end, or None if the game does not say."""
        return None

    def hand_history(self, hand: Hand, players: Sequence[str]) -> dict[str, object] | None:
        """Returns the hand's fields in PHH, or None if that format does not have this game."""
        return None

    @classmethod
    def has_tables(cls) -> bool:
        """Whether it can be played by more than two, through `play_table_hand`."""
        return False

    @property
    def has_hand_history(self) -> bool:
        return type(self).hand_history is not Game.hand_history


def _numbers_in(values: tuple[Any, ...]) -> Iterator[float]:
    for value in values:
        yield from _numbers_in(value) if isinstance(value, tuple) else [value]


@cache
def _named_tuple(fields: Iterable[str]) -> Callable[..., tuple[object, ...]]:
    return namedtuple("Rules", fields)
