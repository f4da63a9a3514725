"""The tables of many multi-table tournaments at once. The Mesa model is a view of one."""

from collections.abc import Sequence
from copy import copy
from typing import Self

import numpy as np

from pokerlab.abm.compiling.stream import STREAM, derive
from pokerlab.abm.engine.compiled.tables import PlayTables
from pokerlab.abm.models.base.seats import draw_tables
from pokerlab.abm.models.multi_table.balancing import SEATED, STILL_IN, TABLE_INFO, after_hand
from pokerlab.abm.models.multi_table.setup import MultiTableSetup
from pokerlab.abm.models.roster import shuffled
from pokerlab.abm.rules.record import NOBODY
from pokerlab.abm.rules.table_records import MOOD_CHANGE, SEAT
from pokerlab.abm.values.arrays import Ints, Records

HAND_LIMIT = 100_000  # After so many hands for each table, the largest stack wins.

_TABLES, _MOVES, _COINS = 1, 2, 3  # the parts of a tournament's seed. Part 0 draws the kinds.
_CHANGING = ("tables", "seats", "infos", "last_seats", "seated", "hands", "last_hand")


class TournamentTables:
    """The open tables of one tournament for each seed, which all play the same hand number.

    The players of each tournament are numbered after those of the one before. `last_seats` and
    `seated` have each player as it sits now, or as it sat when it left.
    """

    def __init__(self, setup: MultiTableSetup, seeds: Sequence[int], own_kinds: Ints) -> None:
        self.seeds, self.players, self.hand = list(seeds), setup.players, 0
        numbers, own_seeds = np.arange(setup.players), [derive(seed, _TABLES) for seed in seeds]
        self.tables, self.seats = tables, seats = draw_tables(numbers, setup.seats, own_seeds, 0)
        self._move_seeds = np.array([derive(seed, _MOVES) for seed in seeds])

        self.infos, is_taken = np.zeros(len(tables), TABLE_INFO), seats["player"] != NOBODY
        tournaments, places = np.divmod(np.arange(len(tables)), len(tables) // len(seeds))
        self.infos["tournament"], self.infos["number"] = tournaments, places + 1
        self.infos["size"] = is_taken.sum(axis=1)
        seats["id"], seats["chips"] = seats["player"] + 1, setup.stack
        seats["player"] += is_taken * tournaments[:, None] * setup.players
        seats["own_kind"] = own_kinds.ravel()[seats["player"]]

        self.last_seats = np.zeros(own_kinds.size, SEAT)
        self.seated = np.zeros(own_kinds.size, SEATED)
        self.hands = np.zeros(len(seeds), np.int64)  # at all the tables of each tournament
        self.last_hand = np.zeros(len(seeds), np.int64)  # the number of each one's latest
        self._note_seats()

    @staticmethod
    def seed_of(seed: int, table: int) -> int:
        """Returns the `cards_seed` of the table that has this number in a seed's tournament."""
        return derive(derive(seed, _TABLES), table)

    @property
    def is_over(self) -> bool:
        return not len(self.tables) or self.hand >= HAND_LIMIT

    def played(self, play: PlayTables, until: int = HAND_LIMIT) -> tuple[Self, Records]:
        """Returns a copy that has played on to hand `until`, and the changes of mood on the way.

        Each change has its table's number.
        """
        twin, changes = copy(self), [np.empty(0, MOOD_CHANGE)]
        for name in _CHANGING:
            setattr(twin, name, getattr(self, name).copy())
        while twin.hand < until and not twin.is_over:
            if len(found := twin._play_hand(play)):
                changes.append(found)
        twin._note_seats()
        return twin, np.concatenate(changes)

    def remove(self, player: int) -> None:
        """Takes a player out between two hands, and its chips with it."""
        self.seats["chips"][self.seats["player"] == player] = 0
        self._after_hand(2 * self.hand + 1)
        self._note_seats()

    def places(self) -> Ints:
        """Returns each player's place from 1, with a row for each tournament.

        Those who are still in are placed by their chips. Of two who left in the same hand, the one
        who began it with more is placed higher. A coin decides between equals.
        """
        shape = len(self.seeds), self.players
        left_at, seats = self.seated["left_at"].reshape(shape), self.last_seats.reshape(shape)
        coins = shuffled(np.arange(self.players), [derive(seed, _COINS) for seed in self.seeds])
        chips = np.where(left_at == STILL_IN, seats["chips"], seats["last_stack"])
        return np.asarray(self.players - np.argsort(np.lexsort((coins, chips, left_at))))

    def _play_hand(self, play: PlayTables) -> Records:
        tables, tournaments = self.tables, self.infos["tournament"]
        # A player who was alone at its table has sat out a hand.
        tables["hands"], tables["until"] = self.hand, self.hand + 1
        changes = play(tables, self.seats)
        changes["table"] = self.infos["number"][changes["table"]]
        self.hand += 1
        self.hands += np.bincount(tournaments[tables["hands"] == self.hand], None, len(self.seeds))
        self.last_hand[tournaments] = self.hand
        self._after_hand(2 * self.hand)
        return changes

    def _after_hand(self, left_at: int) -> None:
        open_ones = self.tables, self.seats, self.infos
        leavers = self.last_seats, self.seated, left_at
        kept = after_hand(*open_ones, *leavers, self._move_seeds, np.zeros(1, STREAM))
        self.tables, self.seats, self.infos = (each[:kept] for each in open_ones)

    def _note_seats(self) -> None:
        rows, places = np.nonzero(self.seats["player"] != NOBODY)
        players = self.seats["player"][rows, places]
        self.last_seats[players] = self.seats[rows, places]
        self.seated["table"][players] = self.infos["number"][rows]
        self.seated["place"][players], self.seated["left_at"][players] = places, STILL_IN
