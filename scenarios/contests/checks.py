"""Tries agents and tilt rules in many situations, the edge cases too, before a long run does."""

import difflib
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from pokerlab.abm.engine import (
    Lineup,
    MatchSetup,
    Pairing,
    PlayerStates,
    Referee,
    TableReferee,
    TableSetup,
    is_built_in,
    place_of,
    play_series,
    survey_of,
)
from pokerlab.abm.kinds import catalogue, files
from pokerlab.abm.kinds.games import GAMES, game_class
from pokerlab.abm.rules.game import Game
from pokerlab.abm.rules.marks import Agent, mark_of
from pokerlab.abm.rules.table_records import open_tables
from pokerlab.abm.values.arrays import Records
from pokerlab.abm.values.errors import AgentError, InputError, InterpretedWarning, PokerlabError
from pokerlab.abm.values.reading import MAX_CHIPS

# Stacks below, at and just above the blinds, odd amounts, and the largest that there are.
_STACKS_AND_BLINDS = [
    (10_000, "rising"),
    (500, "constant"),
    (101, "constant"),
    (70, "constant"),
    (1, "constant"),
    (7, "1,3"),
    (MAX_CHIPS, f"{MAX_CHIPS // 70}"),
]
_SLOW_MATCHES, _FAST_MATCHES, _MOST_HANDS = 4, 500, 80
_TABLE_SIZES, _SLOW_TABLES, _FAST_TABLES, _TABLE_HANDS = (3, 6, 9), 1, 100, 12
_SEED = 1
_OPTIONAL = ("after_hand", "after_match")  # A player who misspells one would never learn.


@dataclass
class Check:
    """What was found for one agent or tilt rule."""

    name: str
    game: str | None  # None for a tilt rule
    hands: int = 0
    compiles: bool = False
    why_interpreted: str | None = None
    problems: list[str] = field(default_factory=list)
    limits: list[str] = field(default_factory=list)  # faults under rules that it is not written for


def check(target: Any) -> list[Check]:
    """Tries agents and tilt rules in many situations, the edge cases too, as `pokerlab check` does.

    Args:
        target: A Python file, for all that it defines; "FILE.py:NAME"; or an agent or a rule
            itself.

    Returns:
        A finding for each, with its `name`, its `game`, the `hands` tried, whether it `compiles` or
        else `why_interpreted`, its `problems`, and its `limits` under rules that it is not written
        for.

    Example:
        >>> from pokerlab.agents import always_call
        >>> [found] = check(always_call)
        >>> found.compiles, found.problems
        (True, [])
    """
    if not isinstance(target, str | Path):
        return [_check(target)]
    found = files.FILE_NAME.fullmatch(str(target))
    if not found:
        raise InputError(f"{target} is not a Python file. Name one, as in mine.py.")
    if found["name"]:
        return [_check(files.load_name(found["file"], found["name"], "agent"))]
    defined = files.defined_in(files.load(found["file"]).module).values()
    marked = [each for each in defined if catalogue.is_player_class(each) or mark_of(each)]
    if not marked:
        raise InputError(
            f"{target} has no agent and no tilt rule. Mark a function with its game, as in "
            "@holdem.strategy, or subclass pokerlab.abm.Player."
        )
    return list(map(_check, dict.fromkeys(marked)))


def _check(target: Agent) -> Check:
    if mark := mark_of(target):
        return _check_in(target, game_class(mark.game) if mark.game else None)
    # A player who names no game passes if it can play one.
    checks = [_check_in(target, game_class(name)) for name in GAMES]
    return min(checks, key=lambda each: (bool(each.problems), -each.hands))


def _check_in(target: Agent, game: type[Game] | None) -> Check:
    result = Check(getattr(target, "__name__", repr(target)), game.name() if game else None)
    problems: dict[str, str] = {}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", InterpretedWarning)
        try:
            for lineup, case in _situations(target, game):
                is_binding = not game or _is_meant_for(target, game, case)
                try:
                    result.hands += _play(result, lineup, case.get("seats"))
                except AgentError as error:  # One example is enough for each line at fault.
                    if is_binding:
                        problems.setdefault(_fault(str(error)), str(error))
                    elif not problems and not result.limits:
                        keys = " and ".join(f"{name}={value}" for name, value in case.items())
                        result.limits.append(f"It cannot play with {keys}: {error}")
        except PokerlabError as error:
            problems[""] = str(error)
    result.problems = [*problems.values(), *_misspelt_methods(target)]
    return result


def _misspelt_methods(target: Agent) -> Iterator[str]:
    """Names each method that nothing calls, if it is spelt like one that the class leaves out."""
    if not catalogue.is_player_class(target):
        return
    lacking = [name for name in _OPTIONAL if is_built_in(getattr(target, name))]
    unused = set(dir(target)) - set(_OPTIONAL) - survey_of(target, {}).attributes
    for name in sorted(unused):
        meant = difflib.get_close_matches(name.lower(), lacking, n=1, cutoff=0.85)
        if meant and hasattr(method := getattr(target, name), "__code__"):
            yield f"{place_of(method)}: nothing calls {name}. Did you mean {meant[0]}?"


