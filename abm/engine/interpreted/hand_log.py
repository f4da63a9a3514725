"""Writes down one hand as Python plays it."""

import math

from pokerlab.abm.rules.hand import NOT_DEALT, Hand, Move
from pokerlab.abm.rules.table import Table


class HandLog:
    """The `Log` of a hand that Python plays. Whoever asks the players adds their `moves`."""

    def __init__(self, keeps_chance: bool = False) -> None:
        self._keeps_chance = keeps_chance
        self.new_hand()

    def new_hand(self) -> None:
        self.cards: tuple[tuple[int, ...], tuple[int, ...]] = (), ()  # the button's come first
        self.board: tuple[int, ...] = ()
        self.moves: list[Move] = []
        self._is_shown, self._chance = False, math.nan

    def dealt(self, first: tuple[int, ...], second: tuple[int, ...]) -> None:
        self.cards = first, second

    def turned_up(self, board: tuple[int, ...]) -> None:
        self.board = tuple([card for card in board if card != NOT_DEALT])

    def showdown(self, board: tuple[int, ...] = ()) -> None:
        self.board, self._is_shown = board or self.board, True

    def needs_chance(self) -> bool:
        return self._keeps_chance

    def record_chance(self, chance: float) -> None:
        self._chance = chance

    def showdown_and_chance(self) -> tuple[bool, float]:
        return self._is_shown, self._chance

    def hand_ended(self, table: Table, button: int, chips: int, won: int) -> None:
        self.new_hand()

    def hand(self, table: Table, button: int, chips: int, won: int, kinds: tuple[str, str]) -> Hand:
        """Returns the hand that is over, which seat 0 began with `chips`, and in which it `won`."""
        return Hand(
            number=table.hand,
            level=table.level,
            button=button,
            kinds=kinds,
            stacks=(chips, 2 * table.starting_stack - chips),
            cards=(self.cards[button], self.cards[1 - button]),
            moves=tuple(self.moves),
            showdown=self._is_shown,
            board=self.board,
            won=(won, -won),
        )
