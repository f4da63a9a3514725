"""Plays the seasons of a sweep."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

import numpy as np

from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.models.base.runs import FieldRuns
from pokerlab.abm.models.runs import Row
from pokerlab.abm.models.season.networks import as_lists
from pokerlab.abm.models.season.setup import SeasonSetup
from pokerlab.abm.models.season.state import generator_of, opening_kinds
from pokerlab.abm.models.season.tables import COLUMNS, TABLES, check_names
from pokerlab.abm.models.tournament.bracket import Bracket
from pokerlab.abm.models.tournament.runs import coin_notices, tournaments_at_once
from pokerlab.abm.values.arrays import Ints
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import MAX_SEED


class SeasonRuns(FieldRuns):
    """One point of a sweep of seasons. A row also has each starting kind's return."""

    model = "pokerlab.abm.models.season.model:Season"
    noun = "season"
    setup_class = SeasonSetup
    sweep_defaults: ClassVar = {"mirror": "coin"}
    has_champion = False
    tallies = ("step", "hands", "money_in", "money_out")
    headlines = ("_return", "_share")
    columns = tuple(name for name in COLUMNS if name not in ("seed", "champion_kind"))

    setup: SeasonSetup

    def _set_up(self, other_keys: Sequence[str]) -> None:
        super()._set_up(other_keys)
        check_names(self.roster)

    @classmethod
    def bounds(cls, column: str, players: int) -> tuple[float, float]:
        if column.endswith("_return"):
            return -1, math.inf
        own = {"alive": (0, players), "tilted": (0, players), "gini": (0, 1)}
        return own.get(column) or super().bounds(column, players)

    @property
    def is_fresh(self) -> bool:
        """Whether players of a kind are all alike, and begin each tournament as they first did."""
        roster, setup = self.roster, self.setup
        differ = any(roster.has_memory(own) or roster.traits_of(own) for own in roster.entrants)
        return not (differ or setup.revision or (setup.tilt and setup.tilt_lasts == "season"))

    def check(self, seeds: Iterable[int]) -> None:
        """Checks the first players' traits. Newcomers and mutants are checked when they draw."""
        if self._has_doubtful_traits:
            for seed in seeds:
                kinds, states = opening_kinds(self.roster, seed), PlayerStates(seed)
                for own in self.roster.entrants:
                    states.check_traits(self.roster, own, np.flatnonzero(kinds == own))

    def notices(self) -> list[str]:
        return super().notices() + coin_notices(self.roster, self._settings, self.reporters)

    def describe(self) -> dict[str, object]:
        network = self.setup.network
        written = network if isinstance(network, str | None) else as_lists(network)
        return super().describe() | {"network": written}

    def finishes(self, own: int, seed: int) -> Ints:
        """Plays a season, and returns the finishes of the players who start as kind `own`.

        The result has a row for each step and a column for each player. Nobody may miss a step.
        """
        if self.is_fresh:
            return self._finishes_at_once(own, seed)
        entries = [each.entries for each in self.played(seed)._state.history.tournaments]
        if min(map(len, entries)) < self.setup.players or len(entries) < self.setup.steps:
            raise InputError("A player left the field or lost its money, but all must play on.")
        by_player = np.array([each["finish"][np.argsort(each["player"])] for each in entries])
        return by_player[:, opening_kinds(self.roster, seed) == own]

    def _finishes_at_once(self, own: int, seed: int) -> Ints:
        """Does what `finishes` does, faster, by playing independent tournaments side by side."""
        rng, found = generator_of(seed, 0), []
        seeds = rng.integers(MAX_SEED, size=self.setup.steps).tolist()
        size = tournaments_at_once(self._referee, self.setup.players)
        for first in range(0, len(seeds), size):
            bracket = Bracket(self.roster, some := seeds[first : first + size])
            finishes = np.zeros(bracket.own_kinds.shape, np.int8)
            for _ in bracket.round_by_round(
                self._referee, PlayerStates(some, players=self.setup.players)
            ):
                np.put_along_axis(
                    finishes, bracket.survivors, bracket.rounds + 1 - bracket.round, 1
                )
            np.put_along_axis(finishes, bracket.survivors, 0, 1)
            found.append(finishes[bracket.own_kinds == own].reshape(len(some), -1))
        # Unshuffled, the first column would get most byes, and would often meet the second.
        return rng.permuted(np.concatenate(found), axis=1)

    def row_of(self, model: Any) -> Row:
        row = super().row_of(model)
        row.pop("champion_kind", None)
        players = TABLES["players"](model._state)
        for kind in (self.roster.labels[own] for own in self.roster.entrants):
            own = players[players["starting_kind"] == kind]
            paid = own["tournaments"].sum() * self.setup.buy_in
            row[f"{kind}_return"] = own["winnings"].sum() / paid if paid else math.nan
        return row
