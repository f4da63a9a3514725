import os
import subprocess
import sys

import pytest

from pokerlab.scenarios import duel, load, run

SMALL = ("--set", "players=32", "--set", "tournaments=20")


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "pokerlab.scenarios", *arguments]
    errors = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return {line.rpartition("|")[2].strip() for line in errors.splitlines()}


@pytest.mark.slow
def test_help_waits_for_no_heavy_library_and_a_duel_not_for_mesa():
    assert not imported_by("--help") & {"numba", "mesa", "numpy", "pandas"}
    modules = imported_by("duel", "rational", "random", "--matches", "1000")
    assert "numba" in modules
    assert not modules & {"mesa", "pandas", "scipy.stats"}


def test_run_prints_what_the_python_call_returns(pokerlab):
    arguments = ("run", "TILT", *SMALL, "--set", "sweep.stack=300,500", "--seed", 4)
    printed = pokerlab.json(*arguments)
    results = run("tilt", {"players": 32, "tournaments": 20, "sweep.stack": [300, 500]}, seed=4)
    assert printed["seed"] == 4
    for entry, point, stack in zip(printed["points"], results.points, (300, 500), strict=True):
        assert (entry["parameters"]["stack"], entry["tournaments"]) == (stack, 20)
        assert entry["parameters"]["population.rational"] == 0.25
        assert entry["champions"] == point.champions
        assert entry["mean_transitions"] == point.transitions.value
        assert f"{point.champion_rate('rational'):.1%}" in pokerlab.text(*arguments)


def test_run_keeps_its_results_and_a_figure(pokerlab, tmp_path):
    printed = pokerlab.json("run", "skill", *SMALL, "--out", "out", "--figure", "out/figure.svg")
    assert load(tmp_path / "out").points[0].champions == printed["points"][0]["champions"]
    assert "<svg" in (tmp_path / "out" / "figure.svg").read_text("utf-8")


def test_run_says_that_it_saved_the_figure(pokerlab):
    said = pokerlab("run", "skill", *SMALL, "--figure", "a.svg").stderr
    assert "Saved the figure as a.svg." in said


@pytest.mark.parametrize("workers", [1, 2, 3])
def test_a_duel_gives_one_result_for_any_number_of_workers(pokerlab, workers):
    options = ["--stack", "1e3", "--blinds", "10, 20,50", "--max-raises", "NONE", "--tilt"]
    options += ["--matches", "12_000", "--seed", 3, "--workers", workers]
    printed = pokerlab.json("duel", "Rational:Limp=False", "RANDOM", *options)
    settings = {"stack": 1000, "blinds": [10, 20, 50], "max_raises": None, "tilt": True}
    result = duel("rational:limp=false", "random", matches=12_000, seed=3, workers=1, **settings)
    assert (printed["hands"], printed["matches"], printed["seed"]) == (result.hands, 12_000, 3)
    assert (printed["win_rate"], *printed["interval"]) == result.win_rate
    assert printed["win_without_tilt_rate"] == result.win_without_tilt_rate.value
    assert printed["tilt_rate"] == result.tilt_rate.value > 0


def test_a_duel_without_a_seed_reports_one_that_repeats_it(pokerlab):
    first = pokerlab.json("duel", "rational", "random", "--matches", 100)
    again = pokerlab.json("duel", "rational", "random", "--matches", 100, "--seed", first["seed"])
    assert again["hands"] == first["hands"]


def test_solve_bracket_gives_the_exact_odds(pokerlab):
    arguments = ("solve", "bracket", "--win-rate", 0.8, "--players", 8, "--density", "1/8")
    assert pokerlab.json(*arguments)["champion_odds"] == pytest.approx(0.8**3)
    assert "0.512000" in pokerlab.text(*arguments)


def test_agents_are_listed_with_their_games_and_parameters(pokerlab):
    listed = {(each["name"], each["game"]): each for each in pokerlab.json("agents")["agents"]}
    assert listed["random", "holdem"]["parameters"] == {"free_fold": True, "raise_cap": 0.5}
    assert listed["learner", "simplest"]["remembers"]
    assert all(each["description"] for each in listed.values())
    assert "raise_groups=2" in pokerlab.text("agents")


def test_users_text_is_printed_as_text(pokerlab):
    label = "[bold red]x[/] :smile:"
    options = ("--set", f"agents.{label}=rational", "--matches", 10)
    assert f"{label} wins" in pokerlab.text("duel", label, "random", *options)


def test_a_setting_that_can_have_no_effect_gets_a_note(pokerlab):
    idle = ("--set", "tilt_threshold=0.9")
    assert "tilt is off" in pokerlab("duel", "rational", "random", "--matches", 9, *idle).stderr
    assert "tilt is off" in pokerlab("run", "skill", *SMALL, *idle).stderr
    assert "tilt is off" not in pokerlab("run", "tilt", *SMALL, *idle).stderr
    few = pokerlab("run", "skill", *SMALL, "--set", "population.rational=0.01")
    assert "comes to no player" in few.stderr


@pytest.mark.slow
def test_an_ascii_terminal_gets_no_traceback():
    environment = os.environ | {"PYTHONIOENCODING": "ascii", "LC_ALL": "C", "PYTHONUTF8": "0"}
    command = [sys.executable, "-m", "pokerlab.scenarios", "run", "skill", *SMALL]
    done = subprocess.run(command, env=environment, capture_output=True, check=True)
    assert b"rational champion" in done.stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("run skil", "Did you mean 'skill'"),
        ("run missing.toml", "Unknown scenario or file 'missing.toml'"),
        ("run .", "is a folder"),
        ("run skill --set rational_density=1.5", "1.5: it should be a share from 0 to 1"),
        ("run skill --set stack=0", "stack = 0"),
        ("run skill --set blinds=[]", "blinds = []"),
        ("run skill --set blinds=-10,20", "blinds = '-10,20'"),
        ("run skill --set stack", "KEY=VALUE"),
        ("run skill --set stack.x=1", "Unknown key 'stack.x'"),
        ("run skill --set game=simplest", "rational plays holdem"),
        ("run skill --seed x", "seed = 'x'"),
        ("run skill --workers 0", "workers = 0"),
        ("run skill --figure figure.doc", ".png"),
        ("duel rationl random", "Did you mean 'rational'"),
        ("duel rational random --matches 0", "matches = 0"),
        ("duel rational random --matches 1e30", "at most 1,000,000,000"),
        ("duel rational random --blinds=", "blinds = ''"),
        ("duel rational random --blinds 100/50", "list of whole numbers"),
        ("duel rational random:raise_cap=0,5", "written with a point"),
        ("duel rational random --cards 5", "parameter of the game simplest"),
        ("duel rational random --stack 5 --set stack=6", "given twice"),
        ("duel rational random --set players=8", "Unknown key 'players'"),
        ("duel rational random --seed 99999999999999999999", "seed"),
        ("duel rational", "Missing argument"),
        ("solve bracket --win-rate 2 --density 0.5", "win_rate = 2"),
        ("solve bracket --win-rate 0.5 --density nan", "density = 'nan'"),
        ("solve bracket --win-rate 0.5 --density 0.5 --players 1", "players = 1"),
        ("scenarios figur3", "Did you mean 'figure3'"),
        ("check nowhere.py", "no file"),
        ("check notes.txt", "not a Python file"),
        ("agents nowhere.py", "no file"),
    ],
)
def test_bad_input_exits_with_2_and_one_message(pokerlab, command, message):
    assert message in pokerlab.error(*command.split())
