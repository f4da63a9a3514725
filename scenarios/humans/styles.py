"""Finds the true styles in a field, which a few hands of each player show only through luck.

A field is taken to be a mix of kinds, each a band of `vpip`. Within a kind, three shares vary
independently: `vpip`, the share of those hands that are raised, and `aggression`. Their spreads may
have any shape. The likeliest ones are found by expectation and maximisation (Laird, 1978).
"""

from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, logit, softmax

from pokerlab.abm.values.arrays import Floats
from pokerlab.scenarios.contests.cash import cash
from pokerlab.scenarios.hands.play import codes_of

# Each kind has the highest `vpip` that its players may have.
KINDS = {"very_tight": 0.2, "tight": 0.3, "loose": 0.4, "very_loose": 1.0}

_GRID = np.arange(0.005, 1, 0.01)  # the values that a share may have
_ROUNDS = 150
_LEAST_LIKELY = 1e-30  # It keeps a product of chances from vanishing.
_RAREST = 0.01  # A kind with a smaller share is left out.
_USUAL = {"vpip": 0.24, "pfr": 0.15, "aggression": 0.48}  # the style that tries each table size
_TRIAL_HANDS = 100_000
_COUNTED = ["decided", "vpip", "pfr", "raises", "calls", "folds"]


class Spread(NamedTuple):
    """Holds the mean and the standard deviation of one parameter among the players of a kind."""

    mean: float
    sd: float


class FittedStyle(NamedTuple):
    """Holds a kind's share of the seats, and its parameters of `human`, as at six seats."""

    share: float
    vpip: Spread
    pfr: Spread
    aggression: Spread


def true_styles(rows: pd.DataFrame, seats_held: "pd.Series[int]") -> dict[str, FittedStyle]:
    """Finds the kinds among the players of these rows, each weighed by the seats that it held."""
    likelihoods, names = _likelihoods(rows)
    weights = seats_held[names].to_numpy(float)[:, None]
    spreads = np.ones((3, len(_GRID), len(KINDS)))  # by share, value and kind
    spreads[0] = np.searchsorted(list(KINDS.values()), _GRID)[:, None] == np.arange(len(KINDS))
    spreads /= spreads.sum(axis=1, keepdims=True)
    # Busy players differ from casual ones, so those with about as many hands have their own mix.
    peers = pd.get_dummies(np.log2(weights[:, 0]) // 2, dtype=float).to_numpy()
    mixes = np.ones((peers.shape[1], len(KINDS)))
    for _ in range(_ROUNDS):
        fits = likelihoods @ spreads  # by share, player and kind
        belongs = peers @ mixes * fits.prod(axis=0)
        belongs *= weights / belongs.sum(axis=1, keepdims=True)
        mixes = np.maximum(peers.T @ belongs / weights.sum(), _LEAST_LIKELY)
        spreads *= likelihoods.transpose(0, 2, 1) @ (belongs / fits)
        spreads /= spreads.sum(axis=1, keepdims=True)

    shares = mixes.sum(axis=0)
    # `pfr` is the product of the first two shares.
    means, squares = _GRID @ spreads, _GRID**2 @ spreads
    means[1], squares[1] = means[0] * means[1], squares[0] * squares[1]
    sds, total = np.sqrt((squares - means**2).clip(0)), shares[shares >= _RAREST].sum()
    return {
        name: FittedStyle(
            float(share / total), *map(Spread, means[:, k].tolist(), sds[:, k].tolist())
        )
        for k, (name, share) in enumerate(zip(KINDS, shares, strict=True))
        if share >= _RAREST
    }


def vpip_slope(rows: pd.DataFrame) -> float:
    """Gives what one more point of the parameter `vpip` adds at the tables of these rows."""
    sizes = rows["seats"][rows["decided"]].value_counts(normalize=True)
    usual, measured = _USUAL["vpip"], np.array([_usual_at(size)["vpip"] for size in sizes.index])
    return float(sizes.to_numpy() @ (measured * (1 - measured)) / (usual * (1 - usual)))


def _likelihoods(rows: pd.DataFrame) -> tuple[Floats, list[str]]:
    """Says how likely each player's counts are, by share, player and value, and lists the names."""
    players, names = codes_of(rows["player"])
    counts = rows[_COUNTED].astype(int).groupby([rows["seats"].to_numpy(), players]).sum()
    sizes = {size: counts.loc[size] for size in counts.index.unique(0).tolist()}
    logs = np.zeros((3, len(names), len(_GRID)))

    def add(share: int, yes: "pd.Series[int]", no: "pd.Series[int]", chances: Floats) -> None:
        for times, chance in ((yes, chances), (no, 1 - chances)):
            logs[share, times.index] += times.to_numpy()[:, None] * np.log(chance)

    for size, own in sizes.items():
        add(0, own["vpip"], own["decided"] - own["vpip"], _measured("vpip", _GRID, size))
        add(2, own["raises"], own["calls"] + own["folds"], _measured("aggression", _GRID, size))
    # How the table's size changes the share that is raised depends on how loose the player is.
    vpips = softmax(logs[0], axis=1) @ _GRID
    for size, own in sizes.items():
        vpip = vpips[own.index, None]
        raised = _measured("pfr", vpip * _GRID, size) / _measured("vpip", vpip, size)
        add(1, own["pfr"], own["vpip"] - own["pfr"], raised.clip(max=_GRID[-1]))
    return softmax(logs, axis=2).clip(_LEAST_LIKELY), names


def _measured(name: str, parameter: Floats, seats: int) -> Floats:
    """Gives the figure that a parameter of `human` comes to at a table of this size."""
    return np.asarray(expit(logit(parameter) + logit(_usual_at(seats)[name]) - logit(_USUAL[name])))


@cache
def _usual_at(seats: int) -> "pd.Series[float]":
    """Plays a table of usual players, and gives their figures."""
    agent = "human:" + ",".join(f"{name}={value}" for name, value in _USUAL.items())
    played = cash(*[agent] * seats, hands=_TRIAL_HANDS, duplicate=False, seed=0, workers=1)
    return played.table[list(_USUAL)].mean()
