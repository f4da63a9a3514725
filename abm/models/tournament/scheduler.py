"""Drives a tournament's rounds and blind levels, and keeps its Mesa agents up to date."""

from collections.abc import Mapping

import numpy as np

from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.engine.referee import Referee
from pokerlab.abm.models.players import show_kind
from pokerlab.abm.models.tournament.bracket import Bracket
from pokerlab.abm.models.tournament.interventions import (
    Intervention,
    Moment,
    change_kind,
    tell_of_forfeit,
)
from pokerlab.abm.models.tournament.setup import Roster
from pokerlab.abm.rules.attributes import keep
from pokerlab.abm.rules.match import MAX_HANDS, level_of
from pokerlab.abm.rules.player import Player
from pokerlab.abm.rules.record import NOBODY, Ending
from pokerlab.abm.values.arrays import Records
from pokerlab.abm.values.errors import InputError


class Scheduler:
    """A tick plays one level of every unfinished match of the round.

    When all have a winner the next tick pairs the winners. Each match has its own random stream,
    so the size of the steps never changes the outcome.
    """

    def __init__(
        self, players: Mapping[int, Player], bracket: Bracket, states: PlayerStates
    ) -> None:
        self.numbered, self.players = players, list(players.values())
        self.bracket, self.referee, self.states = bracket, Referee(bracket.roster), states
        self.starting_kinds = bracket.own_kinds[0].copy()
        self.rounds: list[Records] = []  # each round's match records
        self.transitions: list[Records] = []  # each round's, by the tilt rule
        self.interventions: list[Intervention] = []
        self.alive = np.zeros(len(self.starting_kinds), bool)
        self.alive[bracket.survivors[0]] = True
        self.hands = 0  # that the round's longest match has lasted so far
        self._round_is_open = False
        self._places = np.zeros(len(self.alive), np.int32)  # of each one's match in this round
        self._waiting: dict[int, int] = {}  # kinds given since the player's match of this round

    @property
    def level(self) -> int:
        """The level of the latest hand."""
        return int(level_of(self.bracket.roster.terms, max(self.hands - 1, 0)))

    def tick(self) -> None:
        self._open_round()
        self._play(self.hands + self.bracket.roster.terms.hands_per_level)

    def finish_round(self) -> None:
        self._open_round()
        self._play(MAX_HANDS)

    def change_kind(self, player: int, roster: Roster, kind: int) -> None:
        """From the player's next hand. `roster` is the bracket's, or one with a kind more."""
        bracket = self.bracket
        if roster is not bracket.roster:
            bracket.roster, self.referee = roster, Referee(roster)
        old_own, old = int(bracket.own_kinds[0, player]), int(bracket.kinds[0, player])
        if old_own == old == kind:
            return
        if moment := self._moment(player):
            change_kind(self.rounds[-1][moment.place], moment.seat, kind)
        elif self._round_is_open:
            self._waiting[player] = kind
        self.interventions.append(Intervention(bracket.round, player, old_own, old, kind, moment))
        bracket.own_kinds[0, player] = bracket.kinds[0, player] = kind
        bracket.transitions[0] += old != kind
        show_kind(self.numbered[player], roster.kinds[kind], self.states)

    def forfeit(self, player: int) -> None:
        """It loses the match that it is in, or else its next."""
        if np.count_nonzero(self.alive) == 1:
            raise InputError(
                f"Player {player + 1} is the last one in, and a tournament needs a champion. To "
                "stop without one, set the model's running to False."
            )
        if moment := self._moment(player):
            record, winner = self.rounds[-1][moment.place], 1 - moment.seat
            tell_of_forfeit(self.bracket.roster, record, winner, self.states)
            record["winner"], record["ending"] = winner, Ending.FORFEIT
        self.alive[player] = False
        keep(self.numbered[player], alive=False)

    def _moment(self, player: int) -> Moment | None:
        """None unless the player is in the middle of a match."""
        if not self._round_is_open or not self.alive[player]:
            return None
        place = int(self._places[player])
        record = self.rounds[-1][place]
        if record["winner"] != NOBODY:
            return None
        seat, chips = int(record["players"][1] == player), int(record["chips"])
        return Moment(
            place=place,
            seat=seat,
            hand=int(record["hands"]),
            chips=2 * self.bracket.roster.terms.stack - chips if seat else chips,
            opponent=int(record["players"][1 - seat]),
            opponent_kind=int(record["kinds"][1 - seat]),
        )

    def _open_round(self) -> None:
        if self._round_is_open:
            return
        self.bracket.pair()
        matches = self.bracket.matches[0]
        self.rounds.append(matches)
        self.hands, self._round_is_open, self._waiting = 0, True, {}
        self._places[matches["players"]] = np.arange(len(matches))[:, None]
        for seat in np.flatnonzero(self.alive).tolist():  # As `keep` does, but quicker.
            self.numbered[seat].__dict__["round_reached"] = self.bracket.round

        present = self.alive[matches["players"]]
        short = ~present.all(axis=1) & (matches["ending"] != Ending.BYE)
        matches["winner"][short] = present[short, 1]
        matches["ending"][short] = np.where(present[short].any(axis=1), Ending.FORFEIT, Ending.VOID)

    def _play(self, until: int) -> None:
        bracket, matches = self.bracket, self.rounds[-1]
        bracket.matches = matches[np.newaxis]  # In a copy of the model they are two arrays.
        kinds_before = bracket.kinds[0].copy()
        found = bracket.play(self.referee, self.states, until)
        if len(self.transitions) == len(self.rounds):
            found = np.concatenate([self.transitions.pop(), found])
        self.transitions.append(found[np.lexsort((found["seat"], found["match"], found["hand"]))])
        self.hands = int(matches["hands"].max())

        for seat, kind in self._waiting.items():  # The bracket went by their finished matches.
            bracket.kinds[0, seat] = kind
        for seat in np.flatnonzero(bracket.kinds[0] != kinds_before).tolist():
            show_kind(
                self.numbered[seat], bracket.roster.kinds[bracket.kinds[0, seat]], self.states
            )
        decided = np.flatnonzero((matches["winner"] != NOBODY) & (matches["ending"] != Ending.BYE))
        losers = matches["players"][decided, 1 - matches["winner"][decided]]
        for seat in losers[self.alive[losers]].tolist():
            self.numbered[seat].__dict__["alive"] = False
        self.alive[losers] = False

        if (matches["winner"] != NOBODY).all():
            bracket.advance()
            self._round_is_open = False
