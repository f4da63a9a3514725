from pathlib import Path

import numpy as np
import pytest

from pokerlab.abm import holdem
from pokerlab.abm.holdem.equities import DEALS
from pokerlab.abm.holdem.theory.push_fold import charts_by_depth, exploitability


def payoff(push, call, depth, small):
    """The button's gain for each pair of hands, weighted by its chance, straight from the rules."""
    push, call = np.array(push)[:, None], np.array(call)[None, :]
    shoved = call * depth * (2 * holdem.EQUITY - 1) + (1 - call) * min(1, depth)
    return (push * shoved - (1 - push) * min(small, depth)) * DEALS / DEALS.sum()


def best_responses(push, call, depth, small):
    """The button's value if it plays its best against `call`, and if the big blind does."""
    pure = np.zeros(169), np.ones(169)
    most = np.max([payoff(each, call, depth, small).sum(axis=1) for each in pure], axis=0)
    least = np.min([payoff(push, each, depth, small).sum(axis=0) for each in pure], axis=0)
    return most.sum(), least.sum()


def test_ten_big_blinds_give_the_known_equilibrium():
    solution = holdem.solve_push_fold(10)
    assert (round(solution.push, 3), round(solution.call, 3)) == (0.583, 0.374)
    assert round(solution.value, 4) == -0.0454


@pytest.mark.parametrize("small", [0, 0.5, 1])
@pytest.mark.parametrize("depth", [0.3, 0.8, 1, 2.5, 10, 77, 10_000])
def test_neither_seat_can_do_better(depth, small):
    solution = holdem.solve_push_fold(depth, small)
    charts = [list(chart.values()) for chart in (solution.push_chart, solution.call_chart)]
    assert best_responses(*charts, depth, small) == pytest.approx([solution.value] * 2, abs=1e-9)
    assert 0 <= solution.exploitability < 1e-9


def test_exploitability_is_the_mean_gain_of_the_two_best_responses():
    push, call = np.random.default_rng(1).random((2, 169))
    most, least = best_responses(push, call, 10, 0.5)
    assert exploitability(push, call, 10, 0.5) == pytest.approx((most - least) / 2)


def test_only_aces_play_when_the_stacks_are_very_deep():
    solution = holdem.solve_push_fold(10_000)
    for chart in (solution.push_chart, solution.call_chart):
        assert [name for name, chance in chart.items() if chance] == ["AA"]


def test_the_quick_charts_are_within_a_thousandth_of_a_big_blind():
    depths = [0.5, 1, 3, 10, 40, 200, 1024]
    for depth, push, call in zip(depths, *charts_by_depth(depths, 0.5), strict=True):
        most, least = best_responses(push, call, depth, 0.5)
        assert (most - least) / 2 < 0.001


@pytest.mark.slow
def test_the_command_draws_both_charts(pokerlab):
    lines = pokerlab.text("solve", "push-fold", "--depth", 10, "--figure", "c.svg").splitlines()
    for title in ("The button shoves 58.3% of hands", "The big blind calls with 37.4% of hands"):
        chart = [line.split() for line in lines[lines.index(title) + 1 :][:13]]
        assert [len(row) for row in chart] == [13] * 13
        assert (chart[0][1], chart[12][12], chart[12][7]) == ("AKs", "22", ".")  # 72o folds
    assert "The button shoves 58.3% of hands" in Path("c.svg").read_text(encoding="utf-8")


def test_the_command_gives_the_shares_and_the_value_as_json(pokerlab):
    answer = pokerlab.json("solve", "push-fold", "--depth", "10")
    found = answer["push"], answer["call"], answer["value"]
    assert found == pytest.approx((0.583, 0.374, -0.0454), abs=5e-4)


@pytest.mark.parametrize("depth", ["0", "-3", "deep", "nan", "10001"])
def test_a_depth_that_cannot_be_is_refused(pokerlab, depth):
    assert "depth = " in pokerlab.error("solve", "push-fold", "--depth", depth)
