"""One plain description of a hand for the picture of a table, and where it stands at each action.

An engine's hand, a person's unfinished one and a real one all turn into a `TableHand`.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from pokerlab.abm import Game, Hand
from pokerlab.abm.holdem.game import Holdem
from pokerlab.abm.holdem.rules import share_of_chips
from pokerlab.abm.rules.hand import Told

Cards = tuple[int, ...]
Role = Literal["move", "fold", "blind", "ante", "dead"]

_DIGITS = 6  # that sums of real money are rounded to


class HandSeat(NamedTuple):
    name: str
    stack: float  # at the deal, and infinite if it is not known
    cards: Sequence[int | None]  # None for one that lies face down
    colour: str = ""
    kind: str = ""
    mood: str = ""  # empty while it is calm


class Act(NamedTuple):
    """Says what a seat did. An ante has no words and is no bet, and nobody matches dead money."""

    seat: int
    words: str
    board: Cards = ()
    paid: float = 0
    role: Role = "move"


class HandEnding(NamedTuple):
    won: Sequence[float] | None  # by each seat, less what it paid. A file may not say.
    shown: Sequence[int]  # the seats that went to a showdown
    rake: float = 0


class TableHand(NamedTuple):
    """Describes a hand, with its seats clockwise. Without an `ending` the first seat is to act."""

    game: Game
    seats: Sequence[HandSeat]
    button: int
    acts: Sequence[Act]
    board: Cards
    ending: HandEnding | None
    pot: float | None = None  # of a game whose acts do not say what was paid
    bottom: int = 0  # the seat that is drawn nearest

    def write(self, amount: float, sign: str = "") -> str:
        """Writes an amount, with cents if the hand has any."""
        amounts = [act.paid for act in self.acts] + list((self.ending and self.ending.won) or ())
        has_cents = any(round(each, _DIGITS) % 1 for each in amounts)
        return format(amount, f"{sign}z,.2f" if has_cents else f"{sign}z,.0f")


class HandMoment(NamedTuple):
    """Describes the table after one action or deal. Each tuple has a value for each seat."""

    what: Literal["deal", "act", "street", "end"]
    act: Act | None
    board: Cards
    paid: tuple[float, ...]  # in all
    bets: tuple[float, ...]  # on this street
    said: tuple[str, ...]  # each one's last action on this street
    folded: frozenset[int]
    pots: tuple[float, ...]  # the main pot and any side pots, without this street's bets
    returned: tuple[int, float] | None = None  # a seat, and its bet that nobody called


def counts_bets(game: Game) -> bool:
    """Says whether the game tells what each action costs, as hold'em does."""
    return isinstance(game, Holdem) and game.has_tables()


def from_engine(game: Game, hand: Hand, seats: Sequence[HandSeat]) -> TableHand:
    acts = acts_of(game, hand.stacks, hand.button, hand.level, game.told(hand.moves), hand.ante)
    ending = HandEnding(hand.won, hand.shown, hand.rake)
    return TableHand(game, seats, hand.button, acts, hand.board, ending, game.final_pot(hand))


def acts_of(
    game: Game, stacks: Sequence[int], button: int, level: int, told: Sequence[Told], ante: int = 0
) -> list[Act]:
    """Lists the antes and blinds of an engine's hand, and then its moves."""
    acts, count = [], len(stacks)
    if isinstance(game, Holdem) and counts_bets(game):
        antes = [min(ante, stack) for stack in stacks]
        acts = [Act(seat, "", (), paid, "ante") for seat, paid in enumerate(antes) if paid]
        small = button if count == 2 else (button + 1) % count
        blinds = {"small": share_of_chips(level, game.small_blind), "big": level}
        for place, (name, blind) in enumerate(blinds.items()):
            seat = (small + place) % count
            if paid := min(blind, stacks[seat] - antes[seat]):
                acts.append(Act(seat, f"posts the {name} blind, {paid:,}", (), paid, "blind"))
    return acts + [Act(*each[:4], "fold" if each.is_fold else "move") for each in told]


