"""What keeps every view's work safe and its pictures true, without a browser."""

import json
import re
from types import SimpleNamespace

import numpy as np
import pytest

from pokerlab.abm import InputError, Season
from pokerlab.dashboards import app
from pokerlab.dashboards.state.address import Address, read_address, write_address
from pokerlab.dashboards.state.coach_draft import CoachDraft
from pokerlab.dashboards.state.differences import differences
from pokerlab.dashboards.state.jobs import message_for
from pokerlab.dashboards.state.league_draft import LeagueDraft
from pokerlab.dashboards.state.library import Library, UnloadedCodeError
from pokerlab.dashboards.state.paths import FILES_VARIABLE
from pokerlab.dashboards.state.playback import FINISH
from pokerlab.dashboards.state.ranges import values_in
from pokerlab.dashboards.state.scenario_draft import ScenarioDraft
from pokerlab.dashboards.state.season import MOST_PLACES, LiveSeason
from pokerlab.dashboards.state.session import Session
from pokerlab.dashboards.state.strategies import PairDraft
from pokerlab.dashboards.state.sweep_draft import SweepDraft
from pokerlab.dashboards.views import season_cards
from pokerlab.dashboards.views.coach import CoachView
from pokerlab.dashboards.widgets.charts import Axis, Chart, smoothed
from pokerlab.scenarios import run


@pytest.fixture(scope="module")
def library():
    return Library()


@pytest.fixture
def dashboard_at(library, monkeypatch):
    opened = []

    def dashboard_at(query, library=library):
        monkeypatch.setattr(app, "offered", lambda: library)
        opened.append(app.Dashboard(query))
        return opened[-1]

    yield dashboard_at
    for each in opened:
        each.page.close()


def edited(draft, edits):
    for key, text in edits.items():
        assert draft.edit(key, text), (key, draft.refused)
    return draft


def carry_out_posts(page):
    while not page._posts.empty():
        if action := page._posts.get():
            action()


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("Cannot load /srv/my agents/lib/a.py: line 3", "Cannot load a.py: line 3"),
        ("No such file: '/var/data/table.npy'", "No such file: 'table.npy'"),
        (r"See C:\Users\me\a.py", "See a.py"),
        ("Write 1/3 or uniform(0, 1)/2/3, as in https://a.org/b/c", None),
    ],
)
def test_a_message_names_a_file_without_its_folder(message, shown, monkeypatch):
    monkeypatch.setenv(FILES_VARIABLE, json.dumps(["/srv/my agents/mine.py"]))
    assert message_for(InputError(message)) == (shown or message)


@pytest.mark.parametrize("part", ["main", "sidebar", "place", "made_with"])
def test_a_part_of_a_view_that_raises_becomes_a_message(dashboard_at, monkeypatch, part):
    def fail(view):
        raise OSError("/srv/private/a.py")

    dashboard = dashboard_at("view=coach")
    monkeypatch.setattr(CoachView, part, fail)
    drawn = text_of(dashboard.draw())
    assert "Something went wrong (OSError)" in drawn
    assert "private" not in drawn
    assert ("Where does it lose?" in drawn) == (part != "main")


def text_of(element):
    return element.kwargs.get("html", "") + "".join(
        map(text_of, element.kwargs.get("children", ()))
    )


def test_an_address_takes_numpys_numbers(library):
    place = {"replay": [np.int64(1), 2], "hand": np.int32(3)}
    query = write_address(Address("replay", {}, place), library)
    assert query.endswith("at.replay=[1,2]&at.hand=3")


def test_of_the_presses_that_answer_one_picture_only_the_first_acts(library):
    page, done = Session(library), []
    for seen, action in ((0, "fold"), (0, "fold again"), (1, "call"), (0, "late")):
        page.in_turn("play", seen, lambda action=action: done.append(action))
    carry_out_posts(page)
    assert done == ["fold", "call"]


def test_saying_a_setting_again_in_any_spelling_changes_nothing(library):
    draft = ScenarioDraft(library, "tilt")
    before = draft.values
    edits = {"stack": "1e4", "population.rational": "1/4", "hands_per_level": "10.0"}
    assert edited(draft, edits | {"scenario": "tilt", "tilt_threshold": ".50"}).values is before
    assert edited(draft, {"stack": "10001"}).values is not before


