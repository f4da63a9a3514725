"""Learns an equilibrium by predictive regret matching (Farina, Kroer and Sandholm)."""

import numpy as np

from pokerlab.abm.values.arrays import Floats


class RegretLearner:
    """Moves toward the actions that it regrets not taking. They lie along the first axis."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.now = np.full(shape, 1 / shape[0])
        self._regrets, self._total = np.zeros(shape), np.zeros(shape)

    def learn(self, values: Floats, weight: Floats | float) -> None:
        self._total += weight * self.now
        latest = values - (self.now * values).sum(axis=0)
        self._regrets = np.maximum(self._regrets + latest, 0)
        wishes = np.maximum(self._regrets + latest, 0)  # It expects the latest once more.
        total = wishes.sum(axis=0)
        np.divide(wishes, total, out=self.now, where=total > 0)

    def average(self) -> Floats:
        return np.asarray(self._total / self._total.sum(axis=0))
