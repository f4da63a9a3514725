"""What Mesa's tutorial teaches works on pokerlab's models: subclasses, collectors and copies."""

import copy
import pickle
import subprocess
import sys

import mesa
import pandas as pd
import pytest

from pokerlab.abm import Evolution, InputError, Player, Season, Tournament, holdem
from pokerlab.abm.models import copying
from pokerlab.scenarios import SkillTournament

MODELS = {
    "tournament": lambda **more: Tournament(players=12, stack=500, tilt=True, rng=1, **more),
    "evolution": lambda **more: Evolution(players=12, steps=4, revision=0.5, rng=1, **more),
}


def outcome(model):
    model.run_model()
    collector = model.datacollector
    return collector.get_model_vars_dataframe().to_csv() + (
        collector.get_table_dataframe("players").to_csv()
    )


def batch(cls, parameters, **options):
    rows = mesa.batch_run(cls, parameters, display_progress=False, **options)
    return pd.DataFrame(rows)


@pytest.mark.parametrize("steps", [0, 1, 2])
@pytest.mark.parametrize(
    "clone", [copy.deepcopy, copy.copy, lambda model: pickle.loads(pickle.dumps(model))]
)
@pytest.mark.parametrize("name", MODELS)
def test_a_copy_plays_on_to_the_same_end_and_leaves_the_original_alone(name, clone, steps):
    more = {"pace": "level", "population": "adaptive=0.1, push_fold=0.4, random=rest"}
    model = MODELS[name](agent_reporters={"kind": "kind"}, **more if name == "tournament" else {})
    for _ in range(steps):
        model.step()
    twin, branch = clone(model), clone(model)
    branch.agents.set("kind", "always_shove" if name == "tournament" else "set:1")
    ends = outcome(branch), outcome(twin)
    assert model.steps == steps
    assert ends[0] != ends[1] == outcome(model)
    assert mesa.Agent(twin).unique_id == 13
    pd.testing.assert_frame_equal(
        *(m.datacollector.get_agent_vars_dataframe() for m in (twin, model))
    )


AGENTS = """
from pokerlab.abm import Player, Tournament, holdem

class Grudge(Player):
    losses = 0

    def act(self, spot, rng):
        return holdem.CALL if self.losses % 3 else holdem.FOLD

    def after_hand(self, hand):
        self.losses += hand.won < 0

@holdem.strategy
def tight(spot, rng):
    return holdem.CALL if spot.group < 9 else holdem.FOLD

class Mine(Tournament):
    def __init__(self, population, seed=None):
        super().__init__(population=population, players=8, stack=500, pace="level", seed=seed,
                         reporters={"left": lambda model: model.alive})
"""


@pytest.mark.slow
def test_a_pickle_takes_the_code_of_a_file_and_of_a_notebook_to_another_process(write, tmp_path):
    file, notebook = write("mine.py", AGENTS), {"__name__": "__main__"}
    exec(AGENTS, notebook)
    model = notebook["Mine"]({f"{file}:Grudge": 0.5, notebook["tight"]: 0.5}, seed=1)
    model.step()
    model.agents[0].kind = notebook["Grudge"]
    data = pickle.dumps(model)
    file.unlink()
    script = (
        "import pickle, sys; model = pickle.load(sys.stdin.buffer); model.run_model(); "
        "print(model.hands, model.champion.unique_id, len(model.matches[-1].replay()))"
    )
    done = subprocess.run([sys.executable, "-c", script], input=data, capture_output=True)
    model.run_model()
    expected = [model.hands, model.champion.unique_id, model.matches[-1].hands]
    assert list(map(int, done.stdout.split())) == expected, done.stderr


@pytest.mark.parametrize("name", MODELS)
def test_agent_reporters_and_tables_work_as_in_mesa(name):
    class Dealer(mesa.Agent):
        kind, tips = "dealer", 3

    model = MODELS[name](
        agent_reporters={"kind": "kind", "twice": lambda agent: 2 * agent.unique_id},
        agenttype_reporters={Dealer: {"tips": "tips"}},
        tables={"notes": ["text"]},
    )
    Dealer(model)
    model.run_model()
    collector = model.datacollector
    collector.add_table_row("notes", {"text": "done"})
    agents = collector.get_agent_vars_dataframe()
    assert agents.index.unique("Step").tolist() == [1, 2, 3, 4]
    assert agents.loc[4, "kind"].tolist() == model.agents.get("kind")
    assert agents.loc[(1, 13), "twice"] == 26
    assert collector.get_agenttype_vars_dataframe(Dealer)["tips"].tolist() == [3] * 4
    assert collector.get_table_dataframe("notes")["text"].tolist() == ["done"]


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"tables": {"players": ["a"]}}, "already a table"),
        ({"agent_reporters": "round"}, "no agent has an attribute 'round'"),
        ({"tables": "notes"}, "put it in a list"),
        ({"scenario": "figure1a"}, "scenario"),
    ],
)
def test_a_bad_argument_for_mesa_gets_a_clear_message(more, message):
    with pytest.raises(InputError, match=message):
        MODELS["tournament"](**more)


class AsInTheTutorial(Tournament):
    def __init__(self, players=8, seed=None):
        super().__init__(players=players, stack=500, seed=seed)
        self.players, self.seed = players, seed
        self.datacollector = mesa.DataCollector(
            {"round": "round", "alive": "alive", "used": "seed"}, {"in": "alive"}
        )

    def step(self):
        self.datacollector.collect(self)
        super().step()


