"""What matches say about the ratings, if the spread of the ratings is given.

This is expectation propagation (Minka 2001). A normal factor in the winner's lead stands in for
each match, and is chosen so that the lead has the mean and the variance that the true match would
give it. Ratings are in log-odds here, and a sweep takes time in proportion to the matches.
"""

import math

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg

from pokerlab.abm.values.arrays import Floats, Ints
from pokerlab.scenarios.measures.leads import log_chance_derivatives, skew_and_kurtosis
from pokerlab.scenarios.measures.ratings import laplacian

MOST_INVERTED = 1000  # players. A larger field's covariance is sampled, with a fixed seed.
_PROBES, _SAMPLES = 8, 24
_TOLERANCE = 3e-4


class Posterior:
    """The normal approximation, which `settle` moves from one variance of the field to the next.

    Its precision is L + I / variance, where L is the Laplacian of the factors' precisions. All is
    written with B = I + variance × L, so that a variance of 0 is no special case.
    """

    def __init__(self, winners: Ints, losers: Ints, players: int) -> None:
        self._players, self._variance = players, 0.0
        # Matches with one winner and one loser have the same factor.
        codes, self._repeats = np.unique(
            winners.astype(np.int64) * players + losers, return_counts=True
        )
        self._winners, self._losers = np.divmod(codes, players)
        ends = np.sort([self._winners, self._losers], axis=0)
        pairs, self._pair = np.unique(ends[0] * players + ends[1], return_inverse=True)
        self._ends = np.array(np.divmod(pairs, players))
        self._row_starts = np.searchsorted(self._ends[0], np.arange(players + 1))

        self._precisions, self._pulls = np.full(len(codes), 0.25), np.full(len(codes), 0.5)
        self._lent = np.zeros(self._ends.shape)  # the precision that each pair lends its two ends
        self._scaled = np.zeros(players)  # the mean ratings over the variance
        self._update_means()

    def settle(self, variance: float) -> None:
        """Sets the variance of the field's ratings, and updates the factors until they converge."""
        self._variance = variance
        self._update_means()
        step, last = 1.0, math.inf
        for _ in range(500):
            precisions, pulls = self._better_factors()
            change = _distance(precisions, self._precisions) + _distance(pulls, self._pulls)
            if change > last:  # Factors that all move at once can overshoot.
                step = max(step * 0.7, 0.1)
            last = change
            self._precisions += step * (precisions - self._precisions)
            self._pulls += step * (pulls - self._pulls)
            self._update_means()
            if change < _TOLERANCE:
                return
        raise ArithmeticError(f"The ratings did not settle at a variance of {variance}.")

    def slope(self) -> float:
        """Returns the log-likelihood's slope in the variance, with the ratings integrated out."""
        if self._players <= MOST_INVERTED:
            dense = self._dense_laplacian()
            trace = np.vdot(dense, self._inverse(dense))
        else:  # Hutchinson's estimate
            rng = np.random.default_rng(0)
            probes = (rng.choice([-1.0, 1.0], self._players) for _ in range(_PROBES))
            trace = np.mean(
                [self._times_laplacian(probe) @ self._solve(probe, 1e-4) for probe in probes]
            )
        return float(self._scaled @ self._scaled - trace) / 2

    def shortfall(self) -> float:
        """Returns what the log-likelihood lacks because a lead is not quite normal given its match.

        This is the correction of Opper, Paquet and Winther (2013), summed over every two matches
        that share a player. Without it a wide spread comes out a few percent too low.
        """
        if self._variance == 0:
            return 0.0
        cumulants, apart = (
            skew_and_kurtosis(*self._leads_without_their_match()),
            self._variances_apart(),
        )
        # The correlation of a pair's lead, its first player's over its second, with their ratings.
        ties = np.sqrt(apart / apart.sum(axis=0) / (1 + self._weights * apart[::-1])) * [[1], [-1]]
        signs, total = np.where(self._winners < self._losers, 1.0, -1.0), 0.0
        for order, cumulant in enumerate(cumulants, 3):
            by_pair = np.bincount(
                self._pair, self._repeats * cumulant * (signs if order % 2 else 1)
            )
            by_end = by_pair * np.prod([ties] * order, axis=0)
            within_pairs = by_pair @ by_pair - self._repeats @ cumulant**2
            between_pairs = np.sum(self._by_player(self._ends, by_end) ** 2) - np.sum(by_end**2)
            total += (within_pairs + between_pairs) / (2 * math.factorial(order))
        return total

    def ratings(self) -> tuple[Floats, Floats]:
        """Returns the mean and the deviation of each rating, measured from the field's mean."""
        if self._players <= MOST_INVERTED:
            shares = np.diag(self._inverse(self._dense_laplacian())) - 1 / self._players
        else:
            shares = self._sampled_shares()
        return self._variance * self._scaled, np.sqrt(self._variance * shares)

    def _update_means(self) -> None:
        """Works out the precision matrix and the mean ratings from the present factors."""
        self._weights = np.bincount(self._pair, self._repeats * self._precisions)
        self._links = sparse.csr_array(
            (self._weights, self._ends[1], self._row_starts), shape=(self._players,) * 2
        )
        self._links_back = self._links.T
        self._degrees = self._by_player(self._ends, np.array([self._weights] * 2))
        pulls = self._repeats * self._pulls
        net = self._by_player(self._winners, pulls) - self._by_player(self._losers, pulls)
        self._scaled = self._solve(net, 1e-5, self._scaled)

    def _better_factors(self) -> tuple[Floats, Floats]:
        leads, variances = self._leads_without_their_match()
        slopes, bends = log_chance_derivatives(leads, variances)
        rest = 1 - variances * bends
        return bends / rest, (slopes + leads * bends) / rest

    def _leads_without_their_match(self) -> tuple[Floats, Floats]:
        """Returns the mean and the variance of each winner's lead, judged by all other matches."""
        both = self._variances_apart().sum(axis=0)
        variances = (both / (1 + self._weights * both))[self._pair]
        leads = self._variance * (self._scaled[self._winners] - self._scaled[self._losers])
        rest = 1 - self._precisions * variances
        return (leads - variances * self._pulls) / rest, variances / rest

    def _variances_apart(self) -> Floats:
        """Returns the variances that each pair's two ratings would have had they never met.

        This is belief propagation. It misses the opponents that the two share, on which the lead of
        one hardly depends.
        """
        for _ in range(2):
            others = self._by_player(self._ends, self._lent)[self._ends] - self._lent
            apart: Floats = self._variance / (1 + self._variance * others)
            self._lent = self._weights / (1 + self._weights * apart[::-1])
        return apart

    def _sampled_shares(self) -> Floats:
        """Estimates the diagonal of B's inverse. Only the part due to the opponents is sampled."""
        rng, diagonal = np.random.default_rng(0), 1 + self._variance * self._degrees
        squares, roots = np.zeros(self._players), np.sqrt(self._variance * self._weights)
        for _ in range(_SAMPLES):
            noise = roots * rng.standard_normal(len(roots))
            net = self._by_player(self._ends[0], noise) - self._by_player(self._ends[1], noise)
            draw = self._solve(rng.standard_normal(self._players) + net, 1e-3)
            squares += (self._variance * self._from_opponents(draw - draw.mean()) / diagonal) ** 2
        return 1 / diagonal + squares / _SAMPLES

    def _solve(self, right: Floats, tolerance: float, start: Floats | None = None) -> Floats:
        """Returns B's inverse times `right`, by conjugate gradients."""
        shape, diagonal = (self._players,) * 2, 1 + self._variance * self._degrees
        b = LinearOperator(
            shape, lambda x: x + self._variance * self._times_laplacian(x), dtype=float
        )
        guess = LinearOperator(shape, lambda x: x / diagonal, dtype=float)
        return np.asarray(cg(b, right, start, rtol=tolerance, maxiter=100_000, M=guess)[0])

    def _times_laplacian(self, values: Floats) -> Floats:
        return self._degrees * values - self._from_opponents(values)

    def _from_opponents(self, values: Floats) -> Floats:
        return np.asarray(self._links @ values + self._links_back @ values)

    def _dense_laplacian(self) -> Floats:
        return laplacian((self._links + self._links_back).toarray())

    def _inverse(self, dense: Floats) -> Floats:
        return np.asarray(np.linalg.inv(np.eye(self._players) + self._variance * dense))

    def _by_player(self, players: Ints, values: Floats) -> Floats:
        return np.asarray(np.bincount(players.ravel(), values.ravel(), self._players), float)


def _distance(new: Floats, old: Floats) -> float:
    return float(np.abs(new - old).sum() / np.abs(new).sum())
