"""A tournament's matches as objects, any of which can be played again hand by hand."""

from dataclasses import dataclass, field

import numpy as np

from pokerlab.abm.engine.interpreter import replay
from pokerlab.abm.engine.minds import Minds
from pokerlab.abm.models.tournament.scheduler import Scheduler
from pokerlab.abm.rules.hand import Hand
from pokerlab.abm.rules.match import level_of
from pokerlab.abm.rules.player import Player
from pokerlab.abm.rules.record import NOBODY, Ending
from pokerlab.abm.values.errors import AgentError


@dataclass(frozen=True)
class Match:
    """A match as it stood when it was asked for. Each pair is for seat 0 and seat 1."""

    round: int  # from 1
    place: int  # in its round, from 0 at the top of the bracket
    players: tuple[Player, Player]
    kinds: tuple[str, str]  # at the start of the match
    stacks: tuple[int, int]
    winner: Player | None
    hands: int
    last_level: int | None
    ending: str  # running, knockout, hand_limit, coin or bye
    _scheduler: Scheduler = field(repr=False, compare=False)

    def replay(self, limit: int | None = None) -> list[Hand]:
        """The hands, or the first `limit` of them, played again from the match's seed."""
        model = self.players[0].model
        until = self.hands if limit is None else min(limit, self.hands)
        hands = _replay(
            self._scheduler,
            self.round,
            self.place,
            Minds(self._scheduler.bracket.seed, model),
            until,
        )
        chips = hands[-1].stacks[0] + hands[-1].won[0] if hands else self.stacks[0]
        if until == self.hands and (len(hands), chips) != (self.hands, self.stacks[0]):
            raise AgentError(
                f"{' against '.join(self.kinds)} went another way when it was played again. One "
                "of them depends on something other than what it was told and its random stream."
            )
        return hands


def match_at(scheduler: Scheduler, round: int, place: int) -> Match:
    record, lineup = scheduler.rounds[round - 1][place], scheduler.bracket.roster
    first, second = (scheduler.players[seat] for seat in record["players"])
    first_kind, second_kind = (lineup.kinds[kind].label for kind in record["opening_kinds"])
    hands, chips, winner = int(record["hands"]), int(record["chips"]), record["winner"]
    return Match(
        round=round,
        place=place,
        players=(first, second),
        kinds=(first_kind, second_kind),
        stacks=(chips, 2 * lineup.terms.stack - chips),
        winner=None if winner == NOBODY else (first, second)[winner],
        hands=hands,
        last_level=level_of(lineup.terms, hands - 1) if hands else None,
        ending=Ending(record["ending"]).name.lower(),
        _scheduler=scheduler,
    )


def all_matches(scheduler: Scheduler) -> list[Match]:
    return [
        match_at(scheduler, round, place)
        for round, records in enumerate(scheduler.rounds, 1)
        for place in np.flatnonzero(records["ending"] != Ending.BYE).tolist()
    ]


def _replay(scheduler: Scheduler, round: int, place: int, minds: Minds, until: int) -> list[Hand]:
    """A player who remembers first plays its earlier matches again, to remember the same."""
    record, lineup = scheduler.rounds[round - 1][place], scheduler.bracket.roster
    for seat in range(2):
        if round > 1 and lineup.has_memory(record["own_kinds"][seat]):
            earlier = 2 * place + seat
            hands = int(scheduler.rounds[round - 2][earlier]["hands"])
            _replay(scheduler, round - 1, earlier, minds, hands)
    return list(replay(lineup, record, minds, until))
