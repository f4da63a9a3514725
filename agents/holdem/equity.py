"""A player who knows what its cards are worth."""

from typing import Annotated

from pydantic import Field

from pokerlab.abm import Stream, holdem
from pokerlab.abm.holdem.spot import strength_against
from pokerlab.abm.values.reading import Share


@holdem.strategy
def equity(
    spot: holdem.Spot,
    rng: Stream,
    raise_above: Share = 0.5,
    raise_size: Annotated[float, Field(ge=1, le=10**6)] = 1.5,
    raiser_range: Annotated[int, Field(ge=1, le=100)] = 70,
    caution: Share = 0.1,
) -> int:
    """Raises when it is the favourite, and calls when its equity beats the pot odds.

    From the flop on, it takes for its equity the share of its opponent's hands that it beats on the
    board. With several opponents still in, it measures itself against the best of them.

    Args:
        spot: What the player sees.
        rng: The random stream of the match.
        raise_above: The equity, from 0 to 1, above which it raises: 0.5 by default.
        raise_size: The total that it raises to, as a multiple of the least: 1.5 by default.
        raiser_range: The percentage of the best hands that it takes a raiser to hold: 70 by
            default. Each further raise halves it.
        caution: The equity beyond the pot odds that it wants for a call of all its chips: 0.1 by
            default. A smaller call needs less, in proportion.

    Returns:
        `FOLD`, `CALL`, or the total to raise to, in chips.

    Example:
        >>> from pokerlab.abm import OutsideMatch
        >>> spot = OutsideMatch("always_call", seed=1).spot
        >>> equity(spot._replace(cards=holdem.read_cards("As Ad")), Stream(1))
        30
    """
    percent = 100 if spot.raises == 0 else raiser_range >> min(spot.raises - 1, 7)
    # The best of n hands is on average as good as one from the top 2 / (n + 1) of them.
    share = strength_against(spot, 2 * percent // spot.in_hand)
    if spot.can_raise and share > raise_above:
        return min(int(raise_size * spot.min_raise), spot.max_raise)
    pot_odds = spot.to_call / (spot.pot + spot.to_call)
    margin = caution * spot.to_call / spot.stack
    return holdem.CALL if share >= pot_odds + margin else holdem.FOLD
