"""Evolution in a sweep."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from pokerlab.abm.kinds.games import game_class
from pokerlab.abm.models.evolution.setup import EvolutionSetup
from pokerlab.abm.models.runs import Columns, Request, Row, Runs, columns_of
from pokerlab.abm.simplest.game import Simplest
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import known_keys


class EvolutionRuns(Runs):
    """A row is the model's own columns at its last step."""

    model = "pokerlab.abm.models.evolution.model:Evolution"
    population: ClassVar = {"uniform": "rest"}
    tallies = ("step",)

    def __init__(self, request: Request) -> None:
        if game_class(request.settings.get("game", Simplest)) is not Simplest:
            raise InputError('game: the model "evolution" plays only "simplest".')
        self._settings = self.arguments(request.settings)
        known_keys(self._settings, [*EvolutionSetup.model_fields, *request.other_keys])
        self.setup = EvolutionSetup(**self._settings)
        super().__init__(request)

    @classmethod
    def arguments(cls, settings: Mapping[str, Any]) -> dict[str, Any]:
        """It has one game, and no argument for it."""
        return {name: value for name, value in settings.items() if name != "game"}

    def __call__(self, seeds: Sequence[int]) -> Columns:
        return columns_of(list(map(self._play, seeds)))

    def _play(self, seed: int) -> Row:
        model = self.open(self._settings, seed)
        model.run_model()
        last = {name: values[-1] for name, values in model.datacollector.model_vars.items()}
        for name in set(self.reporters) & set(last):
            raise InputError(f"There is already a column {name!r}. Give the reporter another name.")
        return last | self._reported(model)
