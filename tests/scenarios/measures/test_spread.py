import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import log_expit, logsumexp

from pokerlab.scenarios.measures import posterior
from pokerlab.scenarios.measures.spread import MAX_SPREAD, fit_spread, win_rate_of

ELO = 400 / math.log(10)


def field(rng, players, matches_each, spread, group=None):
    """True ratings, winners and losers. Players meet only within groups of that size."""
    ratings, seats = (
        rng.normal(0, spread, players),
        np.arange(players).reshape(-1, group or players),
    )
    a, b = np.ravel([rng.permuted(seats, axis=1) for _ in range(matches_each)]).reshape(-1, 2).T
    a_won = rng.random(len(a)) < 1 / (1 + 10 ** ((ratings[b] - ratings[a]) / 400))
    return ratings - ratings.mean(), np.where(a_won, a, b), np.where(a_won, b, a)


def test_a_win_rate_of_74_percent_is_a_spread_of_91():
    assert (win_rate_of(0), round(win_rate_of(91), 2)) == (0.5, 0.74)


def test_three_players_get_the_spread_that_integrating_over_their_ratings_gives():
    wins = {(0, 1): 30, (1, 0): 20, (1, 2): 28, (2, 1): 12, (0, 2): 9, (2, 0): 2}
    x, y = np.meshgrid(*[np.linspace(-4, 4, 201)] * 2)  # The ratings that sum to 0 are a plane.
    ratings = [x / 2**0.5 + y / 6**0.5, -x / 2**0.5 + y / 6**0.5, -2 * y / 6**0.5]
    fit = sum(count * log_expit(ratings[a] - ratings[b]) for (a, b), count in wins.items())
    spreads = np.arange(20, 700, 2)
    exact = np.array(
        [logsumexp(fit - (x * x + y * y) / (2 * s * s)) - 2 * math.log(s) for s in spreads / ELO]
    )
    inside = spreads[exact > exact.max() - 1.9207]

    found, _ = fit_spread(*np.repeat(list(wins), list(wins.values()), axis=0).T)
    # The fit is an approximation, and the grid has steps of 2.
    assert found == pytest.approx((spreads[exact.argmax()], inside[0], inside[-1]), rel=0.02, abs=2)


@pytest.mark.slow
@pytest.mark.parametrize(("players", "matches_each"), [(200, 4), (60, 20), (30, 200)])
def test_the_spread_is_unbiased_and_the_intervals_cover(players, matches_each):
    rng, fields = np.random.default_rng(1), 20
    spreads, drawn, rated = [], [], []
    for _ in range(fields):
        truth, *matches = field(rng, players, matches_each, 200)
        spread, ratings = fit_spread(*matches)
        spreads.append(spread)
        drawn.append(truth.std(ddof=1))
        rated.append(np.mean([r.low <= t <= r.high for r, t in zip(ratings, truth, strict=True)]))
    values, lows, highs = np.transpose(spreads)
    errors = values - drawn  # from the spread that each field happened to get: a sharper test
    assert abs(errors.mean()) < 3 * errors.std() / fields**0.5
    assert np.mean((lows <= 200) & (highs >= 200)) > 0.95 - 3 * (0.95 * 0.05 / fields) ** 0.5
    assert 100 < np.median(lows) < np.median(highs) < 300
    assert abs(np.mean(rated) - 0.95) < 3 * np.std(rated) / fields**0.5


@pytest.mark.slow
def test_pure_luck_reads_as_luck():
    rng = np.random.default_rng(1)
    spreads = [fit_spread(*field(rng, 100, 10, 0)[1:]).spread for _ in range(30)]
    assert sum(spread.low > 0 for spread in spreads) <= 3  # 2.5% of 30, and 3 standard errors
    assert sum(spread.value == 0 for spread in spreads) >= 7  # half, less 3 standard errors


def test_many_small_groups_show_the_spread_of_the_field_that_they_come_from():
    _, *matches = field(np.random.default_rng(1), 1200, 60, 150, group=4)
    spread, _ = fit_spread(*matches)
    assert abs(spread.value - 150) < 3 * (spread.high - spread.low) / (2 * 1.96) < 15


def test_sampling_a_large_field_gives_what_inverting_it_does(monkeypatch):
    _, *matches = field(np.random.default_rng(1), 300, 12, 200, group=30)
    exact = fit_spread(*matches)
    monkeypatch.setattr(posterior, "MOST_INVERTED", 0)
    sampled = fit_spread(*matches)
    assert sampled.spread == pytest.approx(exact.spread, rel=0.01)
    widths = [np.array([r.high - r.low for r in fit.ratings]) for fit in (sampled, exact)]
    assert widths[0] == pytest.approx(widths[1], rel=0.15)
    assert widths[0].mean() == pytest.approx(widths[1].mean(), rel=0.02)


def test_the_answer_does_not_depend_on_where_the_likelihood_is_worked_out(monkeypatch):
    _, *matches = field(np.random.default_rng(1), 1500, 4, 100)
    usual = fit_spread(*matches).spread
    finer = "pokerlab.scenarios.measures.spread._grid"
    monkeypatch.setattr(finer, lambda top: np.arange(0, top, 0.04).tolist())
    assert usual == pytest.approx(fit_spread(*matches).spread, abs=0.5)


def test_a_single_knockout_says_nothing_of_the_spread_however_large():
    rounds = [np.arange(0, 2048, 2**n).reshape(-1, 2) for n in range(11)]
    assert fit_spread(*np.concatenate(rounds).T).spread == (0, 0, MAX_SPREAD)


def test_the_shortfall_makes_a_knockouts_likelihood_as_flat_as_it_truly_is():
    rounds = [np.arange(0, 256, 2**n).reshape(-1, 2) for n in range(8)]
    fit, variances = posterior.Posterior(*np.concatenate(rounds).T, 256), np.linspace(0, 16, 17)
    slopes = [(fit.settle(variance), fit.slope())[1] for variance in variances]
    error = np.trapezoid(slopes, variances)
    assert error > 0.1
    assert fit.shortfall() == pytest.approx(-error, rel=0.2)


@pytest.mark.slow
@settings(max_examples=10)
@given(
    st.lists(
        st.tuples(st.integers(0, 5), st.integers(1, 5), st.sampled_from([1, 3, 500])), min_size=1
    )
)
def test_any_results_get_finite_figures_inside_their_intervals(rows):
    pairs = np.repeat([(a, (a + gap) % 6) for a, gap, _ in rows], [n for *_, n in rows], axis=0)
    spread, ratings = fit_spread(*np.unique(pairs, return_inverse=True)[1].reshape(-1, 2).T)
    assert 0 <= spread.low <= spread.value <= spread.high <= MAX_SPREAD
    assert all(-1e4 < rating.low < rating.value < rating.high < 1e4 for rating in ratings)
    assert np.mean([rating.value for rating in ratings]) == pytest.approx(0, abs=0.5)
