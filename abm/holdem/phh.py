"""Writes a hand of hold'em in PHH, the Poker Hand History format.

PHH knows only the full game of no-limit hold'em, so a street that has no betting here is written
as one on which everybody checks.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from pokerlab.abm.holdem.cards import STREETS, card_name
from pokerlab.abm.holdem.rules import CALL, FOLD
from pokerlab.abm.rules.hand import Hand, Move

_RIVER = 3


def phh_fields(hand: Hand, small: int, players: Sequence[str]) -> dict[str, object]:
    """Returns the hand's fields. `small` is the small blind, and `players` names the seats."""
    count = len(hand.stacks)
    seats = [(hand.button + 1 + turn) % count for turn in range(count)]
    blinds = {seats[0]: small, seats[1]: hand.level}
    if count == 2:
        # Heads-up, p1 is the big blind and p2 acts first. If the blinds are equal, p1 does, and on
        # every street. So where the order has to change at the flop, the button posts one chip
        # less, which its first action makes up.
        if small == hand.level and any(map(_street_of, hand.moves)):
            small -= 1
        blinds = {seats[0]: hand.level, seats[1]: small}
        seats = seats[::-1] if small == hand.level else seats
    fields = {
        "variant": "NT",
        "antes": [hand.ante] * count,
        "blinds_or_straddles": [small, hand.level, *[0] * (count - 2)],
        "min_bet": hand.level,
        "starting_stacks": [hand.stacks[seat] for seat in seats],
        "actions": list(_Writer(hand, seats, blinds).actions()),
        "finishing_stacks": [hand.stacks[seat] + hand.won[seat] for seat in seats],
        "players": [distinct_names(players)[seat] for seat in seats],
        "_kinds": [hand.kinds[seat] for seat in seats],
        "seats": [seat + 1 for seat in seats],
        "hand": hand.number,
    }
    # With this, whoever cannot pay the whole ante wins only as much of each other's.
    fields |= {"ante_trimming_status": True} if hand.ante else {}
    return fields | ({"_rake": hand.rake} if hand.rake else {})


def distinct_names(names: Sequence[str]) -> list[str]:
    """Returns the names, with a number after each one that several players have."""
    counts = Counter(names)
    return [
        f"{name} {names[: place + 1].count(name)}" if counts[name] > 1 else name
        for place, name in enumerate(names)
    ]


class _Writer:
    """Follows the betting, since PHH counts a raise for the street, and names every check."""

    def __init__(self, hand: Hand, seats: list[int], blinds: dict[int, int]) -> None:
        self._hand, self._still_in = hand, list(seats)
        self._names = {seat: f"p{number}" for number, seat in enumerate(seats, 1)}
        self._behind = [max(stack - hand.ante, 0) for stack in hand.stacks]
        self._put_in = [min(blinds.get(seat, 0), most) for seat, most in enumerate(self._behind)]
        self._bet, self._river_bettor = hand.level, seats[0]

    def actions(self) -> Iterator[str]:
        hand, dealt, is_shown = self._hand, 0, False
        for seat, name in self._names.items():
            yield f"d dh {name} {_cards(hand.cards[seat])}"
        for street, size in enumerate(STREETS.values()):
            moves = [move for move in hand.moves if _street_of(move) == street]
            if street and not (moves or hand.showdown):
                return
            with_chips = [s for s in self._still_in if self._put_in[s] < self._behind[s]]
            if street and len(with_chips) < 2 and not is_shown:
                is_shown = True
                yield from self._shows()
            if street:
                yield f"d db {_cards(hand.board[dealt:size])}"
            # PHH also has the checks of a street without betting, and that of a player whose last
            # opponent with chips has just folded.
            silent = [s for s in with_chips if self._put_in[s] < self._effective_stack(s)]
            silent = [seat for seat in silent if all(move.seat != seat for move in moves)]
            yield from self._betting(moves, street)
            if len(self._still_in) > 1:
                yield from (f"{self._names[seat]} cc" for seat in silent)
            dealt = size
        if hand.showdown and not is_shown:
            yield from self._shows()

    def _betting(self, moves: list[Move], street: int) -> Iterator[str]:
        before, step = self._bet if street else 0, self._hand.level
        for seat, _, action in moves:
            name, own, most = self._names[seat], self._behind[seat], self._effective_stack(seat)
            if action == FOLD:
                self._still_in.remove(seat)
                yield f"{name} f"
            elif action == CALL:
                self._put_in[seat] = min(self._bet, most)
                yield f"{name} cc"
            else:
                # PHH allows less than a full raise only as the raiser's own all-in. So a raise
                # that just covers a shorter stack is written at its full size, and the excess
                # goes back.
                total = max(action, min(self._bet + step, own)) if action == most else action
                yield f"{name} cbr {total - before}"
                step = max(step, action - self._bet)
                self._bet = self._put_in[seat] = action
                if street == _RIVER:
                    self._river_bettor = seat

    def _effective_stack(self, seat: int) -> int:
        deepest = max(self._behind[other] for other in self._still_in if other != seat)
        return min(self._behind[seat], deepest)

    def _shows(self) -> Iterator[str]:
        """Yields the lines of the showdown.

        The last player to bet on the river shows first, or else the first after the button.
        """
        seats = list(self._names)
        first = seats.index(self._river_bettor)
        for seat in seats[first:] + seats[:first]:
            if seat in self._still_in:
                yield f"{self._names[seat]} sm {_cards(self._hand.cards[seat])}"


def _street_of(move: Move) -> int:
    return getattr(move.spot, "street", 0)


def _cards(cards: Sequence[int]) -> str:
    return "".join(map(card_name, cards))
