"""Carries each player's mood, and the counts that a tilt rule sees, from match to match."""

from typing import Any

import numpy as np

from pokerlab.abm.compiling.jit import compiled, inlined
from pokerlab.abm.engine.entrants.lineup import Lineup
from pokerlab.abm.rules.moods import CALM, OWN_KIND
from pokerlab.abm.rules.record import NOBODY, MatchRecord
from pokerlab.abm.rules.table_records import CARRIED
from pokerlab.abm.values.arrays import Ints, Records

# What a player takes from one match or table to the next. Each field starts at 0.
MOODS = np.dtype((np.record, [(name, np.int32) for name in CARRIED]))


def kinds_in(lineup: Lineup, moods: Ints, own_kinds: Ints) -> Ints:
    """Returns the kinds that play for these players while they are in these moods."""
    kinds = np.asarray(lineup.terms.mood_kinds)[moods]
    return np.where(kinds == OWN_KIND, own_kinds, kinds)


def calm(moods: Records, numbers: Ints) -> None:
    """Puts these players in the first mood, and notes that they changed at their current hand."""
    tilted = numbers[moods["mood"][numbers] != CALM]
    moods["changed_at"][numbers] = moods["hands_in_all"][numbers]
    moods["mood"][tilted], moods["tilted_at"][tilted] = CALM, moods["hands_in_all"][tilted]


@inlined
def bring_mood(match: MatchRecord, seat: int, brought: Any) -> None:
    """Fills in the opening values of a match from a record of `MOODS`."""
    match.opening_moods[seat], match.earlier_hands[seat] = brought.mood, brought.hands_in_all
    match.opening_tilted_at[seat] = brought.tilted_at - brought.hands_in_all


def update_players(lineup: Lineup, matches: Records, kinds: Ints, moods: Records) -> None:
    """Copies kinds and moods from matches to their players. Arrays have a row for each field."""
    if lineup.setup.tilt:
        _update(matches, kinds, moods, lineup.setup.tilt_lasts == "match")


@compiled
def _update(matches: Records, kinds: Ints, moods: Records, tilt_ends_with_match: bool) -> None:
    for row in range(len(matches)):
        for match in matches[row]:
            for seat in range(2):
                player, earlier = match.players[seat], match.earlier_hands[seat]
                kept = moods[row, player]
                if tilt_ends_with_match:  # Then the counts of hands start again too.
                    is_over = match.winner != NOBODY
                    kinds[row, player] = match.own_kinds[seat] if is_over else match.kinds[seat]
                    kept.mood = CALM if is_over else match.moods[seat]
                    continue
                kinds[row, player], kept.mood = match.kinds[seat], match.moods[seat]
                kept.hands_in_all = earlier + match.hands
                kept.tilted_at = earlier + match.tilted_at[seat]
                if match.changed_at[seat]:
                    kept.changed_at = earlier + match.changed_at[seat]
