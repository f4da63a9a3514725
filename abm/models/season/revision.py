"""Between two tournaments some players take the kind and the traits of another."""

from typing import NamedTuple

import numpy as np

from pokerlab.abm.kinds.kind import Kind
from pokerlab.abm.models import imitation
from pokerlab.abm.models.base.transitions import Cause
from pokerlab.abm.models.season.history import NewTraits
from pokerlab.abm.models.season.networks import Links
from pokerlab.abm.models.season.state import SeasonState
from pokerlab.abm.rules.record import NOBODY
from pokerlab.abm.values.arrays import Bools, Floats, Ints

# A mutant gets the traits that a player with such a number would draw. No real one has it.
_FIRST_MUTANT = 2**40


class _Revisions(NamedTuple):
    players: Ints
    kinds: Ints
    sources: Ints  # the numbers whose traits they take


def revise(state: SeasonState, links: Links | None, rng: np.random.Generator) -> None:
    """Lets some of the players who can pay, and have played, copy another or mutate.

    All choose at the same moment. A player copies what it can see, which is the kind that the other
    plays now, even if that is a tilted kind.
    """
    present = state.can_pay & (state.accounts["tournaments"][state.numbers] > 0)
    if not state.setup.revision or not present.any():
        return
    players, kinds, sources = choices = _choose(state, present, links, rng)
    new_traits = _new_traits(state, choices)
    changes = (state.field.kinds[players] != kinds) | (state.field.own_kinds[players] != kinds)
    changes |= np.isin(players, [each.player for each in new_traits])
    players, kinds, sources = players[changes], kinds[changes], sources[changes]

    mutated = sources >= _FIRST_MUTANT
    state.field.change_kinds(
        players,
        kinds,
        step=state.step,
        other=np.where(mutated, NOBODY, sources),
        cause=np.where(mutated, Cause.MUTATION, Cause.IMITATION),
    )
    state.history.new_traits += new_traits
    for _, player, kind, traits in new_traits:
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
        np.concatenate([copied, _FIRST_MUTANT + state.step * setup.players + mutants]),
    )


def _winnings(state: SeasonState, places: Ints) -> Floats:
    """Returns each place's mean winnings per tournament in buy-ins, over the remembered steps."""
    recent = state.recent_winnings[places, : state.step]
    return np.asarray(np.nansum(recent, axis=1) / np.maximum(np.isfinite(recent).sum(axis=1), 1))


def _new_traits(state: SeasonState, choices: _Revisions) -> list[NewTraits]:
    def traits(kind: Kind, players: Ints) -> list[dict[str, float]]:
        columns = {
            name: each.tolist() for name, each in state.field.states.traits(kind, players).items()
        }
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    new_traits = []
    for own in np.unique(choices.kinds).tolist():
        players, _, sources = (each[choices.kinds == own] for each in choices)
        for kind in state.field.roster.traits_of(own):
            rows = zip(players.tolist(), traits(kind, players), traits(kind, sources), strict=True)
            new_traits += [
                NewTraits(state.step, player, kind, new) for player, old, new in rows if old != new
            ]
    return new_traits
