"""Integrals over the winner's lead in a match, which is normal before the match is known."""

import math
from collections.abc import Iterator

import numpy as np

from pokerlab.abm.values.arrays import Floats

_BLOCK = 2048  # matches whose integrals fit in the processor's cache


def log_chance_derivatives(leads: Floats, variances: Floats) -> Floats:
    """Returns the slope and minus the curvature of the log chance to win, in the mean lead."""
    found = []
    for _, weights, wins in _on_grids(leads, variances):
        chance, powers = weights @ wins, wins * wins
        mean = weights @ powers / chance  # of the chance to win, given that the match was won
        square = weights @ np.multiply(powers, wins, out=powers) / chance
        found.append([1 - mean, np.maximum(mean + mean**2 - 2 * square, 0)])
    return np.hstack(found)


def skew_and_kurtosis(leads: Floats, variances: Floats) -> Floats:
    """Returns the third and fourth standard cumulants of the lead, given that the match was won."""
    found = []
    for grid, weights, wins in _on_grids(leads, variances):
        sums = (np.vander(grid, 5, increasing=True).T * weights) @ wins
        mean, second, third, fourth = sums[1:] / sums[0]
        variance = second - mean**2
        skew = third - mean * (3 * variance + mean**2)
        kurtosis = fourth - 3 * variance**2 - mean * (4 * skew + mean * (6 * variance + mean**2))
        found.append([skew / variance**1.5, kurtosis / variance**2])
    return np.hstack(found)


def _on_grids(leads: Floats, variances: Floats) -> Iterator[tuple[Floats, Floats, Floats]]:
    """Yields for each block a grid of standard scores, its weights, and the chances to win."""
    for at in range(0, len(leads), _BLOCK):
        deviations = np.sqrt(variances[at : at + _BLOCK])
        gap = 1.2 / max(deviations.max(), 1.2)  # An even grid, fine enough for the logistic's step.
        reach = math.ceil(5 / gap)
        grid: Floats = np.arange(-reach, reach + 1, dtype=np.float64) * float(gap)
        wins = np.outer(-grid, deviations)  # One array is written over, which halves the time.
        np.exp(np.subtract(wins, leads[at : at + _BLOCK], out=wins), out=wins)
        yield grid, np.exp(-(grid**2) / 2), np.reciprocal(np.add(wins, 1, out=wins), out=wins)
