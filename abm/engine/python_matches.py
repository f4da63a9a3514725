"""Plays the matches in which some code runs as Python, with the rest compiled if it can be."""

from functools import cached_property

import numpy as np

from pokerlab.abm.compiling.functions import IS_DISABLED
from pokerlab.abm.compiling.inspection import is_built_in
from pokerlab.abm.compiling.memory import Misfit
from pokerlab.abm.engine.compiled.matches import CompiledMatches
from pokerlab.abm.engine.compiled.seating import Deciders
from pokerlab.abm.engine.entrants.lineup import Lineup
from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.engine.interpreted.interpreter import interpret, reopened
from pokerlab.abm.engine.user_code.sharing import UsersCode
from pokerlab.abm.values.arrays import Ints, Records
from pokerlab.abm.values.errors import AgentError


class PythonMatches:
    """Plays matches in a compiled loop that calls back the Python players among `deciders`.

    Without `deciders`, or if the game cannot be compiled, Python plays the whole match.
    """

    def __init__(self, lineup: Lineup, deciders: Deciders | None = None) -> None:
        self._lineup, self._deciders, self.users_code = lineup, deciders, UsersCode(lineup)
        # These players change in play, so a match of theirs cannot be given up and played again.
        self._has_objects = any(k.remembers and not is_built_in(k.agent) for k in lineup.kinds)

    def play(self, matches: Records, chosen: Ints, states: PlayerStates, until: int) -> None:
        """Plays each chosen match on to its end, its next transition or hand `until`."""

        def play() -> Ints:
            is_new = matches["hands"][chosen] == 0
            self._play(matches, chosen, states, until)
            return np.where(is_new, matches["checksum"][chosen], -1)

        def play_afresh() -> Ints:
            again = matches.copy()
            again[chosen] = np.concatenate([reopened(self._lineup, m) for m in matches[chosen]])
            self._play(again, chosen, states.afresh(), until)
            return again["checksum"][chosen]

        self.users_code.play_unshared(play, play_afresh)

    @cached_property
    def _compiled(self) -> CompiledMatches | None:
        may_give_up = not is_built_in(type(self._lineup.game))
        if not self._deciders or IS_DISABLED or (may_give_up and self._has_objects):
            return None
        compiled = CompiledMatches(self._deciders.in_python)
        return compiled if compiled.serves.all() else None

    def _play(self, matches: Records, chosen: Ints, states: PlayerStates, until: int) -> None:
        lineup, is_interactive = self._lineup, self.users_code.is_interactive
        if not self._compiled:
            return interpret(lineup, matches, chosen, states, until, is_interactive)
        for failed, error in self._compiled.play(matches, chosen, states, until):
            has_begun = self._has_objects and not isinstance(error, Misfit)
            # If the fault is a real one, Python raises it with its line.
            records = matches.copy() if has_begun else matches
            interpret(lineup, records, failed, states, until, is_interactive)
            if has_begun:
                raise AgentError(f"A match could not be played to its end: {error}.") from error
        return None
