"""Before a run with users' code, plays a seeded sample of hands as the run will, and as Python.

Python is the meaning of that code. What plays differently when compiled is left to Python.
"""

import contextlib
import io
import itertools
import threading
import time
from collections.abc import Callable, Hashable, Sequence

import numpy as np

from pokerlab.abm.compiling.functions import frozen_values
from pokerlab.abm.compiling.inspection import is_built_in, place_of
from pokerlab.abm.compiling.memory import Misfit
from pokerlab.abm.compiling.stopping import Unsure
from pokerlab.abm.engine.compiled.matches import CompiledMatches
from pokerlab.abm.engine.compiled.seating import Deciders, Reasons
from pokerlab.abm.engine.entrants.lineup import Lineup
from pokerlab.abm.engine.entrants.pairing import Pairing, open_series
from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.engine.python_matches import PythonMatches
from pokerlab.abm.rules.marks import Agent
from pokerlab.abm.rules.record import NOBODY
from pokerlab.abm.values.arrays import Ints, Records
from pokerlab.abm.values.errors import AgentError, Refusal

_HANDS, _HANDS_A_MATCH, _MOST_LINEUPS = 4000, 150, 16
_SECONDS = 0.25  # Slow code gets a smaller sample.
_SEED = 1
_ONLY_AS_PYTHON = (
    "Compiled, a match goes otherwise than in Python, as when a player keeps the rng of act and "
    "draws from it in after_hand. Use self.rng there"
)
_ONE_AT_A_TIME = threading.RLock()  # A sample hides what is printed, in all threads.
_SAMPLED: dict[Hashable, Reasons] = {}  # so that a thousand models of one set-up need one sample


