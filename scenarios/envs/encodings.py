"""Finds a game's encoding, which turns spots into observations and choices into actions."""

import numpy as np

from pokerlab.abm import Game, holdem, simplest
from pokerlab.abm.holdem import choices as holdem_choices
from pokerlab.abm.rules.encoding import Encoding, Mask, Observation, note_nothing
from pokerlab.abm.rules.hand import GameSpot
from pokerlab.abm.simplest import choices as simplest_choices
from pokerlab.abm.values.arrays import Ints
from pokerlab.abm.values.errors import AgentError

BUILT_IN: dict[type[Game], Encoding] = {
    holdem.Holdem: holdem_choices.ENCODING,
    simplest.Simplest: simplest_choices.ENCODING,
}


def encoding_by_methods(game: Game, example: GameSpot) -> Encoding:
    """Builds the encoding of a user's game from its methods. `example` is any spot of it."""

    def observe(spot: GameSpot, history: Ints, numbers: Observation) -> None:
        numbers[:] = game.observation_of(spot)

    def offer(spot: GameSpot, actions: Ints, mask: Mask) -> None:
        choices = game.choices_in(spot)
        actions[:] = [action or 0 for action in choices]
        mask[:] = [action is not None for action in choices]
        if not mask.any():
            raise AgentError(f"The game {game.name()} offers no legal choice in {spot}.")

    if type(game).observation_of is holdem.Holdem.observation_of:
        return holdem_choices.ENCODING._replace(offer=offer)
    return Encoding(len(game.observation_of(example)), observe, offer, note_nothing)


def nearest_legal(choices: Ints, masks: Mask) -> Ints:
    """Replaces each illegal choice by the nearest legal one below it, or else by the first.

    In hold'em an illegal raise so becomes a call.
    """
    places = np.arange(masks.shape[1])
    last = np.where(masks & (places <= choices[:, None]), places, -1).max(axis=1)
    return np.asarray(np.where(last >= 0, last, masks.argmax(axis=1)))
