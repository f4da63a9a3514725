"""The skill index of each curve of a sweep over a density, from its champions."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import real, word
from pokerlab.scenarios.measures.skill_index import measured_index
from pokerlab.scenarios.measures.statistics import NO_ESTIMATE, Estimate

Swept = dict[str, Any]  # swept keys, and their values

_NEEDS = "To measure the skill index, a sweep of tournaments needs"


class SweptPoint(Protocol):
    """One point of a sweep."""

    settings: dict[str, Any]
    champions: dict[str, int]
    champions_by_starting_kind: dict[str, int] | None
    tournaments: int


class MeasuredCurve(NamedTuple):
    """The points that differ only in the density of `kind`."""

    cell: Swept  # without the density
    kind: str
    densities: int  # the different head counts that were played
    tournaments: int
    skill_index: Estimate  # NaN if an older folder lacks the champions' starting kinds
    grid_error: float
    skill_index_by_final_kind: Estimate


def measured_curves(points: Sequence[SweptPoint], cells: Sequence[Swept]) -> list[MeasuredCurve]:
    densities = [name for name in cells[0] if name.startswith("population.")]
    if len(densities) != 1 or not points[0].champions:
        raise InputError(
            f'{_NEEDS} to vary one share, as in "population.rational" = [0.01, 0.02, 0.05, …].'
        )
    (density,) = densities
    members: dict[tuple[tuple[str, Any], ...], list[tuple[float, SweptPoint]]] = defaultdict(list)
    for point, cell in zip(points, cells, strict=True):
        if word(cell[density]) == "rest":
            raise InputError(f"{_NEEDS} a number for {density} at every point.")
        others = tuple(item for item in cell.items() if item[0] != density)
        members[others].append((real(cell[density]), point))
    return [
        _measured(dict(others), [point for _, point in sorted(line, key=lambda each: each[0])])
        for others, line in members.items()
    ]


def _measured(cell: Swept, points: list[SweptPoint]) -> MeasuredCurve:
    """Measures the skill index of one curve, whose points are in the order of their densities."""
    fields: list[Mapping[str, int]] = [dict(point.settings["head_counts"]) for point in points]
    where = f" where {', '.join(f'{k} = {v}' for k, v in cell.items())}" if cell else ""
    if fields[0] == fields[-1]:
        raise InputError(f"{_NEEDS} several densities on each curve, but has one{where}.")
    if len(kinds := {kind for field in fields for kind in field if field[kind]}) > 2:
        raise InputError(f"{_NEEDS} a field of two kinds, but has {len(kinds)}{where}.")
    kind = max(kinds, key=lambda kind: fields[-1][kind] - fields[0][kind])
    players, heads = sum(fields[0].values()), [field[kind] for field in fields]
    runs = _by_head_count(heads, [point.tournaments for point in points])
    counts = list(+runs)  # An unfinished sweep has points with no tournament.

    def index(champions: Sequence[Mapping[str, int] | None]) -> tuple[Estimate, float]:
        if None in champions:
            return NO_ESTIMATE, math.nan
        titles = _by_head_count(heads, [each[kind] for each in champions if each])
        return measured_index(
            players, counts, [titles[n] for n in counts], [runs[n] for n in counts]
        )

    by_final_kind, _ = index([point.champions for point in points])
    found = index([point.champions_by_starting_kind for point in points])
    return MeasuredCurve(cell, kind, len(counts), runs.total(), *found, by_final_kind)


def _by_head_count(heads: Sequence[int], numbers: Sequence[int]) -> Counter[int]:
    """Adds up the numbers for each head count, since two densities may round to the same one."""
    sums = Counter[int]()
    for count, number in zip(heads, numbers, strict=True):
        sums[count] += number
    return sums
