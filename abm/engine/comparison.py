"""Before a run with users' code, plays a seeded sample of hands both ways.

Python is the meaning of that code. What plays differently when compiled is left to Python.
"""

import contextlib
import io
import itertools
import threading
import time
from collections.abc import Callable, Hashable, Sequence
from copy import copy

import numpy as np

from pokerlab.abm.compiling import calls
from pokerlab.abm.compiling.functions import frozen_values
from pokerlab.abm.compiling.inspection import is_built_in, place_of, returning_line
from pokerlab.abm.compiling.memory import Misfit
from pokerlab.abm.compiling.stopping import Unsure
from pokerlab.abm.compiling.stream import Stream, as_record
from pokerlab.abm.engine.compiled.matches import CompiledMatches, Reasons
from pokerlab.abm.engine.entrants.lineup import Lineup
from pokerlab.abm.engine.entrants.pairing import Pairing, open_series
from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.engine.interpreted.interpreter import Interpreter, reopened
from pokerlab.abm.engine.interpreted.matches import InterpretedMatches
from pokerlab.abm.kinds.kind import Kind
from pokerlab.abm.rules.hand import GameSpot
from pokerlab.abm.rules.marks import Agent
from pokerlab.abm.rules.record import NOBODY
from pokerlab.abm.values.arrays import Ints, Records
from pokerlab.abm.values.errors import AgentError, Refusal

_HANDS, _HANDS_A_MATCH, _MOST_LINEUPS = 4000, 150, 16
_SECONDS = 0.25  # Slow code gets a smaller sample.
_SEED, _ONE = 1, np.zeros(1, np.int64)
_ONE_AT_A_TIME = threading.RLock()  # A sample hides what is printed, in all threads.
_SAMPLED: dict[Hashable, Reasons] = {}  # so that a thousand models of one set-up need one sample


