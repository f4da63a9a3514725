"""One hand of no-limit hold'em as a file records it, whatever the file's format."""

import math
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Literal, NamedTuple

from pokerlab.abm.holdem.cards import card_name
from pokerlab.abm.holdem.equities import MAX_HANDS
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import MAX_CHIPS

RIVER = 3  # Streets count from 0, before the flop.
CARDS = {card_name(card): card for card in range(52)}
ROUNDING = 1e-6  # of a big blind: amounts are floats, and this is far less than any chip

Verb = Literal["ante", "dead blind", "blind", "fold", "check", "call", "bet", "raise"]
_FORCED = ("ante", "dead blind", "blind")


class Unit(StrEnum):
    """What a hand is played for. Figures of different units are never added up."""

    MONEY = "money"
    TOURNAMENT = "tournament"
    CHIPS = "chips"  # play money, experiments and simulations


class Reason(StrEnum):
    """Why a hand is left out."""

    COPY = "copy"
    OTHER_GAME = "other_game"
    CUT_SHORT = "cut_short"
    MONEY = "money_does_not_add_up"
    UNREADABLE = "unreadable"
    DAMAGED_FILE = "damaged_file"  # This counts files, since their hands cannot be counted.


class UnusableHand(InputError):
    """Is raised to leave one hand out. Its message says why, and never names a player."""

    def __init__(self, reason: Reason, detail: str) -> None:
        super().__init__(detail)
        self.reason = reason


class Action(NamedTuple):
    """What a seat did with `to_call` to pay. It put in `paid`, for a `total` on this street."""

    street: int
    seat: int
    verb: Verb
    to_call: float
    paid: float
    total: float


@dataclass(slots=True)
class RecordedHand:
    """A hand with its seats, cards and actions. A reader makes it, and then plays it through.

    Each list has an entry for each seat, from the first after the button to the button. Amounts
    are in the file's own money or chips, and cards are numbers as in `holdem.read_cards`.
    """

    players: list[str]
    stacks: list[float]  # at the deal, and infinite where the file does not give them
    big_blind: float
    unit: Unit
    number: str = ""
    table: str = ""
    time: datetime | None = None
    board: list[int] = field(default_factory=list)
    second_board: list[int] = field(default_factory=list)  # of a hand that was run twice
    actions: list[Action] = field(default_factory=list)
    street: int = 0
    cards: dict[int, tuple[int, int]] = field(default_factory=dict)  # of the seats that are known
    seen_at_deal: set[int] = field(default_factory=set)  # seats whose cards needed no showing
    folded: set[int] = field(default_factory=set)
    cashed_out: set[int] = field(default_factory=set)  # seats that sold their chances to the site
    bet: float = 0.0  # the total to match on this street
    bets: list[float] = field(init=False)  # on this street
    paid: list[float] = field(init=False)  # in all, less any uncalled bet
    dead: list[float] = field(init=False)  # the part of `paid` that nobody had to match
    collected: list[float] | None = None  # None if the file does not show who won
    rake: float = math.nan  # if the file does not show it

    def __post_init__(self) -> None:
        seats = len(self.players)
        if not 2 <= seats <= MAX_HANDS or len(set(self.players)) < seats:
            raise UnusableHand(Reason.UNREADABLE, f"it needs 2 to {MAX_HANDS} different players")
        if not 1 / MAX_CHIPS < self.big_blind < MAX_CHIPS:
            raise UnusableHand(Reason.UNREADABLE, "it has no big blind")
        self.bets, self.paid, self.dead = [0.0] * seats, [0.0] * seats, [0.0] * seats

    @property
    def still_in(self) -> list[int]:
        return [seat for seat in range(len(self.players)) if seat not in self.folded]

    @property
    def winnings(self) -> list[float] | None:
        if self.collected is None:
            return None
        return [got - paid for got, paid in zip(self.collected, self.paid, strict=True)]

    @property
    def last_betting_street(self) -> int:
        return self.actions[-1].street

    def act(self, seat: int, verb: Verb, paid: float = 0.0) -> None:
        if seat in self.folded:
            raise UnusableHand(Reason.UNREADABLE, "a player acts after folding")
        to_call = self.bet - self.bets[seat]
        if paid:
            self.paid[seat] += paid
            if paid < 0 or self.paid[seat] > self.stacks[seat] + ROUNDING * self.big_blind:
                raise UnusableHand(Reason.MONEY, "a bet is more than the stack, or less than none")
            if verb == "dead blind":
                self.dead[seat] += paid
            elif verb != "ante":
                self.bets[seat] += paid
                self.bet = max(self.bet, self.bets[seat])
        elif verb == "fold":
            self.folded.add(seat)
        elif verb in _FORCED:
            return
        fields = self.street, seat, verb, to_call, paid, self.bets[seat]
        self.actions.append(tuple.__new__(Action, fields))  # in half the time of Action(...)

    def deal(self, board: list[int]) -> None:
        """Begins the next street, on which the whole board is this."""
        self.street += 1
        if self.street > RIVER or len(board) != self.street + 2:
            raise UnusableHand(Reason.UNREADABLE, "its board is not dealt as in hold'em")
        self.board, self.bet, self.bets = board, 0.0, [0.0] * len(self.players)

    def check_end(self) -> None:
        """Raises unless the hand is over, and one deck has its cards."""
        left = len(self.players) - len(self.folded)
        if left > 1 and self.street < RIVER:
            raise UnusableHand(Reason.CUT_SHORT, "it ends before the river, with players still in")
        cards = self.board + [card for hole in self.cards.values() for card in hole]
        if len(set(cards)) < len(cards):
            raise UnusableHand(Reason.UNREADABLE, "a card is dealt twice")
        if not left or not any(self.paid):
            raise UnusableHand(Reason.UNREADABLE, "it has no pot, or nobody is left to win it")

    def is_same(self, amount: float, other: float) -> bool:
        return math.isclose(amount, other, rel_tol=1e-12, abs_tol=ROUNDING * self.big_blind)
