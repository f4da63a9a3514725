"""A player's mood, what a tilt rule sees after a hand, and what its answer does to the mood."""

import math
from typing import NamedTuple

from pokerlab.abm.compiling.jit import inlined

CALM = 0  # the mood that everyone starts in
OWN_KIND = -1  # stands for the player's own kind, in a mood that has no agent of its own

# What any tilt rule may answer. None is 0 or 1, so that compiled code cannot take a bool for one.
STAY, TILT, RECOVER = -1, -2, -3

RUN_OUTS_FOR_A_RULE = 1000  # boards that are dealt to find `Standing.all_in_chance`


class Standing(NamedTuple):
    """What a tilt rule sees after a hand: how play is going for one player.

    Example:
        >>> from pokerlab.abm import STAY, TILT, tilt_rule
        >>> @tilt_rule
        ... def bad_beat(standing, rng):
        ...     return TILT if standing.won < 0 and standing.all_in_chance > 0.7 else STAY
    """

    chips: int
    opponent_chips: int  # at a table, those of the opponent who has most
    starting_stack: int
    level: int  # the big blind
    hand: int  # hands played so far in this match, or at this table
    won: int  # chips gained in the last hand; negative for a loss
    streak: int  # hands in a row won (+) or lost (-); a hand that gains nothing ends a streak
    tilted: bool  # whether it is in any mood but the first
    hands_since_change: int  # since this player's last transition, or the start of the match
    opponent_is_random: bool  # at a table, whether a random player was dealt in
    mood: int = CALM
    hands_in_all: int = 0  # that it has played, also in earlier matches if tilt outlasts them
    hands_since_tilt: int = 0  # of those, since its mood changed or the rule last answered TILT
    went_to_showdown: bool = False  # whether it showed its cards in the last hand
    all_in_chance: float = math.nan  # its share of the pot by the cards, if that hand was all-in


@inlined
def mood_after(answer: int, mood: int) -> int:
    """Returns the mood that follows a tilt rule's answer: a mood, STAY, TILT or RECOVER."""
    if answer == STAY:
        return mood
    if answer == TILT:
        return max(mood, 1)
    return CALM if answer == RECOVER else answer


@inlined
def streak_after(streak: int, won: int) -> int:
    return (won > 0) * (max(streak, 0) + 1) + (won < 0) * (min(streak, 0) - 1)
