"""Between two tournaments some players take the kind and the traits of another."""

from typing import NamedTuple

import numpy as np

from pokerlab.abm.kinds.kind import Kind
from pokerlab.abm.models import imitation
from pokerlab.abm.models.base.transitions import Cause
from pokerlab.abm.models.season.history import Gift
from pokerlab.abm.models.season.networks import Links
from pokerlab.abm.models.season.state import SeasonState
from pokerlab.abm.rules.record import NOBODY
from pokerlab.abm.values.arrays import Bools, Floats, Ints

# A mutant gets the traits that a player with such a number would draw. No real one has it.
_FIRST_STRANGER = 2**40


class _Revisions(NamedTuple):
    players: Ints
    kinds: Ints
    sources: Ints  # the numbers whose traits they take


def revise(state: SeasonState, links: Links | None, rng: np.random.Generator) -> None:
    """Among those who can pay and have played. All choose from the same snapshot.

    A player copies what it can see: the kind that the other plays now, even if that is its tilt.
    """
    present = state.can_pay & (state.accounts["tournaments"][state.numbers] > 0)
    if not state.setup.revision or not present.any():
        return
    players, kinds, sources = choices = _choose(state, present, links, rng)
    gifts = _new_traits(state, choices)
    changes = (state.field.kinds[players] != kinds) | (state.field.own_kinds[players] != kinds)
    changes |= np.isin(players, [gift.player for gift in gifts])
    players, kinds, sources = players[changes], kinds[changes], sources[changes]

    mutated = sources >= _FIRST_STRANGER
    state.field.change_kinds(
        players,
        kinds,
        step=state.step,
        other=np.where(mutated, NOBODY, sources),
        cause=np.where(mutated, Cause.MUTATION, Cause.IMITATION),
    )
    state.history.gifts += gifts
    for _, player, kind, traits in gifts:
        state.field.states.give(player, kind, traits)


def _choose(
    state: SeasonState, present: Bools, links: Links | None, rng: np.random.Generator
) -> _Revisions:
    setup, places = state.setup, np.flatnonzero(present)
    revises, mutates = imitation.revising(len(places), setup.revision, setup.mutation, rng)
    looking = np.flatnonzero(revises & ~mutates)
    lookers: Ints = places[looking]
    others = lookers
    if links:
        others = links.one_of_each(lookers, present, rng)
    elif len(places) > 1:
        others = places[imitation.anyone_else(looking, len(places), rng)]
    leads = _winnings(state, others) - _winnings(state, lookers)
    copies = imitation.copies(leads, setup.selection, rng) & (others != lookers)

    copied, mutants = state.numbers[others[copies]], places[mutates]
    return _Revisions(
        state.numbers[np.concatenate([lookers[copies], mutants])],
        np.concatenate(
            [state.field.kinds[copied], rng.choice(state.field.roster.entrants, len(mutants))]
        ),
        np.concatenate([copied, _FIRST_STRANGER + state.step * setup.players + mutants]),
    )


def _winnings(state: SeasonState, places: Ints) -> Floats:
    """In buy-ins for each tournament played, over the steps that players remember."""
    form = state.form[places, : state.step]
    return np.asarray(np.nansum(form, axis=1) / np.maximum(np.isfinite(form).sum(axis=1), 1))


def _new_traits(state: SeasonState, choices: _Revisions) -> list[Gift]:
    def traits(kind: Kind, players: Ints) -> list[dict[str, float]]:
        columns = {
            name: each.tolist() for name, each in state.field.states.traits(kind, players).items()
        }
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    gifts = []
    for own in np.unique(choices.kinds).tolist():
        players, _, sources = (each[choices.kinds == own] for each in choices)
        for kind in state.field.roster.traits_of(own):
            rows = zip(players.tolist(), traits(kind, players), traits(kind, sources), strict=True)
            gifts += [
                Gift(state.step, player, kind, new) for player, old, new in rows if old != new
            ]
    return gifts
