"""Bradley-Terry ratings on the Elo scale, and the cycles that no rating can express."""

import math
from collections.abc import Iterable
from typing import Any

import networkx as nx  # type: ignore[import-untyped]
import numpy as np

from pokerlab.abm.values.arrays import Floats, Ints
from pokerlab.scenarios.measures.statistics import Z95, Estimate

ELO = 400 / math.log(10)  # A lead of 400 points stands for odds of ten to one.


def bradley_terry(wins: Ints | Floats) -> list[Estimate]:
    """Returns a rating for each player, with a mean of 0. `wins[i, j]` is how often i beat j.

    Every pair counts the same, however many matches it played, and gets half a win more on each
    side, which keeps the rating of a player who never wins finite. The intervals carry each
    pair's own sampling error through the fit, so they hold even where the model does not.
    """
    matches, others = wins + wins.T + 1, 1 - np.eye(len(wins))
    rates = (wins + 0.5) / matches
    strengths = np.zeros(len(wins))
    for _ in range(200):  # Newton's method, which needs a dozen steps or so
        expected = 1 / (1 + np.exp(strengths - strengths[:, None]))
        slopes = expected * expected.T * others
        response = _centred_inverse(laplacian(slopes))
        step = response @ (rates - expected).sum(axis=1)
        strengths += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-10:
            break
    covariance = response @ laplacian(rates * rates.T / matches * others) @ response
    return in_elo(strengths, np.sqrt(np.diag(covariance)))


def in_elo(strengths: Floats, deviations: Floats) -> list[Estimate]:
    """Turns log-odds and their standard errors into Elo ratings with intervals."""
    reaches = Z95 * deviations
    return [
        Estimate(ELO * strength, ELO * (strength - reach), ELO * (strength + reach))
        for strength, reach in zip(strengths.tolist(), reaches.tolist(), strict=True)
    ]


def shortest_cycles(beats: Iterable[tuple[int, int]]) -> list[tuple[int, ...]]:
    """Returns the shortest cycle through each (winner, loser), starting at its lowest number."""
    graph: Any = nx.DiGraph(list(beats))
    cycles = set()
    for winner, loser in graph.edges:
        if nx.has_path(graph, loser, winner):
            path = nx.shortest_path(graph, loser, winner)
            start = path.index(min(path))
            cycles.add((*path[start:], *path[:start]))
    return sorted(cycles, key=lambda cycle: (len(cycle), cycle))


def has_open_gap(wins: Ints | Floats) -> bool:
    """Whether some of the players never won a match against the rest."""
    return not nx.is_strongly_connected(nx.DiGraph(wins > 0))


def laplacian(weights: Floats) -> Floats:
    result: Floats = np.diag(weights.sum(axis=1)) - weights
    return result


def _centred_inverse(matrix: Floats) -> Floats:
    """Inverts a matrix among the vectors that sum to 0, since only rating differences matter."""
    mean = 1 / len(matrix)
    return np.linalg.inv(matrix + mean) - mean
