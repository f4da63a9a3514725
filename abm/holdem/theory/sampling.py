"""How an agent plays a hand of one street and one raise, found by asking it."""

import math
from typing import NamedTuple

import numpy as np

from pokerlab.abm.compiling.calls import Decider, one_of
from pokerlab.abm.compiling.jit import compiled, inlined
from pokerlab.abm.compiling.stream import Stream
from pokerlab.abm.engine.compiled.log import NoLog
from pokerlab.abm.engine.probe import Probe
from pokerlab.abm.holdem.cards import NO_BOARD
from pokerlab.abm.holdem.rules import CALL, FOLD, Betting, Rules, ask_in_turn
from pokerlab.abm.holdem.starting_hands import STARTING_HANDS
from pokerlab.abm.rules.table import Seat, Table
from pokerlab.abm.values.arrays import Floats, Ints

SIZES = 16  # of a raise, from the least to all-in
BUTTON, BIG_BLIND = 0, 1
FOLDS, CALLS, RAISES = 0, 1, 2  # The first actions. One for each size follows `RAISES`.

# The twelve ways to hold each starting hand. A pair's and a suited hand's are repeated.
_CARDS = np.array(
    [np.resize(np.argwhere(np.tril(hand == STARTING_HANDS, -1)), (12, 2)) for hand in range(169)]
)
_BY_ADDRESS = one_of([])


class Stretch(NamedTuple):
    """Some hands in a row of a match, which are taken to be played alike."""

    first: int  # the number of the first
    hands: int
    level: int
    small_blind: int
    stack: int  # that the match began with
    rules: Rules


class Play(NamedTuple):
    """An agent's probabilities, by its chips, seat, action or size, and starting hand."""

    first: Floats  # what it does if nobody has raised
    calls: Floats  # whether it stays in against a raise


@inlined
def raise_total(size: int, least: int, most: int) -> int:
    """Returns the total for a size of raise. Each size is the same factor above the one before."""
    if size == SIZES - 1:
        return most
    return min(most, int(least * (most / least) ** (size / (SIZES - 1)) + 0.5))


@inlined
def place_of_total(total: int, least: int, most: int) -> float:
    """Returns where a total lies among the sizes of raise, from 0 to `SIZES - 1`."""
    if total <= least:
        return 0.0
    return (SIZES - 1) * math.log(total / least) / math.log(most / least)


def totals_at(stretch: Stretch, chips: Ints) -> Ints:
    """Returns the total of each size of raise, for a player with each of these counts of chips."""
    depths = np.minimum(chips, 2 * stretch.stack - chips).tolist()
    least = 2 * stretch.level
    return np.array([[raise_total(k, min(least, e), e) for k in range(SIZES)] for e in depths])


def sample_play(probe: Probe, stretch: Stretch, chips: Ints, samples: int, seed: int) -> Play:
    """Asks `samples` times in each spot, or twice where the answer draws no random number."""
    count = len(chips)
    play = Play(np.empty((count, 2, RAISES + SIZES, 169)), np.empty((count, 2, SIZES, 169)))
    given = stretch, chips, totals_at(stretch, chips), samples, *play
    probe.question(
        lambda block, rng: _sample_compiled(block, rng, *given),
        lambda decider, rng: _sample(decider, rng, *given),
        seed,
    )
    return play


@compiled
def _sample_compiled(
    block: int,
    rng: Stream,
    stretch: Stretch,
    chips: Ints,
    totals: Ints,
    samples: int,
    first: Floats,
    calls: Floats,
) -> None:
    _sample((_BY_ADDRESS, block), rng, stretch, chips, totals, samples, first, calls)


@inlined
def _sample(
    agent: Decider,
    rng: Stream,
    stretch: Stretch,
    chips: Ints,
    totals: Ints,
    samples: int,
    first: Floats,
    calls: Floats,
) -> None:
    for point in range(len(chips)):
        own, sizes = int(chips[point]), totals[point]
        all_in = min(own, 2 * stretch.stack - own)
        blind = min(stretch.level, all_in)
        for seat in range(2):
            put_in = stretch.small_blind if seat == BUTTON else blind
            turn = _Turn(own, Betting(0, seat == BUTTON, put_in, blind, raises=0, last_raise=0))
            acts = (stretch.small_blind if seat == BUTTON else stretch.level) < all_in
            for hand in range(169):
                chances = first[point, seat, :, hand]
                for action in range(len(chances)):
                    chances[action] = not acts and action == CALLS
                if acts:
                    _first_action(agent, rng, stretch, turn, hand, samples, sizes, chances)
            for size in range(SIZES):
                total = int(sizes[size])
                turn = _Turn(own, Betting(0, seat == BUTTON, blind, total, 1, total - blind))
                for hand in range(169):
                    if blind == all_in or stretch.rules.max_raises == 0:
                        stays = 1.0
                    elif size and sizes[size] == sizes[size - 1]:
                        stays = calls[point, seat, size - 1, hand]
                    else:
                        stays = _stays(agent, rng, stretch, turn, hand, samples)
                    calls[point, seat, size, hand] = stays


class _Turn(NamedTuple):
    chips: int  # of the player who is asked
    betting: Betting


@inlined
def _first_action(
    agent: Decider,
    rng: Stream,
    stretch: Stretch,
    turn: _Turn,
    hand: int,
    samples: int,
    totals: Ints,
    chances: Floats,
) -> None:
    asked, draws = 0, False
    while asked < (samples if draws else min(samples, 2)):
        action, drew = _answer(agent, rng, stretch, turn, hand)
        asked, draws = asked + 1, draws or drew
        if action == FOLD or action == CALL:  # noqa: SIM109, as numba makes a loop of `in`
            chances[FOLDS if action == FOLD else CALLS] += 1
            continue
        # A raise between two sizes is shared by them, so that its mean stays as it is.
        size = 0
        while size < SIZES - 2 and totals[size + 1] < action:
            size += 1
        upper = (action - totals[size]) / max(totals[size + 1] - totals[size], 1)
        chances[RAISES + size] += 1 - upper
        chances[RAISES + size + 1] += upper
    for action in range(len(chances)):
        chances[action] /= asked


@inlined
def _stays(
    agent: Decider, rng: Stream, stretch: Stretch, turn: _Turn, hand: int, samples: int
) -> float:
    asked, stayed, draws = 0, 0, False
    while asked < (samples if draws else min(samples, 2)):
        action, drew = _answer(agent, rng, stretch, turn, hand)
        asked, stayed, draws = asked + 1, stayed + (action != FOLD), draws or drew
    return stayed / asked


@inlined
def _answer(
    agent: Decider, rng: Stream, stretch: Stretch, turn: _Turn, hand: int
) -> tuple[int, bool]:
    """Asks the agent with some two cards of this hand. Returns its action, and whether it drew."""
    # The last stretch runs to the hand limit, and few matches get far into it.
    later, way = divmod(rng.integers(24 * min(stretch.hands, 100)), 24)
    held = _CARDS[hand, way // 2]
    hole = int(held[way % 2]), int(held[1 - way % 2])
    own, other = Seat(turn.chips, agent, 2, 0), Seat(2 * stretch.stack - turn.chips, agent, 1, 0)
    button, big_blind = (own, other) if turn.betting.button else (other, own)
    table = Table(stretch.level, stretch.first + later, stretch.stack, stretch.rules, NoLog(0))
    before = rng.state0
    action = ask_in_turn(button, big_blind, ((hole, hole), NO_BOARD), turn.betting, table, rng)
    return action, rng.state0 != before
