"""The player who leaves everything to the cards."""

from pokerlab.abm import Stream, holdem


@holdem.strategy
def always_shove(spot: holdem.Spot, rng: Stream) -> int:
    """Goes all-in with any cards."""
    return spot.max_raise if spot.can_raise else holdem.CALL
