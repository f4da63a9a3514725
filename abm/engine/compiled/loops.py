"""Compiles the loop that plays a game's matches.

A game's *general* loop calls any strategy by its address. A *tailored* one has some strategies
and a tilt rule inlined, and the game's rules as constants. It gives the same results, is about half
as fast again, and takes some seconds to compile.
"""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import Any

import numba

from pokerlab.abm.compiling import calls
from pokerlab.abm.compiling.functions import (
    frozen_values,
)
from pokerlab.abm.compiling.jit import inlined
from pokerlab.abm.compiling.stream import copy_state, local_stream
from pokerlab.abm.engine.compiled.deciders import Code
from pokerlab.abm.engine.compiled.lazy_loop import LazyLoop
from pokerlab.abm.engine.compiled.log import (
    LOG_BUFFER_TYPE,
    LogBuffer,
    SeatBlocks,
    open_compiled_log,
    open_no_log,
    with_logging,
    without_logging,
)
from pokerlab.abm.rules.game import Game
from pokerlab.abm.rules.match import Terms, play_match
from pokerlab.abm.rules.record import MATCH, NOBODY, MatchRecord
from pokerlab.abm.values.arrays import Ints, Records

PlayMatches = Callable[[Records, Ints, Ints, Ints, LogBuffer, Terms, int, Ints], int]

_HANDS_A_CALL = 2**19  # Python can notice a Ctrl-C only between two calls.


def loop_for(
    game: type[Game], terms: Terms, keeps_log: bool, inline: Sequence[Code] = ()
) -> LazyLoop:
    """Returns the general loop, or one tailored to `inline`: a tilt rule and then strategies.

    With `keeps_log`, it tells players of each hand and match that is over.
    """
    rules, frozen = constant_rules(terms) if inline else None, frozen_values(game.play_hand)
    return _shared_loop(frozen, game, numba.typeof(terms), keeps_log, tuple(inline), rules)


def constant_rules(terms: Terms) -> Hashable:
    """Returns the game's rules if they are plain numbers, which can be compiled in, or None."""
    values = terms.rules if isinstance(terms.rules, tuple) else [terms.rules]
    return terms.rules if all(type(value) in (bool, int, float) for value in values) else None


@lru_cache(maxsize=256)
def _shared_loop(
    frozen: Hashable,
    game: type[Game],
    terms_type: Any,
    keeps_log: bool,
    inline: tuple[Code, ...],
    rules: Hashable,
) -> LazyLoop:
    records, number, array = numba.from_dtype(MATCH)[::1], numba.int64, numba.int64[::1]
    blocks = numba.int64[:, :, ::1], LOG_BUFFER_TYPE
    signature = number(records, array, array, *blocks, terms_type, number, array)
    loop, title = _loop(game, keeps_log, inline, rules), "logged" if keeps_log else "matches"
    return LazyLoop(loop, signature, title, game, game.play_hand, inline, rules)


def _loop(
    game: type[Game], keeps_log: bool, inline: tuple[Code, ...], rules: Hashable
) -> PlayMatches:
    play_hand = game.play_hand
    rules_of = inlined((lambda terms: terms.rules) if rules is None else (lambda terms: rules))
    call_rule = calls.one_of([code.decide for code in inline[:1]])
    call_strategy = calls.one_of([code.decide for code in inline[1:]])
    open_log, ask = (
        (open_compiled_log, with_logging(call_strategy, game.spot))
        if keeps_log
        else (open_no_log, without_logging(call_strategy))
    )

    def play_matches(
        matches: Records,
        chosen: Ints,
        shared: Ints,
        personal: Ints,
        buffer: LogBuffer,
        terms: Terms,
        until: int,
        at: Ints,
    ) -> int:
        """Plays the `chosen` matches from `at[0]` on, counts them there, and returns the hands.

        `shared` has the address of the tilt rule's block, and then of each kind's. If players have
        blocks of their own, `personal` has for each chosen match and seat the rule's, that of
        the kind in play, and those of its other kinds.
        """
        terms, rng = Terms(*terms[:-1], rules_of(terms)), local_stream()
        hands = 0
        while at[0] < len(chosen) and hands < _HANDS_A_CALL:
            match = matches[chosen[at[0]]]
            hands -= match.hands
            first = _blocks(match, 0, shared, personal, at[0])
            second = _blocks(match, 1, shared, personal, at[0])
            log = open_log(buffer, match, (first, second), terms.keeps_chance)
            seated = (ask, (first.strategy, 0, log)), (ask, (second.strategy, 1, log))
            tilt_rules = (call_rule, first.rule), (call_rule, second.rule)
            copy_state(match.rng, rng)
            play_match(play_hand, match, rng, seated, tilt_rules, terms, until, log)
            if match.winner != NOBODY:
                log.match_ended(match.winner, match.hands)
            copy_state(rng, match.rng)
            hands += match.hands
            at[0] += 1
        return hands

    return play_matches


@inlined
def _blocks(match: MatchRecord, seat: int, shared: Ints, personal: Ints, place: int) -> SeatBlocks:
    if len(personal):
        own = personal[place, seat]
        return SeatBlocks(own[0], own[1], own[1:])
    return SeatBlocks(shared[0], shared[1 + match.kinds[seat]], shared[:0])
