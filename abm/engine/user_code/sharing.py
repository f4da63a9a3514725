"""Refuses users' code that carries something from one match to another outside a player.

Such code would give another result with another number of workers.
"""

from collections.abc import Callable, Iterable

import numpy as np

from pokerlab.abm.compiling.inspection import is_built_in
from pokerlab.abm.compiling.shared_state import Shared, survey_of
from pokerlab.abm.engine.entrants.lineup import Lineup
from pokerlab.abm.values.arrays import Ints
from pokerlab.abm.values.errors import Refusal


class UsersCode:
    """What the users' code in a line-up does besides playing. It is false if there is none."""

    def __init__(self, lineup: Lineup) -> None:
        sources = [(k.label, k.function, k.parameters) for k in (lineup.rule, *lineup.kinds)]
        sources.append((f"The game {lineup.game.name()}", lineup.game.play_hand, {}))
        self._surveys = surveys = [
            (name, survey_of(code, given)) for name, code, given in sources if not is_built_in(code)
        ]
        self.is_interactive = any(each.is_interactive for _, each in surveys)
        self.keeps_a_log = any(each.keeps_a_log for _, each in surveys)
        self._shared = [(name, shared) for name, each in surveys for shared in each.shared]
        self._remembers = any(kind.remembers for kind in lineup.kinds)

    def __bool__(self) -> bool:
        return bool(self._surveys)

    def play_unshared(self, play: Callable[[], Ints], play_afresh: Callable[[], Ints]) -> None:
        """Calls `play`, and raises `Refusal` if that changes what players share and then read.

        A cache, or a table that is loaded late, is allowed if neither it nor the result changes
        when the same hands are played again. `play_afresh` plays them again from the start, apart
        from the run. Both return a checksum for each match or table, and `play` has -1 for one
        that it did not play from the start.
        """
        watched = list(self._shared)
        before, outcome = _fingerprints(watched), play()
        changed = _changed(watched, before)
        if not changed:
            return
        first, before, second = play_afresh(), _fingerprints(changed), play_afresh()
        is_same = np.array_equal(first, second)
        if not self._remembers:
            is_same &= bool(((first == outcome) | (outcome == -1)).all())
        if (still_changing := _changed(changed, before)) or not is_same:
            owner, shared = (still_changing or changed)[0]
            raise Refusal(
                f"{owner} changes {shared.name}, which all its players share, so a result would "
                "depend on the order of the matches and on the number of workers. To remember "
                "something, subclass Player, and set it on self in __init__."
            )
        self._shared = [each for each in watched if not any(each is c for c in changed)]


def _fingerprints(things: Iterable[tuple[str, Shared]]) -> list[object]:
    return [shared.fingerprint() for _, shared in things]


def _changed(things: list[tuple[str, Shared]], before: list[object]) -> list[tuple[str, Shared]]:
    return [each for each, old in zip(things, before, strict=True) if each[1].fingerprint() != old]
