"""Plays the knockout tournaments of a sweep."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

from pokerlab.abm.engine.referee import Referee
from pokerlab.abm.models.base.runs import FieldRuns
from pokerlab.abm.models.roster import Roster
from pokerlab.abm.models.runs import CHAMPION_COLUMNS, Columns, Row
from pokerlab.abm.models.tournament.bracket import TALLY, Bracket
from pokerlab.abm.models.tournament.setup import TournamentSetup, is_coin
from pokerlab.abm.values.arrays import Ints

# A batch is large enough that Python's overhead is small, and fits the processor's cache.
_PLAYERS_IN_A_BATCH = 2**17


class TournamentRuns(FieldRuns):
    """One point of a sweep of knockouts.

    They are played on arrays alone, unless a player or a reporter needs the Mesa model.
    """

    model = "pokerlab.abm.models.tournament.model:Tournament"
    noun = "tournament"
    sweep_defaults: ClassVar = {"mirror": "coin"}
    tallies: ClassVar[Sequence[str]] = TALLY.names or ()
    columns: ClassVar[Sequence[str]] = (*CHAMPION_COLUMNS, "transitions", *tallies)

    setup: TournamentSetup
    setup_class = TournamentSetup

    @property
    def batch(self) -> int:
        if self.needs_mesa:
            return max(1, 2**9 // self.setup.players)
        return tournaments_at_once(self._referee, self.setup.players)

    def compile(self) -> bool:
        return self._referee.is_compiled and not self.needs_mesa

    def __call__(self, seeds: Sequence[int]) -> Columns:
        if self.needs_mesa:
            return super().__call__(seeds)
        bracket = Bracket(self.roster, seeds)
        bracket.run(self._referee)
        return self._outcome(bracket, bracket.own_kinds)

    def notices(self) -> list[str]:
        return super().notices() + coin_notices(self.roster, self._settings, self.reporters)

    def _play_model(self, seed: int) -> tuple[Any, Row]:
        model = self.played(seed)
        outcome = self._outcome(model.scheduler.bracket, model.scheduler.field.starting_kinds[None])
        row = {name: column[0] for name, column in outcome.items()}
        return model, row | {"transitions": model.transitions}

    def _outcome(self, bracket: Bracket, starting_kinds: Ints) -> Columns:
        labels = np.array(self.kinds)
        entered_as = np.take_along_axis(starting_kinds, bracket.survivors, axis=1)[:, 0]
        columns = {
            "champion_kind": labels[bracket.champion_kinds],
            "champion_starting_kind": labels[entered_as],
            "transitions": bracket.transitions,
        }
        return columns | {name: bracket.tally[name] for name in self.tallies}


def tournaments_at_once(referee: Referee, players: int) -> int:
    """Returns how many brackets it is wise to play side by side."""
    return max(1, min(_PLAYERS_IN_A_BATCH, referee.players_at_once) // players)


def coin_notices(roster: Roster, settings: Mapping[str, Any], reporters: object) -> list[str]:
    """Returns a warning that mirror matches are coin tosses, if reporters might miss them."""
    has_coins = any(is_coin(roster, own) for own in roster.entrants)
    notice = (
        "A match between two of one kind is a coin toss here, so reporters find no hands in it. "
        'Set mirror = "play" to play those too.'
    )
    return [notice] if reporters and has_coins and "mirror" not in settings else []
