"""Plays the evolving populations of a sweep."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from pokerlab.abm.kinds.games import game_class
from pokerlab.abm.models.evolution.setup import EvolutionSetup
from pokerlab.abm.models.interrupts import interrupting_at_once
from pokerlab.abm.models.runs import Row, Runs
from pokerlab.abm.simplest.game import Simplest
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import known_keys

if TYPE_CHECKING:
    from pokerlab.abm.models.seeded import SeededModel


class EvolutionRuns(Runs):
    """One point of a sweep of `Evolution`. A row is the model's columns at its last step."""

    model = "pokerlab.abm.models.evolution.model:Evolution"
    setup_class = EvolutionSetup
    population: ClassVar = {"uniform": "rest"}
    tallies = ("step",)

    def _set_up(self, other_keys: Sequence[str]) -> None:
        if game_class(self._settings.get("game", Simplest)) is not Simplest:
            raise InputError('game: the model "evolution" plays only "simplest".')
        known = [*EvolutionSetup.model_fields, *other_keys]
        self.setup = EvolutionSetup(**known_keys(self.arguments(self._settings), known))

    @classmethod
    def arguments(cls, settings: Mapping[str, Any]) -> dict[str, Any]:
        """Returns the settings without `game`, for which `Evolution` has no argument."""
        return {name: value for name, value in settings.items() if name != "game"}

    @classmethod
    def bounds(cls, column: str, players: int) -> tuple[float, float]:
        if column in ("switches", "strategies"):
            return int(column == "strategies"), players
        is_chance = column == "distance" or column.startswith("bet_")
        return (0, 1) if is_chance else super().bounds(column, players)

    def _play_model(self, seed: int) -> tuple["SeededModel", Row]:
        model = self.open(self._settings, seed)
        with interrupting_at_once():
            model.run_model()
        return model, self.row_of(model)
