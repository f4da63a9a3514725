"""The forms and their addresses, without a browser."""

import shlex
import shutil
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest

from pokerlab.abm import Tournament
from pokerlab.abm.models.evolution.setup import EvolutionSetup
from pokerlab.abm.models.tournament.setup import TournamentSetup
from pokerlab.abm.values.errors import InputError
from pokerlab.dashboards.state.address import Address, read_address, write_address
from pokerlab.dashboards.state.curves import Curves, predicted_indexes
from pokerlab.dashboards.state.experiment import Experiment
from pokerlab.dashboards.state.league_draft import LeagueDraft
from pokerlab.dashboards.state.library import Library
from pokerlab.dashboards.state.scenario_draft import EDITED, ScenarioDraft
from pokerlab.dashboards.state.strategies import PairDraft
from pokerlab.dashboards.state.sweep_draft import SweepDraft
from pokerlab.dashboards.views.simplest_cards import cards_in_words
from pokerlab.scenarios import run
from pokerlab.scenarios.contests.leagues import league

EXAMPLES = Path(__file__).parents[2] / "examples"
DRAFTS = {
    "tournament": lambda library: ScenarioDraft(library, "tilt"),
    "sweep": lambda library: SweepDraft(library, "tilt"),
    "league": LeagueDraft,
    "pair": PairDraft,
    "evolution": lambda library: ScenarioDraft(library, "imitation"),
    "season": lambda library: ScenarioDraft(library, "spread"),
    "cash": lambda library: ScenarioDraft(library, "cash"),
}
OWN_CODE = """
from pokerlab.abm import holdem, tilt_rule

@holdem.strategy
def mine(spot, rng, rate=0.1, size=1):
    return holdem.CALL

@tilt_rule
def sulk(mood, rng, depth=2, length=3):
    return False
"""


@pytest.fixture(scope="module")
def library():
    return Library(EXAMPLES / name for name in ("bluffer.py", "losing_streak.py", "bluffing.toml"))


def edited(draft, edits):
    for key, text in edits.items():
        assert draft.edit(key, text), (key, draft.refused)
    return draft


def retyped(draft, key):
    """Has a control read its own text, which `edit` would not trouble to."""
    draft.change(partial(draft.controls[key].change, text=draft.controls[key].text))


def through_an_address(draft, library):
    query = write_address(Address("view", draft.values, {"round": 2}), library)
    assert ".py" not in query
    assert str(EXAMPLES.name) not in query
    _, values, place = read_address(query, library)
    assert place == {"round": 2}
    return draft.completed(values)


def test_every_parameter_has_a_control(library):
    keys = set(ScenarioDraft(library, "skill").controls)
    assert set(TournamentSetup.model_fields) - keys == {"agents", "population"}
    assert {"max_raises", "small_blind", "agents.rational.limp", "agents.random.raise_cap"} <= keys
    assert set(EvolutionSetup.model_fields) <= set(DRAFTS["evolution"](library).controls)


@pytest.mark.slow
@pytest.mark.parametrize("name", DRAFTS)
def test_each_control_takes_back_its_own_text_and_none_loads_a_file(library, name, write):
    file = write("typed.py", "open(__file__ + '.ran', 'w').close()").as_posix()
    draft = DRAFTS[name](library)
    # The game comes last, since it replaces the kinds.
    for key, control in sorted(draft.controls.items(), key=lambda item: item[0] == "game"):
        draft.change(partial(control.change, text=control.text))
        for text in (f"{file}:x", f"{file}:x=1", f'"{file[:-1]}\\u0079:x"'):
            assert not draft.edit(key, text)
    assert through_an_address(draft, library) == draft.values
    assert not Path(f"{file}.ran").exists()


