"""Each test clicks as a user would, and holds what the page says against the model itself."""

import io
import os
import re
import socket
import subprocess
import sys
import tomllib
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

from pokerlab.abm import Evolution, Tournament
from pokerlab.scenarios import load, run
from pokerlab.scenarios.contests.leagues import league
from pokerlab.scenarios.figures.style import BLUE
from pokerlab.scenarios.measures.fitting import fit_lambda
from pokerlab.scenarios.skill_or_luck.prediction import skill_index

pytestmark = pytest.mark.slow

EXAMPLES = Path(__file__).parents[2] / "examples"


def played(**settings):
    model = Tournament(**{"rng": 1, "tilt": True} | settings)
    model.run_model()
    return model


def title_of(run):
    verb = "is" if run.champion_kind == run.champion_starting_kind else "entered as"
    return f"The champion {verb} {run.champion_starting_kind}"


def expect_champion(tab, model):
    expect(tab("h1")).to_have_text(title_of(model))
    expect(tab(".story")).to_contain_text(f"Player #{model.champion.unique_id} ")
    expect(tab.figure("Hands")).to_have_text(f"{model.hands:,}")


def table_in(text):
    return pd.read_csv(io.StringIO(text))


def test_a_tournament_is_stepped_to_the_models_champion_and_its_downloads_agree(
    open_at, pokerlab, write
):
    tab = open_at("")
    model = Tournament(tilt=True, pace="level", rng=1)
    model.step()
    tab.click("Level")
    expect(tab.figure("Hands")).to_have_text(f"{model.hands:,}")
    expect(tab(".stacks")).to_contain_text(f"{model.alive - 2048:,} matches at hand 10")
    tab.click("Round")
    expect(tab.figure("Players left")).to_have_text("2,048")
    tab.click("Finish")
    expect_champion(tab, model := played())
    expect(tab(".path tbody tr")).to_have_count(12)
    expect(tab(".shares polyline.dashed")).to_have_count(2)

    matches = model.datacollector.get_table_dataframe("matches")
    assert table_in(tab.download("Matches"))["winner"].tolist() == matches["winner"].tolist()
    (point,) = pokerlab.json("run", write("saved.toml", tab.download("Scenario")))["points"]
    assert point["champions"][model.champion_kind] == point["tournaments"] == 1
    assert point["means"]["hands"] == model.hands

    picture = tab('[data-pick="picture 1"]')
    picture.click(position={"x": picture.bounding_box()["width"] / 2, "y": 1})
    expect(tab("h1")).to_contain_text("against")
    expect(tab(".story")).to_contain_text("(round 1, place ")
    tab.set(match=2048)
    expect(tab("h1")).to_contain_text("#4096")
    expect(tab(".story")).to_contain_text("match 2,048 (round 1, place 2047 in the tables)")
    tab.click("Tournament", "Reset")
    expect(tab.figure("Players left")).to_have_text("4,096")


def test_play_stops_at_the_first_tilt_whose_hand_can_be_replayed(tab):
    model = played(players=16, rng=2)
    tilt = model.datacollector.get_table_dataframe("transitions").iloc[0]
    match = next(m for m in model.matches if (m.round, m.place) == (tilt["round"], tilt["place"]))
    hands = match.replay()
    tab.set(players=16, seed=2)
    tab.click("Next tilt")
    row = tab(".transitions tbody tr").last
    expect(row.locator("td")).to_contain_text(
        [
            f"#{tilt.player}",
            f"{tilt['round']} · {tilt.hand}",
            f"{tilt.chips:,}",
            f"#{tilt.opponent}",
        ]
    )
    expect(tab.button("Play")).to_be_enabled()
    expect(tab(".bracket .bolt").first).to_be_visible()

    tab.click("Finish")
    expect_champion(tab, model)
    row.click()
    expect(tab(".hand h2")).to_have_text(f"Hand {tilt.hand} of {len(hands)}")
    expect(tab(".moves .tilt")).to_contain_text(f"#{tilt.player} turns random")
    tab.click("First", "Next hand")
    expect(tab(".hand h2")).to_have_text(f"Hand 2 of {len(hands)}")
    tab.page.wait_for_url("**at.replay=[*,2]", wait_until="commit")
    hand = hands[1]
    shown = tab(".seat [data-card]").evaluate_all("cards => cards.map(card => card.dataset.card)")
    assert shown == [model.game.describe_card(card) for cards in hand.cards for card in cards]
    moves = [model.game.describe_action(move.spot, move.action) for move in hand.moves]
    expect(tab(".moves .move")).to_contain_text(moves)

    history = tomllib.loads(tab.download("Hand history (PHH)"))
    assert len(history) == len(hands)
    assert sorted(history[str(len(hands))]["finishing_stacks"]) == [0, 20_000]


