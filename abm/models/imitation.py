"""How players copy each other, in an evolving population and in a season: the keys and the rule."""

import numpy as np
from pydantic import Field

from pokerlab.abm.values.arrays import Bools, Floats, Ints


def revision_field(default: float) -> float:
    return Field(default=default, description="The chance that a player revises in a step")


def selection_field(lead: str) -> float:
    about = f"How strongly imitation favours the player who {lead}"
    return Field(default=2.0, ge=0, le=10**6, description=about)


def mutation_field(taken: str) -> float:
    about = f"The chance that a revising player takes a random {taken}"
    return Field(default=0.01, description=about)


def revising(
    players: int, revision: float, mutation: float, rng: np.random.Generator
) -> tuple[Bools, Bools]:
    """Draws which players revise, and which of those take a random strategy."""
    revises = rng.random(players) < revision
    return revises, revises & (rng.random(players) < mutation)


def anyone_else(revisers: Ints, players: int, rng: np.random.Generator) -> Ints:
    """Draws another player for each reviser to compare itself with."""
    return (revisers + rng.integers(1, players, len(revisers))) % players


def copies(leads: Floats, selection: float, rng: np.random.Generator) -> Bools:
    """Draws whether each player copies another, who has earned `leads` more than it has.

    The chance is 1 / (1 + exp(-selection × lead)).
    """
    # In this form it cannot overflow.
    return np.asarray(rng.random(len(leads)) < (1 + np.tanh(selection * leads / 2)) / 2)