@pytest.mark.slow
def test_every_scenario_in_a_picker_can_be_chosen_and_survives_its_address(library):
    for name in ("tournament", "sweep", "evolution", "season", "cash"):
        draft = DRAFTS[name](library)
        for scenario in draft.controls["scenario"].choices:
            values = edited(draft, {"scenario": scenario}).values
            assert draft.controls["scenario"].text != EDITED
            assert list(through_an_address(draft, library).items()) == list(values.items())


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("tilt=examples/losing_streak.py:losing_streak", "takes no files"),
        ('tilt="a.p\\u0079:b"', "takes no files"),
        ("population.a%2Epy:b=1", "takes no files"),
        ("reporters.a=@nobody", "should be a function"),
        ("tilt=elsewhere@losing_streak", "has to stand by itself"),
        ("v=3", "has format 3"),
        ("players=4&players=8", "twice"),
        ("population=3&population.random=1", "twice"),
        ("stak=3", "Did you mean 'stack'"),
        ("stack=10.000", "should be a whole number"),
        ("stack=null", "should be a whole number"),
        ("tournaments=3", "Unknown key"),
        ("model=evolution", "plays the model tournament"),
        ("scenario=tlit", "Did you mean 'tilt'"),
        ("players=1000000", "at most 65,536"),
        ("seed=" + "1" * 40_000, "longer than"),
    ],
)
def test_a_bad_address_is_refused_with_its_cause(library, query, message):
    with pytest.raises(InputError, match=message):
        DRAFTS["tournament"](library).open(read_address(query, library).values)


def test_a_refused_text_is_never_applied_later(library):
    draft = ScenarioDraft(library, "simplest")
    assert not draft.edit("agents.cutoff:2.card", "7")
    edited(draft, {"cards": "9"})
    assert (draft.controls["agents.cutoff:2.card"].value, draft.refused) == (2, {})


def test_any_share_can_be_edited_and_another_kind_is_then_the_rest(library):
    draft = edited(ScenarioDraft(library, "skill"), {"population.random": "0.75"})
    assert edited(draft, {"population.rational": "0.5"}).roster.counts == [2048, 2048]
    edited(draft, {"population.rational": "rest"})
    assert draft.values["population"] == {"rational": "rest", "random": 0.5}
    assert not draft.edit("population.random", "1.5")


def test_own_levels_and_the_scenario_that_was_edited_can_be_picked_again(library):
    draft = edited(ScenarioDraft(library, "skill"), {"levels": "5, 7", "blinds": "rising"})
    assert edited(draft, {"blinds": "my levels"}).roster.setup.blinds == (5, 7)
    assert draft.controls["scenario"].text == EDITED
    assert edited(draft, {"scenario": "skill"}).roster.setup.blinds[0] == 10


def test_in_a_match_of_simplest_poker_the_levels_are_the_antes(library):
    controls = ScenarioDraft(library, "simplest").controls
    assert "ante" not in controls
    assert controls["blinds"].label == "Antes"
    assert controls["bet"].group == "simplest, with stakes in antes"


@pytest.mark.slow
def test_a_users_agent_and_rule_with_edited_parameters_survive_the_download(library, write):
    edits = {"players": "32", "add": "bluffer", "agents.bluffer.rate": "0.5"}
    edits |= {"tilt": "losing_streak", "tilt.losses": "2"}
    draft = edited(ScenarioDraft(library, "skill"), edits)
    assert through_an_address(draft, library) == draft.values
    mix = {"rational": 0.25, "random": "rest", f"{EXAMPLES / 'bluffer.py'}:bluffer:rate=0.5": 0.1}
    rule = f"{EXAMPLES / 'losing_streak.py'}:losing_streak:losses=2"
    model = Tournament(players=32, population=mix, tilt=rule, rng=1)
    model.run_model()
    row = run(write("saved.toml", draft.scenario().to_toml())).table.iloc[0]
    assert (row.hands, row.transitions) == (model.hands, model.transitions)


def test_a_kind_that_is_named_by_its_argument_is_renamed_when_that_changes(library):
    draft = edited(ScenarioDraft(library, "simplest"), {"agents.cutoff:2.card": "3"})
    assert draft.roster.labels[1] == "cutoff"
    assert draft.roster.kinds[1].numbers == [0, 0, 1]


def test_a_renamed_parameter_is_dropped_and_a_removed_agent_leaves_nothing(write):
    file = write("own.py", OWN_CODE)
    edits = {"add": "mine", "agents.mine.rate": "0.1, 0.5", "agents.mine.size": "2"}
    edits |= {"tilt": "sulk", "tilt.depth": "5", "tilt.length": "6"}
    draft = edited(SweepDraft(Library([file]), "skill"), edits)
    file.write_text(OWN_CODE.replace("rate=", "often=").replace("depth", "deep"))
    edited(draft, {"players": "8"})
    assert "mine's rate or sulk's depth" in draft.notice
    assert draft.roster.kinds[2].parameters == {"often": 0.1, "size": 2}
    assert draft.roster.rule.parameters == {"deep": 2, "length": 6}

    edited(draft, {"tilt": "on", "tilt_into": "mine", "agents.mine.often": "0, 1"})
    file.write_text("def broken(:")
    assert draft.press("population.mine")
    assert "mine" not in str(draft.values)


