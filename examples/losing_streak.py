"""Tilt into all-in play after a losing streak, and recover.

Javarone motivates tilt by players who lose patience and go all-in, and then models it as random
play for good. This rule keeps closer to the story.

    pokerlab duel rational random --set tilt=examples/losing_streak.py:losing_streak
"""

from pokerlab.abm import RECOVER, STAY, TILT, tilt_rule


@tilt_rule(into="always_shove")
def losing_streak(standing, rng, losses=4, calm=0.3):
    """Tilts after `losses` lost hands in a row. Each hand won then calms with the chance `calm`."""
    if standing.tilted:
        return RECOVER if standing.won > 0 and rng.random() < calm else STAY
    return TILT if standing.streak <= -losses else STAY
