"""The parameters of an evolving population, each defined here and nowhere else."""

import math
from fractions import Fraction
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from pydantic import BeforeValidator, Field

from pokerlab.abm.models import imitation
from pokerlab.abm.models.evolution.spaces import BLUFF_GRID, SPACES, BettingRows, Space
from pokerlab.abm.models.population import check_product, head_counts, read_population, shares_of
from pokerlab.abm.simplest.game import Ante, Bet, Simplest
from pokerlab.abm.simplest.theory.strategies import vector_of
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import Real, Settings, Share, Whole, key, word

MAX_PLAYER_STEPS = 20_000_000  # Every switch is kept, and each player may switch in each step.
MAX_PLAYER_CARDS = 2_000_000
_MAX_DENOMINATOR = 10**13  # so that a sum over all the players fits in 64 bits


class Start(NamedTuple):
    """The space, and the players who start with a named strategy. The others draw theirs."""

    space: Space
    rows: BettingRows
    counts: list[int]


def _mix(value: object) -> dict[object, object]:
    try:
        if mix := read_population(value):
            return mix
    except ValueError as error:
        if "twice" in str(error):
            raise
    raise ValueError("should be uniform, one strategy, or shares as in set:1,3=0.25, uniform=rest")


class EvolutionSetup(Settings):
    """A population, its game, and how its players change their strategies."""

    cards: Whole = Field(default=3, ge=2, le=200, description="The size of the deck")
    ante: Ante = Fraction(1)
    bet: Bet = Fraction(1)
    players: Whole = Field(default=200, ge=2, le=100_000, description="The size of the population")
    hands: Whole = Field(
        default=100, ge=1, le=10**9, description="The hands that each pair plays in a step"
    )
    steps: Whole = Field(default=200, ge=1, le=100_000, description="The length of a run")
    space: Annotated[Literal["cutoffs", "sets", "bluffs"], BeforeValidator(key)] = Field(
        default="sets", description="The strategies that players may hold"
    )
    population: Annotated[dict[object, object], BeforeValidator(_mix)] = Field(
        default={"uniform": 1},
        description="The starting mix: uniform, one strategy, or shares as in "
        "set:1,3=0.25, uniform=rest",
    )
    rule: Annotated[Literal["best_response", "imitation"], BeforeValidator(key)] = Field(
        default="best_response", description="How a revising player chooses its strategy"
    )
    revision: Share = imitation.revision_field(default=0.1)
    selection: Real = imitation.selection_field(lead="earned more per hand")
    mutation: Share = imitation.mutation_field(taken="strategy")

    def __init__(self, /, **values: Any) -> None:
        super().__init__(**values)
        check_product(self.players, "steps", self.steps, MAX_PLAYER_STEPS)
        check_product(self.players, "cards", self.cards, MAX_PLAYER_CARDS)
        self.start()  # It refuses a bad mix, and bad stakes.

    @property
    def game(self) -> Simplest:
        return Simplest(cards=self.cards, ante=self.ante, bet=self.bet)

    def start(self) -> Start:
        game = self.game
        shares = shares_of([(str(strategy), share) for strategy, share in self.population.items()])
        mix = zip(self.population, head_counts(shares, self.players), strict=True)
        named = {strategy: count for strategy, count in mix if word(strategy) != "uniform"}
        vectors = [vector_of(strategy, game) for strategy in named]
        certain = math.lcm(BLUFF_GRID, *(each.denominator for row in vectors for each in row))
        if certain > _MAX_DENOMINATOR:
            raise InputError(
                "population: its probabilities have too many digits. Give at most 12 decimals, or "
                "simple fractions such as 1/3."
            )
        space = SPACES[self.space](self.cards, certain)
        rows = np.array([[int(each * certain) for each in row] for row in vectors], np.int64)
        for strategy, row in zip(named, rows, strict=True):
            self.refuse_outside(space, row, f"population: {strategy}")
        return Start(space, rows.reshape(-1, self.cards), list(named.values()))

    def refuse_outside(self, space: Space, row: BettingRows, name: str) -> None:
        if not space.holds(row):
            raise InputError(
                f"{name} is not a {space.member}, but space = {self.space}. Choose another "
                "strategy, or set space to bluffs, which holds them all."
            )
