"""Plays a match as Python, and at each decision of the first player also tries other actions."""

from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pokerlab.abm.compiling.stream import Stream, copy_state
from pokerlab.abm.engine.entrants.lineup import Lineup
from pokerlab.abm.engine.entrants.pairing import Pairing, open_series
from pokerlab.abm.engine.entrants.player_objects import memory_of
from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.engine.interpreted.hand_log import HandLog
from pokerlab.abm.engine.interpreted.interpreter import Interpreter
from pokerlab.abm.rules.hand import GameSpot, Hand, Move
from pokerlab.abm.rules.match import button_of, level_of
from pokerlab.abm.rules.moods import Standing
from pokerlab.abm.rules.record import NOBODY
from pokerlab.abm.rules.table import Seat, Table

if TYPE_CHECKING:
    from pokerlab.abm.rules.player import Player

# The actions to try in a spot, given the one that was taken.
Others = Callable[[GameSpot, int], Iterable[int]]


class Reviewed(NamedTuple):
    hand: Hand
    # By the place of seat 0's move in the hand, and by action: the hand if it had been taken.
    instead: dict[int, dict[int, Hand]]


def review_match(
    lineup: Lineup, pairing: Pairing, number: int, others: Others, until: int
) -> Iterator[Reviewed]:
    """The first `until` hands of the match with this number, just as its duel plays them."""
    (record,) = open_series(lineup, pairing, range(number, number + 1))
    reviewer = _Reviewer(lineup, record, PlayerStates(pairing.seed), others)
    while reviewer.match.winner == NOBODY and reviewer.match.hands < until:
        reviewer.play(until)
        yield from map(Reviewed, reviewer.played, reviewer.instead)
        reviewer.played.clear()
        reviewer.instead.clear()


class _Reviewer(Interpreter):
    def __init__(
        self, lineup: Lineup, record: np.void, states: PlayerStates, others: Others
    ) -> None:
        self.played: list[Hand] = []
        self.instead: list[dict[int, dict[int, Hand]]] = []
        super().__init__(lineup, record, states, self.played)
        self._others, self._chips, self._number = others, self.match.chips, 1
        self._tried: dict[int, dict[int, Hand]] = {}
        self._streams = [_copied(self.match.rng)]  # at the deal, and after each move

    def hand_ended(self, table: Table, button: int, chips: int, won: int) -> None:
        super().hand_ended(table, button, chips, won)
        self.instead.append(self._tried)
        self._chips, self._number, self._tried = chips + won, table.hand + 1, {}
        self._streams = [_copied(self.match.rng)]

    def _judge(self, standing: Standing, rng: Stream, seat: int) -> int:
        answer = super()._judge(standing, rng, seat)
        self._streams = [_copied(rng)]
        return answer

    def _act(self, spot: GameSpot, rng: Stream, seat: int) -> int:
        action = super()._act(spot, rng, seat)
        self._streams.append(_copied(rng))
        if seat == 0:
            tried = {other: self._play_with(other) for other in self._others(spot, action)}
            self._tried[len(self.moves) - 1] = tried
        return action

    def _play_with(self, action: int) -> Hand:
        """This hand from its deal, with this action for the last move, apart from the match."""
        match, terms, log = self.match, self._lineup.terms, HandLog()
        script = [*(move.action for move in self.moves[:-1]), action]
        moves, doubles = log.moves, dict[int, "Player"]()

        def act(spot: GameSpot, rng: Stream, seat: int) -> int:
            if len(moves) < len(script):
                answer = script[len(moves)]
                copy_state(self._streams[len(moves) + 1], rng)
            else:
                kind = self._kinds[seat, match.kinds[seat]]
                if kind.remembers and seat not in doubles:
                    doubles[seat] = _double(self._players[seat, match.kinds[seat]])
                strategy = doubles[seat].act if kind.remembers else kind.strategy
                answer = self._ask(kind, strategy, spot, rng)
            moves.append(Move(seat, spot, answer))
            return answer

        level = level_of(terms, self._number - 1)
        button = button_of(match.first_button, self._number - 1)
        stacks = self._chips, 2 * terms.stack - self._chips
        first, second = (
            Seat(stacks[seat], (act, seat), match.players[seat] + 1, match.moods[seat])
            for seat in (button, 1 - button)
        )
        table = Table(level, self._number, terms.stack, terms.rules, log)
        gain = self._lineup.game.play_hand(first, second, table, _copied(self._streams[0]))
        return log.hand(table, button, self._chips, -gain if button else gain, self.labels)


def _copied(rng: Stream) -> Stream:
    """`copy` takes ten times as long."""
    other = Stream.__new__(Stream)
    copy_state(rng, other)
    return other


def _double(player: "Player") -> "Player":
    """It has a copy of the memory, and so can change nothing that the player knows."""
    double, own = object.__new__(type(player)), vars(player)
    names = [*memory_of(player), *own.keys() & {"_random", "_rng", "strategy"}]
    apart = {id(player): double, id(player.model): player.model}
    vars(double).update(own | deepcopy({name: own[name] for name in names}, apart))
    return double
