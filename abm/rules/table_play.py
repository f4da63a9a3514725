"""The rules between the hands at a table: the button, the stacks, the counts and the moods."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from pokerlab.abm.compiling.jit import inlined
from pokerlab.abm.compiling.stream import Stream, derive, start
from pokerlab.abm.rules.deal import MAX_SEATS, Deal
from pokerlab.abm.rules.hand import FOLD
from pokerlab.abm.rules.match import Terms, kind_in, level_of
from pokerlab.abm.rules.moods import CALM, TILT, Standing, mood_after, streak_after
from pokerlab.abm.rules.record import NOBODY
from pokerlab.abm.rules.table_records import SeatRecord, Stacks, TableRecord, TableTerms

Seats = Sequence[SeatRecord]

RULE, FIRST_MOOD = 0, 1  # A seat has the block of its tilt rule, and then one for each mood.

_DECIDED, _ENTERED, _RAISED = 1, 2, 3  # what a move before the flop counts as
_CARDS, _PLAY = 0, 1  # the parts of a hand's seed
_RESET, _TOPPED_UP, _TO_THE_END = (each.value for each in Stacks)


class Streams(NamedTuple):
    cards: Stream
    play: Stream


@inlined
def begin_hand(
    table: TableRecord,
    seats: Seats,
    blocks: Any,
    deal: Deal,
    terms: Terms,
    stacks: int,
    streams: Streams,
) -> bool:
    """Moves the button and sets `deal` up, unless the table's hands are over or one is left."""
    if table.hands >= table.until:
        return False
    button = table.button
    for _ in range(len(seats)):
        button = button + 1 if button + 1 < len(seats) else 0
        if _is_dealt_in(seats[button], stacks):
            break

    count, place = 0, button
    for _ in range(len(seats)):
        seat = seats[place]
        if _is_dealt_in(seat, stacks):
            deal.places[count], deal.players[count], deal.moods[count] = place, seat.id, seat.mood
            deal.stacks[count] = _opening_stack(seat, terms.stack, stacks)
            deal.blocks[count] = blocks[place][FIRST_MOOD + seat.mood]
            count += 1
        place = place - 1 if place else len(seats) - 1
    if count < 2:
        return False

    for position in range(MAX_SEATS):
        deal.boldest[position], deal.later_moves[position], deal.later_raises[position] = 0, 0, 0
    deal.seats, deal.number = count, table.hands + 1
    deal.level, deal.starting_stack = level_of(terms, table.hands), terms.stack
    start(streams.cards, derive(table.cards_seed, 2 * table.hands + _CARDS))
    start(streams.play, derive(table.play_seed, 2 * table.hands + _PLAY))
    table.button = button
    return True


@inlined
def _is_dealt_in(seat: SeatRecord, stacks: int) -> bool:
    return seat.player != NOBODY and (stacks != _TO_THE_END or seat.chips > 0)


@inlined
def _opening_stack(seat: SeatRecord, starting_stack: int, stacks: int) -> int:
    if stacks == _RESET:
        return starting_stack
    return max(seat.chips, starting_stack) if stacks == _TOPPED_UP else seat.chips


@inlined
def count_move(deal: Deal, position: int, price: int, action: int) -> None:
    """Counts an action toward the player's VPIP, PFR and aggression. A call would cost `price`."""
    is_raise, is_fold = action > 0, action == FOLD
    if deal.street == 0:
        move = _RAISED if is_raise else _DECIDED if is_fold or price == 0 else _ENTERED
        deal.boldest[position] = max(deal.boldest[position], move)
    else:
        deal.later_moves[position] += is_raise | is_fold | (price > 0)
        deal.later_raises[position] += is_raise


@inlined
def end_hand(table: TableRecord, seats: Seats, deal: Deal) -> None:
    """Pays the players, and counts how they played."""
    in_blinds = 1 / deal.level
    for position in range(deal.seats):
        seat, won = seats[deal.places[position]], deal.won[position]
        seat.last_stack, seat.chips = deal.stacks[position], deal.stacks[position] + won
        seat.hands, seat.hands_in_all = seat.hands + 1, seat.hands_in_all + 1
        seat.winnings += won
        seat.expected += deal.expected[position]
        seat.squares += (won * in_blinds) * (won * in_blinds)
        seat.could_enter += deal.boldest[position] >= _DECIDED
        seat.entered += deal.boldest[position] >= _ENTERED
        seat.raised += deal.boldest[position] >= _RAISED
        seat.later_moves += deal.later_moves[position]
        seat.later_raises += deal.later_raises[position]
        table.checksum = (9 * table.checksum + won) & (2**59 - 1)

    table.hands += 1
    table.flops += deal.at_the_flop > 0
    table.at_flops += deal.at_the_flop
    table.showdowns += deal.in_hand > 1
    table.pots += deal.pot * in_blinds
    table.rake += deal.rake


@inlined
def judge_players(
    ask_rule: Callable[[Standing, Stream, int], int],
    seats: Seats,
    blocks: Any,
    deal: Deal,
    terms: Terms,
    table_terms: TableTerms,
    rng: Stream,
) -> None:
    """Asks the tilt rule about each player who was dealt in and plays on, and sets its mood."""
    for position in range(deal.seats):
        place = deal.places[position]
        seat = seats[place]
        if terms.can_tilt[seat.own_kind] and _is_dealt_in(seat, table_terms.stacks):
            seat.streak = streak_after(seat.streak, deal.won[position])
            standing = _standing(seats, deal, position, terms, table_terms.stacks)
            answer = ask_rule(standing, rng, blocks[place][RULE])
            mood = mood_after(answer, seat.mood)
            if mood != seat.mood:
                seat.changed_at = seat.hands_in_all
            if mood != seat.mood or answer == TILT:
                seat.tilted_at = seat.hands_in_all
            seat.mood = mood


@inlined
def _standing(seats: Seats, deal: Deal, position: int, terms: Terms, stacks: int) -> Standing:
    seat, most, has_random = seats[deal.places[position]], 0, False
    for other in range(deal.seats):
        if other != position:
            opponent = seats[deal.places[other]]
            most = max(most, counted_chips(opponent, terms.stack, stacks))
            has_random |= terms.is_random[kind_in(deal.moods[other], opponent.own_kind, terms)]
    return Standing(
        chips=counted_chips(seat, terms.stack, stacks),
        opponent_chips=most,
        starting_stack=terms.stack,
        level=deal.level,
        hand=deal.number,
        won=deal.won[position],
        streak=seat.streak,
        tilted=seat.mood != CALM,
        hands_since_change=seat.hands_in_all - seat.changed_at,
        opponent_is_random=has_random,
        mood=seat.mood,
        hands_in_all=seat.hands_in_all,
        hands_since_tilt=seat.hands_in_all - seat.tilted_at,
        went_to_showdown=(deal.in_hand > 1) & (deal.still_in[position] > 0),
        all_in_chance=deal.chances[position],
    )


@inlined
def counted_chips(seat: SeatRecord, starting_stack: int, stacks: int) -> int:
    """Returns what a tilt rule takes for a player's chips.

    In a cash game that counts its top-ups.
    """
    return seat.chips if stacks == _TO_THE_END else max(starting_stack + seat.winnings, 0)
