"""What a kind's skill is worth in money: how soon it shows, and what rake it survives."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pokerlab.abm.engine import Pairing
from pokerlab.abm.models.season.odds import expected_return
from pokerlab.abm.models.season.prizes import payouts
from pokerlab.abm.models.season.runs import SeasonRuns
from pokerlab.abm.models.season.setup import SeasonSetup
from pokerlab.abm.values.arrays import Bools, Floats, Ints
from pokerlab.abm.values.display import facts_html
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import checked, key
from pokerlab.scenarios.contests.duels import play_duels
from pokerlab.scenarios.measures.statistics import Estimate, clipped, mean_of, proportion
from pokerlab.scenarios.parallel.progress import Progress, reporting
from pokerlab.scenarios.skill_or_luck.seasons import Seasons

if TYPE_CHECKING:
    from matplotlib.figure import Figure

CERTAINTY = 0.95
_MATCHES_A_SEASON = 5000  # in the duel behind a prediction
_OF_A_CHANGING_FIELD = {
    "bankroll",
    "newcomers",
    "revision",
    "selection",
    "mutation",
    "memory",
    "network",
}
_LEAST_LEAD = 1e-9  # in buy-ins. Less is rounding, and the player is only even.


@dataclass(frozen=True, repr=False)
class Edge:
    """What `edge` found for the players who start as one kind.

    A return is in buy-ins gained a tournament.

    Example:
        >>> found = edge(players=8, steps=5, rake=0.1, seasons=2, seed=1, workers=1)
        >>> found.kind, found.ahead["step"].tolist()
        ('rational', [1, 2, 3, 4, 5])
    """

    kind: str
    seed: int
    seasons: int
    rake: float
    ahead: pd.DataFrame = field(compare=False)  # by step, the share who have won more than paid
    mean_return: Estimate
    break_even_rake: Estimate  # below 0 if the kind loses even without a rake
    predicted_return: Estimate | None  # by the exact bracket, where that applies

    @property
    def tournaments(self) -> Estimate:
        """The tournament from which 95% of them stay ahead, or `inf` if the season is too short."""
        columns = (self.ahead[name].to_numpy() for name in ("share", "high", "low"))
        return Estimate(*(_from_when(column >= CERTAINTY) for column in columns))

    def return_at(self, rake: float) -> Estimate:
        """Returns the buy-ins gained a tournament if the house kept the share `rake`."""
        return Estimate(*((1 - rake) / (1 - each) - 1 for each in self.break_even_rake))

    def facts(self) -> dict[str, str]:
        """Returns the findings as text, by their labels."""
        value, low, high = (
            f"{each:,.0f}" if each < math.inf else f"over {len(self.ahead):,}"
            for each in self.tournaments
        )
        facts = {
            f"tournaments until {CERTAINTY:.0%} are ahead": f"{value} [{low}, {high}]",
            "rake at which the edge vanishes": f"{self.break_even_rake:.1%}",
            "buy-ins gained a tournament": f"{self.mean_return:+.3f}",
        }
        if self.predicted_return:
            facts["predicted by the exact bracket"] = f"{self.predicted_return:+.3f}"
        return facts

    def plot(self) -> "Figure":
        """Draws the share who are ahead after each tournament, as a matplotlib `Figure`."""
        from pokerlab.scenarios.figures.seasons import edge_curves

        return edge_curves({self.kind: self}, CERTAINTY, self._title)

    @property
    def _title(self) -> str:
        return (
            f"{self.kind}, with a rake of {self.rake:.1%}: {self.seasons:,} seasons, seed "
            f"{self.seed}, 95% intervals"
        )

    def __repr__(self) -> str:
        return "\n  ".join([self._title, *(f"{k}: {v}" for k, v in self.facts().items())])

    def _repr_html_(self) -> str:
        return facts_html(self._title, self.facts())


@dataclass(frozen=True, repr=False)
class TiltCost:
    """What `tilt_cost` found: one kind's `Edge` when `calm`, and when `tilting`.

    Example:
        >>> cost = tilt_cost(players=8, steps=5, seasons=2, seed=1, workers=1)
        >>> cost.calm.seed, cost.tilting.seed
        (1, 1)
    """

    calm: Edge
    tilting: Edge

    @property
    def edges(self) -> dict[str, Edge]:
        return {"without tilt": self.calm, "with tilt": self.tilting}

    def plot(self) -> "Figure":
        """Draws the share who are ahead, without tilt and with it, as a matplotlib `Figure`."""
        from pokerlab.scenarios.figures.seasons import edge_curves

        return edge_curves(self.edges, CERTAINTY, self.calm._title)

    def __repr__(self) -> str:
        return "\n".join(f"{name.capitalize()}, {edge!r}" for name, edge in self.edges.items())


def edge(
    kind: object = None,
    *,
    seasons: int = 40,
    seed: int | None = None,
    workers: int | None = None,
    progress: Progress | bool | None = None,
    **keys: Any,
) -> Edge:
    """Measures how many tournaments a kind needs to be ahead, and what rake ends its edge.

    Everyone can pay for every tournament, and nobody revises, so the field stays as it began.

    Args:
        kind: One of the population's kinds: by default, the first.
        seasons: How many seasons are played: 40 by default, and at least 2.
        seed: The number that decides all the luck. By default one is drawn, and kept in the result.
        workers: How many play at once. By default, one for each core. It changes no result.
        progress: True for a bar, or a function of the work done and its total. By default nothing
            is shown.
        **keys: The keys of a `Season`, such as `population`, `players`, `steps` and `rake`.

    Returns:
        An `Edge`, with the `tournaments` needed, the `break_even_rake` and the `mean_return`.

    Example:
        >>> edge("rational", players=16, steps=50, seasons=4, seed=1, workers=1).mean_return.low > 0
        True
    """
    return _edge(_fixed_field(kind, seasons, seed, keys), workers, progress)


def tilt_cost(
    kind: object = None,
    *,
    seasons: int = 40,
    seed: int | None = None,
    workers: int | None = None,
    progress: Progress | bool | None = None,
    **keys: Any,
) -> TiltCost:
    """Measures a kind's `edge` without tilt and with it, from the same seed.

    Args:
        kind: One of the population's kinds: by default, the first.
        seasons: How many seasons are played each way: 40 by default, and at least 2.
        seed: The number that decides all the luck. By default one is drawn, and kept in the result.
        workers: How many play at once. By default, one for each core. It changes no result.
        progress: True for a bar, or a function of the work done and its total. By default nothing
            is shown.
        **keys: The keys of a `Season`. Players tilt by the paper's rule unless `tilt` names
            another.

    Returns:
        A `TiltCost`, with the edges `calm` and `tilting`.

    Example:
        >>> tilt_cost(players=8, steps=5, seasons=2, seed=1, workers=1).tilting.kind
        'rational'
    """
    keys = {key(name): value for name, value in keys.items()}
    tilting = _fixed_field(kind, seasons, seed, {"tilt": True} | keys)
    if not tilting.runs.setup.tilt:
        raise InputError("tilt is off, so there is nothing to compare. Leave the key out.")
    others = {k: v for k, v in keys.items() if not k.startswith(("tilt", "recovery"))}
    calm = _fixed_field(kind, seasons, tilting.seed, others)
    with reporting(progress, "Seasons") as report:
        return TiltCost(
            _edge(calm, workers, lambda done, total: report(done, 2 * total)),
            _edge(tilting, workers, lambda done, total: report(total + done, 2 * total)),
        )


def _fixed_field(kind: object, count: object, seed: object, keys: Mapping[str, Any]) -> Seasons:
    given = {key(name): value for name, value in keys.items()}
    if changing := _OF_A_CHANGING_FIELD & set(given):
        raise InputError(
            f"{min(changing)} cannot be set: an edge is measured in a field that stays as it "
            "began, where nobody goes broke or revises. For a field that changes, use takeover, or "
            "run a Season."
        )
    fields = SeasonSetup.model_fields
    steps, buy_in = (
        checked(name, given.get(name, fields[name].default), fields[name].rebuild_annotation())
        for name in ("steps", "buy_in")
    )
    seasons = Seasons.of(kind, count, seed, {**keys, "bankroll": (steps + 1) * buy_in})
    if not seasons.runs.roster.counts[seasons.own]:
        raise InputError(f"The field has no {seasons.kind} player. Raise its share.")
    return seasons


def _edge(seasons: Seasons, workers: int | None, progress: Progress | bool | None) -> Edge:
    setup, players = seasons.runs.setup, seasons.count * seasons.runs.roster.counts[seasons.own]
    counts, prizes = zip(*seasons.play(_ahead_and_prize, workers, progress), strict=True)
    shares = [proportion(ahead, players) for ahead in np.sum(counts, axis=0).tolist()]
    ahead = pd.DataFrame(shares, columns=["share", "low", "high"])
    ahead.insert(0, "step", np.arange(1, setup.steps + 1))
    gross = clipped(mean_of(np.array(prizes)), 0)
    return Edge(
        kind=seasons.kind,
        seed=seasons.seed,
        seasons=seasons.count,
        rake=setup.rake,
        ahead=ahead,
        mean_return=Estimate(*((1 - setup.rake) * each - 1 for each in gross)),
        break_even_rake=Estimate(*(1 - 1 / each if each > 0 else -math.inf for each in gross)),
        predicted_return=_predicted(seasons, workers),
    )


def _ahead_and_prize(runs: SeasonRuns, own: int, seed: int) -> tuple[Ints, float]:
    """Plays a season. Returns how many of the kind are ahead after each step, and their mean prize.

    The prize is before the rake.
    """
    setup = runs.setup
    prizes: Floats = payouts(setup.prizes, setup.players, 0)[runs.finishes(own, seed)]
    leads = np.cumsum((1 - setup.rake) * prizes - 1, axis=0)
    return (leads > _LEAST_LEAD).sum(axis=1), float(prizes.mean())


def _predicted(seasons: Seasons, workers: int | None) -> Estimate | None:
    """Returns the return that the exact bracket predicts, or None unless two fixed kinds play."""
    runs, own = seasons.runs, seasons.own
    roster, setup = runs.roster, runs.setup
    others = [kind for kind in roster.entrants if kind != own and roster.counts[kind]]
    if len(others) != 1 or not runs.is_fresh or (setup.tilt and setup.tilt_lasts != "match"):
        return None
    matches = seasons.count * _MATCHES_A_SEASON if runs.is_compiled else None
    (duel,) = play_duels(roster, [Pairing(own, others[0], seasons.seed)], matches, workers)
    field = setup.players, roster.counts[own], setup.prizes, setup.rake
    returns = [expected_return(win_rate, *field) for win_rate in duel.win_rate]
    return Estimate(returns[0], min(returns), max(returns))


def _from_when(holds: Bools) -> float:
    """Returns the first step from which `holds` is true to the end, or infinity."""
    return float(np.flatnonzero(~holds).max(initial=-1) + 2) if holds[-1] else math.inf
