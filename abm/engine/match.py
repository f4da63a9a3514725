"""The rules of a match, for any game: the button, the levels, transitions and the end."""

from collections.abc import Callable
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from pokerlab.abm.engine.calls import Decider, decide
from pokerlab.abm.engine.jit import inlined
from pokerlab.abm.engine.stream import STREAM, Stream, below, start
from pokerlab.abm.engine.table import Log, Seat, Table

MAX_HANDS = 1_000_000
NOBODY = -1

# What a tilt rule answers. None is 0 or 1, so that compiled code cannot take a bool for one.
STAY, TILT, RECOVER = -1, -2, -3


class Ending(IntEnum):
    RUNNING = 0
    KNOCKOUT = 1  # one player has all the chips
    HAND_LIMIT = 2
    COIN = 3  # a mirror match that was not played
    BYE = 4


# A match as a record. Each pair has a value for seat 0 and one for seat 1.
MATCH = np.dtype(
    (
        np.record,
        [
            ("rng", STREAM),
            ("seed", np.int64),
            ("chips", np.int64),  # seat 0's; seat 1 has the others
            ("hands", np.int32),
            ("streak", np.int32),  # hands in a row that seat 0 won (+) or lost (-)
            ("players", np.int32, 2),
            ("changed_at", np.int32, 2),  # the hand of the last transition, or 0
            ("own_kinds", np.int16, 2),  # at the start of the tournament
            ("opening_kinds", np.int16, 2),  # at the start of the match
            ("kinds", np.int16, 2),  # now
            ("first_button", np.int8),
            ("winner", np.int8),  # a seat
            ("ending", np.int8),
        ],
    ),
    align=True,
)


class Terms(NamedTuple):
    """What all the matches of a tournament have in common."""

    stack: int
    blinds: Any  # the levels, in chips
    hands_per_level: int
    rules: Any  # the game's own
    is_random: Any  # a bool for each kind
    can_tilt: Any  # a bool for each kind
    tilt_into: int  # a kind


class Standing(NamedTuple):
    """What a tilt rule sees after a hand: how the match is going for one player."""

    chips: int
    opponent_chips: int
    starting_stack: int
    level: int
    hand: int  # hands played so far
    won: int  # chips gained in the last hand; negative for a loss
    streak: int  # hands in a row won (+) or lost (-); a split pot ends a streak
    tilted: bool
    hands_since_change: int  # since this player's last transition, or the start of the match
    opponent_is_random: bool


@inlined
def open_match(match: Any, seed: int, stack: int) -> None:
    """Puts a match whose players and opening kinds are filled in at its start."""
    match.seed, match.chips, match.winner = seed, stack, NOBODY
    match.hands, match.streak, match.ending = 0, 0, Ending.RUNNING.value
    for seat in range(2):
        match.kinds[seat], match.changed_at[seat] = match.opening_kinds[seat], 0
    start(match.rng, seed)
    match.first_button = below(match.rng, 2)


@inlined
def level_of(terms: Terms, hands: int) -> Any:
    """The level of the next hand, once `hands` have been played. The last one lasts for ever."""
    return terms.blinds[min(hands // terms.hands_per_level, len(terms.blinds) - 1)]


@inlined
def play_match(
    play_hand: Callable[[Seat, Seat, Table, Stream], int],
    match: Any,
    rng: Stream,
    strategies: tuple[Decider, Decider],
    rule: Decider,
    terms: Terms,
    until: int,
    log: Log,
) -> None:
    """Plays on until the match ends, a player changes kind, or `until` hands have been played."""
    chips, hands, streak = match.chips, match.hands, match.streak
    all_chips = 2 * terms.stack
    anyone_can_tilt = terms.can_tilt[match.own_kinds[0]] or terms.can_tilt[match.own_kinds[1]]
    stop = False

    while hands < until and not stop:
        level = level_of(terms, hands)
        level_ends = min(until, (hands // terms.hands_per_level + 1) * terms.hands_per_level)
        while hands < level_ends and not stop:
            button = (match.first_button + hands) % 2
            hands += 1
            table = Table(level, hands, terms.stack, terms.rules, log)
            seat0, seat1 = Seat(chips, strategies[0]), Seat(all_chips - chips, strategies[1])
            if button == 0:
                won = play_hand(seat0, seat1, table, rng)
            else:
                won = -play_hand(seat1, seat0, table, rng)
            table.settle(button, chips, won)
            chips += won

            if chips <= 0 or chips >= all_chips or hands == MAX_HANDS:
                _finish(match, rng, chips, all_chips - chips)
                stop = True
            elif anyone_can_tilt:
                streak = (won > 0) * (max(streak, 0) + 1) + (won < 0) * (min(streak, 0) - 1)
                kind0 = _next_kind(match, 0, rng, rule, terms, table, chips, won, streak)
                chips1 = all_chips - chips
                kind1 = _next_kind(match, 1, rng, rule, terms, table, chips1, -won, -streak)
                stop = _become(match, 0, kind0, hands) | _become(match, 1, kind1, hands)

    match.chips, match.hands, match.streak = chips, hands, streak


@inlined
def _finish(match: Any, rng: Stream, chips0: int, chips1: int) -> None:
    if chips0 < 0 or chips1 < 0:
        raise ValueError("play_hand took more chips than a player had")
    match.ending = Ending.KNOCKOUT.value if min(chips0, chips1) == 0 else Ending.HAND_LIMIT.value
    match.winner = below(rng, 2) if chips0 == chips1 else int(chips1 > chips0)


@inlined
def _next_kind(
    match: Any,
    seat: int,
    rng: Stream,
    rule: Decider,
    terms: Terms,
    table: Table,
    chips: int,
    won: int,
    streak: int,
) -> Any:
    """The kind that the tilt rule gives the player in `seat` after this hand."""
    own, kind = match.own_kinds[seat], match.kinds[seat]
    if not terms.can_tilt[own]:
        return kind
    standing = Standing(
        chips=chips,
        opponent_chips=2 * terms.stack - chips,
        starting_stack=terms.stack,
        level=table.level,
        hand=table.hand,
        won=won,
        streak=streak,
        tilted=kind != own,
        hands_since_change=table.hand - match.changed_at[seat],
        opponent_is_random=terms.is_random[match.kinds[1 - seat]],
    )
    verdict = decide(rule, standing, rng)
    if verdict == STAY:
        return kind
    return terms.tilt_into if verdict == TILT else own


@inlined
def _become(match: Any, seat: int, kind: int, hands: int) -> bool:
    """Gives the seat this kind, and says whether that was a transition."""
    if match.kinds[seat] == kind:
        return False
    match.kinds[seat], match.changed_at[seat] = kind, hands
    return True
