"""What the bracket predicts for each kind's share, round by round, for any mix of kinds."""

from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pokerlab.abm.engine.interrupt import checkpoint
from pokerlab.abm.engine.referee import Referee
from pokerlab.abm.engine.stream import derive
from pokerlab.abm.settings import MAX_SEED
from pokerlab.abm.tournament.bracket import Field
from pokerlab.scenarios.duels import Pairing, play_duels

_SEATS = 2**23  # in all the brackets that are drawn
_AT_ONCE = 100  # brackets
_DUELS = 100  # Their parts of the seed begin here, past those of the rounds.


class Forecast(NamedTuple):
    """Each array has a row for the start and one for each round, and a column for each kind."""

    mean: NDArray[np.float64]
    low: NDArray[np.float64]  # 95% of tournaments are between this and `high`
    high: NDArray[np.float64]
    matches: int  # played between each pair of kinds


def forecast(field: Field, seed: int) -> Forecast:
    """Measures each pair's odds in a duel, and then fills in many brackets by those odds alone.

    Every bracket draws its odds from what the duels leave possible, so the band holds their
    uncertainty as well as a tournament's luck. A player who remembers meets each opponent afresh
    here, and a tilted player never recovers in a later match.
    """
    matches = 4000 if Referee(field).is_compiled else 200
    sent_on, rng = _duels(field, seed, matches), np.random.default_rng(seed)
    brackets = np.clip(_SEATS // field.setup.players, 400, 10_000)
    shares = np.concatenate([_fill_in(field, sent_on, rng) for _ in range(brackets // _AT_ONCE)])
    low, high = np.quantile(shares, [0.025, 0.975], axis=0, method="inverted_cdf")
    return Forecast(shares.mean(axis=0), low, high, matches)


def _duels(field: Field, seed: int, matches: int) -> NDArray[np.float64]:
    """How many matches between two kinds sent each kind on to the next round."""
    kinds = len(field.kinds)
    recovers = field.setup.tilt_lasts == "match"
    pairs = [
        (a, b)
        for a, b in combinations_with_replacement(range(kinds), 2)
        if a != b or (field.has_own_rule and not recovers)  # Else a mirror match changes nothing.
    ]
    sent_on = np.zeros((kinds, kinds, kinds))
    sent_on[np.diag_indices(kinds, 3)] = 1
    pairings = [
        Pairing(a, b, derive(seed, _DUELS + n) & MAX_SEED) for n, (a, b) in enumerate(pairs)
    ]
    for (a, b), duel in zip(pairs, play_duels(field, pairings, matches, workers=1), strict=True):
        counts = np.array([duel.winners[label] for label in field.labels], float)
        if recovers:
            counts[:] = 0
            counts[[a, b]] = duel.wins, duel.matches - duel.wins
        counts[[a, b]] += 0.5  # Jeffreys's prior: a kind that never won still might.
        sent_on[a, b] = sent_on[b, a] = counts
    return sent_on


def _fill_in(
    field: Field, sent_on: NDArray[np.float64], rng: np.random.Generator
) -> NDArray[np.float64]:
    """The shares by round in each of some brackets."""
    checkpoint()
    kinds, bracket = len(field.kinds), np.arange(_AT_ONCE)[:, None]
    weights = rng.gamma(sent_on, size=(_AT_ONCE, *sent_on.shape))
    odds = weights.cumsum(axis=-1) / weights.sum(axis=-1, keepdims=True)
    alive = rng.permuted(np.tile(np.repeat(range(kinds), field.counts), (_AT_ONCE, 1)), axis=1)
    by_round = [alive]
    for places in 2 ** np.arange(field.rounds)[::-1]:
        # The seats are in random order, so it does not matter which of them have the byes.
        played = alive.shape[1] - places
        first, second = alive[:, :played], alive[:, played : 2 * played]
        bounds = odds[bracket, np.minimum(first, second), np.maximum(first, second), :-1]
        winners = (rng.random((*first.shape, 1)) >= bounds).sum(axis=-1)
        alive = np.hstack([winners, alive[:, 2 * played :]])
        if played < places:
            alive = rng.permuted(alive, axis=1)
        by_round.append(alive)
    shares = [[(each == kind).mean(axis=1) for kind in range(kinds)] for each in by_round]
    return np.moveaxis(np.array(shares), -1, 0)
