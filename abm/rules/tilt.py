"""Tilt rules, which change a player's mood after a hand, and the two that are built in."""

from collections.abc import Callable, Mapping
from enum import IntEnum
from typing import Annotated, Any, TypeVar, overload

from pydantic import Field

from pokerlab.abm.compiling.stream import Stream
from pokerlab.abm.rules.marks import Agent, Mark, mark
from pokerlab.abm.rules.moods import CALM, RECOVER, STAY, TILT, Standing
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import Share

F = TypeVar("F", bound=Callable[..., int])
Into = Agent | str | Mapping[Any, Agent | str] | None

MAX_MOODS = 16


class TwoMoods(IntEnum):
    """The moods of a rule that names none of its own."""

    CALM = 0
    TILTED = 1


@overload
def tilt_rule(rule: F, /) -> F: ...
@overload
def tilt_rule(*, moods: type[IntEnum] | None = None, into: Into = None) -> Callable[[F], F]: ...
def tilt_rule(
    rule: Agent | None = None, /, *, moods: type[IntEnum] | None = None, into: Into = None
) -> Agent:
    """Marks a function `(standing, rng)` that says which mood a player is in after a hand.

    The function is asked after every hand but a match's last, for each player who can tilt. It
    answers `STAY`, `TILT`, `RECOVER`, or one of its `moods`. Its keyword defaults are its
    parameters.

    Args:
        rule: The function. To give the other arguments, write `@tilt_rule(...)` above it.
        moods: An `IntEnum` of 2 to 16 moods, numbered from 0, which everyone starts in. A strategy
            reads its mood as `spot.mood`. Without it the moods are calm and tilted.
        into: The agent that plays for a player who is in any mood but the first, or a dictionary
            from moods to agents. The key `tilt_into` overrides it. By default a rule without
            `moods` turns players into `random`, and one with them into no other agent.

    Returns:
        The same function, to give as the key `tilt`.

    Example:
        >>> from enum import IntEnum
        >>> Mood = IntEnum("Mood", {"FRESH": 0, "TIRED": 1})
        >>> @tilt_rule(moods=Mood, into={Mood.TIRED: "always_call"})
        ... def fatigue(standing, rng, limit=500):
        ...     return Mood.TIRED if standing.hands_in_all > limit else Mood.FRESH
    """
    agents = _agents_by_mood(moods or TwoMoods, into if moods else into or "random")
    found = Mark(None, moods=mood_names(moods) if moods else (), into=agents)
    return (lambda rule: mark(rule, found)) if rule is None else mark(rule, found)


def mood_names(moods: type[IntEnum]) -> tuple[str, ...]:
    return tuple(mood.name.lower() for mood in sorted(moods))


def _agents_by_mood(moods: Any, into: Into) -> tuple[Agent | str | None, ...]:
    is_enum = isinstance(moods, type) and issubclass(moods, IntEnum)
    if not (is_enum and 2 <= len(moods) <= MAX_MOODS and sorted(moods) == [*range(len(moods))]):
        raise InputError(
            f"moods = {moods!r}: it should be an IntEnum of 2 to {MAX_MOODS} moods, numbered 0, 1, "
            "2 and so on. Everyone starts in mood 0."
        )
    later = sorted(moods)[1:]
    if not isinstance(into, Mapping):
        return (None, *[into] * len(later))
    for mood in into:
        if mood not in later:
            raise InputError(
                f"into names {mood!r}, but only {', '.join(each.name for each in later)} can hand "
                f"play to another agent. In {moods(CALM).name} a player is itself."
            )
    return (None, *map(into.get, later))


@tilt_rule
def heavy_losses(standing: Standing, rng: Stream, tilt_threshold: Share = 0.5) -> int:
    """Tilts a player who is short of chips against a random one, by Javarone's equation 3.

    With C chips of a starting stack S, the chance is 1 - C/S.
    """
    if standing.tilted or not standing.opponent_is_random:
        return STAY
    # This spares most hands a division.
    if standing.chips > int(tilt_threshold * standing.starting_stack):
        return STAY
    share = standing.chips / standing.starting_stack
    return TILT if share < tilt_threshold and rng.random() < 1 - share else STAY


@tilt_rule(moods=TwoMoods)
def big_loss(
    standing: Standing,
    rng: Stream,
    loss: Annotated[float, Field(gt=0, le=10**9)] = 20.0,
    hands: Annotated[int, Field(ge=1, le=10**9)] = 12,
) -> int:
    """Whoever loses `loss` big blinds or more in one hand is tilted for its next `hands` hands."""
    if standing.won <= -loss * standing.level:
        return TILT
    return RECOVER if standing.hands_since_tilt >= hands else STAY


BUILT_IN_RULES = {"big_loss": big_loss}
