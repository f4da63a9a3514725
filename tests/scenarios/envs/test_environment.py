import copy
import subprocess
import sys
from collections import Counter
from itertools import count
from pathlib import Path

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from pokerlab.abm import AgentError, InputError, Stream, holdem
from pokerlab.scenarios import PokerEnv, duel

KUHN = Path(__file__).parents[3] / "examples" / "kuhn.py"
pytestmark = pytest.mark.filterwarnings("ignore::pokerlab.abm.values.errors.InterpretedWarning")


def by_strength(observation, mask):
    """It also goes on betting where it made the last raise before the flop."""
    return 4 if observation[0] > 0.7 and mask[4] else 2 if observation[117] else 1


@holdem.strategy
def raises_once(spot, rng):
    return spot.min_raise if spot.raises == 0 else holdem.CALL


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


@pytest.mark.parametrize("action", [6, -1, 1.0, True, "fold", np.array([0, 1])])
def test_what_is_no_action_is_explained_and_loses_nothing(action):
    env, twin = (PokerEnv("random", max_raises=0) for _ in range(2))
    assert env.reset(seed=1)[1]["action_mask"].tolist() == [1, 1, 0, 0, 0, 0]
    with pytest.raises(InputError, match=r"is not an action\. The actions are 0 \(fold\), 1"):
        env.step(action)
    twin.reset(seed=1)
    assert (env.step(1)[1], env.spot) == (twin.step(np.int64(1))[1], twin.spot)


def test_a_raise_that_is_not_legal_is_a_call_and_info_says_so():
    env, twin = (PokerEnv("always_call", max_raises=0, stack=200) for _ in range(2))
    env.reset(seed=1), twin.reset(seed=1)
    for action in (2, 3, 4, 5):
        (seen, reward, *_, info), (same, equal, *_, other) = env.step(action), twin.step(1)
        assert (seen.tolist(), reward) == (same.tolist(), equal)
        assert (info["action_replaced"], other["action_replaced"]) == (True, False)


def test_the_observation_tells_how_each_earlier_street_went():
    def after(opponent, *actions):
        """In a hand that it begins on the button, with stacks of 1000 and a big blind of 20."""
        env = PokerEnv(opponent, streets=4, stack=1000, blinds=[20])
        next(n for n in count() if env.reset(seed=n) and env.spot.button and env.spot.hand == 1)
        return [env.step(action)[0] for action in actions][-1][116:].reshape(3, 4)

    nothing = [0, 0, 0, 0]
    # The raises as n / (n + 1), whether you or the opponent made the last, and each one's total.
    assert np.allclose(after("always_call", 1), [[0, 0, 0, 0.02], nothing, nothing])
    assert np.allclose(after("always_call", 2), [[1 / 2, 1, 0, 0.04], nothing, nothing])
    assert np.allclose(after(raises_once, 1, 1), [[1 / 2, 0, 1, 0.04], nothing, nothing])
    assert np.allclose(
        after(raises_once, 1, 1, 2, 1),
        [[1 / 2, 0, 1, 0.04], [2 / 3, 1, 0, 0.08], [1 / 2, 0, 1, 0.1]],
    )


def test_a_list_of_opponents_is_drawn_from_for_each_episode():
    names, settings = ["always_call", "always_shove", "random"], {"stack": 100}
    mixed, alone = PokerEnv(names, **settings), [PokerEnv(name, **settings) for name in names]
    drawn = []
    for seed in (3, *[None] * 59):
        drawn.append(copy.deepcopy(mixed).reset(seed=seed)[1]["opponent"])
        rewards = [episode(env, seed=seed) for env in (*alone, mixed)]
        assert rewards[-1] == rewards[drawn[-1]]
    assert min(np.bincount(drawn, minlength=3)) >= 9  # 20 are expected, with an error of 3.7.


def test_a_generator_that_is_set_decides_the_next_deal():
    def deal(env, seed):
        env.np_random = np.random.default_rng(seed)
        return env.reset()[0].tolist()

    one, other = PokerEnv(), PokerEnv()
    one.reset(seed=1)
    assert deal(one, 5) == deal(other, 5) != deal(other, 6)


def test_the_spot_is_rendered_as_text_or_as_a_picture():
    text, picture = (PokerEnv(render_mode=mode) for mode in ("ansi", "rgb_array"))
    text.reset(seed=1), picture.reset(seed=1)
    assert holdem.read_cards(text.render().splitlines()[0].split()[1:]) == text.spot.cards
    before = picture.render()
    picture.step(0)
    assert before.shape == (480, 480, 3)
    assert (before != picture.render()).any()


def test_a_policy_may_ask_for_a_batch_or_for_the_random_stream():
    def of_a_batch(observations, masks):
        return np.where((observations[:, 0] > 0.7) & (masks[:, 4] == 1), 4, 1)

    def at_random(observation, mask, rng):
        return 5 if rng.random() < 0.3 else 1

    @holdem.strategy
    def the_same(spot, rng):
        return spot.max_raise if rng.random() < 0.3 and spot.can_raise else holdem.CALL

    the_same.why_interpreted = "Compiling it would take the test's time."

    def hands(agent):
        return duel(agent, "random", matches=10, seed=1, stack=200, workers=1).hands

    env = PokerEnv()
    assert hands(env.agent(of_a_batch, batch=True)) == hands(env.agent(by_strength))
    assert hands(env.agent(at_random)) == hands(the_same)


def test_a_policy_is_announced_in_a_game_other_than_its_own():
    agent = PokerEnv(streets=4, max_raises=1).agent(by_strength)
    with pytest.warns(UserWarning, match="made for streets=4, but plays here with streets=1"):
        duel(agent, "random", matches=1, stack=100)
    with pytest.raises(InputError, match="by_strength plays holdem, but the game is simplest"):
        duel(agent, "random", matches=1, game="simplest")


def test_a_policy_is_announced_at_a_table():
    env = PokerEnv()
    env.reset(seed=1)
    with pytest.warns(UserWarning, match="by_strength was made for two players"):
        env.agent(by_strength)(env.spot._replace(seats=6), None)


def test_a_step_needs_a_match_in_play():
    env = PokerEnv(stack=50)
    for _ in range(2):
        with pytest.raises(InputError, match=r"Call reset\(\)"):
            env.step(1)
        episode(env, lambda *_: env.action_space.sample(), seed=1)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"reward": "fun"}, "reward"),
        ({"seed": 1}, "reset"),
        ({"stack": 1}, "Raise the stack"),
        ({"opponent": []}, "empty"),
        ({"render_mode": "film"}, "render_mode"),
    ],
)
def test_what_cannot_be_played_is_refused(settings, message):
    with pytest.raises(InputError, match=message):
        PokerEnv(**settings)


@pytest.mark.slow
def test_weights_choose_among_the_legal_actions_by_the_seed():
    env, keys = PokerEnv(), {"matches": 10, "seed": 1, "workers": 1, "stack": 100}
    mixed = env.agent(lambda observation, mask: [0, 1, 0, 0, 0, 9], name="mixed")
    env.reset(seed=1)
    spot, rng, draws = env.spot, Stream(1), 1000
    assert spot.can_raise
    chosen = Counter(mixed(spot, rng) for _ in range(draws))
    assert set(chosen) == {holdem.CALL, spot.max_raise}
    assert chosen[holdem.CALL] / draws == pytest.approx(0.1, abs=4 * (0.1 * 0.9 / draws) ** 0.5)
    assert {mixed(spot._replace(can_raise=False), rng) for _ in range(50)} == {holdem.CALL}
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
