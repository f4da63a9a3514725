"""Plays a whole match as plain Python: for replays, and for a game that is not compiled."""

from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from types import SimpleNamespace
from typing import cast

import numpy as np

from pokerlab.abm.compiling.by_game import playing
from pokerlab.abm.compiling.inspection import describe_failure
from pokerlab.abm.compiling.stream import Stream, derive
from pokerlab.abm.engine.entrants.lineup import Lineup
from pokerlab.abm.engine.entrants.player_objects import memory_of, replace_memory
from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.engine.interpreted.hand_log import HandLog
from pokerlab.abm.engine.user_code.answers import ask
from pokerlab.abm.engine.user_code.cancelling import checkpoint
from pokerlab.abm.engine.user_code.telling import tell
from pokerlab.abm.engine.user_code.watchdog import Watch, watched
from pokerlab.abm.kinds.kind import Kind
from pokerlab.abm.rules.hand import GameSpot, Hand, Move, SeenMatch
from pokerlab.abm.rules.match import MAX_HANDS, open_match, play_match
from pokerlab.abm.rules.moods import Standing
from pokerlab.abm.rules.record import MATCH, NOBODY, MatchRecord
from pokerlab.abm.rules.table import Table
from pokerlab.abm.values.arrays import Ints, Records
from pokerlab.abm.values.errors import AgentError, PokerlabError

_FIELDS = [name for name in MATCH.names or () if name != "rng"]
_HANDS_BETWEEN_CHECKPOINTS = 1000


def replay(
    lineup: Lineup, record: np.void, states: PlayerStates, until: int = MAX_HANDS
) -> Iterator[Hand]:
    """Plays the match again from its seed, and gives its hands. The record stays as it is."""
    return resume(lineup, reopened(lineup, record)[0], states, until)


def reopened(lineup: Lineup, record: np.void) -> Records:
    """Returns an array of one record, which has this match before its first hand."""
    records = np.array([record], MATCH)
    open_match(records[0], int(record["seed"]), lineup.terms.stack)
    return records


def resume(
    lineup: Lineup, record: np.void, states: PlayerStates, until: int = MAX_HANDS
) -> Iterator[Hand]:
    """Plays on from where the record stands, moves it along, and gives the hands."""
    hands: list[Hand] = []
    interpreter = Interpreter(lineup, record, states, hands)
    match = interpreter.match
    while match.winner == NOBODY and match.hands < until:
        interpreter.play(until)
        interpreter.store(record)
        yield from hands
        hands.clear()


def interpret(
    lineup: Lineup,
    matches: Records,
    chosen: Ints,
    states: PlayerStates,
    until: int,
    is_interactive: bool,
) -> None:
    """Plays each chosen match on to its end, its next transition or hand `until`."""
    pairs = states.players_in(matches, chosen).tolist()
    with watched(is_interactive) as watch:
        for index, players in zip(chosen.tolist(), pairs, strict=True):
            interpreter = Interpreter(lineup, matches[index], states, None, watch, players)
            match, moods = interpreter.match, list(interpreter.match.moods)
            while match.winner == NOBODY and match.hands < until and match.moods == moods:
                interpreter.play(until)
            interpreter.store(matches[index])


