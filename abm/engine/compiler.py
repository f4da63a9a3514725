"""Compiles a game's matches, and the strategies and tilt rules that they call."""

import hashlib
import numbers
import re
import sys
import threading
import types
import warnings
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numba
import numpy as np
from numba.core.registry import cpu_target

from pokerlab.abm.engine import calls
from pokerlab.abm.engine.inspection import is_plain_function, place_of, references
from pokerlab.abm.engine.jit import INLINE, cached, inlined
from pokerlab.abm.engine.match import MATCH, RECOVER, STAY, Standing, Terms, play_match
from pokerlab.abm.engine.stream import copy_state, local_stream
from pokerlab.abm.errors import InterpretedWarning
from pokerlab.abm.game import Game
from pokerlab.abm.kinds.marks import is_built_in

_ONE_AT_A_TIME = threading.RLock()
_NO_LOG: Any = None
_JITABLE: dict[Any, Hashable] = {}  # each function that numba knows, with its frozen values


class NotCompiled(NamedTuple):
    reason: str  # with the file and the line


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
            return _give_up(function, f"{place_of(function)}: its parameter {name} is no number")
        layout += code
    with _ONE_AT_A_TIME:
        return _decider(function, layout, game, _frozen_values(function))


def compile_engine(game: type[Game], terms: Terms, inline: Sequence[Code] = ()) -> Any:
    """The game's compiled `play_matches`, or `NotCompiled`.

    With `inline`, which lists the tilt rule and then the strategies, the engine serves those
    alone, under these terms' `rules`. It takes seconds to compile, and plays nearly twice as fast.
    """
    rules = constant_rules(terms) if inline else None
    with _ONE_AT_A_TIME:
        frozen = _frozen_values(game.play_hand)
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
        answer = calls.only_whole(function(seen, rng, *calls.parameters_of(block, layout)))
        if not is_legal(seen, answer):
            raise ValueError("illegal action")
        return answer

    name = f"{function.__name__}_{layout}"
    signature = calls.signature_for(game.spot if game else Standing)
    sources = [function, is_legal, game or Standing]
    result = _compile(decide, signature, f"{game.name() if game else 'rule'}_{name}", sources)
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
    return _compile(play_matches, signature, name, [play_hand, *(c.function for c in inline)])


def _compile(outer: Any, signature: Any, name: str, sources: list[Any]) -> Any:
    """Compiles `outer`, which calls `sources`; the first is blamed for a failure.

    Only built-in code is cached: a user's may refer to anything, and an edit must take effect.
    """
    for source in sources:
        _register(source)
    if all(map(is_built_in, sources)):
        dispatcher = cached(outer, name, sources, **INLINE)
        dispatcher.compile(signature)
        return dispatcher
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", numba.NumbaWarning)
            return numba.njit(signature, nogil=True, **INLINE)(outer)
    except Exception as error:  # numba raises many kinds for code that it cannot take
        return _give_up(sources[0], _first_complaint(error, sources[0]))


@lru_cache(maxsize=256)
def _give_up(function: Any, reason: str) -> NotCompiled:
    message = f"{function.__name__} runs interpreted, hundreds of times slower. {reason}"
    warnings.warn(message, InterpretedWarning, stacklevel=2)
    return NotCompiled(reason)


def _first_complaint(error: Exception, function: Any) -> str:
    """numba's report runs to a page. Its first cause and first line of the user's code will do."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    files = {function.__code__.co_filename}
    files |= {ref.place.rpartition(", line")[0] for ref in references(function)}
    places = [
        (found.start(), f"{file}, line {found[1]}")
        for file in files
        if (found := re.search(re.escape(file) + r" \((\d+)\)", text))
    ]
    place = min(places)[1] if places else place_of(function)
    if "only_whole" in text and not places:
        return f"{place}: it can return something other than a whole number"
    causes = re.split(r"raised a specific error:\s+\w+: ", text)[-1].splitlines()
    cause = next((c for c in causes if c.strip() and not c.startswith("Failed in")), "")
    return f"{place}: numba says: {cause.strip()[:160] or type(error).__name__}"


def _register(function: Any) -> None:
    """Lets compiled code call a function and its helpers, with every index checked."""
    if isinstance(function, type):
        return
    for value in (function, *(ref.value for ref in references(function))):
        if is_plain_function(value):
            # A function sent to a worker arrives without its module, which numba looks up.
            sys.modules.setdefault(value.__module__, types.ModuleType(value.__module__))
            frozen = _frozen_values(value)
            if value not in _JITABLE:
                _make_jitable(value)
            elif _JITABLE[value] != frozen:
                for template in cpu_target.typing_context.resolve_value_type(value).templates:
                    template._impl_cache.clear()  # numba would keep using the old values.
            _JITABLE[value] = frozen


def _make_jitable(function: Any) -> None:
    # Parameters are passed by position, so keyword-only ones become ordinary in the copy.
    code, keywords = function.__code__, function.__kwdefaults__ or {}
    count = code.co_argcount + code.co_kwonlyargcount
    code = code.replace(co_argcount=count, co_kwonlyargcount=0)
    defaults = (*(function.__defaults__ or ()), *keywords.values())
    copy = types.FunctionType(code, function.__globals__, None, defaults, function.__closure__)
    options = {"boundscheck": True, "forceinline": True, "_nrt": True, "error_model": "python"}
    numba.extending.overload(function, strict=False, jit_options=options)(lambda *_, **__: copy)


def _frozen_values(function: Any) -> Hashable:
    """numba freezes the globals that it compiles in, and in a notebook those change."""

    def fingerprint(value: Any) -> Hashable:
        if isinstance(value, np.ndarray):
            return hash(value.tobytes())
        return repr(value) if isinstance(value, numbers.Number | str | tuple) else id(value)

    if is_built_in(function):
        return ()
    return tuple(fingerprint(ref.value) for ref in references(function))
