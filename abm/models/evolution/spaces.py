"""The strategies that a population may hold.

A strategy is a row of whole numbers: it bets card `i` `row[i - 1]` times in `certain`. So the
population's mean is exact, and a tie between a bet and a fold is not lost to rounding.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from pokerlab.abm.simplest.theory.payoffs import Prospects
from pokerlab.abm.simplest.theory.responses import best_cutoff
from pokerlab.abm.simplest.theory.strategies import all_sets, strategy_name

BettingRows = NDArray[np.int64]

BLUFF_GRID = 60  # A random bluffing vector is made of sixtieths, so thirds are among them.
MAX_LISTED = 32


@dataclass(frozen=True)
class Space(ABC):
    """A family of strategies for a deck of `cards`, with probabilities in `certain`ths."""

    cards: int
    certain: int

    member: ClassVar[str]  # what one of its strategies is called

    @abstractmethod
    def name(self, row: BettingRows) -> str:
        """Returns the strategy as a user would write it."""

    @abstractmethod
    def holds(self, row: BettingRows) -> bool: ...

    @abstractmethod
    def draw(self, count: int, rng: np.random.Generator) -> BettingRows:
        """Draws `count` of its strategies, each as likely as any other."""

    def listed(self) -> list[str]:
        """Returns the names of all its strategies, or none if they are too many for columns."""
        return []

    def best(self, prospects: Prospects) -> BettingRows:
        """Returns its strategy that earns most, given what a bet gains with each card."""
        return np.where(prospects.gains >= 0, self.certain, 0)


class Bluffs(Space):
    member = "bluffing vector"

    def name(self, row: BettingRows) -> str:
        return strategy_name("bluff", *(Fraction(times, self.certain) for times in row.tolist()))

    def holds(self, row: BettingRows) -> bool:
        return True

    def draw(self, count: int, rng: np.random.Generator) -> BettingRows:
        return rng.integers(BLUFF_GRID + 1, size=(count, self.cards)) * (self.certain // BLUFF_GRID)


class Sets(Space):
    member = "betting set"

    def name(self, row: BettingRows) -> str:
        return strategy_name("set", *(np.flatnonzero(row) + 1).tolist())

    def holds(self, row: BettingRows) -> bool:
        return not (row % self.certain).any()

    def draw(self, count: int, rng: np.random.Generator) -> BettingRows:
        return rng.integers(2, size=(count, self.cards)) * self.certain

    def listed(self) -> list[str]:
        sets = all_sets(self.cards) if 2**self.cards <= MAX_LISTED else []
        return [strategy_name("set", *cards) for cards in sets]


class Cutoffs(Space):
    member = "cutoff"

    def name(self, row: BettingRows) -> str:
        return strategy_name("cutoff", row.argmax() + 1)

    def holds(self, row: BettingRows) -> bool:
        return bool((row == self._rows(row.argmax() + 1)).all())

    def draw(self, count: int, rng: np.random.Generator) -> BettingRows:
        return self._rows(1 + rng.integers(self.cards, size=(count, 1)))

    def listed(self) -> list[str]:
        cutoffs = range(1, self.cards + 1) if self.cards <= MAX_LISTED else ()
        return [strategy_name("cutoff", cutoff) for cutoff in cutoffs]

    def best(self, prospects: Prospects) -> BettingRows:
        return self._rows(best_cutoff(prospects).cutoff)

    def _rows(self, cutoffs: BettingRows | np.integer | int) -> BettingRows:
        return np.where(np.arange(1, self.cards + 1) >= cutoffs, self.certain, 0)


SPACES: dict[str, type[Space]] = {"cutoffs": Cutoffs, "sets": Sets, "bluffs": Bluffs}
