from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import typer

from pokerlab.abm import InputError, Season, champion_odds
from pokerlab.scenarios import duel, skill, skill_index
from pokerlab.scenarios.cli.main import app

NAMES = ["NA", "007", "=1+1", "<b>[red]$x$", "\x1b[2J", *"abcdefg"]


def club(gap=40, seed=1):
    """Everyone plays everyone 10 times, and each is `gap` Elo points better than the next."""
    a, b = np.tile(np.triu_indices(len(NAMES), 1), 10)
    a_won = np.random.default_rng(seed).random(len(a)) < 1 / (1 + 10 ** (gap * (a - b) / 400))
    winners, losers = np.array(NAMES)[np.where(a_won, [a, b], [b, a])]
    return pd.DataFrame({"winner": winners, "loser": losers})


def results(*rows):
    return skill(pd.DataFrame(map(list, rows), columns=["winner", "loser"]), players=8)


@pytest.fixture
def file(pokerlab):
    club().to_csv("club.csv", index=False)
    return "club.csv"


def test_the_command_puts_the_spread_on_the_scale_by_the_exact_bracket(pokerlab, file):
    found = pokerlab.json("skill", file, "--players", 8)
    low, high = found["spread_interval"]
    assert (found["players"], found["matches"]) == (12, 660)
    assert low < 40 * np.arange(12).std(ddof=1) < high
    assert found["win_rate"] == pytest.approx(1 / (1 + 10 ** (-found["spread"] / 200)))
    odds = [champion_odds(found["win_rate"], 8, count / 8) for count in range(9)]
    assert found["skill_index"] == pytest.approx(2 * np.trapezoid(odds, dx=1 / 8) - 1)
    assert found["interval"][0] < found["skill_index"] < found["interval"][1]
    assert found["meaning"].startswith("Skill shows")


def test_a_frame_in_any_order_gives_what_its_file_does(file):
    from_file, from_frame = skill(file), skill(club().sample(frac=1, random_state=1))
    assert (from_frame.spread, from_frame.ratings) == (from_file.spread, from_file.ratings)


@pytest.mark.slow
def test_a_seasons_matches_give_back_the_spread_that_its_kinds_win_rate_implies():
    halves = {"rational": 0.5, "random": "rest"}
    season = Season(players=512, population=halves, stack=500, steps=60, bankroll=60, rng=1)
    season.run_model()
    found = skill(season.datacollector.get_table_dataframe("matches"), players=8)
    odds = [p / (1 - p) for p in duel("rational", "random", stack=500, seed=1).win_rate]
    implied, low, high = 200 * np.log10(odds)
    error = np.hypot(found.spread.high - found.spread.low, high - low) / (2 * 1.96)
    assert (found.players, found.matches) == (512, 60 * 511)
    assert abs(found.spread.value - implied) < 3 * error < 10

    ratings = [found.ratings[str(player.unique_id)].value for player in season.agents]
    is_rational = [player.kind == "rational" for player in season.agents]
    assert np.mean((np.array(ratings) > 0) == is_rational) > 0.9


def test_luck_is_called_luck():
    found = skill(club(gap=0))
    assert (found.spread.low, found.win_rate.low, found.skill_index.low) == (0, 0.5, 0)
    assert "luck" in found.meaning.partition(":")[0]


def test_a_name_stays_text_in_every_output(pokerlab, file):
    text = pokerlab.text("skill", file, "--ratings", "ratings.csv")
    assert all(f" {name} " in text for name in [*NAMES[:4], r"\x1b[2J"])
    assert {each["player"] for each in pokerlab.json("skill", file)["ratings"]} == set(NAMES)
    saved = pd.read_csv("ratings.csv", dtype=str, na_filter=False)
    assert {"NA", "007", "'=1+1"} < set(saved["player"])
    found = skill(file, name="<i>")
    page = found._repr_html_()
    assert "&lt;b&gt;[red]$x$" in page
    assert "<b>" not in page
    assert "<i>" not in page
    assert all(part in page for part in (f"{found.spread:.0f}", found.meaning, *found.cautions))


def test_a_player_who_never_lost_gets_the_best_rating_and_a_finite_one():
    name, rating = next(iter(results(*["ab", "ac", "bc", "cb"] * 10).ratings.items()))
    assert name == "a"
    assert 0 < rating.low < rating.high < 2000


@pytest.mark.parametrize(
    ("rows", "caution"),
    [
        (["ab", "cd", "ac"], "nobody lost twice"),
        (["ab", "ba", "ab"], "half of them have 3 or fewer"),
        (["ab", "ba", "ab"], "2 players say little"),
        (["ab", "ab", "bc", "de"], "2 groups that never meet, the largest of 3"),
        (["ab"] * 20, "no upper limit"),
        (["ab", "bA"], "'A' and 'a' were read as different players"),
    ],
)
def test_what_weakens_an_answer_is_said(rows, caution):
    assert caution in " ".join(results(*rows).cautions)


