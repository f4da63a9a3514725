"""A user's own model in a scenario."""

import shutil
from pathlib import Path

import cloudpickle
import pytest

from pokerlab.abm import AgentError, InputError, Season, Tournament
from pokerlab.abm.models.registry import runs_of
from pokerlab.dashboards.state.library import Library
from pokerlab.dashboards.state.sweep_draft import SweepDraft
from pokerlab.scenarios import load, run

EXAMPLES = Path(__file__).parents[3] / "examples"
SMALL = {"players": 8, "stack": 200, "tournaments": 4}
MODELS = """
import random

from pokerlab.abm import PlayerModel, Season, Tournament

class Plain(Tournament): pass

class Club(Season): pass

class School(Tournament):
    def __init__(self, pupils=0, seed=None):
        super().__init__(players=4, stack=200, seed=seed)
        for player in self.players_in()[:pupils]:
            player.kind = "always_call"

class Ladder(PlayerModel):
    def step(self):
        self.play([self.players_in()[:2]])
        self.running = self.steps_played < 3

class Unseeded(Tournament):
    def __init__(self, **settings):
        super().__init__(players=2)

class Deaf(Tournament):
    def __init__(self, rng=None, **settings):
        super().__init__(players=2, rng=rng)

class Clumsy(PlayerModel):
    def step(self):
        return 1 / 0

class Stranger: pass

class Lonely(PlayerModel):
    def step(self):
        self.play([self.players_in()[:1]])  # the bad call

class Orphan(PlayerModel):
    def __init__(self, **settings):
        self.queue = self.players_in()

class Shuffler(Ladder):
    def step(self):
        random.shuffle(self.players_in())

class Drawn(Ladder):
    def __init__(self, **settings):
        super().__init__(**settings)
        self.first = random.choice(self.players_in())

class Drawish(PlayerModel):
    def step(self):
        self.champion, self.running = self.agents[0] if self.seed % 2 else None, False
"""
BAD_CALL = MODELS.lstrip().partition("# the bad call")[0].count("\n") + 1


@pytest.fixture
def study(tmp_path, write):
    write("study/mine.py", MODELS)
    for name in ("swiss.py", "swiss.toml"):
        shutil.copy(EXAMPLES / name, tmp_path / "study")
    return tmp_path / "study"


def test_a_folder_of_a_format_resumes_after_a_move_and_opens_without_running_its_code(study):
    whole = run(study / "swiss.toml", SMALL, seed=1, workers=1).table
    assert whole["step"].tolist() == whole["rounds"].tolist() == [1] * 4 + [3] * 4 + [9] * 4
    run(study / "swiss.toml", SMALL | {"tournaments": 2}, seed=1, out=study / "out", workers=1)
    moved = study.rename(study.with_name("moved"))
    resumed = run(moved / "swiss.toml", SMALL, out=moved / "out", workers=1)
    assert resumed.table.to_csv() == whole.to_csv()
    model = resumed.reopen(2, 3)
    model.run_model()
    assert (model.rounds, model.hands) == (9, whole["hands"].iloc[-1])

    with pytest.raises(InputError, match="rounds is 1 there, and 2 here"):
        run(moved / "swiss.toml", SMALL | {"sweep.rounds": [2, 3, 9]}, out=moved / "out")
    (moved / "out/files/1/swiss.py").write_text("raise SystemExit")
    assert sum(load(moved / "out").points[0].champions.values()) == 4


@pytest.mark.parametrize(
    ("name", "cls", "more"), [("Plain", Tournament, {}), ("Club", Season, {"steps": 3})]
)
def test_a_plain_subclass_plays_as_the_built_in_model(name, cls, more, study):
    values = SMALL | more | {"tilt": True, "mirror": "play"}
    own, built_in = (
        run(values | {"model": model}, seed=1, workers=1).table
        for model in (f"{study}/mine.py:{name}", cls.__name__.lower())
    )
    shared = [column for column in built_in if column != "coin_matches"]
    assert own[shared].to_csv() == built_in[shared].to_csv()


def test_a_champion_of_a_kind_that_nobody_entered_as_is_counted(study):
    values = {"model": f"{study}/mine.py:School", "tournaments": 4, "pupils": 4}
    [point] = run(values, seed=1, workers=1).points
    assert point.champions == {"rational": 0, "random": 0, "always_call": 4}
    assert sum(point.champions_by_starting_kind.values()) == 4


def test_a_format_without_a_champion_counts_no_titles(study):
    [point] = run(SMALL | {"model": f"{study}/mine.py:Ladder"}, seed=1, workers=1).points
    assert (point.champions, point.mean("step").value) == ({}, 3)


def test_runs_that_end_without_a_champion_leave_the_other_titles_counted(study):
    values = {"model": f"{study}/mine.py:Drawish", "players": 4, "tournaments": 12}
    results = run(values, seed=1, workers=1, out=study / "out")
    titles = sum(results.table["seed"] % 2)
    assert 0 < titles < 12
    for [point] in (results.points, load(study / "out").points):
        assert sum(point.champions_by_starting_kind.values()) == titles


