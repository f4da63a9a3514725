"""Gives any compiled loop the blocks of some players, runs it, and stores what they remember.

seating = Seating(Deciders(lineup).serving(own_kinds), states)
addresses = seating.seat(players, own_kinds, kinds)
seating.run(loop, addresses, ...)
seating.store_memories()
"""

from collections.abc import Callable, Mapping
from functools import cached_property, partial
from typing import TypeVar

import numpy as np

from pokerlab.abm.compiling.by_game import playing
from pokerlab.abm.compiling.functions import NotCompiled
from pokerlab.abm.compiling.inspection import is_built_in
from pokerlab.abm.compiling.shared_state import survey_of
from pokerlab.abm.compiling.stopping import stoppably
from pokerlab.abm.engine.compiled.blocks import Blocks
from pokerlab.abm.engine.compiled.deciders import Code, compile_decider
from pokerlab.abm.engine.compiled.python_blocks import PythonBlocks
from pokerlab.abm.engine.entrants.lineup import Lineup
from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.engine.user_code.cancelling import checkpoint
from pokerlab.abm.engine.user_code.watchdog import Watch, watched
from pokerlab.abm.rules.marks import Agent
from pokerlab.abm.rules.match import Terms
from pokerlab.abm.values.arrays import Ints

Reasons = dict[Agent, str]  # why each of some strategies, rules or games runs as Python

T = TypeVar("T")

_NO_KIND = -2  # The tilt rule's place among the kinds is -1.
_BYTES_A_PYTHON_PLAYER = 4096  # a guess, which only sets how many are made at once


class Deciders:
    """A line-up's tilt rule and strategies, compiled where they can be. Threads may share one.

    Args:
        interpreted_code: What must not be compiled, with the reasons.
        calls_python: Whether the code that is not compiled gets blocks too, which call Python.
    """

    def __init__(
        self,
        lineup: Lineup,
        interpreted_code: Mapping[Agent, str] | None = None,
        calls_python: bool = False,
    ) -> None:
        self.lineup, self.calls_python = lineup, calls_python
        self.reasons: Reasons = dict(interpreted_code or {})
        self.kinds = [lineup.rule, *lineup.kinds]  # `codes` and `blocks` are in this order too
        self.codes: list[Code | None] = []
        for kind in self.kinds:
            code = None if kind.function in (interpreted_code or ()) else compile_decider(kind)
            if isinstance(code, NotCompiled):
                self.reasons[kind.function] = code.reason
            self.codes.append(code if isinstance(code, Code) else None)
        # They are sorted, so that line-ups in any order share one tailored loop.
        self.strategies = sorted(dict.fromkeys(filter(None, self.codes[1:])), key=lambda c: c.name)
        self.blocks = [
            code and Blocks(kind, code, self.strategies.index(code) if kind.game else 0)
            for kind, code in zip(self.kinds, self.codes, strict=True)
        ]
        self.compiles = np.array(  # for each kind that a player may start as
            [
                all(self.codes[1 + kind] for kind in (-1, *lineup.kinds_of(own)))
                for own in range(len(lineup.kinds))
            ]
        )
        sources = [type(lineup.game), *(code.function for code in self.codes if code)]
        self.has_users_machine_code = not all(map(is_built_in, sources))

    @cached_property
    def in_python(self) -> "Deciders":
        """The same deciders with all users' code in Python, and only the built-in ones compiled.

        A user's compiled code may give up, and have its play repeated. That cannot be done beside
        a Python player, who would have seen the hands already.
        """
        users = {kind.function: "" for kind in self.kinds if not is_built_in(kind.function)}
        return Deciders(self.lineup, users | self.reasons, calls_python=True)

    def serving(self, own_kinds: Ints) -> "Deciders":
        """Returns the fastest deciders with which players of these kinds can play together."""
        return self if self.compiles[own_kinds].all() else self.in_python

    @cached_property
    def terms(self) -> Terms:
        """The line-up's terms, with arrays for its lists, as a compiled loop takes them."""
        terms = self.lineup.terms
        return terms._replace(
            blinds=np.array(terms.blinds, np.int64),
            is_random=np.array(terms.is_random),
            can_tilt=np.array(terms.can_tilt),
            mood_kinds=np.array(terms.mood_kinds, np.int64),
        )

    @cached_property
    def needs_log(self) -> bool:
        """Whether each hand has to be written down, for a player's memory or a user's tilt rule."""
        pairs = zip(self.kinds, self.codes, strict=True)
        remembers = any(kind.remembers for kind, code in pairs if code or self.calls_python)
        return remembers or not is_built_in(self.lineup.rule.agent)

    @cached_property
    def is_interactive(self) -> bool:
        """Whether some of this code waits at the terminal, as a debugger does."""
        return any(survey_of(kind.function, {}).is_interactive for kind in self.kinds)

    @property
    def bytes_a_player(self) -> int:
        return sum(
            blocks.shared.nbytes if blocks else _BYTES_A_PYTHON_PLAYER
            for kind, blocks in zip(self.kinds, self.blocks, strict=True)
            if kind.traits or kind.remembers
        )


