"""Whether a kind takes over when players copy the winners."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pokerlab.abm.models.season.runs import SeasonRuns
from pokerlab.abm.values.arrays import Floats
from pokerlab.abm.values.display import facts_html
from pokerlab.abm.values.reading import key
from pokerlab.scenarios.measures.statistics import Estimate, clipped, mean_of, proportion
from pokerlab.scenarios.parallel.progress import Progress
from pokerlab.scenarios.skill_or_luck.seasons import Seasons

if TYPE_CHECKING:
    from matplotlib.figure import Figure

NEARLY_ALL = 0.95


@dataclass(frozen=True, repr=False)
class Takeover:
    """What `takeover` found: one kind's share of the players who can pay, step by step.

    A season that ends early keeps its last share.

    Example:
        >>> found = takeover(players=8, steps=5, seasons=2, seed=1, workers=1)
        >>> found.paths.shape, found.paths[:, 0].tolist()
        ((2, 6), [0.25, 0.25])
    """

    kind: str
    seed: int
    paths: Floats = field(compare=False)  # a row for each season, and a column for each step from 0

    @property
    def shares(self) -> pd.DataFrame:
        """The kind's mean share over the seasons at each step, with its 95% interval."""
        table = pd.DataFrame(map(_mean_share, self.paths.T), columns=["share", "low", "high"])
        return table.rename_axis("step").reset_index()

    @property
    def final_share(self) -> Estimate:
        return _mean_share(self.paths[:, -1])

    @property
    def took_over(self) -> Estimate:
        """The share of the seasons that end with 95% or more of this kind."""
        return proportion(int(np.sum(self.paths[:, -1] >= NEARLY_ALL)), len(self.paths))

    def facts(self) -> dict[str, str]:
        """Returns the findings as text, by their labels."""
        return {
            "share at the start": f"{self.paths[0, 0]:.1%}",
            f"share after {self.paths.shape[1] - 1:,} tournaments": f"{self.final_share:.1%}",
            f"seasons that end at {NEARLY_ALL:.0%} or more": f"{self.took_over:.0%}",
        }

    def plot(self) -> "Figure":
        """Draws the kind's share after each tournament, and returns the matplotlib `Figure`."""
        from pokerlab.scenarios.figures.seasons import takeover_curves

        return takeover_curves({"mean": self}, self._title)

    @property
    def _title(self) -> str:
        return f"{self.kind}: {len(self.paths):,} seasons, seed {self.seed}, 95% intervals"

    def __repr__(self) -> str:
        return "\n  ".join([self._title, *(f"{k}: {v}" for k, v in self.facts().items())])

    def _repr_html_(self) -> str:
        return facts_html(self._title, self.facts())


def takeover(
    kind: object = None,
    *,
    seasons: int = 20,
    seed: int | None = None,
    workers: int | None = None,
    progress: Progress | bool | None = None,
    **keys: Any,
) -> Takeover:
    """Measures how a kind spreads, or fails to, when players copy those who win more.

    Args:
        kind: One of the population's kinds: by default, the first.
        seasons: How many seasons are played: 20 by default, and at least 2.
        seed: The number that decides all the luck. By default one is drawn, and kept in the result.
        workers: How many play at once. By default, one for each core. It changes no result.
        progress: True for a bar, or a function of the work done and its total. By default nothing
            is shown.
        **keys: The keys of a `Season`. Here `revision` is 0.1 by default.

    Returns:
        A `Takeover`, with the `final_share` and how often the kind `took_over`.

    Example:
        >>> takeover(players=8, steps=5, revision=0, seasons=2, seed=1, workers=1).final_share.value
        0.25
    """
    usual = {} if "revision" in map(key, keys) else {"revision": 0.1}
    plan = Seasons.of(kind, seasons, seed, usual | keys)
    return Takeover(plan.kind, plan.seed, np.array(plan.play(_path, workers, progress)))


def _path(runs: SeasonRuns, own: int, seed: int) -> Floats:
    model = runs.played(seed)
    column = model.datacollector.model_vars[f"{runs.roster.labels[own]}_share"]
    shares = pd.Series([runs.roster.counts[own] / runs.setup.players, *column])
    return shares.reindex(range(runs.setup.steps + 1)).ffill().to_numpy()


def _mean_share(shares: Floats) -> Estimate:
    return clipped(mean_of(shares), 0, 1)
