"""One match, played again to be read hand by hand."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import treys

from pokerlab.abm import Game, Hand, Match
from pokerlab.abm.holdem.cards import card_name
from pokerlab.abm.holdem.game import Holdem
from pokerlab.abm.holdem.phh import hands_text
from pokerlab.abm.holdem.starting_hands import GROUPS
from pokerlab.scenarios.live.tournament import Snapshot

MAX_HANDS = 20_000


@dataclass(frozen=True)
class Replay:
    match: Match
    game: Game
    hands: list[Hand]  # the first `MAX_HANDS`
    transitions: list[Any]  # rows of the data collector's table

    @classmethod
    def of(cls, now: Snapshot, round: int, place: int) -> "Replay":
        match, found = now.match(round, place), now.transitions
        own = found[(found["round"] == round) & (found["place"] == place)]
        hands = match.replay(MAX_HANDS) if match.hands else []
        return cls(match, now.field.game, hands, list(own[own["hand"] <= MAX_HANDS].itertuples()))

    @property
    def names(self) -> tuple[str, str]:
        first, second = self.match.players
        return f"#{first.unique_id}", f"#{second.unique_id}"

    @property
    def is_holdem(self) -> bool:
        return type(self.game).play_hand is Holdem.play_hand

    def stacks(self, seat: int) -> list[int]:
        """At the start, and after each hand."""
        after = [hand.stacks[seat] + hand.won[seat] for hand in self.hands]
        return [self.hands[0].stacks[seat], *after]

    def group(self, hand: Hand, seat: int) -> int | None:
        """Sklansky's, in hold'em."""
        return int(GROUPS[hand.cards[seat]]) if self.is_holdem else None

    def pot(self, hand: Hand) -> int | None:
        """At the end of a hand of hold'em."""
        if not self.is_holdem:
            return None
        if not hand.moves:
            return 2 * min(hand.stacks)
        last = hand.moves[-1].spot
        return int(last.pot + last.to_call * hand.showdown)

    def holding(self, hand: Hand, seat: int) -> str | None:
        """The best five cards at a showdown of hold'em, in words."""
        if not (self.is_holdem and hand.showdown):
            return None
        own, board = (
            [treys.Card.new(card_name(card)) for card in cards]
            for cards in (hand.cards[seat], hand.board)
        )
        judge = _evaluator()
        return str(judge.class_to_string(judge.get_rank_class(judge.evaluate(own, board)))).lower()

    def phh(self) -> str:
        first, second = map(" ".join, zip(self.names, self.match.kinds, strict=True))
        return hands_text(self.hands, self.game, players=(first, second))


@cache
def _evaluator() -> Any:
    return treys.Evaluator()
