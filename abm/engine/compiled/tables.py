"""Plays an array of tables of 2 to 9 in the compiled loop."""

from collections.abc import Callable, Iterator
from typing import TypeVar

import numba
import numpy as np

from pokerlab.abm.compiling.functions import NotCompiled
from pokerlab.abm.compiling.memory import Misfit
from pokerlab.abm.compiling.stopping import Stopped
from pokerlab.abm.engine.compiled.seating import Deciders, Seating
from pokerlab.abm.engine.compiled.table_loop import CHANGES, TABLES_DONE, new_scratch, table_loop
from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.rules.record import NOBODY
from pokerlab.abm.rules.table_records import MOOD_CHANGE, TableTerms, own_seed
from pokerlab.abm.values.arrays import Ints, Records
from pokerlab.abm.values.errors import PokerlabError

_CHANGES_A_CALL = 4096

T = TypeVar("T")
PlayTables = Callable[[Records, Records], Records]  # from tables and seats to the changes of mood


class GaveUp(Exception):
    """Compiled code could not go on, and has changed no memory."""


class CompiledTables:
    """Plays the tables of players who have blocks among `deciders`. Threads may share one.

    It takes the tailored loop if that needs no compiling, or `is_worth_tailoring`.
    """

    def __init__(
        self, deciders: Deciders, table_terms: TableTerms, is_worth_tailoring: bool = False
    ) -> None:
        self._deciders, self._table_terms = deciders, table_terms
        lineup = deciders.lineup
        self._terms = deciders.terms
        loop = table_loop(game := type(lineup.game), terms_type := numba.typeof(self._terms))
        if deciders.compiles.all() and not deciders.calls_python:
            tailored = table_loop(game, terms_type, tuple(deciders.strategies))
            loop = tailored if is_worth_tailoring or tailored.is_ready else loop
        compiled = loop.compile()
        assert not isinstance(compiled, NotCompiled), compiled
        self._loop = compiled
        self._is_told = any(kind.remembers for kind in lineup.kinds)

    def play(
        self, tables: Records, seats: Records, states: PlayerStates, changes: list[Records]
    ) -> Iterator[tuple[slice, Exception]]:
        """Plays each table to its `until`, and adds the changes of mood to `changes`.

        It yields the tables that compiled code gave up, with the cause. Their records and compiled
        memories are as they were before.
        """
        first, may_give_up = 0, self._deciders.has_users_machine_code
        while first < len(tables):
            seating, left = Seating(self._deciders, states), slice(first, None)
            try:
                blocks = self._seat(seating, tables[left], seats[left])
            except Misfit as error:
                yield left, error
                return
            before = (tables[left].copy(), seats[left].copy()) if may_give_up else None
            done, found, failure = self._run(seating, tables[left], seats[left], blocks)
            seating.store_memories(int(np.count_nonzero(seats["player"][left][:done] != NOBODY)))
            found = found[found["table"] < done]
            found["table"] += first
            changes.append(found)
            first += done
            if failure and not before:
                raise failure
            if failure and before:
                tables[first], seats[first] = before[0][done], before[1][done]
                if not isinstance(failure, Stopped):
                    yield slice(first, first + 1), failure
                    first += 1

    def play_in_turns(
        self,
        schedule: Callable[[PlayTables], T],
        tables: Records,
        seats: Records,
        states: PlayerStates,
    ) -> T:
        """Makes these players' blocks once, for all the calls of `schedule`. Raises `GaveUp`."""
        seating, is_taken = Seating(self._deciders, states), seats["player"] != NOBODY
        try:
            seated = self._seat(seating, tables, seats)
        except Misfit as error:
            raise GaveUp from error
        # An empty seat, which is NOBODY's, takes the last row.
        by_player = np.zeros((seats["player"].max() + 2, seated.shape[-1]), np.int64)
        by_player[seats["player"][is_taken]] = seated[is_taken]

        def play(tables: Records, seats: Records) -> Records:
            _, found, failure = self._run(
                seating, tables, seats, by_player.take(seats["player"], 0)
            )
            if failure and self._deciders.has_users_machine_code:
                raise GaveUp from failure
            if failure:
                raise failure
            return found

        result = schedule(play)
        seating.store_memories()
        return result

    def _seat(self, seating: Seating, tables: Records, seats: Records) -> Ints:
        """Returns for each seat the tilt rule's block, and the block that plays in each mood."""
        is_taken = seats["player"] != NOBODY
        own = seating.seat_for_all_moods(seats["player"][is_taken], seats["own_kind"][is_taken])
        own[:, 2:] = np.where(own[:, 2:], own[:, 2:], own[:, 1:2])
        lineup, into = self._deciders.lineup, self._deciders.lineup.tilt_kinds
        by_mood = [2 + into.index(kind) if kind in into else 1 for kind in lineup.terms.mood_kinds]
        blocks = np.zeros((*seats.shape, 1 + len(by_mood)), np.int64)
        blocks[is_taken] = own[:, [0, *by_mood]]
        rows, places = np.nonzero(is_taken)

        def seed_at_the_start(taken: int) -> int | None:
            table = tables[rows[taken]]
            return None if table["hands"] else own_seed(int(table["play_seed"]), int(places[taken]))

        seating.reseed(seed_at_the_start)
        return blocks

    def _run(
        self, seating: Seating, tables: Records, seats: Records, blocks: Ints
    ) -> tuple[int, Records, Exception | None]:
        """Returns how many tables are done, the changes of mood, and what stopped the others."""
        terms = (
            self._terms,
            self._table_terms,
            self._is_told,
            bool(self._deciders.lineup.setup.tilt),
        )
        at, room = np.zeros(2, np.int64), np.empty(_CHANGES_A_CALL, MOOD_CHANGE)
        arguments, found, failure = (
            (tables, seats, blocks, *terms, *new_scratch(), room, at),
            [],
            None,
        )
        while at[TABLES_DONE] < len(tables) and not failure:
            at[CHANGES] = 0
            try:
                seating.run(self._loop, *arguments)
            except PokerlabError:
                raise
            except Exception as error:
                failure = error
            found.append(room[: at[CHANGES]].copy())
        return int(at[TABLES_DONE]), np.concatenate(found), failure
