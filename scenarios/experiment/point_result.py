"""Sums up the rows of one point of a sweep: its champions, and the mean of each column."""

import copy
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from pokerlab.abm.models.runs import CHAMPION_COLUMNS, Runs
from pokerlab.abm.values.errors import unknown
from pokerlab.scenarios.measures.statistics import (
    NO_ESTIMATE,
    Estimate,
    Moments,
    clipped,
    proportion,
)

_FINAL, _STARTING = CHAMPION_COLUMNS
RUN_COLUMNS = ("point", "tournament", "seed")  # the columns that say which run a row is


@dataclass
class PointResult:
    """The champions and the means of all the runs so far at one point of a sweep."""

    parameters: dict[str, Any]  # the swept keys, and their values here
    settings: dict[str, Any]  # every parameter, defaults included
    champions: dict[str, int]  # by the champion's kind at the end
    champions_by_starting_kind: dict[str, int] | None  # None if an older folder lacks them
    tournaments: int = 0
    _moments: dict[str, Moments] = field(default_factory=dict, repr=False)
    _runs: type[Runs] = field(default=Runs, repr=False)  # type: ignore[type-abstract]
    _reporters: Collection[str] = field(default=(), repr=False)  # columns with no known bounds

    def champion_rate(self, kind: str) -> Estimate:
        """Returns how often the champion was of this `kind` at the end, as Javarone counts."""
        if kind not in self.champions:
            raise unknown("kind", kind, self.champions)
        return proportion(self.champions[kind], self.tournaments)

    def champion_rate_by_starting_kind(self, kind: str) -> Estimate:
        """Returns how often the champion had entered as this `kind`, or NaN if that is unknown."""
        if kind not in self.champions:
            raise unknown("kind", kind, self.champions)
        if self.champions_by_starting_kind is None:
            return NO_ESTIMATE
        return proportion(self.champions_by_starting_kind.get(kind, 0), self.tournaments)

    @property
    def counts_differ(self) -> bool:
        """Whether counting champions by final kind and by starting kind gives different counts."""
        return self.champions != self.champions_by_starting_kind

    def mean(self, column: str) -> Estimate:
        """Returns the mean of a `column` of numbers, such as "transitions" or a reporter's."""
        if self.tournaments and column not in self._moments:
            raise unknown("column", column, self._moments)
        mean = self._moments.get(column, Moments()).mean()
        least, most = self._runs.bounds(column, self.settings["players"])
        # A user's column need not be what its name suggests.
        is_bounded = column not in self._reporters and least <= mean.value <= most
        return clipped(mean, least, most) if is_bounded else mean

    @property
    def transitions(self) -> Estimate:
        return self.mean("transitions")

    @property
    def means(self) -> dict[str, Estimate]:
        """The mean of each column of numbers."""
        return {name: self.mean(name) for name, each in self._moments.items() if each.count}

    def total(self, column: str) -> float:
        return float(self._moments.get(column, Moments()).total)

    def with_rows(self, rows: pd.DataFrame) -> "PointResult":
        """Returns a copy with these rows counted, so that no other thread sees half of them."""
        new = replace(self, tournaments=self.tournaments + len(rows))
        if self.champions:
            new.champions = _counted(self.champions, rows[_FINAL])
            known, starting = self.champions_by_starting_kind, rows[_STARTING]
            # A run of a user's model may end without a champion.
            are_known = (starting.isin(known or {}) | rows[_FINAL].isna()).all()
            new.champions_by_starting_kind = (
                _counted(known, starting) if known and are_known else None
            )
        new._moments = {name: copy.copy(each) for name, each in self._moments.items()}
        labels = (*RUN_COLUMNS, *self.parameters, *(CHAMPION_COLUMNS if self.champions else ()))
        for name, column in rows.items():
            if name not in labels:
                if column.dtype == object:  # bools with gaps
                    column = column.map(lambda x: np.nan if isinstance(x, str) else x).astype(float)
                if column.dtype.kind in "biuf":
                    new._moments.setdefault(str(name), Moments()).add(column.to_numpy())
        return new


def _counted(champions: dict[str, int], kinds: "pd.Series[str]") -> dict[str, int]:
    """Adds these champions to the counts, including any of a kind that nobody entered as."""
    more = kinds.value_counts()
    known = [*champions, *sorted(map(str, more.index))]
    return {kind: champions.get(kind, 0) + int(more.get(kind, 0)) for kind in known}


def with_starting_kinds(rows: pd.DataFrame) -> pd.DataFrame:
    """Adds the champion's starting kind to rows from before 2.0.0, where nobody changed kind."""
    if _STARTING in rows or not {_FINAL, "transitions"} <= set(rows):
        return rows
    return rows.assign(**{_STARTING: rows[_FINAL].where(rows["transitions"] == 0)})
