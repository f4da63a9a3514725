"""Deals the cards of a hand at a table."""

import math

import numpy as np

from pokerlab.abm.compiling.jit import inlined
from pokerlab.abm.compiling.stream import Stream, fair_word, pick
from pokerlab.abm.holdem.cards import Board, Hole
from pokerlab.abm.rules.deal import DECK, Deal
from pokerlab.abm.rules.hand import NOT_DEALT

_ANY_CARD = 63  # This mask changes no place, and shows numba that none is negative.
_FROM_ONE_WORD = 9
# By the number of cards already dealt, in how many ways the next nine can fall.
_WAYS = np.array([math.perm(DECK - dealt, _FROM_ONE_WORD) for dealt in range(DECK // 2)])


@inlined
def deal_cards(deal: Deal, rng: Stream) -> None:
    for place in range(DECK):
        deal.cards[place] = place
    holes = 2 * deal.seats
    _shuffle(deal, 0, holes + 5, rng)
    for place in range(5):
        deal.board[place] = deal.cards[holes + place]


@inlined
def run_out(deal: Deal, face_up: int, rng: Stream) -> Board:
    """Returns a board that begins with the cards that lie face up, and has new ones after them."""
    cards, first = deal.cards, 2 * deal.seats
    _shuffle(deal, first + face_up, first + 5, rng)
    return cards[first], cards[first + 1], cards[first + 2], cards[first + 3], cards[first + 4]


@inlined
def _shuffle(deal: Deal, start: int, stop: int, rng: Stream) -> None:
    """Draws the cards for these places from there and below, by Fisher and Yates's method."""
    cards = deal.cards
    for first in range(start, stop, _FROM_ONE_WORD):
        word = fair_word(rng, _WAYS[first])
        for place in range(first, min(first + _FROM_ONE_WORD, stop)):
            further, word = pick(word, DECK - place)
            here, there = place & _ANY_CARD, place + further & _ANY_CARD
            cards[here], cards[there] = cards[there], cards[here]


@inlined
def hole_of(deal: Deal, position: int) -> Hole:
    return deal.cards[2 * position], deal.cards[2 * position + 1]


@inlined
def board_size_on(street: int) -> int:
    return street + 2 * (street > 0)


@inlined
def board_of(deal: Deal, street: int) -> Board:
    """Returns the shared cards that lie face up on this street."""
    board = deal.board
    return (
        board[0] if street >= 1 else NOT_DEALT,
        board[1] if street >= 1 else NOT_DEALT,
        board[2] if street >= 1 else NOT_DEALT,
        board[3] if street >= 2 else NOT_DEALT,
        board[4] if street >= 3 else NOT_DEALT,
    )
