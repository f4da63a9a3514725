"""A player who goes all-in with any cards."""

from pokerlab.abm import Stream, holdem


@holdem.strategy
def always_shove(spot: holdem.Spot, rng: Stream) -> int:
    """Goes all-in with any cards.

    Args:
        spot: What the player sees.
        rng: The random stream of the match.

    Returns:
        The greatest total to raise to, in chips, or `CALL` where it may not raise.

    Example:
        >>> from pokerlab.abm import OutsideMatch
        >>> spot = OutsideMatch("always_call", seed=1).spot
        >>> always_shove(spot, Stream(1))
        10000
    """
    return spot.max_raise if spot.can_raise else holdem.CALL
