"""Measures who wins in the cash game of a fitted field, how soon that shows, and what tilt costs.

Each game draws its own players, so every interval comes from the spread between games. Runs with
the same seeds have the same players and cards, which makes their differences precise.
"""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pokerlab.abm.models.cash.model import CashGame
from pokerlab.abm.values.arrays import Floats
from pokerlab.scenarios.measures.statistics import Estimate, clipped, mean_of
from pokerlab.scenarios.parallel.workers import run_tasks

BEST, WORST, EVERYONE = "best tenth", "worst tenth", "everyone"
_STYLE = ("vpip", "pfr", "aggression")
_TILTER = "tilter"
_LENGTHS = 20  # the most lengths of play at which two groups are compared
_RAKE_STEPS = 10  # What a player pays in rake varies so little that these steps measure it.


class Group(NamedTuple):
    """Holds the style of some players, and what they win in big blinds per 100, all-ins shared."""

    name: str
    share: float  # of the seats
    vpip: float  # as measured at these tables
    pfr: float
    aggression: float
    before_rake: Estimate
    after_rake: Estimate
    lead: Estimate  # over the field's mean, after the rake


class Comparison(NamedTuple):
    """Sets a player of the group `good` against one of `poor`. Each sits among the whole field."""

    good: str
    poor: str
    gap: Estimate  # between their mean win rates after the rake, in big blinds per 100
    ahead: dict[int, Estimate]  # by the hands played: how often `good` has really won more

    def hands_until(self, chance: float) -> Estimate:
        """Returns the hands after which `good` is ahead so often, or infinity if it never was."""
        curve = {math.sqrt(hands): ahead for hands, ahead in self.ahead.items()}
        return Estimate(*(root**2 for root in _reaching(Estimate(*[chance] * 3), curve, 0.5)))


def play_games(
    settings: Mapping[str, Any], seeds: Sequence[int], workers: int
) -> tuple[pd.DataFrame, Floats]:
    """Plays a cash game for each seed.

    Returns:
        All the games' `players`, with the seed as `game`, and the chips that each of those rows
        won in each step.
    """

    def play(seed: int) -> tuple[int, pd.DataFrame, Floats]:
        game = CashGame(**settings, rng=seed)
        won = np.zeros((game.setup.players, game.setup.steps))
        for step in range(game.setup.steps):
            game.step()
            seats = game.scheduler.latest.seats
            won[seats["player"], step] = seats["winnings"]
        return seed, game.datacollector.get_table_dataframe("players").assign(game=seed), won

    games = sorted(run_tasks(play, seeds, workers, compiled=True), key=lambda game: game[0])
    _, players, won = zip(*games, strict=True)
    return pd.concat(players, ignore_index=True), np.vstack(won)


def win_rates(
    settings: Mapping[str, Any],
    pairs: Sequence[tuple[str, str]],
    seeds: Sequence[int],
    workers: int,
) -> tuple[list[Group], list[Comparison]]:
    """Measures each kind, the best and the worst tenth and everyone, and compares some pairs."""
    players, won = play_games(settings, seeds, workers)
    short = {**settings, "steps": min(settings["steps"], _RAKE_STEPS)}
    raked, free = (play_games(short | each, seeds, workers)[0] for each in ({}, {"rake": 0}))
    place = pd.Series(_expected_by_style(players)).groupby(players["game"]).rank(pct=True)
    members = {kind: players["starting_kind"] == kind for kind in settings["population"]}
    members |= {BEST: place > 0.9, WORST: place <= 0.1, EVERYONE: place > 0}
    after = {name: _by_game(players[chosen]) for name, chosen in members.items()}
    groups = [
        Group(
            name,
            float(chosen.mean()),
            **{each: players[each][chosen].mean() for each in _STYLE},
            before_rake=mean_of(after[name] + _by_game(free[chosen]) - _by_game(raked[chosen])),
            after_rake=mean_of(after[name]),
            lead=mean_of(after[name] - after[EVERYONE]),
        )
        for name, chosen in members.items()
    ]

    def compare(good: str, poor: str) -> Comparison:
        games = [players["game"] == seed for seed in seeds]
        sides = [(won[own & members[good]], won[own & members[poor]]) for own in games]
        ahead = {
            steps * settings["hands_per_step"]: clipped(
                mean_of(np.array([share_ahead(*both, steps) for both in sides])), 0, 1
            )
            for steps in np.geomspace(1, settings["steps"], _LENGTHS).round().astype(int).tolist()
        }
        return Comparison(good, poor, mean_of(after[good] - after[poor]), ahead)

    return groups, [compare(*pair) for pair in pairs]


