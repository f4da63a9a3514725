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
    """A move in words, with nothing of the player's cards, so that anybody may be shown it."""

    seat: int
    words: str
    board: tuple[int, ...]  # as it was then
    paid: int = 0  # the chips that it put in, where the game tells that
    is_fold: bool = False  # likewise


class SeenHand(NamedTuple):
    """What `Player.after_hand` is told: the player's own cards, and all that was public.

    The fields that begin with `opponent` are of one player. At a table that is the `opponent` of
    this player's last spot. The fields from `players` on tell the whole hand.

    Example:
        >>> from pokerlab.abm import Player
        >>> class FoldCounter(Player):
        ...     folds = 0
        ...     def after_hand(self, hand):
        ...         self.folds += hand.opponent_folded
    """

    number: int
    level: int
    button: bool  # whether this player had the button
    stack: int  # before the hand
    opponent_stack: int
    cards: tuple[int, ...]
    opponent_cards: tuple[int, ...] | None  # None unless there was a showdown
    board: tuple[int, ...]  # the shared cards that were turned up
    actions: tuple[int, ...]
    opponent_actions: tuple[int, ...]
    won: int  # chips gained; negative for a loss
    opponent: int = 0  # its `unique_id`
    position: int = 0  # this player's own: 0 on the button, 1 just before it, and so on
    players: tuple[int, ...] = ()  # by position, the `unique_id` of each who was dealt in
    stacks: tuple[int, ...] = ()  # by position, before the hand
    winnings: tuple[int, ...] = ()  # by position
    shown_cards: tuple[int, ...] = ()  # each position's cards in turn, with -1 for a hidden one
    moves: tuple[int, ...] = ()  # everybody's actions, in order
    move_players: tuple[int, ...] = ()  # for each of those, the `unique_id` of who took it
    move_streets: tuple[int, ...] = ()  # for each of those, from 0 before the flop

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
    """What `Player.after_match` is told: whether the player `won`, and after how many `hands`.

    Example:
        >>> SeenMatch(won=True, hands=12).hands
        12
    """

    won: bool
    hands: int


class Hand(NamedTuple):
    """One deal, played out. Each tuple but `moves` and `board` has a value for each seat.

    Example:
        >>> from pokerlab.abm import Tournament
        >>> model = Tournament(players=2, rng=1)
        >>> model.run_model()
        >>> [hand] = model.matches[0].replay(limit=1)
        >>> hand.number, hand.level, sum(hand.won)
        (1, 10, 0)
    """

    number: int  # in the match or at the table, from 1
    level: int
    button: int  # a seat
    kinds: tuple[str, ...]
    stacks: tuple[int, ...]  # before the hand
    cards: tuple[tuple[int, ...], ...]
    moves: tuple[Move, ...]
    showdown: bool
    board: tuple[int, ...]  # the shared cards that were turned up
    won: tuple[int, ...]  # chips gained; negative for a loss
    players: tuple[int, ...] = (1, 2)  # each one's `unique_id`
    moods: tuple[str, ...] = ("calm", "calm")
    ante: int = 0  # in chips
    rake: int = 0

    @property
    def shown(self) -> list[int]:
        """The seats whose cards were shown."""
        folded = {move.seat for move in self.moves if move.action == FOLD}
        seats = range(len(self.stacks)) if self.showdown else ()
        return [seat for seat in seats if seat not in folded or len(self.stacks) == 2]

    def seen_from(self, seat: int) -> SeenHand:
        """The hand as the player in this seat saw it."""
        count, moves, players = len(self.stacks), self.moves, self.players
        order = [(self.button - position) % count for position in range(count)]
        own, other, shown = [m for m in moves if m.seat == seat], (seat - 1) % count, self.shown
        if own and count > 2:
            other = players.index(own[-1].spot.opponent)
        return SeenHand(
            number=self.number,
            level=self.level,
            button=self.button == seat,
            stack=self.stacks[seat],
            opponent_stack=self.stacks[other],
            cards=self.cards[seat],
            opponent_cards=self.cards[other] if other in shown else None,
            board=self.board,
            actions=tuple([move.action for move in own]),
            opponent_actions=tuple([move.action for move in moves if move.seat == other]),
            won=self.won[seat],
            opponent=players[other],
            position=order.index(seat),
            players=tuple([players[each] for each in order]),
            stacks=tuple([self.stacks[each] for each in order]),
            winnings=tuple([self.won[each] for each in order]),
            shown_cards=tuple(
                [c if each in shown else NOT_DEALT for each in order for c in self.cards[each]]
            ),
            moves=tuple([move.action for move in moves]),
            move_players=tuple([players[move.seat] for move in moves]),
            move_streets=tuple([getattr(move.spot, "street", 0) for move in moves]),
        )
