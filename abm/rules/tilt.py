"""Tilt rules: what turns a player into another kind during a match, or back."""

from collections.abc import Callable
from typing import TypeVar, overload

from pokerlab.abm.compiling.stream import Stream
from pokerlab.abm.rules.marks import Agent, Mark, mark
from pokerlab.abm.rules.match import STAY, TILT, Standing
from pokerlab.abm.values.reading import Share

F = TypeVar("F", bound=Callable[..., int])


@overload
def tilt_rule(rule: F, /) -> F: ...
@overload
def tilt_rule(*, into: Agent | str) -> Callable[[F], F]: ...
def tilt_rule(rule: Agent | None = None, /, *, into: Agent | str | None = None) -> Agent:
    """Marks a function `(standing, rng)` that answers `STAY`, `TILT` or `RECOVER`.

    It is asked after every hand but a match's last, for each player who can tilt. `TILT` turns
    the player into the agent `into`, unless the key `tilt_into` names another, and `RECOVER`
    turns it back. Keyword defaults are the rule's parameters.
    """
    if rule is None:
        return lambda rule: mark(rule, Mark(None, into=into))
    return mark(rule, Mark(None))


@tilt_rule
def heavy_losses(standing: Standing, rng: Stream, tilt_threshold: Share = 0.5) -> int:
    """Javarone's equation 3: short of chips against a random player, tilt with 1 - C/S."""
    if standing.tilted or not standing.opponent_is_random:
        return STAY
    # This spares most hands a division.
    if standing.chips > int(tilt_threshold * standing.starting_stack):
        return STAY
    share = standing.chips / standing.starting_stack
    return TILT if share < tilt_threshold and rng.random() < 1 - share else STAY
