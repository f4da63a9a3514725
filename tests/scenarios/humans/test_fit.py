import math
import tomllib

import numpy as np
import pandas as pd
import pytest

from pokerlab.abm import InputError
from pokerlab.scenarios import cash, fit_field, read_hands, run
from pokerlab.scenarios.humans.styles import true_styles

HANDS = 4000
STYLES = {
    "very_tight": (0.14, 0.11, 0.55),
    "tight": (0.25, 0.15, 0.48),
    "very_loose": (0.5, 0.1, 0.38),
}


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    """Four seats, where all play far more hands than their `vpip`, and often tilt."""
    agents = {
        f"secret_{name}": dict(zip(("vpip", "pfr", "aggression"), style, strict=True))
        | {"use": "human", "tilt_vpip": 0.15}
        for name, style in STYLES.items()
    }
    file = tmp_path_factory.mktemp("fit") / "hands.phhs"
    game = {"tilt": "big_loss:loss=5", "rake": 0.04, "rake_cap": 2, "stack": 8000, "agents": agents}
    cash(*agents, "secret_very_tight", hands=HANDS, duplicate=False, phh=file, seed=1, **game)
    return file


@pytest.fixture(scope="module")
def rows(file):
    return read_hands(file).rows


@pytest.fixture(scope="module")
def field(rows):
    return fit_field(rows, loss=5)


def test_simulated_hands_give_back_the_styles_that_made_them(field):
    """Within 3 standard errors. Half of the hands are calm, and a tenth has a later move."""
    assert {name: round(style.share, 2) for name, style in field.styles.items()} == {
        "very_tight": 0.5,
        "tight": 0.25,
        "very_loose": 0.25,
    }
    for name, (_, *spreads) in field.styles.items():
        for true, (mean, sd), share in zip(STYLES[name], spreads, (0.5, 0.5, 0.1), strict=True):
            error = math.sqrt(true * (1 - true) / (share * HANDS))
            assert mean == pytest.approx(true, abs=3 * error)
            assert sd < 2 * error


def test_they_give_back_the_tilt_the_table_and_the_rake(field):
    assert 0.1 < field.tilt_vpip.low < 0.15 < field.tilt_vpip.high < 0.2
    assert (field.seats, field.stack, field.rake_cap) == (4, 80, 2)
    assert field.rake == pytest.approx(0.04, abs=0.001)  # The rake is rounded down to a chip.
    assert field.scenario["tilt"] == "big_loss:loss=5"


def tossed(vpips, hands):
    """The rows of players at six seats who enter by the toss of a coin."""
    players, rng = np.repeat(np.arange(len(vpips)), hands), np.random.default_rng(1)
    entered = rng.random(len(players)) < vpips[players]
    columns = {"player": players, "seats": 6, "decided": True, "vpip": entered}
    rows = pd.DataFrame(columns | {"pfr": entered & (rng.random(len(players)) < 0.6)})
    return rows.assign(raises=0, calls=0, folds=0)


def mean_and_sd(rows):
    styles = true_styles(rows, rows["player"].value_counts()).values()
    shares, means, sds = np.transpose([(style.share, *style.vpip) for style in styles])
    return shares @ means, math.sqrt(shares @ (sds**2 + means**2) - (shares @ means) ** 2)


@pytest.mark.parametrize("sd", [0, 0.08])
def test_the_spread_has_the_luck_taken_out(sd):
    rows = tossed(np.random.default_rng(2).normal(0.3, sd, 1500), 40)
    assert rows.groupby("player")["vpip"].mean().std() > sd + 0.02
    assert mean_and_sd(rows)[1] == pytest.approx(sd, abs=0.01 if sd else 0.025)


def test_a_few_busy_players_hold_as_many_seats_as_many_casual_ones():
    rows = tossed(np.repeat([0.15, 0.45], [10, 1000]), np.repeat([1000, 10], [10, 1000]))
    assert mean_and_sd(rows) == pytest.approx((0.3, 0.15), abs=0.015)


def test_the_command_writes_the_same_fit_without_a_name(pokerlab, file, field, tmp_path):
    assert "pokerlab run a.toml" in pokerlab.text("hands", file, "--loss", 5, "--fit", "a.toml")
    text = (tmp_path / "a.toml").read_text("utf-8")
    assert tomllib.loads(text) == field.scenario
    assert "secret" not in text


def test_a_fit_replaces_only_an_earlier_fit(pokerlab, file, field, write, tmp_path):
    mine = write("mine.toml", "players = 8")
    assert "left untouched" in pokerlab.error("hands", file, "--fit", mine)
    with pytest.raises(InputError, match="left untouched"):
        field.save(mine)
    assert mine.read_text() == "players = 8"
    field.save(tmp_path / "fit.toml")
    field.save(tmp_path / "fit.toml")


def test_a_few_hands_are_refused_and_some_more_show_no_tilt(rows):
    with pytest.raises(InputError, match=r"needs 100 hands .* there are 99"):
        fit_field(rows[rows["hand"] < 99])
    scenario = fit_field(rows[rows["hand"] < 100], loss=70).scenario
    assert scenario["tilt"] is False
    assert {agent["tilt_vpip"] for agent in scenario["agents"].values()} == {0}


def test_a_fit_runs_as_a_cash_game(field):
    small = {"players": 8, "steps": 2, "hands_per_step": 10, "tournaments": 1}
    assert run(field.scenario, small, seed=1).table["hands"].tolist() == [40]
