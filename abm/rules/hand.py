"""Hands as they are written down: in full for a replay, and as one player saw them."""

from typing import Any, NamedTuple

from pokerlab.abm.compiling.jit import inlined

FOLD = -2  # in every built-in game
NOT_DEALT = -1  # on a board, in the place of a card that is still to come

GameSpot = Any  # what a player sees: a NamedTuple whose fields differ from game to game


class Move(NamedTuple):
    seat: int
    spot: GameSpot
    action: int


class Told(NamedTuple):
    """A move as an onlooker would tell it, with nothing of the player's cards."""

    seat: int
    words: str
    board: tuple[int, ...]  # as it was then


class SeenHand(NamedTuple):
    """What `Player.after_hand` is told: the player's own cards, and all that was public."""

    number: int
    level: int
    button: bool  # whether this player was first to act
    stack: int  # before the hand
    opponent_stack: int
    cards: tuple[int, ...]
    opponent_cards: tuple[int, ...] | None  # None unless there was a showdown
    board: tuple[int, ...]  # the shared cards that were turned up
    actions: tuple[int, ...]
    opponent_actions: tuple[int, ...]
    won: int  # chips gained; negative for a loss

    @property
    def raises(self) -> int:
        """How many of its actions named an amount, as a raise does."""
        return _amounts(self.actions)

    @property
    def opponent_raises(self) -> int:
        return _amounts(self.opponent_actions)

    @property
    def folded(self) -> bool:
        return FOLD in self.actions

    @property
    def opponent_folded(self) -> bool:
        return FOLD in self.opponent_actions


@inlined
def _amounts(actions: tuple[int, ...]) -> int:
    count = 0
    for action in actions:
        count += action > 0
    return count


class SeenMatch(NamedTuple):
    """What `Player.after_match` is told."""

    won: bool
    hands: int


class Hand(NamedTuple):
    """One deal, played out. Each pair has a value for seat 0 and one for seat 1."""

    number: int  # in the match, from 1
    level: int
    button: int  # the seat that was first to act
    kinds: tuple[str, str]
    stacks: tuple[int, int]  # before the hand
    cards: tuple[tuple[int, ...], tuple[int, ...]]
    moves: tuple[Move, ...]
    showdown: bool
    board: tuple[int, ...]  # the shared cards that were turned up
    won: tuple[int, int]  # chips gained; negative for a loss

    def seen_from(self, seat: int) -> SeenHand:
        other = 1 - seat
        return SeenHand(
            number=self.number,
            level=self.level,
            button=self.button == seat,
            stack=self.stacks[seat],
            opponent_stack=self.stacks[other],
            cards=self.cards[seat],
            opponent_cards=self.cards[other] if self.showdown else None,
            board=self.board,
            actions=tuple([move.action for move in self.moves if move.seat == seat]),
            opponent_actions=tuple([move.action for move in self.moves if move.seat == other]),
            won=self.won[seat],
        )
