"""Cards and the deal. A card is `4 * rank + suit`: 0 is the 2 of clubs, 51 the ace of spades."""

import math

from pokerlab.abm.compiling.jit import compiled, inlined
from pokerlab.abm.compiling.lanes import next_eight, opaque
from pokerlab.abm.compiling.stream import Stream, fair_word, pick

RANKS = "23456789TJQKA"
SUITS = "cdhs"

Hole = tuple[int, int]
Holes = tuple[Hole, Hole]  # the button's, and the big blind's
Board = tuple[int, int, int, int, int]
Deck = tuple[int, int]  # the top card, and the next eight as the bytes of a word

_DEALS = math.perm(52, 9)


def card_name(card: int) -> str:
    """As hand histories and treys write it: 51 is "As"."""
    return RANKS[card // 4] + SUITS[card % 4]


@inlined
def shuffle(rng: Stream) -> Deck:
    """The top nine cards of a fresh deck."""
    return deck_of(fair_word(rng, _DEALS))


@compiled
def deck_of(word: int) -> Deck:
    """One word fixes all nine cards. It does what this would, for all of them at once:

    left = list(range(52))
    for count in range(52, 43, -1):
        place, word = pick(word, count)
        yield left.pop(place)
    """
    top = pick(word, 52)[0]
    # Fixed to this spot, the deal overlaps with the betting, and a showdown need not wait for it.
    return top, opaque(next_eight(word, top, 52))


@compiled
def second_look(deck: Deck) -> Deck:
    """The same deck. Compiled code reads its cards anew, and so need not hold on to them."""
    return deck[0], opaque(deck[1])


@compiled
def hole_cards(deck: Deck) -> Holes:
    return (deck[0], _card(deck, 1)), (_card(deck, 2), _card(deck, 3))


@compiled
def board_cards(deck: Deck) -> Board:
    return _card(deck, 4), _card(deck, 5), _card(deck, 6), _card(deck, 7), _card(deck, 8)


@inlined
def _card(deck: Deck, depth: int) -> int:
    return deck[1] >> 8 * (depth - 1) & 255
