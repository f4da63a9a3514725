"""The rule by which players copy each other, in an evolving population and in a season."""

import numpy as np

from pokerlab.abm.values.arrays import Bools, Floats, Ints


def revising(
    players: int, revision: float, mutation: float, rng: np.random.Generator
) -> tuple[Bools, Bools]:
    """Who revises, and who of those takes a random strategy."""
    revises = rng.random(players) < revision
    return revises, revises & (rng.random(players) < mutation)


def anyone_else(revisers: Ints, players: int, rng: np.random.Generator) -> Ints:
    """For each, the player whom it looks at."""
    return (revisers + rng.integers(1, players, len(revisers))) % players


def copies(leads: Floats, selection: float, rng: np.random.Generator) -> Bools:
    """Whether each copies one who earned so much more: with 1 / (1 + exp(-selection × lead))."""
    # In this form it cannot overflow.
    return np.asarray(rng.random(len(leads)) < (1 + np.tanh(selection * leads / 2)) / 2)
