"""Javarone's irrational player."""

from typing import Annotated

from pydantic import Field

from pokerlab.abm import Stream, holdem


@holdem.strategy
def random(
    spot: holdem.Spot,
    rng: Stream,
    free_fold: bool = True,
    raise_cap: Annotated[float, Field(ge=0, le=1)] = 0.5,
) -> int:
    """Folds, calls or raises with equal chances, without a look at its cards.

    Args:
        spot: What the player sees.
        rng: The random stream of the match.
        free_fold: Whether it may fold when a check is free. By default it may.
        raise_cap: The most that it raises to, as a share of the effective stack: 0.5 by default.
            The total is uniform from the least raise, which it may always make.

    Returns:
        `FOLD`, `CALL`, or the total to raise to, in chips.
    """
    may_fold = free_fold or spot.to_call > 0
    if spot.can_raise and (rng.integers(3) if may_fold else rng.integers(2)) == 0:
        cap = max(spot.min_raise, int(raise_cap * spot.effective_stack))
        return rng.randint(spot.min_raise, cap)
    return holdem.FOLD if may_fold and rng.integers(2) == 0 else holdem.CALL
