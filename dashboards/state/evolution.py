"""An evolving population as a form, and a run of it that is played on orders."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pokerlab.abm import Evolution
from pokerlab.abm.engine import new_seed
from pokerlab.abm.models.evolution.setup import EvolutionSetup
from pokerlab.abm.models.registry import runs_of
from pokerlab.abm.models.reporters import read_reporters
from pokerlab.abm.simplest.theory.equilibria import equilibrium
from pokerlab.abm.values.reading import Seed, checked
from pokerlab.dashboards.state.drafts import Control, Draft, Values, field_control, put
from pokerlab.dashboards.state.jobs import PLAY
from pokerlab.dashboards.state.library import Library
from pokerlab.scenarios.experiment.scenario import Scenario

STEP, FINISH = "step", "finish"

_STEPS_IN_A_FRAME = 100  # while it finishes
_FRAMES_IN_A_RUN = 100  # while it plays, at most


class EvolutionDraft(Draft[EvolutionSetup]):
    def __init__(self, library: Library) -> None:
        self._scenarios = {
            n: each for n, each in library.scenarios.items() if each.model == "evolution"
        }
        super().__init__(self._values_of("imitation", seed=1))

    @property
    def seed(self) -> int:
        seed: int = checked("seed", self.values["seed"], Seed)
        return seed

    def scenario(self) -> Scenario:
        values = {name: value for name, value in self.values.items() if name != "name"}
        return Scenario({"model": "evolution", "tournaments": 1} | values)

    def draw_seed(self) -> None:
        self.edit("seed", str(new_seed() % 10**6))

    def check(self, values: Values) -> EvolutionSetup:
        checked("seed", values["seed"], Seed)
        return EvolutionSetup(
            **{k: v for k, v in values.items() if k in EvolutionSetup.model_fields}
        )

    def make_controls(self) -> Iterator[Control]:
        names = {name: name for name in self._scenarios}
        yield Control("scenario", "Scenario", self.values["name"], self._load, "", names)
        for name in EvolutionSetup.model_fields:
            control = field_control(self.checked, name)
            if name == "population":
                control.value = [f"{each}={share}" for each, share in control.value.items()]
                control.read = str
            yield control
        yield Control("seed", "Seed", self.seed, put("seed"), "The same seed gives the same run")

    def _values_of(self, name: str, seed: int) -> Values:
        scenario = self._scenarios[name]
        settings = runs_of(scenario.model).arguments(scenario.points[0].settings)
        own = {"seed": seed if scenario.seed is None else scenario.seed, "name": name}
        return settings | own | ({"reporters": scenario.reporters} if scenario.reporters else {})

    def _load(self, values: Values, name: str) -> None:
        values.clear()
        values.update(self._values_of(name, self.seed))


class Course(NamedTuple):
    """Each array has a row for the start, and one for each step so far."""

    model: Evolution  # to be read only while it stands still
    betting: NDArray[np.float64]  # with a column for each card
    shares: dict[str, NDArray[np.float64]]  # of the strategies that have a column
    columns: dict[str, list[Any]]  # exploitability, and the user's reporters
    commonest: str
    equilibrium: list[float]


class LiveEvolution:
    def __init__(self, values: Values) -> None:
        self._model = model = Evolution(**{k: v for k, v in values.items() if k != "name"})
        self._reporters = list(read_reporters(values.get("reporters"), ()))
        self._betting, self._exploitability = [model.betting], model.exploitability
        self._start = {kind: model.share(kind) for kind in model.kinds}
        self._equilibrium = list(map(float, equilibrium(model.game).probabilities))

    @property
    def is_over(self) -> bool:
        return not self._model.running

    def advance(self, order: str) -> bool:
        model = self._model
        steps = {FINISH: _STEPS_IN_A_FRAME, PLAY: model.setup.steps // _FRAMES_IN_A_RUN}
        for _ in range(min(steps.get(order) or 1, model.setup.steps - model.steps_played)):
            model.step()
            self._betting.append(model.betting)
        return order == STEP

    def snapshot(self) -> Course:
        model, collected = self._model, self._model.datacollector.model_vars
        shares = {k: np.array([at, *collected[f"{k}_share"]]) for k, at in self._start.items()}
        columns = {"exploitability": [self._exploitability, *collected["exploitability"]]}
        columns |= {name: [None, *collected[name]] for name in self._reporters}
        betting = np.array(self._betting)
        return Course(model, betting, shares, columns, model.commonest, self._equilibrium)
