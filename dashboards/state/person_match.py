"""A match that a person is playing."""

import re
import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pokerlab.abm import Hand, OutsideMatch
from pokerlab.abm.rules.hand import Move
from pokerlab.abm.values.errors import InputError
from pokerlab.dashboards.state.replays import MAX_HANDS_SHOWN, Recorded
from pokerlab.dashboards.state.table_hand import (
    HandSeat,
    TableHand,
    acts_of,
    counts_bets,
    from_engine,
    moments,
)

PERSON = "Hero"  # as poker players call the one whose cards they see

_TOLD_VERB = re.compile(r"^(fold|check|call|bet|raise)s\b")
_AMOUNT = re.compile(r"\s*(\d{1,18}|\d{1,3}(,\d{3}){1,5})\s*")


class Option(NamedTuple):
    """A legal action, with the keys that take it."""

    action: int
    label: str
    hint: str
    keys: tuple[str, ...]


class Sizes(NamedTuple):
    """The bets that a person may size, counted for this street."""

    verb: str
    least: int
    most: int
    earlier: int  # what an action has on top, since that is a total for the hand


@dataclass(frozen=True)
class _Played(Recorded):
    def title(self, seat: int, kind: str) -> str:
        return self.names[seat]


class PersonMatch:
    """Plays a person's match. The settings and the person's `actions` so far fix all of it."""

    def __init__(self, match: OutsideMatch, actions: Iterable[int]) -> None:
        self.match, self.actions = match, list[int]()
        self.seen = 0  # how many hands were over at the person's last action
        self._passed = 0  # how many hands the person has gone on from
        self._lock = threading.Lock()
        for action in actions:
            self.act(action)

    def act(self, action: int) -> None:
        seen = len(self.match.hands)
        self.match.act(action)
        self.actions.append(action)
        self.seen = self._passed = seen

    def answer(self, turn: int, action: int) -> None:
        """Acts if so many actions have been taken. A late click is not for the next decision."""
        with self._lock:
            if len(self.actions) == turn:
                self.act(action)

    def bet(self, turn: int, text: str) -> None:
        """Answers with a size as it was typed."""
        if len(self.actions) == turn and (sizes := self.sizes()):
            size = int(text.replace(",", "")) if _AMOUNT.fullmatch(text) else 0
            if not sizes.least <= size <= sizes.most:
                least, most = f"{sizes.least:,}", f"{sizes.most:,}"
                raise InputError(f"You can {sizes.verb.lower()} any of {least} to {most} chips.")
            self.answer(turn, size + sizes.earlier)

    @property
    def showdown(self) -> Hand | None:
        """Returns the next showdown that the person has not gone on from. Play waits there."""
        return next((hand for hand in self.match.hands[self._passed :] if hand.showdown), None)

    def go_on_from(self, hand: Hand) -> None:
        self._passed = max(self._passed, hand.number)

    def options(self) -> list[Option]:
        """Lists the choices. Two that come to one action are one option, with the keys of both."""
        game, spot, found = self.match.game, self.match.spot, dict[int, Option]()
        names, sizes = game.choice_names(), self.sizes()
        initials = [name[:1].lower() for name in names]
        for place, action in enumerate(game.choices_in(spot) if spot else ()):
            if action is None:
                continue
            is_clear = initials[place].isalpha() and initials.count(initials[place]) == 1
            keys = (*initials[place] * is_clear, str(place + 1))
            first = found.get(action, Option(action, self._order(action, sizes), names[place], ()))
            found[action] = first._replace(keys=first.keys + keys)
        return list(found.values())

    def sizes(self) -> Sizes | None:
        """Gives the range of a bet, where the game takes one of any size."""
        game, spot = self.match.game, self.match.spot
        actions = game.choices_in(spot) if spot and not game.actions else []
        if not (amounts := [each for each in actions if each and each > 0]):
            return None
        verb, earlier = "Play", 0
        if spot and counts_bets(game) and (hand := self.waiting(("", ""))):
            verb = "Bet" if spot.street and not spot.raises else "Raise to"
            earlier = spot.put_in - int(moments(hand)[-1].bets[0])
        return Sizes(verb, min(amounts) - earlier, max(amounts) - earlier, earlier)

    def waiting(self, colours: Sequence[str]) -> TableHand | None:
        """Describes the hand that waits for the person, without the opponent's cards."""
        game, now = self.match.game, self.match.so_far
        if now is None:
            return None
        cards = now.cards, [None] * len(now.cards)
        seats = list(map(HandSeat, self.names, self.stacks, cards, colours))
        acts = acts_of(game, self.stacks, now.button, now.level, now.actions)
        return TableHand(
            game, seats, now.button, acts, now.board, None, game.pot_in(self.match.spot)
        )

    def ended(self, hand: Hand, colours: Sequence[str]) -> TableHand:
        """Describes a hand that is over, with the opponent's cards only if they were shown."""
        cards = hand.cards[0], hand.cards[1] if hand.showdown else [None] * len(hand.cards[1])
        seats = list(map(HandSeat, self.names, hand.stacks, cards, colours))
        return from_engine(self.match.game, hand, seats)

    @property
    def names(self) -> tuple[str, str]:
        lineup = self.match.lineup
        return PERSON, lineup.labels[lineup.entrants[1]]

    @property
    def stacks(self) -> tuple[int, int]:
        """Returns the person's chips and the opponent's, after the last hand that is over."""
        return self.match.chips, 2 * self.match.lineup.terms.stack - self.match.chips

    @property
    def record(self) -> Recorded:
        """Returns the hands with both players' cards, which only a finished match may show."""
        game, hands, calm = self.match.game, self.match.hands, self.match.lineup.moods[0]
        return _Played(game, hands[:MAX_HANDS_SHOWN], len(hands), self.names, [], calm)

    def _order(self, action: int, sizes: Sizes | None) -> str:
        """Words an action as a button does: "Call 20"."""
        game, spot = self.match.game, self.match.spot
        words = _TOLD_VERB.sub(r"\1", game.describe_action(spot, action))
        if spot and counts_bets(game):
            if sizes and action > 0:
                words = f"{sizes.verb} {action - sizes.earlier:,}"
            (move,) = game.told([Move(0, spot, action)])
            if spot.put_in + move.paid == spot.stack:
                words = f"all-in: {words}"
            elif action == spot.opponent_stack:
                words = f"put it all-in: {words}"
        return words.capitalize()
