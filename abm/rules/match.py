"""The rules of a match, for any game: the button, the levels, transitions and the end."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pokerlab.abm.compiling.calls import Decider, decide
from pokerlab.abm.compiling.jit import inlined
from pokerlab.abm.compiling.stream import Stream, below, start
from pokerlab.abm.rules.moods import CALM, OWN_KIND, TILT, Standing, mood_after, streak_after
from pokerlab.abm.rules.record import NOBODY, Ending, MatchRecord
from pokerlab.abm.rules.table import GameRules, Log, Seat, Table
from pokerlab.abm.values.arrays import Bools, Ints

MAX_HANDS = 1_000_000


class Terms(NamedTuple):
    """What all the matches of a tournament have in common."""

    stack: int
    blinds: Sequence[int] | Ints  # the levels, in chips
    hands_per_level: int
    is_random: Sequence[bool] | Bools  # for each kind
    can_tilt: Sequence[bool] | Bools  # for each kind
    mood_kinds: Sequence[int] | Ints  # for each mood, the kind that plays in it, or OWN_KIND
    keeps_chance: bool  # whether the tilt rule may look at `Standing.all_in_chance`
    rules: GameRules  # It stays last: a tailored loop puts a constant in its place.


@inlined
def open_match(match: MatchRecord, seed: int, stack: int) -> None:
    """Puts a match whose players and opening values are filled in at its start."""
    match.seed, match.chips, match.winner = seed, stack, NOBODY
    match.hands, match.streak, match.checksum, match.ending = 0, 0, 0, Ending.RUNNING.value
    for seat in range(2):
        match.kinds[seat], match.changed_at[seat] = match.opening_kinds[seat], 0
        match.moods[seat] = match.opening_moods[seat]
        match.tilted_at[seat] = match.opening_tilted_at[seat]
    start(match.rng, seed)
    match.first_button = below(match.rng, 2)


@inlined
def button_of(first_button: int, hands: int) -> int:
    """Returns the seat that has the button in the next hand, once `hands` have been played."""
    return (first_button + hands) % 2


@inlined
def level_of(terms: Terms, hands: int) -> int:
    """Returns the level of the next hand, once `hands` have been played."""
    return _level_after(terms, hands // terms.hands_per_level)


@inlined
def _level_after(terms: Terms, steps: int) -> int:
    """Returns the level after so many rises. The last level lasts for ever."""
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
    """Plays on until the match ends, a mood changes, or `until` hands have been played."""
    chips, hands, streak, checksum = match.chips, match.hands, match.streak, match.checksum
    all_chips, first_button = 2 * terms.stack, match.first_button
    player0, player1 = _player(match, 0, terms), _player(match, 1, terms)
    tilted_at0, tilted_at1 = match.tilted_at[0], match.tilted_at[1]
    steps = hands // terms.hands_per_level

    is_stopped = False
    while hands < until and not is_stopped:
        level = _level_after(terms, steps)
        steps += 1
        is_last_level = steps >= len(terms.blinds)
        level_ends = until if is_last_level else min(until, steps * terms.hands_per_level)
        while hands < level_ends:
            button = button_of(first_button, hands)
            hands += 1
            table = Table(level, hands, terms.stack, terms.rules, log)
            seat0 = Seat(chips, strategies[0], player0.id, player0.mood)
            seat1 = Seat(all_chips - chips, strategies[1], player1.id, player1.mood)
            if button == 0:
                won = play_hand(seat0, seat1, table, rng)
            else:
                won = -play_hand(seat1, seat0, table, rng)
            showdown, chance = log.showdown_and_chance()
            log.hand_ended(table, button, chips, won)
            chips += won
            checksum = (9 * checksum + chips) & (2**59 - 1)

            if chips <= 0 or chips >= all_chips or hands == MAX_HANDS:
                _finish(match, rng, chips, all_chips - chips)
                is_stopped = True
                break
            if player0.can_tilt or player1.can_tilt:
                streak = streak_after(streak, won)
                chance = 1 - chance if button else chance
                result0 = _Result(chips, won, streak, showdown, chance)
                result1 = _Result(all_chips - chips, -won, -streak, showdown, 1 - chance)
                mood0, tilted_at0 = _judge(player0, tilted_at0, result0, tilt_rules[0], table, rng)
                mood1, tilted_at1 = _judge(player1, tilted_at1, result1, tilt_rules[1], table, rng)
                if mood0 != player0.mood or mood1 != player1.mood:
                    _change_moods(match, (mood0, mood1), terms, hands)
                    is_stopped = True
                    break

    match.chips, match.hands, match.streak, match.checksum = chips, hands, streak, checksum
    match.tilted_at[0], match.tilted_at[1] = tilted_at0, tilted_at1


@inlined
def _finish(match: MatchRecord, rng: Stream, chips0: int, chips1: int) -> None:
    if chips0 < 0 or chips1 < 0:
        raise ValueError("play_hand took more chips than a player had")
    match.ending = Ending.KNOCKOUT.value if min(chips0, chips1) == 0 else Ending.HAND_LIMIT.value
    match.winner = below(rng, 2) if chips0 == chips1 else int(chips1 > chips0)


class _Player(NamedTuple):
    """What holds for a player until the match's next transition."""

    id: int
    mood: int
    can_tilt: bool
    changed_at: int
    earlier_hands: int
    opponent_is_random: bool


