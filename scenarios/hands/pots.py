"""Who gets the pots of a recorded hand: by the cards, and by the chances of an all-in."""

from collections.abc import Iterator

from pokerlab.abm.holdem.all_in import boards_won, pot_shares
from pokerlab.abm.holdem.evaluator import rank
from pokerlab.abm.holdem.table_cards import board_size_on
from pokerlab.scenarios.hands.recorded import RIVER, ROUNDING, RecordedHand


def pots_of(hand: RecordedHand) -> Iterator[tuple[float, list[int]]]:
    """Gives the main pot and then each side pot, with the seats that can win it."""
    matched = [paid - dead for paid, dead in zip(hand.paid, hand.dead, strict=True)]
    contenders, below = hand.still_in, 0.0
    while contenders:
        level = min(matched[seat] for seat in contenders)
        deeper = [each for each in contenders if matched[each] > level + ROUNDING * hand.big_blind]
        up_to = sum(hand.dead) + sum(min(each, level) if deeper else each for each in matched)
        yield up_to - below, contenders
        contenders, below = deeper, up_to


def settled(hand: RecordedHand, mucked: set[int]) -> list[float] | None:
    """Gives what each seat collects before any rake, or None if a hidden card decides that."""
    collected = [0.0] * len(hand.players)
    for amount, seats in pots_of(hand):
        winners = [seat for seat in seats if seat not in mucked] or seats
        if len(winners) > 1:
            if not all(seat in hand.cards for seat in winners):
                return None
            ranks = {seat: rank((*hand.board, *hand.cards[seat])) for seat in winners}
            winners = [seat for seat in winners if ranks[seat] == min(ranks.values())]
        for seat in winners:
            collected[seat] += amount / len(winners)
    return collected


def adjusted_winnings(hand: RecordedHand) -> list[float] | None:
    """Gives the winnings with each pot shared by the chances when the betting ended.

    It is None unless that was before the river, and the cards of all who stayed in are known.
    """
    if len(hand.players) - len(hand.folded) < 2:
        return None
    still_in, street, winnings = hand.still_in, hand.last_betting_street, hand.winnings
    if winnings is None or street == RIVER or not all(seat in hand.cards for seat in still_in):
        return None
    board = hand.board[: board_size_on(street)]
    # Folded cards are left in the deck, since a file shows them only for some players.
    shown = [card for seat in still_in for card in hand.cards[seat]]
    after_rake = 1 - hand.rake / sum(hand.paid) if hand.rake > 0 else 1
    adjusted = [-paid for paid in hand.paid]
    for amount, seats in pots_of(hand):
        shares = pot_shares(boards_won([hand.cards[seat] for seat in seats], board, shown))
        for seat, share in zip(seats, shares.tolist(), strict=True):
            adjusted[seat] += share * amount * after_rake
    for seat in hand.cashed_out:  # The site has paid them by their chances already.
        adjusted[seat] = winnings[seat]
    return adjusted
