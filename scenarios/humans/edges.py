"""Measures who wins in the cash game of a fitted field, how soon that shows, and what tilt costs.

Each game draws its own players, so every interval comes from the spread between games. Runs with
the same seeds have the same players and cards, which makes their differences precise.
"""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations_with_replacement
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pokerlab.abm.models.cash.runs import CashRuns
from pokerlab.abm.values.arrays import Floats
from pokerlab.scenarios.measures.statistics import Estimate, mean_of
from pokerlab.scenarios.parallel.workers import run_tasks

BEST, WORST, EVERYONE = "best tenth", "worst tenth", "everyone"
_STYLE = ("vpip", "pfr", "aggression")
_TILTER = "tilter"


class Group(NamedTuple):
    """Some players of a field. What they win is in big blinds per 100, with all-ins shared."""

    name: str
    share: float  # of the seats
    vpip: float  # as measured at these tables
    pfr: float
    aggression: float
    before_rake: Estimate
    after_rake: Estimate
    lead: Estimate  # over the field's mean, after the rake
    sd: float  # of the real result of one hand, in big blinds


class Race(NamedTuple):
    """One player of the group `good` and one of `poor`, each at tables of the whole field."""

    good: str
    poor: str
    gap: Estimate  # between their win rates after the rake, in big blinds per 100
    sd: float  # of the difference between one hand of each, in big blinds

    def chance_ahead(self, hands: float) -> Estimate:
        """Gives the chance that `good` has won more after so many hands each."""
        luck = NormalDist(sigma=self.sd / math.sqrt(hands))
        return Estimate(*(luck.cdf(gap / 100) for gap in self.gap))

    def hands_until(self, chance: float) -> Estimate:
        """Gives the hands after which `good` is ahead with this chance. They may be infinite."""
        reach = 100 * self.sd * NormalDist().inv_cdf(chance)
        value, most, least = ((reach / gap) ** 2 if gap > 0 else math.inf for gap in self.gap)
        return Estimate(value, least, most)


def play_games(settings: Mapping[str, Any], seeds: Sequence[int], workers: int) -> pd.DataFrame:
    """Plays a cash game for each seed, and gives all their `players`, with the seed as `game`."""
    runs = CashRuns(settings)

    def play(seed: int) -> Any:
        return runs.played(seed).datacollector.get_table_dataframe("players").assign(game=seed)

    players: pd.DataFrame = pd.concat(run_tasks(play, seeds, workers, compiled=runs.is_compiled))
    return players.sort_values(["game", "player"], ignore_index=True)


def win_rates(
    settings: Mapping[str, Any],
    pairs: Sequence[tuple[str, str]],
    seeds: Sequence[int],
    workers: int,
) -> tuple[list[Group], list[Race]]:
    """Gives each kind, the best and the worst tenth and everyone, and the race of each pair."""
    raked, free = (play_games({**settings, **each}, seeds, workers) for each in ({}, {"rake": 0}))
    place = pd.Series(_expected_by_style(raked)).groupby(raked["game"]).rank(pct=True)
    members = {kind: raked["starting_kind"] == kind for kind in settings["population"]}
    members |= {BEST: place > 0.9, WORST: place <= 0.1, EVERYONE: place > 0}
    after = {name: _by_game(raked[chosen]) for name, chosen in members.items()}
    sds = {name: math.sqrt((raked["sd"][chosen] ** 2).mean()) for name, chosen in members.items()}
    groups = [
        Group(
            name,
            float(chosen.mean()),
            **{each: raked[each][chosen].mean() for each in _STYLE},
            before_rake=mean_of(_by_game(free[chosen])),
            after_rake=mean_of(after[name]),
            lead=mean_of(after[name] - after[EVERYONE]),
            sd=sds[name],
        )
        for name, chosen in members.items()
    ]
    races = [
        Race(good, poor, mean_of(after[good] - after[poor]), math.hypot(sds[good], sds[poor]))
        for good, poor in pairs
    ]
    return groups, races


def tilt_costs(
    settings: Mapping[str, Any],
    kind: str,
    strengths: Sequence[float],
    seeds: Sequence[int],
    workers: int,
) -> list[Estimate]:
    """Gives what each `tilt_vpip` costs a player of this kind, in big blinds per 100.

    About one player at a table has it, and the others stay as they are. They take their seats from
    the kind whose share is "rest".
    """

    def won(strength: float) -> Floats:
        agents = settings["agents"] | {_TILTER: settings["agents"][kind] | {"tilt_vpip": strength}}
        population = settings["population"] | {_TILTER: 1 / settings["seats"]}
        changed = {**settings, "agents": agents, "population": population}
        players = play_games(changed, seeds, workers)
        return _by_game(players[players["starting_kind"] == _TILTER])

    calm = won(0)
    return [mean_of(calm - won(strength)) for strength in strengths]


def strength_that_costs(edge: Estimate, costs: Mapping[float, Estimate]) -> Estimate:
    """Gives the `tilt_vpip` whose cost is the edge, or infinity if none of `costs` is as great.

    A cost grows about as the square of the strength, so straight lines join the costs' roots. The
    interval takes the worst ends of all the others.
    """
    middle, least, most = np.sqrt(np.maximum.accumulate([(0, 0, 0), *costs.values()])).T
    pairs = zip(np.sqrt(np.clip(edge, 0, None)), (middle, most, least), strict=True)
    return Estimate(*(float(np.interp(x, xs, [0, *costs], 0, math.inf)) for x, xs in pairs))


def _by_game(players: pd.DataFrame) -> Floats:
    return players.groupby("game")["adjusted_bb_per_100"].mean().to_numpy()


def _expected_by_style(players: pd.DataFrame) -> Floats:
    """Predicts each player's win rate from its parameters, by a quadratic fit to the other games.

    A player's own luck therefore has no part in whether it counts among the best.
    """
    factors = [np.ones(len(players)), *(players[f"{each}_trait"] for each in _STYLE)]
    terms = np.transpose([one * other for one, other in combinations_with_replacement(factors, 2)])
    won, expected = players["adjusted_bb_per_100"].to_numpy(), np.zeros(len(players))
    for own in players.groupby("game").indices.values():
        weights = np.linalg.lstsq(np.delete(terms, own, axis=0), np.delete(won, own))[0]
        expected[own] = terms[own] @ weights
    return expected
