"""A player who checks or calls with any cards."""

from pokerlab.abm import Stream, holdem


@holdem.strategy
def always_call(spot: holdem.Spot, rng: Stream) -> int:
    """Checks or calls with any cards.

    Args:
        spot: What the player sees.
        rng: The random stream of the match.

    Returns:
        `CALL`.

    Example:
        >>> from pokerlab.abm import OutsideMatch
        >>> spot = OutsideMatch("always_call", seed=1).spot
        >>> always_call(spot, Stream(1)) == holdem.CALL
        True
    """
    return holdem.CALL
