"""The questions that many seasons answer, held to the exact bracket and to the Mesa model."""

import math
from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

from pokerlab.abm import InputError, Season, champion_odds
from pokerlab.abm.models.season.odds import expected_return, finish_odds
from pokerlab.scenarios import duel, edge, load, run, takeover, tilt_cost

QUICK = {"stack": 500, "seed": 1, "workers": 1}


def by_brute_force(seats, win_rate):
    """The chance that this part sends on the first kind, and its losers of that kind by finish."""
    if len(seats) == 1:
        return seats[0], np.zeros(4)
    half = len(seats) // 2
    (x, left), (y, right) = (by_brute_force(s, win_rate) for s in (seats[:half], seats[half:]))
    wins = x * y + win_rate * (x + y - 2 * x * y)
    return wins, np.roll(left + right, 1) + np.array([0, x + y - wins, 0, 0])


@pytest.mark.parametrize(("players", "count"), [(2, 1), (5, 2), (7, 3), (8, 3)])
def test_the_odds_of_each_finish_are_those_of_every_seating(players, count):
    seatings = [np.isin(range(players), some) * 1 for some in combinations(range(players), count)]
    titles, losers = zip(*(by_brute_force(seats, 0.7) for seats in seatings), strict=True)
    expected = np.array([np.mean(titles), *np.mean(losers, axis=0)[1:]]) / count
    found = finish_odds(0.7, players, count)
    assert found == pytest.approx(expected[: len(found)])


def test_with_even_odds_a_player_loses_the_rake_and_a_sole_prize_goes_by_the_title():
    assert expected_return(0.5, 1000, 77, [0.5, 0.3, 0.2], 0.1) == pytest.approx(-0.1)
    title = champion_odds(0.8, 256, 0.25)
    assert expected_return(0.8, 256, 64, [1], 0) == pytest.approx(4 * title - 1)


@pytest.mark.slow
def test_a_mesa_season_earns_what_the_win_rate_and_the_exact_bracket_say():
    keys = {"players": 21, "rake": 0.1, "prizes": [0.3, 0.2, 0.2, 0.2, 0.05, 0.05]}
    season = Season(steps=400, bankroll=400, stack=500, rng=1, **keys)
    season.run_model()
    entries = season.datacollector.get_table_dataframe("entries")
    gains = entries[entries["kind"] == "rational"].groupby("step")["prize"].mean() - 1
    win_rate = duel("rational", "random", **QUICK).win_rate.value
    exact = expected_return(win_rate, 21, 5, keys["prizes"], 0.1)
    assert abs(gains.mean() - exact) < 4 * gains.sem() < exact / 2


@pytest.mark.slow
def test_an_edge_agrees_with_its_prediction_and_ends_at_its_break_even_rake():
    found = edge(players=21, steps=100, seasons=20, rake=0.1, **QUICK)
    assert found.predicted_return.low < found.mean_return.high
    assert found.mean_return.low < found.predicted_return.high
    assert found.return_at(0.1) == pytest.approx(found.mean_return)
    raked = edge(players=21, steps=100, seasons=20, rake=found.break_even_rake.value, **QUICK)
    assert raked.mean_return.value == pytest.approx(0, abs=1e-9)
    assert raked.tournaments.value == math.inf
    assert "over 100" in repr(raked)


@pytest.mark.slow
def test_heads_up_the_time_until_ahead_is_the_binomials():
    seasons = 120
    keys = {"players": 2, "population": "rational=0.5, random=0.5", "prizes": 1, "steps": 40}
    found = edge(seasons=seasons, seed=1, workers=1, **keys)
    win_rate, steps = (found.predicted_return.value + 1) / 2, np.arange(1, 41)
    exact = binom.sf(steps // 2, steps, win_rate)
    errors = np.sqrt(exact * (1 - exact) / seasons) + 1 / seasons
    assert (abs(found.ahead["share"] - exact) < 4 * errors).all()
    assert found.tournaments.low <= steps[exact < 0.95].max() + 1 <= found.tournaments.high


@pytest.mark.slow
def test_tilt_costs_rake_and_costs_more_if_it_lasts():
    keys = {"players": 32, "steps": 40, "seasons": 6, "seed": 1, "workers": 1}
    passing, lasting = tilt_cost(**keys), tilt_cost(tilt_lasts="season", **keys)
    assert passing.calm == lasting.calm
    assert passing.tilting.break_even_rake.high < passing.calm.break_even_rake.low
    assert lasting.tilting.break_even_rake.high < passing.tilting.break_even_rake.low
    assert passing.tilting.predicted_return is None
    assert len(passing.plot().axes[0].get_legend().get_texts()) == 2


@pytest.mark.slow
def test_good_play_takes_over_only_if_players_copy_the_winners():
    keys = {"players": 64, "steps": 40, "seasons": 4, "revision": 0.5, "seed": 1}
    found = takeover(workers=2, **keys)
    assert found.final_share.low > takeover(selection=0, workers=1, **keys).final_share.value
    assert found.final_share.value > 0.8
    assert np.array_equal(found.paths, takeover(workers=1, **keys).paths)
    assert found.shares["share"].iloc[[0, -1]].tolist() == [0.25, found.final_share.value]
    assert found.plot().axes[0].get_ylabel() == "Players who are rational"


@pytest.mark.parametrize(
    ("call", "keys", "message"),
    [
        (edge, {"revision": 0.1}, "use takeover"),
        (edge, {"kind": "equity"}, "Unknown kind of the population"),
        (edge, {"population": "rational=0, random=rest"}, "no rational player"),
        (edge, {"steps": "many"}, "steps"),
        (takeover, {"seasons": 1}, "seasons = 1"),
        (takeover, {"rak": 0.1}, "Did you mean 'rake'"),
        (tilt_cost, {"tilt": False}, "nothing to compare"),
    ],
)
def test_a_question_that_cannot_be_answered_is_refused(call, keys, message):
    with pytest.raises(InputError, match=message):
        call(**keys)


@pytest.mark.slow
def test_a_sweep_of_seasons_resumes_reopens_and_is_the_same_on_two_workers(tmp_path):
    values = {"model": "season", "players": 12, "steps": 6, "stack": 500, "revision": 0.5}
    values |= {"network": nx.grid_2d_graph(3, 4), "sweep": {"rake": [0, 0.5]}, "seed": 1}
    run(values, {"tournaments": 1}, out=tmp_path, workers=1)
    resumed = run(values, {"tournaments": 3}, out=tmp_path, workers=1)
    pd.testing.assert_frame_equal(resumed.table, run(values, {"tournaments": 3}, workers=2).table)
    assert resumed.plot().axes[0].get_ylabel() == "Mean of rational_return"

    season = load(tmp_path).reopen(point=1, tournament=2)
    season.run_model()
    last = season.datacollector.get_model_vars_dataframe().iloc[-1]
    last = last.drop(["champion_kind", "finished"])
    row = resumed.table.iloc[-1]
    assert row[last.index].tolist() == last.tolist()
    assert (3 * row["rational_return"] + 9 * row["random_return"]) / 12 == pytest.approx(-0.5)
    with pytest.raises(InputError, match="different experiment"):
        run(values | {"network": nx.cycle_graph(12)}, {"tournaments": 3}, out=tmp_path)
