"""A hand of hold'em in PHH, the Poker Hand History format.

PHH knows only the full game of no-limit hold'em, so a street that has no betting here is written
as one on which both players check.
"""

from collections.abc import Iterator, Sequence

from pokerlab.abm.holdem.cards import STREETS, card_name
from pokerlab.abm.holdem.rules import CALL, FOLD
from pokerlab.abm.rules.hand import Hand, Move


def phh_fields(hand: Hand, small: int, players: tuple[str, str]) -> dict[str, object]:
    """`small` is the small blind in chips, and `players` names the two seats."""
    # Heads-up, p1 is the big blind and p2 acts first. If the blinds are equal, p1 does, and on
    # every street. So where the order has to change at the flop, the button posts one chip less,
    # which its first action makes up.
    if small == hand.level and _by_street(hand)[1]:
        small -= 1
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
    shows = [f"{name} sm {_cards(hand.cards[seat])}" for seat, name in names.items()]
    all_in, bet, dealt = min(hand.stacks), hand.level, 0
    for size, moves in zip(STREETS.values(), _by_street(hand), strict=True):
        if size and not (moves or hand.showdown):
            return
        if size:
            if bet >= all_in:
                yield from shows
                shows = []
            yield f"d db {_cards(hand.board[dealt:size])}"
        yield from _betting(hand, moves, names, bet, before=bet if size else 0)
        if size and not moves and bet < all_in:
            yield from ("p1 cc", "p2 cc")
        bet, dealt = max([bet, *(move.action for move in moves)]), size
    if hand.showdown:
        yield from shows


def _by_street(hand: Hand) -> list[list[Move]]:
    """A call ends a street, unless it is the street's first action."""
    streets: list[list[Move]] = [[] for _ in STREETS]
    street = 0
    for move in hand.moves:
        streets[street].append(move)
        street += move.action == CALL and len(streets[street]) > 1
    return streets


def _betting(
    hand: Hand, moves: list[Move], names: dict[int, str], bet: int, before: int
) -> Iterator[str]:
    """One street's. PHH's totals leave out what each player had put in `before` it."""
    last_raise = 0
    for seat, _, action in moves:
        if action in (FOLD, CALL):
            yield f"{names[seat]} {'f' if action == FOLD else 'cc'}"
            continue
        # PHH allows less than a full raise only as the raiser's own all-in. So a raise that just
        # covers a shorter stack is written at its full size, and the excess goes back.
        full = min(bet + max(hand.level, last_raise), hand.stacks[seat])
        total = max(action, full) if action == min(hand.stacks) else action
        yield f"{names[seat]} cbr {total - before}"
        bet, last_raise = action, action - bet


def _cards(cards: Sequence[int]) -> str:
    return "".join(map(card_name, cards))
