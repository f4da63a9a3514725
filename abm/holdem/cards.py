"""Cards and the deal. A card is `4 * rank + suit`: 0 is the 2 of clubs, 51 the ace of spades."""

import math
import re
from collections.abc import Iterable
from numbers import Integral

from pokerlab.abm.compiling.jit import compiled, inlined
from pokerlab.abm.compiling.stream import Stream, fair_word, pick
from pokerlab.abm.compiling.vector_deal import next_eight, opaque
from pokerlab.abm.rules.hand import NOT_DEALT
from pokerlab.abm.values.errors import InputError

RANKS = "23456789TJQKA"
SUITS = "cdhs"

Hole = tuple[int, int]
Holes = tuple[Hole, Hole]  # the button's, and the big blind's
Board = tuple[int, int, int, int, int]
Deck = tuple[int, int]  # the top card, and the next eight as the bytes of a word

NO_BOARD: Board = (NOT_DEALT, NOT_DEALT, NOT_DEALT, NOT_DEALT, NOT_DEALT)
STREETS = {"before the flop": 0, "flop": 3, "turn": 4, "river": 5}  # with the size of the board

_DEALS = math.perm(52, 9)
_SUIT_LETTERS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, "\ufe0f")  # The last makes a sign an emoji.


def card_name(card: int) -> str:
    """Returns a card's name as hand histories and treys write it: 51 is "As"."""
    return RANKS[card // 4] + SUITS[card % 4]


def read_cards(cards: str | Iterable[str | int]) -> tuple[int, ...]:
    """Turns cards' names into their numbers, and refuses a card that is there twice.

    Args:
        cards: Text such as "As Td", "asTD" or "A♠ 10♦", or a list of names or of numbers. A -1,
            which a board has for a card that is not yet dealt, is left out.

    Returns:
        Each card as `4 * rank + suit`, from 0 (the two of clubs) to 51 (the ace of spades).

    Example:
        >>> read_cards("2c As")
        (0, 51)
    """
    found: list[int] = []
    for item in [cards] if isinstance(cards, str) else cards:
        if isinstance(item, str):
            text = item.translate(_SUIT_LETTERS).replace("10", "T")
            found += map(_card_called, re.findall(r"[^\s,]{1,2}", text))
        elif not isinstance(item, Integral) or not NOT_DEALT <= item < 52:
            raise InputError(f"{item!r} is not a card. Their numbers are from 0 to 51.")
        elif item != NOT_DEALT:
            found.append(int(item))
    for card in found:
        if found.count(card) > 1:
            raise InputError(f"{card_name(card)} is there twice, and a deck has only one.")
    return tuple(found)


def _card_called(name: str) -> int:
    rank, suit = name[0].upper(), name[1:].lower()
    if rank not in RANKS or not suit or suit not in SUITS:
        raise InputError(
            f"{name!r} is not a card. Write a rank ({' '.join(RANKS[::-1])}) and then a suit "
            f"({' '.join(SUITS)}), as in As or Td."
        )
    return 4 * RANKS.index(rank) + SUITS.index(suit)


@inlined
def shuffle(rng: Stream) -> Deck:
    """Returns the top nine cards of a fresh deck."""
    return deck_of(fair_word(rng, _DEALS))


@compiled
def deck_of(word: int) -> Deck:
    """Deals nine cards from one random word. It does what this would, for all of them at once:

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
    """Returns the same deck.

    Compiled code reads its cards anew, and so need not hold on to them.
    """
    return deck[0], opaque(deck[1])


@compiled
def hole_cards(deck: Deck) -> Holes:
    return (deck[0], _card(deck, 1)), (_card(deck, 2), _card(deck, 3))


@compiled
def board_cards(deck: Deck) -> Board:
    return _card(deck, 4), _card(deck, 5), _card(deck, 6), _card(deck, 7), _card(deck, 8)


@inlined
def board_on(street: int, deck: Deck) -> Board:
    """Returns the shared cards that lie face up on the flop (1), the turn or the river."""
    first, second, third, turn, river = board_cards(deck)
    return (
        first,
        second,
        third,
        turn if street >= 2 else NOT_DEALT,
        river if street >= 3 else NOT_DEALT,
    )


@inlined
def _card(deck: Deck, depth: int) -> int:
    return deck[1] >> 8 * (depth - 1) & 255