def interpreted_code(lineups: Sequence[Lineup], is_long: bool = False) -> Reasons:
    """Returns the code that must run as Python in these line-ups. Raises what Python raises.

    If the run `is_long`, the sample is played on the run's tailored loop, and needs no other.
    """
    chosen = [each for each in lineups if not all(map(is_built_in, _sources(each)))]
    chosen = chosen[:: -(-len(chosen) // _MOST_LINEUPS) or 1]
    found: Reasons = {}
    for lineup in chosen:
        kinds = [(repr(kind.parameters), kind.start) for kind in (lineup.rule, *lineup.kinds)]
        sources = [(source, frozen_values(source)) for source in _sources(lineup)]
        key = (*kinds, *sources, repr(lineup.terms), *lineup.entrants, len(chosen))
        with _ONE_AT_A_TIME:
            if key not in _SAMPLED:
                if len(_SAMPLED) > 256:
                    _SAMPLED.clear()
                _SAMPLED[key] = _sample(lineup, is_long, 1 / len(chosen))
            found |= _SAMPLED[key]
    return found


def why_not_compiled(error: Exception) -> str:
    """Explains an error that compiled code raised and Python did not."""
    if isinstance(error, Unsure | Misfit):
        return str(error)
    return f"compiled, it raises {error!r}, and as Python it does not"


def _sources(lineup: Lineup) -> list[Agent]:
    return [lineup.game.play_hand, lineup.rule.function, *(k.function for k in lineup.kinds)]


def _sample(lineup: Lineup, is_long: bool, share: float) -> Reasons:
    slow, fast = PythonMatches(lineup), CompiledMatches(Deciders(lineup), is_long)
    if slow.users_code.is_interactive or (slow.users_code.keeps_a_log and not fast.serves.all()):
        return {}  # The user would see the sample's hands, in a debugger or a log.
    mixed = PythonMatches(lineup, fast.deciders)
    found: Reasons = {}
    hands, seconds = 0, 0.0
    for number, pair in enumerate(itertools.cycle(_pairs(lineup, fast))):
        if hands >= share * _HANDS or seconds >= share * _SECONDS:
            break
        start = open_series(lineup, Pairing(*pair, _SEED), range(number, number + 1))
        began, is_compiled = time.thread_time(), fast.serves[list(pair)].all()
        with contextlib.redirect_stdout(io.StringIO()):
            try:
                expected = _played(start, slow.play)
                if not is_compiled and not np.array_equal(expected, _played(start, mixed.play)):
                    _refuse_unless_repeated(lineup, expected, _played(start, slow.play))
                    return found | {lineup.game.play_hand: _ONLY_AS_PYTHON}
            except AgentError as error:
                if is_compiled or isinstance(error, Refusal):
                    raise
                expected = start  # It may need its real model. A real fault stops the run too.
            seconds += time.thread_time() - began
            if is_compiled and (reason := _difference(fast, start, expected)):
                found |= _faulty_code(fast.deciders, start, expected, reason)
                fast = CompiledMatches(Deciders(lineup, found), is_long)
        hands += max(int(expected["hands"][0]), 10)
    return found


def _pairs(lineup: Lineup, fast: CompiledMatches) -> list[tuple[int, int]]:
    """Returns the pairs to sample: near neighbours, and a lone compiled entrant with itself."""
    entrants = list(dict.fromkeys(lineup.entrants))
    count, compiled = len(entrants), [each for each in entrants if fast.serves[each]]
    gaps = range(1, min(count, 4)) or [0]
    pairs = [(entrants[n], entrants[(n + gap) % count]) for gap in gaps for n in range(count)]
    return [*pairs, (compiled[0], compiled[0])] if len(compiled) == 1 else pairs


def _played(start: Records, play: Callable[[Records, Ints, PlayerStates, int], None]) -> Records:
    match, states = start.copy(), PlayerStates(_SEED)
    while match["winner"][0] == NOBODY and match["hands"][0] < _HANDS_A_MATCH:
        play(match, np.zeros(1, np.int64), states, _HANDS_A_MATCH)
    return match


def _refuse_unless_repeated(lineup: Lineup, match: Records, again: Records) -> None:
    if not np.array_equal(match, again):
        involved = [lineup.kinds[kind] for kind in match["own_kinds"][0]] + [lineup.rule]
        names = dict.fromkeys(each.label for each in involved if not is_built_in(each.agent))
        raise Refusal(
            f"{' or '.join(names) or lineup.game.name()}: the same seed gave two results. "
            "Something depends on the clock, or on a random generator other than its rng."
        )


def _difference(fast: CompiledMatches, start: Records, expected: Records) -> Exception | None:
    """Plays the match compiled, and returns what went otherwise than in Python, if anything."""

    def play(match: Records, chosen: Ints, states: PlayerStates, until: int) -> None:
        for _, error in fast.play(match, chosen, states, until):
            raise error

    try:
        is_same = np.array_equal(_played(start, play), expected)
    except Exception as error:
        return error
    return None if is_same else _PlaysOtherwise()


class _PlaysOtherwise(Exception):
    """Stands for a compiled match that raised no error, but ended unlike Python's."""


def _faulty_code(
    deciders: Deciders, start: Records, expected: Records, cause: Exception
) -> Reasons:
    """Returns the users' code in this match that goes wrong when it alone is compiled."""
    lineup = deciders.lineup
    kinds = [lineup.kinds[k] for own in start["own_kinds"][0] for k in lineup.kinds_of(own)]
    users = {k.function: "" for k in (lineup.rule, *kinds) if not is_built_in(k.function)}

    def fault_of(compiled: Agent | None) -> Exception | None:
        others = {each: "" for each in users if each is not compiled}
        return _difference(CompiledMatches(Deciders(lineup, others, True)), start, expected)

    faults: dict[Agent, Exception | None] = dict.fromkeys(users, cause)
    if not users or (not is_built_in(type(lineup.game)) and fault_of(None)):
        faults = {lineup.game.play_hand: cause}
    elif len(users) > 1 and any((alone := {each: fault_of(each) for each in users}).values()):
        faults = alone
    return {
        source: f"{place_of(source)}: compiled, it plays otherwise than Python does"
        if isinstance(fault, _PlaysOtherwise)
        else why_not_compiled(fault)
        for source, fault in faults.items()
        if fault
    }
