"""Cash game, Multi-table and Real hands, held against the models and the command's own calls."""

import base64
import io
import re
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from pokerlab.abm import CashGame, InputError, MultiTableTournament
from pokerlab.dashboards.navigation import VIEWS
from pokerlab.dashboards.state import hand_files
from pokerlab.dashboards.state.library import Library
from pokerlab.dashboards.state.session import Session
from pokerlab.dashboards.views import cash, multi_table
from pokerlab.dashboards.views.view import Tabs
from pokerlab.scenarios import read_hands
from pokerlab.scenarios.humans.fit import fit_field

SAMPLES = Path(__file__).parents[1] / "scenarios/hands/samples"
EXAMPLES = Path(__file__).parents[2] / "examples"
CASH = {"players": 12, "steps": 4, "hands_per_step": 30, "tilt": "big_loss", "rake": 0.05}


@pytest.fixture
def opened(wait_until):
    pages = []

    def opened(name, values, place, files=()):
        pages.append(page := Session(Library(files), f"browser {time.monotonic()}"))
        view = VIEWS[name](page, Tabs(page, VIEWS))
        view.visit(values, place)
        settle(view, wait_until)
        return view

    yield opened
    for page in pages:
        page.close()


def settle(view, wait_until):
    for _ in range(2):  # Drawing may start a job of its own.
        wait_until(lambda: all(job.value or not job.running for job in view.page._jobs))
        assert [job.error for job in view.page._jobs if job.error] == []
        assert view.sidebar()
        assert view.main()


@pytest.mark.slow
def test_a_cash_games_rates_are_the_models(opened):
    view, game = opened("cash", CASH, {"step": 4, "player": 2}), CashGame(rng=1, **CASH)
    game.run_model()
    rates = cash._rates(view.now, view.colours()).striptags()
    for kind in ("rational", "random"):
        for adjusted in (False, True):
            assert f"{game.bb_per_100(kind, adjusted):+,.1f} [" in rates
    players = game.datacollector.get_table_dataframe("players")
    assert view.now.winnings[4][0].tolist() == players["winnings"].tolist()
    with pytest.raises(InputError, match="Table"):
        view.begin({"step": 4, "hand": [1, 3, 1]})


@pytest.mark.slow
def test_a_long_cash_games_leaders_are_ranked_and_drawn_wherever_they_sit(opened):
    keys = {"players": 600, "steps": 300, "hands_per_step": 1}
    view = opened("cash", keys, {"step": 300})
    now, colours = view.now, view.colours()
    richest = now.table("players").nlargest(5, "winnings")["player"].tolist()
    assert max(richest) > 200
    assert re.findall(r"player (\d+)", cash._leaders(now, colours, None)) == list(map(str, richest))
    fan, _ = cash._winnings(now, colours, 599)
    assert {*richest, 599} <= set(map(int, re.findall(r"player (\d+)", fan)))
    assert list(now.winnings) == list(range(0, 301, 4))


@pytest.mark.slow
def test_a_multi_tables_leaders_and_later_hands_are_the_models(opened, wait_until):
    keys = {"players": 30, "hands_per_level": 2}
    view, event = opened("multi_table", keys, {"step": 2}), MultiTableTournament(rng=1, **keys)
    event.step()
    event.step()
    seating = event.seating().sort_values("chips", ascending=False, kind="stable")
    leaders = multi_table._leaders(view.now, view.colours())
    assert re.findall(r"#(\d+)", re.sub('style="[^"]*"', "", leaders))[0] == str(
        seating.iloc[0].player
    )
    room = multi_table._tables(view.now, view.colours(), 600)
    assert (room.count("<circle"), room.count("closed")) == (event.alive, 4 - event.open_tables)

    table = int(seating.iloc[0].table)
    view._pick(["at", "2", str(table), "4"], 0, 0)
    settle(view, wait_until)
    assert view.place()["hand"] == [2, table, 2]
    assert view._replay.value == event.replay(2, table)
    assert view._choice.controls["hand"].value == 4
    assert not view._choice.edit("hand", "2")


def encoded(content):
    return base64.b64encode(content).decode()


def test_named_and_dropped_hands_are_read_and_no_address_has_a_name(opened, wait_until):
    view = opened("hands", {}, {}, [SAMPLES])
    assert view._shown.histories.hands_by_unit == {"money": 4, "tournament": 1, "chips": 1}
    assert view._choice.edit("player", "Zoë")
    view._go(view._choice.checked)
    settle(view, wait_until)
    assert (view._shown.summary.player, set(map(type, view.place().values()))) == ("Zoë", {int})

    content = encoded((SAMPLES / "side_pots.phh").read_bytes())
    view._take([["../<b>.phh", content], ["notes.txt", encoded(b"no hands")]])
    view._open(1)
    settle(view, wait_until)
    assert view._shown.summary.title == "1 hand for chips, among 3 players"
    assert [Path(each).name for each in view._shown.histories.hands["file"]] == ["__b_.phh"]
    assert "pokerlab-hands" not in str(view._shown.cards)
    with pytest.raises(InputError, match="only in their own browser"):
        opened("hands", view.values, {})


@pytest.mark.slow
def test_players_like_those_of_some_hands_open_in_the_cash_game(opened, wait_until, write):
    game = CashGame(players=6, steps=1, hands_per_step=200, population={"human": 1}, rng=1)
    game.step()
    view = opened("hands", {}, {}, [file := write("table.phhs", game.phh(1, 1))])
    view.tabs.begun["hands"], view.tabs.shown = view, "hands"
    view.page.open(lambda: None)
    view._simulate(view._shown)
    wait_until(lambda: view.tabs.shown == "cash" or view._fitting.error or view.page.problem)
    assert (
        view.tabs.get("cash").values["agents"]
        == fit_field(read_hands(file).rows).scenario["agents"]
    )


