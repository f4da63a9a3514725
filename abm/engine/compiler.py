"""Compiles a game's matches, and the strategies and tilt rules that they call."""

import hashlib
import reprlib
import threading
from collections.abc import Callable, Hashable, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numba

from pokerlab.abm.compiling import calls
from pokerlab.abm.compiling.borrowing import playing
from pokerlab.abm.compiling.functions import NotCompiled, compile_function, frozen_values
from pokerlab.abm.compiling.inspection import members_of, place_of
from pokerlab.abm.compiling.jit import inlined
from pokerlab.abm.compiling.memory import Layout, Widen, memory_type
from pokerlab.abm.compiling.stopping import look_up
from pokerlab.abm.compiling.stream import Stream, copy_state, local_stream
from pokerlab.abm.engine.births import prototype_of, state_of
from pokerlab.abm.engine.notes import SeatBlocks, no_notes, noting, open_notes, plainly
from pokerlab.abm.kinds.kind import Kind
from pokerlab.abm.rules.game import Game
from pokerlab.abm.rules.hand import GameSpot, SeenHand, SeenMatch
from pokerlab.abm.rules.marks import Agent
from pokerlab.abm.rules.match import RECOVER, STAY, Standing, Terms, play_match
from pokerlab.abm.rules.record import MATCH, NOBODY, MatchRecord
from pokerlab.abm.values.arrays import Ints, Records

_ONE_AT_A_TIME = threading.RLock()


class Code(NamedTuple):
    """A strategy or a tilt rule, compiled for these bools and any numbers of the same types."""

    name: str
    function: Agent  # as its author wrote it
    decide: Callable[[GameSpot, Stream, int], int]  # calls `function`, and checks the answer
    dispatchers: tuple[Any, ...]  # for `calls.DECIDE`, and then for what a memory is told
    memory: Layout | None = None


def compile_decider(kind: Kind) -> Code | NotCompiled:
    """Of a strategy, a tilt rule or a class, for any of its players."""
    example = kind.example
    with _ONE_AT_A_TIME, playing(kind.game):
        frozen = frozen_values(kind.function)
        if kind.remembers:
            states = []
            for prototype in (prototype_of(example), prototype_of(example)):
                if isinstance(prototype, NotCompiled):
                    return prototype
                states.append(state := state_of(prototype))
            layout = Layout.of(state, states[0])
            others: Any = tuple((name, type(value)) for name, value in state.items())
            return _class(kind.agent, layout, others, kind.is_frozen, kind.game_class, frozen)
        codes = {name: calls.type_code(value) for name, value in example.arguments.items()}
        for name in [name for name, code in codes.items() if code is None]:
            value = reprlib.repr(example.arguments[name])
            return NotCompiled(
                f"{place_of(kind.function)}: its parameter {name} is {value}, "
                "and not a number, a bool or a tuple of numbers"
            )
        layout_text = "".join(f"_{code}" for code in codes.values())
        return _function(kind.function, layout_text, kind.game_class, frozen)


def compile_engine(
    game: type[Game], terms: Terms, inline: Sequence[Code] = (), takes_notes: bool = False
) -> Any:
    """The game's compiled `play_matches`, or `NotCompiled`. Players who remember need notes.

    With `inline`, which lists the tilt rule and then the strategies, the engine serves those
    alone, under these terms' `rules`. It takes seconds to compile, and plays nearly twice as fast.
    """
    rules = constant_rules(terms) if inline else None
    with _ONE_AT_A_TIME:
        frozen = frozen_values(game.play_hand)
        return _engine(game, numba.typeof(terms), tuple(inline), rules, takes_notes, frozen)


def constant_rules(terms: Terms) -> Hashable:
    """The game's rules if they can be compiled in, which plain numbers can. Otherwise None."""
    values = terms.rules if isinstance(terms.rules, tuple) else [terms.rules]
    return terms.rules if all(type(value) in (bool, int, float) for value in values) else None


@cache
def legality(game: type[Game] | None) -> Callable[[GameSpot, int], bool]:
    """The test of a strategy's action, or of a tilt rule's answer."""
    if game is None:
        return _is_verdict
    return game.is_legal or _one_of(tuple(game.actions))


@inlined
def _is_verdict(standing: Standing, verdict: int) -> bool:
    return RECOVER <= verdict <= STAY


def _one_of(actions: tuple[int, ...]) -> Callable[[GameSpot, int], bool]:
    return inlined(lambda spot, action: action in actions)


@lru_cache(maxsize=256)
def _function(
    function: Agent, layout: str, game: type[Game] | None, frozen: Hashable
) -> Code | NotCompiled:
    strategy = inlined(
        lambda seen, rng, block: function(seen, rng, *calls.values_in(block, layout))
    )
    return _decider(function, function.__name__ + layout, strategy, game)


