"""Sorts a game's decisions into categories for the coach, and says which other actions to try."""

import re
from bisect import bisect
from itertools import pairwise, permutations
from typing import NamedTuple

import numpy as np

from pokerlab.abm import holdem, simplest
from pokerlab.abm.engine import Lineup
from pokerlab.abm.holdem.starting_hands import starting_hand
from pokerlab.abm.kinds.kind import Kind
from pokerlab.abm.rules.game import Game
from pokerlab.abm.rules.hand import GameSpot, Hand, Move
from pokerlab.abm.simplest.rules import bet_by_card
from pokerlab.abm.simplest.theory.payoffs import card_totals

_ON_STREET = ("before the flop", "on the flop", "on the turn", "on the river")
FIRST_TO_ACT, LIMP, RAISE = CHARTS = "first to act", "against a limp", "against a raise"

_DEPTHS = (5, 10, 25, 100)  # The shorter stack, in levels.
_MOST_CARDS = 10  # A larger deck is cut into this many parts.
BANDS = {0.58: "strong hands", 0.5: "fair hands", 0.42: "weak hands", 0.0: "the worst hands"}

Instead = dict[int, Hand]  # by action: the hand if that had been taken


class DecisionWords(NamedTuple):
    """One decision in words. A word that the game has no use for is empty."""

    action: str  # as the table of habits names it
    verb: str  # as a leak's sentence has it, such as "folds"
    spot: str
    cards: str
    wider_cards: str = ""  # a class that holds several of `cards`
    street: str = ""
    chart: str = ""  # the chart of starting hands that it counts in
    starting_hand: str = ""


class Categories:
    """Puts the hands and decisions of any game into words. The coached player has seat 0."""

    actions: tuple[str, ...] = ()  # in the order in which they are shown

    def __init__(self, game: Game) -> None:
        self.game = game
        between = [f"{low} to {high}" for low, high in pairwise(_DEPTHS)]
        depths = [f"under {_DEPTHS[0]}", *between, f"at least {_DEPTHS[-1]}"]
        self.depths = [f"{depth} {game.level_name}s deep" for depth in depths]
        self.actions = self.actions or tuple(name.lower() for name in game.actions.values())

    def choices(self, spot: GameSpot) -> dict[str, int]:
        """Returns the actions that are worth a try, by names that can begin a sentence."""
        return {f"playing {name}": action for action, name in self.game.actions.items()}

    def others(self, spot: GameSpot, taken: int) -> set[int]:
        """Returns the actions that have to be played out before `gains` can be called."""
        return set(self.choices(spot).values()) - {taken}

    def gains(self, hand: Hand, move: Move, instead: Instead) -> dict[int, float]:
        """Returns the chips that each other action would have gained over this move."""
        return {action: other.won[0] - hand.won[0] for action, other in instead.items()}

    def seat(self, hand: Hand) -> str:
        return self.game.first_seat_name and ("first", "second")[hand.button]

    def depth(self, hand: Hand) -> str:
        depth = min(hand.stacks) / hand.level
        return self.depths[bisect(_DEPTHS, depth)]

    def holding(self, hand: Hand) -> str:
        return " ".join(map(self.game.describe_card, hand.cards[0]))

    def ending(self, hand: Hand) -> str:
        return "a showdown" if hand.showdown else "no showdown"

    def last_street(self, hand: Hand) -> str:
        return ""

    def words_for(self, hand: Hand, move: Move) -> DecisionWords:
        name = self.game.actions.get(move.action, str(move.action))
        flags = [f"{k} is {v}" for k, v in move.spot._asdict().items() if isinstance(v, bool)]
        spot = f"where {' and '.join(flags)}" if flags else ""
        return DecisionWords(name.lower(), f"plays {name}", spot, self.holding(hand))