def interpreted_code(lineups: Sequence[Lineup], is_long: bool = False) -> Reasons:
    """The code that must run as Python in these line-ups. Raises what Python raises.

    If the run `is_long`, the sample is played on the run's tailored engine, and needs no other.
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
                _SAMPLED[key] = _try(lineup, is_long, 1 / len(chosen))
            found |= _SAMPLED[key]
    return found


def _sources(lineup: Lineup) -> list[Agent]:
    return [lineup.game.play_hand, lineup.rule.function, *(k.function for k in lineup.kinds)]


def _try(lineup: Lineup, is_long: bool, share: float) -> Reasons:
    slow, fast = InterpretedMatches(lineup), CompiledMatches(lineup, is_long, {})
    if slow.is_interactive or (slow.keeps_a_log and not fast.serves.all()):
        return {}  # Hands that are not the run's would show.
    found: Reasons = {}
    hands, seconds = 0, 0.0
    for number, pair in enumerate(itertools.cycle(_pairs(lineup, fast))):
        if hands >= share * _HANDS or seconds >= share * _SECONDS:
            break
        match = open_series(lineup, Pairing(*pair, _SEED), range(number, number + 1))
        began, reasons = time.thread_time(), {}
        with contextlib.redirect_stdout(io.StringIO()):
            if fast.serves[list(pair)].all():
                reasons = _play_both_ways(fast, slow, match)
            else:
                _play_twice(lineup, slow, match)
        hands += max(int(match["hands"][0]), 10)
        seconds += time.thread_time() - began
        if reasons:
            found |= reasons
            fast = CompiledMatches(lineup, is_long, found)
    return found


def _pairs(lineup: Lineup, fast: CompiledMatches) -> list[tuple[int, int]]:
    """Each entrant meets its neighbours first. One that alone is compiled also meets itself."""
    entrants = list(dict.fromkeys(lineup.entrants))
    count, in_machine_code = len(entrants), [each for each in entrants if fast.serves[each]]
    gaps = range(1, min(count, 4)) or [0]
    pairs = [(entrants[n], entrants[(n + gap) % count]) for gap in gaps for n in range(count)]
    return (
        [*pairs, (in_machine_code[0], in_machine_code[0])] if len(in_machine_code) == 1 else pairs
    )


def _to_the_end(
    match: Records, play: Callable[[Records, Ints, PlayerStates, int], object]
) -> PlayerStates:
    states = PlayerStates(_SEED)
    while match["winner"][0] == NOBODY and match["hands"][0] < _HANDS_A_MATCH:
        play(match, _ONE, states, _HANDS_A_MATCH)
    return states


def _play_twice(lineup: Lineup, slow: InterpretedMatches, match: Records) -> None:
    again = match.copy()
    try:
        _to_the_end(match, slow.play)
        _to_the_end(again, slow.play)
    except Refusal:
        raise
    except AgentError:
        return  # It may need its real model. If the fault is real, the run will say so.
    if not np.array_equal(match, again):
        suspects = [lineup.kinds[kind] for kind in match["own_kinds"][0]] + [lineup.rule]
        names = dict.fromkeys(each.label for each in suspects if not is_built_in(each.agent))
        raise Refusal(
            f"{' or '.join(names) or lineup.game.name()}: the same seed gave two results. "
            "Something depends on the clock, or on a random generator other than its rng."
        )


def _play_both_ways(fast: CompiledMatches, slow: InterpretedMatches, match: Records) -> Reasons:
    def compiled(*arguments: Records | Ints | PlayerStates | int) -> None:
        for _, error in fast.play(*arguments):  # type: ignore[arg-type]
            raise _Differs(why_not_compiled(error))

    lineup, again = fast.lineup, match.copy()
    in_python = _to_the_end(match, slow.play)
    try:
        in_machine_code = _to_the_end(again, compiled)
        _compare_memories(fast, match[0], in_python, in_machine_code)
        if np.array_equal(match, again):
            return {}
        reason = None
    except _Differs as difference:
        (reason,) = difference.args

    # Functions can be asked one decision at a time. If none is at fault, the others are.
    shadow = _Comparing(fast, reopened(lineup, match[0])[0])
    while (
        shadow.match.winner == NOBODY and shadow.match.hands < _HANDS_A_MATCH and not shadow.found
    ):
        shadow.play(_HANDS_A_MATCH)
    kinds = [lineup.kinds[k] for own in match["own_kinds"][0] for k in lineup.kinds_of(own)]
    others = [kind.agent for kind in kinds if kind.remembers and not is_built_in(kind.agent)]
    return shadow.found or {
        each: reason or f"{place_of(each)}: compiled, it plays otherwise than Python does"
        for each in others or [lineup.game.play_hand]
    }


def why_not_compiled(error: Exception) -> str:
    """For an error that compiled code raised and Python did not."""
    is_explained = isinstance(error, Unsure | Misfit)
    return (
        str(error) if is_explained else f"compiled, it raises {error!r}, and as Python it does not"
    )


class _Differs(Exception):
    """Its argument says where."""


def _compare_memories(
    fast: CompiledMatches, record: np.void, in_python: PlayerStates, in_machine_code: PlayerStates
) -> None:
    for player, own in zip(record["players"], record["own_kinds"], strict=True):
        for blocks in (fast.blocks[1 + kind] for kind in fast.lineup.kinds_of(own)):
            if not blocks or not (layout := blocks.code.memory) or blocks.kind.is_frozen:
                continue
            place = place_of(blocks.kind.agent)
            try:
                one, other = (
                    m.recall(blocks.kind, layout, np.array([player]))[0]
                    for m in (in_python, in_machine_code)
                )
            except Misfit as error:
                raise _Differs(f"{place}: {error}") from None
            for name in layout.names:  # The last digits of a sum depend on its order.
                if not np.allclose(one[name], other[name], rtol=1e-9, atol=1e-12, equal_nan=True):
                    raise _Differs(
                        f"{place}: compiled, self.{name} comes out otherwise than in Python"
                    )


class _Comparing(Interpreter):
    """Also puts each question to the compiled function, and notes those that answer otherwise."""

    def __init__(self, fast: CompiledMatches, record: np.void) -> None:
        super().__init__(fast.lineup, record, PlayerStates(_SEED))
        self.found: Reasons = {}
        self._blocks = {(b.kind.function, b.kind.label): b for b in fast.blocks if b}

    def _ask(
        self, kind: Kind, act: Callable[[GameSpot, Stream], int], seen: GameSpot, rng: Stream
    ) -> int:
        before, stream = copy(rng), as_record(rng)
        answer = super()._ask(kind, act, seen, rng)
        if kind.remembers or is_built_in(kind.function) or self.found:
            return answer
        blocks = self._blocks[kind.function, kind.label]
        words = calls.words_of(list(kind.arguments.values()))
        block = np.concatenate([blocks.shared[: len(calls.HEAD)], words])
        try:
            other = blocks.code.dispatchers[0](seen, stream, block.ctypes.data)
        except Exception as error:
            reason = why_not_compiled(error)
            is_placed = isinstance(error, Unsure)
            self.found[kind.function] = (
                reason if is_placed else f"{returning_line(act, seen, before)}: {reason}"
            )
        else:
            if (other, *stream.tolist()) != (answer, rng.state0, rng.state1):
                self.found[kind.function] = (
                    f"{returning_line(act, seen, before)}: Python returns {answer} here, and "
                    f"compiled code {other if other != answer else 'draws other numbers'}"
                )
        return answer
