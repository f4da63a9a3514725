"""Deals the rest of a board at random, to find the chances of two players who are all-in."""

from pokerlab.abm.compiling.jit import compiled_apart, inlined
from pokerlab.abm.compiling.stream import Stream, below, local_stream, start
from pokerlab.abm.holdem.cards import Board, Holes
from pokerlab.abm.holdem.evaluator import compare
from pokerlab.abm.rules.hand import NOT_DEALT
from pokerlab.abm.rules.moods import RUN_OUTS_FOR_A_RULE


@inlined
def _run_out(board: Board, seen: int, rng: Stream) -> Board:
    """Returns the board with all five cards.

    `seen` has a bit for each card that is not in the deck.
    """
    first, seen = _or_drawn(board[0], seen, rng)
    second, seen = _or_drawn(board[1], seen, rng)
    third, seen = _or_drawn(board[2], seen, rng)
    turn, seen = _or_drawn(board[3], seen, rng)
    return first, second, third, turn, _or_drawn(board[4], seen, rng)[0]


@inlined
def _or_drawn(card: int, seen: int, rng: Stream) -> tuple[int, int]:
    if card == NOT_DEALT:
        card = below(rng, 52)
        while seen >> card & 1:
            card = below(rng, 52)
    return card, seen | 1 << card


@compiled_apart
def heads_up_chance(holes: Holes, board: Board) -> float:
    """Returns the first hand's share of the pot. It draws nothing from the match's stream."""
    seen, rng, lead = 0, local_stream(), 0
    for card in holes[0] + holes[1] + board:
        seen |= 0 if card == NOT_DEALT else 1 << card
    start(rng, seen)
    for _ in range(RUN_OUTS_FOR_A_RULE):
        lead += compare(holes[0], holes[1], _run_out(board, seen, rng))
    return (1 + lead / RUN_OUTS_FOR_A_RULE) / 2
