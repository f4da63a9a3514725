"""What the bracket predicts for each kind's share, round by round, for any mix of kinds."""

from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from pokerlab.abm.engine import Pairing, Referee, checkpoint, derive
from pokerlab.abm.models.roster import Roster
from pokerlab.abm.models.tournament.bracket import Bracket
from pokerlab.abm.rules.record import Ending
from pokerlab.abm.values.arrays import Floats
from pokerlab.abm.values.reading import MAX_SEED
from pokerlab.scenarios.contests.duels import play_duels
from pokerlab.scenarios.skill_or_luck.prediction import sent_on

_SEATS = 2**23  # in all the brackets that are drawn
_SEATS_AT_ONCE = 2**17
_DUELS = 100  # Their parts of the seed begin here, past those of the rounds.


class Forecast(NamedTuple):
    """Each array has a row for the start and one for each round, and a column for each kind."""

    mean: Floats
    low: Floats  # 95% of tournaments are between this and `high`
    high: Floats
    matches: int  # played between each pair of kinds


def forecast(roster: Roster, seed: int) -> Forecast:
    """Measures each pair's odds in a duel, and then fills in many brackets by those odds alone.

    Every bracket draws its odds from what the duels leave possible, so the band holds their
    uncertainty as well as a tournament's luck. A player who remembers meets each opponent afresh
    here, and a tilted player never recovers in a later match.
    """
    matches = 4000 if Referee(roster).is_compiled else 200
    counts, rng = _duels(roster, seed, matches), np.random.default_rng(seed)
    brackets = int(np.clip(_SEATS // roster.setup.players, 400, 10_000))
    at_once = int(np.clip(_SEATS_AT_ONCE // roster.setup.players, 1, 100))
    parts = [_fill_in(roster, counts, at_once, rng) for _ in range(brackets // at_once)]
    shares = np.concatenate(parts)
    low, high = np.quantile(shares, [0.025, 0.975], axis=0, method="inverted_cdf")
    return Forecast(shares.mean(axis=0), low, high, matches)


def _duels(roster: Roster, seed: int, matches: int) -> Floats:
    """How many matches between two kinds sent each kind on to the next round."""
    kinds = len(roster.kinds)
    recovers = roster.setup.tilt_lasts == "match"
    pairs = [
        (a, b)
        for a, b in combinations_with_replacement(range(kinds), 2)
        if a != b or (roster.has_own_rule and not recovers)  # Else a mirror match changes nothing.
    ]
    found = np.zeros((kinds, kinds, kinds))
    found[np.diag_indices(kinds, 3)] = 1
    pairings = [
        Pairing(a, b, derive(seed, _DUELS + n) & MAX_SEED) for n, (a, b) in enumerate(pairs)
    ]
    for (a, b), duel in zip(pairs, play_duels(roster, pairings, matches, workers=1), strict=True):
        counts = np.array([sent_on(duel, roster)[label] for label in roster.labels], float)
        counts[[a, b]] += 0.5  # Jeffreys's prior: a kind that never won still might.
        found[a, b] = found[b, a] = counts
    return found


def _fill_in(roster: Roster, counts: Floats, brackets: int, rng: np.random.Generator) -> Floats:
    """The shares by round in each of some brackets."""
    checkpoint()
    weights = rng.gamma(counts, size=(brackets, *counts.shape))
    odds = (weights.cumsum(axis=-1) / weights.sum(axis=-1, keepdims=True))[..., :-1]
    bracket = Bracket(roster, rng.integers(MAX_SEED, size=brackets).tolist())
    rows, by_round = np.arange(brackets)[:, None], [bracket.kinds.copy()]
    while not bracket.is_over:
        bracket.pair()
        matches = bracket.matches
        first, second = matches["kinds"][..., 0], matches["kinds"][..., 1]
        bounds = odds[rows, np.minimum(first, second), np.maximum(first, second)]
        drawn = (rng.random((*first.shape, 1)) >= bounds).sum(axis=-1)
        by_round.append(np.where(matches["ending"] == Ending.BYE, first, drawn))
        # Only the kinds matter, so the first player goes on, as whatever kind was drawn.
        matches["winner"], bracket.kinds[rows, matches["players"][..., 0]] = 0, by_round[-1]
        bracket.advance()
    shares = [[(each == kind).mean(axis=1) for kind in range(len(counts))] for each in by_round]
    return np.moveaxis(np.array(shares), -1, 0)