def test_the_same_seed_is_shown_with_and_without_tilt(tab):
    tab.set(players=13)
    tab.click("With and without tilt", "Level", "Level")
    expect(tab(".pair .printed")).to_have_text(["Round 1, hand 20"] * 2)
    expect(tab(".pair").get_by_text("bye", exact=True)).to_have_count(6)
    tab.click("Finish")
    for panel, tilt in enumerate((False, True)):
        model = played(players=13, tilt=tilt)
        said = f"#{model.champion.unique_id} {model.champion_kind}{model.transitions} transition"
        expect(tab(".pair .card").nth(panel)).to_contain_text(said)


def test_reload_back_forward_and_a_link_find_the_same_moment(open_at):
    tab = open_at("players=eleven")
    expect(tab(".notice")).to_contain_text("these are the defaults. players = 'eleven'")
    tab.set(players=37)
    tab.click("Round", "Level")
    model = Tournament(players=37, tilt=True, rng=1)
    model.step()
    model.pace = "level"
    model.step()
    tab.page.wait_for_url("**at.round=2&at.hand=10", wait_until="commit")
    tab.page.reload()
    expect(tab.figure("Hands")).to_have_text(f"{model.hands:,}")
    tab.set(scenario="tilt")
    expect(tab.figure("Players left")).to_have_text("4,096")
    tab.page.go_back()
    expect(tab.box("players")).to_have_value("37")
    expect(tab.box("scenario")).to_have_value("my own")
    expect(tab.figure("Hands")).to_have_text(f"{model.hands:,}")
    tab.page.go_forward()
    expect(tab.figure("Players left")).to_have_text("4,096")

    tab.set(players=5, add="timid")
    tab.click("Finish")
    tab(".path tbody tr").first.click()
    tab.click("Next hand")
    tab.page.wait_for_url("**at.replay=[3,1,2]", wait_until="commit")
    query = tab.page.url.partition("?")[2]
    assert "agents.timid.use=@timid&" in query
    expect(open_at(query)(".hand")).to_have_text(tab(".hand").text_content())


def test_the_page_says_which_code_plays_and_never_plays_another(open_at, server):
    file = server.folder / "edited.py"
    source, agent = file.read_text("utf-8"), "agents.f.use=@fickle&agents.f.groups=5"
    field = f"players=4&stack=100&{agent}&population.f=0.5&population.random=rest"
    tab = open_at(f"view=experiments&tournaments=2&{field}&at.played=true")
    expect(tab(".status")).to_contain_text("Finished")
    tab.click("Watch this tournament")
    expect(tab("h1")).to_have_text("Is poker skill or luck?")
    version = tab(".made-by .code").text_content()
    try:
        file.write_text("def broken(:", "utf-8")
        tab.click("Reset")
        expect(tab(".main")).to_contain_text("Cannot load edited.py")
        expect(tab.button("Finish")).to_be_disabled()

        file.write_text(source.replace("groups", "best"), "utf-8")
        tab.click("Reset")
        expect(tab(".notice")).to_contain_text("no longer has f's groups")
        expect(tab(".made-by .code")).not_to_have_text(version)
        tab.click("Experiments")
        expect(tab(".made-by .code")).to_have_text(version)
        expect(tab(".notice")).to_contain_text("edited.py has changed")
        tab.click("Watch this tournament")
        expect(tab(".notice")).to_contain_text("another run would be played")
    finally:
        file.write_text(source, "utf-8")