def moments(hand: TableHand) -> list[HandMoment]:
    """Follows a hand from the deal, which comes after the antes and blinds."""
    return list(_Dealer(hand).follow())


def streets(game: Game, board: Sequence[int], dealt: int = 0) -> list[tuple[str, Sequence[int]]]:
    """Gives the name and the cards of each street after the first `dealt` cards."""
    sizes = [size for size in sorted(game.street_names) if dealt < size <= len(board)]
    return [(game.street_names[end], board[start:end]) for start, end in pairwise([dealt, *sizes])]


def is_all_in(seat: HandSeat, paid: float) -> bool:
    return math.isfinite(seat.stack) and round(seat.stack - paid, _DIGITS) <= 0


class _Dealer:
    """Keeps count of the chips."""

    def __init__(self, hand: TableHand) -> None:
        self.hand, self.count = hand, len(hand.seats)
        self.paid: list[float] = [0] * self.count
        self.dead: list[float] = [0] * self.count
        self.folded: set[int] = set()
        self.said: list[str] = []
        self.board: Cards = ()
        self.returned: tuple[int, float] | None = None
        self._gather()

    def follow(self) -> Iterator[HandMoment]:
        hand, forced = self.hand, ("blind", "ante", "dead")
        for act in hand.acts:
            if act.role in forced:
                self._pay(act)
        yield self._now("deal")
        for act in hand.acts:
            if act.role not in forced:
                yield from self._deal(act.board)
                self._pay(act)
                self.said[act.seat] = act.words
                self.folded |= {act.seat} if act.role == "fold" else set()
                yield self._now("act", act)
        if hand.ending:
            self._return_uncalled_bet()
        yield from self._deal(hand.board)
        if hand.ending:
            said = self.said
            self._gather()
            self.said = self.said if any(self.paid) else said  # They are all that there is to see.
            yield self._now("end")

    def _pay(self, act: Act) -> None:
        self.paid[act.seat] += act.paid
        if act.role == "dead":
            self.dead[act.seat] += act.paid
        elif act.role != "ante":
            self.bets[act.seat] += act.paid

    def _deal(self, board: Cards) -> Iterator[HandMoment]:
        sizes = {*self.hand.game.street_names, len(board)}
        for size in sorted(each for each in sizes if len(self.board) < each <= len(board)):
            self.board = board[:size]
            self._gather()
            yield self._now("street")

    def _gather(self) -> None:
        self.bets: list[float] = [0] * self.count
        self.said = [""] * self.count

    def _return_uncalled_bet(self) -> None:
        live = [paid - dead for paid, dead in zip(self.paid, self.dead, strict=True)]
        second, most = sorted(live)[-2:]
        if (excess := round(most - second, _DIGITS)) and live.index(most) not in self.folded:
            self.paid[live.index(most)] -= excess
            self.returned = live.index(most), excess

    def _pots(self) -> tuple[float, ...]:
        """Cuts the chips in the middle at the total of each player who is all-in."""
        each = zip(self.paid, self.bets, self.dead, strict=True)
        live = [paid - bet - dead for paid, bet, dead in each]
        cuts = {
            live[place]
            for place, seat in enumerate(self.hand.seats)
            if is_all_in(seat, self.paid[place] - self.bets[place])
        }
        totals = [sum(min(x, cut) for x in live) + sum(self.dead) for cut in (*cuts, math.inf)]
        layers = (round(high - low, _DIGITS) for low, high in pairwise([0, *sorted(totals)]))
        return tuple(filter(None, layers))

    def _now(
        self, what: Literal["deal", "act", "street", "end"], act: Act | None = None
    ) -> HandMoment:
        chips = tuple(self.paid), tuple(self.bets), tuple(self.said), frozenset(self.folded)
        returned, self.returned = self.returned, None
        return HandMoment(what, act, self.board, *chips, self._pots(), returned)
