"""An evolving population that is played on orders."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pokerlab.abm import Evolution
from pokerlab.abm.models.reporters import read_reporters
from pokerlab.abm.simplest.theory.equilibria import equilibrium
from pokerlab.abm.values.arrays import Floats
from pokerlab.dashboards.state.drafts import Values
from pokerlab.dashboards.state.jobs import FINISH, PLAY

STEP = "step"
MOST_SHARES = 8

_FRAMES = {FINISH: 10, PLAY: 100}  # in a whole run, at most


class Course(NamedTuple):
    """Each array has a row for the start, and one for each step so far."""

    model: Evolution  # to be read only while it stands still
    betting: Floats  # with a column for each card
    shares: dict[str, Floats]  # of the strategies with the highest peaks
    columns: dict[str, list[Any]]  # the data collector's, and the user's reporters
    reporters: list[str]
    equilibrium: list[float]

    @property
    def step(self) -> int:
        return len(self.betting) - 1

    def table(self, name: str) -> pd.DataFrame:
        """One of the data collector's tables, or its row for each step as `steps`."""
        collector = self.model.datacollector
        return pd.DataFrame(
            self.columns if name == "steps" else collector.get_table_dataframe(name)
        )


class LiveEvolution:
    def __init__(self, arguments: Values, step: int = 0) -> None:
        self._model = model = Evolution(**arguments | {"reporters": None})
        model.datacollector.collect(model)  # The start is drawn, so it is in the table too.
        # A user's reporter may count on a step having been played, so it has no value at the start.
        self._reporters = read_reporters(arguments["reporters"], model.datacollector.model_vars)
        self._reported: dict[str, list[Any]] = {name: [None] for name in self._reporters}
        self._equilibrium = list(map(float, equilibrium(model.game).probabilities))
        self._betting: list[Floats] = []
        self._held: list[Counter[str]] = []
        self._peaks = Counter[str]()  # the most players that each strategy has had
        self._note()
        self._play(step)

    @property
    def is_over(self) -> bool:
        return not self._model.running

    def advance(self, order: str) -> bool:
        self._play(max(1, self._model.setup.steps // _FRAMES[order]) if order in _FRAMES else 1)
        return order == STEP

    def snapshot(self) -> Course:
        model, listed = self._model, {kind: n for n, kind in enumerate(self._model.kinds)}
        kinds = [kind for kind, _ in self._peaks.most_common(MOST_SHARES)]
        shares = {
            kind: np.array([held[kind] for held in self._held]) / model.setup.players
            for kind in sorted(kinds, key=lambda kind: (listed.get(kind, len(listed)), kind))
        }
        columns = {k: list(v) for k, v in (model.datacollector.model_vars | self._reported).items()}
        betting = np.array(self._betting)
        return Course(model, betting, shares, columns, list(self._reporters), self._equilibrium)

    def _play(self, steps: int) -> None:
        model = self._model
        for _ in range(min(steps, model.setup.steps - model.steps_played)):
            model.step()
            self._note()
            for name, reporter in self._reporters.items():
                self._reported[name].append(reporter(model))

    def _note(self) -> None:
        self._betting.append(self._model.betting)
        self._held.append(Counter(self._model.agents.get("kind")))
        for kind, players in self._held[-1].items():
            self._peaks[kind] = max(self._peaks[kind], players)
