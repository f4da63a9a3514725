"""How much skill a list of real results shows, on Javarone's scale."""

import os
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from pokerlab.abm.values.display import facts_html
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import Players, bad_value, checked, known_keys
from pokerlab.scenarios.files.match_columns import ROLES
from pokerlab.scenarios.files.match_files import read_matches
from pokerlab.scenarios.measures.skill_index import index_of
from pokerlab.scenarios.measures.spread import fit_spread, win_rate_of
from pokerlab.scenarios.measures.statistics import Estimate
from pokerlab.scenarios.parallel.progress import Progress, reporting
from pokerlab.scenarios.skill_or_luck import skill_words
from pokerlab.scenarios.skill_or_luck.skill_scale import beside_poker

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_RATINGS_SHOWN = 5


@dataclass(frozen=True, eq=False)
class Skill:
    """What `skill` found in a list of results. `table` and `ratings` list the best player first.

    Example:
        >>> results = pd.DataFrame({"winner": list("AAB" * 5), "loser": list("BCC" * 5)})
        >>> list(skill(results, players=16).ratings)
        ['A', 'B', 'C']
    """

    name: str
    matches: int  # that someone won
    spread: Estimate  # the deviation of the players' true ratings, in Elo points
    knockout: int  # the size of the field that the skill index is for
    left_out: dict[str, int]  # rows, by the reason
    columns: tuple[str, ...] = field(repr=False)  # that were read
    cautions: tuple[str, ...] = field(repr=False)  # what weakens the answer
    table: pd.DataFrame = field(repr=False)  # player, rating, low, high, wins, matches

    @property
    def players(self) -> int:
        return len(self.table)

    @property
    def win_rate(self) -> Estimate:
        """How often a player one spread above the mean beats a player one spread below it."""
        return Estimate(*map(win_rate_of, self.spread))

    @cached_property
    def skill_index(self) -> Estimate:
        # At even odds the sum would give rounding error for 0.
        return Estimate(*(index_of(p, self.knockout) if p > 0.5 else 0.0 for p in self.win_rate))

    @cached_property
    def ratings(self) -> dict[str, Estimate]:
        """Each player's rating in Elo points.

        The mean is 0, and few matches leave a rating near it.
        """
        rows = self.table[["player", "rating", "low", "high"]].itertuples(index=False)
        return {player: Estimate(*rating) for player, *rating in rows}

    @property
    def meaning(self) -> str:
        return skill_words.meaning(self.spread, self.skill_index, self.knockout)

    def plot(
        self, *others: "Skill", seed: int | None = None, workers: int | None = None
    ) -> "Figure":
        """Draws its chance of the title at each density, beside that of the paper's poker.

        Args:
            others: More results of `skill` to draw, for the same size of knockout.
            seed: The seed of the duels that measure poker: 1 by default.
            workers: How many play those duels at once. By default, one for each core.

        Returns:
            A matplotlib `Figure`.
        """
        for other in others:
            if not isinstance(other, Skill):
                raise bad_value("others", other, "should be a result of skill()")
            if other.knockout != self.knockout:
                raise InputError(
                    f"Curves compare at one size of knockout, but these are for {self.knockout:,} "
                    f"and {other.knockout:,} players."
                )
        games = [(each.name, each.win_rate) for each in (self, *others)]
        return beside_poker(games, self.knockout, seed, workers)

    def _repr_html_(self) -> str:
        facts = facts_of(self) | {
            "meaning": self.meaning,
            "left out": skill_words.left_out_text(self.left_out),
        }
        best = self.table.head(_RATINGS_SHOWN).itertuples(index=False)
        ratings = {player: f"{Estimate(*rating):+z.0f}" for player, *rating, _, _ in best}
        cautions = {str(number): text for number, text in enumerate(self.cautions, 1)}
        return (
            facts_html(title_of(self), facts)
            + facts_html("The best ratings", ratings)
            + facts_html("Read with care", cautions)
        )


def title_of(result: Skill) -> str:
    matches = "1 match" if result.matches == 1 else f"{result.matches:,} matches"
    return f"{result.name}: {matches} among {result.players:,} players"


def facts_of(result: Skill) -> dict[str, str]:
    return {
        "spread of skill, in Elo points": f"{result.spread:.0f}",
        "a strong player beats a weak one": f"{result.win_rate:.1%}",
        f"skill index, in a knockout of {result.knockout:,}": f"{result.skill_index:.3f}",
    }


def skill(
    results: str | os.PathLike[str] | pd.DataFrame,
    *,
    players: int = 4096,
    name: str | None = None,
    progress: Progress | bool | None = None,
    **columns: str | None,
) -> Skill:
    """Measures how much skill a list of real results shows, as `pokerlab skill` does.

    Args:
        results: A CSV file or a DataFrame, with a row for each match.
        players: The size of the knockout that the skill index is for: 4096 by default.
        name: What the result is called. By default it has the file's name.
        progress: True for a bar, or a function of the work done and its total. By default nothing
            is shown.
        **columns: The columns' names, if they are not usual ones: `winner` and `loser`; or `first`
            and `second`, with `result`, `winner`, or `first_score` and `second_score`.

    Returns:
        A `Skill`, with the `spread` of skill in Elo points, the `skill_index` and the `ratings`.

    Example:
        >>> results = pd.DataFrame({"won": list("AAB" * 5), "lost": list("BCC" * 5)})
        >>> found = skill(results, players=16, winner="won", loser="lost")
        >>> found.matches, found.players
        (15, 3)
    """
    knockout = checked("players", players, Players)
    if not isinstance(results, str | os.PathLike | pd.DataFrame):
        raise bad_value("results", results, "should be the name of a file, or a DataFrame")
    columns = known_keys(columns, ROLES, "argument")
    named = {role: str(column) for role, column in columns.items() if column is not None}
    with reporting(progress, "Fitting") as report:
        matches = read_matches(results, named)
        spread, ratings = fit_spread(matches.winners, matches.losers, report)

    table = pd.DataFrame(ratings, columns=["rating", "low", "high"])
    table.insert(0, "player", matches.names)
    table["wins"] = np.bincount(matches.winners, minlength=len(table))
    table["matches"] = table["wins"] + np.bincount(matches.losers, minlength=len(table))
    table = table.sort_values("rating", key=lambda r: -r.round(2), kind="stable", ignore_index=True)
    if name is None:
        name = "results" if isinstance(results, pd.DataFrame) else Path(results).name
    return Skill(
        name=str(name),
        matches=len(matches.winners),
        spread=spread,
        knockout=knockout,
        left_out=matches.left_out,
        columns=tuple(matches.columns),
        cautions=skill_words.cautions(matches, spread),
        table=table,
    )
