"""A player in the style of people, described in poker players' own terms."""

from typing import Annotated

import numpy as np
from pydantic import Field

from pokerlab.abm import Stream, holdem
from pokerlab.abm.holdem.equities import HOLDS
from pokerlab.abm.holdem.outs import outs
from pokerlab.abm.values.reading import Share

# Starting hands are ranked by their equity against the best 15%, which they meet in large pots.
_BEST_FIRST = np.argsort(-holdem.EQUITY_VS_TOP[15], kind="stable")
_BETTER = (np.cumsum(HOLDS[_BEST_FIRST]) - HOLDS[_BEST_FIRST])[np.argsort(_BEST_FIRST)]

SHORT_STACK = 12  # big blinds, up to which it goes all-in or folds

# Every number from here on was tuned on real hands of two to six players: see docs/humans.md.
# These scale its ranges, so that at six seats `vpip`, `pfr` and `aggression` come out as given.
OPENING, RERAISING, LIMPING, CALLING = 2.0, 0.53, 1.27, 1.1
USUAL_AGGRESSION, EAGERNESS = 0.48, 1.8

# These set how often it pays to see a showdown, and so how large pots grow.
RESPECT_FOR_POTS, RESPECT_FOR_STREETS = 0.55, 0.25


@holdem.strategy
def human(
    spot: holdem.Spot,
    rng: Stream,
    vpip: Share = 0.24,
    pfr: Share = 0.15,
    aggression: Share = 0.48,
    tilt_vpip: Annotated[float, Field(ge=-1, le=1)] = 0.02,
    bluff: Share = 0.2,
) -> int:
    """Plays as people do online: by its cards, its position, the price and its opponents' number.

    It never folds when it can check. Its shares come out as given among five usual players.

    Args:
        spot: What the player sees.
        rng: The random stream of the match.
        vpip: The share of its hands that it enters: 0.24 by default.
        pfr: The share of its hands that it raises before the flop: 0.15 by default. It raises no
            more than it enters.
        aggression: The share of its moves after the flop that are bets and raises, not counting
            checks: 0.48 by default.
        tilt_vpip: What it adds to `vpip` in any mood but the first: 0.02 by default.
        bluff: How often it bets with nothing, at the usual aggression: 0.2 by default.

    Returns:
        `FOLD`, `CALL`, or the total to raise to, in chips.

    Example:
        >>> from pokerlab.abm import OutsideMatch
        >>> spot = OutsideMatch("always_call", seed=1).spot
        >>> human(spot._replace(cards=holdem.read_cards("As Ad")), Stream(1)) >= spot.min_raise
        True
    """
    if spot.street == 0:
        entered = min(max(vpip + tilt_vpip, 0.0), 1.0) if spot.mood else vpip
        return before_the_flop(spot, rng, min(pfr, entered), max(entered - pfr, 0.0))
    odds = aggression / max(1 - aggression, 0.01) * (1 - USUAL_AGGRESSION) / USUAL_AGGRESSION
    # A loose player holds worse hands, so for the same aggression it has to bet more of them.
    return after_the_flop(spot, rng, odds**EAGERNESS * (0.7 + 1.25 * vpip), bluff)


def before_the_flop(spot: holdem.Spot, rng: Stream, raises: float, calls: float) -> int:
    """Raises with its best hands and calls with the next best. The spot sets how many those are."""
    better = _BETTER[spot.starting_hand] + HOLDS[spot.starting_hand] * rng.random()
    looser = (6 / spot.seats) ** 0.7  # The fewer the players, the sooner the blinds come round.
    raises, calls = scaled(raises, looser), scaled(calls, looser)
    depth = spot.effective_stack / spot.level
    if spot.raises == 0 and depth <= SHORT_STACK and spot.can_raise:
        shoves = scaled(raises + calls / 2, OPENING * freedom(spot) * SHORT_STACK / depth)
        return spot.max_raise if better < shoves else check_or_fold(spot)

    cheapness = min(3 * spot.level / max(spot.to_call, 1), 12.0) ** 0.7
    if spot.raises == 0:
        raising = scaled(raises, OPENING * freedom(spot))
        calling = scaled(calls, LIMPING * freedom(spot) * cheapness / 2)
    else:
        raising = scaled(raises, RERAISING**spot.raises * min(cheapness, 1.0) ** 0.5)
        has_raised = spot.put_in > spot.level  # Then it calls with some hands that it raised with.
        calling = scaled(calls + has_raised * raises / 2, CALLING * cheapness)
    if better < raising:
        return raise_by(spot, 0.6 if spot.raises == 0 else 0.9)
    return holdem.CALL if better < raising + calling else check_or_fold(spot)


def freedom(spot: holdem.Spot) -> float:
    """Returns a factor for how many hands its seat plays: 1 on the button, and less before it."""
    is_blind = spot.position >= max(spot.seats - 2, 1)
    return 0.5 if is_blind else 1 / (1 + 0.3 * spot.position)


def after_the_flop(spot: holdem.Spot, rng: Stream, eagerness: float, bluff: float) -> int:
    """Bets good hands and draws often and others sometimes, and calls if the price is right."""
    opponents = spot.in_hand - 1
    # Those who have built a large pot, or who bet, are taken to hold the best of several hands.
    respect = (spot.pot / (5.5 * spot.level)) ** RESPECT_FOR_POTS
    respect *= (1 + 0.7 * spot.raises) * (1 + RESPECT_FOR_STREETS * (spot.street - 1))
    ahead = spot.strength ** (respect * opponents**0.7)
    improves = outs(spot.cards, spot.board) * (0.03 if spot.street == 1 else 0.02)
    equity, has_a_draw = ahead + (1 - ahead) * improves, improves > 0.15

    if spot.to_call == 0:
        bets = 0.75 if equity > 0.7 else 0.4 if equity > 0.45 or has_a_draw else bluff / opponents
        eagerness *= 1.25 if acts_last(spot) else 0.67
    else:
        bets = 0.23 if equity > 0.8 else 0.06 if has_a_draw else bluff / 16 / opponents
    if spot.can_raise and rng.random() < scaled(bets, eagerness):
        return raise_by(spot, rng.choice((0.33, 0.5, 0.5, 0.67, 0.75)))
    price = spot.to_call / (spot.pot + spot.to_call)
    return holdem.CALL if equity >= price else holdem.FOLD


def acts_last(spot: holdem.Spot) -> bool:
    behind = 0
    for position in range(spot.position):
        behind += spot.players[position]
    return behind == 0


def raise_by(spot: holdem.Spot, share_of_pot: float) -> int:
    """Raises by a share of the pot, or goes all-in if little would be left, or else calls."""
    if not spot.can_raise:
        return holdem.CALL
    total = spot.pot_raise(share_of_pot)
    return spot.max_raise if total > 0.6 * spot.max_raise else total


def check_or_fold(spot: holdem.Spot) -> int:
    return holdem.FOLD if spot.to_call else holdem.CALL


def scaled(share: float, factor: float) -> float:
    """Returns the share whose odds are `factor` times as good, which stays between 0 and 1."""
    return share * factor / max(1 - share + share * factor, 1e-12)
