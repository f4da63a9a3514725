"""Plays some stored tournaments again, to be sure that new rows will be of the same experiment.

This finds what no comparison of files can: a table that C code reads, an upgraded package, or a
part of release 1.0.0 that came from another folder.
"""

from collections import defaultdict
from pathlib import Path

import pandas as pd

from pokerlab.abm.values.errors import InputError
from pokerlab.scenarios.experiment.parts import Part, disagreement


class ReplaySample:
    """A sample of stored rows: the first and last of each doubtful part, and one for each point."""

    def __init__(self) -> None:
        self._of_parts: dict[str, pd.DataFrame] = {}
        self._of_points: list[pd.DataFrame] = []
        self._points: set[int] = set()

    def add(self, part: Part, is_doubtful: bool) -> None:
        if is_doubtful:
            self._of_parts[part.name] = part.rows.iloc[[0, -1]]
        firsts = part.rows.drop_duplicates("point")
        if len(firsts := firsts[~firsts["point"].isin(self._points)]):
            self._of_points.append(firsts)
            self._points.update(firsts["point"])

    def tournaments(self, at_each_point: bool) -> dict[int, list[int]]:
        """Returns the numbers of the tournaments to play again, for each point."""
        found = defaultdict(set)
        for rows in [*self._of_parts.values(), *(self._of_points if at_each_point else [])]:
            for point, tournament in zip(rows["point"], rows["tournament"], strict=True):
                found[point].add(tournament)
        return {point: sorted(numbers) for point, numbers in found.items()}

    def refuse_if_unlike(self, played: pd.DataFrame, folder: Path, has_own_code: bool) -> None:
        """Raises if the rows that were `played` again differ from the stored ones."""
        reasons = {name: disagreement(rows, played) for name, rows in self._of_parts.items()}
        unlike = [name for name, reason in reasons.items() if reason]
        if unlike and not (has_own_code and len(unlike) == len(reasons)):
            raise InputError(
                f"{folder / 'parts'} has rows that this experiment does not give, in "
                f"{', '.join(unlike)}: {reasons[unlike[0]]} when it is played again. If they came "
                "from another experiment's folder, move them out of this one."
            )
        for rows in [*self._of_parts.values(), *self._of_points]:
            if reason := disagreement(rows, played):
                raise InputError(
                    f"{folder} holds a different experiment ({reason} when it is played again), so "
                    "it was left untouched. Your code plays otherwise than it did: something that "
                    "it reads or imports has changed, or it does not follow the seed. Choose "
                    "another folder."
                )
