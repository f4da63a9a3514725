"""Seasons in a sweep."""

import math
from collections.abc import Iterable, Sequence
from pkgutil import resolve_name

import numpy as np

from pokerlab.abm.engine.minds import Minds
from pokerlab.abm.models.runs import Columns, Request, Row, columns_of
from pokerlab.abm.models.season.club import opening_kinds
from pokerlab.abm.models.season.networks import as_lists
from pokerlab.abm.models.season.setup import SeasonSetup
from pokerlab.abm.models.season.tables import COLUMNS, check_names
from pokerlab.abm.models.tournament.runs import TournamentRuns
from pokerlab.abm.values.errors import InputError


class SeasonRuns(TournamentRuns):
    """A row is the model's own columns at its last step, and each starting kind's return."""

    model = "pokerlab.abm.models.season.model:Season"
    noun = "season"
    setup_class = SeasonSetup
    tallies = ("step", "hands", "money_in", "money_out")
    columns = tuple(name for name in COLUMNS if name not in ("seed", "champion_kind"))

    setup: SeasonSetup

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        check_names(self.roster)
        self.kinds = ()  # A season has no one champion.
        self.matches = request.runs * self.setup.steps * self.setup.players // 3

    @property
    def batch(self) -> int:
        return 1

    def compile(self) -> bool:
        """Its matches may be compiled, but between them it runs as Python."""
        super().compile()
        return False

    def check(self, seeds: Iterable[int]) -> None:
        """Of the first players. Newcomers and mutants are checked when they draw."""
        if self._has_doubtful_traits:
            for seed in seeds:
                kinds, minds = opening_kinds(self.roster, seed), Minds(seed)
                for own in self.roster.entrants:
                    minds.check_traits(self.roster, own, np.flatnonzero(kinds == own))

    def __call__(self, seeds: Sequence[int]) -> Columns:
        return columns_of(list(map(self._play_model, seeds)))

    def describe(self) -> dict[str, object]:
        network = self.setup.network
        written = network if isinstance(network, str | None) else as_lists(network)
        return super().describe() | {"network": written}

    def _play_model(self, seed: int) -> Row:
        model = resolve_name(self.model)._of(self.setup, self.roster, self._referee, seed)
        model.run_model()
        row = {name: values[-1] for name, values in model.datacollector.model_vars.items()}
        del row["champion_kind"]
        players = model.datacollector.get_table_dataframe("players")
        for kind in (self.roster.labels[own] for own in self.roster.entrants):
            own = players[players["starting_kind"] == kind]
            paid = own["tournaments"].sum() * self.setup.buy_in
            row[f"{kind}_return"] = own["winnings"].sum() / paid if paid else math.nan
        for name in set(self.reporters) & set(row):
            raise InputError(f"There is already a column {name!r}. Give the reporter another name.")
        return row | self._reported(model)