def test_an_agent_comes_back_with_the_parameters_that_it_left_with(library):
    parameter = {"agents.rational.call_groups": "4"}
    league = edited(LeagueDraft(library), parameter | {"plays.rational": "false"})
    coach = edited(CoachDraft(library), parameter | {"agent": "random"})
    field = edited(ScenarioDraft(library, "skill"), parameter)
    field.press("population.rational")
    for draft, back in ((league, "plays.rational"), (coach, "agent"), (field, "add")):
        edited(draft, {back: "true" if draft is league else "rational"})
        assert draft.controls["agents.rational.call_groups"].value == 4


def test_to_stop_varying_the_rest_leaves_the_field_as_it_was(library):
    draft = SweepDraft(library, "skill")
    draft.press("sweep.population.rational")
    edited(draft, {"vary": "Density of random"}).press("sweep.population.random")
    assert draft.roster.counts == [1024, 3072]


def test_a_bluff_is_stretched_over_a_new_deck(library):
    edits = {"player A": "bluff", "agents.A.probabilities": "1/4, 0, 1", "cards": "6"}
    assert list(edited(PairDraft(library), edits).checked.strategies[0]) == [0.25, 0.25, 0, 0, 1, 1]
    league = edited(LeagueDraft(library), {"game": "simplest", "cards": "5"})
    assert len(league.controls["agents.bluff.probabilities"].value) == 5


def test_experiments_start_with_one_sweep_and_another_axis_keeps_the_measure(dashboard_at):
    view = dashboard_at("view=experiments").tabs.get("experiments")
    assert len(view.draft.scenario().sweep) == 1
    view.draft.open({"scenario": "cutoffs"})
    view.begin({})
    assert view._chart.measure == "Titles of alice"
    assert edited(view._chart, {"x": "bob.card"}).measure == "Titles of alice"


def test_a_view_offers_every_scenario_of_its_model_and_sliders_for_shares(library):
    draft = ScenarioDraft(library, "spread")
    assert set(draft.controls["scenario"].choices) == {"learning", "rake", "spread"}
    assert edited(draft, {"scenario": "rake"}).controls["rake"].value > 0
    spans = {key: draft.controls[key].span for key in ("rake", "streets", "stack")}
    assert spans == {"rake": (0, 1, 0.01), "streets": (1, 4, 1), "stack": None}


@pytest.mark.parametrize(
    ("first", "scenarios"), [("cash", {"cash", "online"}), ("multi_table", {"multi_table"})]
)
def test_a_view_of_tables_offers_its_scenarios_and_nothing_that_a_table_refuses(
    library, first, scenarios
):
    draft = ScenarioDraft(library, first)
    assert set(draft.controls["scenario"].choices) == scenarios
    assert list(draft.controls["game"].choices) == ["holdem"]
    assert "tilt_lasts" not in draft.controls
    assert ("hands_per_level" in draft.controls) == (first != "cash")
    assert bool(draft.controls["blinds"].choices) == (first != "cash")


def test_the_built_in_rule_can_be_chosen_again_and_takes_its_parameters(library):
    draft = edited(ScenarioDraft(library, "cash"), {"tilt": "off"})
    edited(draft, {"tilt": "big_loss", "tilt.loss": "5", "tilt.hands": "3"})
    assert draft.roster.rule.parameters == {"loss": 5, "hands": 3}
    assert draft.controls["tilt"].text == "big_loss"


def test_an_agents_parameter_has_a_slider_where_its_range_is_narrow(library):
    controls = ScenarioDraft(library, "cash").controls
    keys = "agents.tight.vpip", "agents.tight.tilt_vpip", "seats", "tilt.hands", "ante"
    spans = [(0, 1, 0.01), (-1, 1, 0.01), (2, 9, 1), None, None]
    assert [controls[key].span for key in keys] == spans