@pytest.mark.parametrize("period", [1, -1])
@pytest.mark.parametrize(
    ("cls", "more"), [(Tournament, {"agent_reporters": "in=alive"}), (AsInTheTutorial, {})]
)
def test_in_batch_run_the_agents_rows_belong_to_their_step(cls, more, period):
    rows = batch(cls, {"players": 8, "seed": 1} | more, data_collection_period=period)
    steps = rows.groupby("Step").agg({"in": "sum", "alive": "first"})
    expected = [4, 2, 1] if period == 1 else [1]
    assert steps["in"].tolist() == steps["alive"].tolist() == expected


def test_a_subclass_that_names_its_seed_gets_each_seed_of_a_batch():
    assert batch(AsInTheTutorial, {"seed": [5, 6]})["used"].unique().tolist() == [5, 6]
    assert AsInTheTutorial(rng=7).seed == 7
    model = AsInTheTutorial()
    assert outcome(model) == outcome(AsInTheTutorial(seed=model.seed))


def test_a_subclass_may_use_a_keys_name_but_not_change_the_key_too_late():
    class Late(Tournament):
        def __init__(self, **attributes):
            super().__init__(players=4, blinds="constant")
            for name, value in attributes.items():
                setattr(self, name, value)

    assert Late(blinds="constant", max_raises=1, players=["Ann"]).players == ["Ann"]
    with pytest.raises(AttributeError, match="blinds cannot be written"):
        Late(blinds="rising")


def test_a_new_seed_takes_effect_or_raises():
    model = MODELS["tournament"]()
    for reset in (model.reset_rng, model.reset_randomizer):
        with pytest.raises(InputError, match="another rng"):
            reset(2)
    model = MODELS["evolution"]()
    model.reset_rng(2)
    assert outcome(model) != outcome(MODELS["evolution"]())


def test_a_scenario_of_mesas_gives_the_keys_and_the_seed():
    scenario = pytest.importorskip("mesa.experimental.scenarios").Scenario
    for cls in (Tournament, SkillTournament, Evolution, AsInTheTutorial):
        model = cls(scenario=scenario(players=6, rng=3))
        assert (len(model.agents), model.seed, model.scenario.players) == (6, 3, 6)
    assert Tournament(players=2, rng=4, scenario=scenario()).seed == 4
    with pytest.raises(InputError, match="Give it once"):
        Tournament(players=4, scenario=scenario(players=6))
    with pytest.raises(InputError, match="Did you mean 'stack'"):
        Tournament(scenario=scenario(stak=6))


def test_a_notebook_shows_models_and_players_and_users_text_stays_text():
    class Named(Player):
        def __init__(self, model):
            super().__init__(model)
            self.motto = "<i>"

        def act(self, spot, rng):
            return holdem.CALL

    model = Tournament(population={"<b>": 1}, agents={"<b>": Named}, players=2, stack=50, rng=1)
    assert repr(model) == "<Tournament with rng=1: not begun, 2 of 2 players in>"
    model.run_model()
    for shown in (model._repr_html_(), model.champion._repr_html_()):
        assert "&lt;b&gt;" in shown
        assert "<b>" not in shown
    assert "&lt;i&gt;" in model.champion._repr_html_()
    population = Evolution(population="set:1,3", rng=1)
    assert "set:1,3" in population._repr_html_()
    assert "set:1,3" in population.agents[0]._repr_html_()


@pytest.mark.parametrize("cls", [Tournament, Season])
@pytest.mark.parametrize("first", ["rational", Player])
def test_batch_run_does_not_play_the_keys_of_a_population_as_pure_fields(cls, first):
    with pytest.raises(InputError, match="put the dictionary in a list"):
        batch(cls, {"population": {first: 0.5, "random": 0.5}, "players": 4})


@pytest.mark.parametrize("cls", [Season, Evolution])
def test_the_row_of_a_run_that_max_steps_cut_short_says_so(cls):
    rows = batch(cls, {"steps": [2, 9], "players": 4, "seed": 1}, max_steps=4)
    assert rows["finished"].tolist() == [True, False]


class Clerk(mesa.Agent):
    def __init__(self, model):
        super().__init__(model)
        self.notes = []


def test_a_collected_list_stays_as_it_was_and_an_agent_has_none_for_what_it_lacks():
    model = Tournament(
        players=8,
        stack=200,
        rng=1,
        agent_reporters={"notes": "notes", "kind": "kind", "in": lambda agent: agent.alive},
        agenttype_reporters={Clerk: {"notes": "notes"}},
    )
    clerk = Clerk(model)
    while model.running:
        clerk.notes.append(model.round)
        model.step()
    by_type = model.datacollector.get_agenttype_vars_dataframe(Clerk)
    own = model.datacollector.get_agent_vars_dataframe().xs(clerk.unique_id, level="AgentID")
    assert by_type["notes"].tolist() == own["notes"].tolist() == [[0], [0, 1], [0, 1, 2]]
    assert own[["kind", "in"]].isna().all(axis=None)
    with pytest.raises(AttributeError, match="alvie"):
        Tournament(players=2, agent_reporters={"in": lambda agent: agent.alvie}).step()


def test_a_pickle_from_another_version_says_so(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(copying, "version", lambda package: "0.9.0")
        data = pickle.dumps(Tournament(players=2, rng=1))
    with pytest.raises(InputError, match=r"pickled by pokerlab 0\.9\.0"):
        pickle.loads(data)
    with pytest.raises(InputError, match="pickled by pokerlab 1,"):  # These gave a 1 for a version.
        copying.restored(1, b"cpokerlab.abm.engine.minds\nMinds\n.")
