"""The keys that every model of players has, and the field that they come to."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import BeforeValidator, Field

from pokerlab.abm.compiling.jit import compiled
from pokerlab.abm.compiling.stream import STREAM, below, derive, start
from pokerlab.abm.engine.entrants.lineup import Lineup
from pokerlab.abm.engine.entrants.setup import MatchSetup
from pokerlab.abm.models.population import head_counts, read_shares, shares_of
from pokerlab.abm.rules.match import Terms
from pokerlab.abm.values.arrays import Ints, Records
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import Players, key

_SEATING = 0  # Part 0 of a model's seed draws the seats, and part r plays round r.


class FieldSetup(MatchSetup):
    """Who enters, and how their matches are played."""

    players: Players = Field(default=64, description="The size of the field")
    population: Annotated[dict[Any, Any], BeforeValidator(read_shares)] = Field(
        default={"rational": 0.25, "random": "rest"},
        description='The share of each kind; one may be "rest"',
    )

    other_models_keys: ClassVar[Mapping[str, str]] = {}  # keys to refuse, each with the reason

    @property
    def levels(self) -> tuple[int, ...]:
        """The big blinds that are played, of which the last goes on for ever."""
        return self.blinds

    @classmethod
    def refuse_other_models_keys(cls, names: Iterable[str]) -> None:
        for name in map(key, names):
            if name in cls.other_models_keys:
                raise InputError(f"Leave {name} out: {cls.other_models_keys[name]}.")


class Roster(Lineup):
    """The line-up of a field, with the head count of each kind."""

    setup: FieldSetup

    def __init__(self, setup: FieldSetup) -> None:
        super().__init__(setup, setup.population)
        labels = [self.labels[kind] for kind in self.entrants]
        for label in labels:
            if labels.count(label) > 1:
                raise InputError(f"population: {label} is named twice.")
        shares = shares_of(list(zip(labels, setup.population.values(), strict=True)))
        self.counts = head_counts(shares, setup.players) + [0] * (len(self.kinds) - len(shares))
        entries = zip(labels, shares, self.counts, strict=False)
        self.rounded_away = [label for label, share, count in entries if share and not count]

    @property
    def rounds(self) -> int:
        """How many rounds a knockout of this field takes."""
        return (self.setup.players - 1).bit_length()

    def including(self, spec: object) -> tuple[Self, int]:
        roster, place = super().including(spec)
        if roster is not self:
            roster.counts = [*self.counts, 0]
        return roster, place

    def _terms(self, mood_kinds: Sequence[int] | Ints) -> Terms:
        return super()._terms(mood_kinds)._replace(blinds=self.setup.levels)

    def seated(self, seeds: Sequence[int]) -> Ints:
        """Draws the kind in each seat, with a row for each seed."""
        unseated = np.repeat(np.arange(len(self.counts), dtype=np.int16), self.counts)
        return shuffled(unseated, seeds)


def shuffled(values: Ints, seeds: Sequence[int]) -> Ints:
    """Returns a row for each seed, with the values in an order that it draws."""
    rows = np.tile(values, (len(seeds), 1))
    _shuffle(rows, np.array(seeds, np.int64), np.zeros(1, STREAM))
    return rows


@compiled
def _shuffle(kinds: Ints, seeds: Ints, streams: Records) -> None:
    """Shuffles each row as Fisher and Yates do."""
    rng = streams[0]
    for row in range(len(seeds)):
        start(rng, derive(seeds[row], _SEATING))
        seats = kinds[row]
        for seat in range(len(seats) - 1, 0, -1):
            other = below(rng, seat + 1)
            seats[seat], seats[other] = seats[other], seats[seat]
