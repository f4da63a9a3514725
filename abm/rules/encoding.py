"""How a learning program sees a game: a spot as numbers, and a few actions to choose from."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pokerlab.abm.compiling.jit import inlined
from pokerlab.abm.rules.hand import GameSpot
from pokerlab.abm.values.arrays import Ints

Observation = NDArray[np.float32]
Mask = NDArray[np.int8]  # a 1 for each choice that is legal


class Encoding(NamedTuple):
    """How a game turns a spot into a learner's numbers and choices.

    Its functions write into arrays, so that compiled code can call those of a built-in game.

    A spot does not say how earlier streets went. So `note` is told of each of the learner's
    actions, and keeps what `observe` will need in `history`, a few whole numbers.
    """

    size: int  # of an observation
    observe: Callable[[GameSpot, Ints, Observation], None]  # (spot, history, observation)
    offer: Callable[[GameSpot, Ints, Mask], None]  # (spot, the action for each choice, mask)
    note: Callable[[GameSpot, int, Ints], None]  # (spot, action, history)
    history_size: int = 0


@inlined
def note_nothing(spot: GameSpot, action: int, history: Ints) -> None:
    """Does nothing, as the `note` of a game whose spot needs no history."""


class Views(NamedTuple):
    """What each of some learners sees now. Each array has a row for each learner."""

    observations: Observation
    masks: Mask
    actions: Ints
    histories: Ints


def new_views(encoding: Encoding, choices: int, learners: int) -> Views:
    return Views(
        np.zeros((learners, encoding.size), np.float32),
        np.ones((learners, choices), np.int8),
        np.zeros((learners, choices), np.int64),
        np.zeros((learners, encoding.history_size), np.int64),
    )
