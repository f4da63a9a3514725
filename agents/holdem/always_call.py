"""The calling station."""

from pokerlab.abm import Stream, holdem


@holdem.strategy
def always_call(spot: holdem.Spot, rng: Stream) -> int:
    """Checks or calls with any cards."""
    return holdem.CALL
