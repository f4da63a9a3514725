"""Javarone's rational player."""

from typing import Annotated

from pydantic import Field

from pokerlab.abm import Stream, holdem

Groups = Annotated[int, Field(ge=0, le=9)]


@holdem.strategy
def rational(
    spot: holdem.Spot,
    rng: Stream,
    raise_groups: Groups = 2,
    call_groups: Groups = 8,
    limp: bool = True,
    raise_size: Annotated[float, Field(ge=1, le=10**6)] = 1.0,
) -> int:
    """Plays good cards and folds bad ones, by Sklansky's table.

    It raises with groups up to `raise_groups`, to `raise_size` times the least raise, and calls a
    raise with groups up to `call_groups`. With `limp` it calls the blind with any cards.
    """
    playable = spot.group <= call_groups
    if spot.raises > 0:
        return holdem.CALL if playable else holdem.FOLD
    if spot.group <= raise_groups:
        size = min(int(raise_size * spot.min_raise), spot.max_raise)
        return size if spot.can_raise else holdem.CALL
    return holdem.CALL if limp or playable or spot.to_call == 0 else holdem.FOLD
