"""The betting of one hand of no-limit hold'em at a table of 2 to 9.

With two seats and no ante it is `play_hand` in `rules.py`, which is the same rules made faster.
"""

from collections.abc import Callable

from pokerlab.abm.compiling.jit import inlined
from pokerlab.abm.compiling.stream import Stream
from pokerlab.abm.holdem.pots import settle
from pokerlab.abm.holdem.rules import CALL, FOLD, Rules, share_of_chips
from pokerlab.abm.holdem.spot import Spot
from pokerlab.abm.holdem.table_cards import board_of, deal_cards, hole_of
from pokerlab.abm.rules.deal import MAX_MOVES, MAX_SEATS, Deal, HouseRules
from pokerlab.abm.rules.table_play import count_move
from pokerlab.abm.values.errors import InputError

Ask = Callable[[Spot, Stream, int], int]  # is given the block of the player whose turn it is

_NOT_YET = -1
_TOO_LONG = f"A hand at a table has more than {MAX_MOVES:,} actions. Give max_raises a limit."


@inlined
def play_table_hand(
    deal: Deal, ask: Ask, rules: Rules, house: HouseRules, rng: Stream, cards: Stream
) -> None:
    """Deals and plays a hand. The cards have a stream of their own, and players draw from `rng`."""
    deal_cards(deal, cards)
    play_dealt_hand(deal, ask, rules, house, rng, cards)


@inlined
def play_dealt_hand(
    deal: Deal, ask: Ask, rules: Rules, house: HouseRules, rng: Stream, cards: Stream
) -> None:
    """Plays the betting of a hand whose cards are dealt, and settles it."""
    first = _after(deal, _post_antes_and_blinds(deal, rules, house))
    for street in range(rules.streets):
        _play_street(deal, street, first, ask, rules, rng)
        if deal.in_hand == 1:
            break
        if street == 0:
            deal.at_the_flop = deal.in_hand
        if deal.bet >= deal.next_deepest:  # At most one player has chips left to bet.
            break
        first = deal.first_in
    settle(deal, house, cards)


@inlined
def _post_antes_and_blinds(deal: Deal, rules: Rules, house: HouseRules) -> int:
    """Posts the forced bets. Whoever has too little posts all, but the bet is a whole big blind.

    Returns the position of the big blind.
    """
    deal.ante = share_of_chips(deal.level, house.ante)
    deal.in_hand, deal.pot, deal.move_count, deal.at_the_flop = deal.seats, 0, 0, 0
    for position in range(MAX_SEATS):
        deal.still_in[position] = deal.players[position] if position < deal.seats else 0
    for position in range(deal.seats):
        ante = min(deal.ante, deal.stacks[position])
        deal.behind[position] = deal.stacks[position] - ante
        deal.put_in[position] = 0
        before = position + 1 if position + 1 < deal.seats else 0
        deal.faced[position], deal.previous_in[position] = before, before
        deal.next_in[before] = position
        deal.pot += ante
    deal.first_in = _after(deal, 0)
    _find_deepest(deal)

    small = 0 if deal.seats == 2 else _after(deal, 0)
    big = _after(deal, small)
    _pay(deal, small, min(share_of_chips(deal.level, rules.small_blind), deal.behind[small]))
    _pay(deal, big, min(deal.level, deal.behind[big]))
    deal.bet, deal.bettor = deal.level, big
    return big


@inlined
def _play_street(deal: Deal, street: int, first: int, ask: Ask, rules: Rules, rng: Stream) -> None:
    """Goes round the table until everyone who can act has done so since the last raise."""
    deal.street, deal.raises, deal.step = street, 0, deal.level
    for position in range(MAX_SEATS):
        deal.acted_at[position] = _NOT_YET

    position, turns_left = first, deal.in_hand
    while turns_left > 0 and deal.in_hand > 1:
        turns_left -= 1
        if _can_act(deal, position) and _take_turn(deal, position, ask, rules, rng):
            turns_left = deal.in_hand - 1
        position = deal.next_in[position]


@inlined
def _can_act(deal: Deal, position: int) -> bool:
    return deal.put_in[position] < _effective_stack(deal, position)


