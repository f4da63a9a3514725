"""Javarone's equation 4, P = 1 - exp(-λρ), fitted to the champions of simulated tournaments."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq, minimize_scalar

from pokerlab.abm.values.arrays import Floats
from pokerlab.abm.values.errors import InputError
from pokerlab.scenarios.measures.statistics import NO_ESTIMATE, Z95, Estimate

_RATES = np.geomspace(1e-6, 1e9, 751)  # To the data, these ends are 0 and infinity.


def fitted_curve(rate: float, densities: ArrayLike) -> Floats:
    """Returns 1 - exp(-λρ) at each density."""
    return np.asarray(-np.expm1(-min(rate, _RATES[-1]) * np.asarray(densities, float)))


def fit_lambda(densities: ArrayLike, successes: ArrayLike, trials: ArrayLike) -> Estimate:
    """Fits λ by unweighted least squares, as the paper does. `trials` may be one number.

    The interval is for the λ that endless tournaments at these densities would give, and holds
    whether or not the curve has the right shape. λ is infinite if every trial is a success, and
    NaN if there is no trial at a density above 0.
    """
    rho, wins, runs = _points(densities, successes, trials)
    if not len(rho):
        return NO_ESTIMATE
    shares = wins / runs
    # Wilson's centre, so that a point where every trial went one way still counts as uncertain.
    centres = (wins + Z95**2 / 2) / (runs + Z95**2)
    variances = centres * (1 - centres) / runs

    def excess(rate: float) -> float:
        """Returns how many standard errors the squared error's slope is outside its range."""
        slopes = rho * np.exp(-rate * (rho - rho.min()))  # but for a factor, which would underflow
        pull = slopes @ (shares - fitted_curve(rate, rho))
        return float(abs(pull) / math.sqrt(slopes**2 @ variances) - Z95)

    best = least_squares_lambda(rho, shares)
    start = float(np.clip(best, _RATES[0], _RATES[-1]))
    low = _first_root(excess, start, _RATES[start > _RATES][::-1], otherwise=0.0)
    return Estimate(best, low, _first_root(excess, start, _RATES[start < _RATES], math.inf))


def least_squares_lambda(densities: ArrayLike, shares: ArrayLike) -> float:
    """Returns the λ whose curve is nearest to these points."""

    def error(rate: float | Floats) -> Any:
        curves = -np.expm1(-np.multiply.outer(rate, np.asarray(densities, float)))
        return ((np.asarray(shares) - curves) ** 2).sum(axis=-1)

    errors = error(_RATES)
    if errors.min() == errors[-1]:
        return math.inf
    if (at := int(np.argmin(errors))) == 0:
        return 0.0
    bounds = _RATES[at - 1], _RATES[at + 1]
    return float(minimize_scalar(error, bounds=bounds, options={"xatol": 1e-9}).x)


def _first_root(
    f: Callable[[float], float], start: float, steps: Floats, otherwise: float
) -> float:
    for step in steps:
        if f(step) > 0:
            return float(brentq(f, start, step)) if f(start) < 0 else start
        start = float(step)
    return otherwise


def _points(densities: ArrayLike, successes: ArrayLike, trials: ArrayLike) -> Floats:
    """Checks the points, and returns those with trials at a density above 0."""
    try:
        given = [np.array(each, float).ravel() for each in (densities, successes, trials)]
        rho, wins, runs = np.array([*given[:2], np.broadcast_to(given[2], given[0].shape)])
    except (TypeError, ValueError):
        raise InputError("densities, successes and trials should be lists of one length.") from None
    if not ((rho >= 0) & (rho <= 1) & (wins >= 0) & (wins <= runs)).all():
        raise InputError("Each density should be from 0 to 1, and its successes from 0 to trials.")
    return np.array([rho, wins, runs])[:, (rho > 0) & (runs > 0)]
