import math
from statistics import NormalDist

import numpy as np
import pandas as pd
import pytest

from pokerlab.scenarios import Estimate, Scenario
from pokerlab.scenarios.humans import edges
from pokerlab.scenarios.humans.edges import (
    Comparison,
    share_ahead,
    strength_that_costs,
    tilt_costs,
    win_rates,
)

SMALL = Scenario.load("online").points[0].settings | {"players": 80, "steps": 4}
SMALL |= {"hands_per_step": 100}


@pytest.mark.parametrize(("steps", "spread"), [(1, 0), (16, 0), (16, 2)])
def test_the_count_of_who_is_ahead_allows_for_the_differences_within_a_group(steps, spread):
    """Normal results with a gap of 1 have a known chance. 0.02 is 3 standard errors or more."""
    rng = np.random.default_rng(1)
    good = rng.normal(rng.normal(1, spread, (4000, 1)), 3, (4000, 20))
    poor = rng.normal(0, 4, (4000, 20))
    chance = NormalDist().cdf(1 / math.sqrt(25 / steps + spread**2))
    assert share_ahead(good, poor, steps) == pytest.approx(chance, abs=0.02)


def test_equal_results_count_as_half():
    assert share_ahead(np.zeros((2, 3)), np.zeros((5, 3)), 2) == 0.5


def test_the_hands_until_a_player_is_ahead_lie_between_the_counted_ones_or_beyond_them():
    ahead = {100: Estimate(0.7, 0.6, 0.8), 900: Estimate(0.8, 0.7, 0.9)}
    comparison = Comparison("good", "poor", Estimate(1, 1, 1), ahead)
    assert comparison.hands_until(0.6) == pytest.approx((25, 100 / 9, 100))
    assert comparison.hands_until(0.75) == pytest.approx((400, 625 / 9, math.inf))
    assert comparison.hands_until(0.95) == (math.inf,) * 3


def test_each_players_steps_add_up_to_its_winnings():
    players, won = edges.play_games(SMALL, [1, 2], 1)
    assert won.sum(axis=1).tolist() == players["winnings"].tolist()


def test_the_tilt_that_erases_an_edge_lies_between_the_measured_ones_or_beyond_them():
    costs = {s: Estimate(100 * s**2, 25 * s**2, 400 * s**2) for s in (0.1, 0.5)}
    assert strength_that_costs(Estimate(9, 4, 16), costs) == pytest.approx((0.3, 0.1, math.inf))


def test_luck_alone_makes_no_best_tenth(monkeypatch):
    rng = np.random.default_rng(1)
    numbers = ["vpip", "pfr", "aggression", "vpip_trait", "pfr_trait", "aggression_trait"]
    players = pd.DataFrame({name: rng.random(2000) for name in numbers}).assign(
        game=np.arange(2000) // 100, starting_kind="all", adjusted_bb_per_100=rng.normal(size=2000)
    )
    monkeypatch.setattr(edges, "play_games", lambda *_: (players, np.zeros((2000, 1))))
    settings = {"population": ["all"], "steps": 1, "hands_per_step": 1}
    _, (tenths,) = win_rates(settings, [(edges.BEST, edges.WORST)], range(20), 1)
    assert tenths.gap.low < 0.2  # Picked by their own results, they would be 3.5 apart.


def test_the_field_loses_just_the_rake_whatever_the_number_of_workers():
    one, two = (win_rates(SMALL, [("tight", "loose")], range(3), workers) for workers in (1, 2))
    assert one == two
    everyone = one[0][-1]
    assert everyone.before_rake == pytest.approx((0, 0, 0), abs=1e-6)
    assert everyone.after_rake.high < 0


def test_no_tilt_costs_exactly_nothing_and_entering_every_hand_costs_much():
    none, most = tilt_costs(SMALL, "tight", [0, 1], range(12), 1)
    assert none == (0, 0, 0)
    assert most.low > 0