def share_ahead(good: Floats, poor: Floats, steps: int) -> float:
    """Counts how often a stretch of `steps` won more for a good player than one did for a poor one.

    `good` and `poor` have a row for each player, and a column for each step. Every stretch is set
    against every other, and a tie counts as a half. A normal curve around the two means would
    give too much, since the players of one group differ in skill too.
    """
    first, second = (
        np.sort(won[:, : won.shape[1] // steps * steps].reshape(-1, steps).sum(axis=1))
        for won in (good, poor)
    )
    below = np.searchsorted(second, first, "left") + np.searchsorted(second, first, "right")
    return float(below.mean() / (2 * len(second)))


def tilt_costs(
    settings: Mapping[str, Any],
    kind: str,
    strengths: Sequence[float],
    seeds: Sequence[int],
    workers: int,
) -> list[Estimate]:
    """Measures what each `tilt_vpip` costs a player of this kind, in big blinds per 100.

    About one player at a table has it, and the others stay as they are. Those who have it take
    their seats from the kind whose share is "rest".
    """

    def won(strength: float) -> Floats:
        agents = settings["agents"] | {_TILTER: settings["agents"][kind] | {"tilt_vpip": strength}}
        population = settings["population"] | {_TILTER: 1 / settings["seats"]}
        changed = {**settings, "agents": agents, "population": population}
        players, _ = play_games(changed, seeds, workers)
        return _by_game(players[players["starting_kind"] == _TILTER])

    calm = won(0)
    return [mean_of(calm - won(strength)) for strength in strengths]


def strength_that_costs(edge: Estimate, costs: Mapping[float, Estimate]) -> Estimate:
    """Returns the `tilt_vpip` whose cost is the edge, or infinity if none of `costs` is as great.

    A cost grows about as the square of the strength, so straight lines join the costs' roots.
    """

    def root(estimate: Estimate) -> Estimate:
        return Estimate(*np.sqrt(np.clip(estimate, 0, None)))

    return _reaching(root(edge), {strength: root(cost) for strength, cost in costs.items()}, 0)


def _reaching(level: Estimate, curve: Mapping[float, Estimate], start: float) -> Estimate:
    """Returns where a curve that begins at (0, `start`) first reaches a level, or else infinity.

    Straight lines join its points. The interval takes the worst ends of the curve and the level.
    """
    middle, least, most = np.maximum.accumulate([(start,) * 3, *curve.values()]).T
    pairs = zip(level, (middle, most, least), strict=True)
    return Estimate(*(float(np.interp(y, ys, [0, *curve], 0, math.inf)) for y, ys in pairs))


def _by_game(players: pd.DataFrame) -> Floats:
    return players.groupby("game")["adjusted_bb_per_100"].mean().to_numpy()


def _expected_by_style(players: pd.DataFrame) -> Floats:
    """Predicts each player's win rate from its parameters, by a quadratic fit to the other games.

    A player's own luck therefore has no part in whether it counts among the best.
    """
    traits = players[[f"{each}_trait" for each in _STYLE]].to_numpy(float).T
    factors: list[Floats] = [np.ones(len(players)), *traits]
    terms = np.transpose([one * other for one, other in combinations_with_replacement(factors, 2)])
    won, expected = players["adjusted_bb_per_100"].to_numpy(), np.zeros(len(players))
    for own in players.groupby("game").indices.values():
        weights = np.linalg.lstsq(np.delete(terms, own, axis=0), np.delete(won, own))[0]
        expected[own] = terms[own] @ weights
    return expected
