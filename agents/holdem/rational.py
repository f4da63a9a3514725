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

    Args:
        spot: What the player sees.
        rng: The random stream of the match.
        raise_groups: The worst Sklansky group that it raises with, where 1 is the best: 2 by
            default.
        call_groups: The worst Sklansky group that it calls a raise with: 8 by default.
        limp: Whether it calls the big blind with any cards. By default it does.
        raise_size: The total that it raises to, as a multiple of the least: 1 by default.

    Returns:
        `FOLD`, `CALL`, or the total to raise to, in chips.

    Example:
        >>> from pokerlab.abm import OutsideMatch
        >>> spot = OutsideMatch("always_call", seed=1).spot
        >>> rational(spot._replace(cards=holdem.read_cards("As Ad")), Stream(1), raise_size=2)
        40
    """
    playable = spot.group <= call_groups
    if spot.raises > 0:
        return holdem.CALL if playable else holdem.FOLD
    if spot.group <= raise_groups:
        size = min(int(raise_size * spot.min_raise), spot.max_raise)
        return size if spot.can_raise else holdem.CALL
    return holdem.CALL if limp or playable or spot.to_call == 0 else holdem.FOLD
