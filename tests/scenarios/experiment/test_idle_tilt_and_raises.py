"""A tilt that can do nothing is refused, and several streets have no limit on raises. What was
stored before either held still plays as it did."""

import json

import pytest

from pokerlab.abm import InputError, Season, Tournament
from pokerlab.abm.engine import MatchSetup
from pokerlab.abm.holdem.game import Holdem
from pokerlab.dashboards.state.address import Address, read_address, write_address
from pokerlab.dashboards.state.library import Library
from pokerlab.dashboards.state.scenario_draft import ScenarioDraft
from pokerlab.scenarios import duel, league, load, run
from pokerlab.scenarios.experiment.sweeps import Sweep

SMALL = {"players": 8, "stack": 200, "tournaments": 3, "seed": 1}
NO_RANDOM = {"population": {"rational": 0.5, "always_call": "rest"}, "tilt": True}


@pytest.mark.parametrize(
    "play",
    [
        lambda: duel("rational", "always_call", tilt=True),
        lambda: league(["rational", "always_call"], tilt=True),
        lambda: Tournament(**NO_RANDOM),
        lambda: Season(**NO_RANDOM),
        lambda: run(SMALL | NO_RANDOM),
        lambda: run(SMALL | NO_RANDOM | {"sweep": {"tilt": [False, True]}}),
    ],
)
def test_the_papers_tilt_is_refused_without_a_random_player(play):
    with pytest.raises(InputError, match=r"only against random.*\(rational, always_call\)"):
        play()


def test_a_tilt_is_refused_if_nobody_can_tilt():
    with pytest.raises(InputError, match="none of the players"):
        duel("rational", "random", tilt=True, tilt_into="rational")


def test_a_sweep_may_have_a_point_without_random_players():
    densities = run(SMALL | {"tilt": True, "sweep": {"population.rational": [0.5, 1]}}, workers=1)
    assert densities.points[1].champions == {"rational": 3, "random": 0}
    fields = [{"rational": 1}, {"rational": 0.5, "random": 0.5}]
    both = run(SMALL | {"tilt": True, "sweep": {"population": fields}}, workers=1)
    assert both.tournaments == 6
    assert both.reopen(0, 0).setup.tilt


def reopens_alike(results):
    for row in results.table.itertuples():
        model = results.reopen(row.point, row.tournament)
        model.run_model()
        assert (model.hands, model.champion_kind) == (row.hands, row.champion_kind)


def test_a_folder_with_an_idle_tilt_resumes_and_reopens(tmp_path, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(Sweep, "refuse_idle_tilt", lambda _: None)
        run(SMALL | NO_RANDOM, out=tmp_path, workers=1)
    assert run(SMALL | NO_RANDOM, {"tournaments": 4}, out=tmp_path, workers=1).tournaments == 4
    reopens_alike(load(tmp_path))


@pytest.mark.parametrize(
    ("settings", "limit"),
    [
        ({}, 1),
        ({"streets": 2}, None),
        ({"streets": 4, "max_raises": 1}, 1),
        ({"game": Holdem(), "streets": 4}, None),
        ({"game": Holdem(streets=4), "streets": 1}, 1),
        ({"game": Holdem(max_raises=1), "streets": 4}, 1),
    ],
)
def test_several_streets_have_no_limit_on_raises_unless_one_is_given(settings, limit):
    assert MatchSetup(**settings).game.max_raises == limit


def test_a_folder_keeps_the_limit_that_it_played_with(tmp_path):
    scenario = SMALL | {"sweep": {"streets": [1, 4]}}
    run(scenario | {"max_raises": 1}, out=tmp_path, workers=1)
    with pytest.raises(InputError, match="max_raises is 1 there"):
        run(scenario, out=tmp_path)
    # Release 1.2.0 played this limit though the scenario did not name it.
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    del manifest["scenario"]["max_raises"]
    (tmp_path / "manifest.json").write_text(json.dumps(manifest))

    resumed = run(scenario, {"tournaments": 5}, out=tmp_path, workers=1).table
    limited = run(scenario, {"tournaments": 5, "max_raises": 1}, workers=1).table
    assert resumed["hands"].tolist() == limited["hands"].tolist()
    reopens_alike(load(tmp_path))


def test_an_address_keeps_its_limit_and_its_idle_tilt():
    library = Library([])
    assert read_address("v=1&view=league&streets=4", library).values["max_raises"] == 1
    assert read_address("v=1&sweep.streets=[1,4]", library).values["max_raises"] == 1
    today = Address("league", {"streets": 4}, {})
    assert read_address(write_address(today, library), library) == today

    draft = ScenarioDraft(library, "skill")
    draft.open(NO_RANDOM | {"players": 8})
    assert (draft.roster.counts, draft.roster.setup.tilt) == ([4, 4, 0], True)
    assert "changes nobody" in draft.notice
