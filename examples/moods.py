"""A tilt rule with three moods, and a player who reads them.

A big loss sets a player steaming, and a second one scares it. Either wears off.

    pokerlab cash examples/moods.py:moody human human --set tilt=examples/moods.py:swings
"""

from enum import IntEnum

from pokerlab.abm import holdem, tilt_rule
from pokerlab.agents import human


class Mood(IntEnum):
    CALM = 0
    STEAMING = 1
    SCARED = 2


@tilt_rule(moods=Mood, into={Mood.SCARED: "rational:call_groups=2"})
def swings(standing, rng, loss=20, hands=12):
    """Sets a player's mood. A very tight agent plays for it while it is scared."""
    if standing.won <= -loss * standing.level:
        return Mood.STEAMING if standing.mood == Mood.CALM else Mood.SCARED
    return Mood.CALM if standing.hands_since_tilt >= hands else standing.mood


@holdem.strategy
def moody(spot, rng):
    """Plays like a usual player, but enters and raises far more while it is steaming."""
    if spot.mood == Mood.STEAMING:
        return human(spot, rng, vpip=0.6, pfr=0.45, aggression=0.7)
    return human(spot, rng)
