import math

import numpy as np
import pandas as pd
import pytest

from pokerlab.abm import InputError, holdem
from pokerlab.scenarios.hands import (
    card_sense,
    field_figures,
    measure_tilt,
    player_figures,
    skill_in_winnings,
    tilt,
    winnings,
)


def assert_covers(estimates, truth, most=1.0):
    """The share of the intervals that hold the truth is 95%, less three standard errors."""
    _, low, high = np.transpose(estimates)
    least = 0.95 - 3 * math.sqrt(0.95 * 0.05 / len(low))
    assert least <= np.mean((low <= truth) & (truth <= high)) <= most


def assert_unbiased(estimates, truth):
    values = np.array(estimates)[:, 0]
    assert abs(values.mean() - truth) < 3 * values.std() / math.sqrt(len(values))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("hands", "planted", "quits"), [([60] * 150, 0, 0.3), ([60] * 150, 5, 0.3), ([4000], 5, 0)]
)
def test_a_planted_tilt_is_found_without_bias_and_none_after_wins(
    simulate, monkeypatch, hands, planted, quits
):
    monkeypatch.setattr(tilt, "_MOST_SHUFFLES", 3)
    rng = np.random.default_rng(1)
    found = [
        measure_tilt(simulate(rng, hands, tilt=planted / 100, quits=quits), seed=seed)
        for seed in range(60)
    ]
    for estimates, truth in (
        ([each.after_loss.change for each in found], planted),
        (
            [each.after_win.change for each in found],
            0,
        ),
    ):
        assert_unbiased(estimates, truth)
        assert_covers(estimates, truth)
    assert_covers([one for each in found for one in each.after_loss.by_hand], planted, most=0.99)


def test_without_the_shuffle_big_pots_would_look_like_tighter_play(simulate, monkeypatch):
    rows = simulate(np.random.default_rng(1), [60] * 6000, quits=0.2)
    found = measure_tilt(rows).after_loss
    assert found.change.low < 0 < found.change.high
    # The sixth and twelfth hand are in the position of the loss, and have most of the bias.
    assert all(abs(each.value) < 1.5 * (each.high - each.value) for each in found.by_hand)
    # A sitting also ends with the last of its 60 hands.
    assert found.leaves.value == pytest.approx(0.2 + 0.8 / 60, abs=0.015)
    monkeypatch.setattr(tilt, "_biases", lambda *_: (dict.fromkeys([-1, 1], np.zeros(13)), 1))
    assert measure_tilt(rows).after_loss.change.high < 0


