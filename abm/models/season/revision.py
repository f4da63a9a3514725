"""Between two tournaments some players take the kind and the traits of another."""

from typing import NamedTuple

import numpy as np

from pokerlab.abm.kinds.kind import Kind
from pokerlab.abm.models import imitation
from pokerlab.abm.models.season.club import Club
from pokerlab.abm.models.season.history import Cause, Gift
from pokerlab.abm.models.season.networks import Links
from pokerlab.abm.rules.record import NOBODY
from pokerlab.abm.values.arrays import Bools, Floats, Ints

# A mutant gets the traits that a player with such a number would draw. No real one has it.
_FIRST_STRANGER = 2**40


class _Revisions(NamedTuple):
    players: Ints
    kinds: Ints
    sources: Ints  # the numbers whose traits they take


def revise(club: Club, links: Links | None, rng: np.random.Generator) -> None:
    """Among those who can pay and have played. All choose from the same snapshot.

    A player copies what it can see: the kind that the other plays now, even if that is its tilt.
    """
    present = club.can_pay & (club.accounts["tournaments"][club.numbers] > 0)
    if not club.setup.revision or not present.any():
        return
    players, kinds, sources = choices = _choose(club, present, links, rng)
    gifts = _new_traits(club, choices)
    changes = (club.kinds[players] != kinds) | (club.own_kinds[players] != kinds)
    changes |= np.isin(players, [gift.player for gift in gifts])
    players, kinds, sources = players[changes], kinds[changes], sources[changes]

    mutated = sources >= _FIRST_STRANGER
    club.history.note(
        club.step,
        players,
        old_kind=club.kinds[players],
        new_kind=kinds,
        other=np.where(mutated, NOBODY, sources),
        cause=np.where(mutated, Cause.MUTATION, Cause.IMITATION),
    )
    club.own_kinds[players] = club.kinds[players] = kinds
    club.history.gifts += gifts
    for _, player, kind, traits in gifts:
        club.minds.give(player, kind, traits)


def _choose(
    club: Club, present: Bools, links: Links | None, rng: np.random.Generator
) -> _Revisions:
    setup, places = club.setup, np.flatnonzero(present)
    revises, mutates = imitation.revising(len(places), setup.revision, setup.mutation, rng)
    looking = np.flatnonzero(revises & ~mutates)
    lookers: Ints = places[looking]
    others = lookers
    if links:
        others = links.one_of_each(lookers, present, rng)
    elif len(places) > 1:
        others = places[imitation.anyone_else(looking, len(places), rng)]
    leads = _winnings(club, others) - _winnings(club, lookers)
    copies = imitation.copies(leads, setup.selection, rng) & (others != lookers)

    copied, mutants = club.numbers[others[copies]], places[mutates]
    return _Revisions(
        club.numbers[np.concatenate([lookers[copies], mutants])],
        np.concatenate([club.kinds[copied], rng.choice(club.roster.entrants, len(mutants))]),
        np.concatenate([copied, _FIRST_STRANGER + club.step * setup.players + mutants]),
    )


def _winnings(club: Club, places: Ints) -> Floats:
    """In buy-ins for each tournament played, over the steps that players remember."""
    form = club.form[places, : club.step]
    return np.asarray(np.nansum(form, axis=1) / np.maximum(np.isfinite(form).sum(axis=1), 1))


def _new_traits(club: Club, choices: _Revisions) -> list[Gift]:
    def traits(kind: Kind, players: Ints) -> list[dict[str, float]]:
        columns = {name: each.tolist() for name, each in club.minds.traits(kind, players).items()}
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    gifts = []
    for own in np.unique(choices.kinds).tolist():
        players, _, sources = (each[choices.kinds == own] for each in choices)
        for kind in club.roster.traits_of(own):
            rows = zip(players.tolist(), traits(kind, players), traits(kind, sources), strict=True)
            gifts += [Gift(club.step, player, kind, new) for player, old, new in rows if old != new]
    return gifts
