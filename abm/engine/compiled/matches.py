"""A line-up's compiled code, and the matches that it plays."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import TypeVar

import numpy as np

from pokerlab.abm.compiling.functions import NotCompiled
from pokerlab.abm.compiling.inspection import is_built_in
from pokerlab.abm.compiling.memory import Misfit
from pokerlab.abm.compiling.stopping import Stopped, stoppably
from pokerlab.abm.engine.compiled.blocks import Blocks
from pokerlab.abm.engine.compiled.deciders import Code, compile_decider
from pokerlab.abm.engine.compiled.log import new_log_buffer
from pokerlab.abm.engine.compiled.loops import PlayMatches, engine_for
from pokerlab.abm.engine.entrants.lineup import Lineup
from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.engine.user_code.cancelling import checkpoint
from pokerlab.abm.rules.marks import Agent
from pokerlab.abm.rules.match import MAX_HANDS
from pokerlab.abm.values.arrays import Ints, Records

# Line-ups that have played this many hands in one process get a tailored engine.
LONG_RUN_HANDS = 200_000_000

Reasons = dict[Agent, str]  # why each of some strategies, rules or games runs as Python

T = TypeVar("T")

_NOBODYS = np.empty((0, 2, 2), np.int64)
_NO_KIND = -2  # The tilt rule's place among the kinds is -1.


class CompiledMatches:
    """Compiles all of a line-up's code but that in `interpreted_code`. Threads may share one.

    It takes the tailored engine if that is at hand, or `is_worth_tailoring`.
    """

    def __init__(
        self, lineup: Lineup, is_worth_tailoring: bool, interpreted_code: Mapping[Agent, str]
    ) -> None:
        self.lineup, self.reasons = lineup, dict(interpreted_code)
        terms, game = lineup.terms, type(lineup.game)
        self._terms = terms._replace(
            blinds=np.array(terms.blinds, np.int64),
            is_random=np.array(terms.is_random),
            can_tilt=np.array(terms.can_tilt),
            mood_kinds=np.array(terms.mood_kinds, np.int64),
        )
        deciders = [lineup.rule, *lineup.kinds]
        codes = [
            self._noted(k.function, None if k.function in interpreted_code else compile_decider(k))
            for k in deciders
        ]
        strategies: list[Code] = list(dict.fromkeys(filter(None, codes[1:])))
        strategies.sort(key=lambda code: code.name)  # So that any order shares one engine.
        self._keeps_log = keeps_log = any(code.memory for code in strategies) or not is_built_in(
            lineup.rule.agent
        )
        self._engine: PlayMatches | None = None
        if codes[0] and strategies and game.play_hand not in interpreted_code:
            self._tailored = engine_for(game, self._terms, keeps_log, [codes[0], *strategies])
            self._is_tailored = is_worth_tailoring or self._tailored.is_at_hand
            engine = (
                self._tailored if self._is_tailored else engine_for(game, self._terms, keeps_log)
            )
            self._engine = self._noted(game.play_hand, engine.compile())
            self._may_hang = not all(map(is_built_in, self._tailored.sources))

        # The tilt rule's, and then each kind's. They are kept here: the engine has only addresses.
        self.blocks = [
            code and Blocks(kind, code, strategies.index(code) if kind.game else 0)
            for kind, code in zip(deciders, codes, strict=True)
        ]
        addresses = [each.shared.ctypes.data if each else 0 for each in self.blocks]
        self._shared = np.array(addresses, np.int64)
        self._personal = [(n - 1, b) for n, b in enumerate(self.blocks) if b and b.is_personal]
        self.serves = np.array(  # each kind that a player may start as
            [
                bool(self._engine) and all(codes[1 + kind] for kind in lineup.kinds_of(own))
                for own in range(len(lineup.kinds))
            ]
        )

    @property
    def bytes_a_player(self) -> int:
        return sum(blocks.shared.nbytes for _, blocks in self._personal)

    def play(
        self, matches: Records, chosen: Ints, states: PlayerStates, until: int
    ) -> Iterator[tuple[Ints, Exception]]:
        """Plays each on to its end, its next transition or `until`.

        It gives those that compiled code could not play, untouched, with what stopped it.
        """
        while len(chosen):
            done, failed = np.zeros(1, np.int64), 0
            try:
                self._play_some(matches, chosen, states, until, done)
            except Stopped:
                pass
            except _Failed as failure:
                failed = len(chosen) if isinstance(failure.args[0], Misfit) else 1
                cause = failure.args[0]
            if failed:
                yield chosen[done[0] :][:failed], cause
            chosen = chosen[done[0] + failed :]

    def play_in_turn(self, matches: Records, states: PlayerStates) -> bool:
        """Plays them in order, with one player in seat 0 who takes its memory from each to the
        next. Nobody may tilt. If compiled code cannot play them all, nothing changes."""
        played, chosen, done = matches.copy(), np.arange(len(matches)), np.zeros(1, np.int64)
        try:
            personal, held = self._personal_blocks(played, chosen, states)
            personal[:, 0] = personal[0, 0]
            self._run(played, chosen, personal, MAX_HANDS, done)
        except Exception:
            return False
        for blocks, players, _, rows in held:
            first = np.flatnonzero(players == matches["players"][0, 0])[:1]
            blocks.keep(players[first], rows[first], states)
        matches[:] = played
        return True

    def _play_some(
        self, matches: Records, chosen: Ints, states: PlayerStates, until: int, done: Ints
    ) -> None:
        try:
            personal, held = self._personal_blocks(matches, chosen, states)
        except Misfit as error:
            raise _Failed(error) from None
        # `after_match` can fail, or be stopped, when the record already says that all is over.
        before = matches.take(chosen) if self._keeps_log else None
        try:
            self._run(matches, chosen, personal, until, done)
        except Stopped:
            raise
        except Exception as error:
            raise _Failed(error) from None
        finally:
            if before is not None and done[0] < len(chosen):
                matches[chosen[done[0]]] = before[done[0]]
            for blocks, players, places, rows in held:
                blocks.keep(players[places < done[0]], rows[places < done[0]], states)

    def _run(self, matches: Records, chosen: Ints, personal: Ints, until: int, done: Ints) -> None:
        arguments = (
            matches,
            chosen,
            self._shared,
            personal,
            new_log_buffer(),
            self._terms,
            until,
            done,
        )
        while done[0] < len(chosen):
            checkpoint()
            call = partial(self._best_engine(), *arguments)
            hands = stoppably(call, checkpoint) if self._may_hang else call()
            self._tailored.hands += hands

    def _personal_blocks(
        self, matches: Records, chosen: Ints, states: PlayerStates
    ) -> tuple[Ints, list[tuple[Blocks, Ints, Ints, Ints]]]:
        """For each chosen match and seat, the address of the rule's block, of the block of the
        kind in play, and of those of its other kinds. And for each kind: its players, the places
        of their matches, and their blocks."""
        if not self._personal:
            return _NOBODYS, []
        players, terms = states.players_in(matches, chosen), self._terms
        own, now = matches["own_kinds"][chosen], matches["kinds"][chosen]
        can_tilt = np.asarray(terms.can_tilt)[own]
        others = [np.where(can_tilt & (own != k), k, _NO_KIND) for k in self.lineup.tilt_kinds]
        waiting = [np.where(kind != now, kind, _NO_KIND) for kind in (own, *others) if others]
        kinds = np.stack([np.where(can_tilt, -1, _NO_KIND), now, *waiting], axis=-1)
        addresses = np.zeros(kinds.shape, np.int64)
        addresses[..., 0], addresses[..., 1] = self._shared[0], self._shared[1 + now]
        held: list[tuple[Blocks, Ints, Ints, Ints]] = []
        for index, blocks in self._personal:
            needed = kinds if blocks.kind.remembers else kinds[..., :2]
            places, seats, roles = np.nonzero(needed == index)
            if len(places):
                rows = np.ascontiguousarray(blocks.of(players[places, seats], states))
                offsets = rows[0].nbytes * np.arange(len(rows))
                addresses[places, seats, roles] = rows.ctypes.data + offsets
                held.append((blocks, players[places, seats], places, rows))
        return addresses, held

    def _best_engine(self) -> PlayMatches:
        if not self._is_tailored and self._tailored.hands >= LONG_RUN_HANDS:
            self._is_tailored = True  # First, so that the other threads play on meanwhile.
            if not isinstance(tailored := self._tailored.compile(), NotCompiled):
                self._engine = tailored
        assert self._engine
        return self._engine

    def _noted(self, source: Agent, compiled: T | NotCompiled) -> T | None:
        if isinstance(compiled, NotCompiled):
            self.reasons[source] = compiled.reason
            return None
        return compiled


class _Failed(Exception):
    """Holds what compiled code raised, which is no error of the call's own."""