def test_on_a_tablet_names_can_be_read_a_swipe_opens_nothing_and_focus_stays(open_at):
    tab = open_at("scenario=tilt&players=32&at.round=3&at.hand=10", width=920)
    name = tab(".bracket .name").first
    expect(tab(".bracket svg[role=img]")).to_have_attribute("viewBox", re.compile(r"0 0 6\d\d "))
    assert name.bounding_box()["height"] >= 11
    x, y = (name.bounding_box()[side] + 5 for side in "xy")
    tab.page.mouse.move(x - 60, y)
    tab.page.mouse.down()
    tab.page.mouse.move(x - 60, y + 80)
    tab.page.mouse.up()

    tab.click("Play")
    picture = tab('[data-pick="picture 2"]')
    picture.focus()
    expect(tab("h1")).to_contain_text(re.compile("Round [45]|The champion"))
    expect(picture).to_be_focused()
    tab.page.keyboard.press("Enter")
    expect(tab(".story")).to_contain_text("Round 2, match 1")
    assert tab(".seat").first.bounding_box()["width"] > 120


def test_a_paused_tournament_plays_on_with_a_players_new_kind(open_at, server):
    model = Tournament(players=8, tilt=True, pace="level", rng=1)
    model.step()
    model.agents[2].kind = f"{server.folder / 'agents.py'}:timid"
    model.run_model()
    tab = open_at("scenario=tilt&players=8&at.round=1&at.hand=10")
    expect(tab(".stacks")).to_be_visible()
    tab.set(who=9, kind="timid")
    tab.click("Change")
    expect(tab(".notice")).to_contain_text("Player #9 is not in")
    tab.set(who="#3")
    tab.click("Change")
    expect(tab(".bracket")).to_contain_text("#3 timid")
    tab.click("Finish")
    expect_champion(tab, model)
    expect(tab(".made-by")).to_contain_text("#3 becomes timid in round 1 after hand 10")
    tab('.transitions tr:has([title$="to timid"])').click()
    expect(tab(".moves .tilt")).to_contain_text("#3 turns timid")
    tab.click("Last", "The tilt")
    tab.page.wait_for_url("**at.replay=[1,2,10]", wait_until="commit")
    tab.click("Tournament", "Reset")
    expect(tab(".made-by")).not_to_contain_text("timid")


def test_two_browsers_do_not_affect_each_other(tab, visit, server):
    other = visit(server.address, "scenario=tilt&players=8")
    other.set(players=4)
    tab.set(players=6, seed=9)
    tab.click("Fast", "Play")
    expect_champion(tab, played(players=6, rng=9))
    expect(other.figure("Hands")).to_have_text("0")
    other.click("Finish")
    expect_champion(other, played(players=4))
    expect_champion(tab, played(players=6, rng=9))


