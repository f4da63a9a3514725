"""Is there skill in the winnings? How far true win rates differ, and whether results persist."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import chdtri, stdtrit

from pokerlab.abm.values.arrays import Floats, Ints
from pokerlab.scenarios.hands.play import codes_of, owner_of, require_one_unit
from pokerlab.scenarios.measures.statistics import NO_ESTIMATE, Estimate

FEWEST_HANDS = 100  # for a player's own figures to be worth a look
_FEWEST_PLAYERS = 10  # A correlation needs this many players with `FEWEST_HANDS`.


class SkillInWinnings(NamedTuple):
    """What all-in adjusted winnings say about skill. Each estimate has its 95% interval.

    Attributes:
        spread: The standard deviation of these players' true win rates, in big blinds per 100.
            Those with more hands count for more.
        hands_needed: After so many hands each, skill and luck part two players equally far, and
            the better one is ahead three times in four. It is infinite for a spread of 0.
        persistence: The correlation between the first and the second half of a player's hands.
        halves: The `hands`, `first` and `second` win rate of each player who has 100 or more.
    """

    spread: Estimate
    hands_needed: Estimate
    persistence: Estimate
    halves: pd.DataFrame

    @property
    def shows_skill(self) -> bool:
        return self.spread.low > 0


def skill_in_winnings(rows: pd.DataFrame) -> SkillInWinnings:
    """Measures how much of the differences between players' winnings is not luck.

    The owner of an export is left out, since its results only mirror the others'.

    Args:
        rows: The rows of `read_hands` or some of them, all of one `unit`.

    Returns:
        The estimates, which are NaN where the rows have too few players or hands.

    Example:
        >>> from pokerlab.scenarios import read_hands, write_phh
        >>> _ = write_phh("hands.phhs", "rational", "random", matches=5, seed=1)
        >>> list(skill_in_winnings(read_hands("hands.phhs").rows).halves)
        ['first', 'second', 'hands']
    """
    require_one_unit(rows)
    counts = (rows["adjusted"].notna() & (rows["player"] != owner_of(rows))).to_numpy()
    players, names = codes_of(rows["player"][counts])
    results = rows["adjusted"].to_numpy()[counts]
    mean = results.mean() if len(results) else 0.0
    spread = _spread(results - mean, players)
    luck = float(np.mean((results - mean) ** 2)) if len(results) else math.nan
    needed = [luck / each**2 if each else math.inf for each in spread]
    halves = _halves(results, players, names)
    return SkillInWinnings(
        Estimate(*(100 * each for each in spread)),
        Estimate(needed[0], needed[2], needed[1]),
        _persistence(halves, 100 * mean),
        halves,
    )


def _spread(results: Floats, players: Ints) -> Estimate:
    """Estimates the spread in big blinds a hand, from results less the field's mean.

    The product of two different hands of one player has the square of its true rate as its mean,
    whatever the tails, and even if it quits when it loses. The interval holds each spread that
    makes the weighted mean of those products likely, by Satterthwaite's chi-square.
    """
    hands = np.bincount(players)
    if (hands >= FEWEST_HANDS).sum() < 2:
        return NO_ESTIMATE
    sums, squares = np.bincount(players, results), np.bincount(players, results**2)
    hands, sums, squares = (each[hands > 1] for each in (hands, sums, squares))
    products = (sums**2 - squares) / hands / (hands - 1)
    luck = (squares - sums**2 / hands) / hands / (hands - 1)  # the variance of each one's mean
    # A player's own variance goes with its result, so as a weight it would bias the mean.
    usual_luck = squares.sum() / hands.sum() / (hands - 1)
    if not luck.any():
        return NO_ESTIMATE

    def weights_at(variance: float) -> Floats:
        return np.asarray((variance + usual_luck) ** -2.0)

    def ratio(variance: float) -> float:
        weights = weights_at(variance)
        return float(weights @ (products + luck) / (weights @ (variance + luck)))

    best = _where_it_falls_to_0(lambda variance: ratio(variance) - 1, products.max())
    weights = weights_at(best) ** 2
    seen_tails = weights @ (products - best) ** 2 / (2 * weights @ (best + luck) ** 2)

    def excess(variance: float, chance: float) -> float:
        weights = weights_at(variance)
        parts = weights * (variance + luck)
        # A few bad players give true rates a longer tail than a normal curve has, and a sample
        # may miss them. So it is taken to have an excess kurtosis of 2 at least.
        tails = max(seen_tails, 1 + variance**2 * (weights @ weights) / (parts @ parts))
        # One player's winnings are the others' losses, which takes one degree of freedom.
        degrees = max(1, (parts.sum() ** 2 / (parts @ parts) - 1) / tails)
        return ratio(variance) - float(chdtri(degrees, chance)) / degrees

    most = 2000 * (products + luck).max()
    low = _where_it_falls_to_0(lambda variance: excess(variance, 0.025), most)
    high = _where_it_falls_to_0(lambda variance: excess(variance, 0.975), most)
    return Estimate(*map(math.sqrt, (best, min(low, best), max(high, best))))


def _where_it_falls_to_0(function: Callable[[float], float], most: float) -> float:
    if function(0) <= 0:
        return 0.0
    return most if function(most) >= 0 else float(brentq(function, 0, most, maxiter=500))


def _halves(results: Floats, players: Ints, names: list[str]) -> pd.DataFrame:
    hands = np.bincount(players)
    so_far = pd.Series(players).groupby(players).cumcount().to_numpy()
    half = 2 * players + (2 * so_far >= hands[players])
    sums, counts = (np.bincount(half, each, 2 * len(names)) for each in (results, None))
    rates = (100 * sums / counts.clip(1)).reshape(-1, 2)
    table = pd.DataFrame(rates, pd.Index(names, name="player"), ["first", "second"])
    return table.assign(hands=hands)[hands >= FEWEST_HANDS]


def _persistence(halves: pd.DataFrame, mean: float) -> Estimate:
    """Returns the correlation of the halves, weighted by hands, with a jackknife interval."""
    count = len(halves)
    scale = np.sqrt(halves["hands"].to_numpy())
    first, second = ((halves[name].to_numpy() - mean) * scale for name in ("first", "second"))
    if count < _FEWEST_PLAYERS or min(np.count_nonzero(first), np.count_nonzero(second)) < 3:
        return NO_ESTIMATE
    terms = np.array([first * second, first**2, second**2])
    total = terms.sum(axis=1, keepdims=True)
    both, firsts, seconds = np.hstack([total, total - terms])
    whole, *without_one = np.arctanh((both / np.sqrt(firsts * seconds)).clip(-0.9999, 0.9999))
    reach = stdtrit(count - 1, 0.975) * math.sqrt((count - 1) * np.var(without_one))
    return Estimate(*map(math.tanh, (whole, whole - reach, whole + reach)))