def test_a_tilt_rules_parameter_can_be_varied_until_it_is_renamed(write):
    library = Library([file := write("own.py", OWN_CODE)])
    edits = {"tilt": "sulk", "tilt.length": "6", "tilt.depth": "1, 5"}
    draft = edited(SweepDraft(library, "skill"), edits)
    assert through_an_address(draft, library) == draft.values
    rules = {point.settings["tilt"].rpartition(":")[2] for point in draft.scenario().points}
    assert rules == {"length=6,depth=1", "length=6,depth=5"}
    assert not draft.edit("tilt", "on")
    assert "tilt.depth is a parameter of a tilt rule of your own" in draft.refused["tilt"]
    file.write_text(OWN_CODE.replace("depth", "deep"))
    assert "the tilt rule's depth" in edited(draft, {"players": "8"}).notice


def test_any_key_can_be_varied_by_picking_it_or_by_typing_a_list(library):
    draft = SweepDraft(library, "simplest")
    assert draft.press("sweep.population.nash")
    edited(draft, {"hands_per_level": "1, 5, 20", "vary": "cutoff:2: card"})
    edited(draft, {"sweep.agents.cutoff.card": "1, 3"})
    assert draft.scenario().sweep == {"hands_per_level": [1, 5, 20], "agents.cutoff.card": [1, 3]}
    assert not {"hands_per_level", "agents.cutoff.card"} & set(draft.controls)


@pytest.mark.slow
@pytest.mark.parametrize("scenario", ["skill", "imitation", "cash"])
def test_every_key_that_is_offered_can_be_varied(library, scenario):
    draft = edited(SweepDraft(library, "skill"), {"scenario": scenario})
    for key in draft.scenario().sweep:
        draft.press(f"sweep.{key}")
    start = draft.values
    for name in list(draft.controls["vary"].choices)[1:]:
        draft.replace(start)
        (key,) = edited(draft, {"vary": name}).scenario().sweep
        retyped(draft, f"sweep.{key}")


def test_a_list_of_words_lists_and_names_with_commas_is_read_as_it_is_written(library):
    draft = edited(SweepDraft(library, "simplest"), {"vary": "Antes"})
    edited(draft, {"sweep.blinds": 'rising, [50, 100], "5,7"'})
    retyped(draft, "sweep.blinds")
    assert draft.scenario().sweep["blinds"] == ["rising", [50, 100], "5,7"]


def test_a_distribution_is_one_value_and_leaves_no_predicted_index(library):
    edits = {"tilt": "losing_streak", "tilt.calm": "uniform(0, 1)", "tilt.losses": "choice(2, 3)"}
    draft = edited(
        SweepDraft(library, "skill"), edits | {"agents.rational.raise_size": "uniform(1, 4), 1"}
    )
    assert through_an_address(draft, library) == draft.values
    assert set(draft.roster.rule.traits) == {"calm", "losses"}
    assert draft.scenario().sweep["agents.rational.raise_size"] == ["uniform(1, 4)", 1]
    results = Experiment.of(draft.scenario()).results
    assert predicted_indexes(results, SimpleNamespace(show=len)) == [None, None]
    assert not PairDraft(library).edit("agents.A.card", "choice(1, 2)")


def test_a_curve_with_traits_gets_the_index_that_its_tournaments_measure():
    values = {
        "players": 4,
        "stack": 100,
        "tournaments": 5,
        "sweep.population.rational": [0.25, 0.5],
    }
    results = run(values | {"tilt": True, "tilt_threshold": "beta(2, 2)"}, seed=1, workers=1)
    curves = Curves(results)
    table = curves.table([curves.measured_index(each) for each in curves.curves])
    assert table["is_predicted"].tolist() == [False]
    assert table["skill_index_low"].tolist() == results.skill_indexes["skill_index_low"].tolist()