def test_a_box_shows_the_value_in_force_and_a_double_click_removes_one_kind(open_at):
    tab = open_at("scenario=tilt&players=8&population.equity=0.125&population.always_call=0.125")
    tab.button("Remove equity").dblclick(delay=150)
    expect(tab.control("population.equity")).to_have_count(0)
    tab.set(stack="lots")
    expect(tab.control("stack").get_by_role("alert")).to_contain_text("should be a whole number")
    expect(tab.box("stack")).to_have_value("lots")
    tab.click("Remove always_call")
    expect(tab.box("stack")).to_have_value("10000")
    tab.set({"population.rational": "agents.py:timid"})
    expect(tab.control("population.rational")).to_contain_text("takes no files")
    tab.set({"stack": 500, "population.rational": "1/2"})
    expect(tab.page.get_by_role("alert")).to_have_count(0)
    tab.click("More settings")
    tab.set({"max_raises": "none", "agents.rational.limp": False, "tilt_threshold": "choice(0, 1)"})
    tab.click("Finish")
    settings = {"population": "rational=0.5, random=rest", "agents": {"rational": {"limp": False}}}
    settings["tilt_threshold"] = "choice(0, 1)"
    expect_champion(tab, played(players=8, stack=500, max_raises=None, **settings))
    expect(tab(".trait circle.dot").first).to_be_visible()


def test_a_slow_tournament_leaves_the_controls_working(open_at):
    tab = open_at("scenario=tilt&players=256")
    tab.set({"blinds": "constant", "stack": 10**9, "population.rational": 1})
    tab.click("Finish")
    expect(tab(".status")).to_have_text("Playing…")
    tab.click("Pause")
    expect(tab(".status")).to_contain_text("Pausing")
    tab.set(scenario="skill", players=4)
    tab.click("Finish")
    expect_champion(tab, played(players=4, tilt=False))


def test_closing_the_tab_stops_its_work(tab, server, wait_until):
    tab.set(scenario="endless.toml")
    tab.click("Level")
    wait_until((server.folder / "began").exists)
    assert not (server.folder / "stopped").exists()
    tab.page.close(run_before_unload=True)
    wait_until((server.folder / "stopped").exists)


def test_a_users_scenario_reporter_and_agents_are_offered_and_their_text_stays_text(tab, server):
    tab.set(scenario="mine.toml")
    expect(tab(".legend")).to_contain_text("<img src=x> 50%")
    tab.set(add="timid")
    tab.click("Finish")
    mine = {"<img src=x>": {"use": "rational"}}
    mix = {"<img src=x>": 0.5, "random": "rest", f"{server.folder / 'agents.py'}:timid": 0.1}
    expect_champion(tab, model := played(players=8, rng=5, tilt=False, agents=mine, population=mix))
    expect(tab(".reporter .heading")).to_have_text(f"thousands{model.hands // 1000}")
    expect(tab(".pokerlab img")).to_have_count(0)

    tab.set(add="Clumsy")
    expect(tab(".main").get_by_role("alert")).to_contain_text("ZeroDivisionError")


@pytest.mark.parametrize("game", ["simplest", "kuhn"])
@pytest.mark.filterwarnings("ignore:.* runs interpreted")
def test_other_games_play_and_replay(tab, game, monkeypatch, write):
    monkeypatch.setattr("pokerlab.abm.compiling.functions.IS_DISABLED", game == "kuhn")
    # A copy, since the process remembers that this file's code was not compiled.
    kuhn = write("kuhn.py", (EXAMPLES / "kuhn.py").read_text("utf-8"))
    settings = {"game": game, "population": {"nash": 0.25, "random": "rest"}}
    if game == "kuhn":
        mix = {f"{kuhn}:equilibrium": 0.25, f"{kuhn}:honest": "rest"}
        settings = {"game": f"{kuhn}:Kuhn", "population": mix, "tilt": False}
    model = played(players=4, stack=200, **settings)
    tab.set(players=4, stack=200, game=game)
    tab.click("Finish")
    expect_champion(tab, model)
    tab('.bracket [data-pick="match 2 0"]').first.click()
    cards = model.matches[-1].replay(1)[0].cards
    expect(tab(".seat .face")).to_have_text([model.game.describe_card(*each) for each in cards])
    expect(tab.button("Hand history (PHH)")).to_have_count(0)
    expect(tab(".seat .button")).to_have_count(int(game == "kuhn"))


