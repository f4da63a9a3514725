"""Plays an array of heads-up matches in a compiled loop."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from pokerlab.abm.compiling.functions import NotCompiled
from pokerlab.abm.compiling.memory import Misfit
from pokerlab.abm.compiling.stopping import Stopped
from pokerlab.abm.compiling.stream import derive
from pokerlab.abm.engine.compiled.lazy_loop import LazyLoop
from pokerlab.abm.engine.compiled.log import new_log_buffer
from pokerlab.abm.engine.compiled.loops import PlayMatches, loop_for
from pokerlab.abm.engine.compiled.seating import Deciders, Seating
from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.rules.match import MAX_HANDS
from pokerlab.abm.values.arrays import Ints, Records
from pokerlab.abm.values.errors import PokerlabError

# Line-ups that have played this many hands in one process get a tailored loop.
LONG_RUN_HANDS = 200_000_000

_MOST_ACTIONS = 1_000_000  # in a hand of a Python player who remembers
_NO_PERSONAL_BLOCKS = np.empty((0, 2, 2), np.int64)


class CompiledMatches:
    """Plays the matches of players who have blocks among `deciders`. Threads may share one.

    It uses the tailored loop if that needs no compiling, or if `is_worth_tailoring`. `serves` says
    for each kind whether this object can play a player who starts as that kind.
    """

    def __init__(self, deciders: Deciders, is_worth_tailoring: bool = False) -> None:
        self.deciders, self.reasons = deciders, dict(deciders.reasons)
        terms, game = deciders.lineup.terms, type(deciders.lineup.game)
        self._terms = deciders.terms
        # A Python player's hand cannot be given up for its length. A raise adds a blind or more.
        longest = min(terms.stack // min(terms.blinds) + 16, _MOST_ACTIONS)
        self._most_actions = longest if deciders.calls_python else 0
        self.serves = deciders.compiles | deciders.calls_python
        self._tailored: LazyLoop | None = None
        self._is_tailored = False
        if self.serves.any() and game.play_hand not in self.reasons:
            loop = loop_for(game, self._terms, deciders.needs_log)
            if (rule := deciders.codes[0]) and not deciders.calls_python:
                inline = [rule, *deciders.strategies]
                self._tailored = loop_for(game, self._terms, deciders.needs_log, inline)
                if is_worth_tailoring or self._tailored.is_ready:
                    loop, self._is_tailored = self._tailored, True
            if isinstance(compiled := loop.compile(), NotCompiled):
                self.reasons[game.play_hand] = compiled.reason
            else:
                self._loop = compiled
        self.serves &= game.play_hand not in self.reasons

    def play(
        self, matches: Records, chosen: Ints, states: PlayerStates, until: int
    ) -> Iterator[tuple[Ints, Exception]]:
        """Plays each chosen match on to its end, its next transition or hand `until`.

        It yields those that compiled code gave up, with the cause. Their records and compiled
        memories are as they were before.
        """
        while len(chosen):
            seating, done = Seating(self.deciders, states), np.zeros(1, np.int64)
            try:
                personal = self._seat(seating, matches, chosen, states)
            except Misfit as error:
                yield chosen, error
                return
            # `after_match` can fail, or be stopped, when the record already says that all is over.
            before, failure = matches.take(chosen) if self.deciders.needs_log else None, None
            try:
                self._run(seating, matches, chosen, personal, until, done)
            except Stopped:
                pass
            except Exception as error:
                if self.deciders.calls_python and isinstance(error, PokerlabError):
                    raise
                failure = error
            finally:
                if before is not None and done[0] < len(chosen):
                    matches[chosen[done[0]]] = before[done[0]]
                seating.store_memories(2 * done[0])
            chosen = chosen[done[0] :]
            if failure:
                yield chosen[:1], failure
                chosen = chosen[1:]

    def play_in_turn(self, matches: Records, states: PlayerStates) -> bool:
        """Plays the matches in order, for a player in seat 0 who keeps its memory between them.

        Nobody may tilt. If compiled code gives up, it changes nothing and returns False.
        """
        played, chosen, done = matches.copy(), np.arange(len(matches)), np.zeros(1, np.int64)
        seating = Seating(self.deciders, states)
        try:
            personal = self._seat(seating, played, chosen, states)
            personal[:, 0] = personal[0, 0]
            self._run(seating, played, chosen, personal, MAX_HANDS, done)
        except Exception:
            return False
        seating.store_memories(1)
        matches[:] = played
        return True

    def _seat(self, seating: Seating, matches: Records, chosen: Ints, states: PlayerStates) -> Ints:
        if not seating.is_personal:
            return _NO_PERSONAL_BLOCKS
        own, now = matches["own_kinds"][chosen], matches["kinds"][chosen]
        personal = seating.seat(states.players_in(matches, chosen), own, now)
        seating.reseed(partial(_seed_at_the_start, matches, chosen))
        return personal

    def _run(
        self,
        seating: Seating,
        matches: Records,
        chosen: Ints,
        personal: Ints,
        until: int,
        done: Ints,
    ) -> None:
        buffer = new_log_buffer(self._most_actions)
        arguments = matches, chosen, seating.shared, personal, buffer, self._terms, until
        while done[0] < len(chosen):
            hands = seating.run(self._best_loop(), *arguments, done)
            if self._tailored:
                self._tailored.hands += hands

    def _best_loop(self) -> PlayMatches:
        if self._tailored and not self._is_tailored and self._tailored.hands >= LONG_RUN_HANDS:
            self._is_tailored = True  # First, so that the other threads play on meanwhile.
            if not isinstance(tailored := self._tailored.compile(), NotCompiled):
                self._loop = tailored
        return self._loop


def _seed_at_the_start(matches: Records, chosen: Ints, place: int) -> int | None:
    """Returns the seed of a player's own generators, unless its match has already begun."""
    match = matches[chosen[place // 2]]
    return None if match["hands"] else derive(int(match["seed"]), place % 2)
