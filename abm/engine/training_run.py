"""Trains one player, who keeps its memory through many matches against fresh opponents."""

from collections.abc import Sequence
from copy import deepcopy

import numpy as np

from pokerlab.abm.engine.entrants.pairing import Pairing, open_series
from pokerlab.abm.engine.entrants.player_objects import memory_of
from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.engine.referee import Referee
from pokerlab.abm.kinds.trained import Trained
from pokerlab.abm.values.arrays import Bools

_PLAYER = 0


class TrainingRun:
    """Trains a player of the line-up's kind `own`, and counts its `matches`."""

    def __init__(self, referee: Referee, own: int, seed: int) -> None:
        self._referee, self._own, self._seed = referee, own, seed
        self._states, self.matches = PlayerStates(seed), 0

    def play(self, opponents: Sequence[int], count: int) -> Bools:
        """Plays its next matches, in which these kinds take turns, and says which it won."""
        numbers = range(self.matches, self.matches + count)
        pairing = Pairing(self._own, self._own, self._seed)
        matches = open_series(self._referee.lineup, pairing, numbers)
        matches["players"][:, 0] = _PLAYER
        for field in ("own_kinds", "opening_kinds", "kinds"):
            matches[field][:, 1] = np.array(opponents)[np.array(numbers) % len(opponents)]
        self._referee.play_in_turn(matches, self._states)
        for opponent in matches["players"][:, 1].tolist():
            self._states.forget(opponent)
        self.matches += count
        return np.asarray(matches["winner"] == 0)

    def trained(self) -> Trained:
        """Returns a frozen copy of the player as it is now."""
        kind = self._referee.lineup.kinds[self._own]
        player, start = self._states.of(_PLAYER, kind), kind.start
        return Trained(
            agent=type(player),
            name=f"trained_{kind.agent.__name__}",
            parameters=self._states.kind_of(_PLAYER, kind).parameters,
            memory=deepcopy(memory_of(player)),
            matches=self.matches + (start.matches if start else 0),
        )
