"""Drives a tournament's rounds and blind levels, and tells its Mesa agents who is in."""

from collections.abc import Mapping
from copy import copy
from typing import Self

import numpy as np

from pokerlab.abm.models.base.field import FieldState
from pokerlab.abm.models.base.moods import calm
from pokerlab.abm.models.tournament.bracket import Bracket
from pokerlab.abm.models.tournament.interventions import (
    Intervention,
    Moment,
    change_kind,
    tell_of_forfeit,
)
from pokerlab.abm.rules.attributes import set_owned
from pokerlab.abm.rules.match import MAX_HANDS, level_of
from pokerlab.abm.rules.moods import CALM
from pokerlab.abm.rules.player import Player
from pokerlab.abm.rules.record import NOBODY, Ending
from pokerlab.abm.values.arrays import Bools, Records
from pokerlab.abm.values.errors import InputError


class Scheduler:
    """Plays a tournament's rounds, whole or one level of every unfinished match at a time.

    When all matches have a winner, the next call pairs the winners. Each match has its own random
    stream, so the size of the steps never changes the outcome.
    """

    def __init__(self, players: Mapping[int, Player], bracket: Bracket, field: FieldState) -> None:
        self.numbered, self.players = players, list(players.values())
        self.bracket, self.field = bracket, field
        self.rounds: list[Records] = []  # each round's match records
        self.interventions: list[Intervention] = []
        self.hands = 0  # the length so far of the round's longest match
        self._round_is_open = False
        self._places = np.zeros(len(self.alive), np.int32)  # each player's match in this round
        self._waiting: dict[int, int] = {}  # kinds given since the player's match of this round

    @property
    def alive(self) -> Bools:
        """For each player's number, whether it is still in."""
        return self.field.alive

    @property
    def level(self) -> int:
        """The level of the latest hand."""
        return int(level_of(self.bracket.roster.terms, max(self.hands - 1, 0)))

    def play_level(self) -> None:
        self._open_round()
        self._play(self.hands + self.bracket.roster.terms.hands_per_level)

    def finish_round(self) -> None:
        self._open_round()
        self._play(MAX_HANDS)

    def change_kind(self, player: int, kind: int) -> None:
        """Makes `kind` the player's own from its next hand."""
        field, round = self.field, self.bracket.round
        old_own, old = int(field.own_kinds[player]), int(field.kinds[player])
        if old_own == old == kind and field.moods["mood"][player] == CALM:
            return
        if moment := self._moment(player):
            change_kind(self.rounds[-1][moment.place], moment.seat, kind)
        elif self._round_is_open:
            self._waiting[player] = kind
        self.interventions.append(Intervention(round, player, old_own, old, kind, moment))
        field.intervene(player, kind, round=round, **moment._asdict() if moment else {})

    def snapshot(self) -> Self:
        """Returns a copy of all that later steps would change."""
        twin = copy(self)
        twin.rounds = [*self.rounds[:-1], *(last.copy() for last in self.rounds[-1:])]
        twin.field, twin.interventions = self.field.snapshot(), list(self.interventions)
        twin.bracket = self.bracket.snapshot(twin.field)
        return twin

    def forfeit(self, player: int) -> None:
        """Removes a player, who loses the match that it is in, or else its next one."""
        if np.count_nonzero(self.alive) == 1:
            raise InputError(
                f"Player {player + 1} is the last one in, and a tournament needs a champion. To "
                "stop without one, set the model's running to False."
            )
        if moment := self._moment(player):
            record, winner = self.rounds[-1][moment.place], 1 - moment.seat
            tell_of_forfeit(self.bracket.roster, record, winner, self.field.states)
            record["winner"], record["ending"] = winner, Ending.FORFEIT
        self.alive[player] = False
        set_owned(self.numbered[player], alive=False)

    def _moment(self, player: int) -> Moment | None:
        """Returns where the player stands in its match, or None if it is between matches."""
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
            other=int(record["players"][1 - seat]),
            other_kind=int(record["kinds"][1 - seat]),
        )

    def _open_round(self) -> None:
        if self._round_is_open:
            return
        self.bracket.pair()
        matches = self.bracket.matches[0]
        self.rounds.append(matches)
        self.hands, self._round_is_open, self._waiting = 0, True, {}
        self._places[matches["players"]] = np.arange(len(matches))[:, None]
        for seat in np.flatnonzero(self.alive).tolist():  # As `set_owned` does, but quicker.
            self.numbered[seat].__dict__["round_reached"] = self.bracket.round

        present = self.alive[matches["players"]]
        short = ~present.all(axis=1) & (matches["ending"] != Ending.BYE)
        matches["winner"][short] = present[short, 1]
        matches["ending"][short] = np.where(present[short].any(axis=1), Ending.FORFEIT, Ending.VOID)

    def _play(self, until: int) -> None:
        bracket, matches = self.bracket, self.rounds[-1]
        bracket.matches = matches[np.newaxis]  # In a copy of the model they are two arrays.
        self.field.play(matches, bracket.round, bracket.round, until)
        self.hands = int(matches["hands"].max())

        for seat, kind in self._waiting.items():  # `play` has reset these to their match's kinds.
            self.field.kinds[seat] = kind
            calm(self.field.moods, np.array([seat]))
        decided = np.flatnonzero((matches["winner"] != NOBODY) & (matches["ending"] != Ending.BYE))
        losers = matches["players"][decided, 1 - matches["winner"][decided]]
        for seat in losers[self.alive[losers]].tolist():
            self.numbered[seat].__dict__["alive"] = False
        self.alive[losers] = False

        if (matches["winner"] != NOBODY).all():
            bracket.advance()
            self._round_is_open = False