class Seating:
    """Holds the blocks of the players in `states`, while a compiled loop has their addresses.

    `shared` has the address of the tilt rule's block, and then of each kind's. Those serve for all
    players, unless it `is_personal`: then `seat` gives each player's own.
    """

    def __init__(
        self, deciders: Deciders, states: PlayerStates, watch: Watch | None = None
    ) -> None:
        """Makes the shared blocks. Seatings whose blocks meet in one `run` must share a `watch`."""
        self._deciders, self._states, self._watch = deciders, states, watch or Watch()
        self._blocks = [
            blocks or (PythonBlocks(kind, self._watch) if deciders.calls_python else None)
            for kind, blocks in zip(deciders.kinds, deciders.blocks, strict=True)
        ]
        addresses = [each.shared.ctypes.data if each else 0 for each in self._blocks]
        self.shared = np.array(addresses, np.int64)
        self.is_personal = any(each.is_personal for each in self._blocks if each)
        # Each has a kind's blocks, their players, and where in `seat`'s arrays those were.
        self._seated: list[tuple[Blocks | PythonBlocks, Ints, Ints, Ints]] = []

    def seat(self, players: Ints, own_kinds: Ints, kinds: Ints) -> Ints:
        """Returns the addresses of each player's blocks, along a new last axis.

        The first is the tilt rule's, and the second that of the kind in play. Each other kind that
        the player can be follows, with 0 if it has no memory.

        The three arrays have one shape, and `kinds` are what the players are now. It raises
        `Misfit` if a memory is no longer as it was compiled. `Deciders.in_python` can then play
        instead.
        """
        own, now = own_kinds.ravel(), kinds.ravel()
        rule, others = self._tilting(own)
        waiting = [np.where(kind != now, kind, _NO_KIND) for kind in (own, *others) if others]
        addresses = self._addresses(players.ravel(), np.stack([rule, now, *waiting], -1), asked=2)
        return addresses.reshape(*players.shape, addresses.shape[1])

    def seat_for_all_moods(self, players: Ints, own_kinds: Ints) -> Ints:
        """Returns addresses as `seat` does, but for a loop that goes on after a transition.

        Each player's row has the tilt rule's block, its own kind's, and that of each of the
        line-up's `tilt_kinds` or 0.
        """
        rule, others = self._tilting(own_kinds)
        return self._addresses(players, np.stack([rule, own_kinds, *others], -1), 2 + len(others))

    def _tilting(self, own: Ints) -> tuple[Ints, list[Ints]]:
        """Returns each player's tilt rule and the kinds that it can tilt into, or `_NO_KIND`."""
        lineup = self._deciders.lineup
        can_tilt = np.asarray(lineup.terms.can_tilt)[own]
        others: list[Ints] = [
            np.where(can_tilt & (own != k), k, _NO_KIND) for k in lineup.tilt_kinds
        ]
        return np.where(can_tilt, -1, _NO_KIND), others

    def _addresses(self, players: Ints, wanted: Ints, asked: int) -> Ints:
        """Returns the address of each `wanted` block.

        Only the first `asked` of a row decide anything. The others just learn how hands ended.
        """
        addresses, strategies = np.zeros(wanted.shape, np.int64), wanted[:, 1:asked]
        addresses[:, 0] = self.shared[0]
        addresses[:, 1:asked] = self.shared[1 + strategies] * (strategies != _NO_KIND)
        for kind, blocks in enumerate(self._blocks, -1):
            if not (blocks and blocks.is_personal):
                continue
            seats, roles = np.nonzero(wanted[:, : None if blocks.kind.remembers else asked] == kind)
            if len(seats):
                rows = np.ascontiguousarray(blocks.of(players[seats], self._states))
                addresses[seats, roles] = rows.ctypes.data + rows[0].nbytes * np.arange(len(rows))
                self._seated.append((blocks, rows, players[seats], seats))
        return addresses

    def reseed(self, seed_of: Callable[[int], int | None]) -> None:
        """Seeds `self.random` and `self.rng` of the `Player`s who run as Python.

        `seed_of` takes a place in the flattened arrays of `seat`, and gives a seed, or None to let
        that player's generators go on.
        """
        for blocks, _, players, seats in self._seated:
            if isinstance(blocks, PythonBlocks) and blocks.kind.remembers:
                for player, seat in zip(players.tolist(), seats.tolist(), strict=True):
                    if (seed := seed_of(seat)) is not None:
                        self._states.of(player, blocks.kind)._reseed(seed)

    def run(self, loop: Callable[..., T], *arguments: object) -> T:
        """Calls a compiled loop so that Ctrl-C, cancelling and the limit on a decision all work.

        A Python player's fault is raised as an `AgentError`, and must not be played again. Any
        other `Exception` is compiled code giving up. After `Stopped` it can simply try again.
        """
        checkpoint()
        call, deciders = partial(loop, *arguments), self._deciders
        if deciders.calls_python:
            with playing(deciders.lineup.game), watched(deciders.is_interactive, self._watch):
                return call()
        return stoppably(call, checkpoint) if deciders.has_users_machine_code else call()

    def store_memories(self, count: int | None = None) -> None:
        """Stores what the compiled players have come to remember: all, or the first `count`."""
        for blocks, rows, players, seats in self._seated:
            chosen = slice(None) if count is None else seats < count
            blocks.store_memories(players[chosen], rows[chosen], self._states)
