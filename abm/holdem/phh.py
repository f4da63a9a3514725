"""A hand of hold'em in PHH, the Poker Hand History format.

PHH knows only the full game of no-limit hold'em, so a hand that reaches the board with chips
behind is written as one that both players check down.
"""

from collections.abc import Iterator, Sequence

from pokerlab.abm.holdem.cards import card_name
from pokerlab.abm.holdem.rules import CALL, FOLD
from pokerlab.abm.rules.hand import Hand


def phh_fields(hand: Hand, small: int, players: tuple[str, str]) -> dict[str, object]:
    """`small` is the small blind in chips, and `players` names the two seats."""
    # Heads-up, p1 is the big blind and p2 acts first. If the blinds are equal, p1 does.
    seats = (hand.button, 1 - hand.button)[:: 1 if small == hand.level else -1]
    if players[0] == players[1]:
        players = f"{players[0]} 1", f"{players[1]} 2"
    return {
        "variant": "NT",
        "antes": [0, 0],
        "blinds_or_straddles": [small, hand.level],
        "min_bet": hand.level,
        "starting_stacks": [hand.stacks[seat] for seat in seats],
        "actions": list(_actions(hand, {seat: f"p{n}" for n, seat in enumerate(seats, 1)})),
        "finishing_stacks": [hand.stacks[seat] + hand.won[seat] for seat in seats],
        "players": [players[seat] for seat in seats],
        "_kinds": [hand.kinds[seat] for seat in seats],
        "seats": [seat + 1 for seat in seats],
        "hand": hand.number,
    }


def _actions(hand: Hand, names: dict[int, str]) -> Iterator[str]:
    yield from (f"d dh {name} {_cards(hand.cards[seat])}" for seat, name in names.items())
    bet, last_raise = hand.level, 0
    for seat, _, action in hand.moves:
        if action in (FOLD, CALL):
            yield f"{names[seat]} {'f' if action == FOLD else 'cc'}"
            continue
        # PHH allows less than a full raise only as the raiser's own all-in. So a raise that just
        # covers a shorter stack is written at its full size, and the excess goes back.
        full = min(bet + max(hand.level, last_raise), hand.stacks[seat])
        yield f"{names[seat]} cbr {max(action, full) if action == min(hand.stacks) else action}"
        bet, last_raise = action, action - bet
    if not hand.showdown:
        return

    shows = [f"{name} sm {_cards(hand.cards[seat])}" for seat, name in names.items()]
    streets = [f"d db {_cards(hand.board[start:end])}" for start, end in ((0, 3), (3, 4), (4, 5))]
    if bet >= min(hand.stacks):
        yield from shows + streets
    else:
        for street in streets:
            yield from (street, "p1 cc", "p2 cc")
        yield from shows


def _cards(cards: Sequence[int]) -> str:
    return "".join(map(card_name, cards))