def test_a_sweep_matches_the_command_line_and_a_long_one_can_be_paused(tab, write):
    tab.click("Experiments")
    expect(tab(".curves")).to_be_visible()
    tab.set({"scenario": "tilt", "players": 32, "stack": 300, "tournaments": 50})
    tab.set({"sweep.population.rational": "1/8, 1/4, 1/2"})
    tab.click("Run")
    expect(tab(".status")).to_contain_text("Finished: 300 of 300")
    expect(tab(".curves circle[data-pick]")).to_have_count(6)
    results = run(write("saved.toml", tab.download("Scenario")), workers=1)
    wins = [point.champions["rational"] for point in results.points]
    assert table_in(tab.download("Summary"))["rational_champions"].tolist() == wins
    with_tilt, by_final_kind = (tab(".verdicts tbody tr").nth(row) for row in (1, 2))
    expect(by_final_kind).to_contain_text(f"{fit_lambda([0.125, 0.25, 0.5], wins[3:], 50):.1f}")
    expect(with_tilt).to_contain_text(
        f"{skill_index(players=32, stack=300, tilt=True, seed=1):.2f}"
    )
    curves = table_in(tab.download("λ and skill"))
    assert curves["lambda"][1] == pytest.approx(fit_lambda([0.125, 0.25, 0.5], wins[3:], 50).value)
    assert curves["skill_index"].notna().all()

    words = tab.words_of_saved(tab(".curves"))
    assert {"Who takes the title", "with tilt", "players = 32;"} <= set(words)
    with Image.open(tab.saved(tab(".curves [data-save=png]"))) as image:
        assert BLUE in {"#{:02X}{:02X}{:02X}".format(*c) for _, c in image.getcolors(10**6)}

    tab.set(players=128)
    expect(tab(".curves circle[data-pick]")).to_have_count(0)
    assert tomllib.loads(tab.download("Scenario"))["players"] == 128
    tab.page.go_back()
    expect(tab(".status")).to_contain_text("Finished: 300 of 300")
    tab.page.reload()
    expect(by_final_kind).to_contain_text(f"{fit_lambda([0.125, 0.25, 0.5], wins[3:], 50):.1f}")

    tab.set(players=256, tournaments=100_000)
    tab.click("Run")
    expect(tab(".status")).to_contain_text("Playing")
    tab.click("stored")
    expect(tab("h1")).to_have_text("stored")
    tab(".kept button:has(.mdi-play)").click()
    tab.click("Pause")
    expect(tab(".status")).to_contain_text("Unfinished")
    expect(tab.button("Continue")).to_be_enabled()


def test_a_folder_fills_the_form_can_be_continued_and_has_its_runs_watched(open_at, server):
    tab = open_at("view=experiments&folder=unfinished")
    expect(tab.box("players")).to_have_value("16")
    tab.click("Continue")
    expect(tab(".status")).to_contain_text("Finished: 60 of 60")
    tab('.results [data-pick="point 1"]').click()
    rate = server.stored.points[1].champion_rate("rational")
    expect(tab(".point")).to_contain_text(f"{rate:.1%}")
    tab(".card [data-key=run] input").fill("7")
    tab.click("Watch this tournament", "Finish")
    row = server.stored.table.set_index(["point", "tournament"]).loc[1, 7]
    expect(tab("h1")).to_have_text(title_of(row))
    expect(tab.figure("Hands")).to_have_text(f"{row.hands:,}")
    assert load(server.folder / "unfinished").table.equals(server.stored.table)

    tab.click("Experiments", "evolved")
    expect(tab(".status")).to_contain_text("Finished: 6 of 6 runs")
    expect(tab.box("y").locator("option")).to_have_count(len(server.evolved.points[0].means))
    expect(tab(".curves circle[data-pick]")).to_have_count(2)
    tab.set(point="1: selection 8", run=2)
    tab.click("Watch this run", "Finish")
    expect(tab.figure("Step")).to_have_text("10")
    exploitability = server.evolved.table["exploitability"].iloc[-1]
    expect(tab.figure("Exploitability")).to_have_text(f"{exploitability:.3f}")


