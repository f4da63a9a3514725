"""Compiles the loop that plays tables of 2 to 9.

A game's general loop serves every line-up. A tailored one has some strategies built in.
"""

from functools import lru_cache
from typing import Any

import numba
import numpy as np

from pokerlab.abm.compiling import calls
from pokerlab.abm.compiling.jit import inlined
from pokerlab.abm.compiling.stream import local_stream
from pokerlab.abm.compiling.tuple_views import view_of
from pokerlab.abm.engine.compiled.deciders import Code
from pokerlab.abm.engine.compiled.lazy_loop import LazyLoop
from pokerlab.abm.rules.deal import DEAL, MAX_MOVES, MAX_SEATS, Deal
from pokerlab.abm.rules.game import Game
from pokerlab.abm.rules.hand import NOT_DEALT, SeenHand
from pokerlab.abm.rules.match import Terms
from pokerlab.abm.rules.table_play import (
    FIRST_MOOD,
    Streams,
    begin_hand,
    counted_chips,
    end_hand,
    judge_players,
)
from pokerlab.abm.rules.table_records import MOOD_CHANGE, SEAT, TABLE, TableTerms
from pokerlab.abm.values.arrays import Ints, Records

TABLES_DONE, CHANGES = range(2)  # what the loop counts in `at`

_HANDS_A_CALL = 2**16  # Python can notice a Ctrl-C only between two calls.
_OWN, _THEIRS, _MOVERS, _SHOWN = _LINES = range(4)  # of what a `SeenHand` is made from
_NOT_SHOWN = -1
_BY_ADDRESS = calls.one_of([])


def new_scratch() -> tuple[Records, Ints]:
    """Returns the room that the loop needs for the hand that it is playing."""
    return np.empty(1, DEAL), np.empty((len(_LINES), MAX_MOVES + 8), np.int64)


@lru_cache(maxsize=256)
def table_loop(game: type[Game], terms_type: Any, inline: tuple[Code, ...] = ()) -> LazyLoop:
    """Returns the general loop of a game with tables, or one tailored to these strategies."""
    play_table_hand, ask = game.play_table_hand, calls.one_of([code.decide for code in inline])

    def play_tables(
        tables: Records,
        seats: Records,
        blocks: Ints,
        terms: Terms,
        table_terms: TableTerms,
        is_told: bool,
        has_moods: bool,
        deals: Records,
        lines: Ints,
        changes: Records,
        at: Ints,
    ) -> int:
        """Plays the tables from `at[TABLES_DONE]` on for a while, and returns the hands."""
        deal, streams, hands = deals[0], Streams(local_stream(), local_stream()), 0
        while at[TABLES_DONE] < len(tables) and hands < _HANDS_A_CALL:
            if at[CHANGES] + MAX_SEATS > len(changes):
                break
            index = at[TABLES_DONE]
            table, seated, own = tables[index], seats[index], blocks[index]
            if not begin_hand(table, seated, own, deal, terms, table_terms.stacks, streams):
                at[TABLES_DONE] += 1
                continue
            house = table_terms.house
            play_table_hand(deal, ask, terms.rules, house, streams.play, streams.cards)
            end_hand(table, seated, deal)
            hands += 1
            if is_told:
                _tell_of_hand(deal, own, lines)
            if has_moods:
                judge_players(_BY_ADDRESS, seated, own, deal, terms, table_terms, streams.play)
                _note_changes(index, seated, deal, terms, table_terms, changes, at)
        return hands

    def array(dtype: Any, dimensions: int = 1) -> Any:
        return numba.types.Array(numba.from_dtype(np.dtype(dtype)), dimensions, "C")

    signature = numba.int64(
        *(array(TABLE), array(SEAT, 2), array(np.int64, 3), terms_type, numba.typeof(TableTerms())),
        *(numba.boolean, numba.boolean, array(DEAL), array(np.int64, 2), array(MOOD_CHANGE)),
        array(np.int64),
    )
    return LazyLoop(play_tables, signature, "tables", game, play_table_hand, inline, None)


@inlined
def _tell_of_hand(deal: Deal, blocks: Ints, lines: Ints) -> None:
    """Calls `after_hand` for each memory of each player who was dealt in."""
    for move in range(deal.move_count):
        lines[_MOVERS, move] = deal.players[deal.move_positions[move]]
    for card in range(2 * deal.seats):
        is_shown = deal.in_hand > 1 and deal.still_in[card // 2] > 0
        lines[_SHOWN, card] = deal.cards[card] if is_shown else NOT_DEALT

    for position in range(deal.seats):
        own = blocks[deal.places[position]]
        for mood in range(FIRST_MOOD, len(own)):
            is_new = calls.word_of(own[mood], calls.AFTER_HAND) != 0
            for earlier in range(FIRST_MOOD, mood):  # Several moods may share a block.
                is_new &= own[earlier] != own[mood]
            if is_new:
                calls.tell(own[mood], calls.AFTER_HAND, _seen_from(deal, position, lines))


@inlined
def _seen_from(deal: Deal, position: int, lines: Ints) -> SeenHand:
    other, seats, moves = deal.faced[position], deal.seats, deal.move_count
    shown = 2 if deal.in_hand > 1 and deal.still_in[other] > 0 else _NOT_SHOWN
    return SeenHand(
        number=deal.number,
        level=deal.level,
        button=position == 0,
        stack=deal.stacks[position],
        opponent_stack=deal.stacks[other],
        cards=view_of(deal.cards[2 * position :], 2),
        opponent_cards=view_of(deal.cards[2 * other :], shown),
        board=view_of(deal.board, deal.board_size),
        actions=_actions_of(deal, position, lines[_OWN]),
        opponent_actions=_actions_of(deal, other, lines[_THEIRS]),
        won=deal.won[position],
        opponent=deal.players[other],
        position=position,
        players=view_of(deal.players, seats),
        stacks=view_of(deal.stacks, seats),
        winnings=view_of(deal.won, seats),
        shown_cards=view_of(lines[_SHOWN], 2 * seats),
        moves=view_of(deal.moves, moves),
        move_players=view_of(lines[_MOVERS], moves),
        move_streets=view_of(deal.move_streets, moves),
    )


@inlined
def _actions_of(deal: Deal, position: int, line: Ints) -> tuple[int, ...]:
    count = 0
    for move in range(deal.move_count):
        line[count] = deal.moves[move]
        count += deal.move_positions[move] == position
    actions: tuple[int, ...] = view_of(line, count)
    return actions


@inlined
def _note_changes(
    table: int,
    seats: Records,
    deal: Deal,
    terms: Terms,
    table_terms: TableTerms,
    changes: Records,
    at: Ints,
) -> None:
    for position in range(deal.seats):
        seat = seats[deal.places[position]]
        if seat.mood != deal.moods[position]:
            change = changes[at[CHANGES]]
            change.table, change.player, change.hand = table, seat.player, deal.number
            change.chips = counted_chips(seat, terms.stack, table_terms.stacks)
            change.won = deal.won[position]
            change.old_mood, change.new_mood = deal.moods[position], seat.mood
            at[CHANGES] += 1