def test_a_sound_file_is_only_reminded_that_the_spread_is_the_fields_too(file):
    (caution,) = skill(file).cautions
    assert "belongs to the field as much as to the game" in caution


def test_matches_listed_once_for_each_player_are_noticed():
    won = club().set_axis(["player", "opponent"], axis=1).assign(result="W")
    lost = club().set_axis(["opponent", "player"], axis=1).assign(result="L")
    assert "listed twice" in skill(pd.concat([won, lost])).cautions[0]


def test_what_was_left_out_is_said(pokerlab, write):
    path = write("chess.csv", "w,b,r\na,b,1-0\na,b,½-½\nb,a,½-½\na,a,0-1\n")
    text = pokerlab.text("skill", path, "--first", "w", "--second", "b", "--result", "r")
    assert "Left out: 2 draws, 1 match of a player against itself." in text


def test_progress_reaches_its_total(file):
    calls = []
    skill(file, progress=lambda done, total: calls.append((done, total)))
    assert calls == sorted(calls)
    assert calls[0][0] == 0 < calls[-1][0] == calls[-1][1]


@pytest.mark.slow
def test_several_files_go_on_one_figure_between_skill_and_luck(pokerlab, file):
    club(gap=0).to_csv("_$coins$.csv", index=False)
    found = pokerlab.json("skill", file, "_$coins$.csv", "--players", 64, "--figure", "a.svg")
    assert [each["file"] for each in found["files"]] == [file, "_$coins$.csv"]
    assert "club.csv: index" in Path("a.svg").read_text("utf-8")

    first = skill(file, players=64)
    lines = first.plot(skill("_$coins$.csv", players=64)).axes[0].lines
    assert [line.get_label().partition(":")[0] for line in lines] == [
        *(file, r" _\$coins\$.csv", "poker without tilt", "poker with tilt"),
        *("pure skill, a step at 1/N", "pure luck, P = ρ"),
    ]
    areas = [2 * np.trapezoid(line.get_ydata(), line.get_xdata()) - 1 for line in lines]
    assert areas[0] == pytest.approx(first.skill_index.value)
    assert areas[4] > areas[2] > areas[3] > areas[5] == 0
    with pytest.raises(InputError, match="one size of knockout"):
        first.plot(skill(file))


def test_two_agents_get_the_index_that_python_gives_and_the_win_rate_of_their_duel(pokerlab):
    arguments = "rational", "random", "--stack", 500, "--tilt", "--matches", 2000, "--seed", 1
    found = pokerlab.json("skill", *arguments, "--players", 64)
    index = skill_index(stack=500, tilt=True, matches=2000, seed=1, players=64)
    assert [found["skill_index"], *found["interval"]] == list(index)
    assert found["goes_on"] < found["win_rate"] == pokerlab.json("duel", *arguments)["win_rate"]
    text = pokerlab.text("skill", "random", "rational", *arguments[2:], "--players", 64)
    assert "rewards rational over random, so the index is negative" in text


def test_two_agents_take_every_option_of_a_duel(pokerlab):
    commands = typer.main.get_command(app).commands
    duel, own = (
        {name for each in commands[command].params for name in each.opts if name[:2] == "--"}
        for command in ("duel", "skill")
    )
    assert duel <= own
    arguments = "rational", "random", "--stack", 50, "--matches", 3, "--seed", 1, "--phh"
    pokerlab.text("skill", *arguments, "skill.phhs", "--players", 2)
    pokerlab.text("duel", *arguments, "duel.phhs")
    assert Path("skill.phhs").read_bytes() == Path("duel.phhs").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.csv"], "absent.csv: Cannot read it"),
        (["absent.csv", "other.csv"], "absent.csv: Cannot read it"),
        (["rational"], "'rational' is no file of results"),
        (["club.csv", "random"], "'random' is no file of results"),
        (["club.csv", "--tilt"], "tilt is a setting for two agents"),
        (["club.csv", "--set", "stack=5"], "stack is a setting for two agents"),
        (["rational", "random", "--winner", "w"], "winner is a setting for a file"),
        (["club.csv", "--players", "1"], "players = 1"),
        (["club.csv", "--figure", "a.png", "--seed", "x"], "seed = 'x'"),
        (["club.csv", "--figure", "a.doc"], "Cannot save a figure"),
        (["club.csv", "--ratings", "./club.csv"], "is also an input"),
    ],
)
def test_a_slip_is_refused_before_any_result(pokerlab, file, arguments, message):
    assert message in pokerlab.error("skill", *arguments)