class SimplestCategories(Categories):
    """The categories of Simplest Poker. Gains are exact if the opponent's bets are known."""

    game: simplest.Simplest

    def __init__(self, game: simplest.Simplest, opponent: Kind | None) -> None:
        super().__init__(game)
        self._edges = None  # by card, what a bet gains for each chip of ante and of bet
        if opponent and bets_by_card(opponent):
            betting = np.array(opponent.numbers, float)
            totals = [card_totals(betting, *stakes)[1] for stakes in ((1, 0), (0, 1))]
            self._edges = np.transpose(totals) / (game.cards - 1)

    def choices(self, spot: simplest.Spot) -> dict[str, int]:
        return {"folding": simplest.FOLD, "betting": simplest.BET}

    def others(self, spot: simplest.Spot, taken: int) -> set[int]:
        return super().others(spot, taken) if self._edges is None else set()

    def gains(self, hand: Hand, move: Move, instead: Instead) -> dict[int, float]:
        if self._edges is None:
            return super().gains(hand, move, instead)
        edge = round(float(self._edges[move.spot.card - 1] @ (move.spot.ante, move.spot.bet)), 9)
        return {simplest.FOLD: -edge} if move.action == simplest.BET else {simplest.BET: edge}

    def holding(self, hand: Hand) -> str:
        width = -(-self.game.cards // _MOST_CARDS)
        low = (hand.cards[0][0] - 1) // width * width + 1
        high = min(low + width - 1, self.game.cards)
        return f"card {low}" if low == high else f"cards {low} to {high}"

    def words_for(self, hand: Hand, move: Move) -> DecisionWords:
        action = "bet" if move.action == simplest.BET else "fold"
        return DecisionWords(action, f"{action}s", "", self.holding(hand))


class HoldemCategories(Categories):
    actions = ("fold", "call", "raise")

    def choices(self, spot: holdem.Spot) -> dict[str, int]:
        passive = {"folding": holdem.FOLD, "calling": holdem.CALL}
        found = passive if spot.to_call else {"checking": holdem.CALL}
        if spot.can_raise:
            found["the least raise"] = spot.min_raise
            found["twice the least raise"] = min(2 * spot.min_raise, spot.max_raise)
            found["going all-in"] = spot.max_raise
        return found

    def others(self, spot: holdem.Spot, taken: int) -> set[int]:
        return set(self.choices(spot).values()) - {taken, holdem.FOLD}

    def gains(self, hand: Hand, move: Move, instead: Instead) -> dict[int, float]:
        """Returns each other action's gain. A fold just loses what the player has put in."""
        taken, put_in = self._expected(hand), (move.spot.pot - move.spot.to_call) // 2
        found = {action: self._expected(other) - taken for action, other in instead.items()}
        return found | {holdem.FOLD: -put_in - taken}

    def _expected(self, hand: Hand) -> float:
        """Returns a hand's winnings, by equity if the betting ended before the flop.

        That removes the luck of the board, so far fewer hands are needed to show a leak.
        """
        if not hand.showdown or hand.moves[-1].spot.street:
            return hand.won[0]
        last, (own, theirs) = hand.moves[-1].spot, hand.cards
        edge: float = holdem.EQUITY.item(_NUMBERS[own], _NUMBERS[theirs]) - 0.5
        return float((last.pot + last.to_call) * edge)

    def seat(self, hand: Hand) -> str:
        return ("button", "big blind")[hand.button]

    def holding(self, hand: Hand) -> str:
        return _CLASSES[_NUMBERS[hand.cards[0]]]

    def ending(self, hand: Hand) -> str:
        if hand.showdown:
            return "a showdown"
        return "the opponent folds" if hand.moves[-1].seat else "it folds"

    def last_street(self, hand: Hand) -> str:
        return _ON_STREET[hand.moves[-1].spot.street if hand.moves else 0]

    def words_for(self, hand: Hand, move: Move) -> DecisionWords:
        spot: holdem.Spot = move.spot
        action = {holdem.FOLD: "fold", holdem.CALL: "call"}.get(move.action, "raise")
        verb = "checks" if action == "call" and not spot.to_call else f"{action}s"
        is_all_in = spot.pot + spot.to_call == 2 * spot.effective_stack
        if street := spot.street:
            facing = "against an all-in" if is_all_in else "against a bet"
            where = f"{_ON_STREET[street]}, {facing if spot.to_call else 'when nobody has bet'}"
            made = self.game.describe_showdown(spot.cards, spot.board[: 2 + street]) or ""
            wider = "no pair" if made.lower() == "high card" else "a pair or better"
            return DecisionWords(action, verb, where, made.lower(), wider, _ON_STREET[street])
        chart = RAISE if spot.raises else FIRST_TO_ACT if spot.button else LIMP
        where = "against a re-raise" if spot.raises > 1 else chart
        number = _NUMBERS[spot.cards]
        half = "better" if holdem.EQUITY_VS_RANDOM[number] >= 0.5 else "worse"
        return DecisionWords(
            action=action,
            verb=verb,
            spot="against an all-in" if is_all_in else where,
            cards=_CLASSES[number],
            wider_cards=f"the {half} half of hands",
            street=_ON_STREET[0],
            chart=chart,
            starting_hand=holdem.HAND_NAMES[number],
        )


def _class_of(name: str, equity: float) -> str:
    if name == "AA":
        return "aces (AA)"
    if name in ("KK", "QQ", "JJ", "TT"):
        return "big pairs (KK to TT)"
    return next(band for least, band in BANDS.items() if equity >= least)


# Python finds a starting hand here several times quicker than in the engine's array.
_NUMBERS: dict[tuple[int, ...], int] = {
    cards: starting_hand(cards) for cards in permutations(range(52), 2)
}
_CLASSES = list(map(_class_of, holdem.HAND_NAMES, holdem.EQUITY_VS_RANDOM))
# The order in which the names of groups are shown.
_ORDER = [
    *("button", "big blind", *CHARTS, *_ON_STREET, *holdem.HAND_NAMES),
    *("aces (AA)", "big pairs (KK to TT)", *BANDS.values()),
]


def place_of_word(name: str) -> tuple[int, list[int], str]:
    """Returns a sort key for a group's name: its place in `_ORDER`, or else the numbers in it."""
    place = _ORDER.index(name) if name in _ORDER else len(_ORDER)
    return place, [*map(int, re.findall(r"\d+", name))], name


def bets_by_card(kind: Kind) -> bool:
    """Whether the kind has one fixed chance to bet each card of Simplest Poker."""
    return kind.function is bet_by_card and not kind.traits


def categories_for(lineup: Lineup) -> Categories:
    game, opponent = lineup.game, lineup.entrants[1]
    if isinstance(game, holdem.Holdem) and game.play_hand is holdem.Holdem.play_hand:
        return HoldemCategories(game)
    if isinstance(game, simplest.Simplest) and game.play_hand is simplest.Simplest.play_hand:
        is_fixed = not lineup.terms.can_tilt[opponent]
        return SimplestCategories(game, lineup.kinds[opponent] if is_fixed else None)
    return Categories(game)
