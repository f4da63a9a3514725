"""The skill index from a sweep's champions."""

import numpy as np
import pytest

from pokerlab.abm import InputError
from pokerlab.abm.models.tournament.odds import bracket_odds
from pokerlab.scenarios import load, run, skill_index
from pokerlab.scenarios.measures.skill_index import index_of, measured_index
from pokerlab.scenarios.measures.statistics import proportion, weighted_rates

EVERY_COUNT = [f"{count}/4" for count in range(5)]
SMALL = {"players": 4, "stack": 100, "tournaments": 10, "seed": 1}


@pytest.mark.parametrize("successes", [0, 30, 1000])
def test_the_interval_of_one_weighted_rate_is_wilsons(successes):
    found = weighted_rates(*np.array([[1.0], [successes], [1000]]))
    assert found == pytest.approx(proportion(successes, 1000), rel=1e-3)


@pytest.mark.parametrize("counts", [range(17), [1, 4, 8], [8, 16]])
def test_endless_tournaments_leave_only_the_grid_error(counts):
    odds = bracket_odds(0.7, 16, list(counts))[0]
    index, error = measured_index(16, counts, odds * 10**12, [10**12] * len(counts))
    assert index.low <= index_of(0.7, 16) <= index.high
    assert index.high - index.low == pytest.approx(2 * error, abs=1e-5)
    assert (error == 0) == (len(counts) == 17)


@pytest.mark.parametrize(
    ("players", "counts", "runs", "goes_on"),
    [(16, range(17), 1, 0.6), (16, range(17), 5, 0.74), (256, range(2, 256, 5), 3, 0.55)],
)
def test_the_interval_covers_the_exact_index_even_with_few_tournaments(
    players, counts, runs, goes_on
):
    odds, exact = bracket_odds(goes_on, players, list(counts))[0], index_of(goes_on, players)
    samples = np.random.default_rng(1).binomial(runs, odds, (300, len(odds)))
    found = [measured_index(players, counts, each, [runs] * len(odds))[0] for each in samples]
    covered = np.mean([each.low <= exact <= each.high for each in found])
    assert covered >= 0.95 - 2 * (0.95 * 0.05 / 300) ** 0.5  # two standard errors
    assert np.mean([each.high - each.low for each in found]) < 8 * np.std([e.value for e in found])


@pytest.mark.slow
def test_the_measured_index_is_the_exact_one_in_whatever_order_the_field_is_written():
    values = SMALL | {"tournaments": 3000, "population": "random=rest, rational=0.5"}
    values["sweep"] = {"population.rational": [*EVERY_COUNT[::-1], 0.26], "tilt": [False, True]}
    table = run(values, workers=1).skill_indexes
    assert (
        table[["kind", "densities", "grid_error"]].to_numpy().tolist() == [["rational", 5, 0]] * 2
    )
    for row in table.itertuples():
        exact = skill_index(players=4, stack=100, tilt=row.tilt, matches=50_000, seed=2, workers=1)
        assert row.skill_index_low < exact.value < row.skill_index_high < exact.value + 0.04


@pytest.mark.slow
def test_a_folder_with_traits_gives_a_table_and_a_figure(pokerlab):
    sweep = {"population.rational": EVERY_COUNT, "tilt_threshold": [0.5, "uniform(0, 1)"]}
    results = run(SMALL | {"tilt": True, "sweep": sweep}, out="out", workers=1)
    table = load("out").skill_indexes
    assert table["tilt_threshold"].tolist() == ["0.5", "uniform(0, 1)"]
    line, by_final_kind = results.plot("skill_index").axes[0].containers
    assert list(by_final_kind[0].get_ydata()) == table["skill_index_by_final_kind"].tolist()
    assert line[0].get_ydata().tolist() == table["skill_index"].tolist()
    curves = pokerlab.json("skill", "out")["curves"]
    assert [each["skill_index"] for each in curves] == table["skill_index"].tolist()
    assert f"{table['skill_index'][1]:.3f} [" in pokerlab.text("skill", "out", "--figure", "a.svg")
    assert "Give it alone" in pokerlab.error("skill", "out", "random")
    assert "`--out FOLDER`" in pokerlab.error("skill", "temper.toml")
    assert "not for a folder" in pokerlab.error("skill", "out", "--players", 8)
    varied = pokerlab("skill", "rational:choice(1, 4)", "random", "--players=8", "--matches=50")
    assert "50 matches and 50 tournaments" in varied.stdout


def test_a_curve_that_was_not_played_yet_has_no_index():
    assert measured_index(4, [], [], [])[0].interval == (-1, 1)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"sweep.stack": [50, 100]}, "to vary one share"),
        ({"sweep.population.rational": [0.5, 0.51]}, "several densities on each curve"),
        (
            {"population.always_call": 0.25, "sweep.population.rational": [0.25, 0.5]},
            "two kinds, but has 3",
        ),
    ],
)
def test_a_sweep_that_is_no_curve_of_two_kinds_is_refused(values, message):
    with pytest.raises(InputError, match=message):
        _ = run(SMALL | values, workers=1).skill_indexes
