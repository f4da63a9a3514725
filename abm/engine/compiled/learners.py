"""Many matches of a built-in game, each with a seat 0 that is played from outside, compiled."""

from typing import Any

import numba
import numpy as np

from pokerlab.abm.compiling.functions import IS_DISABLED
from pokerlab.abm.compiling.inspection import is_built_in
from pokerlab.abm.compiling.jit import compiled
from pokerlab.abm.compiling.pausing import words_for
from pokerlab.abm.compiling.stopping import Unsure
from pokerlab.abm.compiling.stream import derive
from pokerlab.abm.engine.compiled.learner_loop import ANSWER, OWN, RULE, learner_loop
from pokerlab.abm.engine.compiled.log import new_log_buffer
from pokerlab.abm.engine.compiled.seating import Deciders, Seating
from pokerlab.abm.engine.entrants.lineup import Lineup
from pokerlab.abm.engine.entrants.pairing import open_numbered
from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.rules.encoding import Encoding, new_views
from pokerlab.abm.rules.hand import GameSpot
from pokerlab.abm.rules.record import MATCH
from pokerlab.abm.values.arrays import Ints, Records
from pokerlab.abm.values.errors import AgentError

_NO_ACTIONS = np.empty(0, np.int64)
_FIRST_SCRIPT = 8  # lines; it doubles when a hand needs more
_PLAYERS_A_DUEL = 2**32


class CompiledLearners:
    """A match for each of `count` learners, who are the first entrant of `lineup`.

    Each plays as an `OutsideMatch` would. Users' code is called as Python, so that it sees the
    globals, such as a network's weights, as they are now. In each method, `chosen` holds the places
    of some of the learners, and `views` then has what they see.
    """

    is_possible = not IS_DISABLED

    def __init__(self, lineup: Lineup, encoding: Encoding, count: int) -> None:
        self._lineup, self.encoding = lineup, encoding
        self.views = new_views(encoding, len(lineup.game.choice_names()), count)
        self._matches = np.zeros(count, MATCH)
        self._scripts = np.zeros((count, _FIRST_SCRIPT), ANSWER)
        self._counts = np.zeros((count, 2), np.int64)
        self._spots = np.zeros((count, words_for(lineup.game.spot)), np.int64)
        # Opponents who began together share their states. Each has a number there.
        self._states, self._players = np.full(count, None, object), np.zeros(count, np.int64)
        self._compile()

    @property
    def chips(self) -> Ints:
        return self._matches["chips"]

    @property
    def winners(self) -> Ints:
        return self._matches["winner"]

    def restart(self, chosen: Ints, seeds: Ints, numbers: Ints, opponents: Ints) -> None:
        """Begins match `numbers` of the duels with these seeds, against the further entrants."""
        kinds = self._opponents[opponents]
        _open(self._matches, self._counts, chosen, seeds, numbers, kinds, self._terms.stack)
        if self._shared.is_personal:
            self._states[chosen] = PlayerStates(seeds.tolist(), players=_PLAYERS_A_DUEL)
            self._players[chosen] = _PLAYERS_A_DUEL * np.arange(len(chosen)) + 2 * numbers + 1
        seeds_of_matches = self._matches["seed"]
        self._seat(chosen).reseed(lambda place: derive(int(seeds_of_matches[place]), 1))
        self._play_on(chosen, _NO_ACTIONS)

    def act(self, chosen: Ints, actions: Ints) -> None:
        """Plays on after these actions, which must be legal."""
        self._play_on(chosen, actions)

    def spot(self, place: int) -> GameSpot:
        return self._loop.spot_in(self._spots[place])
