import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from pokerlab.abm import AgentError, InputError
from pokerlab.scenarios import PokerEnv, duel

KUHN = Path(__file__).parents[3] / "examples" / "kuhn.py"
pytestmark = pytest.mark.filterwarnings("ignore::pokerlab.abm.values.errors.InterpretedWarning")


def by_strength(observation, mask):
    return 4 if observation[0] > 0.7 and mask[4] else 1


def episode(env, policy=by_strength, **reset):
    """Its rewards."""
    (observation, info), rewards, is_over = env.reset(**reset), [], False
    while not is_over:
        observation, reward, is_over, _, info = env.step(policy(observation, info["action_mask"]))
        assert observation in env.observation_space
        rewards.append(reward)
    return rewards


@pytest.mark.filterwarnings("error", "ignore:.*Not able to test alternative render modes")
@pytest.mark.parametrize(
    ("opponent", "settings"),
    [
        ("random", {}),
        ("always_shove", {"streets": 4, "reward": "match"}),
        ("adaptive", {"streets": 2, "max_raises": 0}),
        ("rational", {"stack": 8}),
        ("nash", {"game": "simplest"}),
        (f"{KUHN}:honest", {"game": f"{KUHN}:Kuhn"}),
    ],
)
def test_it_passes_the_checks_of_gymnasium(opponent, settings):
    check_env(PokerEnv(opponent, **settings))


@pytest.mark.slow
def test_the_episodes_are_the_matches_of_a_duel_that_the_policy_plays():
    settings = {"streets": 4, "stack": 300}
    by_chips, by_match = (PokerEnv("equity", reward=r, **settings) for r in ("chips", "match"))
    ends = []
    for seed in (5, *[None] * 19):
        chips, (*before, end) = episode(by_chips, seed=seed), episode(by_match, seed=seed)
        assert (sum(chips), any(before)) == (300 * end, False)
        ends.append(end)
    agent = by_chips.agent(by_strength)
    wins = [duel(agent, "equity", matches=n, seed=5, workers=1, **settings).wins for n in (7, 20)]
    assert wins == [ends[:7].count(1), ends.count(1)]
    assert 0 < wins[1] < 20


def test_a_policys_notice_blames_no_line_of_pokerlabs():
    with pytest.warns(UserWarning, match=r"slower\. A policy is always asked in Python\.$"):
        duel(PokerEnv().agent(by_strength), "random", matches=1)


@pytest.mark.parametrize("action", [5, 6, -1, 1.0, True, "fold", np.array([0, 1])])
def test_an_illegal_action_is_explained_and_loses_nothing(action):
    env, twin = (PokerEnv("random", max_raises=0) for _ in range(2))
    assert env.reset(seed=1)[1]["action_mask"].tolist() == [1, 1, 0, 0, 0, 0]
    with pytest.raises(InputError, match=r"Legal: 0 \(fold\), 1 \(check or call\)\.$"):
        env.step(action)
    twin.reset(seed=1)
    assert (env.step(1)[1], env.spot) == (twin.step(np.int64(1))[1], twin.spot)


def test_a_step_needs_a_match_in_play():
    env = PokerEnv(stack=50)
    for _ in range(2):
        with pytest.raises(InputError, match=r"Call reset\(\)"):
            env.step(1)
        episode(env, lambda *_: env.action_space.sample(), seed=1)


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"reward": "fun"}, "reward"), ({"seed": 1}, "reset"), ({"stack": 1}, "Raise the stack")],
)
def test_what_cannot_be_played_is_refused(settings, message):
    with pytest.raises(InputError, match=message):
        PokerEnv(**settings)


def test_several_run_side_by_side():
    envs = gymnasium.vector.SyncVectorEnv([lambda: PokerEnv(stack=30)] * 3)
    envs.reset(seed=1)
    assert sum(envs.step(np.ones(3, int))[2].sum() for _ in range(40)) > 3


@pytest.mark.slow
def test_weights_choose_among_the_legal_actions_by_the_seed():
    env, keys = PokerEnv(), {"matches": 10, "seed": 1, "workers": 1, "stack": 100}
    mixed = env.agent(lambda observation, mask: [0, 1, 0, 0, 0, 9], name="mixed")
    assert duel(mixed, "random", **keys) == duel(mixed, "random", **keys)
    with pytest.raises(AgentError, match="one above 0 for a legal action"):
        duel(env.agent(lambda observation, mask: 1 - mask), "random", **keys)


@pytest.mark.slow
def test_a_policy_in_a_file_enters_a_league_on_any_number_of_workers(pokerlab, write):
    source = """
        import numpy as np
        from pokerlab.scenarios import PokerEnv

        WEIGHTS = np.linspace(1, 2, 6)

        @PokerEnv(streets=4).agent
        def learned(observation, mask):
            return WEIGHTS ** (10 * observation[0] - 6)
    """
    command = "league", f"{write('mine.py', source)}:learned", "random", "--seed", 1
    command += "--streets", 4, "--stack", 100, "--matches", 100, "--workers"
    one, two = (pokerlab.json(*command, workers) for workers in (1, 2))
    assert one == two
    assert {each["kind"] for each in one["ranking"]} == {"learned", "random"}


@pytest.mark.slow
def test_without_gymnasium_only_the_environment_is_missing():
    program = (
        "import sys; sys.modules['gymnasium'] = None\n"
        "from pokerlab.scenarios import *; print(duel.__name__)\n"
        "from pokerlab.scenarios import PokerEnv"
    )
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert result.stdout == "duel\n"
    assert "install pokerlab's extra `rl`" in result.stderr
