"""Plays a league, in which every two agents duel, and rates the agents."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pokerlab.abm.engine import Lineup, MatchSetup, Pairing, derive
from pokerlab.abm.values.display import facts_html
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import MAX_SEED
from pokerlab.scenarios.contests.duels import Duel, play_duels
from pokerlab.scenarios.measures.ratings import bradley_terry, has_open_gap, shortest_cycles
from pokerlab.scenarios.measures.statistics import Estimate, proportion
from pokerlab.scenarios.parallel.progress import Progress
from pokerlab.scenarios.parallel.workers import seed_or_new

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

MAX_AGENTS = 50


@dataclass(frozen=True)
class League:
    """The outcome of a league. `ratings` and `win_rates` list the kinds from the best down.

    Example:
        >>> result = league(["random", "rational"], matches=1000, seed=1, workers=1)
        >>> result.win_rates["rational"]["random"].low > 0.5
        True
    """

    kinds: tuple[str, ...]  # as they were entered
    seed: int
    duels: tuple[Duel, ...]  # one for each pair

    def _repr_html_(self) -> str:
        facts = {kind: f"{rating:+z.0f}" for kind, rating in self.ratings.items()}
        title = f"Ratings from {self.matches:,} matches, seed {self.seed}, 95% intervals"
        return facts_html(title, facts)

    @property
    def matches(self) -> int:
        return sum(duel.matches for duel in self.duels)

    @cached_property
    def ratings(self) -> dict[str, Estimate]:
        """Bradley-Terry ratings on the Elo scale. Their mean is 0."""
        rated = zip(self.kinds, bradley_terry(self._wins), strict=True)
        return dict(sorted(rated, key=lambda pair: -round(pair[1].value, 6)))

    @property
    def ranking(self) -> list[str]:
        return list(self.ratings)

    @cached_property
    def win_rates(self) -> dict[str, dict[str, Estimate]]:
        """`win_rates[kind][opponent]` is the share of their matches that `kind` won."""
        return {
            kind: {
                other: proportion(*self._score(kind, other))
                for other in self.ratings
                if other != kind
            }
            for kind in self.ratings
        }

    @cached_property
    def cycles(self) -> list[tuple[str, ...]]:
        """The cycles of kinds in which each beats the next, with an interval above one half."""
        ranking = self.ranking
        beats = [
            (ranking.index(kind), ranking.index(other))
            for kind, rates in self.win_rates.items()
            for other, rate in rates.items()
            if rate.low > 0.5
        ]
        return [tuple(ranking[place] for place in cycle) for cycle in shortest_cycles(beats)]

    @property
    def has_open_gap(self) -> bool:
        """Whether some kinds never beat the rest. Their true ratings may then be far lower."""
        return has_open_gap(self._wins)

    @property
    def table(self) -> "pd.DataFrame":
        """A row for each kind against each opponent."""
        import pandas as pd

        return pd.DataFrame(
            [
                (kind, other, *self._score(kind, other), *rate)
                for kind, rates in self.win_rates.items()
                for other, rate in rates.items()
            ],
            columns=["kind", "opponent", "wins", "matches", "win_rate", "low", "high"],
        )

    def plot(self) -> "Figure":
        """Draws the win rates as a heat map, and returns the matplotlib `Figure`."""
        from pokerlab.scenarios.figures.holdem import heat_map

        return heat_map(self.ratings, self.win_rates, self.seed)

    @cached_property
    def _wins(self) -> NDArray[np.int64]:
        wins = np.zeros((len(self.kinds),) * 2, np.int64)
        for duel in self.duels:
            first, second = map(self.kinds.index, duel.kinds)
            wins[first, second], wins[second, first] = duel.wins, duel.matches - duel.wins
        return wins

    def _score(self, kind: str, other: str) -> tuple[int, int]:
        """Returns how many matches `kind` won against `other`, and how many they played."""
        row, column = self.kinds.index(kind), self.kinds.index(other)
        wins, losses = int(self._wins[row, column]), int(self._wins[column, row])
        return wins, wins + losses


def league(
    agents: Iterable[Any],
    /,
    *,
    matches: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    progress: Progress | bool | None = None,
    **settings: Any,
) -> League:
    """Plays a duel between every two agents, and rates them.

    Args:
        agents: A list of 2 to 50 different agents, each as `duel` takes it.
        matches: How many each pair plays: by default 100,000, or 1,000 with an interpreted agent.
        seed: The number that decides all the luck. By default one is drawn, and kept in the result.
        workers: How many play at once. By default, one for each core. It changes no result.
        progress: True for a bar, or a function of the work done and its total. By default nothing
            is shown.
        **settings: The keys of a match, such as `game`, `stack`, `blinds` and `tilt`.

    Returns:
        A `League`, with the `ranking`, `ratings` in Elo points and `win_rates`.

    Example:
        >>> league(["random", "rational"], matches=1000, seed=1, workers=1).ranking
        ['rational', 'random']
    """
    entered = list(agents) if isinstance(agents, Iterable) and not isinstance(agents, str) else []
    if not 2 <= len(entered) <= MAX_AGENTS:
        raise InputError(
            f"A league takes a list of 2 to {MAX_AGENTS} agents, such as rational and random, "
            f"but it got {len(entered) if len(entered) > 1 else repr(agents)}."
        )
    lineup = Lineup(MatchSetup(**settings), entered)
    kinds = tuple(lineup.labels[entrant] for entrant in lineup.entrants)
    for kind in kinds:
        if kinds.count(kind) > 1:
            raise InputError(f"{kind} is in the league twice. Name each agent once.")

    seed = seed_or_new(seed)
    # In this order, one more agent at the end leaves the other pairs' matches as they were.
    pairs = [(a, b) for n, b in enumerate(lineup.entrants) for a in lineup.entrants[:n]]
    pairings = [Pairing(*pair, derive(seed, n) & MAX_SEED) for n, pair in enumerate(pairs)]
    return League(kinds, seed, tuple(play_duels(lineup, pairings, matches, workers, progress)))
