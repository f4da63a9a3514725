"""The rules of a match, for any game: the button, the levels, transitions and the end."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pokerlab.abm.compiling.calls import Decider, decide
from pokerlab.abm.compiling.jit import inlined
from pokerlab.abm.compiling.stream import Stream, below, start
from pokerlab.abm.rules.record import NOBODY, Ending, MatchRecord
from pokerlab.abm.rules.table import GameRules, Log, Seat, Table
from pokerlab.abm.values.arrays import Bools, Ints

MAX_HANDS = 1_000_000

# What a tilt rule answers. None is 0 or 1, so that compiled code cannot take a bool for one.
STAY, TILT, RECOVER = -1, -2, -3


class Terms(NamedTuple):
    """What all the matches of a tournament have in common."""

    stack: int
    blinds: Sequence[int] | Ints  # the levels, in chips
    hands_per_level: int
    is_random: Sequence[bool] | Bools  # for each kind
    can_tilt: Sequence[bool] | Bools  # for each kind
    tilt_into: int  # a kind
    rules: GameRules  # It stays last: a tailored engine puts a constant in its place.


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
def open_match(match: MatchRecord, seed: int, stack: int) -> None:
    """Puts a match whose players and opening kinds are filled in at its start."""
    match.seed, match.chips, match.winner = seed, stack, NOBODY
    match.hands, match.streak, match.trail, match.ending = 0, 0, 0, Ending.RUNNING.value
    for seat in range(2):
        match.kinds[seat], match.changed_at[seat] = match.opening_kinds[seat], 0
    start(match.rng, seed)
    match.first_button = below(match.rng, 2)


@inlined
def button_of(first_button: int, hands: int) -> int:
    """The seat that has the button in the next hand, once `hands` have been played."""
    return (first_button + hands) % 2


@inlined
def level_of(terms: Terms, hands: int) -> int:
    """The level of the next hand, once `hands` have been played."""
    return _level_after(terms, hands // terms.hands_per_level)


@inlined
def _level_after(terms: Terms, steps: int) -> int:
    """The last level lasts for ever."""
    return int(terms.blinds[min(steps, len(terms.blinds) - 1)])


@inlined
def play_match(
    play_hand: Callable[[Seat, Seat, Table, Stream], int],
    match: MatchRecord,
    rng: Stream,
    strategies: tuple[Decider, Decider],
    tilt_rules: tuple[Decider, Decider],
    terms: Terms,
    until: int,
    log: Log,
) -> None:
    """Plays on until the match ends, a player changes kind, or `until` hands have been played."""
    chips, hands, streak, trail = match.chips, match.hands, match.streak, match.trail
    all_chips, first_button = 2 * terms.stack, match.first_button
    mood0, mood1 = _mood(match, 0, terms), _mood(match, 1, terms)
    steps = hands // terms.hands_per_level

    while hands < until:
        level = _level_after(terms, steps)
        steps += 1
        is_last_level = steps >= len(terms.blinds)
        level_ends = until if is_last_level else min(until, steps * terms.hands_per_level)
        while hands < level_ends:
            button = button_of(first_button, hands)
            hands += 1
            table = Table(level, hands, terms.stack, terms.rules, log)
            seat0, seat1 = Seat(chips, strategies[0]), Seat(all_chips - chips, strategies[1])
            if button == 0:
                won = play_hand(seat0, seat1, table, rng)
            else:
                won = -play_hand(seat1, seat0, table, rng)
            log.hand_ended(table, button, chips, won)
            chips += won
            trail = (9 * trail + chips) & (2**59 - 1)

            if chips <= 0 or chips >= all_chips or hands == MAX_HANDS:
                _finish(match, rng, chips, all_chips - chips)
                return _store(match, chips, hands, streak, trail)
            if mood0.can_tilt or mood1.can_tilt:
                streak = (won > 0) * (max(streak, 0) + 1) + (won < 0) * (min(streak, 0) - 1)
                changes0 = _changes(mood0, tilt_rules[0], rng, table, chips, won, streak)
                changes1 = _changes(
                    mood1, tilt_rules[1], rng, table, all_chips - chips, -won, -streak
                )
                if changes0 or changes1:
                    _change_kinds(match, (changes0, changes1), terms, hands)
                    return _store(match, chips, hands, streak, trail)

    return _store(match, chips, hands, streak, trail)


@inlined
def _store(match: MatchRecord, chips: int, hands: int, streak: int, trail: int) -> None:
    match.chips, match.hands, match.streak, match.trail = chips, hands, streak, trail


@inlined
def _finish(match: MatchRecord, rng: Stream, chips0: int, chips1: int) -> None:
    if chips0 < 0 or chips1 < 0:
        raise ValueError("play_hand took more chips than a player had")
    match.ending = Ending.KNOCKOUT.value if min(chips0, chips1) == 0 else Ending.HAND_LIMIT.value
    match.winner = below(rng, 2) if chips0 == chips1 else int(chips1 > chips0)


class _Mood(NamedTuple):
    """What holds for a player until the match's next transition."""

    can_tilt: bool
    tilted: bool
    changed_at: int
    opponent_is_random: bool


@inlined
def _mood(match: MatchRecord, seat: int, terms: Terms) -> _Mood:
    return _Mood(
        can_tilt=terms.can_tilt[match.own_kinds[seat]],
        tilted=match.kinds[seat] != match.own_kinds[seat],
        changed_at=match.changed_at[seat],
        opponent_is_random=terms.is_random[match.kinds[1 - seat]],
    )


@inlined
def _changes(
    mood: _Mood, rule: Decider, rng: Stream, table: Table, chips: int, won: int, streak: int
) -> bool:
    """Whether the tilt rule makes this player tilt, or recover, after this hand."""
    if not mood.can_tilt:
        return False
    standing = Standing(
        chips=chips,
        opponent_chips=2 * table.starting_stack - chips,
        starting_stack=table.starting_stack,
        level=table.level,
        hand=table.hand,
        won=won,
        streak=streak,
        tilted=mood.tilted,
        hands_since_change=table.hand - mood.changed_at,
        opponent_is_random=mood.opponent_is_random,
    )
    return decide(rule, standing, rng) == (RECOVER if mood.tilted else TILT)


@inlined
def _change_kinds(match: MatchRecord, changes: tuple[bool, bool], terms: Terms, hands: int) -> None:
    """A player who changes tilts, or recovers if it had tilted."""
    for seat in range(2):
        if changes[seat]:
            own = match.own_kinds[seat]
            match.kinds[seat] = terms.tilt_into if match.kinds[seat] == own else own
            match.changed_at[seat] = hands
