"""Compiles the loop that plays many matches on, each to the next decision of a learner in seat 0.

`play_hand` cannot wait for an action. So when the learner is asked, the hand is dropped, and it is
played again from its deal once the action is known. A script repeats the answers so far, so the
opponent is asked only once for each. Only a hand that ends is told to anyone, or moves the record.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numba
import numpy as np

from pokerlab.abm.compiling import calls
from pokerlab.abm.compiling.functions import ONE_AT_A_TIME, compile_function
from pokerlab.abm.compiling.jit import inlined
from pokerlab.abm.compiling.pausing import loader_of, pausable, pause, store
from pokerlab.abm.compiling.stream import STREAM, Stream, copy_state, local_stream
from pokerlab.abm.engine.compiled.log import (
    LOG_BUFFER_TYPE,
    LogBuffer,
    SeatBlocks,
    open_compiled_log,
    with_logging,
)
from pokerlab.abm.rules.encoding import Encoding, Mask, Observation
from pokerlab.abm.rules.game import Game
from pokerlab.abm.rules.hand import GameSpot, SeenHand
from pokerlab.abm.rules.match import Terms, play_match
from pokerlab.abm.rules.record import MATCH, NOBODY, MatchRecord
from pokerlab.abm.values.arrays import Ints, Records

# A line of a script: an action, and the random stream as it was afterwards.
ANSWER = np.dtype((np.record, [("action", np.int64), ("rng", STREAM)]))
# The columns of an opponent's blocks. One for each of the line-up's `tilt_kinds` follows.
RULE, OWN = range(2)

_WRITTEN, _READ = range(2)  # the places of a script's counts of lines written and read
_LEARNER = 0  # in the place of a block's address


class LearnerLoop(NamedTuple):
    play_on: Callable[..., bool]
    spot_in: Callable[[Ints], GameSpot]  # from a row of `spots`


class _Script(NamedTuple):
    """The answers in the hand that one match is waiting in, and the place for its spot."""

    lines: Records
    counts: Ints
    spot: Ints


@cache
def learner_loop(game: type[Game], encoding: Encoding, terms_type: Any) -> LearnerLoop:
    """Compiles the loop for a built-in game, or loads it from disk."""
    play_hand, load_spot, by_address = game.play_hand, loader_of(game.spot), calls.one_of([])
    observe, offer, note = encoding.observe, encoding.offer, encoding.note

    @inlined
    def answer(spot: GameSpot, rng: Stream, seat: tuple[int, _Script]) -> int:
        block, (lines, counts, words) = seat
        place = counts[_READ]
        if place == len(lines):  # There is no room for an answer, so nobody is asked.
            pause()
        line = lines[place]
        if place < counts[_WRITTEN]:
            copy_state(line.rng, rng)
        elif block == _LEARNER:
            copy_state(rng, line.rng)
            store(words, spot)
            pause()
        else:
            line.action = by_address(spot, rng, block)
            copy_state(rng, line.rng)
            counts[_WRITTEN] += 1
        counts[_READ] += 1
        return int(line.action)

    ask: Any = with_logging(answer, game.spot)  # type: ignore[arg-type]

    def play_one_hand(
        match: MatchRecord, script: _Script, seats: Any, buffer: LogBuffer, terms: Terms
    ) -> None:
        log, rng = open_compiled_log(buffer, match, seats, terms.keeps_chance), local_stream()
        players = (ask, ((_LEARNER, script), 0, log)), (ask, ((seats[1].strategy, script), 1, log))
        rule = by_address, seats[1].rule  # The learner cannot tilt, and so is never judged.
        copy_state(match.rng, rng)
        script.counts[_READ] = 0
        play_match(play_hand, match, rng, players, (rule, rule), terms, match.hands + 1, log)
        script.counts[_WRITTEN] = 0
        copy_state(rng, match.rng)
        if match.winner != NOBODY:
            log.match_ended(match.winner, match.hands)

    ends = pausable(play_one_hand)

    def play_on(
        chosen: Ints,
        given: Ints,
        matches: Records,
        scripts: Records,
        counts: Ints,
        spots: Ints,
        blocks: Ints,
        tilt_kinds: Ints,
        buffer: LogBuffer,
        terms: Terms,
        observations: Observation,
        masks: Mask,
        actions: Ints,
        histories: Ints,
    ) -> bool:
        """Plays each chosen match on, after the learner's action in `given` if there is one.

        Returns False if some script is full. Call it again then, with more room and no actions.
        """
        has_room = True
        for number, place in enumerate(chosen):
            match, script = matches[place], _Script(scripts[place], counts[place], spots[place])
            if len(given):
                note(load_spot(script.spot), given[number], histories[place])
                script.lines[script.counts[_WRITTEN]].action = given[number]
                script.counts[_WRITTEN] += 1
            while match.winner == NOBODY:
                seats = _seats(match, blocks[place], tilt_kinds)
                if not ends((match, script, seats, buffer, terms)):
                    break
            if script.counts[_WRITTEN] == len(script.lines):
                has_room = False
            elif match.winner == NOBODY:
                spot = load_spot(script.spot)
                observe(spot, histories[place], observations[place])
                offer(spot, actions[place], masks[place])
        return has_room

    row, table = numba.int64[::1], numba.int64[:, ::1]
    matches, scripts = numba.from_dtype(MATCH)[::1], numba.from_dtype(ANSWER)[:, ::1]
    state = matches, scripts, table, table, table, row, LOG_BUFFER_TYPE, terms_type
    views = numba.float32[:, ::1], numba.int8[:, ::1], table, table
    name, sources = f"{game.name()}_learners", [play_hand]
    with ONE_AT_A_TIME:
        calls.signature_for(SeenHand)  # Shares its properties with compiled code.
        return LearnerLoop(
            compile_function(play_on, numba.boolean(row, row, *state, *views), name, sources),
            compile_function(lambda words: load_spot(words), (row,), f"{name}_spot", sources),
        )


@inlined
def _seats(match: MatchRecord, blocks: Ints, tilt_kinds: Ints) -> tuple[SeatBlocks, SeatBlocks]:
    column = OWN
    for place, kind in enumerate(tilt_kinds):
        if kind == match.kinds[1] and kind != match.own_kinds[1]:
            column = OWN + 1 + place
    return SeatBlocks(0, _LEARNER, blocks[:0]), SeatBlocks(
        blocks[RULE], blocks[column], blocks[OWN:]
    )