def test_the_leagues_heat_map_has_the_leagues_win_rates(open_at):
    tab = open_at("view=league&plays=always_call,always_shove,random,rational,equity")
    expect(tab.control("plays.timid")).to_be_visible()
    tab.set({"plays.equity": False})
    tab.set(matches=300)
    tab.click("Run")
    result = league(["always_call", "always_shove", "random", "rational"], matches=300, seed=1)
    expect(tab(".heat text.row")).to_have_text(result.ranking)
    rates = [f"{rate.value:.1%}" for row in result.win_rates.values() for rate in row.values()]
    expect(tab(".heat .rate")).to_contain_text(rates)
    assert table_in(tab.download("Win rates"))["wins"].tolist() == result.table["wins"].tolist()
    tab.set(matches=20)
    expect(tab(".before .aside")).to_have_text("matches 300")
    expect(tab(".before td:nth-child(2)")).to_have_text(result.ranking)


def test_a_users_model_is_offered_in_experiments_with_its_own_arguments(open_at):
    tab = open_at("view=experiments")
    tab.set(scenario="Swiss")
    tab.set(rounds="1, 2", players=4, stack=100, tournaments=2)
    tab.click("Run")
    expect(tab(".status")).to_contain_text("Finished: 4 of 4")
    expect(tab("h1")).to_have_text("The effect of rounds")
    expect(tab(".curves circle[data-pick]")).to_have_count(2)
    tab.page.wait_for_url("**model=@Swiss*", wait_until="commit")


def test_the_simplest_game_shows_the_papers_figures_and_a_population_evolves(tab):
    tab.click("Simplest Poker")
    expect(tab(".cycle")).to_have_text("{1–3} → {2, 3} → {3} → {1, 3} → {1–3}")
    expect(tab(".sets .arrow")).to_have_count(4)
    expect(tab(".equilibrium")).to_contain_text("1/3 of the time on 1, 2; always on 3")
    tab.set({"cards": 50, "player B": "cutoff", "agents.B.card": 1, "agents.A.card": 14})
    expect(tab("h1")).to_have_text("A wins 13/98 a hand")
    expect(tab(".best-cutoff").first).to_contain_text("is 14. It earns 13/98 ≈ 0.1327 a hand")
    tab.set({"agents.A.card": 51})
    expect(tab.control("agents.A.card")).to_contain_text("there is no card 51")

    tab.click("Evolution")
    tab.set(scenario="cycle")
    tab.click("Step")
    expect(tab.figure("Commonest")).to_have_text("set:1,2,3")
    tab.set(rule="imitation", population="uniform=1", steps=30)
    tab.click("Finish")
    model = Evolution(players=100, rule="imitation", revision=1, mutation=0, steps=30, rng=1)
    model.run_model()
    expect(tab.figure("Step")).to_have_text("30")
    expect(tab.figure("Exploitability")).to_have_text(f"{model.exploitability:.3f}")


def test_the_model_runs_in_a_users_own_solaraviz(visit, wait_until):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "solara", "run", str(EXAMPLES / "solaraviz.py")]
    command += ["--host=127.0.0.1", f"--port={port}"]
    command += ["--production", "--no-open", "--no-check-version"]
    environment = os.environ | {"SOLARA_TELEMETRY_MIXPANEL_ENABLE": "false"}

    def is_listening():
        assert server.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen(command, env=environment) as server:
        try:
            wait_until(is_listening)
            tab = visit(f"http://127.0.0.1:{port}")
            tab.click("Step")
            expect(tab("body")).to_contain_text("Round 1: 128 players left")
            tab.click("Reset")
            expect(tab("body")).to_contain_text("Round 0: 256 players left")
            tab.page.close()
        finally:
            server.kill()