def test_a_drop_past_a_limit_is_refused_and_the_last_one_stays():
    hand_files.keep_drop("limits", [["a.txt", ""]])
    kept, archive = hand_files.dropped_by("limits"), io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        packed.writestr("a.txt", bytes(100_000_001))
    for files in (
        [["a.zip", encoded(archive.getvalue())]],
        [["a.txt", encoded(bytes(10_000_010))]],
        [["a.txt", ""]] * 1001,
    ):
        with pytest.raises(InputError, match="10 MB"):
            hand_files.keep_drop("limits", files)
    assert hand_files.dropped_by("limits") == kept


@pytest.mark.slow
def test_the_page_imports_no_view_before_it_is_opened():
    code = "import sys, pokerlab.dashboards.app; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert re.findall(r"dashboards\.views\.(\w+)", modules) == ["view"]
    assert "scenarios.hands" not in modules


@pytest.mark.slow
def test_a_transition_opens_its_hand_and_a_dropped_file_its_own(open_at):
    game = CashGame(rng=1, **CASH)
    game.run_model()
    tilt = game.datacollector.get_table_dataframe("transitions").query("cause == 'tilt'").iloc[-1]
    hand = game.replay_hand(tilt.step, tilt.table, tilt.hand)
    tab = open_at("view=cash&" + "&".join(f"{key}={value}" for key, value in CASH.items()))
    tab.click("Finish")
    expect(tab.figure("Step")).to_have_text("4")
    tab(".transitions tbody tr").first.click()
    expect(tab(".moves")).to_contain_text(f"#{tilt.player} turns tilted")
    shown = tab(".seat [data-card]").evaluate_all("cards => cards.map(card => card.dataset.card)")
    assert shown == [game.game.describe_card(card) for cards in hand.cards for card in cards]
    tab.page.go_back()
    expect(tab(".winnings polyline")).to_have_count(12)

    tab.click("Real hands")
    tab(".drop input").set_input_files(SAMPLES / "cash.txt")
    expect(tab(".players")).to_contain_text('=cy "$x$"')
    tab.click("Simulate players like these")
    expect(tab(".problem")).to_contain_text("A fit needs 100 hands")
    tab.click("See the hands")
    expect(tab(".moves .result")).to_have_text("ann wins 19.00")
    tab.page.wait_for_url("**at.hand=1", wait_until="commit")
    tab(".drop input").set_input_files(SAMPLES / "side_pots.phh")
    expect(tab("h1")).to_have_text("1 hand for chips, among 3 players")
    tab.page.go_back()
    expect(tab(".moves .result")).to_have_text("ann wins 19.00")


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.* runs interpreted")
def test_a_users_agent_and_moods_are_watched_on_a_phone_and_no_slip_costs_the_game(open_at, server):
    field = "players=6&steps=3&hands_per_step=10&population.always_call=rest"
    tab = open_at(f"view=cash&{field}", width=390, height=700)
    tab.set(add="Counting", tilt="swings")
    tab.set({"population.Counting": 0.5})
    expect(tab(".made-by")).to_contain_text("population.Counting = 0.5")
    tab.click("Finish")
    population = {"always_call": "rest", f"{server.folder / 'agents.py'}:Counting": 0.5}
    keys = {"players": 6, "steps": 3, "hands_per_step": 10, "population": population}
    game = CashGame(rng=1, tilt=f"{EXAMPLES / 'moods.py'}:swings", **keys)
    game.run_model()
    expect(tab(".rates")).to_contain_text(f"{game.bb_per_100('Counting'):+,.1f} [")
    for card in (".winnings", ".luck", ".styles"):
        assert {"always_call", "Counting"} <= set(tab.words_of_saved(tab(card)))
    assert {"steaming", "scared"} <= set(tab.words_of_saved(tab(".moods")))

    tab.button("Reset").dblclick()
    expect(tab.figure("Step")).to_have_text("0")
    tab.page.wait_for_url(lambda url: "at.step" not in url, wait_until="commit")
    tab.page.go_back()
    changes = game.datacollector.get_table_dataframe("transitions")
    scare = changes[changes["new_mood"] == "scared"].iloc[-1]
    tab(".transitions tbody tr").filter(has_text="scared").first.dblclick()
    expect(tab(".poker-table")).to_be_in_viewport(ratio=0.5)
    tab.page.wait_for_url(f"**at.hand=[{scare.step},1,{scare.hand}]", wait_until="commit")
    tab.page.reload()
    expect(tab(".moves")).to_contain_text(f"#{scare.player} turns rational")
    expect(tab(".seat").filter(has_text=f"#{scare.player}").locator(".mood")).to_have_text(
        re.compile("steaming")
    )
    tab(".hands .entry").first.click()
    expect(tab(".poker-table")).to_be_in_viewport(ratio=0.9)

    file = server.folder / "agents.py"
    source = file.read_text("utf-8")
    try:
        file.write_text(source.replace("% 5", "% 2"), "utf-8")
        tab.set(step=3, hand=10)
        expect(tab(".notice")).to_contain_text("agents.py has changed")
        expect(tab(".hand h2")).to_have_text("Hand 10")
        expect(tab(".moves .move")).to_have_count(len(game.replay_hand(3, 1, 10).moves))
    finally:
        file.write_text(source, "utf-8")
