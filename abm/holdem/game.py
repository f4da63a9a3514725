"""Hold'em as a `Game`: its parameters, and its cards and actions in words."""

import sys
from collections.abc import Sequence
from typing import Annotated, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BeforeValidator, Field, model_validator

from pokerlab.abm.holdem.cards import RANKS, STREETS, card_name
from pokerlab.abm.holdem.choices import CHOICE_NAMES, choices_in, observation_of
from pokerlab.abm.holdem.evaluator import category_name, rank
from pokerlab.abm.holdem.phh import phh_fields
from pokerlab.abm.holdem.rules import CALL, FOLD, Rules, Spot, is_legal, play_hand, share_of_chips
from pokerlab.abm.holdem.starting_hands import UNRANKED, group
from pokerlab.abm.holdem.table_hand import play_table_hand
from pokerlab.abm.rules.game import Game
from pokerlab.abm.rules.hand import NOT_DEALT, Hand, Move, Told
from pokerlab.abm.rules.histories import hands_text
from pokerlab.abm.values.reading import Share, Whole, whole, word

__all__ = ["Holdem", "hands_text", "strategy"]


def _raise_limit(value: object) -> int | None:
    if word(value) in (None, "none"):
        return None
    try:
        if (limit := whole(value)) >= 0:
            return limit
    except ValueError:
        pass
    raise ValueError("should be a whole number from 0 up, or 'none' for no limit")


class Holdem(Game):
    """No-limit hold'em with one betting round or with up to all four.

    Args:
        max_raises: The raises allowed on a street, or None for no limit. By default it is 1 with
            one street, and there is no limit with more.
        small_blind: The small blind as a share of the big one: 0.5 by default.
        streets: The rounds of betting, from 1 (the default, and the paper's) to 4.

    Example:
        >>> Holdem().max_raises, Holdem(streets=4).max_raises
        (1, None)
    """

    max_raises: Annotated[int | None, BeforeValidator(_raise_limit)] = Field(
        default=1,
        description="Raises allowed on a street, or none: the default with more than one street",
    )
    small_blind: Share = Field(default=0.5, description="The small blind, as a share of the level")
    streets: Whole = Field(
        default=1, ge=1, le=4, description="Rounds of betting: 1 is the paper's, 4 the whole game"
    )

    spot = Spot
    play_hand = staticmethod(play_hand)
    play_table_hand = staticmethod(play_table_hand)
    is_legal = staticmethod(is_legal)

    edge_cases = ({"max_raises": "none"}, {"max_raises": 0, "small_blind": 1})
    wider_cases = ({"streets": 4, "max_raises": 3},)
    wider_names = frozenset({"street", "board", "rank", "category", "strength", "pot_raise"})
    table_names = frozenset({"seats", "in_hand", "position", "players", "bet", "put_in"})
    sparring_partners = ("random", "random:raise_cap=1")
    skilled_agent, level_name, first_seat_name = "rational", "big blind", "button"
    street_names: ClassVar = {size: name for name, size in STREETS.items()}
    observation_range = (0.0, 1.0)

    @model_validator(mode="after")
    def _unlimited_on_later_streets(self) -> Self:
        """Lifts the default limit of one raise, since a street's first bet would use it up."""
        if self.streets > 1 and self.max_raises == 1 and "max_raises" not in self.model_fields_set:
            vars(self)["max_raises"] = None  # The settings are frozen.
        return self

    def rules(self) -> Rules:
        limit = sys.maxsize if self.max_raises is None else min(self.max_raises, sys.maxsize)
        return Rules(limit, self.small_blind, self.streets)

    def describe_card(self, card: int) -> str:
        return card_name(card)

    def card_face(self, card: int) -> tuple[str, str]:
        return RANKS[card // 4].replace("T", "10"), "♣♦♥♠"[card % 4]

    def describe_private_cards(self, cards: tuple[int, ...]) -> str:
        found = group(cards)
        return "Unranked by Sklansky" if found == UNRANKED else f"Sklansky group {found}"

    def describe_showdown(self, cards: tuple[int, ...], board: tuple[int, ...]) -> str | None:
        return category_name(rank(cards + board)) if len(board) >= 3 else None

    def describe_action(self, spot: Spot, action: int) -> str:
        if action == CALL:
            return f"calls {spot.to_call:,}" if spot.to_call else "checks"
        if action == FOLD:
            return "folds"
        if not self.board_in(spot):
            return f"raises to {action:,}"
        # An action is a total for the hand, and players count for the street.
        if spot.raises > 1:  # The spot does not say which of its chips are this street's.
            return f"raises by {action - spot.bet:,}"
        return f"{'raises to' if spot.raises else 'bets'} {action - spot.put_in:,}"

    def told(self, moves: Sequence[Move]) -> list[Told]:
        told = super().told(moves)
        if not self._has_the_usual_rules:
            return told
        earlier = {0: 0}  # what each player had put in before a street
        for place, (_, spot, action) in enumerate(moves):
            before, words = earlier.setdefault(spot.street, spot.put_in), told[place].words
            if action > 0 and spot.street and spot.raises > 1:
                words = f"raises to {action - before:,}"
            paid = action - spot.put_in if action > 0 else spot.to_call * (action == CALL)
            told[place] = told[place]._replace(words=words, paid=paid, is_fold=action == FOLD)
        return told

    def describe_legal(self, spot: Spot) -> str:
        if not spot.can_raise:
            return "FOLD or CALL (spot.can_raise is false)"
        return f"FOLD, CALL, or the total to raise to, from {spot.min_raise} to {spot.max_raise}"

    def choice_names(self) -> tuple[str, ...]:
        return CHOICE_NAMES

    def choices_in(self, spot: Spot) -> list[int | None]:
        actions = choices_in(spot)
        return actions if type(self).is_legal is is_legal else self._if_legal(spot, actions)

    def observation_of(self, spot: Spot) -> NDArray[np.float32]:
        return observation_of(spot)

    def board_in(self, spot: Spot) -> tuple[int, ...]:
        board = spot.board if isinstance(spot, Spot) else ()  # A subclass may have another spot.
        return tuple(card for card in board if card != NOT_DEALT)

    def pot_in(self, spot: Spot) -> int:
        return spot.pot

    def hand_history(self, hand: Hand, players: Sequence[str]) -> dict[str, object]:
        return phh_fields(hand, share_of_chips(hand.level, self.small_blind), players)

    @classmethod
    def has_tables(cls) -> bool:
        return cls.play_hand is Holdem.play_hand

    @property
    def has_hand_history(self) -> bool:
        return self._has_the_usual_rules

    @property
    def _has_the_usual_rules(self) -> bool:
        return type(self).play_hand is Holdem.play_hand


strategy = Holdem.strategy
