"""The blocks of a kind that runs as Python, through which a compiled loop calls it."""

from copy import deepcopy
from typing import TYPE_CHECKING, Any

import numpy as np

from pokerlab.abm.compiling import calls
from pokerlab.abm.compiling.callbacks import FIRST_CALLBACK, PLAYER, Callback, caller_of
from pokerlab.abm.compiling.stream import Stream
from pokerlab.abm.engine.entrants.player_objects import memory_of, replace_memory
from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.engine.user_code.answers import ask, legality
from pokerlab.abm.engine.user_code.cancelling import Cancelled
from pokerlab.abm.engine.user_code.telling import tell
from pokerlab.abm.engine.user_code.watchdog import NO_TURN, Watch
from pokerlab.abm.kinds.kind import Kind
from pokerlab.abm.rules.hand import SeenHand, SeenMatch
from pokerlab.abm.rules.moods import Standing
from pokerlab.abm.values.arrays import Ints

if TYPE_CHECKING:
    from pokerlab.abm.rules.player import Player

_NEWS = {calls.AFTER_HAND: ("after_hand", SeenHand), calls.AFTER_MATCH: ("after_match", SeenMatch)}


class PythonBlocks:
    """Makes blocks that call one kind's Python code, and tell `watch` while it runs.

    A block holds only the addresses of Python's objects, so this must live as long as it is used.
    """

    def __init__(self, kind: Kind, watch: Watch) -> None:
        self.kind, self._watch = kind, watch
        self.is_personal = bool(kind.traits) or kind.remembers
        self._in_use: list[object] = []
        self._frozen: dict[int, dict[str, Any]] = {}  # each player's first memory, by its `id`
        self.shared = np.zeros(PLAYER + 1, np.int64)
        seen = kind.game.spot if kind.game else Standing
        self._connect(calls.DECIDE, seen, self._asking(seen))
        for method, (name, news) in _NEWS.items() if kind.remembers else ():
            self._connect(method, news, self._telling(name, news))
        if not self.is_personal:
            self.shared[PLAYER] = id(kind.strategy)

    def of(self, players: Ints, states: PlayerStates) -> Ints:
        """Returns a row with a block for each of these players."""
        kind, numbers = self.kind, players.tolist()
        made: list[Any]
        if kind.remembers:
            made = [states.of(number, kind) for number in numbers]
        else:
            traits = {name: each.tolist() for name, each in states.traits(kind, players).items()}
            drawn = ({name: traits[name][n] for name in traits} for n in range(len(numbers)))
            made = [kind.having(each).strategy for each in drawn]
        if kind.is_frozen:
            self._frozen |= {id(player): deepcopy(memory_of(player)) for player in made}
        self._in_use += made
        blocks = np.tile(self.shared, (len(made), 1))
        blocks[:, PLAYER] = list(map(id, made))
        return blocks

    def store_memories(self, players: Ints, blocks: Ints, states: PlayerStates) -> None:
        """Does nothing, since the players themselves have been changed in play."""

    def _connect(self, method: int, seen: type, callback: Callback) -> None:
        self._in_use.append(callback)
        self.shared[method] = calls.address_of(caller_of(method, seen))
        self.shared[FIRST_CALLBACK + method] = id(callback)

    def _asking(self, seen: Any) -> Callback:
        kind, watch, rng, new = self.kind, self._watch, Stream(0), tuple.__new__
        label, remembers = kind.label, kind.remembers
        is_legal = legality(kind.game_class or kind.agent)

        def decide(player: Any, fields: Any, state0: int, state1: int) -> tuple[int, int, int]:
            if watch.is_cancelled:
                raise Cancelled
            rng.state0, rng.state1 = state0, state1
            watch.turn = [label]
            act = player.act if remembers else player
            answer = ask(kind, act, new(seen, fields), rng, is_legal)
            watch.turn = NO_TURN
            return answer, rng.state0, rng.state1

        return decide

    def _telling(self, name: str, news: Any) -> Callback:
        watch, label, frozen, new = self._watch, self.kind.label, self._frozen, tuple.__new__

        def inform(player: "Player", fields: Any, state0: int, state1: int) -> tuple[int, int, int]:
            watch.turn = [label]
            tell(label, getattr(player, name), new(news, fields))
            watch.turn = NO_TURN
            return 0, state0, state1

        def forget(player: "Player", fields: Any, state0: int, state1: int) -> tuple[int, int, int]:
            replace_memory(player, deepcopy(frozen[id(player)]))
            return 0, state0, state1

        return forget if self.kind.is_frozen else inform
