"""Plays a match as Python, and at each decision of the first player also tries other actions."""

from collections.abc import Callable, Iterable, Iterator
from copy import copy, deepcopy
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pokerlab.abm.compiling.stream import Stream
from pokerlab.abm.engine.entrants.lineup import Lineup
from pokerlab.abm.engine.entrants.pairing import Pairing, open_series
from pokerlab.abm.engine.entrants.player_objects import memory_of
from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.engine.interpreted.scripted import DropHand, ScriptedInterpreter
from pokerlab.abm.rules.hand import GameSpot, Hand, Move
from pokerlab.abm.rules.record import NOBODY
from pokerlab.abm.rules.table import Table

if TYPE_CHECKING:
    from pokerlab.abm.rules.player import Player

# The actions to try in a spot, given the one that was taken.
Others = Callable[[GameSpot, int], Iterable[int]]


class Reviewed(NamedTuple):
    """A hand as it was played, and as it would have gone after each other action."""

    hand: Hand
    # By the place of seat 0's move in the hand, and by action: the hand if it had been taken.
    instead: dict[int, dict[int, Hand]]


def review_match(
    lineup: Lineup, pairing: Pairing, number: int, others: Others, until: int
) -> Iterator[Reviewed]:
    """Yields the first `until` hands of the match with this number, as its duel plays them."""
    (record,) = open_series(lineup, pairing, range(number, number + 1))
    reviewer = _Reviewer(lineup, record, PlayerStates(pairing.seed), others)
    while reviewer.match.winner == NOBODY and reviewer.match.hands < until:
        reviewer.play(until)
        yield from map(Reviewed, reviewer.played, reviewer.instead)
        reviewer.played.clear()
        reviewer.instead.clear()


class _Reviewer(ScriptedInterpreter):
    def __init__(
        self, lineup: Lineup, record: np.void, states: PlayerStates, others: Others
    ) -> None:
        self.played: list[Hand] = []
        self.instead: list[dict[int, dict[int, Hand]]] = []
        super().__init__(lineup, record, states, self.played)
        self._others, self._tried = others, dict[int, dict[int, Hand]]()

    def hand_ended(self, table: Table, button: int, chips: int, won: int) -> None:
        super().hand_ended(table, button, chips, won)
        self.instead.append(self._tried)
        self._tried = {}

    def _decide(self, spot: GameSpot, rng: Stream, seat: int) -> int:
        action = super()._decide(spot, rng, seat)
        if seat == 0:
            tried = {other: _Branch(self, other).outcome for other in self._others(spot, action)}
            self._tried[len(self.moves) - 1] = tried
        return action


class _Branch(ScriptedInterpreter):
    """Plays the present hand of `original` with another last action, and changes nothing there."""

    def __init__(self, original: ScriptedInterpreter, action: int) -> None:
        vars(self).update(vars(original))
        *earlier, (last, state0, state1) = original.script
        self.script = [*earlier, (Move(last.seat, last.spot, action), state0, state1)]
        self.match, self._keeps_chance = copy(original.match), False
        self.match.rng = Stream.__new__(Stream)
        self._originals, self._players = original._players, {}
        self.rewind()
        self._play_hands(self.match.hands + 1)

    def hand_ended(self, table: Table, button: int, chips: int, won: int) -> None:
        self.outcome = self._whole_hand(table, button, chips, won)
        raise DropHand

    def _decide(self, spot: GameSpot, rng: Stream, seat: int) -> int:
        place = seat, self.match.kinds[seat]
        if place in self._originals and place not in self._players:
            self._players[place] = _with_copied_memory(self._originals[place])
        return super()._decide(spot, rng, seat)


def _with_copied_memory(player: "Player") -> "Player":
    """Returns a copy of the player, who can change nothing that the player knows."""
    double, own = object.__new__(type(player)), vars(player)
    names = [*memory_of(player), *own.keys() & {"_random", "_rng", "strategy"}]
    apart = {id(player): double, id(player.model): player.model}
    vars(double).update(own | deepcopy({name: own[name] for name in names}, apart))
    return double
