"""Compiles a game's matches, and the strategies and tilt rules that they call."""

import hashlib
import threading
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numba

from pokerlab.abm.compiling import calls
from pokerlab.abm.compiling.functions import NotCompiled, compile_function, frozen_values, give_up
from pokerlab.abm.compiling.inspection import place_of
from pokerlab.abm.compiling.jit import inlined
from pokerlab.abm.compiling.stream import copy_state, local_stream
from pokerlab.abm.rules.game import Game
from pokerlab.abm.rules.match import RECOVER, STAY, Standing, Terms, play_match
from pokerlab.abm.rules.record import MATCH

_ONE_AT_A_TIME = threading.RLock()
_NO_LOG: Any = None


class Code(NamedTuple):
    """A strategy or a tilt rule, compiled for these bools and any numbers of the same types."""

    name: str
    function: Any  # as its author wrote it
    decide: Any  # (seen, rng, block): calls `function`, and checks the answer
    dispatcher: Any


def compile_decider(
    function: Any, arguments: Mapping[str, Any], game: type[Game] | None
) -> Code | NotCompiled:
    """A strategy of `game`, or a tilt rule if that is None."""
    layout = ""
    for name, value in arguments.items():
        if (code := calls.type_code(value)) is None:
            return give_up(function, f"{place_of(function)}: its parameter {name} is no number")
        layout += code
    with _ONE_AT_A_TIME:
        return _decider(function, layout, game, frozen_values(function))


def compile_engine(game: type[Game], terms: Terms, inline: Sequence[Code] = ()) -> Any:
    """The game's compiled `play_matches`, or `NotCompiled`.

    With `inline`, which lists the tilt rule and then the strategies, the engine serves those
    alone, under these terms' `rules`. It takes seconds to compile, and plays nearly twice as fast.
    """
    rules = constant_rules(terms) if inline else None
    with _ONE_AT_A_TIME:
        frozen = frozen_values(game.play_hand)
        return _engine(game, numba.typeof(terms), tuple(inline), rules, frozen)


def constant_rules(terms: Terms) -> Hashable:
    """The game's rules if they can be compiled in, which plain numbers can. Otherwise None."""
    values = terms.rules if isinstance(terms.rules, tuple) else [terms.rules]
    return terms.rules if all(type(value) in (bool, int, float) for value in values) else None


@cache
def legality(game: type[Game] | None) -> Callable[[Any, int], bool]:
    """The test of a strategy's action, or of a tilt rule's answer."""
    if game is None:
        return _is_verdict
    return game.is_legal or _one_of(tuple(game.actions))


@inlined
def _is_verdict(standing: Standing, verdict: int) -> bool:
    return RECOVER <= verdict <= STAY


def _one_of(actions: tuple[int, ...]) -> Callable[[Any, int], bool]:
    return inlined(lambda spot, action: action in actions)


@lru_cache(maxsize=256)
def _decider(
    function: Any, layout: str, game: type[Game] | None, frozen: Hashable
) -> Code | NotCompiled:
    is_legal = legality(game)

    @inlined
    def decide(seen: Any, rng: Any, block: int) -> Any:
        answer = calls.only_whole(function(seen, rng, *calls.values_in(block, layout)))
        if not is_legal(seen, answer):
            raise ValueError("illegal action")
        return answer

    name = f"{function.__name__}_{layout}"
    signature = calls.signature_for(game.spot if game else Standing)
    sources = [function, is_legal, game or Standing]
    result = compile_function(
        decide, signature, f"{game.name() if game else 'rule'}_{name}", sources
    )
    return result if isinstance(result, NotCompiled) else Code(name, function, decide, result)


@lru_cache(maxsize=32)
def _engine(
    game: type[Game], terms_type: Any, inline: tuple[Code, ...], rules: Hashable, frozen: Hashable
) -> Any:
    play_hand = game.play_hand
    rules_of = inlined((lambda terms: terms.rules) if rules is None else (lambda terms: rules))
    call_rule = calls.one_of([code.decide for code in inline[:1]])
    call_strategy = calls.one_of([code.decide for code in inline[1:]])

    def play_matches(
        matches: Any, chosen: Any, blocks: Any, rule: int, terms: Terms, until: int, at: Any
    ) -> int:
        """Plays the `chosen` matches from `at[0]` on, counts them there, and returns the hands.

        It returns every few million hands, so that Python can notice a Ctrl-C or a cancel.
        """
        terms, rng = Terms(*terms[:-1], rules_of(terms)), local_stream()
        hands = 0
        while at[0] < len(chosen) and hands < 2**22:
            match = matches[chosen[at[0]]]
            hands -= match.hands
            seated = (
                (call_strategy, blocks[match.kinds[0]]),
                (call_strategy, blocks[match.kinds[1]]),
            )
            copy_state(match.rng, rng)
            play_match(play_hand, match, rng, seated, (call_rule, rule), terms, until, _NO_LOG)
            copy_state(rng, match.rng)
            hands += match.hands
            at[0] += 1
        return hands

    records, number, array = numba.from_dtype(MATCH)[::1], numba.int64, numba.int64[::1]
    signature = number(records, array, array, number, terms_type, number, array)
    calls.signature_for(game.spot)  # Shares the spot's properties with `play_hand`.
    name = "_".join([game.name(), "matches", *(code.name for code in inline)])
    if rules is not None:
        name += "_" + hashlib.sha256(repr(rules).encode()).hexdigest()[:12]
    return compile_function(
        play_matches, signature, name, [play_hand, *(c.function for c in inline)]
    )
