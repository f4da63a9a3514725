"""Plays matches between two kinds outside any bracket, as duels and leagues do."""

from collections.abc import Iterator

import numpy as np

from pokerlab.abm.engine.entrants.lineup import Lineup
from pokerlab.abm.engine.entrants.pairing import Pairing, open_series
from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.engine.interpreted.interpreter import replay
from pokerlab.abm.engine.referee import Referee
from pokerlab.abm.rules.hand import Hand
from pokerlab.abm.rules.match import MAX_HANDS
from pokerlab.abm.values.arrays import Records

_AT_ONCE = 2**18


def play_series(
    referee: Referee, pairing: Pairing, numbers: range, until: int = MAX_HANDS
) -> Records:
    """Plays the matches with these numbers, and returns their records. Each has new players."""
    matches = open_series(referee.lineup, pairing, numbers)
    size = max(referee.players_at_once // 2, 1)
    for start in range(0, len(matches), size):
        referee.play(matches[start : start + size], PlayerStates(pairing.seed), until)
    return matches


def check_series(lineup: Lineup, pairing: Pairing, count: int) -> None:
    """Refuses a trait that would be drawn for one of these matches, and does not fit."""
    for seat, own in enumerate(pairing[:2]):
        for start in range(0, count, _AT_ONCE) if lineup.traits_of(own) else ():
            players = 2 * np.arange(start, min(start + _AT_ONCE, count)) + seat
            PlayerStates(pairing.seed).check_traits(lineup, own, players)


def hands_in_series(lineup: Lineup, pairing: Pairing, number: int) -> Iterator[Hand]:
    """Replays the match with this number, and yields its hands."""
    (record,) = open_series(lineup, pairing, range(number, number + 1))
    return replay(lineup, record, PlayerStates(pairing.seed))
