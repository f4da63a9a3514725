"""Drives a tournament's rounds and blind levels, and keeps its Mesa agents up to date."""

import numpy as np
from mesa.agent import AgentSet

from pokerlab.abm.engine.minds import Minds
from pokerlab.abm.engine.referee import Referee
from pokerlab.abm.models.tournament.bracket import Bracket
from pokerlab.abm.rules.match import MAX_HANDS, level_of
from pokerlab.abm.rules.player import Player
from pokerlab.abm.rules.record import NOBODY, Ending
from pokerlab.abm.values.arrays import Records


class Scheduler:
    """A tick plays one level of every unfinished match of the round.

    When all have a winner the next tick pairs the winners. Each match has its own random stream,
    so the size of the steps never changes the outcome.
    """

    def __init__(self, agents: AgentSet, bracket: Bracket, minds: Minds) -> None:
        self.players: list[Player] = list(agents)  # by seat
        self.bracket, self._referee, self._minds = bracket, Referee(bracket.roster), minds
        self.rounds: list[Records] = []  # each round's match records
        self.transitions: list[Records] = []  # each round's
        self.alive = np.ones(len(self.players), bool)
        self.hands = 0  # that the round's longest match has lasted so far
        self._round_is_open = False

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

    def _open_round(self) -> None:
        if self._round_is_open:
            return
        self.bracket.pair()
        self.rounds.append(self.bracket.matches[0])
        self.hands, self._round_is_open = 0, True
        for seat in self.bracket.survivors[0].tolist():
            self.players[seat].round_reached = self.bracket.round

    def _play(self, until: int) -> None:
        bracket, matches = self.bracket, self.rounds[-1]
        kinds_before = bracket.kinds[0].copy()
        found = bracket.play(self._referee, self._minds, until)
        if len(self.transitions) == len(self.rounds):
            found = np.concatenate([self.transitions.pop(), found])
        self.transitions.append(found[np.lexsort((found["seat"], found["match"], found["hand"]))])
        self.hands = int(matches["hands"].max())

        for seat in np.flatnonzero(bracket.kinds[0] != kinds_before).tolist():
            player, kind = self.players[seat], bracket.roster.kinds[bracket.kinds[0, seat]]
            player.kind = kind.label
            player.strategy = self._minds.of(seat, kind).act if kind.remembers else kind.strategy
        decided = np.flatnonzero((matches["winner"] != NOBODY) & (matches["ending"] != Ending.BYE))
        losers = matches["players"][decided, 1 - matches["winner"][decided]]
        for seat in losers[self.alive[losers]].tolist():
            self.players[seat].alive = False
        self.alive[losers] = False

        if (matches["winner"] != NOBODY).all():
            bracket.advance()
            self._round_is_open = False
