"""What a game's `play_hand` is given: two seats and a table."""

from typing import Any, NamedTuple, Protocol

from pokerlab.abm.compiling.calls import Decider, decide
from pokerlab.abm.compiling.jit import compiled_method
from pokerlab.abm.compiling.stream import Stream
from pokerlab.abm.rules.hand import GameSpot

GameRules = Any  # what a game's `rules()` returned: its fields differ from game to game


class Seat(NamedTuple):
    """One of the two players that a game's `play_hand` is given.

    Example:
        >>> def play_hand(first, second, table, rng):
        ...     stake = min(table.level, first.stack, second.stack)
        ...     return stake if rng.random() < 0.5 else -stake
    """

    stack: int  # chips at the start of the hand
    strategy: Decider
    player: int = 0  # its `unique_id`
    mood: int = 0

    @compiled_method
    def ask(self, spot: GameSpot, rng: Stream) -> int:
        """Asks the player for its action.

        Args:
            spot: What the player may see, as the game's `spot` class.
            rng: The random stream of the match.

        Returns:
            The player's action, which is always a legal one.
        """
        return decide(self.strategy, spot, rng)


class Log(Protocol):
    """The methods of an object that writes down the hands of a match."""

    def dealt(self, first: tuple[int, ...], second: tuple[int, ...]) -> None: ...
    def turned_up(self, board: tuple[int, ...]) -> None: ...
    def showdown(self, board: tuple[int, ...] = ()) -> None: ...
    def needs_chance(self) -> bool: ...
    def record_chance(self, chance: float) -> None: ...
    def showdown_and_chance(self) -> tuple[bool, float]:
        """Returns whether this hand had a showdown, and the recorded chance or else NaN."""

    def hand_ended(self, table: "Table", button: int, chips: int, won: int) -> None:
        """Records the end of a hand that seat 0 began with `chips`, and gained `won` in."""


class Table(NamedTuple):
    """The conditions of the hand that `play_hand` plays. Its methods only keep the record.

    Example:
        >>> def play_hand(first, second, table, rng):
        ...     mine, yours = rng.integers(13), rng.integers(13)
        ...     table.dealt((mine,), (yours,))
        ...     table.showdown()
        ...     stake = min(table.level, first.stack, second.stack)
        ...     return stake * ((mine > yours) - (mine < yours))
    """

    level: int  # the big blind or the ante, in chips
    hand: int  # the hand's number in the match, from 1
    starting_stack: int
    rules: GameRules
    log: Log

    @compiled_method
    def dealt(self, first: tuple[int, ...], second: tuple[int, ...]) -> None:
        """Records the private cards of the `first` and the `second` seat, as tuples of numbers."""
        self.log.dealt(first, second)

    @compiled_method
    def turned_up(self, board: tuple[int, ...]) -> None:
        """Records the `board`: the shared cards so far, with -1 for one that is still to come."""
        self.log.turned_up(board)

    @compiled_method
    def showdown(self, board: tuple[int, ...] = ()) -> None:
        """Records that both players showed their cards, and the `board` if the game has one."""
        self.log.showdown(board)

    @compiled_method
    def needs_chance(self) -> bool:
        """Says whether a tilt rule may want to know the chances at an all-in."""
        return self.log.needs_chance()

    @compiled_method
    def record_chance(self, chance: float) -> None:
        """Records the first seat's share of the pot by the cards, when it went all-in."""
        self.log.record_chance(chance)
