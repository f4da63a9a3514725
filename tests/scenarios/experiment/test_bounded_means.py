"""Student's interval of two runs is wide, but never reaches what a column cannot be."""

import math

import pytest

from pokerlab.scenarios import load, run

SHARE, COUNT = (0, 1), (0, math.inf)


@pytest.mark.parametrize(
    ("scenario", "values", "bounds"),
    [
        (
            "imitation",
            {"players": 10, "steps": 5},
            {"distance": SHARE, "bet_2": SHARE, "set:1,3_share": SHARE, "switches": (0, 10)},
        ),
        (
            {"model": "season", "players": 8, "stack": 100, "steps": 4, "tilt": True},
            {"bankroll": 2},
            {"alive": (0, 8), "gini": SHARE, "random_return": (-1, math.inf), "broke": COUNT},
        ),
        ("tilt", {"players": 64, "stack": 100}, {"transitions": COUNT}),
    ],
)
def test_the_interval_of_a_mean_is_students_cut_to_the_columns_bounds(scenario, values, bounds):
    results = run(scenario, values | {"tournaments": 2}, seed=1, workers=1)
    were_cut = []
    for name, (least, most) in bounds.items():
        first, second = results.table[name]
        mean, reach = (first + second) / 2, 12.7062047 * abs(first - second) / 2
        expected = mean, max(mean - reach, least), min(mean + reach, most)
        assert results.points[0].means[name] == pytest.approx(expected), name
        were_cut.append(mean - reach < least or mean + reach > most)
    assert any(were_cut)


def test_a_reporter_has_no_bounds_whatever_its_name(write, tmp_path):
    code = write("mine.py", "def debt(model):\n    return -model.hands\n")
    values = {"players": 4, "stack": 100, "tournaments": 2}
    run(values, {"reporters.debt_share": f"{code}:debt"}, seed=1, workers=1, out=tmp_path / "out")
    point = load(tmp_path / "out").points[0]
    assert point.mean("debt_share").value == -point.mean("hands").value < 0
