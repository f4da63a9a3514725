import math

import numpy as np
import pandas as pd
import pytest

from pokerlab.scenarios import Estimate, Scenario
from pokerlab.scenarios.humans import edges
from pokerlab.scenarios.humans.edges import Race, strength_that_costs, tilt_costs, win_rates

SMALL = Scenario.load("online").points[0].settings | {"players": 80, "steps": 4}


def test_the_hands_until_a_player_is_ahead_are_those_of_tossed_results():
    """Within 3 standard errors of 20,000 races."""
    race = Race("good", "poor", Estimate(100, 50, 200), sd=math.hypot(6, 8))
    rng = np.random.default_rng(1)
    for chance in (0.75, 0.95):
        hands, least, most = race.hands_until(chance)
        good, poor = (rng.normal(m, sd, (20_000, round(hands))) for m, sd in ((1, 6), (0, 8)))
        assert (good.sum(axis=1) > poor.sum(axis=1)).mean() == pytest.approx(chance, abs=0.01)
        assert (least, most) == pytest.approx((hands / 4, hands * 4))
        assert race.chance_ahead(hands).value == pytest.approx(chance)
    assert race._replace(gap=Estimate(1, -1, 3)).hands_until(0.75).high == math.inf


def test_the_tilt_that_erases_an_edge_lies_between_the_measured_ones_or_beyond_them():
    costs = {s: Estimate(100 * s**2, 25 * s**2, 400 * s**2) for s in (0.1, 0.5)}
    assert strength_that_costs(Estimate(9, 4, 16), costs) == pytest.approx((0.3, 0.1, math.inf))


def test_luck_alone_makes_no_best_tenth(monkeypatch):
    rng = np.random.default_rng(1)
    numbers = ["vpip", "pfr", "aggression", "vpip_trait", "pfr_trait", "aggression_trait", "sd"]
    players = pd.DataFrame({name: rng.random(2000) for name in numbers}).assign(
        game=np.arange(2000) // 100, starting_kind="all", adjusted_bb_per_100=rng.normal(size=2000)
    )
    monkeypatch.setattr(edges, "play_games", lambda *_: players)
    _, (race,) = win_rates({"population": ["all"]}, [(edges.BEST, edges.WORST)], [], 1)
    assert race.gap.low < 0.2  # Picked by their own results, they would be 3.5 apart.


def test_the_field_loses_just_the_rake_whatever_the_number_of_workers():
    one, two = (win_rates(SMALL, [], range(3), workers)[0] for workers in (1, 2))
    assert one == two
    assert one[-1].before_rake == pytest.approx((0, 0, 0), abs=1e-6)
    assert one[-1].after_rake.high < 0


def test_no_tilt_costs_exactly_nothing_and_entering_every_hand_costs_much():
    none, most = tilt_costs(SMALL, "tight", [0, 1], range(12), 1)
    assert none == (0, 0, 0)
    assert most.low > 0