def test_a_format_that_never_ends_is_named_before_it_runs(study):
    def notices(name):
        return runs_of(f"{study}/mine.py:{name}")({"players": 4}).notices()

    assert "may never end" in notices("Lonely")[0]
    assert notices("Ladder") == notices("Drawish") == notices("Plain") == []


def test_a_folder_without_results_takes_the_model_once_its_mistake_is_mended(study):
    values, file = SMALL | {"model": f"{study}/mine.py:Clumsy"}, study / "mine.py"
    with pytest.raises(AgentError, match="ZeroDivisionError"):
        run(values, out=study / "out", workers=1)
    file.write_text(MODELS.replace("return 1 / 0", "self.running = False"))
    run(values, seed=5, out=study / "out", workers=1)
    assert (load(study / "out").tournaments, load(study / "out").seed) == (4, 5)
    assert (study / "out/files/1/mine.py").read_text() == file.read_text()
    with pytest.raises(InputError, match="different experiment"):
        run(values, seed=6, out=study / "out", workers=1)


def test_a_worker_needs_neither_the_models_file_nor_an_agents(study):
    agent = Path(shutil.copy(EXAMPLES / "bluffer.py", study))
    settings = {"players": 4, "stack": 200, "population": {f"{agent}:bluffer": 1}}
    runs = runs_of(f"{study}/swiss.py:Swiss")(settings)
    job, hands = cloudpickle.dumps(runs), runs([1, 2])["hands"].tolist()
    shutil.rmtree(study)
    assert cloudpickle.loads(job)([1, 2])["hands"].tolist() == hands


@pytest.mark.parametrize(
    ("model", "values", "error", "message"),
    [
        ("swiss.py:Swiss", {"round": 3}, InputError, "Did you mean 'rounds'"),
        ("swiss.py:Swiss", {"stak": 3}, InputError, "Did you mean 'stack'"),
        ("swiss.py:Swis", {}, InputError, "Did you mean 'Swiss'"),
        ("mine.py:School", {"stack": 3}, InputError, r"must accept \*\*settings"),
        ("mine.py:Unseeded", {}, InputError, "must take the seed"),
        ("mine.py:Deaf", {"stack": 3}, InputError, "Deaf ignores stack"),
        ("mine.py:Stranger", {}, InputError, "Subclass pokerlab.abm.PlayerModel"),
        ("mine.py:Clumsy", {}, AgentError, r"mine.py, line \d+: ZeroDivisionError"),
        ("mine.py:Lonely", {}, InputError, rf"mine.py, line {BAD_CALL}: .* cannot play each other"),
        ("mine.py:Orphan", {}, InputError, r"Orphan must call super\(\).__init__"),
        ("mine.py:Shuffler", {}, AgentError, r"line \d+: .*shuffle.*the model's self.random"),
        ("mine.py:Drawn", {}, AgentError, r"line \d+: .*choice.*the model's self.random"),
    ],
)
def test_a_mistake_in_a_model_or_its_keys_is_named(model, values, error, message, study):
    with pytest.raises(error, match=message):
        run({"model": f"{study}/{model}", "tournaments": 1} | values, seed=1, workers=1)


@pytest.mark.parametrize("preset", ["swiss.toml", "Swiss", "School"])
def test_the_dashboards_form_has_a_control_for_a_models_own_argument(preset, study, write):
    school = write("school.py", MODELS.split("class Ladder")[0])
    draft = SweepDraft(Library([study / "swiss.toml", study / "swiss.py", school]), "tilt")
    name = "pupils" if preset == "School" else "rounds"
    assert draft.edit("scenario", preset), draft.refused
    assert draft.edit(f"sweep.{name}" if "." in preset else name, "2, 4"), draft.refused
    assert [point.settings[name] for point in draft.scenario().points] == [2, 4]


def test_the_dashboard_enters_any_agent_in_a_format_that_does_not_fix_its_field(study, write):
    fixed = write("school.py", MODELS.split("class Ladder")[0])
    draft = SweepDraft(Library([study / "swiss.py", fixed]), "tilt")
    assert draft.edit("scenario", "Swiss"), draft.refused
    assert draft.edit("add", "always_call"), draft.refused
    assert list(draft.scenario().values["population"]) == ["rational", "random", "always_call"]
    assert draft.edit("scenario", "School"), draft.refused
    assert "population" not in draft.scenario().values


def test_the_interval_of_a_share_in_a_format_stays_between_0_and_1(study):
    values = SMALL | {"model": f"{study}/mine.py:Ladder", "tilt": "big_loss:loss=2", "players": 2}
    results = run(values, {"tournaments": 3}, seed=1, workers=1)
    share = results.points[0].mean("calm_share")
    assert 0 < share.value < 1
    assert share.low == 0 or share.high == 1
