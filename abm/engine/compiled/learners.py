"""Plays many matches of a built-in game in compiled code, with a learning program in seat 0."""

from typing import Any

import numba
import numpy as np

from pokerlab.abm.compiling.functions import IS_DISABLED
from pokerlab.abm.compiling.inspection import is_built_in
from pokerlab.abm.compiling.jit import compiled
from pokerlab.abm.compiling.pausing import words_for
from pokerlab.abm.compiling.stream import derive
from pokerlab.abm.engine.compiled.learner_loop import ANSWER, OWN, learner_loop
from pokerlab.abm.engine.compiled.log import new_log_buffer
from pokerlab.abm.engine.compiled.seating import Deciders, Seating
from pokerlab.abm.engine.entrants.lineup import Lineup
from pokerlab.abm.engine.entrants.pairing import open_numbered
from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.engine.user_code.watchdog import Watch
from pokerlab.abm.rules.encoding import Encoding, new_views
from pokerlab.abm.rules.hand import GameSpot
from pokerlab.abm.rules.record import MATCH
from pokerlab.abm.values.arrays import Ints, Records

_NO_ACTIONS = np.empty(0, np.int64)
_FIRST_SCRIPT = 8  # lines; it doubles when a hand needs more
_PLAYERS_A_DUEL = 2**32
_COMPILED = {"_deciders", "_loop", "_watch", "_seating", "_seatings", "_blocks", "_blocks_by_kind"}


class CompiledLearners:
    """Holds a match for each of `count` learners, who are the first entrant of `lineup`.

    Each plays as an `OutsideMatch` would. Users' code is called as Python, so that it sees the
    globals, such as a network's weights, as they are now. In each method, `chosen` holds the places
    of some of the learners, and `views` then has what they see.
    """

    is_possible = not IS_DISABLED

    def __init__(self, lineup: Lineup, encoding: Encoding, count: int) -> None:
        self._lineup, self.encoding = lineup, encoding
        self.views = new_views(encoding, len(lineup.game.choice_names()), count)
        self._opponents = np.array(lineup.entrants[1:], np.int64)
        self._tilt_kinds = np.array(lineup.tilt_kinds, np.int64)
        self._matches, self._log = np.zeros(count, MATCH), new_log_buffer(_FIRST_SCRIPT)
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
        """Begins match `numbers` of the duels with these seeds, against these `opponents`.

        An opponent is an index into the entrants after the first.
        """
        matches, kinds = self._matches, self._opponents[opponents]
        _open(matches, self._counts, chosen, seeds, numbers, kinds, self._lineup.terms.stack)
        if self._seating.is_personal:
            self._states[chosen] = PlayerStates(seeds.tolist(), players=_PLAYERS_A_DUEL)
            self._players[chosen] = _PLAYERS_A_DUEL * np.arange(len(chosen)) + 2 * numbers + 1
            own_seeds = matches["seed"][chosen].tolist()
            self._seat(chosen).reseed(lambda place: derive(own_seeds[place], 1))
        else:
            self._blocks[chosen] = self._blocks_by_kind[kinds]
        self.act(chosen, _NO_ACTIONS)

    def act(self, chosen: Ints, actions: Ints) -> None:
        """Plays on after these actions, which must be legal."""
        while not self._seating.run(
            self._loop.play_on,
            *(chosen, actions, self._matches, self._scripts, self._counts, self._spots),
            *(self._blocks, self._tilt_kinds, self._log, self._deciders.terms, *self.views),
        ):
            self._scripts = np.hstack([self._scripts, np.zeros_like(self._scripts)], dtype=ANSWER)
            self._log, actions = new_log_buffer(self._scripts.shape[1]), _NO_ACTIONS

    def spot(self, place: int) -> GameSpot:
        return self._loop.spot_in(self._spots[place])

    def _compile(self) -> None:
        """Makes everything that holds an address. A copy has to make its own."""
        lineup, count = self._lineup, len(self._matches)
        users = [k.function for k in (lineup.rule, *lineup.kinds) if not is_built_in(k.function)]
        not_compiled = dict.fromkeys([lineup.kinds[0].function, *users], "")
        self._deciders = deciders = Deciders(lineup, not_compiled).serving(self._opponents)
        self._loop = learner_loop(type(lineup.game), self.encoding, numba.typeof(deciders.terms))
        self._watch = Watch()
        self._seating = Seating(deciders, PlayerStates(0), self._watch)  # It runs the loop.
        self._seatings = np.full(count, None, object)  # Each holds the blocks of some opponents.
        self._blocks = np.zeros((count, OWN + 1 + len(self._tilt_kinds)), np.int64)
        if not self._seating.is_personal:
            kinds = np.arange(len(lineup.kinds))
            self._blocks_by_kind = self._seating.seat_for_all_moods(kinds, kinds)
            self._blocks[:] = self._blocks_by_kind[self._matches["own_kinds"][:, 1]]

    def _seat(self, chosen: Ints) -> Seating:
        """Gives blocks of their own to opponents who share their states."""
        seating = Seating(self._deciders, self._states[chosen[0]], self._watch)
        own_kinds = self._matches["own_kinds"][chosen, 1]
        self._blocks[chosen] = seating.seat_for_all_moods(self._players[chosen], own_kinds)
        self._seatings[chosen] = seating
        return seating

    def __getstate__(self) -> dict[str, Any]:
        for seating in set(self._seatings) - {None}:
            seating.store_memories()
        return {name: value for name, value in vars(self).items() if name not in _COMPILED}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._compile()
        for states in set(self._states) - {None}:
            self._seat(np.flatnonzero(self._states == states))


@compiled
def _open(
    matches: Records,
    counts: Ints,
    chosen: Ints,
    seeds: Ints,
    numbers: Ints,
    kinds: Ints,
    stack: int,
) -> None:
    for index, place in enumerate(chosen):
        open_numbered(matches[place], (0, kinds[index]), seeds[index], numbers[index], stack)
        counts[place, :] = 0