class _Result(NamedTuple):
    """How a hand went for one player."""

    chips: int
    won: int
    streak: int
    went_to_showdown: bool
    all_in_chance: float


@inlined
def _player(match: MatchRecord, seat: int, terms: Terms) -> _Player:
    return _Player(
        id=match.players[seat] + 1,
        mood=match.moods[seat] + 0,  # The sum has 64 bits, as a spot's fields must.
        can_tilt=terms.can_tilt[match.own_kinds[seat]],
        changed_at=match.changed_at[seat],
        earlier_hands=match.earlier_hands[seat],
        opponent_is_random=terms.is_random[match.kinds[1 - seat]],
    )


@inlined
def _judge(
    player: _Player, tilted_at: int, result: _Result, rule: Decider, table: Table, rng: Stream
) -> tuple[int, int]:
    """Asks the tilt rule, and returns the player's next mood and its new `tilted_at`."""
    if not player.can_tilt:
        return player.mood, tilted_at + 0
    standing = Standing(
        chips=result.chips,
        opponent_chips=2 * table.starting_stack - result.chips,
        starting_stack=table.starting_stack,
        level=table.level,
        hand=table.hand,
        won=result.won,
        streak=result.streak,
        tilted=player.mood != CALM,
        hands_since_change=table.hand - player.changed_at,
        opponent_is_random=player.opponent_is_random,
        mood=player.mood,
        hands_in_all=player.earlier_hands + table.hand,
        hands_since_tilt=table.hand - tilted_at,
        went_to_showdown=result.went_to_showdown,
        all_in_chance=result.all_in_chance,
    )
    answer = decide(rule, standing, rng)
    mood = mood_after(answer, player.mood)
    return mood, table.hand if answer == TILT or mood != player.mood else tilted_at


@inlined
def kind_in(mood: int, own_kind: int, terms: Terms) -> int:
    """Returns the kind that plays for a player of `own_kind` while it is in this mood."""
    kind = terms.mood_kinds[mood]
    return own_kind if kind == OWN_KIND else kind


@inlined
def _change_moods(match: MatchRecord, moods: tuple[int, int], terms: Terms, hands: int) -> None:
    for seat in range(2):
        if moods[seat] != match.moods[seat]:
            match.moods[seat], match.changed_at[seat] = moods[seat], hands
            match.kinds[seat] = kind_in(moods[seat], match.own_kinds[seat], terms)
