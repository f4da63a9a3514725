"""Plays matches as Python, and refuses code that carries something from one match to another.

Such code would give another result with another number of workers.
"""

from collections.abc import Iterable

import numpy as np

from pokerlab.abm.compiling.inspection import is_built_in
from pokerlab.abm.compiling.shared_state import Shared, survey_of
from pokerlab.abm.engine.entrants.lineup import Lineup
from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.engine.interpreted.interpreter import Interpreter, reopened
from pokerlab.abm.engine.user_code.watchdog import watched
from pokerlab.abm.rules.record import NOBODY
from pokerlab.abm.values.arrays import Ints, Records
from pokerlab.abm.values.errors import Refusal


class InterpretedMatches:
    def __init__(self, lineup: Lineup) -> None:
        self._lineup = lineup
        sources = [(k.label, k.function, k.parameters) for k in (lineup.rule, *lineup.kinds)]
        sources.append((f"The game {lineup.game.name()}", lineup.game.play_hand, {}))
        surveys = [
            (name, survey_of(code, given)) for name, code, given in sources if not is_built_in(code)
        ]
        self.has_users_code = bool(surveys)
        self.is_interactive = any(each.is_interactive for _, each in surveys)
        self.keeps_a_log = any(each.keeps_a_log for _, each in surveys)
        self._shared = [(name, shared) for name, each in surveys for shared in each.shared]

    def play(self, matches: Records, chosen: Ints, states: PlayerStates, until: int) -> None:
        """Plays each on to its end, its next transition or `until`."""
        watched_things = list(self._shared)
        before, is_new = _fingerprints(watched_things), matches["hands"][chosen] == 0
        self._interpret(matches, chosen, states, until)
        after = _fingerprints(watched_things)
        changed = [
            each for each, old, new in zip(watched_things, before, after, strict=True) if old != new
        ]
        if changed:
            self._refuse_unless_caches(changed, matches, chosen[is_new], chosen, states, until)
            self._shared = [each for each in watched_things if not any(each is c for c in changed)]

    def _interpret(self, matches: Records, chosen: Ints, states: PlayerStates, until: int) -> None:
        pairs = states.players_in(matches, chosen).tolist()
        with watched(self.is_interactive) as watch:
            for index, players in zip(chosen.tolist(), pairs, strict=True):
                interpreter = Interpreter(
                    self._lineup, matches[index], states, None, watch, players
                )
                match, moods = interpreter.match, list(interpreter.match.moods)
                while match.winner == NOBODY and match.hands < until and match.moods == moods:
                    interpreter.play(until)
                interpreter.store(matches[index])

    def _refuse_unless_caches(
        self,
        changed: list[tuple[str, Shared]],
        matches: Records,
        from_the_start: Ints,
        chosen: Ints,
        states: PlayerStates,
        until: int,
    ) -> None:
        """A cache, or a table that is loaded late, stays as it is when the same matches are played
        again, and so do they."""
        outcomes, fingerprints = [], []
        for _ in range(2):
            again = matches.copy()
            again[chosen] = np.concatenate(
                [reopened(self._lineup, each) for each in matches[chosen]]
            )
            self._interpret(again, chosen, states.afresh(), until)
            outcomes.append(again["trail"])
            fingerprints.append(_fingerprints(changed))
        is_same = np.array_equal(outcomes[0], outcomes[1])
        if not any(kind.remembers for kind in self._lineup.kinds):
            is_same &= np.array_equal(outcomes[0][from_the_start], matches["trail"][from_the_start])
        restless = [
            each for each, old, new in zip(changed, *fingerprints, strict=True) if old != new
        ]
        if restless or not is_same:
            owner, shared = (restless or changed)[0]
            raise Refusal(
                f"{owner} changes {shared.name}, which all its players share, so a result would "
                "depend on the order of the matches and on the number of workers. To remember "
                "something, subclass Player, and set it on self in __init__."
            )


def _fingerprints(things: Iterable[tuple[str, Shared]]) -> list[object]:
    return [shared.fingerprint() for _, shared in things]
