"""The built-in scenario `online`, as a researcher varies it."""

import pytest

from pokerlab.abm import InputError
from pokerlab.scenarios import Scenario, run

SMALL = {"players": 16, "steps": 1, "hands_per_step": 20, "tournaments": 2}


def test_the_same_field_plays_a_tournament_without_the_rake(caplog):
    with caplog.at_level("INFO", "pokerlab"):
        results = run("online", {"model": "multi_table", "players": 16, "tournaments": 2}, seed=1)
    assert set(results.points[0].champions) == {"very_tight", "tight", "loose", "very_loose"}
    assert "has no rake or rake_cap" in caplog.text
    with pytest.raises(InputError, match="Leave rake out"):
        run("online", {"model": "multi_table", "rake": 0.1})


def test_a_parameter_of_big_loss_can_be_set_and_swept():
    scenario = Scenario.load("online").with_values({"tilt.loss": 5, "sweep.tilt.hands": [1, 50]})
    rules = [point.settings["tilt"] for point in scenario.points]
    assert rules == ["big_loss:loss=5,hands=1", "big_loss:loss=5,hands=50"]


def test_a_sweep_of_one_kinds_parameter_shows_what_that_kind_wins(pokerlab):
    values = SMALL | {"sweep.agents.loose.tilt_vpip": [0, 0.5]}
    results = run("online", values, seed=1, workers=1)
    assert results.plot().axes[0].get_ylabel() == "Big blinds per 100 hands for loose"
    sets = [f"--set={name}={value}" for name, value in values.items()]
    text = " ".join(pokerlab.text("run", "online", *sets, "--seed", 1, "--workers", 1).split())
    assert "agents.loose.tilt_vpip very_tight tight loose very_loose" in text
    assert f"{results.points[1].mean('loose_adjusted_bb_per_100'):z,.1f}" in text


def test_the_same_field_plays_a_knockout():
    results = run("online", {"model": "tournament", "players": 16, "tournaments": 2}, seed=1)
    assert sum(results.points[0].champions.values()) == 2
    assert "seats" not in results.scenario.values
