"""Compiles strategies and tilt rules, which are called deciders because a match asks them."""

import reprlib
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, NamedTuple

from pokerlab.abm.compiling import calls
from pokerlab.abm.compiling.by_game import playing
from pokerlab.abm.compiling.functions import (
    ONE_AT_A_TIME,
    NotCompiled,
    compile_function,
    frozen_values,
)
from pokerlab.abm.compiling.inspection import is_built_in, members_of, place_of
from pokerlab.abm.compiling.jit import inlined
from pokerlab.abm.compiling.memory import Layout, Widen, memory_type
from pokerlab.abm.compiling.stopping import stop_if_asked
from pokerlab.abm.compiling.stream import Stream
from pokerlab.abm.engine.entrants.player_objects import prototype_of, state_of
from pokerlab.abm.engine.user_code.answers import legality
from pokerlab.abm.kinds.kind import Kind
from pokerlab.abm.rules.game import Game
from pokerlab.abm.rules.hand import GameSpot, SeenHand, SeenMatch
from pokerlab.abm.rules.marks import Agent
from pokerlab.abm.rules.moods import Standing


class Code(NamedTuple):
    """The machine code of a strategy or a tilt rule. It serves any numbers as its parameters."""

    name: str
    function: Agent  # as its author wrote it
    decide: Callable[[GameSpot, Stream, int], int]  # calls `function`, and checks the answer
    dispatchers: tuple[Any, ...]  # numba's, for `decide` and any `after_hand` and `after_match`
    memory: Layout | None = None


def compile_decider(kind: Kind) -> Code | NotCompiled:
    """Compiles a kind's function or class for all its players, or says why that cannot be done."""
    if reason := getattr(kind.function, "why_interpreted", None):
        return NotCompiled(reason)
    example = kind.example
    with ONE_AT_A_TIME, playing(kind.game):
        frozen = frozen_values(kind.function)
        if kind.remembers:
            samples = []
            for prototype in (prototype_of(example), prototype_of(example)):
                if isinstance(prototype, NotCompiled):
                    return prototype
                samples.append(state := state_of(prototype))
            layout = Layout.of(state, samples[0])
            others: Any = tuple((name, type(value)) for name, value in state.items())
            return _class(kind.agent, layout, others, kind.is_frozen, kind.game_class, frozen)
        codes = {name: calls.type_code(value) for name, value in example.arguments.items()}
        if name := next((name for name, code in codes.items() if code is None), None):
            value = reprlib.repr(example.arguments[name])
            return NotCompiled(
                f"{place_of(kind.function)}: its parameter {name} is {value}, "
                "and not a number, a bool or a tuple of numbers"
            )
        layout_text = "".join(f"_{code}" for code in codes.values())
        return _function(kind.function, layout_text, kind.game_class, frozen)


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
    is_legal, may_be_slow = legality(game or agent), not is_built_in(agent)

    @inlined
    def decide(seen: GameSpot, rng: Stream, block: int) -> Any:
        if may_be_slow:
            stop_if_asked()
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
