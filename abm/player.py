"""The Mesa agent."""

from collections.abc import Callable
from random import Random
from typing import Any, Self

import mesa
import numpy as np

from pokerlab.abm.engine.stream import Stream
from pokerlab.abm.hand import SeenHand, SeenMatch
from pokerlab.abm.kinds.kind import Kind


class Player(mesa.Agent):
    """A player who holds a strategy. Tilt swaps the strategy.

    To give a player a memory, subclass this and write `act`, and perhaps `after_hand` and
    `after_match`. The keyword defaults of `__init__(self, model, ...)` are then its parameters.
    The memory lasts for the tournament, and the player's matches run interpreted.

    The scheduler keeps the attributes up to date, for reporters to read.
    """

    game: Any  # the Game, with its parameters
    kind: str  # now
    starting_kind: str
    strategy: Callable[[Any, Stream], int]
    alive = True
    round_reached = 1

    _seed = 0
    _in_model = True
    _random: Random | None = None
    _rng: np.random.Generator | None = None

    def __init__(self, model: Any) -> None:
        if self._in_model:
            super().__init__(model)
        self.model = model

    def act(self, spot: Any, rng: Stream) -> int:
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

    @classmethod
    def _create(cls, model: Any, kind: Kind, seed: int, stand_in_for: int | None = None) -> Self:
        """A stand-in plays a duel or a replay under a player's id, and stays out of the model."""
        player = cls.__new__(cls)
        player.game, player.starting_kind, player._seed = kind.game, kind.label, seed % 2**64
        if stand_in_for is not None:
            player._in_model, player.unique_id = False, stand_in_for
        player.kind, player.strategy = kind.label, player.act if kind.remembers else kind.strategy
        cls.__init__(player, model, **(kind.arguments if kind.remembers else {}))
        return player
