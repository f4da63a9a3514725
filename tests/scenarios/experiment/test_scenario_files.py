import codecs

import pandas as pd
import pytest

from pokerlab.abm import InputError
from pokerlab.scenarios import Scenario, SkillTournament, run
from pokerlab.scenarios.experiment.scenario import built_in_names
from pokerlab.scenarios.experiment.sweeps import Sweep
from pokerlab.scenarios.files.csv_files import csv_text

CLEAN = """# Straße
players = 16
tournaments = 10
blinds = "constant"
tilt = true
tilt_lasts = "match"
seed = 1

[agents.rational]
call_groups = 6

[population]
rational = 0.25
random = "rest"

[sweep]
stack = [300, 500]
"population.rational" = [0.25, 0.5]
"""

SHOUTED = """Players = "16"
TOURNAMENTS = 1e1
Blinds = " Constant "
Tilt = "TRUE"
Tilt-Lasts = "Match"
Seed = 1
[Agents.Rational]
Call_Groups = 6.0
[Population]
Rational = "1/4"
RANDOM = "Rest"
[Sweep]
Stack = "300, 500"
Population.Rational = [0.25, 0.5]
"""

MINE = """
from pokerlab.abm import holdem

@holdem.strategy
def folder(spot, rng, rate=0.1):
    return holdem.FOLD if rng.random() < rate else holdem.CALL
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    "content",
    [
        codecs.BOM_UTF8 + CLEAN.encode(),
        f"# José’s\n{CLEAN}".encode("cp1252"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.encode("utf-16"),
        SHOUTED.encode(),
    ],
    ids=["BOM", "Windows-1252", "CRLF", "CR", "UTF-16", "letter case and spelling"],
)
def test_an_ordinary_file_reads_like_a_clean_one(write, tmp_path, content):
    (tmp_path / "saved.TOML").write_bytes(content)
    clean = run(write("clean.toml", CLEAN)).table
    pd.testing.assert_frame_equal(run(tmp_path / "saved.TOML").table, clean)
    assert len(clean) == 40


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("tournamnts = 5", "Unknown key 'tournamnts'. Did you mean 'tournaments'"),
        ("raise_groups = 5", "Did you mean 'agents.rational.raise_groups'"),
        ("[populaton]\nrational = 1", "Did you mean 'population'"),
        ("[sweep]\nstak = [1, 2]", "Did you mean 'stack'"),
        ("[sweep]\nstack = [500, 0]", "stack = 0"),
        ("[sweep]\nstack = []", "stack has no values"),
        ("[sweep]\nseed = [1, 2]", "seed cannot be swept"),
        ('[sweep]\n"agents.rational.lmp" = [true]', "Did you mean 'limp'"),
        ('[sweep]\n"population.rational" = [0.5, 1.5]', r"population.rational = 1.5"),
        ("[population]\nrational = 0.5\nrandom = 0.4", "population: the shares .* add up to 0.9"),
        ("[population]\nrandom = 1\nstack = 500", "stack is a key, not an agent"),
        ("population = 4096", "population = 4096: it should map agents to shares"),
        ("agents = 3", "should be a table"),
        ("stack = 5\nStack = 6", "given twice"),
        ("stack = 10.000", "whole number"),
        ("stack = 10,000", "line 1.*The line is: stack = 10,000"),
        ("blinds = rising", "straight quotes"),
        ("blinds = [10, 20", "unclosed bracket"),
        ("tournaments = 0", "tournaments = 0"),
        ('model = "evolve"', "Unknown model 'evolve'"),
        ('model = "evolution"\nstack = 5', "Unknown key 'stack'"),
        ('game = "omaha"', "Unknown game 'omaha'"),
        ('[reporters]\nx = "nowhere.py:x"', "no file"),
        ("", "empty"),
        (
            "[sweep]\n" + "\n".join(f"{k} = {list(range(1, 999))}" for k in ("stack", "players")),
            "998 of stack × 998 of players make 996,004 points",
        ),
        ("tournaments = 60_000_000\n[sweep]\nstack = [1, 2]", "limit is 100,000,000"),
    ],
)
def test_a_mistake_is_refused_before_any_work(write, tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        run(write("bad.toml", text), out=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_files_are_relative_to_the_scenario_and_users_parameters_can_be_swept(write, pokerlab):
    write("study/mine.py", MINE)
    write(
        "study/rates.toml",
        """
        players = 8
        tournaments = 40
        [agents.Timid]
        use = "mine.py:folder"
        [population]
        Timid = 0.5
        "mine.py:folder:rate=0.5" = "rest"
        [sweep]
        "agents.Timid.rate" = [0, 1]
        """,
    )
    bold, timid = pokerlab.json("run", "study/rates.toml", "--seed", 1)["points"]
    assert bold["parameters"]["agents.Timid.rate"] == 0
    assert bold["champions"]["Timid"] > 30
    assert timid["champions"] == {"Timid": 0, "folder:rate=0.5": 40}


@pytest.mark.slow
def test_a_file_named_by_set_is_relative_to_where_the_command_is_run(write, pokerlab):
    write("mine.py", MINE)
    write("study/base.toml", "players = 8\ntournaments = 2")
    result = pokerlab.json(
        "run", "study/base.toml", "--set", "population.mine.py:folder:rate=1=0.5"
    )
    assert result["points"][0]["parameters"]["head_counts"][2] == ["folder:rate=1", 4]


def test_a_table_under_a_dotted_key_of_the_sweep_reads_as_it_does_when_it_is_set():
    values = {"sweep.population": {"rational": [0.25, 0.5]}}
    expected = {"population.rational": [0.25, 0.5]}
    assert Scenario(values).sweep == Scenario({}).with_values(values).sweep == expected


def test_setting_a_swept_key_fixes_it(write):
    scenario = Scenario.load(write("clean.toml", CLEAN)).with_values({"Rational_Density": 0.75})
    assert [point.parameters for point in scenario.points] == [{"stack": 300}, {"stack": 500}]
    assert scenario.points[0].settings["population"] == {"rational": 0.75, "random": "rest"}


@pytest.mark.slow
def test_a_scenario_written_as_toml_gives_the_same_results_from_anywhere(write):
    write("study/mine.py", MINE)
    values = {"population.mine.py:folder": 0.25, "max_raises": None, "players": 8, "seed": 1}
    scenario = Scenario(values | {"tournaments": 5}, write("study/x", "").parent)
    again = run(write("elsewhere/copy.toml", scenario.to_toml()))
    pd.testing.assert_frame_equal(again.table, run(scenario).table)


def test_a_sweep_of_one_is_the_model_with_that_seed():
    model = SkillTournament(players=64, tilt=True, rng=7)
    model.run_model()
    (row,) = run(
        "tilt", {"players": 64, "tournaments": 1, "mirror": "play"}, seed=7
    ).table.itertuples()
    assert (row.seed, row.hands, row.transitions) == (7, model.hands, model.transitions)


@pytest.mark.slow
@pytest.mark.parametrize("name", built_in_names())
def test_each_built_in_scenario_can_be_listed_printed_and_copied(pokerlab, write, name):
    assert pokerlab.json("scenarios")["scenarios"][name]
    copy = Scenario.load(write("copy.toml", pokerlab.text("scenarios", name)))
    assert copy.points == Scenario.load(name).points
    assert Sweep(copy).results.points


def test_the_evolving_population_can_be_swept_and_reopened():
    values = {"model": "evolution", "players": 20, "steps": 5, "tournaments": 2, "seed": 1}
    results = run(values | {"sweep": {"population.set:1,3": [0.1, 0.9]}}, workers=1)
    model = results.reopen(point=1, tournament=1)
    model.run_model()
    last = model.datacollector.get_model_vars_dataframe().iloc[-1].drop("finished")
    assert results.table.iloc[-1][last.index].tolist() == last.tolist()


def test_users_text_cannot_become_a_formula_in_a_csv():
    table = pd.DataFrame({"=name": ["=1+1", "+x", "@x", " -x", "-0.5", "a=b"], "n": [-1] * 6})
    assert csv_text(table).split() == [
        *("'=name,n", "'=1+1,-1", "'+x,-1", "'@x,-1"),
        *("'", "-x,-1", "-0.5,-1", "a=b,-1"),
    ]
