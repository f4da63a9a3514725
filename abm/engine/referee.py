"""Plays an array of matches: compiled where it can, and interpreted where it must."""

from collections import deque
from collections.abc import Hashable
from typing import Any

import numpy as np

from pokerlab.abm.compiling import calls
from pokerlab.abm.compiling.functions import NotCompiled
from pokerlab.abm.engine.compiler import Code, compile_decider, compile_engine, constant_rules
from pokerlab.abm.engine.interpreter import Interpreter, resume
from pokerlab.abm.engine.interrupt import checkpoint
from pokerlab.abm.engine.lineup import Lineup
from pokerlab.abm.engine.minds import Minds
from pokerlab.abm.kinds.kind import Kind
from pokerlab.abm.rules.match import MAX_HANDS
from pokerlab.abm.rules.record import NOBODY
from pokerlab.abm.values.arrays import Ints, Records
from pokerlab.abm.values.errors import AgentError

# From about this many matches on, an engine for these strategies and rules repays its compiling.
LONG_RUN = 2_000_000
# Fewer matches may be long ones. A run that turns out to have this many hands changes engines.
LONG_RUN_HANDS = 200_000_000

TRANSITION = np.dtype(
    [
        ("match", np.int64),
        ("seat", np.int8),
        ("hand", np.int32),
        ("chips", np.int64),
        ("old_kind", np.int16),
        ("new_kind", np.int16),
        ("opponent_kind", np.int16),
    ]
)


def engine_key(lineup: Lineup) -> Hashable:
    """Line-ups with the same key share the engine of a long run."""
    codes = [
        (kind.function, *(value for value in kind.parameters.values() if type(value) is bool))
        for kind in (lineup.rule, *lineup.kinds)
    ]
    return type(lineup.game), constant_rules(lineup.terms), tuple(dict.fromkeys(codes))


class Referee:
    """Compiles what `lineup` needs. Threads may share one.

    `matches` is how many will be played in all under this `engine_key`. It and `compile` change
    the speed, and never a result.
    """

    def __init__(self, lineup: Lineup, matches: int = 0, compile: bool = True) -> None:
        self.lineup, self._made_with = lineup, (lineup, matches, compile)
        terms, game = lineup.terms, type(lineup.game)
        self._terms = terms._replace(
            blinds=np.array(terms.blinds, np.int64),
            is_random=np.array(terms.is_random),
            can_tilt=np.array(terms.can_tilt),
        )
        deciders = [lineup.rule, *lineup.kinds]
        codes = [_code(kind) if compile else None for kind in deciders]
        rule, strategies = codes[0], list(dict.fromkeys(filter(None, codes[1:])))
        self._engine: Any = None
        self._hands, self._is_long_run = 0, matches >= LONG_RUN
        if rule and strategies:
            self._codes = [rule, *strategies]
            inline = self._codes if self._is_long_run else []
            self._engine = compile_engine(game, self._terms, inline)

        places = {code: place for place, code in enumerate(strategies)}
        self._blocks = [  # Kept here, because the engine has only their addresses.
            calls.block(code.dispatcher, places.get(code, 0), list(kind.arguments.values()))
            if code
            else np.zeros(2, np.int64)
            for kind, code in zip(deciders, codes, strict=True)
        ]
        self._addresses = np.array([block.ctypes.data for block in self._blocks], np.int64)
        has_engine = self._engine is not None and not isinstance(self._engine, NotCompiled)
        self.runs_compiled = np.array(  # for each kind that a player may start as
            [
                has_engine and all(codes[1 + kind] for kind in lineup.kinds_of(own))
                for own in range(len(lineup.kinds))
            ]
        )

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """Addresses mean nothing to a copy or to another process, so each compiles its own."""
        return Referee, self._made_with

    @property
    def is_compiled(self) -> bool:
        """Whether every match runs compiled, and so leaves Python free for other threads."""
        return bool(self.runs_compiled.all())

    def play(self, matches: Records, minds: Minds, until: int = MAX_HANDS) -> Records:
        """Plays each match to its end or to hand `until`. Returns the transitions, in order."""
        until = min(until, MAX_HANDS)
        pending = np.flatnonzero(matches["winner"] == NOBODY)
        found = [np.empty(0, TRANSITION)]
        while len(pending):
            before = matches["kinds"][pending] if self.lineup.setup.tilt else None
            self._play_until_transition(matches, pending, minds, until)
            if before is None:
                break
            changed = matches["kinds"][pending] != before
            rows, seats = np.nonzero(changed)
            found.append(self._transitions(matches, pending[rows], seats, before[rows]))
            pending = pending[changed[:, 0] | changed[:, 1]]
        transitions = np.concatenate(found)
        return transitions[np.argsort(transitions["hand"], kind="stable")]

    def _play_until_transition(
        self, matches: Records, chosen: Ints, minds: Minds, until: int
    ) -> None:
        if not self.is_compiled:
            fast = self.runs_compiled[matches["own_kinds"][chosen]].all(axis=1)
            for index in chosen[~fast]:
                self._interpret(matches[index], minds, until)
            chosen = chosen[fast]

        rule, strategies, done = self._addresses[0], self._addresses[1:], np.zeros(1, np.int64)
        while done[0] < len(chosen):
            checkpoint()
            if self._hands >= LONG_RUN_HANDS and not self._is_long_run:
                self._change_engines()
            try:
                hands = self._engine(matches, chosen, strategies, rule, self._terms, until, done)
            except Exception as error:
                # Compiled code knows no line and no situation. The same match in Python does.
                failed = matches[chosen[done]][0]  # A copy.
                deque(resume(self.lineup, failed, minds, until), maxlen=0)
                names = " against ".join(self.lineup.labels[kind] for kind in failed["kinds"])
                raise AgentError(
                    f"{names} fails when compiled ({error!r}) but not as plain Python. Look for "
                    "a whole number beyond 2**63, or a negative power of one."
                ) from error
            self._hands += hands

    def _change_engines(self) -> None:
        self._is_long_run = True  # First, so that other threads play on while this one compiles.
        engine = compile_engine(type(self.lineup.game), self._terms, self._codes)
        if not isinstance(engine, NotCompiled):
            self._engine = engine

    def _interpret(self, record: np.void, minds: Minds, until: int) -> None:
        interpreter = Interpreter(self.lineup, record, minds)
        match, kinds = interpreter.match, record["kinds"].tolist()
        while match.winner == NOBODY and match.hands < until and match.kinds == kinds:
            interpreter.play(until)
        interpreter.store(record)

    def _transitions(
        self,
        matches: Records,
        indexes: Ints,
        seats: Ints,
        before: Ints,
    ) -> Records:
        found, rows = np.empty(len(indexes), TRANSITION), np.arange(len(indexes))
        chips = matches["chips"][indexes]
        found["match"], found["seat"], found["hand"] = indexes, seats, matches["hands"][indexes]
        found["chips"] = np.where(seats == 0, chips, 2 * self._terms.stack - chips)
        found["old_kind"], found["opponent_kind"] = before[rows, seats], before[rows, 1 - seats]
        found["new_kind"] = matches["kinds"][indexes, seats]
        return found


def why_interpreted(kind: Kind) -> str | None:
    """None if this kind, or tilt rule, is compiled."""
    if kind.remembers:
        return "it is a Player with a memory"
    code = compile_decider(kind.function, kind.arguments, kind.game_class)
    return code.reason if isinstance(code, NotCompiled) else None


def _code(kind: Kind) -> Code | None:
    if kind.remembers:
        return None
    code = compile_decider(kind.function, kind.arguments, kind.game_class)
    return None if isinstance(code, NotCompiled) else code