@pytest.mark.parametrize(("hands", "planted"), [(150, 0), (20, 0), (20, 5)])
def test_a_loose_sitting_does_not_pass_for_tilt_however_short(
    simulate, monkeypatch, hands, planted
):
    # Each player comes back to its table for 20 sittings, and is looser in some than in others.
    monkeypatch.setattr(tilt, "_MOST_SHUFFLES", 3)
    rows = simulate(np.random.default_rng(1), [hands] * (400_000 // hands), tilt=planted / 100)
    sitting = rows["player"].cat.codes.to_numpy(int)
    rows = rows.assign(player=sitting // 20, table=0, time=sitting.astype("datetime64[h]"))
    change = measure_tilt(rows).after_loss.change
    assert abs(change.value - planted) < 1.5 * (change.high - change.value) < 1.6  # three errors


def test_a_pause_of_15_minutes_or_another_table_ends_a_sitting(simulate):
    rows = simulate(np.random.default_rng(1), [400]).assign(won=0.0)
    rows.loc[[50, 150, 250, 350], "won"] = -20
    minutes = np.ones(400, int)
    minutes[[51, 151]] = 15, 14
    rows["time"] = np.datetime64("2020-01-01T00:00") + minutes.cumsum()
    rows["table"] = np.where(rows.index <= 250, "first", "second")
    found = measure_tilt(rows).after_loss
    assert (found.pots, found.leaves.value) == (4, 0.5)
    assert math.isnan(found.change.value)


def test_in_an_own_export_opponents_do_not_leave_when_the_owner_does(simulate):
    rows = simulate(np.random.default_rng(1), [30, 30]).assign(won=0.0, table="one")
    rows["hand"] %= 30
    rows.loc[59, "won"] = -50
    assert measure_tilt(rows).after_loss.leaves.value == 1
    rows.loc[:29, "starting_hand"] = 0
    assert math.isnan(measure_tilt(rows).after_loss.leaves.value)
    assert math.isnan(measure_tilt(rows, player="p1").after_loss.leaves.value)


def test_in_a_pool_only_the_owner_is_followed_from_hand_to_hand(simulate):
    rows = simulate(np.random.default_rng(1), [30, 30]).assign(won=-50.0, table="one")
    rows["hand"] %= 30
    rows.loc[:29, "starting_hand"] = 0
    assert measure_tilt(rows).after_loss.pots == 60
    rows["player"] = ["owner"] * 30 + list("abc") * 10
    assert measure_tilt(rows).after_loss.pots == 30


@pytest.mark.parametrize("hands", [25, 100, 1000])
def test_the_interval_of_a_win_rate_covers_it_despite_rare_big_pots(simulate, hands):
    rows = simulate(np.random.default_rng(1), [hands] * 600, rates=10)
    table = player_figures(rows)
    assert_covers(table[["bb_per_100", "low", "high"]].to_numpy(), 10, 0.98 if hands > 100 else 1)
    # It is no wider than it would be if everyone's variance were known.
    known = 100 * 1.96 * rows["won"].std() / math.sqrt(hands)
    assert (table["high"] - table["bb_per_100"]).median() < 1.05 * known


def test_the_spread_is_covered_among_few_players_of_whom_some_are_far_worse():
    rng, found = np.random.default_rng(1), []
    for _ in range(100):
        rates = -2.0 * (rng.random(20) < 0.1) + rng.normal(0, 0.1, 20)
        players = np.repeat(np.arange(20), rng.integers(100, 1000, 20))
        results = rates[players] + 5 * rng.standard_t(3, len(players))
        spread = winnings._spread(results - results.mean(), players)
        found.append(np.divide(spread, rates.std(ddof=1)))
    assert_covers(found, 1)


@pytest.mark.slow
@pytest.mark.parametrize("spread", [0, 60])
def test_the_spread_of_true_win_rates_has_the_luck_taken_out(simulate, spread):
    rng, found = np.random.default_rng(1), []
    for _ in range(80):
        rates = rng.normal(-5, spread, 80)
        found.append(skill_in_winnings(simulate(rng, rng.integers(20, 600, 80), rates, quits=0.03)))
    assert_covers([each.spread for each in found], spread)
    # Three in ten hands are played, and a tenth of those for 10 e^u, with u up to 2.7.
    variance = 0.3 * (0.9 * 4 + 0.1 * 100 * (math.exp(5.4) - 1) / 5.4)
    if spread:
        assert_covers([each.hands_needed for each in found], variance / (spread / 100) ** 2)
        assert np.mean([each.shows_skill for each in found]) > 0.7
        assert np.mean([each.persistence.value for each in found]) > 0.15
    else:
        assert_covers([each.persistence for each in found], 0)
        assert_unbiased([each.persistence for each in found], 0)


def test_card_sense_is_a_half_for_random_play_and_1_for_a_threshold():
    rng = np.random.default_rng(1)

    def sense(goes_on):
        hands = rng.integers(169, size=300)
        played = goes_on(holdem.EQUITY_VS_RANDOM[hands])
        return card_sense(pd.DataFrame({"starting_hand": hands, "priced": True, "went_on": played}))

    assert sense(lambda equity: equity > 0.55) == pytest.approx((1, 1, 1))
    assert_covers([sense(lambda _: rng.random(300) < 0.3) for _ in range(300)], 0.5, most=0.99)
    assert math.isnan(sense(lambda equity: equity > 0).value)


def test_money_and_chips_are_not_added_up(simulate):
    rows = simulate(np.random.default_rng(1), [2]).assign(unit=["money", "tournament"])
    for measure in (field_figures, player_figures, measure_tilt, skill_in_winnings):
        with pytest.raises(InputError, match="money and tournament"):
            measure(rows)
