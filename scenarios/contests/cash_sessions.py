"""Cuts a cash game between a few agents into independent sessions, and plays those.

In duplicate poker a session has a table for each agent. All its tables get the same cards, and the
agents sit one seat further on at each. Every table has fresh players, so nobody can remember cards.
"""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pokerlab.abm.engine import PlayerStates, TableReferee, derive
from pokerlab.abm.rules.hand import Hand
from pokerlab.abm.rules.table_records import COUNTED, open_tables
from pokerlab.abm.values.arrays import Floats, Records

_PLAY, _ORDER = 1, 100  # The parts of a session's seed begin at these. Part 0 deals the cards.


class PlayedSessions(NamedTuple):
    """What some sessions came to."""

    totals: dict[
        str, Floats
    ]  # each of `COUNTED`, with a row for a session and a column for an agent
    tables: Records
    began: float
    ended: float


@dataclass(frozen=True)
class CashSessions:
    """The agents are the entrants of the referee's line-up, and `hands` counts all the tables'."""

    referee: TableReferee
    seed: int
    hands: int
    longest: int  # the most hands that one table plays
    is_duplicate: bool

    @property
    def seats(self) -> int:
        return len(self.referee.lineup.entrants)

    @property
    def tables_each(self) -> int:
        return self.seats if self.is_duplicate else 1

    def __len__(self) -> int:
        return -(-self.hands // (self.tables_each * self.longest))

    def __call__(self, sessions: range) -> PlayedSessions:
        began = time.time()
        tables, seats, states = self.open(sessions)
        self.referee.play(tables, seats, states)
        by_agent = np.take_along_axis(seats, np.argsort(seats["id"], axis=1), axis=1)
        shape = len(sessions), self.tables_each, self.seats
        totals = {name: by_agent[name].reshape(shape).sum(axis=1) for name in COUNTED}
        return PlayedSessions(totals, tables, began, time.time())

    def replay(self) -> Iterator[tuple[int, Hand]]:
        """Plays every hand again as plain Python, and gives each with its table's number."""
        for session in range(len(self)):
            tables, seats, states = self.open(range(session, session + 1))
            for table in range(len(tables)):
                one = slice(table, table + 1)
                for hand in self.referee.hands(tables[one], seats[one], states):
                    yield session * self.tables_each + table + 1, hand

    def open(self, sessions: range) -> tuple[Records, Records, PlayerStates]:
        """Returns the tables of these sessions before their first hands, with fresh players."""
        size, each, lineup = self.seats, self.tables_each, self.referee.lineup
        seeds = [derive(self.seed, session) for session in sessions]
        tables, seats = open_tables(np.repeat([derive(seed, 0) for seed in seeds], each), size, 0)
        tables["play_seed"] = [derive(seed, _PLAY + n) for seed in seeds for n in range(each)]
        tables["until"] = [self._hands_at(session, n) for session in sessions for n in range(each)]

        # Each session has its own order, so that nobody always sits behind the same opponent.
        orders = np.argsort([[derive(seed, _ORDER + n) for n in range(size)] for seed in seeds])
        moved_on = (np.arange(size) + np.arange(each)[:, None]) % size
        agents = orders[:, moved_on].reshape(len(tables), size)
        seats["player"] = agents + size * np.arange(len(tables))[:, None]
        seats["id"], seats["own_kind"] = agents + 1, np.array(lineup.entrants)[agents]

        states = PlayerStates(np.repeat(seeds, each).tolist(), players=size)
        for own in set(lineup.entrants):
            states.check_traits(lineup, own, seats["player"][seats["own_kind"] == own])
        return tables, seats, states

    def _hands_at(self, session: int, table: int) -> int:
        """Deals are spread evenly. The last one may be played at only some of its tables."""
        deals = -(-self.hands // self.tables_each)
        own = deals // len(self) + (session < deals % len(self))
        spare = deals * self.tables_each - self.hands
        return own - (session == 0 and table < spare)
