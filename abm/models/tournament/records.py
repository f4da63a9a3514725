"""A tournament's matches as objects, any of which can be played again hand by hand."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.engine.interpreted.interpreter import reopened, resume
from pokerlab.abm.models.tournament.interventions import Intervention, change_kind, tell_of_forfeit
from pokerlab.abm.models.tournament.scheduler import Scheduler
from pokerlab.abm.rules.hand import Hand
from pokerlab.abm.rules.match import level_of
from pokerlab.abm.rules.player import Player
from pokerlab.abm.rules.record import NOBODY, Ending
from pokerlab.abm.values.arrays import Records
from pokerlab.abm.values.errors import AgentError


@dataclass(frozen=True)
class Match:
    """One of `Tournament.matches`, as it stood when it was asked for.

    Each pair of values is for seat 0 and seat 1.

    Example:
        >>> from pokerlab.abm import Tournament
        >>> model = Tournament(players=4, rng=1)
        >>> model.run_model()
        >>> final = model.matches[-1]
        >>> final.round, final.winner is model.champion, sorted(final.stacks)
        (2, True, [0, 20000])
    """

    round: int  # from 1
    place: int  # in its round, from 0 at the top of the bracket
    players: tuple[Player, Player]
    kinds: tuple[str, str]  # at the start of the match
    stacks: tuple[int, int]
    winner: Player | None
    hands: int
    last_level: int | None
    ending: str  # running, knockout, hand_limit, coin, bye, forfeit or void
    _scheduler: Scheduler = field(repr=False, compare=False)

    def replay(self, limit: int | None = None) -> list[Hand]:
        """Plays the match again from its seed, and raises `AgentError` if it goes another way.

        Args:
            limit: The most hands to return. By default there is no limit.

        Returns:
            A `Hand` for each hand, from the first.

        Example:
            >>> from pokerlab.abm import Tournament
            >>> model = Tournament(players=2, rng=1)
            >>> model.run_model()
            >>> [hand.stacks for hand in model.matches[0].replay(limit=1)]
            [(10000, 10000)]
        """
        shown = self.hands if limit is None else min(limit, self.hands)
        states = self._scheduler.field.states.afresh()
        return _Rerun(self._scheduler, states).play(self.round, self.place, shown)


def match_at(scheduler: Scheduler, round: int, place: int) -> Match:
    record, lineup = scheduler.rounds[round - 1][place], scheduler.bracket.roster
    first, second = (scheduler.numbered[number] for number in record["players"].tolist())
    first_kind, second_kind = (lineup.kinds[kind].label for kind in record["opening_kinds"])
    hands, chips, winner = int(record["hands"]), int(record["chips"]), record["winner"]
    return Match(
        round=round,
        place=place,
        players=(first, second),
        kinds=(first_kind, second_kind),
        stacks=(chips, 2 * lineup.terms.stack - chips),
        winner=None
        if winner == NOBODY or record["ending"] == Ending.VOID
        else (first, second)[winner],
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


class _Rerun:
    """Plays matches again with fresh players, and with the changes that a user made to them."""

    def __init__(self, scheduler: Scheduler, states: PlayerStates) -> None:
        self._scheduler, self._lineup, self._states = scheduler, scheduler.bracket.roster, states
        self._interventions: dict[int, list[tuple[int, Intervention]]] = defaultdict(list)
        for order, each in enumerate(scheduler.interventions):
            self._interventions[each.player].append((order, each))

    def play(self, round: int, place: int, shown: int) -> list[Hand]:
        """Returns a match's first `shown` hands.

        It plays all, to check that the end is the same.
        """
        played = self._scheduler.rounds[round - 1][place]
        players = played["players"].tolist()
        for seat, player in enumerate(players):
            if round > 1 and self._ever_remembers(player):  # It has to remember the same.
                self.play(round - 1, 2 * place + seat, 0)
        if not played["hands"]:
            return []

        records, hands = reopened(self._lineup, played), []
        changes = [
            (each, each.moment)
            for _, each in sorted(self._interventions[players[0]] + self._interventions[players[1]])
            if each.moment and each.round == round
        ]
        for each, moment in reversed(changes):
            records[0]["own_kinds"][moment.seat] = each.old_own_kind
        for each, moment in changes:
            hands += self._play_on(records, moment.hand, shown)
            change_kind(records[0], moment.seat, each.new_kind)
        hands += self._play_on(records, int(played["hands"]), shown)

        if any(records[0][name].tolist() != played[name].tolist() for name in _MUST_AGREE):
            kinds = " against ".join(self._lineup.labels[kind] for kind in played["opening_kinds"])
            raise AgentError(
                f"{kinds} went another way when it was played again. One of them has been changed "
                "since, or depends on something other than what it was told and its random stream."
            )
        if played["ending"] == Ending.FORFEIT:
            tell_of_forfeit(self._lineup, records[0], int(played["winner"]), self._states)
        return hands

    def _play_on(self, records: Records, until: int, shown: int) -> list[Hand]:
        hands = list(resume(self._lineup, records[0], self._states, min(until, shown)))
        if records[0]["hands"] < until:
            self._scheduler.field.referee.play(records, self._states, until)
        return hands

    def _ever_remembers(self, player: int) -> bool:
        given = [each.new_kind for _, each in self._interventions[player]]
        return any(
            map(self._lineup.has_memory, [self._scheduler.field.starting_kinds[player], *given])
        )


_MUST_AGREE = ("hands", "chips", "checksum", "kinds", "moods", "rng")