@lru_cache(maxsize=256)
def _class(
    cls: type,
    layout: Layout,
    others: tuple[tuple[str, type], ...],
    is_frozen: bool,
    game: type[Game],
    frozen: Hashable,
) -> Code | NotCompiled:
    members = members_of(cls)
    memory = memory_type(cls, layout, dict(others), members)
    self_in, size = calls.memory_reader(memory), layout.dtype.itemsize
    name = f"{memory}{'_frozen' * is_frozen}"

    def after_hand(hand: SeenHand, rng: Stream, block: int) -> int:
        self_in(block).after_hand(hand)
        return 0

    def after_match(match: SeenMatch, rng: Stream, block: int) -> int:
        self_in(block).after_match(match)
        return 0

    def forget(hand: SeenHand, rng: Stream, block: int) -> Any:
        return calls.restore_memory(block, size)

    told: list[tuple[Any, type]] = [(forget, SeenHand)]
    if not is_frozen:
        told = [(after_hand, SeenHand), (after_match, SeenMatch)]
    try:
        code = _decider(
            cls, name, inlined(lambda spot, rng, block: self_in(block).act(spot, rng)), game
        )
        for method, news in told:
            if isinstance(code, NotCompiled):
                break
            found, title = None, f"{name}_{method.__name__}"
            if is_frozen or method.__name__ in members:
                found = compile_function(method, calls.signature_for(news), title, [cls], Widen)
            if isinstance(found, NotCompiled):
                return found
            code = code._replace(dispatchers=(*code.dispatchers, found), memory=layout)
    except Widen as needed:
        return _class(cls, layout.widened(*needed.args), others, is_frozen, game, frozen)
    return code


def _decider(agent: Agent, name: str, strategy: Any, game: type[Game] | None) -> Code | NotCompiled:
    is_legal = legality(game)

    @inlined
    def decide(seen: GameSpot, rng: Stream, block: int) -> Any:
        look_up()
        answer = calls.only_whole(strategy(seen, rng, block))
        if not is_legal(seen, answer):
            raise ValueError("illegal action")
        return answer

    signature = calls.signature_for(game.spot if game else Standing)
    title, sources = (
        f"{game.name() if game else 'rule'}_{name}",
        [agent, is_legal, game or Standing],
    )
    result = compile_function(decide, signature, title, sources, Widen)
    return result if isinstance(result, NotCompiled) else Code(name, agent, decide, (result,))


@lru_cache(maxsize=32)
def _engine(
    game: type[Game],
    terms_type: Any,
    inline: tuple[Code, ...],
    rules: Hashable,
    takes_notes: bool,
    frozen: Hashable,
) -> Any:
    play_hand = game.play_hand
    rules_of = inlined((lambda terms: terms.rules) if rules is None else (lambda terms: rules))
    call_rule = calls.one_of([code.decide for code in inline[:1]])
    call_strategy = calls.one_of([code.decide for code in inline[1:]])
    open_log, ask = (
        (open_notes, noting(call_strategy)) if takes_notes else (no_notes, plainly(call_strategy))
    )

    def play_matches(
        matches: Records,
        chosen: Ints,
        shared: Ints,
        personal: Ints,
        paper: Ints,
        terms: Terms,
        until: int,
        at: Ints,
    ) -> int:
        """Plays the `chosen` matches from `at[0]` on, counts them there, and returns the hands.

        `shared` has the address of the tilt rule's block, and then of each kind's. If players have
        blocks of their own, `personal` has a `SeatBlocks` for each chosen match and seat.
        """
        terms, rng = Terms(*terms[:-1], rules_of(terms)), local_stream()
        hands = 0
        while at[0] < len(chosen) and hands < 2**24:
            match = matches[chosen[at[0]]]
            hands -= match.hands
            first = _blocks(match, 0, shared, personal, at[0])
            second = _blocks(match, 1, shared, personal, at[0])
            log = open_log(paper, first, second)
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

    records, number, array = numba.from_dtype(MATCH)[::1], numba.int64, numba.int64[::1]
    tables = numba.int64[:, :, ::1], numba.int64[:, ::1]
    signature = number(records, array, array, *tables, terms_type, number, array)
    for seen in (game.spot, SeenHand):
        calls.signature_for(seen)  # Shares their properties with compiled code.
    name = "_".join([game.name(), "noted" if takes_notes else "matches", *(c.name for c in inline)])
    if inline:  # A file's name can be only so long.
        name = name[:60] + hashlib.sha256(repr((name, rules)).encode()).hexdigest()[:12]
    return compile_function(
        play_matches, signature, name, [play_hand, *(c.function for c in inline)]
    )


@inlined
def _blocks(match: MatchRecord, seat: int, shared: Ints, personal: Ints, place: int) -> SeatBlocks:
    if len(personal):
        own = personal[place, seat]
        return SeatBlocks(own[0], own[1], own[2])
    return SeatBlocks(shared[1 + match.kinds[seat]], 0, shared[0])
