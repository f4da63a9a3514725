"""Learners' matches in a user's own game, which are played as Python."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any

import numpy as np

from pokerlab.abm.engine import OutsideMatch
from pokerlab.abm.rules.encoding import new_views
from pokerlab.abm.rules.hand import GameSpot
from pokerlab.abm.rules.record import NOBODY
from pokerlab.abm.values.arrays import Ints
from pokerlab.abm.values.errors import InputError
from pokerlab.scenarios.envs.encodings import encoding_by_methods

MOST_IDLE_MATCHES = 1000
ALL_IDLE = f"{MOST_IDLE_MATCHES:,} matches in a row ended before you had to act. Raise the stack."


class InterpretedLearners:
    """Does what `CompiledLearners` does, with an `OutsideMatch` for each of `count` learners."""

    def __init__(self, opponents: Sequence[Any], settings: Mapping[str, Any], count: int) -> None:
        self._unplayed = [
            OutsideMatch(each, seed=0, keeps_hands=False, **settings) for each in opponents
        ]
        game = self._unplayed[0].game
        self.encoding = encoding_by_methods(game, _first_spot(self._unplayed[0]))
        self.views = new_views(self.encoding, len(game.choice_names()), count)
        self.chips, self.winners = np.zeros(count, np.int64), np.full(count, NOBODY)
        self._matches: dict[int, OutsideMatch] = {}

    def restart(self, chosen: Ints, seeds: Ints, numbers: Ints, opponents: Ints) -> None:
        for place, seed, number, opponent in np.stack(
            [chosen, seeds, numbers, opponents], 1
        ).tolist():
            self._matches[place] = copy(self._unplayed[opponent])
            self._matches[place].restart(seed, number)
            self._observe(place)

    def act(self, chosen: Ints, actions: Ints) -> None:
        for place, action in zip(chosen.tolist(), actions.tolist(), strict=True):
            self.encoding.note(self.spot(place), action, self.views.histories[place])
            self._matches[place].act(action)
            self._observe(place)

    def spot(self, place: int) -> GameSpot | None:
        return self._matches[place].spot

    def _observe(self, place: int) -> None:
        match, views = self._matches[place], self.views
        self.chips[place] = match.chips
        self.winners[place] = NOBODY if match.won is None else not match.won
        if match.spot is not None:
            self.encoding.observe(match.spot, views.histories[place], views.observations[place])
            self.encoding.offer(match.spot, views.actions[place], views.masks[place])


def _first_spot(match: OutsideMatch) -> GameSpot:
    for number in range(1, MOST_IDLE_MATCHES):
        if match.spot is not None:
            return match.spot
        match.restart(0, number)
    raise InputError(ALL_IDLE)
