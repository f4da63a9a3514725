import json
import shutil
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from pokerlab.abm import InputError, Tournament
from pokerlab.abm.engine import Referee
from pokerlab.abm.kinds.trained import load_trained
from pokerlab.scenarios import duel, league, load, run, train

pytestmark = pytest.mark.filterwarnings("ignore::pokerlab.abm.values.errors.InterpretedWarning")

STORED = Path(__file__).parents[2] / "release" / "trained_1"
SOURCE = (STORED / "veterans.py").read_text("utf-8")
QUICK = {"stack": 300, "seed": 1}
SUMS = """
from pokerlab.abm import Player, holdem


class Sums(Player):
    def __init__(self, model, overflows_at=0):
        super().__init__(model)
        self.overflows_at, self.matches, self.total = overflows_at, 0, 0

    def act(self, spot, rng):
        return holdem.FOLD if self.total % 3 == 1 else holdem.CALL

    def after_hand(self, hand):
        self.total += hand.won + hand.number

    def after_match(self, match):
        self.matches += 1
        if self.matches == self.overflows_at:  # Compiled code gives this match up.
            self.total += self.matches**10 % 7
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    (path := tmp_path_factory.mktemp("agents") / "veterans.py").write_text(SOURCE, "utf-8")
    return path.parent


@pytest.fixture(params=["Veteran", "Bookkeeper"], ids=["compiled", "interpreted"])
def spec(request, folder):
    return f"{folder / 'veterans.py'}:{request.param}"


def hands(agent, workers=1):
    return duel(agent, "random", matches=60, workers=workers, **QUICK).hands


@pytest.mark.slow
def test_a_player_keeps_its_memory_through_its_training_and_the_curve_shows_it(spec):
    training = train(spec, ["random", "always_shove"], matches=80, **QUICK)
    assert training.agent.memory["matches"] == training.agent.matches == 80
    curve = training.curve
    assert curve["opponent"].tolist() == ["random", "always_shove"] * 20
    assert curve["win_rate"][:4].sum() == 0 < curve["win_rate"][20:].sum()
    assert (curve["win_rate"] * 2).sum() == training.agent.memory["wins"]
    assert len(training.plot().axes[0].collections) == 2
    assert train(training.agent, matches=5, **QUICK).agent.memory["matches"] == 85


@pytest.mark.slow
@pytest.mark.parametrize("overflows_at", [0, 130])
def test_training_many_matches_at_once_gives_what_python_gives_one_by_one(
    overflows_at, write, monkeypatch
):
    spec = f"{write('sums.py', SUMS)}:Sums:{overflows_at}"

    def trained():
        training = train(spec, [spec, "random"], matches=150, stack=30, seed=1)
        return training.agent.memory, training.curve.to_dict()

    at_once = trained()
    monkeypatch.setattr(
        "pokerlab.scenarios.learning.training.Referee", partial(Referee, compile=False)
    )
    assert at_once == trained()
    assert at_once[0]["matches"] == 150


@pytest.mark.slow
def test_a_frozen_player_never_changes_and_a_learning_one_goes_on(spec):
    agent = train(spec, matches=20, **QUICK).agent
    assert hands(agent) == hands("always_call") != hands(agent.learning())
    for entered, learns in ((agent, False), (agent.learning(), True)):
        (model := Tournament(population={entered: 1}, players=4, stack=300, rng=1)).run_model()
        assert (model.champion.matches, model.champion.learning) == (20 + 2 * learns, learns)
        assert (model.champion.turns[0] > agent.memory["turns"][0]) == learns
    assert agent.memory["matches"] == 20


@pytest.mark.slow
def test_a_trained_agent_gives_one_result_on_any_number_of_workers(spec):
    agent = train(spec, matches=20, **QUICK).agent
    assert hands(agent.learning(), workers=2) == hands(agent.learning())
    table = league([agent, agent.learning(), "random"], matches=60, workers=1, **QUICK)
    assert len(table.ranking) == 3


@pytest.mark.slow
def test_a_saved_agent_can_be_named_anywhere_and_goes_into_a_results_folder(
    spec, folder, pokerlab, tmp_path
):
    agent = train(spec, matches=20, **QUICK).agent
    agent.save(folder / "old.npz")
    home = shutil.copytree(folder, tmp_path / "home")
    options = "random", "--matches", 60, "--stack", 300, "--seed", 1, "--workers", 1
    assert pokerlab.json("duel", "home/old.npz", *options)["hands"] == hands(agent)
    assert pokerlab.json("duel", "home/old.npz:frozen=false", *options)["hands"] == hands(
        agent.learning()
    )

    values = {"population": "home/old.npz=0.5, random=rest", "players": 4, "tournaments": 2}
    rows = run(values | QUICK, out="out", workers=1).table
    assert run(values | QUICK, {"tournaments": 3}, out="out", workers=1).tournaments == 3
    train("home/old.npz", matches=1, **QUICK).agent.save(home / "old.npz")
    with pytest.raises(InputError, match=r"old\.npz is not the same"):
        run(values | QUICK, out="out")
    shutil.rmtree(home)
    (model := load("out").reopen(0, 1)).run_model()
    assert model.hands == rows["hands"][1]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["veteran", "bookkeeper"])
def test_a_file_of_format_1_opens(name):
    assert hands(f"{STORED / name}.npz") == hands("always_call")


def test_a_saved_agent_says_if_its_class_is_missing_or_has_renamed_its_memory(tmp_path):
    file = shutil.copy(STORED / "veteran.npz", tmp_path)
    with pytest.raises(InputError, match="Keep the two files together"):
        load_trained(file)
    (tmp_path / "veterans.py").write_text(SOURCE.replace("self.turns", "self.moves"), "utf-8")
    with pytest.warns(UserWarning, match=r"self\.turns, which veterans\.py no longer names"):
        load_trained(file)


def test_what_cannot_be_trained_saved_or_read_is_refused(folder, tmp_path):
    agent = train(f"{folder / 'veterans.py'}:Veteran", matches=1).agent
    (tmp_path / "text.npz").write_text("no archive", "utf-8")
    np.savez(tmp_path / "newer.npz", pokerlab=np.array(json.dumps({"format": 2})))
    np.savez(tmp_path / "pickle.npz", pokerlab=np.array([object()]))
    for attempt, message in [
        (lambda: train("rational"), "rational has no memory"),
        (lambda: train(agent, []), "against is empty"),
        (lambda: agent.save(tmp_path / "agent.pkl"), r"End the name with \.npz"),
        (lambda: agent.save(tmp_path / "nowhere" / "a.npz"), "Cannot write"),
        (lambda: hands(f"{STORED}/veteran.npz:patience=3"), "keeps the parameters"),
        (lambda: hands(f"{tmp_path}/missing.npz"), "Cannot read"),
        (lambda: hands(f"{tmp_path}/text.npz"), "is damaged, or is no trained agent"),
        (lambda: hands(f"{tmp_path}/pickle.npz"), "is damaged, or is no trained agent"),
        (lambda: hands(f"{tmp_path}/newer.npz"), "Upgrade pokerlab"),
        (lambda: run({"population": {agent: 1}}, out=tmp_path / "out"), "Save it"),
    ]:
        with pytest.raises(InputError, match=message):
            attempt()
