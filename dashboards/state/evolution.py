"""An evolving population that is played on orders."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from pokerlab.abm import Evolution
from pokerlab.abm.values.arrays import Floats
from pokerlab.dashboards.state.drafts import Values
from pokerlab.dashboards.state.stepping import Stepper, Steps

MOST_SHARES = 8


@dataclass(frozen=True, eq=False)
class EvolutionRun(Steps[Evolution]):
    betting: Floats  # with a column for each card
    shares: dict[str, Floats]  # of the strategies with the highest peaks


class LiveEvolution(Stepper[Evolution]):
    frames = 100

    def __init__(self, arguments: Values, step: int = 0) -> None:
        self._peaks = Counter[str]()  # the most players that each strategy has had
        super().__init__(Evolution, arguments, step)

    def snapshot(self) -> EvolutionRun:
        model, history = self._model, self._model._history
        listed = {kind: place for place, kind in enumerate(model.kinds)}
        kinds = [kind for kind, _ in self._peaks.most_common(MOST_SHARES)]
        shares = {
            kind: np.array([held[kind] for held in history.counts]) / model.setup.players
            for kind in sorted(kinds, key=lambda kind: (listed.get(kind, len(listed)), kind))
        }
        return EvolutionRun(*self._steps(), np.array(history.means), shares)

    def _record(self) -> None:
        for kind, players in self._model._history.counts[-1].items():
            self._peaks[kind] = max(self._peaks[kind], players)