@inlined
def _take_turn(deal: Deal, position: int, ask: Ask, rules: Rules, rng: Stream) -> bool:
    """Asks the player and carries out its action. Returns whether that was a raise."""
    deal.faced[position] = deal.next_in[position] if deal.bettor == position else deal.bettor
    spot = _spot(deal, position, rules)
    action = ask(spot, rng, deal.blocks[position])
    _write_down(deal, position, action)
    count_move(deal, position, spot.to_call, action)
    if action == FOLD:
        _fold(deal, position)
    elif action == CALL:
        _pay(deal, position, deal.put_in[position] + spot.to_call)
    else:
        _raise(deal, position, action)
    deal.acted_at[position] = deal.bet
    return action > 0


@inlined
def _fold(deal: Deal, position: int) -> None:
    """Takes a player out of the hand, so that play passes it by."""
    deal.still_in[position], deal.behind[position], deal.in_hand = 0, 0, deal.in_hand - 1
    before, after = deal.previous_in[position], deal.next_in[position]
    deal.next_in[before], deal.previous_in[after] = after, before
    deal.first_in = after if deal.first_in == position else deal.first_in
    deal.bettor = after if deal.bettor == position else deal.bettor
    _find_deepest(deal)


@inlined
def _raise(deal: Deal, position: int, total: int) -> None:
    _pay(deal, position, total)
    deal.step = max(deal.step, total - deal.bet)
    deal.bet, deal.bettor, deal.raises = total, position, deal.raises + 1


@inlined
def _pay(deal: Deal, position: int, total: int) -> None:
    deal.pot += total - deal.put_in[position]
    deal.put_in[position] = total


@inlined
def _spot(deal: Deal, position: int, rules: Rules) -> Spot:
    most, put_in = _effective_stack(deal, position), deal.put_in[position]
    bet, pot = min(deal.bet, most), _pot_within(deal, most)
    # An all-in of less than a full raise does not let those who have acted raise again.
    acted_at = deal.acted_at[position]
    is_open = acted_at == _NOT_YET or deal.bet - acted_at >= deal.step
    can_raise = bet < most and is_open and deal.raises < rules.max_raises
    ids = deal.still_in
    return Spot(
        cards=hole_of(deal, position),
        button=position == 0,
        stack=deal.behind[position],
        opponent_stack=_deepest_opponent(deal, position),
        starting_stack=deal.starting_stack,
        level=deal.level,
        hand=deal.number,
        pot=pot,
        to_call=bet - put_in,
        raises=deal.raises,
        can_raise=can_raise,
        min_raise=min(most, bet + deal.step),
        street=deal.street,
        board=board_of(deal, deal.street),
        rest_of_pot=pot - put_in - bet,
        seats=deal.seats,
        in_hand=deal.in_hand,
        position=position,
        mood=deal.moods[position],
        opponent=deal.players[deal.faced[position]],
        players=(ids[0], ids[1], ids[2], ids[3], ids[4], ids[5], ids[6], ids[7], ids[8]),
    )


@inlined
def _after(deal: Deal, position: int) -> int:
    """Returns the position that sits to the left of this one."""
    return position - 1 if position else deal.seats - 1


@inlined
def _effective_stack(deal: Deal, position: int) -> int:
    """Returns the most that a player can put in: its own stack, or what an opponent could match."""
    return min(deal.behind[position], deal.next_deepest)


@inlined
def _deepest_opponent(deal: Deal, position: int) -> int:
    return deal.next_deepest if deal.behind[position] == deal.deepest else deal.deepest


@inlined
def _find_deepest(deal: Deal) -> None:
    first, second = 0, 0
    for position in range(deal.seats):
        stack = deal.behind[position]
        first, second = max(first, stack), max(second, min(first, stack))
    deal.deepest, deal.next_deepest = first, second


@inlined
def _pot_within(deal: Deal, most: int) -> int:
    """Returns the part of the pot that a player can win who can put in no more than `most`."""
    pot = deal.pot
    if deal.bet > most:
        for position in range(deal.seats):
            pot -= max(deal.put_in[position] - most, 0)
    return pot


@inlined
def _write_down(deal: Deal, position: int, action: int) -> None:
    move = deal.move_count
    if move == MAX_MOVES:
        raise InputError(_TOO_LONG)
    deal.moves[move], deal.move_positions[move] = action, position
    deal.move_streets[move], deal.move_count = deal.street, move + 1
