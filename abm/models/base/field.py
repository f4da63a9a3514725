"""Stores a model's players in arrays, and plays all their matches and tables.

A player's number is its `unique_id` less one. No number is used twice.
"""

from collections.abc import Mapping
from copy import copy
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pokerlab.abm.compiling.jit import compiled
from pokerlab.abm.compiling.stream import derive
from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.engine.referee import Referee
from pokerlab.abm.models.base.moods import MOODS, bring_mood, calm, kinds_in, update_players
from pokerlab.abm.models.base.referees import Referees
from pokerlab.abm.models.base.seats import COUNTS
from pokerlab.abm.models.base.transitions import Cause, TransitionLog, causes_of
from pokerlab.abm.models.roster import Roster
from pokerlab.abm.rules.match import MAX_HANDS, open_match
from pokerlab.abm.rules.moods import CALM
from pokerlab.abm.rules.record import MATCH, NOBODY
from pokerlab.abm.rules.table_records import CARRIED, COUNTED
from pokerlab.abm.values.arrays import Ints, Records

_BY_NUMBER = ("starting_kinds", "own_kinds", "kinds", "moods", "counts", "alive")
_OF_A_CHANGE = ("hand", "chips", "old_mood", "new_mood")


class FieldState:
    """Stores each player's kinds, mood, traits and memory, and the transitions and hands so far.

    The arrays are indexed by player number, and may have room for more players. A kind is an index
    into the roster's kinds.
    """

    def __init__(self, referees: Referees, states: PlayerStates) -> None:
        self.referees, self.states = referees, states
        self.starting_kinds: Ints = np.zeros(0, np.int16)
        self.own_kinds: Ints = np.zeros(0, np.int16)  # what each is when not tilted
        self.kinds: Ints = np.zeros(0, np.int16)  # what each plays as now
        self.moods: Records = np.zeros(0, MOODS)
        self.counts: Records = np.zeros(0, COUNTS)  # of its hands at tables
        self.alive = np.zeros(0, bool)
        self.transitions, self.hands = TransitionLog(), 0

    @property
    def roster(self) -> Roster:
        return self.referees.roster

    @property
    def referee(self) -> Referee:
        return self.referees.heads_up()

    def admit(self, numbers: Ints, kinds: Ints) -> None:
        """Enters new players, unless one would draw a trait that its parameter cannot take."""
        for own in range(len(self.roster.kinds)):
            if self.roster.traits_of(own):
                self.states.check_traits(self.roster, own, numbers[kinds == own])
        if (lacking := int(numbers.max()) + 1 - len(self.kinds)) > 0:
            room = lacking + len(self.kinds) // 2
            for name in _BY_NUMBER:
                old = getattr(self, name)
                setattr(self, name, wider := np.zeros(len(old) + room, old.dtype))
                wider[: len(old)] = old
        self.starting_kinds[numbers] = self.own_kinds[numbers] = self.kinds[numbers] = kinds
        self.alive[numbers] = True

    def open_matches(self, pairs: Ints, seed: int, places: Ints) -> Records:
        """Returns a record for each pair of numbers. Its luck comes from `seed` and its place."""
        matches = np.zeros(len(pairs), MATCH)
        matches["players"] = pairs
        matches["own_kinds"], matches["opening_kinds"] = self.own_kinds[pairs], self.kinds[pairs]
        _open(matches, self.moods, seed, places, self.roster.terms.stack)
        return matches

    def play(
        self,
        matches: Records,
        step: int,
        round: int,
        until: int = MAX_HANDS,
        places: Ints | None = None,
    ) -> None:
        """Plays matches that share no player to their end or to hand `until`.

        `step`, `round` and `places` say where they are, for the table of transitions.
        """
        hands = int(matches["hands"].sum())
        found = self.referee.play(matches, self.states, until)
        self.hands += int(matches["hands"].sum()) - hands
        update_players(self.roster, matches[None], self.kinds[None], self.moods[None])
        if len(found):
            players = matches["players"]
            self.transitions.note(
                players[found["match"], found["seat"]],
                step=step,
                round=round,
                place=found["match"] if places is None else places[found["match"]],
                other=players[found["match"], 1 - found["seat"]],
                other_kind=found["opponent_kind"],
                cause=causes_of(found),
                **{name: found[name] for name in ("seat", "old_kind", "new_kind", *_OF_A_CHANGE)},
            )

    def note_recoveries(self, matches: Records, step: int, round: int) -> None:
        """Adds a transition for each player whose tilt ended with one of these finished matches."""
        if self.roster.setup.tilt and self.roster.setup.tilt_lasts == "match":
            tilted = matches["moods"] != CALM
            self.transitions.note(
                matches["players"][tilted],
                step=step,
                round=round,
                cause=Cause.RECOVERY,
                old_kind=matches["kinds"][tilted],
                new_kind=matches["own_kinds"][tilted],
                old_mood=matches["moods"][tilted],
                new_mood=CALM,
            )

    def sit_down(self, seats: Records) -> None:
        """Copies the id, kind and mood of each seat's `player` into it, and zeroes its counts."""
        is_taken = seats["player"] != NOBODY
        numbers = seats["player"][is_taken]
        seats["id"][is_taken], seats["own_kind"][is_taken] = numbers + 1, self.own_kinds[numbers]
        for name in CARRIED:
            seats[name][is_taken] = self.moods[name][numbers]
        for name in COUNTED:
            seats[name] = 0

    def stand_up(self, seats: Records, changes: Records, hands: int, **where: ArrayLike) -> None:
        """Copies the moods and counts from these seats back to the players, and logs `changes`.

        `hands` is the number played at all the tables. The `table` of each change of mood must
        already be the number that the table of transitions is to show.
        """
        seats = seats[seats["player"] != NOBODY]
        numbers, self.hands = seats["player"], self.hands + hands
        for name in CARRIED:
            self.moods[name][numbers] = seats[name]
        for name in COUNTED:
            self.counts[name][numbers] += seats[name]
        self.kinds[numbers] = kinds_in(self.roster, seats["mood"], seats["own_kind"])
        own = self.own_kinds[changes["player"]]
        self.transitions.note(
            changes["player"],
            place=changes["table"],
            old_kind=kinds_in(self.roster, changes["old_mood"], own),
            new_kind=kinds_in(self.roster, changes["new_mood"], own),
            cause=causes_of(changes),
            **{name: changes[name] for name in _OF_A_CHANGE},
            **where,
        )

    def change_kinds(self, numbers: Ints, kinds: ArrayLike, **where: ArrayLike) -> None:
        """Sets these players' own kinds, which ends any tilt, and logs a transition for each."""
        old = {"old_kind": self.kinds[numbers], "old_mood": self.moods["mood"][numbers]}
        self.transitions.note(numbers, **old, new_kind=kinds, new_mood=CALM, **where)
        calm(self.moods, numbers)
        self.own_kinds[numbers] = self.kinds[numbers] = kinds

    def intervene(self, number: int, kind: int, **where: ArrayLike) -> None:
        """Gives a player the kind that a user chose, and logs it unless nothing changes."""
        is_in_a_mood = self.roster.names_its_moods and self.moods["mood"][number] != CALM
        if self.kinds[number] != kind or is_in_a_mood:
            self.change_kinds(np.array([number]), kind, cause=Cause.INTERVENTION, **where)
        self.own_kinds[number], self.moods["mood"][number] = kind, CALM

    def player_table(self, numbers: Ints, columns: Mapping[str, object]) -> pd.DataFrame:
        """Returns a row for each of these players: its kinds, `columns`, its mood and its traits.

        A trait with the name of one of `columns`, such as `vpip`, gets `_trait` after its name.
        """
        labels = np.array(self.roster.labels)
        traits = self.states.trait_columns(self.roster, numbers, self.own_kinds[numbers])
        moods = np.array(self.roster.moods)[self.moods["mood"][numbers]]
        return pd.DataFrame(
            {
                "player": numbers + 1,
                "starting_kind": labels[self.starting_kinds[numbers]],
                "kind": labels[self.kinds[numbers]],
                **columns,
                "current_mood" if "mood" in traits else "mood": moods,
                **{name + "_trait" * (name in columns): each for name, each in traits.items()},
            }
        )

    def snapshot(self) -> Self:
        """Returns a copy whose kinds and transitions stay fixed when the original plays on."""
        twin = copy(self)
        for name in (*_BY_NUMBER, "transitions"):
            setattr(twin, name, copy(getattr(self, name)))
        return twin


@compiled
def _open(matches: Records, moods: Records, seed: int, places: Ints, stack: int) -> None:
    for index in range(len(matches)):
        match = matches[index]
        for seat in range(2):
            bring_mood(match, seat, moods[match.players[seat]])
        open_match(match, derive(seed, places[index]), stack)