@pytest.mark.slow
def test_a_trained_agent_is_offered_and_goes_by_name_in_the_address(tmp_path):
    folder = shutil.copytree(Path(__file__).parents[1] / "release/trained_1", tmp_path / "own")
    file = (folder / "veteran.npz").rename(folder / "drilled.npz")
    library = Library([file])
    draft = edited(ScenarioDraft(library, "skill"), {"add": "drilled"})
    assert through_an_address(draft, library) == draft.values
    assert not draft.edit("tilt_kinds", str(file))
    file.write_bytes(b"")
    assert draft.code.edited() == ["drilled.npz"]
    assert draft.press("population.drilled")


def test_a_list_with_an_unclear_comma_is_refused(library):
    draft = SweepDraft(library, "skill")
    assert not draft.edit("stack", "500, 10,000")
    assert "may be one number or several" in draft.refused["stack"]


def test_listed_points_are_kept_and_are_drawn_as_no_curve(write):
    text = "[[points]]\nstack = 50\nplayers = 4\n[[points]]\nstack = 90\ntilt = true\n"
    library = Library([write("listed.toml", text)])
    draft = edited(SweepDraft(library, "skill"), {"scenario": "listed.toml"})
    assert not {"stack", "players", "tilt"} & set(draft.controls)
    assert through_an_address(draft, library) == draft.values
    curves = Curves(Experiment.of(draft.scenario()).results, "stack")
    assert (curves.is_scatter, [curve.xs for curve in curves.curves]) == (True, [[50, 90]])
    assert draft.press("points")
    assert len(draft.scenario().points) == 1


def curves_of(library, edits):
    draft = edited(SweepDraft(library, "skill"), {"players": "16"} | edits)
    return Curves(Experiment.of(draft.scenario()).results)


def test_fractions_are_numbers_and_a_density_without_a_player_is_left_out(library):
    curves = curves_of(library, {"sweep.population.rational": "1/2, 0, 1/100, 1/4"})
    assert curves.by_density
    assert (curves.curves[0].xs, curves.empty) == ([0, 0.25, 0.5], [2])


def test_an_axis_of_words_has_its_names(library):
    results = curves_of(library, {"vary": "Blinds"}).results
    assert Curves(results, "blinds").categories == ["rising", "constant"]


def test_a_folders_code_is_neither_run_by_looking_nor_named_by_an_address(write, tmp_path):
    file = write("own.py", OWN_CODE)
    mix = {f"{file}:mine": 0.5, "random": "rest"}
    run({"players": 2, "tournaments": 1, "population": mix}, out=tmp_path / "out", workers=1)
    (tmp_path / "out/files/1/own.py").write_text("raise SystemExit")
    library = Library([tmp_path / "out"])
    assert Experiment.in_folder(library.folders["out"]).is_finished
    assert read_address("tilt=@mine", library).values == {"tilt": "@mine"}


def test_a_league_keeps_its_order_and_its_command_plays_it_again(library, pokerlab):
    draft = edited(LeagueDraft(library), {"game": "simplest", "matches": "50", "stack": "40"})
    before = draft.values
    assert edited(draft, {"plays.bluff": "false"}).checked.labels == before["plays"][1:]
    assert edited(draft, {"plays.bluff": "true"}).values == before

    edited(draft, {"agents.bluff.probabilities": "0, 1/2, 1", "plays.bluff": "false"})
    edited(draft, {"cards": "5", "agents.set.cards": "2–4", "levels": "2, 3"})
    values = dict(draft.values)
    rates = league(values.pop("plays"), **values).win_rates
    printed = pokerlab.json(*shlex.split(draft.command())[1:])["win_rates"]
    assert printed == {a: {b: rate.value for b, rate in rates[a].items()} for a in rates}


@pytest.mark.parametrize("cards", [(), (2,), (1, 2, 3), (1, 4, 5, 6, 9)])
def test_a_betting_set_is_read_as_the_page_writes_it(library, cards):
    draft = edited(PairDraft(library), {"cards": "9"})
    for text in (cards_in_words(cards), f"{{{cards_in_words(cards)}}}".replace("–", "-")):
        assert edited(draft, {"agents.B.cards": text}).checked.kinds[1].parameters["cards"] == cards
