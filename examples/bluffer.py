"""A Sklansky player who bluffs, and a reporter that counts the bluffs that were called.

pokerlab duel examples/bluffer.py:bluffer:rate=0.3 rational
"""

from pokerlab.abm import holdem
from pokerlab.agents import rational


@holdem.strategy
def bluffer(spot, rng, rate=0.1):
    """Plays as the rational player does, but raises with some of its unranked hands."""
    if spot.group == 9 and spot.raises == 0 and spot.can_raise and rng.random() < rate:
        return spot.min_raise
    return rational(spot, rng)


def bluffs_called(model):
    """Counts the bluffers' raises with an unranked hand that went to a showdown."""
    return sum(
        hand.kinds[move.seat] == "bluffer" and move.action > 0 and move.spot.group == 9
        for match in model.matches
        if "bluffer" in match.kinds
        for hand in match.replay()
        if hand.showdown
        for move in hand.moves
    )
