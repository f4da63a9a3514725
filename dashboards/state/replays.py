"""One match, played again to be read hand by hand."""

from dataclasses import dataclass
from typing import Any

from pokerlab.abm import Game, Hand, Match
from pokerlab.abm.rules.histories import hands_text
from pokerlab.dashboards.state.tournament import Snapshot

MAX_HANDS_SHOWN = 20_000


@dataclass(frozen=True)
class Recorded:
    """Holds the hands of any match."""

    game: Game
    hands: list[Hand]  # the first `MAX_HANDS_SHOWN`
    total: int  # of all its hands
    names: tuple[str, str]
    transitions: list[Any]  # rows of the data collector's table
    first_mood: str  # A seat that is in any other is on tilt.

    def title(self, seat: int, kind: str) -> str:
        return f"{self.names[seat]} {kind}"

    def stacks(self, seat: int) -> list[int]:
        """Returns one seat's chips at the start and after each hand."""
        after = [hand.stacks[seat] + hand.won[seat] for hand in self.hands]
        return [self.hands[0].stacks[seat], *after]

    def phh(self) -> str:
        first, second = (self.title(*each) for each in enumerate(self.hands[0].kinds))
        return hands_text(self.hands, self.game, players=(first, second))


@dataclass(frozen=True)
class Replay(Recorded):
    """Holds the hands of one match of a tournament."""

    match: Match

    @classmethod
    def of(cls, now: Snapshot, round: int, place: int) -> "Replay":
        match, found = now.match(round, place), now.transitions.dropna(subset="place")
        own = found[(found["round"] == round) & (found["place"] == place)]
        hands = match.replay(MAX_HANDS_SHOWN) if match.hands else []
        # As objects they hold Python's own numbers, which a hand's number may then be set to.
        transitions = list(own[own["hand"] <= MAX_HANDS_SHOWN].astype(object).itertuples())
        one, other = (f"#{player.unique_id}" for player in match.players)
        game = now.roster.game
        return cls(game, hands, match.hands, (one, other), transitions, now.roster.moods[0], match)
