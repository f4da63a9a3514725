"""The Mesa agent."""

from collections.abc import Callable
from random import Random

import mesa
import numpy as np

from pokerlab.abm.compiling.stream import Stream
from pokerlab.abm.rules.game import Game
from pokerlab.abm.rules.hand import GameSpot, SeenHand, SeenMatch


class Player(mesa.Agent):
    """A player who holds a strategy. Tilt swaps the strategy.

    To give a player a memory, subclass this and write `act`, and perhaps `after_hand` and
    `after_match`. The keyword defaults of `__init__(self, model, ...)` are then its parameters.
    The memory lasts for the tournament, and the player's matches run interpreted.

    The scheduler keeps the attributes up to date, for reporters to read.
    """

    game: Game
    kind: str  # now
    starting_kind: str
    strategy: Callable[[GameSpot, Stream], int]
    alive = True
    round_reached = 1

    _seed = 0
    _in_model = True
    _random: Random | None = None
    _rng: np.random.Generator | None = None

    def __init__(self, model: mesa.Model) -> None:
        if self._in_model:
            super().__init__(model)
        self.model = model

    def act(self, spot: GameSpot, rng: Stream) -> int:
        """The action to take in this spot."""
        return self.strategy(spot, rng)

    def after_hand(self, hand: SeenHand) -> None:
        """Is told of each of this player's hands when it is over."""

    def after_match(self, match: SeenMatch) -> None:
        """Is told of each of this player's matches when it is over."""

    @property
    def random(self) -> Random:
        """Seeded from the match, so that no other match changes what this one draws."""
        if self._random is None:
            self._random = Random(self._seed)
        return self._random

    @property
    def rng(self) -> np.random.Generator:
        """Seeded like `random`."""
        if self._rng is None:
            self._rng = np.random.default_rng(self._seed)
        return self._rng

    def _reseed(self, seed: int) -> None:
        self._seed, self._random, self._rng = seed % 2**64, None, None
