import ast
import importlib
import re
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from pokerlab.abm import Tournament
from pokerlab.abm.engine.compiled.loops import LazyLoop
from pokerlab.scenarios import SkillTournament, check, duel, run

EXAMPLES = Path(__file__).parents[1] / "examples"
KUHN = EXAMPLES / "kuhn.py"


@pytest.mark.slow
@pytest.mark.parametrize("name", ["bluffer", "detective", "losing_streak", "moods", "kuhn"])
def test_each_example_passes_the_check(name):
    results = check(EXAMPLES / f"{name}.py")
    assert min(result.hands for result in results) > 1000
    assert [result.problems for result in results] == [[]] * len(results)
    assert all(result.compiles for result in results)


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.name)
def test_the_examples_use_public_names_only(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("pokerlab"):
            public = importlib.import_module(node.module).__all__
            assert {alias.name for alias in node.names} <= set(public)


@pytest.mark.slow
def test_more_bluffs_are_called_as_the_bluffer_bluffs_more():
    results = run(EXAMPLES / "bluffing.toml", {"tournaments": 2}, workers=1)
    never, seldom, often = (point.mean("bluffs_called").value for point in results.points)
    assert 0 == never < seldom < often


def test_the_docs_show_and_so_run_the_example_of_a_measured_index():
    page = (EXAMPLES.parent / "docs" / "experiments.md").read_text("utf-8")
    assert (EXAMPLES / "temper_index.toml").read_text("utf-8") in page


def test_the_detective_finds_out_random_players_and_no_rational_ones():
    population = {f"{EXAMPLES / 'detective.py'}:Detective": 0.4, "rational": 0.3, "random": 0.3}
    model = Tournament(population=population, players=128, rng=1)
    model.run_model()
    verdicts = {"rational": [], "random": [], "Detective": []}
    for match in model.matches:
        for seat, player in enumerate(match.players):
            if player.kind == "Detective":
                verdicts[match.kinds[1 - seat]].append(player.verdicts[match.round - 1])
    assert np.mean(verdicts["random"]) > 0.7
    assert verdicts["rational"]
    assert not any(verdicts["rational"])


@pytest.mark.slow
def test_a_losing_streak_tilts_players_who_then_recover():
    rule = f"{EXAMPLES / 'losing_streak.py'}:losing_streak"
    results = [
        duel("rational", "random", tilt=f"{rule}:calm={calm}", matches=2000, seed=1)
        for calm in (0, 1)
    ]
    assert min(result.tilts for result in results) > 1000
    assert results[0].winners["rational"] == results[0].wins_without_tilt
    assert results[1].winners["rational"] > results[1].wins_without_tilt


@pytest.mark.slow
def test_kuhns_equilibrium_loses_an_eighteenth_of_an_ante_for_the_first_to_act():
    """Within 4 standard errors."""
    model = Tournament(
        f"{KUHN}:Kuhn", f"{KUHN}:equilibrium=1", players=256, stack=100, blinds=[1], rng=1
    )
    model.step()
    hands = [hand for match in model.matches for hand in match.replay(3000)]
    won = np.array([hand.won[hand.button] for hand in hands if min(hand.stacks) >= 2])
    error = won.std() / len(won) ** 0.5
    assert 4 * error < 1 / 18 / 5
    assert won.mean() == pytest.approx(-1 / 18, abs=4 * error)


@pytest.mark.slow
def test_a_users_game_runs_in_a_sweep_on_other_processes(write):
    reporter = write("mine.py", "def rounds(model): return model.round")
    scenario = {
        "game": f"{KUHN}:Kuhn",
        "population": {f"{KUHN}:equilibrium": 0.5, f"{KUHN}:honest": 0.5},
        "players": 8,
        "tournaments": 40,
        "seed": 1,
    }
    on_arrays = run(scenario).table
    in_workers = run(scenario | {"reporters": f"{reporter}:rounds"}, workers=2).table
    assert in_workers.drop(columns="rounds").equals(on_arrays)
    assert (on_arrays["champion_kind"] == "equilibrium").mean() > 0.5


@pytest.mark.slow
def test_a_users_game_plays_the_same_in_a_long_run(monkeypatch):
    def result():
        agents = f"{KUHN}:honest", f"{KUHN}:equilibrium"
        return duel(*agents, game=f"{KUHN}:Kuhn", matches=2000, seed=1, workers=1)

    def compiled(engine):
        engines.append(({source.__name__ for source in engine.sources}, compile_engine(engine)))
        return engines[-1][1]

    short, engines, compile_engine = result(), [], LazyLoop.compile
    monkeypatch.setattr("pokerlab.abm.engine.referee.LONG_RUN", 1)
    monkeypatch.setattr(LazyLoop, "compile", compiled)
    long = result()
    ((sources, engine),) = engines
    assert {"Kuhn", "honest", "equilibrium"} <= sources  # The general engine inlines none of them.
    assert len(engine.signatures) == 1
    assert (long.wins, long.hands) == (short.wins, short.hands)


@pytest.mark.slow
def test_an_agent_for_a_users_game_may_have_a_file_of_its_own(write):
    game = write("kuhn.py", KUHN.read_text("utf-8"))
    source = "from kuhn import BET, Kuhn\n@Kuhn.strategy\ndef bold(spot, rng): return BET"
    agents = f"{write('mine.py', source)}:bold", f"{game}:equilibrium"
    assert duel(*agents, game=f"{game}:Kuhn", matches=2000, seed=1).win_rate.high < 0.5


@pytest.mark.slow
def test_the_batch_run_example_prints_its_table():
    command = [sys.executable, str(EXAMPLES / "batch_run.py")]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    printed = [[float(cell) for cell in line.split()[-3::2]] for line in lines[2:]]

    def titles(density, tilt):
        models = [SkillTournament(256, density, tilt=tilt, rng=seed) for seed in range(25)]
        for model in models:
            model.run_model()
        return sum(model.champion.kind == "rational" for model in models)

    expected = [titles(density, tilt) for tilt in (False, True) for density in (0.05, 0.25)]
    assert min(expected) > 0
    assert printed == [[count / 25, 25] for count in expected]


@pytest.mark.slow
def test_a_table_of_action_values_learns_to_beat_rational(pokerlab, capsys):
    runpy.run_path(str(EXAMPLES / "action_values.py"), run_name="__main__")
    assert float(re.search(r"\[([\d.]+)%", capsys.readouterr().out)[1]) > 50
    assert (
        duel(
            f"{EXAMPLES / 'action_values.py'}:Tabular", "rational", matches=2000, seed=1
        ).win_rate.high
        < 0.5
    )


@pytest.mark.slow
def test_it_pays_to_be_slow_to_tilt(pokerlab):
    found = runpy.run_path(str(EXAMPLES / "temper.py"))
    rounds = found["players"].groupby(found["tempers"], observed=True)["round_reached"]
    assert rounds.mean()["slow"] - rounds.mean()["quick"] > 4 * rounds.sem().sum()
