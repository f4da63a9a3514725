"""A match that a person is playing."""

import re
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from pokerlab.abm import OutsideMatch
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import Whole, checked
from pokerlab.dashboards.state.drafts import Control, Draft, Values, put
from pokerlab.dashboards.state.replays import MAX_HANDS_SHOWN, Recorded

PERSON = "Human"

_TOLD_VERB = re.compile(r"^(fold|check|call|bet|raise)s\b")


class Option(NamedTuple):
    """A legal action, with the keys that take it."""

    action: int
    label: str
    hint: str
    keys: tuple[str, ...]


@dataclass(frozen=True)
class _Played(Recorded):
    def title(self, seat: int, kind: str) -> str:
        return self.names[seat]


class PersonMatch:
    """`actions` are the person's so far. With the settings, they fix all of the match."""

    def __init__(self, match: OutsideMatch, actions: Iterable[int]) -> None:
        self.match, self.actions = match, list[int]()
        self.seen = 0  # how many hands were over at the person's last action
        self.amount = Amount(match)
        self._lock = threading.Lock()
        for action in actions:
            self.act(action)

    def act(self, action: int) -> None:
        seen = len(self.match.hands)
        self.match.act(action)
        self.actions.append(action)
        self.seen, self.amount = seen, Amount(self.match)

    def answer(self, decision: int, action: int) -> None:
        """Acts if that many actions have been taken: a late click, or one in a second tab, is not
        for the next decision."""
        with self._lock:
            if len(self.actions) == decision:
                self.act(action)

    def options(self) -> list[Option]:
        """Two choices that come to one action are one option, with the keys of both."""
        game, spot, found = self.match.game, self.match.spot, dict[int, Option]()
        names = game.choice_names()
        initials = [name[:1].lower() for name in names]
        for place, action in enumerate(game.choices_in(spot) if spot else ()):
            if action is None:
                continue
            is_clear = initials[place].isalpha() and initials.count(initials[place]) == 1
            keys = (*initials[place] * is_clear, str(place + 1))
            first = found.get(action, Option(action, self.order(action), names[place], ()))
            found[action] = first._replace(keys=first.keys + keys)
        return list(found.values())

    def order(self, action: int) -> str:
        """As a button says it: "Call 20"."""
        words = self.match.game.describe_action(self.match.spot, action)
        is_all_in = not self.match.game.actions and action == min(self.stacks)
        return ("all-in: " * is_all_in + _TOLD_VERB.sub(r"\1", words)).capitalize()

    @property
    def stacks(self) -> tuple[int, int]:
        """The person's and the opponent's, after the last hand that is over."""
        return self.match.chips, 2 * self.match.lineup.terms.stack - self.match.chips

    @property
    def record(self) -> Recorded:
        """It holds the opponent's cards, so only a match that is over may show all of it."""
        match = self.match
        names = PERSON, match.lineup.labels[match.lineup.entrants[1]]
        return _Played(
            match.game,
            match.hands[:MAX_HANDS_SHOWN],
            len(match.hands),
            names,
            [],
            match.lineup.moods[0],
        )


class Amount(Draft[int | None]):
    """An amount of the person's own choosing, where the game takes one."""

    def __init__(self, match: OutsideMatch) -> None:
        self._game, self._spot = match.game, match.spot
        actions = self._game.choices_in(self._spot) if self._spot else []
        self._amounts = [each for each in actions if each and each > 0 and not self._game.actions]
        self.is_offered = bool(self._amounts)
        super().__init__({})

    def check(self, values: Values) -> int | None:
        if values.get("total", "") == "":
            return None
        total: int = checked("The total", values["total"], Whole)
        if total <= 0 or not type(self._game).is_legal(self._spot, total):
            least, most = min(self._amounts), max(self._amounts)
            raise InputError(f"The total should be from {least:,} to {most:,}.")
        return total

    def make_controls(self) -> Iterator[Control]:
        hint = "All that you will have put in during this hand"
        yield Control("total", "Or a total", self.values.get("total", ""), put("total"), hint)
