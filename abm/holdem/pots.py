"""Who gets the chips when the betting at a table is over: side pots, odd chips and the rake."""

import math

from pokerlab.abm.compiling.jit import inlined
from pokerlab.abm.compiling.stream import Stream
from pokerlab.abm.holdem.cards import Board
from pokerlab.abm.holdem.evaluator import WORST_RANK, rank
from pokerlab.abm.holdem.rules import share_of_chips
from pokerlab.abm.holdem.table_cards import board_of, board_size_on, hole_of, run_out
from pokerlab.abm.rules.deal import MAX_SEATS, Deal, HouseRules

_RIVER = 3


@inlined
def settle(deal: Deal, house: HouseRules, cards: Stream) -> None:
    """Fills in the result of a hand whose betting is over."""
    _list_contenders(deal)
    _return_uncalled_bet(deal)
    _cut_pots(deal)
    deal.board_size = 5 if deal.in_hand > 1 else board_size_on(deal.street)
    cap = share_of_chips(deal.level, house.rake_cap)
    deal.rake = min(share_of_chips(deal.pot, house.rake), cap) if deal.at_the_flop else 0

    _clear_collected(deal)
    if deal.in_hand == 1:
        deal.collected[deal.contenders[0]] = deal.pot
    else:
        _award_pots(deal, board_of(deal, _RIVER))
    collected, raked = 0, 0  # Running sums make the winners' parts of the rake add up.
    for position in range(deal.seats):
        collected += deal.collected[position]
        part = int(deal.rake * (collected / deal.pot)) - raked if deal.rake else 0
        raked += part
        deal.won[position] = deal.collected[position] - part - deal.paid[position]
        deal.expected[position], deal.chances[position] = deal.won[position], math.nan
    if house.run_outs > 0 and _is_all_in_before_the_river(deal):
        _share_by_chances(deal, house.run_outs, cards)


@inlined
def _list_contenders(deal: Deal) -> None:
    count = 0
    for position in range(deal.seats - 1, -1, -1):
        deal.contenders[count] = position
        count += deal.still_in[position] > 0


@inlined
def _clear_collected(deal: Deal) -> None:
    for position in range(MAX_SEATS):
        deal.collected[position] = 0


@inlined
def _return_uncalled_bet(deal: Deal) -> None:
    highest, second = 0, 0
    for position in range(deal.seats):
        paid = min(deal.ante, deal.stacks[position]) + deal.put_in[position]
        deal.paid[position] = paid
        highest, second = max(highest, paid), max(second, min(highest, paid))
    deal.pot -= highest - second
    for position in range(deal.seats):
        deal.paid[position] = min(deal.paid[position], second)


@inlined
def _cut_pots(deal: Deal) -> None:
    """Cuts the pot into layers at the totals of the players who are still in."""
    deal.pot_count, below, left = 0, 0, deal.pot
    while left > 0:
        price = deal.pot
        for contender in range(deal.in_hand):
            paid = deal.paid[deal.contenders[contender]]
            price = min(price, paid if paid > below else price)
        layer = 0
        for position in range(deal.seats):
            layer += min(deal.paid[position], price) - min(deal.paid[position], below)
        deal.pots[deal.pot_count], deal.pot_prices[deal.pot_count] = layer, price
        deal.pot_count, below, left = deal.pot_count + 1, price, left - layer


@inlined
def _award_pots(deal: Deal, board: Board) -> None:
    """Adds each pot to what the best hand among those who paid for it has `collected`."""
    best, second, winner = WORST_RANK, WORST_RANK, 0
    for contender in range(deal.in_hand):
        position = deal.contenders[contender]
        own = deal.ranks[contender] = rank(board + hole_of(deal, position))
        winner = position if own < best else winner
        best, second = min(best, own), min(second, max(best, own))
    if deal.pot_count == 1 and best < second:
        deal.collected[winner] += deal.pot
    else:
        _share_pots(deal)


@inlined
def _share_pots(deal: Deal) -> None:
    """Awards the pots where there are side pots or equal hands."""
    for pot in range(deal.pot_count):
        price, best, winners = deal.pot_prices[pot], WORST_RANK, 0
        for contender in range(deal.in_hand):
            own = _rank_for(deal, contender, price)
            best, winners = min(best, own), winners * (own >= best) + (own <= best)
        share, odd_chips = divmod(deal.pots[pot], winners) if winners > 1 else (deal.pots[pot], 0)
        for contender in range(deal.in_hand):  # Odd chips go to the first after the button.
            wins = _rank_for(deal, contender, price) == best
            deal.collected[deal.contenders[contender]] += wins * (share + (odd_chips > 0))
            odd_chips -= wins


@inlined
def _rank_for(deal: Deal, contender: int, price: int) -> int:
    """Returns a player's rank for a pot, which is below every hand if it did not pay the price."""
    return deal.ranks[contender] + (deal.paid[deal.contenders[contender]] < price) * WORST_RANK


@inlined
def _last_betting(deal: Deal) -> int:
    """Returns the last street on which anybody acted."""
    return deal.move_streets[deal.move_count - 1] if deal.move_count else 0


@inlined
def _is_all_in_before_the_river(deal: Deal) -> bool:
    with_chips = 0
    for contender in range(deal.in_hand):
        position = deal.contenders[contender]
        with_chips += deal.paid[position] < deal.stacks[position]
    return (deal.in_hand > 1) & (with_chips <= 1) & (_last_betting(deal) < _RIVER)


@inlined
def _share_by_chances(deal: Deal, run_outs: int, cards: Stream) -> None:
    """Deals the rest of the board many times. Their mean result has no bias, and little luck."""
    face_up = board_size_on(_last_betting(deal))
    _clear_collected(deal)
    for _ in range(run_outs):
        _award_pots(deal, run_out(deal, face_up, cards))

    for contender in range(deal.in_hand):
        position, at_stake = deal.contenders[contender], 0
        for pot in range(deal.pot_count):
            at_stake += deal.pots[pot] * (deal.paid[position] >= deal.pot_prices[pot])
        mean = deal.collected[position] / run_outs
        deal.expected[position] = mean * (1 - deal.rake / deal.pot) - deal.paid[position]
        deal.chances[position] = mean / at_stake
