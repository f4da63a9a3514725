"""The share of each starting kind that a knockout should leave, round by round, for any field."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from pokerlab.abm.engine import Pairing, checkpoint, derive
from pokerlab.abm.models.base.prepared import Prepared, reusing
from pokerlab.abm.models.base.referees import Referees
from pokerlab.abm.models.roster import Roster
from pokerlab.abm.models.tournament.bracket import Bracket
from pokerlab.abm.models.tournament.model import Tournament
from pokerlab.abm.models.tournament.scheduler import Scheduler
from pokerlab.abm.rules.record import NOBODY, Ending
from pokerlab.abm.values.arrays import Floats, Ints
from pokerlab.abm.values.reading import MAX_SEED
from pokerlab.scenarios.contests.duels import play_duels
from pokerlab.scenarios.skill_or_luck.prediction import carried_over

_SEATS = 2**23  # in all the brackets that are drawn
_SEATS_AT_ONCE = 2**17
_COMPILED_SEATS, _PYTHON_SEATS = 2**18, 2**12  # the most in all the tournaments that are played
_FEWEST, _MOST = 40, 200  # tournaments. The extremes of 40 hold 95% of the others.
_DUELS = 100  # Their parts of the seed begin here, past those of the rounds.


class Forecast(NamedTuple):
    """Each starting kind's share of the players left, with a row for the start and each round."""

    mean: Floats
    low: Floats  # 95% of tournaments are between this and `high`
    high: Floats
    source: str  # what was played for it


def forecast(roster: Roster, seed: int) -> Forecast | None:
    """Forecasts a knockout from duels, or from other tournaments if a duel's odds do not hold.

    It returns None if enough of those tournaments would take too long.
    """
    rng, players = np.random.default_rng(seed), roster.setup.players
    referees = Referees(roster)
    is_compiled = referees.heads_up().is_compiled
    if carried_over(roster):
        count = min((_COMPILED_SEATS if is_compiled else _PYTHON_SEATS) // players, _MOST)
        if count < _FEWEST:
            return None
        seeds = rng.integers(MAX_SEED, size=count).tolist()
        shares = np.array([_played(referees, each) for each in seeds])
        source = f"{count:,} other tournaments"
    else:
        matches = 4000 if is_compiled else 200
        counts = _duels(roster, seed, matches)
        brackets = int(np.clip(_SEATS // players, 400, 10_000))
        at_once = int(np.clip(_SEATS_AT_ONCE // players, 1, 100))
        parts = [_drawn_brackets(roster, counts, at_once, rng) for _ in range(brackets // at_once)]
        shares, source = np.concatenate(parts), f"{matches:,} matches between each pair of kinds"
    low, high = np.quantile(shares, [0.025, 0.975], axis=0, method="weibull")
    return Forecast(shares.mean(axis=0), low, high, source)


def starting_shares(scheduler: Scheduler) -> Floats:
    """Returns each starting kind's share in one tournament, at the start and after each round."""
    entered, left = scheduler.field.starting_kinds, [scheduler.field.starting_kinds]
    for matches in scheduler.rounds:
        if (matches["winner"] != NOBODY).all():
            left.append(entered[matches["players"][np.arange(len(matches)), matches["winner"]]])
    kinds = len(scheduler.bracket.roster.kinds)
    return np.array([np.bincount(each, minlength=kinds) / len(each) for each in left])


def _played(referees: Referees, seed: int) -> Floats:
    checkpoint()
    with reusing(Prepared(referees)):
        model = Tournament(rng=seed)
    model.run_model()
    return starting_shares(model.scheduler)[:, : len(referees.roster.kinds)]


def _duels(roster: Roster, seed: int, matches: int) -> Floats:
    """Plays a duel for every two kinds, and counts four outcomes of its matches.

    The first kind won calm, won tilted, lost to a calm opponent, or lost to a tilted one. A tilt
    that ends with its match counts as none.
    """
    kinds, lasts = len(roster.kinds), roster.setup.tilt_lasts != "match"
    pairs = list(combinations(range(kinds), 2))
    pairings = [
        Pairing(a, b, derive(seed, _DUELS + n) & MAX_SEED) for n, (a, b) in enumerate(pairs)
    ]
    found = np.tile([1e9, 0, 1e9, 0], (kinds, kinds, 1))  # A mirror match is even.
    for (a, b), duel in zip(pairs, play_duels(roster, pairings, matches, workers=1), strict=True):
        losses = duel.matches - duel.wins
        first = duel.wins - duel.wins_without_tilt if lasts else 0
        second = losses - duel.winners[duel.kinds[1]] if lasts and duel.opponent_tilts else 0
        # The halves are Jeffreys's prior: a kind that never won still might.
        found[a, b] = duel.wins - first + 0.5, first, losses - second + 0.5, second
        found[b, a] = np.roll(found[a, b], 2)
    return found


def _drawn_brackets(
    roster: Roster, counts: Floats, brackets: int, rng: np.random.Generator
) -> Floats:
    """Draws the winners of some brackets, and returns the shares by round in each.

    Each bracket draws its odds from what the duels leave possible, so the band holds their
    uncertainty as well as a tournament's luck.
    """
    checkpoint()
    weights = rng.gamma(counts, size=(brackets, *counts.shape))
    odds = (weights.cumsum(axis=-1) / weights.sum(axis=-1, keepdims=True))[..., :-1]
    bracket = Bracket(roster, rng.integers(MAX_SEED, size=brackets).tolist())
    rows = np.arange(brackets)[:, None]
    by_round: list[Ints] = [bracket.own_kinds]
    while not bracket.is_over:
        bracket.pair()
        matches = bracket.matches
        first, second = matches["kinds"][..., 0], matches["kinds"][..., 1]
        bounds = odds[rows, np.minimum(first, second), np.maximum(first, second)]
        lost, tilted = np.divmod((rng.random((*first.shape, 1)) >= bounds).sum(axis=-1), 2)
        is_played = matches["ending"] != Ending.BYE
        matches["winner"] = (lost ^ (first > second)) & is_played
        bracket.advance()
        tournaments, places = np.nonzero(tilted & is_played)
        for into in roster.tilt_kinds:  # Only the paper's rule, which has one, leaves any tilted.
            bracket.kinds[tournaments, bracket.survivors[tournaments, places]] = into
        by_round.append(bracket.own_kinds[rows, bracket.survivors])
    shares = [[(each == kind).mean(axis=1) for kind in range(len(counts))] for each in by_round]
    return np.moveaxis(np.array(shares), -1, 0)
