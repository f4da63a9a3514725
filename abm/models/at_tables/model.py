"""A Mesa model whose scheduler plays tables, and whose hands can be played again."""

from collections.abc import Callable
from typing import ClassVar

import numpy as np
import pandas as pd

from pokerlab.abm.models.at_tables.scheduler import Seated, TableScheduler
from pokerlab.abm.models.at_tables.setup import TableFieldSetup
from pokerlab.abm.models.base.model import PlayerModel
from pokerlab.abm.models.base.moods import kinds_in
from pokerlab.abm.models.roster import Roster
from pokerlab.abm.rules.attributes import set_owned
from pokerlab.abm.rules.hand import Hand
from pokerlab.abm.rules.histories import hand_text, require_hand_history
from pokerlab.abm.rules.player import Player
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import Whole, checked

_ALL_HANDS = range(1, 2**62)


class TableModel(PlayerModel):
    """The base of `CashGame` and `MultiTableTournament`. Steps, tables and hands count from 1."""

    setup: TableFieldSetup
    scheduler: TableScheduler

    _scheduler_class: ClassVar[Callable[..., TableScheduler]]
    _pairs_itself = True
    _fixed = (*PlayerModel._fixed, "scheduler", "champion")

    def step(self) -> None:
        """Steps the players who are in, and plays the tables. A finished run stays as it is."""
        if not self.running:
            return
        if self._is_over:
            raise InputError("The run is over, so it cannot be set running again.")
        self._step_players()
        numbers = self._numbers_in()
        with self._playing(), self._showing_kinds(numbers):
            self.scheduler.play_step()
        for number, alive in zip(
            numbers.tolist(), self._field.alive[numbers].tolist(), strict=True
        ):
            set_owned(self._players[number], round_reached=self.steps_played, alive=alive)
        if self._is_over:
            self._end()
        self.datacollector.collect(self)

    def seating(self, step: int | None = None) -> pd.DataFrame:
        """Returns where each player of a step sat at its end, and what it won in it.

        Args:
            step: By default the latest. An earlier one is played again from the seed, and 0 is
                the start.

        Returns:
            A row for each player, with `table`, `seat`, `kind`, `mood`, `hands`, `winnings` and
            `adjusted_winnings`, in which all-ins count by their chances. A tournament has `chips`.

        Example:
            >>> from pokerlab.abm import CashGame
            >>> game = CashGame(players=12, steps=3, rng=1)
            >>> game.run_model()
            >>> game.seating(2).groupby("table")["winnings"].sum().tolist()
            [0, 0]
        """
        step = self.steps_played if step is None else self._checked_step(step, first=0)
        return self._seat_table(range(step, step + 1))

    def replay(self, step: int, table: int) -> list[Hand]:
        """Returns the hands of one table in one step, played again from the seed.

        Args:
            step: From 1.
            table: Its number in that step, as `seating` and the transitions give it.

        Example:
            >>> from pokerlab.abm import CashGame
            >>> game = CashGame(players=12, steps=3, hands_per_step=5, rng=1)
            >>> game.run_model()
            >>> [hand.number for hand in game.replay(step=2, table=1)]
            [1, 2, 3, 4, 5]
        """
        return self._hands(step, table, _ALL_HANDS, "hand")

    def replay_hand(self, step: int, table: int, hand: int) -> Hand:
        """Returns the hand with the number `hand`, of those that `table` played in `step`."""
        hand = checked("hand", hand, Whole)
        return self._hands(step, table, range(hand, hand + 1), f"hand {hand}")[0]

    def phh(self, step: int, table: int) -> str:
        """Returns the hands that `table` played in `step` as the text of a `.phhs` file."""
        require_hand_history(self.game)
        texts = []
        for place, hand in enumerate(self.replay(step, table), 1):
            names = [f"#{each} {self._players[each - 1].starting_kind}" for each in hand.players]
            texts.append(f"[{place}]\n{hand_text(hand, self.game, names, int(table))}\n")
        return "".join(texts)

    @property
    def steps_played(self) -> int:
        return self.scheduler.step

    def _hands(self, step: int, table: int, numbers: range, wanted: str) -> list[Hand]:
        step, table = self._checked_step(step, first=1), checked("table", table, Whole)
        is_possible = 1 <= table <= self.setup.players and numbers.start in _ALL_HANDS
        with self._playing():
            hands = self.scheduler.replay(step, table, numbers) if is_possible else []
        if not hands:
            raise InputError(
                f"Table {table} played no {wanted} in step {step}. Tables and hands count from 1, "
                "and seating(step) lists the tables."
            )
        return hands

    def _checked_step(self, step: int, first: int) -> int:
        step = int(checked("step", step, Whole))
        if not first <= step <= self.steps_played:
            raise InputError(
                f"There is no step {step}: {self.steps_played} have been played, and they count "
                "from 1."
            )
        return step

    def _seat(self) -> None:
        super()._seat()
        self.scheduler = type(self)._scheduler_class(self._field, self.seed, self.setup.players)
        self._compile()

    def _compile(self) -> None:
        """Compiles now, so that the user hears at once of slow agents and of heads-up ones."""
        _ = self.scheduler.referee
        self._field.referees.say_who_is_heads_up(self.setup.largest_table)

    def _end(self) -> None:
        self.running = False

    # Tables

    def _tables(self) -> dict[str, Callable[[], pd.DataFrame]]:
        return {
            "players": self._player_table,
            "seats": self._all_seats,
            "transitions": self._transition_table,
        }

    def _all_seats(self) -> pd.DataFrame:
        return self._seat_table(range(min(self.steps_played, 1), self.steps_played + 1))

    def _seat_table(self, steps: range) -> pd.DataFrame:
        with self._playing():
            parts = list(self.scheduler.seated(steps))
        tables, places, seats = Seated(*map(np.concatenate, zip(*parts, strict=True)))
        roster = self._field.roster
        table = pd.DataFrame(
            {
                "step": np.repeat(steps, [len(part.seats) for part in parts]),
                "table": tables,
                "seat": places + 1,
                "player": seats["id"],
                "kind": np.array(roster.labels)[kinds_in(roster, seats["mood"], seats["own_kind"])],
                "mood": np.array(roster.moods)[seats["mood"]],
                **{name: seats[name] for name in ("chips", "hands", "winnings")},
                "adjusted_winnings": seats["expected"],
            }
        )
        return table.sort_values(["step", "table", "seat"], ignore_index=True)

    def _transition_table(self) -> pd.DataFrame:
        """Returns the transitions. A user's change has the step before it, and no table or hand."""
        table = super()._transition_table().drop(columns=["round", "opponent", "opponent_kind"])
        return table.rename(columns={"place": "table"})

    # What a user does to a player

    @property
    def _is_over(self) -> bool:
        return self.scheduler.is_over

    def _add_kind(self, roster: Roster) -> None:
        super()._add_kind(roster)
        self._compile()

    def _change_kind(self, number: int, kind: int) -> None:
        self.scheduler.change_kind(number, kind)

    def _remove_player(self, player: Player) -> Player:
        player = self._player_behind(player)
        if player.alive and not self._is_over:
            if self.running or self.alive > 1:
                self.scheduler.remove(player.unique_id - 1)
                set_owned(player, alive=False)
            else:
                self._has_lost_players = True
        return player
