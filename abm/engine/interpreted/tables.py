"""Plays a table of 2 to 9 as plain Python, and gives each hand with all its cards and spots."""

from collections.abc import Iterator
from copy import deepcopy
from types import SimpleNamespace
from typing import Any

import numpy as np

from pokerlab.abm.compiling.by_game import playing
from pokerlab.abm.compiling.stream import Stream
from pokerlab.abm.engine.entrants.lineup import Lineup
from pokerlab.abm.engine.entrants.player_objects import memory_of, replace_memory
from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.engine.user_code.answers import ask
from pokerlab.abm.engine.user_code.cancelling import checkpoint
from pokerlab.abm.engine.user_code.telling import tell
from pokerlab.abm.engine.user_code.watchdog import NO_TURN, Watch
from pokerlab.abm.rules.deal import DEAL
from pokerlab.abm.rules.hand import GameSpot, Hand, Move
from pokerlab.abm.rules.match import kind_in
from pokerlab.abm.rules.moods import Standing
from pokerlab.abm.rules.record import NOBODY
from pokerlab.abm.rules.table_play import (
    Streams,
    begin_hand,
    counted_chips,
    end_hand,
    judge_players,
)
from pokerlab.abm.rules.table_records import TableTerms, own_seed
from pokerlab.abm.values.arrays import Records

# A row of `MOOD_CHANGE`, without its table.
Change = tuple[int, int, int, int, int, int]


class TableInterpreter:
    """Plays one table on a copy of its records, and writes them back after each hand."""

    def __init__(
        self,
        lineup: Lineup,
        table_terms: TableTerms,
        table: np.void,
        seats: Records,
        states: PlayerStates,
        watch: Watch | None = None,
    ) -> None:
        self._lineup, self._table_terms, self._watch = lineup, table_terms, watch or Watch()
        self._records = table, seats
        self._table, self._seats = _in_python(table), list(map(_in_python, seats))
        self._deal = _in_python(np.zeros(1, DEAL)[0])
        self._moves: list[Move] = []
        self.changes: list[Change] = []

        taken = [(place, s) for place, s in enumerate(self._seats) if s.player != NOBODY]
        self._rules = {place: states.kind_of(seat.player, lineup.rule) for place, seat in taken}
        self._kinds = {  # with each player's own traits
            (place, kind): states.kind_of(seat.player, lineup.kinds[kind])
            for place, seat in taken
            for kind in sorted(lineup.kinds_of(seat.own_kind))
        }
        self._players = {
            (place, index): states.of(self._seats[place].player, lineup.kinds[index])
            for (place, index), kind in self._kinds.items()
            if kind.remembers
        }
        self._frozen = {
            key: deepcopy(memory_of(player))
            for key, player in self._players.items()
            if self._kinds[key].is_frozen
        }
        for (place, _), player in self._players.items() if not self._table.hands else ():
            player._reseed(own_seed(self._table.play_seed, place))

    def hands(self) -> Iterator[Hand]:
        """Plays on to the table's `until`, and yields each hand as soon as it is over."""
        lineup, table, seats, deal = self._lineup, self._table, self._seats, self._deal
        terms, table_terms = lineup.terms, self._table_terms
        streams = Streams(Stream(0), Stream(0))
        # Here a block is only the number of a seat.
        blocks = [[place] * (1 + len(lineup.moods)) for place in range(len(seats))]
        while begin_hand(table, seats, blocks, deal, terms, table_terms.stacks, streams):
            checkpoint()
            self._moves.clear()
            with playing(lineup.game):
                lineup.game.play_table_hand(
                    deal, self._act, terms.rules, table_terms.house, streams.play, streams.cards
                )
                end_hand(table, seats, deal)
                hand, places = self._hand()
                self._tell(hand, places)
                judge_players(self._judge, seats, blocks, deal, terms, table_terms, streams.play)
            self._note_changes()
            self._store()
            yield hand

    def _act(self, spot: GameSpot, rng: Stream, place: int) -> int:
        key = place, self._kind_in_play(place)
        kind, player = self._kinds[key], self._players.get(key)
        self._watch.turn = [kind.label]
        action = ask(kind, kind.strategy if player is None else player.act, spot, rng)
        self._watch.turn = NO_TURN
        self._moves.append(Move(place, spot, action))
        return action

    def _judge(self, standing: Standing, rng: Stream, place: int) -> int:
        rule = self._rules[place]
        self._watch.turn = [rule.label]
        answer = ask(rule, rule.strategy, standing, rng)
        self._watch.turn = NO_TURN
        return answer

    def _kind_in_play(self, place: int) -> int:
        seat = self._seats[place]
        return kind_in(seat.mood, seat.own_kind, self._lineup.terms)

    def _hand(self) -> tuple[Hand, list[int]]:
        """Returns the hand, whose seats are those dealt in, and their places at the table."""
        deal, lineup = self._deal, self._lineup
        positions = sorted(range(deal.seats), key=deal.places.__getitem__)
        places = [deal.places[position] for position in positions]
        holes = deal.cards
        hand = Hand(
            number=deal.number,
            level=deal.level,
            button=positions.index(0),
            kinds=tuple([lineup.kinds[self._kind_in_play(place)].label for place in places]),
            stacks=tuple([deal.stacks[position] for position in positions]),
            cards=tuple([tuple(holes[2 * position : 2 * position + 2]) for position in positions]),
            moves=tuple([move._replace(seat=places.index(move.seat)) for move in self._moves]),
            showdown=deal.in_hand > 1,
            board=tuple(deal.board[: deal.board_size]),
            won=tuple([deal.won[position] for position in positions]),
            players=tuple([deal.players[position] for position in positions]),
            moods=tuple([lineup.moods[deal.moods[position]] for position in positions]),
            ante=deal.ante,
            rake=deal.rake,
        )
        return hand, places

    def _tell(self, hand: Hand, places: list[int]) -> None:
        for key, player in self._players.items():
            if key in self._frozen:
                replace_memory(player, deepcopy(self._frozen[key]))
            elif key[0] in places:
                self._watch.turn = [label := self._kinds[key].label]
                tell(label, player.after_hand, hand.seen_from(places.index(key[0])))
                self._watch.turn = NO_TURN

    def _note_changes(self) -> None:
        deal = self._deal
        for position in range(deal.seats):
            seat, old = self._seats[deal.places[position]], deal.moods[position]
            if seat.mood != old:
                chips = counted_chips(seat, self._lineup.terms.stack, self._table_terms.stacks)
                won = deal.won[position]
                self.changes.append((seat.player, deal.number, chips, won, old, seat.mood))

    def _store(self) -> None:
        table, seats = self._records
        for name, value in vars(self._table).items():
            table[name] = value
        seats[:] = [tuple(vars(seat).values()) for seat in self._seats]


def _in_python(record: np.void) -> Any:
    """Returns an object with the record's fields as Python's own numbers and lists."""
    return SimpleNamespace(**{name: record[name].tolist() for name in record.dtype.names or ()})
