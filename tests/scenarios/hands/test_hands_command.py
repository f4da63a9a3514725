import shlex
import shutil
from pathlib import Path

import pytest

from pokerlab.abm import InputError
from pokerlab.scenarios import read_hands, write_phh
from pokerlab.scenarios.hands import summarize

SAMPLES = Path(__file__).with_name("samples")


def test_the_figures_of_the_samples_are_those_counted_by_hand(pokerlab):
    found = pokerlab.json("hands", SAMPLES, SAMPLES / "cash.txt")
    assert (found["hands"], found["left_out"], found["owner"]) == (6, {"copy": 4}, "ann")
    assert found["hands_by_unit"] == {"money": 4, "tournament": 1, "chips": 1}
    # Eleven players had a decision before the flop. After it came three bets and a raise, two calls
    # and two folds.
    expected = {"vpip": 9 / 11, "pfr": 3 / 11, "aggression": 4 / 8, "showdown_share": 3 / 4}
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    ann = found["players"][0]
    assert (ann["player"], ann["hands"], ann["bb_per_100"]) == ("ann", 4, 100 * (11 - 50 + 11) / 4)
    assert ann["interval"][0] < ann["bb_per_100"] < ann["interval"][1]
    assert found["tilt"]["after_loss"] is None


def test_too_few_hands_other_units_and_an_own_export_are_said_plainly(pokerlab):
    text = pokerlab.text("hands", SAMPLES)
    assert "too few to tell skill from luck" in text
    assert "Counted apart: 1 hand of tournaments" in text
    assert "ann's own export" in text
    assert "not prize money" in pokerlab.text("hands", SAMPLES, "--unit", "tournament")


def test_the_field_s_page_ends_with_what_to_type_for_the_owner_s(pokerlab, write):
    file = write("own.txt", (SAMPLES / "cash.txt").read_text("utf-8").replace("ann", "-it's $5"))
    option = pokerlab.text("hands", file).rpartition("add: ")[2]
    assert pokerlab.json("hands", file, *shlex.split(option))["player"] == "-it's $5"


def test_the_tables_of_an_own_export_fit_a_terminal_of_80_columns(pokerlab, write):
    hand = (SAMPLES / "tournament.txt").read_text("utf-8")
    raised = hand.replace("napper: folds", "Dealt to ann [As Ad]\nnapper: folds")
    folded = raised.replace("ann: raises 150 to 250", "ann: folds\ndee: raises 150 to 250")
    folded = folded.replace("dee: folds\n", "").replace("to ann\nann collected 290", "to dee")
    folded = folded.replace("to dee", "to dee\ndee collected 240").replace("pot 290", "pot 240")
    text = "".join((raised, folded)[n % 2].replace("#201", f"#{n}") for n in range(20))
    file = write("own.txt", text.replace("ann", "fifteen_letters"))
    for options in [], ["--player", "fifteen_letters"]:
        shown = pokerlab.text("hands", file, *options)
        assert "fifteen_letters's card sense" in shown
        assert max(line.count("─") for line in shown.splitlines()) <= 80


def test_a_name_is_found_in_any_letter_case_unless_that_could_be_two_players():
    rows = read_hands(SAMPLES / "cash.txt").rows
    assert summarize(rows, "ZOE\u0308").player == "Zoë"
    rows["player"] = rows["player"].cat.rename_categories({"dee": "Ann"})
    assert summarize(rows, "Ann").player == "Ann"
    with pytest.raises(InputError, match="Did you mean"):
        summarize(rows, "ANN")


def test_names_stay_text(pokerlab, write):
    text = (SAMPLES / "cash.txt").read_text("utf-8").replace("dee", "\x1b[31md$\\frac$")
    file = write("odd.txt", text)
    shown = pokerlab.text("hands", file, "--figure", "all.svg")
    assert "[b]o: b ($1)" in shown
    assert "\x1b" not in shown
    pokerlab.text("hands", file, "--player", '=cy "$x$"', "--figure", "one.svg")
    assert "\x1b" not in Path("all.svg").read_text("utf-8")


def test_anonymous_output_has_no_name_of_a_player_a_table_or_a_file(pokerlab, write):
    shutil.copytree(SAMPLES, "ann")
    write("ann/Made Up.txt", "Notes.")
    write("ann/dee.zip", "Half a download.")
    arguments = ("hands", "ann", "ann/cash.txt", "--anonymous", "--player", "Zoë")
    histories = read_hands("ann", anonymous=True)
    shown = [pokerlab.text(*arguments), pokerlab.text(*arguments, "--json"), histories.hand(2)]
    shown += [histories.rows.to_csv(), histories.hands.to_csv()]
    assert shown[0].startswith("player 1: 2 hands")
    for name in ("ann", "Zo", "dee", "Made Up", "cash.txt"):
        assert name not in " ".join(map(str, shown)).replace("cannot", "")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--player", "Anne"], "Did you mean 'ann'"),
        (["--player", "nobody at all"], "most hands are 'ann'"),
        (["--player", "Anne", "--anonymous"], "Unknown player. Give"),
        (["--player", "eve", "--unit", "money"], "no hands for money of 'eve'"),
        (["--unit", "euros"], "Unknown unit"),
        (["--loss", "0"], "--loss"),
        (["--figure", "picture.txt"], "Cannot save a figure"),
    ],
)
def test_bad_options_are_explained(pokerlab, options, cause):
    assert cause in pokerlab.error("hands", SAMPLES, *options)


@pytest.mark.slow
@pytest.mark.parametrize(
    "options", [[], ["--stack", "130", "--set", "ante=0.4", "--set", "rake=0.3"]]
)
def test_a_simulated_game_that_is_written_and_read_gives_the_engine_s_figures(pokerlab, options):
    agents = ["rational", "random", "equity", "always_call"]
    game = ["--hands", 400, "--seed", 1, "--plain", "--phh", "a.phhs", *options]
    played, found = pokerlab.json("cash", *agents, *game), pokerlab.json("hands", "a.phhs")
    assert found["left_out"] == {}
    for name in ("hands", "flop_share", "showdown_share", "mean_pot"):
        assert found[name] == pytest.approx(played[name])
    read = {each["player"]: each for each in found["players"]}
    for player in played["players"]:
        for name in ("vpip", "pfr", "aggression", "bb_per_100"):
            assert read[player["kind"]][name] == pytest.approx(player[name])


@pytest.mark.slow
def test_every_hand_of_a_duel_is_read_back_and_the_winner_has_the_chips(tmp_path):
    settings = {"stack": 95, "blinds": [10]}
    played = write_phh(tmp_path / "a.phhs", "rational", "random", matches=60, seed=1, **settings)
    histories = read_hands(tmp_path / "a.phhs")
    assert (len(histories.hands), histories.left_out) == (played.hands, {})
    rows = histories.rows[histories.rows["player"] == "rational"]
    chips = rows["won"].to_numpy() @ histories.hands["big_blind"]
    assert chips == pytest.approx(95 * (2 * played.wins - played.matches))
    # The button changes with every hand of a match.
    assert rows["position"].mean() == pytest.approx(0.5, abs=60 / played.hands)
    senses = [summarize(histories.rows, name).card_sense for name in ("rational", "random")]
    assert senses[0].low > 0.5
    assert senses[1].low < 0.5 < senses[1].high
