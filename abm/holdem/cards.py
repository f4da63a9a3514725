"""Cards and the deal. A card is `4 * rank + suit`: 0 is the 2 of clubs, 51 the ace of spades."""

import math

from pokerlab.abm.engine.jit import compiled, inlined
from pokerlab.abm.engine.stream import Stream, fair_word, pick

RANKS = "23456789TJQKA"
SUITS = "cdhs"

Hole = tuple[int, int]
Board = tuple[int, int, int, int, int]

_DEALS = math.perm(52, 9)


def card_name(card: int) -> str:
    """As hand histories and treys write it: 51 is "As"."""
    return RANKS[card // 4] + SUITS[card % 4]


@inlined
def shuffle(rng: Stream) -> int:
    """A fresh deck, as one word that fixes its top nine cards.

    Each card is picked as a place among the cards still in the deck, so nothing is stored or
    drawn twice, and the board need not be looked at unless there is a showdown.
    """
    return fair_word(rng, _DEALS)


@compiled
def hole_cards(deck: int) -> tuple[Hole, Hole]:
    a, b, c, d, _ = _hole_places(deck)
    return (a, _card(b, (a,))), (_card(c, (b, a)), _card(d, (c, b, a)))


@compiled
def board_cards(deck: int) -> Board:
    a, b, c, d, rest = _hole_places(deck)
    e, rest = pick(rest, 48)
    f, rest = pick(rest, 47)
    g, rest = pick(rest, 46)
    h, rest = pick(rest, 45)
    i, rest = pick(rest, 44)
    return (
        _card(e, (d, c, b, a)),
        _card(f, (e, d, c, b, a)),
        _card(g, (f, e, d, c, b, a)),
        _card(h, (g, f, e, d, c, b, a)),
        _card(i, (h, g, f, e, d, c, b, a)),
    )


@inlined
def _hole_places(deck: int) -> tuple[int, int, int, int, int]:
    a, rest = pick(deck, 52)
    b, rest = pick(rest, 51)
    c, rest = pick(rest, 50)
    d, rest = pick(rest, 49)
    return a, b, c, d, rest


@inlined
def _card(place: int, taken: tuple[int, ...]) -> int:
    """The card at `place` among those left, after the places `taken`, the latest first."""
    for earlier in taken:
        place += place >= earlier
    return place
