"""Counts the cards that would make a straight or a flush of a hand that has neither."""

from pokerlab.abm.compiling.jit import inlined
from pokerlab.abm.holdem.cards import Board, Hole
from pokerlab.abm.rules.hand import NOT_DEALT

_ACE = 12


@inlined
def outs(hole: Hole, board: Board) -> int:
    """Returns 9 for a flush draw, 8 for an open straight draw, 4 for a gutshot, and so on.

    A draw that the board has by itself does not count, and on the river there is none.
    """
    if board[4] != NOT_DEALT:
        return 0
    shared, suited_first, suited_second = 0, 0, 0
    for card in board:
        shared |= 0 if card == NOT_DEALT else _rank_bits(card)
    for card in hole + board:
        suited_first += card != NOT_DEALT and card % 4 == hole[0] % 4
        suited_second += card != NOT_DEALT and card % 4 == hole[1] % 4
    held = shared | _rank_bits(hole[0]) | _rank_bits(hole[1])
    ranks = 0
    for rank in range(0 if _has_straight(held) else 13):
        new = _rank_bits(4 * rank)
        ranks += _has_straight(held | new) and not _has_straight(shared | new)
    return 9 + 3 * ranks if suited_first == 4 or suited_second == 4 else 4 * ranks


@inlined
def _rank_bits(card: int) -> int:
    """Returns the bit of the card's rank. An ace has a second one, below the two."""
    return 2 << card // 4 | (card // 4 == _ACE)


@inlined
def _has_straight(ranks: int) -> bool:
    return ranks & ranks >> 1 & ranks >> 2 & ranks >> 3 & ranks >> 4 != 0