def _is_meant_for(target: Agent, game: type[Game], case: dict[str, Any]) -> bool:
    """Whether the agent must cope with this case: it must if it reads what the case adds."""
    read = survey_of(target, {}).attributes
    is_wider = case in game.wider_cases or ("seats" in case and case["streets"] > 1)
    needs = [game.wider_names] * is_wider + [game.table_names] * ("seats" in case)
    return is_built_in(target) or all(names & read for names in needs)


def _situations(target: Agent, game: type[Game] | None) -> Iterator[tuple[Lineup, dict[str, Any]]]:
    """Yields a line-up for each situation to try, with the game's parameters that it changes."""
    if game is None:
        into = next(filter(None, mark_of(target).into), "random")  # type: ignore[union-attr]
        for stack, blinds in _STACKS_AND_BLINDS:
            yield _rule_lineup(target, into, stack=stack, blinds=blinds), {}
        return
    opponents = [*game.sparring_partners, target]
    for variant in [dict[str, Any](), *game.edge_cases, *game.wider_cases]:
        for stack, blinds in _STACKS_AND_BLINDS:
            setup = MatchSetup(**{"game": game, "stack": stack, "blinds": blinds} | variant)
            for opponent in opponents:
                try:
                    yield Lineup(setup, [target, opponent]), variant
                except InputError:
                    if not variant:  # An agent may fairly refuse another deck, and says so.
                        raise
    for seats in _TABLE_SIZES if game.has_tables() else ():
        for (stack, blinds), streets in product(_STACKS_AND_BLINDS[::2], (1, 4)):
            values = {"stack": stack, "blinds": blinds, "streets": streets, "ante": 0.1}
            lineup = Lineup(TableSetup(game=game, **values), [target, *opponents])
            yield lineup, {"seats": seats, "streets": streets}


def _rule_lineup(rule: Agent, into: Any, **settings: Any) -> Lineup:
    """Returns a line-up that tries a tilt rule, in the game of the agent that it tilts into."""
    agents = catalogue.agents_named(into.partition(":")[0]) if isinstance(into, str) else [into]
    mark = mark_of(agents[0]) if agents else None
    game = game_class(mark.game if mark else "holdem")
    players = [game.skilled_agent or into, *(game.sparring_partners[:1] or [into])]
    return Lineup(MatchSetup(game=game, tilt=rule, **settings), players)


def _play(result: Check, lineup: Lineup, seats: int | None) -> int:
    """Plays a few hands as Python, and many compiled if it can, and checks that they agree."""
    kind = lineup.kinds[0] if result.game else lineup.rule
    outcome: Callable[[Any, int], Records] = _matches
    slow: Any
    fast: Any
    if isinstance(setup := lineup.setup, TableSetup):
        slow = TableReferee(lineup, setup.table_terms(), compile=False)
        fast = TableReferee(lineup, setup.table_terms(), in_python={})
        outcome, (few, many) = partial(_tables, seats=seats or 2), (_SLOW_TABLES, _FAST_TABLES)
    else:
        slow, fast = Referee(lineup, compile=False), Referee(lineup, in_python={})
        result.why_interpreted = result.why_interpreted or fast.reasons.get(kind.function)
        few, many = _SLOW_MATCHES, _FAST_MATCHES
    result.compiles = result.why_interpreted is None
    first = outcome(slow, few)
    if not np.array_equal(first, outcome(slow, few)):
        raise AgentError(
            "The same seed gave two results. Something depends on the clock, or on a random "
            "generator other than rng."
        )
    if not fast.is_compiled:
        return int(first["hands"].sum())
    with warnings.catch_warnings(action="error", category=InterpretedWarning):
        try:
            played = outcome(fast, many)
        except InterpretedWarning as notice:
            result.why_interpreted, result.compiles = str(notice).partition(". ")[2], False
            return int(first["hands"].sum())
    if not np.array_equal(first, played[:few]):
        raise AgentError("Compiled and as plain Python, the same seed gave two results.")
    return int(played["hands"].sum())


def _matches(referee: Referee, count: int) -> Records:
    first, second = referee.lineup.entrants
    return play_series(referee, Pairing(first, second, _SEED), range(count), _MOST_HANDS)


def _tables(referee: TableReferee, count: int, seats: int) -> Records:
    """Plays some tables. The entrants take the seats in turn, and keep what they win."""
    tables, seated = open_tables(_SEED + np.arange(count), seats, _TABLE_HANDS)
    seated["player"] = np.arange(seated.size).reshape(seated.shape)
    seated["id"], seated["chips"] = np.arange(1, seats + 1), referee.lineup.terms.stack
    seated["own_kind"] = np.resize(referee.lineup.entrants, seats)
    referee.play(tables, seated, PlayerStates(_SEED))
    return tables


def _fault(message: str) -> str:
    """Returns the file and the line that an error's message names, or else the whole message."""
    before, found, after = message.partition(", line ")
    return before.rpartition(". ")[2] + after.split(":")[0].split("\n")[0] if found else message
