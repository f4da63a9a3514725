"""A model's players on arrays, and the one call through which all their matches are played.

A player has a number, which is its `unique_id` less one, and is never given again.
"""

from collections.abc import Mapping
from copy import copy
from typing import Self, cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pokerlab.abm.compiling.jit import compiled
from pokerlab.abm.compiling.stream import derive
from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.engine.referee import Referee
from pokerlab.abm.models.base.transitions import Cause, TransitionLog
from pokerlab.abm.models.roster import Roster
from pokerlab.abm.rules.match import MAX_HANDS, open_match
from pokerlab.abm.rules.record import MATCH, NOBODY
from pokerlab.abm.values.arrays import Ints, Records

_BY_NUMBER = ("starting_kinds", "own_kinds", "kinds", "alive")


class FieldState:
    """Has each player's kinds, traits and memory, and the transitions and hands so far.

    The arrays are by number, and may have room for more. A kind is a place in the roster.
    """

    def __init__(self, referee: Referee, states: PlayerStates) -> None:
        self.referee, self.states = referee, states
        self.starting_kinds: Ints = np.zeros(0, np.int16)
        self.own_kinds: Ints = np.zeros(0, np.int16)  # when they are not tilted
        self.kinds: Ints = np.zeros(0, np.int16)  # now
        self.alive = np.zeros(0, bool)
        self.transitions, self.hands = TransitionLog(), 0

    @property
    def roster(self) -> Roster:
        return cast(Roster, self.referee.lineup)

    def admit(self, numbers: Ints, kinds: Ints) -> None:
        """Enters new players, unless one would draw a trait that its parameter cannot take."""
        for own in range(len(self.roster.kinds)):
            if self.roster.traits_of(own):
                self.states.check_traits(self.roster, own, numbers[kinds == own])
        if (lacking := int(numbers.max()) + 1 - len(self.kinds)) > 0:
            room = lacking + len(self.kinds) // 2
            for name in _BY_NUMBER:
                setattr(self, name, np.pad(getattr(self, name), (0, room)))
        self.starting_kinds[numbers] = self.own_kinds[numbers] = self.kinds[numbers] = kinds
        self.alive[numbers] = True

    def open_matches(self, pairs: Ints, seed: int, places: Ints) -> Records:
        """Returns a record for each pair of numbers. Its luck comes from `seed` and its place."""
        matches = np.zeros(len(pairs), MATCH)
        matches["players"] = pairs
        matches["own_kinds"], matches["opening_kinds"] = self.own_kinds[pairs], self.kinds[pairs]
        matches["opening_moods"] = matches["opening_kinds"] != matches["own_kinds"]
        _open(matches, seed, places, self.roster.terms.stack)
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
        ends_with_match = self.roster.setup.tilt_lasts == "match"
        if len(found) or ends_with_match:
            update_kinds(matches[None], self.kinds[None], ends_with_match)
        if len(found):
            players, tilts = matches["players"], found["new_kind"] == self.roster.terms.tilt_into
            self.transitions.note(
                players[found["match"], found["seat"]],
                step=step,
                round=round,
                place=found["match"] if places is None else places[found["match"]],
                other=players[found["match"], 1 - found["seat"]],
                other_kind=found["opponent_kind"],
                cause=np.where(tilts, Cause.TILT, Cause.RECOVERY),
                **{name: found[name] for name in ("seat", "hand", "chips", "old_kind", "new_kind")},
            )

    def note_recoveries(self, matches: Records, step: int, round: int) -> None:
        """Adds a transition for each player whose tilt ended with one of these finished matches."""
        if self.roster.setup.tilt and self.roster.setup.tilt_lasts == "match":
            tilted = matches["kinds"] != matches["own_kinds"]
            self.transitions.note(
                matches["players"][tilted],
                step=step,
                round=round,
                cause=Cause.RECOVERY,
                old_kind=matches["kinds"][tilted],
                new_kind=matches["own_kinds"][tilted],
            )

    def change_kinds(self, numbers: Ints, kinds: ArrayLike, **where: ArrayLike) -> None:
        """Gives these players kinds of their own, which ends any tilt, and notes a transition."""
        self.transitions.note(numbers, old_kind=self.kinds[numbers], new_kind=kinds, **where)
        self.own_kinds[numbers] = self.kinds[numbers] = kinds

    def intervene(self, number: int, kind: int, **where: ArrayLike) -> None:
        """Makes a user's change, which is no transition if the player plays as `kind` already."""
        if self.kinds[number] != kind:
            self.change_kinds(np.array([number]), kind, cause=Cause.INTERVENTION, **where)
        self.own_kinds[number] = kind

    def player_table(self, numbers: Ints, columns: Mapping[str, object]) -> pd.DataFrame:
        """Has the model's own `columns` between these players' kinds and their traits."""
        labels = np.array(self.roster.labels)
        return pd.DataFrame(
            {
                "player": numbers + 1,
                "starting_kind": labels[self.starting_kinds[numbers]],
                "kind": labels[self.kinds[numbers]],
                **columns,
                **self.states.trait_columns(self.roster, numbers, self.own_kinds[numbers]),
            }
        )

    def snapshot(self) -> Self:
        """Returns a copy whose kinds and transitions later play leaves alone."""
        twin = copy(self)
        for name in (*_BY_NUMBER, "transitions"):
            setattr(twin, name, copy(getattr(self, name)))
        return twin


@compiled
def _open(matches: Records, seed: int, places: Ints, stack: int) -> None:
    for index in range(len(matches)):
        open_match(matches[index], derive(seed, places[index]), stack)


@compiled
def update_kinds(matches: Records, kinds: Ints, tilt_ends_with_match: bool) -> None:
    """Writes the players' kinds from their matches. Both arrays have a row for each field."""
    for row in range(len(matches)):
        for match in matches[row]:
            recovers = tilt_ends_with_match and match.winner != NOBODY
            for seat in range(2):
                kind = match.own_kinds[seat] if recovers else match.kinds[seat]
                kinds[row, match.players[seat]] = kind
