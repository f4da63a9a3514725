"""Asks a strategy or a tilt rule, and says where and why its answer is not legal."""

from collections.abc import Callable
from functools import cache

from pokerlab.abm.compiling.inspection import describe_failure, returning_line
from pokerlab.abm.compiling.jit import inlined
from pokerlab.abm.compiling.stream import Stream
from pokerlab.abm.kinds.kind import Kind
from pokerlab.abm.rules.game import Game
from pokerlab.abm.rules.hand import GameSpot
from pokerlab.abm.rules.marks import Agent, mark_of
from pokerlab.abm.rules.moods import RECOVER
from pokerlab.abm.values.errors import AgentError
from pokerlab.abm.values.reading import is_integer


def ask(
    kind: Kind,
    act: Callable[[GameSpot, Stream], int],
    seen: GameSpot,
    rng: Stream,
    is_legal: Callable[[GameSpot, int], bool] | None = None,
) -> int:
    """Returns the answer of a strategy or a tilt rule, or raises with where and why it failed.

    Whoever asks often can save time by passing the kind's `legality` as `is_legal`.
    """
    before = rng.state0, rng.state1
    try:
        answer = act(seen, rng)
    except Exception as error:
        failure = describe_failure(error, kind.function)
        raise AgentError(f"{kind.label} failed. {failure}\n{_situation(kind, seen)}") from error
    is_whole = type(answer) is int or is_integer(answer)
    if is_whole and (is_legal or legality(kind.game_class or kind.agent))(seen, int(answer)):
        return int(answer)

    rng.state0, rng.state1 = before
    problem = "is not legal here" if is_whole else f"is a {type(answer).__name__}, not an int"
    if answer is None:
        problem = "means that a return is missing"
    raise AgentError(
        f"{kind.label} returned {answer!r}, which {problem}. {returning_line(act, seen, rng)}\n"
        + _situation(kind, seen)
    )


def _situation(kind: Kind, seen: GameSpot) -> str:
    legal = kind.game.describe_legal(seen) if kind.game else "STAY, TILT or RECOVER"
    if moods := _own_moods(kind.agent):
        legal += f", or a mood from 0 ({moods[0]}) to {len(moods) - 1} ({moods[-1]})"
    elif not kind.game:
        legal += ". For moods of your own, write @tilt_rule(moods=...)"
    return f"Legal: {legal}.\nThe situation: {seen}"


def legality(source: type[Game] | Agent) -> Callable[[GameSpot, int], bool]:
    """Returns the function that tests an action in this game, or an answer of this tilt rule."""
    if isinstance(source, type) and issubclass(source, Game):
        return source.is_legal or _listed_legality(tuple(source.actions))
    return _rule_legality(len(_own_moods(source)))


def _own_moods(rule: Agent) -> tuple[str, ...]:
    mark = mark_of(rule)
    return mark.moods if mark else ()


@cache
def _rule_legality(moods: int) -> Callable[[GameSpot, int], bool]:
    return inlined(lambda standing, answer: RECOVER <= answer < moods)


@cache
def _listed_legality(actions: tuple[int, ...]) -> Callable[[GameSpot, int], bool]:
    return inlined(lambda spot, action: action in actions)
