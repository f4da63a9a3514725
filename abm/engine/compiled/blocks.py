"""Makes a compiled kind's blocks, which hold its code's address, parameters and memory."""

import inspect
import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any, NoReturn

import numpy as np

from pokerlab.abm.compiling import calls
from pokerlab.abm.compiling.functions import NotCompiled
from pokerlab.abm.compiling.memory import Misfit
from pokerlab.abm.compiling.shared_state import survey_of
from pokerlab.abm.engine.compiled.deciders import Code
from pokerlab.abm.engine.entrants.player_objects import prototype_of
from pokerlab.abm.engine.entrants.player_states import PlayerStates, Traits
from pokerlab.abm.kinds.kind import Kind
from pokerlab.abm.values.arrays import Ints


class Blocks:
    """Makes the blocks of one compiled kind.

    The block `shared` serves all its players, unless it `is_personal`: then they have traits or a
    memory, and `of` gives each its own. `place` is the kind's among a tailored loop's strategies.
    """

    def __init__(self, kind: Kind, code: Code, place: int) -> None:
        self.kind, self.code = kind, code
        self.is_personal = bool(kind.traits) or kind.remembers
        self._head = np.zeros(len(calls.HEAD), np.int64)
        for index, dispatcher in enumerate(code.dispatchers):
            self._head[index] = calls.address_of(dispatcher) if dispatcher else 0
        self._head[calls.PLACE] = place
        self._words = self._words_of(kind.example)
        self.shared = np.concatenate([self._head, self._words])

    def of(self, players: Ints, states: PlayerStates) -> Ints:
        """Returns a row with a block for each player. Raises `Misfit` if a memory does not fit."""
        if (layout := self.code.memory) is None:
            parts = [self._at_start(states.traits(self.kind, players), len(players))]
        else:
            for player in players.tolist() if self._starts_different else ():
                states.of(player, self.kind)
            records, is_known = states.packed_memories(self.kind, layout, players)
            words, new = records.view(np.int64).reshape(len(players), -1), players[~is_known]
            if len(new):
                words[~is_known] = self._at_start(states.traits(self.kind, new), len(new))
            parts = [words] * (2 if self.kind.is_frozen else 1)
        return np.hstack([np.broadcast_to(self._head, (len(players), len(self._head))), *parts])

    def store_memories(self, players: Ints, blocks: Ints, states: PlayerStates) -> None:
        """Stores in `states` the memories that these players' blocks now hold."""
        if self.code.memory and len(players) and not self.kind.is_frozen:
            records = blocks[:, len(self._head) :].copy().view(self.code.memory.dtype)[:, 0]
            states.store_packed(self.kind, self.code.memory, players, records)

    def _at_start(self, traits: Traits, count: int) -> Ints:
        if self._places is not None:
            words = np.tile(self._words, (count, 1))
            for name, places in self._places.items():
                words[:, places] = traits[name].view(np.int64)[:, None]
            return words
        # Python works out each different player.
        table = np.column_stack(list(traits.values()))
        _, firsts, copies = np.unique(table, return_index=True, return_inverse=True, axis=0)
        kinds = (
            self.kind.having({k: v[first].item() for k, v in traits.items()}) for first in firsts
        )
        rows = list(map(self._words_of, kinds))
        width = max(map(len, rows))
        return np.array([np.pad(row, (0, width - len(row))) for row in rows])[copies.ravel()]

    def _words_of(self, kind: Kind, seed: int = 0) -> Ints:
        if self.code.memory is None:
            return calls.words_of(list(kind.arguments.values()))
        player = prototype_of(kind, seed)
        if isinstance(player, NotCompiled):
            raise Misfit(player.reason)
        return self.code.memory.pack([player]).view(np.int64)

    @cached_property
    def _starts_different(self) -> bool:
        """Whether `__init__` draws, or looks at who the player is. If not, it runs only once."""
        player = prototype_of(self.kind.example)
        has_drawn = any(vars(player).get(name) for name in ("_random", "_rng"))
        return has_drawn or "unique_id" in survey_of(self.kind.agent, {}).attributes

    @cached_property
    def _places(self) -> dict[str, Ints] | None:
        """The places in a block that hold each trait, or None if one affects other words too."""
        kind, found = self.kind, dict[str, Ints]()
        if kind.traits and not _only_copies(kind):
            return None
        for name, trait in kind.traits.items():
            usual = trait.typical
            other = usual + 1 if trait.is_whole else math.nextafter(usual, 0 if usual else 1)
            try:
                words = self._words_of(kind.example.having({name: type(usual)(other)}))
            except Exception:
                return None
            found[name] = np.flatnonzero(words != self._words)
            if (words[found[name]] != np.array(other).view(np.int64)).any():
                return None
        return found


class _UnreadableTrait:
    """Takes a trait's place, and raises if code does more with it than store it or pass it on."""

    def _refuse(self, *others: object) -> NoReturn:
        raise TypeError("the trait is looked at")

    __bool__ = __eq__ = __ne__ = __hash__ = __repr__ = __format__ = _refuse


def _only_copies(kind: Kind) -> bool:
    """Whether `__init__`, or an agent's preparation, does no more than store the traits."""
    sealed: Mapping[str, Any] = {name: _UnreadableTrait() for name in kind.traits}
    if kind.remembers:
        return not isinstance(prototype_of(kind.having(sealed)), NotCompiled)
    try:
        if kind.function is not kind.agent:
            list(inspect.unwrap(kind.agent)(kind.game, **kind.having(sealed).parameters))
    except Exception:
        return False
    return True