def test_an_address_with_a_folders_code_opens_after_a_restart_but_only_when_asked_to(
    dashboard_at, write, tmp_path
):
    reporters = {"one": f"{write('own.py', 'def one(model): return 1')}:one"}
    run({"players": 2, "tournaments": 1, "reporters": reporters}, out=tmp_path / "out", workers=1)
    first = dashboard_at("view=experiments&folder=out", Library([tmp_path / "out"]))
    view = first.tabs.get("experiments")
    view._fill_form()
    edited(view.draft, {"players": "4"})
    view.edited()
    assert "copy of own.py that is stored in the folder out" in text_of(first.draw())
    query, restarted = first._query(view), Library([tmp_path / "out"])
    with pytest.raises(UnloadedCodeError):
        read_address(query, restarted)
    second = dashboard_at(query, restarted)
    second._again.action()
    assert second.tabs.get("experiments").values == view.values


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1-4", [1, 2, 3, 4]),
        ("0 to 1 by 1/4", [0, 0.25, 0.5, 0.75, 1]),
        ("0.1..0.3 step 0.1", [0.1, 0.2, 0.3]),
        ("0–1", [n / 10 for n in range(11)]),
        ("1..100", [1, *range(10, 101, 10)]),
        ("1e-3", ["1e-3"]),
        ("set:1-3", ["set:1-3"]),
    ],
)
def test_a_range_is_read_as_its_numbers(text, values):
    assert values_in(text, 1000) == values


@pytest.mark.parametrize("text", ["5 to 1", "1 to 5 by 0", "1 to 1e9 by 1", "1/0 to 3"])
def test_a_range_that_is_backwards_or_too_long_is_refused(text):
    with pytest.raises(InputError):
        values_in(text, 1000)


@pytest.mark.parametrize(
    ("values", "is_log"),
    [([1, 5, 20], True), ([10, 100, 1000], True), (range(1, 50), False), ([0, 10, 1000], False)],
)
def test_an_axis_is_logarithmic_where_its_values_grow_by_factors(values, is_log):
    assert Axis.of_settings(values, "").is_log == is_log


def test_a_log_axis_spaces_powers_of_ten_evenly():
    low, middle, high = Axis.of_settings([10, 100, 1000], "").share([10, 100, 1000])
    assert middle - low == pytest.approx(high - middle)


def test_a_fast_cycle_is_drawn_as_its_mean_without_a_ripple():
    steps = np.arange(3001)
    cycle = (steps % 13 < 4).astype(float)
    assert smoothed(cycle, steps[48:-48:12], 12) == pytest.approx(4 / 13, abs=1e-3)
    chart = Chart(510, 235, Axis(0, 3000), Axis(0, 1))
    assert chart.series(steps, cycle, "red")
    assert not chart.series(steps, (steps % 500 < 200).astype(float), "red")


def test_an_earlier_result_is_named_by_what_differed():
    then, now = {"players": 8, "seed": 1}, {"players": 4, "seed": 1, "stack": 50}
    old, new = (SimpleNamespace(versions=[each], edited=lambda: ["a.py"]) for each in "ab")
    assert differences(then, now, old, new) == "players 8; default stack; your earlier code"


def finished_season(**settings):
    live = LiveSeason(settings | {"reporters": None, "rng": 1, "stack": 100})
    while not live.is_over:
        live.advance(FINISH)
    return live.snapshot()


def test_a_career_begins_with_the_trait_that_the_player_drew():
    settings = {"players": 8, "steps": 6, "revision": 1, "tilt": True}
    settings |= {"tilt_threshold": "uniform(0, 1)", "population": "rational=0.75, random=rest"}
    drawn = {each.unique_id: dict(each.traits) for each in Season(rng=1, **settings).agents}
    now = finished_season(**settings)
    assert {player: now.career_of(player).starting_traits for player in drawn} == drawn
    assert any(dict(each.traits) != drawn[each.unique_id] for each in now.model.agents)


def test_the_richest_players_are_ranked_and_drawn_wherever_they_sit():
    now, colours = finished_season(players=4096, steps=2), {"rational": "red", "random": "blue"}
    richest = sorted(now.model.agents, key=lambda each: (-each.bankroll, each.unique_id))[:8]
    ranked = re.findall(r"#(\d+)", season_cards.leaders(now, colours))
    assert ranked == [str(each.unique_id) for each in richest]
    assert max(map(int, ranked)) > MOST_PLACES
    assert set(ranked) <= set(
        re.findall(r"player (\d+)", season_cards.bankrolls(now, colours, None))
    )
