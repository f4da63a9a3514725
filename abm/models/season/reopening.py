"""One tournament of a season, played again as a Mesa model."""

from collections.abc import Iterable
from copy import copy
from itertools import groupby
from operator import attrgetter
from typing import NoReturn

import numpy as np

from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.models.players import PlayerModel, show_kind
from pokerlab.abm.models.season.history import Played, checksum
from pokerlab.abm.models.season.state import SeasonState
from pokerlab.abm.models.tournament.bracket import Bracket
from pokerlab.abm.models.tournament.model import Tournament
from pokerlab.abm.models.tournament.setup import Roster
from pokerlab.abm.rules.player import Player
from pokerlab.abm.values.errors import AgentError, InputError


class SeasonTournament(Tournament):
    """Its players have the ids, kinds, traits and memories that they had in the season then."""

    def __init__(self, state: SeasonState, seed: int, step: int) -> None:
        played = state.history.tournaments[step - 1]
        PlayerModel.__init__(self, played.seed, {})
        self._states = self._minds_before(state, seed, step).inheriting()

        roster, entries = copy(state.roster), np.sort(played.entries, order="player")
        roster.counts = np.bincount(entries["own_kind"], minlength=len(roster.kinds)).tolist()
        roster.setup = roster.setup.model_copy(update={"players": len(entries)})
        roster.rounds = len(played.prizes) - 1
        bracket = self._seat(roster, played)
        for number, own, now in entries[["player", "own_kind", "kind"]].tolist():
            self._last_id = number
            self._make_players([roster.kinds[own]])
            show_kind(self._players[number], roster.kinds[now], self._states)
        self._begin(bracket, "round", None)

        self.run_model()
        if checksum(self.scheduler.rounds) != played.checksum:
            raise AgentError(
                f"Tournament {step} went another way when it was played again. A player's own "
                "attributes were written between steps, or it depends on something other than "
                "what it was told, its bankroll and its random stream."
            )

    def _minds_before(self, state: SeasonState, seed: int, step: int) -> PlayerStates:
        """No memory is stored, so players who have one play the earlier tournaments again."""
        states, remembers = (
            PlayerStates(seed, self),
            any(kind.remembers for kind in state.roster.kinds),
        )
        gifts = {at: list(some) for at, some in groupby(state.history.gifts, attrgetter("step"))}
        with self._playing():
            for past, played in enumerate(state.history.tournaments[: step - 1], 1):
                if remembers:
                    for _ in self._seat(state.roster, played).round_by_round(state.referee, states):
                        pass
                for _, player, kind, traits in gifts.get(past, ()):
                    states.give(player, kind, traits)
        return states

    def _seat(self, roster: Roster, played: Played) -> Bracket:
        numbers = played.entries["player"]
        own_kinds, kinds = np.zeros((2, numbers.max() + 1), np.int16)
        own_kinds[numbers], kinds[numbers] = played.entries["own_kind"], played.entries["kind"]
        self._bankrolls: dict[int, float] = dict(played.entries[["player", "bankroll"]].tolist())
        return Bracket.among(roster, played.seed, numbers, own_kinds, kinds)

    def _step_players(self, numbers: Iterable[int]) -> None:
        """In a season they step between tournaments, and not between rounds."""

    def _bankroll_of(self, player: Player) -> float:
        return self._bankrolls[player.unique_id - 1]

    def _set_bankroll(self, player: Player, value: object) -> NoReturn:
        raise InputError("This tournament is past. Write the bankroll of the season's own player.")
