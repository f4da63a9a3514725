"""One tournament of a season, played again as a Mesa model."""

from copy import copy
from itertools import groupby
from operator import attrgetter
from typing import NoReturn

import numpy as np

from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.models.base.field import FieldState
from pokerlab.abm.models.base.referees import Referees
from pokerlab.abm.models.season.history import Played, checksum
from pokerlab.abm.models.season.state import SeasonState
from pokerlab.abm.models.seeded import SeededModel
from pokerlab.abm.models.tournament.bracket import Bracket
from pokerlab.abm.models.tournament.model import Tournament
from pokerlab.abm.models.tournament.scheduler import Scheduler
from pokerlab.abm.rules.player import Player
from pokerlab.abm.values.errors import AgentError, InputError


class SeasonTournament(Tournament):
    """A past tournament of a season, with the ids, kinds, traits and memories of that time."""

    def __init__(self, state: SeasonState, seed: int, step: int) -> None:
        played = state.history.tournaments[step - 1]
        SeededModel.__init__(self, played.seed, {})
        self._played, self.pace, self._players = played, "round", {}
        states = self._states_before(state, seed, step).inheriting()

        roster, entries = copy(state.field.roster), played.entries
        roster.counts = np.bincount(entries["own_kind"], minlength=len(roster.kinds)).tolist()
        roster.setup = roster.setup.model_copy(update={"players": len(entries)})
        self._begin(FieldState(Referees(roster), states), None)

        self.run_model()
        if checksum(self.scheduler.rounds) != played.checksum:
            raise AgentError(
                f"Tournament {step} went another way when it was played again. A player's own "
                "attributes were written between steps, or it depends on something other than "
                "what it was told, its bankroll and its random stream."
            )

    def _states_before(self, state: SeasonState, seed: int, step: int) -> PlayerStates:
        """Returns the players' traits and memories as they were before tournament `step`.

        No memory is stored, so the earlier tournaments are played again if any kind has one.
        """
        states, remembers = (
            PlayerStates(seed, self),
            any(kind.remembers for kind in state.field.roster.kinds),
        )
        new_traits = {
            at: list(some) for at, some in groupby(state.history.new_traits, attrgetter("step"))
        }
        with self._playing():
            for past, played in enumerate(state.history.tournaments[: step - 1], 1):
                if remembers:
                    field = FieldState(state.field.referees, states)
                    field.admit(played.entries["player"], played.entries["own_kind"])
                    for _ in self._bracket(field, played).round_by_round(field.referee, states):
                        pass
                for _, player, kind, traits in new_traits.get(past, ()):
                    states.give(player, kind, traits)
        return states

    def _seat(self) -> None:
        field, entries = self._field, np.sort(self._played.entries, order="player")
        field.admit(entries["player"], entries["own_kind"])
        self._bankrolls = _bankrolls(self._played)
        for place, number in enumerate(entries["player"].tolist()):
            self._last_id = number
            self._make_players(entries["own_kind"][place : place + 1])
        with self._showing_kinds(entries["player"]):
            bracket = self._bracket(field, self._played)
        self.scheduler = Scheduler(self._players, bracket, field)

    def _bracket(self, field: FieldState, played: Played) -> Bracket:
        """Seats the players as they were then, with the tilt and the money that they had."""
        field.kinds[played.entries["player"]] = played.entries["kind"]
        if played.moods is not None:
            field.moods[played.entries["player"]] = played.moods
        self._bankrolls = _bankrolls(played)
        return Bracket.among(field, played.seed, played.entries["player"])

    def _step_players(self) -> None:
        """Does nothing, since a season's players step between tournaments and not rounds."""

    def _bankroll_of(self, player: Player) -> float:
        return self._bankrolls[player.unique_id - 1]

    def _set_bankroll(self, player: Player, value: object) -> NoReturn:
        raise InputError("This tournament is past. Write the bankroll of the season's own player.")


def _bankrolls(played: Played) -> dict[int, float]:
    return dict(played.entries[["player", "bankroll"]].tolist())
