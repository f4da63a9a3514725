"""Plays tables of 2 to 9 for a line-up: compiled where it can, and as Python where it must."""

import logging
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from typing import TypeVar

import numpy as np

from pokerlab.abm.compiling.functions import IS_DISABLED
from pokerlab.abm.engine.comparison import interpreted_code, why_not_compiled
from pokerlab.abm.engine.compiled.seating import Deciders, Reasons
from pokerlab.abm.engine.compiled.tables import CompiledTables, GaveUp, PlayTables
from pokerlab.abm.engine.entrants.lineup import Lineup
from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.engine.interpreted.tables import TableInterpreter
from pokerlab.abm.engine.user_code.notices import notify, notify_of
from pokerlab.abm.engine.user_code.sharing import UsersCode
from pokerlab.abm.engine.user_code.watchdog import watched
from pokerlab.abm.rules.hand import Hand
from pokerlab.abm.rules.marks import is_heads_up
from pokerlab.abm.rules.moods import RUN_OUTS_FOR_A_RULE
from pokerlab.abm.rules.record import NOBODY
from pokerlab.abm.rules.table_records import MOOD_CHANGE, TableTerms
from pokerlab.abm.values.arrays import Ints, Records

# From about this many hands on, a tailored loop repays its compiling.
LONG_RUN_AT_TABLES = 30_000_000

T = TypeVar("T")


class TableReferee:
    """Compiles what `lineup` needs, and plays its tables. Threads may share one.

    Args:
        compile: If false, Python plays all of every hand, with the same results.
        in_python: The functions that must run as Python, with the reasons. Worked out if not given.
        hands: How many will be played, if that is known. It changes only the speed.
    """

    def __init__(
        self,
        lineup: Lineup,
        table_terms: TableTerms,
        compile: bool = True,
        in_python: Reasons | None = None,
        hands: int = 0,
    ) -> None:
        self._compiles = compile and not IS_DISABLED
        if not self._compiles:
            in_python = {kind.function: "" for kind in (lineup.rule, *lineup.kinds)}
        elif in_python is None:
            in_python = interpreted_code([lineup])
        self._made_with = lineup, table_terms, compile, in_python, hands
        if lineup.terms.keeps_chance:
            house = table_terms.house._replace(run_outs=RUN_OUTS_FOR_A_RULE)
            table_terms = table_terms._replace(house=house)
        self.lineup, self.table_terms = lineup, table_terms
        self.deciders, self._users_code = Deciders(lineup, in_python), UsersCode(lineup)
        self._compiled = None
        if self._compiles:
            self._compiled = CompiledTables(self.deciders, table_terms, hands >= LONG_RUN_AT_TABLES)
        notify_of(self.deciders.reasons if self._compiles else {})

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """Addresses mean nothing to a copy or to another process, so each compiles its own."""
        return TableReferee, self._made_with

    @property
    def is_compiled(self) -> bool:
        """Whether every table runs compiled, and so leaves Python free for other threads."""
        return bool(self.deciders.compiles.all())

    @property
    def is_interactive(self) -> bool:
        """Whether some code waits at the terminal, as a debugger does. No worker has one."""
        return self._users_code.is_interactive or IS_DISABLED

    def play(self, tables: Records, seats: Records, states: PlayerStates) -> Records:
        """Plays each table until it has had its hands, or only one player there has chips.

        Returns the changes of mood as `MOOD_CHANGE` records, table by table and in order.
        """
        changes = [np.empty(0, MOOD_CHANGE)]
        if self._compiled and self._all_compile(seats):
            # Python decides where compiled code could not. If it fails too, it knows the line.
            for failed, error in self._compiled.play(tables, seats, states, changes):
                changes.append(self._play_in_python(tables[failed], seats[failed], states))
                changes[-1]["table"] += failed.start
                notify(self.lineup, f"Some tables run interpreted. {why_not_compiled(error)}")
        else:
            changes.append(self._play_in_python(tables, seats, states))
        return np.concatenate(changes)

    def play_in_turns(
        self,
        schedule: Callable[[PlayTables], T],
        tables: Records,
        seats: Records,
        states: PlayerStates,
    ) -> T:
        """Hands `schedule` a quick form of `play` for these players, whom it may move about.

        If compiled code gives up, `schedule` is called again. So it must work on copies of the
        records, and return what it has come to.
        """
        if self._compiled and self._all_compile(seats):
            with suppress(GaveUp):
                return self._compiled.play_in_turns(schedule, tables, seats, states)
        return schedule(partial(self.play, states=states))

    def hands(self, table: Records, seats: Records, states: PlayerStates) -> Iterator[Hand]:
        """Plays one table as plain Python, and gives its hands. `table` is an array of one.

        The records and the memories move along with each hand, so a replay needs copies.
        """
        return TableInterpreter(self.lineup, self.table_terms, table[0], seats[0], states).hands()

    def say_who_is_heads_up(self, seats: int) -> None:
        """Tells the user of each agent that is made for two players, if tables have more."""
        for notice in heads_up_notices(self.lineup, seats):
            logging.getLogger("pokerlab").warning(notice)

    def _all_compile(self, seats: Records) -> bool:
        return bool(self.deciders.compiles[seats["own_kind"][seats["player"] != NOBODY]].all())

    @cached_property
    def _calling_python(self) -> CompiledTables:
        return CompiledTables(self.deciders.in_python, self.table_terms)

    def _play_in_python(self, tables: Records, seats: Records, states: PlayerStates) -> Records:
        before, changes = (tables.copy(), seats.copy()), [np.empty(0, MOOD_CHANGE)]

        def play(
            tables: Records, seats: Records, states: PlayerStates, found: list[Records]
        ) -> Ints:
            if not self._compiles:
                found += self._interpret(tables, seats, states)
            else:
                for _, error in self._calling_python.play(tables, seats, states, found):
                    raise error
            return np.array(tables["checksum"])

        self._users_code.play_unshared(
            lambda: play(tables, seats, states, changes),
            lambda: play(before[0].copy(), before[1].copy(), states.afresh(), []),
        )
        return np.concatenate(changes)

    def _interpret(
        self, tables: Records, seats: Records, states: PlayerStates
    ) -> Iterator[Records]:
        terms = self.lineup, self.table_terms
        with watched(self.is_interactive) as watch:
            for index in range(len(tables)):
                interpreter = TableInterpreter(*terms, tables[index], seats[index], states, watch)
                for _ in interpreter.hands():
                    pass
                yield np.array([(index, *change) for change in interpreter.changes], MOOD_CHANGE)


def heads_up_notices(lineup: Lineup, seats: int) -> list[str]:
    """Returns a sentence for each agent that is made for two players, if tables have more."""
    return [
        f"{kind.label} is made for two players. At a table of {seats} it plays legally, but its "
        "theory does not hold."
        for kind in lineup.kinds
        if seats > 2 and is_heads_up(kind.function)
    ]
