import math

import numpy as np
import pytest
from scipy.optimize import curve_fit

from pokerlab.abm.values.errors import InputError
from pokerlab.scenarios.measures.fitting import fit_lambda

DENSITIES = np.array([0.01, 0.05, 0.125, 0.25, 0.4, 0.6, 0.9])


def by_scipy(shares):
    return curve_fit(lambda rho, rate: 1 - np.exp(-rate * rho), DENSITIES, shares, [3])[0][0]


@pytest.mark.parametrize("rate", [0.3, 4.1, 60])
def test_points_on_the_curve_give_its_lambda(rate):
    successes = np.round(10**9 * (1 - np.exp(-rate * DENSITIES)))
    assert fit_lambda(DENSITIES, successes, 10**9).value == pytest.approx(rate, rel=1e-5)


def test_the_fit_is_unweighted_least_squares():
    successes, trials = np.array([3, 2, 380, 70, 8, 88, 10]), [50, 10, 1000, 100, 10, 100, 10]
    fit = fit_lambda(DENSITIES, successes, trials)
    assert fit.value == pytest.approx(by_scipy(successes / trials), rel=1e-4)
    assert fit.low < fit.value < fit.high


@pytest.mark.slow
@pytest.mark.parametrize("trials", [20, 1000])
def test_the_interval_covers_95_in_100_though_the_curve_has_another_shape(trials):
    truth, rng, repeats = DENSITIES**0.4, np.random.default_rng(1), 300
    fits = [fit_lambda(DENSITIES, rng.binomial(trials, truth), trials) for _ in range(repeats)]
    covered = np.mean([fit.low <= by_scipy(truth) <= fit.high for fit in fits])
    assert covered == pytest.approx(0.95, abs=3 * math.sqrt(0.95 * 0.05 / repeats))


def test_one_sided_data_bound_lambda_on_one_side():
    always, never = fit_lambda([0.1, 0.5], [9, 9], 9), fit_lambda([0.1, 0.5], [0, 0], 9)
    assert 0 < always.low < always.value == always.high == math.inf
    assert 0 == never.low == never.value < never.high < math.inf


def test_no_trials_give_no_lambda():
    assert math.isnan(fit_lambda([0, 0.5], [0, 0], [10, 0]).value)


@pytest.mark.parametrize(
    "arguments", [([0.1, 0.2], [1], 5), ([0.1], [6], 5), ([1.5], [1], 5), (["a"], [1], 5)]
)
def test_impossible_points_are_refused(arguments):
    with pytest.raises(InputError, match="should be"):
        fit_lambda(*arguments)
