import itertools
import math

import numpy as np
import pytest
from scipy import stats

from pokerlab.abm import InputError, champion_odds
from pokerlab.abm.models.tournament.odds import bracket_odds
from pokerlab.scenarios import run, skill_index
from pokerlab.scenarios.measures.skill_index import index_of
from pokerlab.scenarios.skill_or_luck.prediction import predict


@pytest.mark.parametrize(
    ("p", "players", "count", "expected", "digits"),
    [
        *[(0.8, 8, k, odds, 6) for k, odds in ((1, 0.512), (2, 0.740937), (3, 0.856649))],
        *[(0.7394, 4096, k, odds, 4) for k, odds in ((41, 0.6056), (205, 0.9416), (1024, 0.9965))],
    ],
)
def test_the_exact_bracket_gives_the_reference_odds(p, players, count, expected, digits):
    assert round(champion_odds(p, players, count / players), digits) == expected


@pytest.mark.parametrize("players", range(2, 12))
def test_the_exact_bracket_is_the_mean_over_all_seatings(players):
    def play(seats):
        if len(seats) == 1:
            return seats[0], 0
        (x, left), (y, right) = play(seats[: len(seats) // 2]), play(seats[len(seats) // 2 :])
        mixed = x * (1 - y) + y * (1 - x)
        return x * y + 0.7 * mixed, left + right + mixed

    seatings = list(itertools.product((0, 1), repeat=players))
    means = [np.mean([play(s) for s in seatings if sum(s) == k], 0) for k in range(players + 1)]
    assert np.transpose(bracket_odds(0.7, players, range(players + 1))) == pytest.approx(
        np.array(means)
    )


@pytest.mark.slow
def test_the_shortcuts_for_large_fields_lose_no_digits():
    odds, p = np.array([0.0, 1.0]), 0.56
    for half in 2 ** np.arange(10):
        k, left = np.arange(2 * half + 1)[:, None], np.arange(half + 1)
        x, y = odds[left], odds[(k - left).clip(0, half)]
        chance = stats.hypergeom.pmf(left, 2 * half, k, half)
        odds = (chance * (x * y + p * (x + y - 2 * x * y))).sum(axis=1)
    assert bracket_odds(p, 1024, range(1025))[0] == pytest.approx(odds, abs=1e-10)


@pytest.mark.slow
def test_without_skill_the_odds_are_the_density_in_any_field():
    assert champion_odds(0.5, 1_000_003, 0.3) == pytest.approx(300_001 / 1_000_003, abs=1e-8)


def test_the_skill_index_is_0_for_luck_and_nearly_1_for_skill():
    assert index_of(0.5, 4096) == pytest.approx(0, abs=1e-9)
    assert index_of(1.0, 4096) == pytest.approx(1 - 1 / 4096)
    assert index_of(0.3, 100) == pytest.approx(-index_of(0.7, 100))


@pytest.mark.slow
@pytest.mark.parametrize(("tilt", "expected"), [(False, 0.94), (True, 0.741)])
def test_the_skill_index_at_stack_500_is_the_reference_one(tilt, expected):
    """Within 4 standard errors, and the rounding."""
    index = skill_index(stack=500, tilt=tilt, matches=400_000, seed=1)
    assert index.value == pytest.approx(expected, abs=(index.high - index.low) + 0.005)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("players", "density", "settings"),
    [
        (4096, 0.01, {}),
        (512, 0.25, {"tilt": True}),
        (100, 0.1, {"tilt": True, "tilt_lasts": "match"}),
        (6, 0.2, {"blinds": "constant", "mirror": "play"}),
    ],
)
def test_simulated_champions_agree_with_the_exact_bracket(players, density, settings):
    """Within 4 standard errors of the difference."""
    values = {"players": players, "population.rational": density, "stack": 500}
    tournaments = 3000 if players > 100 else 30_000
    (point,) = run("skill", values | settings | {"tournaments": tournaments}, seed=2).points
    match = {name: value for name, value in settings.items() if name != "mirror"}
    prediction = predict(players=players, matches=500_000, seed=5, stack=500, **match)
    for simulated, predicted in (
        (point.champion_rate("rational"), prediction.champion([density])[0]),
        (point.transitions, prediction.transitions([density])[0]),
    ):
        error = math.hypot(simulated.high - simulated.low, predicted.high - predicted.low) / 3.92
        assert simulated.value == pytest.approx(predicted.value, abs=4 * error)


def test_a_field_that_tilt_gives_a_third_kind_has_no_exact_bracket():
    with pytest.raises(InputError, match="tilt makes a third, always_shove"):
        predict(tilt=True, tilt_into="always_shove")
