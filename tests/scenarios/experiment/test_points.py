from pathlib import Path

import pandas as pd
import pytest

from pokerlab.abm import InputError
from pokerlab.scenarios import Scenario, load, run

LISTED = """
players = 8
tournaments = 5
seed = 1

[[points]]
stack = 200
population.rational = 0.5

[[points]]
Stack = 300
hands-per-level = 2
"""

FRAME = pd.DataFrame({"stack": [200, 300, 400], "population.rational": [0.5, 0.25, 0.75]})


def test_listed_points_are_played_as_listed_and_show_the_values_that_they_leave_out(
    pokerlab, write
):
    path = write("two.toml", LISTED)
    assert "at each of 2 points" in pokerlab.text("run", path, "--out", "out")
    results = load("out")
    keys = ["stack", "population.rational", "hands_per_level"]
    assert results.summary[keys].to_numpy().tolist() == [[200, 0.5, 10], [300, 0.25, 2]]
    model = results.reopen(1, 3)
    model.run_model()
    assert (model.setup.stack, model.hands) == (300, results.table["hands"][8])
    assert len(run(results.scenario, {"tournaments": 6}, out="out").table) == 12
    again = write("again.toml", results.scenario.to_toml())
    pd.testing.assert_frame_equal(run(again).table, run(path).table)


def test_a_data_frame_plays_as_the_grid_of_the_same_points_does():
    values = {"players": 8, "tournaments": 5, "seed": 1}
    listed = run(values, FRAME[["stack"]])
    pd.testing.assert_frame_equal(listed.table, run(values, {"sweep.stack": [200, 300, 400]}).table)


def test_points_are_crossed_with_a_sweep_and_drawn_without_lines():
    values = {"players": 8, "tournaments": 5, "points": FRAME, "sweep": {"tilt": [False, True]}}
    results = run(values, seed=1)
    assert results.summary["stack"].tolist() == [200, 200, 300, 300, 400, 400]
    marks = results.plot(x="stack").axes[0].containers
    assert [each.get_label() for each in marks] == ["tilt = False", "tilt = True"]
    assert {each[0].get_linestyle() for each in marks} == {"None"}


def test_setting_a_key_takes_it_from_the_points_and_points_take_it_from_the_sweep():
    scenario = Scenario({"sweep": {"stack": [1, 2]}}).with_values({"points": FRAME})
    assert [point.settings["stack"] for point in scenario.points] == [200, 300, 400]
    assert [p.settings["stack"] for p in scenario.with_values({"stack": 7}).points] == [7, 7, 7]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"points": []}, "should be tables of keys"),
        ({"points": {"stack": [1, 2]}}, "should be tables of keys"),
        ({"points": [{"seed": 1}]}, "seed cannot vary"),
        ({"points": [{"stak": 1}]}, "Did you mean 'stack'"),
        ({"points": FRAME.reindex([0, 5])}, "point 1 has no value for stack"),
        ({"points": FRAME, "sweep": {"stack": [1]}}, "both in"),
        ({"points": [{"stack": 1}] * 10_001}, "limit is 10,000"),
    ],
)
def test_bad_points_are_explained(values, message):
    with pytest.raises(InputError, match=message):
        run(values)


@pytest.mark.parametrize(
    "varied", [{"sweep.tilt": ["a.py:x", "a.py:y"]}, {"points": [{"tilt": "a.py:y"}]}]
)
def test_a_rules_parameter_is_not_lost_where_the_rule_varies(varied):
    values = {"tilt": "a.py:x", **varied}
    for given, changes in ((values, {"tilt.losses": 2}), (values | {"tilt.losses": 2}, {})):
        with pytest.raises(InputError, match="would be lost"):
            run(given, changes)


@pytest.mark.slow
def test_a_swept_tilt_rule_and_its_parameter_resume_from_the_folders_own_copy(tmp_path):
    rule = f"{Path(__file__).parents[3] / 'examples' / 'losing_streak.py'}:losing_streak:losses=9"
    sweep = {"tilt.losses": [1, 999], "tilt": [rule]}
    run(
        {"players": 4, "stack": 100, "tournaments": 2, "sweep": sweep},
        out=tmp_path,
        workers=1,
        seed=1,
    )
    table = run(load(tmp_path).scenario, {"tournaments": 3}, out=tmp_path, workers=1).table
    assert table["tilt"].tolist() == [rule] * 6
    assert (table.groupby("tilt.losses")["transitions"].sum() > 0).tolist() == [True, False]