class Interpreter(HandLog):
    """Plays one match on a copy of its record, and writes down its hands as the table's log."""

    def __init__(
        self,
        lineup: Lineup,
        record: np.void,
        states: PlayerStates,
        hands: list[Hand] | None = None,
        watch: Watch | None = None,
        players: Sequence[int] = (),
    ) -> None:
        """Copies the record. `players` has the two numbers in `states`, if not the record's."""
        super().__init__(lineup.terms.keeps_chance)
        self._lineup, self._hands, self.watch = lineup, hands, watch or Watch()
        self._game_name = f"The game {lineup.game.name()}"
        values = {name: record[name].tolist() for name in _FIELDS}
        self.match = cast(MatchRecord, SimpleNamespace(**values))
        self.match.rng = rng = Stream(0)
        rng.state0, rng.state1 = record["rng"].tolist()
        players = players or self.match.players
        self._kinds = {  # with each player's own traits
            (seat, kind): states.kind_of(players[seat], lineup.kinds[kind])
            for seat in range(2)
            for kind in sorted(
                {*lineup.kinds_of(self.match.own_kinds[seat]), self.match.kinds[seat]}
            )
        }
        self._rules = [states.kind_of(player, lineup.rule) for player in players]
        self._players = {
            (seat, index): states.of(players[seat], lineup.kinds[index])
            for (seat, index), kind in self._kinds.items()
            if kind.remembers
        }
        self._frozen = {
            place: deepcopy(memory_of(player))
            for place, player in self._players.items()
            if self._kinds[place].is_frozen
        }
        self._is_new = self.match.hands == 0

    def play(self, until: int) -> None:
        """Plays on until a transition, the end of the match or `until`, or for a short while."""
        checkpoint()
        match, lineup = self.match, self._lineup
        self.watch.turn = [self._game_name]
        if self._is_new:
            self._is_new = False
            for (seat, _), player in self._players.items():
                player._reseed(derive(match.seed, seat))
        until = min(until, match.hands + _HANDS_BETWEEN_CHECKPOINTS)
        try:
            with playing(lineup.game):
                self._play_hands(until)
        except PokerlabError:
            raise
        except Exception as error:
            failure = describe_failure(error, lineup.game.play_hand)
            raise AgentError(f"{self._game_name} failed. {failure}") from error
        if match.winner != NOBODY:
            self._tell("after_match", lambda seat: SeenMatch(match.winner == seat, match.hands))
        self.watch.turn = []

    def store(self, record: np.void) -> None:
        for name in _FIELDS:
            record[name] = getattr(self.match, name)
        record["rng"] = self.match.rng.state0, self.match.rng.state1

    @property
    def labels(self) -> tuple[str, str]:
        """The kinds that the two players are now."""
        kinds, (first, second) = self._lineup.kinds, self.match.kinds
        return kinds[first].label, kinds[second].label

    def hand_ended(self, table: Table, button: int, chips: int, won: int) -> None:
        if self._players or self._hands is not None:
            hand = self._whole_hand(table, button, chips, won)
            if self._hands is not None:
                self._hands.append(hand)
            self._tell("after_hand", hand.seen_from)
        self.new_hand()

    def _whole_hand(self, table: Table, button: int, chips: int, won: int) -> Hand:
        return self.hand(table, button, chips, won, self.labels)._replace(
            players=tuple([player + 1 for player in self.match.players]),
            moods=tuple([self._lineup.moods[mood] for mood in self.match.moods]),
        )

    def _play_hands(self, until: int) -> None:
        match, play_hand, terms = self.match, self._lineup.game.play_hand, self._lineup.terms
        strategies, rules = ((self._act, 0), (self._act, 1)), ((self._judge, 0), (self._judge, 1))
        play_match(play_hand, match, match.rng, strategies, rules, terms, until, self)

    def _act(self, spot: GameSpot, rng: Stream, seat: int) -> int:
        place = seat, self.match.kinds[seat]
        kind, player = self._kinds[place], self._players.get(place)
        action = self._ask(kind, kind.strategy if player is None else player.act, spot, rng)
        self.moves.append(Move(seat, spot, action))
        return action

    def _judge(self, standing: Standing, rng: Stream, seat: int) -> int:
        return self._ask(self._rules[seat], self._rules[seat].strategy, standing, rng)

    def _ask(
        self, kind: Kind, act: Callable[[GameSpot, Stream], int], seen: GameSpot, rng: Stream
    ) -> int:
        self.watch.turn = [kind.label]
        answer = ask(kind, act, seen, rng)
        self.watch.turn = [self._game_name]
        return answer

    def _tell(self, method: str, news_for: Callable[[int], object]) -> None:
        for place, player in self._players.items():
            if place in self._frozen:
                replace_memory(player, deepcopy(self._frozen[place]))
                continue
            news, label = news_for(place[0]), self._kinds[place].label
            self.watch.turn = [label]
            tell(label, getattr(player, method), news)
