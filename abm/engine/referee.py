"""Plays an array of matches: compiled where it can, and interpreted where it must."""

from collections.abc import Hashable
from functools import cache

import numpy as np

from pokerlab.abm.compiling.functions import IS_DISABLED
from pokerlab.abm.engine.comparison import interpreted_code, why_not_compiled
from pokerlab.abm.engine.compiled.loops import constant_rules
from pokerlab.abm.engine.compiled.matches import CompiledMatches
from pokerlab.abm.engine.compiled.seating import Deciders, Reasons
from pokerlab.abm.engine.entrants.lineup import Lineup
from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.engine.entrants.setup import MatchSetup
from pokerlab.abm.engine.python_matches import PythonMatches
from pokerlab.abm.engine.user_code.notices import notify, notify_of
from pokerlab.abm.rules.match import MAX_HANDS
from pokerlab.abm.rules.record import NOBODY
from pokerlab.abm.values.arrays import Ints, Records

# From about this many matches on, a tailored loop repays its compiling.
LONG_RUN = 2_000_000
_BYTES_AT_ONCE = 2**25

TRANSITION = np.dtype(
    [
        ("match", np.int64),
        ("seat", np.int8),
        ("hand", np.int32),
        ("chips", np.int64),
        ("old_kind", np.int16),
        ("new_kind", np.int16),
        ("opponent_kind", np.int16),
        ("old_mood", np.int8),
        ("new_mood", np.int8),
    ]
)


def _compiled_in(lineup: Lineup) -> Hashable:
    """Returns all that a loop which is tailored to this line-up would have built in."""
    codes = {
        (kind.function, *(value for value in kind.parameters.values() if type(value) is bool))
        for kind in (lineup.rule, *lineup.kinds)
    }
    return type(lineup.game), constant_rules(lineup.terms), frozenset(codes)


@cache
def _the_papers() -> Hashable:
    """Returns `_compiled_in` of the paper's line-up, which is common and so always tailored."""
    return _compiled_in(Lineup(MatchSetup(), ["rational", "random"]))


class Referee:
    """Compiles what `lineup` needs, and plays its matches. Threads may share one.

    Args:
        matches: How many will be played, if that is known. It changes only the speed.
        compile: If false, Python plays all of every match, with the same results.
        in_python: The functions that must run as Python, with the reasons. Worked out if not given.
    """

    def __init__(
        self,
        lineup: Lineup,
        matches: int = 0,
        compile: bool = True,
        in_python: Reasons | None = None,
    ) -> None:
        if not compile:
            in_python = {kind.function: "" for kind in (lineup.rule, *lineup.kinds)}
        elif in_python is None:
            in_python = interpreted_code([lineup], matches >= LONG_RUN)
        self.lineup, self._made_with = lineup, (lineup, matches, compile, in_python)
        is_worth_tailoring = matches >= LONG_RUN or _compiled_in(lineup) == _the_papers()
        self.deciders = Deciders(lineup, in_python)
        self._compiled = CompiledMatches(self.deciders, is_worth_tailoring)
        self._in_python = PythonMatches(lineup, self.deciders if compile else None)
        self.runs_compiled = self._compiled.serves  # for each kind that a player may start as
        self.reasons = self._compiled.reasons  # why each part that is not compiled is not
        notify_of(self.reasons if compile else {})

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """Makes a copy compile its own code, since addresses mean nothing in another process."""
        return Referee, self._made_with

    @property
    def is_compiled(self) -> bool:
        """Whether every match runs compiled, and so leaves Python free for other threads."""
        return bool(self.runs_compiled.all())

    @property
    def is_interactive(self) -> bool:
        """Whether some code waits at the terminal, as a debugger does. Workers have none."""
        return self._in_python.users_code.is_interactive or IS_DISABLED

    @property
    def players_at_once(self) -> int:
        """How many players' memories fit into the room that one batch of matches may take."""
        return _BYTES_AT_ONCE // max(self.deciders.bytes_a_player, 1)

    def play(self, matches: Records, states: PlayerStates, until: int = MAX_HANDS) -> Records:
        """Plays each match to its end or to hand `until`. Returns the transitions, in order."""
        until = min(until, MAX_HANDS)
        pending = np.flatnonzero(matches["winner"] == NOBODY)
        found = [np.empty(0, TRANSITION)]
        while len(pending):
            if not self.lineup.setup.tilt:
                self._play_until_transition(matches, pending, states, until)
                break
            kinds, moods = matches["kinds"][pending], matches["moods"][pending]
            self._play_until_transition(matches, pending, states, until)
            changed = matches["moods"][pending] != moods
            rows, seats = np.nonzero(changed)
            found.append(self._transitions(matches, pending[rows], seats, kinds[rows], moods[rows]))
            pending = pending[changed[:, 0] | changed[:, 1]]
        transitions = np.concatenate(found)
        return transitions[np.argsort(transitions["hand"], kind="stable")]

    def play_in_turn(self, matches: Records, states: PlayerStates) -> None:
        """Plays the matches one after another, for a player who is in seat 0 of them all."""
        is_plain = self.is_compiled and not self.lineup.setup.tilt
        if not (is_plain and self._compiled.play_in_turn(matches, states)):
            for place in range(len(matches)):
                self.play(matches[place : place + 1], states)

    def _play_until_transition(
        self, matches: Records, chosen: Ints, states: PlayerStates, until: int
    ) -> None:
        if not self.is_compiled:
            fast = self.runs_compiled[matches["own_kinds"][chosen]].all(axis=1)
            if not fast.all():
                self._in_python.play(matches, chosen[~fast], states, until)
            chosen = chosen[fast]
        # Python decides where compiled code could not. If it fails too, it names the line.
        for failed, error in self._compiled.play(matches, chosen, states, until):
            self._in_python.play(matches, failed, states, until)
            notify(self.lineup, f"Some matches run interpreted. {why_not_compiled(error)}")

    def _transitions(
        self,
        matches: Records,
        indexes: Ints,
        seats: Ints,
        before: Ints,
        old_moods: Ints,
    ) -> Records:
        found, rows = np.empty(len(indexes), TRANSITION), np.arange(len(indexes))
        chips = matches["chips"][indexes]
        found["match"], found["seat"], found["hand"] = indexes, seats, matches["hands"][indexes]
        found["chips"] = np.where(seats == 0, chips, 2 * self.lineup.terms.stack - chips)
        found["old_kind"], found["opponent_kind"] = before[rows, seats], before[rows, 1 - seats]
        found["old_mood"], found["new_mood"] = (
            old_moods[rows, seats],
            matches["moods"][indexes, seats],
        )
        found["new_kind"] = matches["kinds"][indexes, seats]
        return found
