import copy
import pickle
import runpy
from collections import deque
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.wrappers import vector as wrappers

from pokerlab.abm import (
    RECOVER,
    STAY,
    TILT,
    AgentError,
    InputError,
    OutsideMatch,
    Player,
    holdem,
    tilt_rule,
)
from pokerlab.scenarios.envs import PokerVectorEnv

ID = "pokerlab.scenarios.envs:Poker-v0"
KUHN = Path(__file__).parents[3] / "examples" / "kuhn.py"
pytestmark = pytest.mark.filterwarnings("ignore::pokerlab.abm.values.errors.InterpretedWarning")


@holdem.strategy
class Diarist(Player):
    """Each decision, each draw and each hand that it is told of changes all that it does later."""

    def __init__(self, model, mix=3):
        super().__init__(model)
        self.mix, self.seen = mix, deque(maxlen=5)

    def act(self, spot, rng):
        self.seen.append(rng.integers(100) + self.random.randrange(100))
        if spot.can_raise and sum(self.seen) % self.mix == 0:
            return spot.min_raise
        return holdem.FOLD if sum(self.seen) % 11 == 0 else holdem.CALL

    def after_hand(self, hand):
        self.seen.append(
            hand.won + sum(hand.actions) + len(hand.opponent_actions) + len(hand.board)
        )


@tilt_rule
def restless(standing, rng, chance=0.3):
    return STAY if rng.random() > chance else RECOVER if standing.tilted else TILT


def choices(envs, steps):
    """Mostly calls, so that matches have many hands and streets."""
    count = len(envs.action_names)
    weights = np.array([2, 9, 3, 1, 1, 0.5][:count])
    return np.random.default_rng(1).choice(count, (steps, envs.num_envs), p=weights / weights.sum())


@pytest.mark.parametrize(
    ("opponent", "settings"),
    [
        ("equity", {}),
        ("random:raise_cap=uniform(0.1,1)", {}),
        ("adaptive", {}),
        ("adaptive", {"tilt": restless, "tilt_into": Diarist}),
        (Diarist, {}),
        ("diarist", {"agents": {"diarist": {"use": Diarist, "mix": "choice(2,3,4)"}}}),
        (Diarist, {"tilt": restless, "tilt_into": "adaptive"}),
        ("rational", {"tilt": restless}),
    ],
)
def test_each_environment_plays_the_matches_that_python_plays(opponent, settings):
    settings = {"streets": 4, "stack": 200, **settings}
    envs = PokerVectorEnv(3, opponent, autoreset_mode="SameStep", **settings)
    envs.reset(seed=7)
    matches = [OutsideMatch(opponent, seed=7 + place, **settings) for place in range(3)]
    chips = [200] * 3
    for row in choices(envs, 150):
        assert envs.spots == [match.spot for match in matches]
        _, rewards, is_over, _, _ = envs.step(row)
        for place, match in enumerate(matches):
            match.act(match.game.choices_in(match.spot)[row[place]] or holdem.CALL)
            chips[place] += rewards[place]
            assert (chips[place], is_over[place]) == (match.chips, match.won is not None)
            if is_over[place]:
                match.restart(match.seed, match.number + 1)
                chips[place] = 200
    assert min(match.number for match in matches) >= 1


def test_an_opponent_is_asked_once_for_each_decision():
    asked = []

    @holdem.strategy
    def noting(spot, rng):
        asked.append(spot)
        return spot.min_raise if spot.can_raise and spot.raises < 40 else holdem.CALL

    envs = PokerVectorEnv(1, noting, streets=4, stack=10**6, blinds=[2])
    asked.clear()
    envs.reset(seed=1)
    for _ in range(200):
        envs.step([2])
    assert len(set(asked)) == len(asked) >= 200
    assert max(spot.raises for spot in asked) >= 40


@pytest.mark.parametrize(
    ("mode", "settings"),
    [
        ("NextStep", {"opponent": ["adaptive", "random", Diarist], "streets": 4}),
        ("SameStep", {"opponent": "rational", "reward": "match", "max_episode_steps": 6}),
        ("NextStep", {"opponent": "rational", "stack": 8, "max_episode_steps": 2}),
        ("NextStep", {"opponent": "nash", "game": "simplest"}),
        ("SameStep", {"opponent": f"{KUHN}:honest", "game": f"{KUHN}:Kuhn"}),
    ],
)
def test_it_gives_all_that_single_environments_give(mode, settings):
    settings = {"stack": 100, **settings}
    together = gymnasium.make_vec(ID, 3, autoreset_mode=mode, **settings)
    apart = gymnasium.make_vec(ID, 3, "sync", {"autoreset_mode": mode}, **settings)
    assert isinstance(together, PokerVectorEnv)
    assert data_equivalence(together.reset(seed=4), apart.reset(seed=4), exact=True)
    ends = 0
    for row in choices(together, 80):
        (*ours, info), (*theirs, their_info) = together.step(row), apart.step(row)
        assert data_equivalence(ours, theirs, exact=True)
        assert told(info) == told(their_info)
        assert info["action_mask"].any(axis=1).all()
        assert ours[0] in together.observation_space
        ends += (ours[2] | ours[3]).sum()
    assert ends >= 3


def told(info):
    """Each key's values, for the environments that it tells of."""
    return {
        name: told(values)
        if isinstance(values, dict)
        else [np.asarray(each).tolist() for each in values[info[f"_{name}"]]]
        for name, values in info.items()
        if name[0] != "_"
    }


@pytest.mark.parametrize("twin_of", [copy.deepcopy, lambda envs: pickle.loads(pickle.dumps(envs))])
@pytest.mark.parametrize("opponent", [["adaptive", Diarist], f"{KUHN}:equilibrium"])
def test_a_copy_plays_on_as_the_original_does(twin_of, opponent):
    settings = {"streets": 4} if isinstance(opponent, list) else {"game": f"{KUHN}:Kuhn"}
    envs, untouched = (PokerVectorEnv(4, opponent, stack=400, **settings) for _ in range(2))
    envs.reset(seed=1), untouched.reset(seed=1)
    for rows in choices(envs, 60).reshape(4, 15, 4):
        twin, expected = twin_of(envs), [untouched.step(row) for row in rows]
        for each in (envs, twin):
            assert data_equivalence([each.step(row) for row in rows], expected, exact=True)


def test_without_autoreset_only_the_chosen_are_reset():
    envs = PokerVectorEnv(2, "always_call", stack=100, autoreset_mode="Disabled")
    first = envs.reset(seed=[5, 9])[0]
    while not (is_over := envs.step([0, 5])[2]).any():
        pass
    with pytest.raises(InputError, match=r"Call reset\(\)"):
        envs.step([0, 0])
    before = envs.spots[0]
    assert is_over.tolist() == [False, True]
    assert (envs.reset(seed=[1, 5], options={"reset_mask": is_over})[0][1] == first[0]).all()
    assert envs.spots[0] == before


def test_gymnasiums_wrappers_take_it():
    envs = gymnasium.make_vec(ID, 4, stack=100)
    envs = wrappers.RecordEpisodeStatistics(envs)
    envs = wrappers.DictInfoToList(wrappers.NormalizeReward(wrappers.NormalizeObservation(envs)))
    envs.reset(seed=1), envs.action_space.seed(1)
    infos = [info for _ in range(50) for info in envs.step(envs.action_space.sample())[4]]
    assert {info["episode"]["r"] for info in infos if "episode" in info} == {-100, 100}


@pytest.mark.parametrize("actions", [[1], [[1], [1]], [1, 6], [-1, 1], [1.0, 1.0], [True, False]])
def test_what_is_no_batch_of_actions_is_refused_and_loses_nothing(actions):
    envs = PokerVectorEnv(2)
    envs.reset(seed=1)
    before = envs.spots
    with pytest.raises(InputError, match="action"):
        envs.step(actions)
    assert envs.spots == before


def test_an_opponents_error_names_its_line_and_a_reset_mends_it():
    @holdem.strategy
    def fragile(spot, rng):
        return holdem.CALL if spot.hand < 3 else spot.hand // 0

    envs = PokerVectorEnv(2, fragile)
    for _ in range(2):
        envs.reset(seed=1)
        with pytest.raises(AgentError, match=r"fragile failed.*line \d+.*ZeroDivisionError"):
            [envs.step([1, 1]) for _ in range(9)]
        with pytest.raises(InputError, match=r"Call reset\(\)"):
            envs.step([1, 1])


def test_an_opponent_sees_what_the_learner_has_changed_since():
    """That is how a policy plays against itself while it learns."""
    action = np.array([holdem.CALL])

    @holdem.strategy
    def mirror(spot, rng):
        return action[0]

    envs = PokerVectorEnv(8, mirror, blinds=[20])
    envs.reset(seed=1)
    assert min(envs.step(np.ones(8, int))[1].min() for _ in range(5)) < 0
    action[0] = holdem.FOLD
    envs.reset(seed=1)
    assert min(envs.step(np.ones(8, int))[1].min() for _ in range(5)) > 0


@pytest.mark.slow
def test_the_example_learns_to_fold_its_worst_cards_to_a_raise_and_never_its_best():
    example = runpy.run_path(KUHN.with_name("policy.py"))
    envs = PokerVectorEnv(256, "always_shove", streets=4, stack=1000, blinds=[20])
    policy = example["train"](envs, rounds=8)
    seen = np.concatenate([envs.step(np.ones(256, int))[0] for _ in range(20)])
    seen = seen[(seen[:, 5] > 0) & (seen[:, 7] > 0.9)]  # A call would cost nearly all.
    folds = policy(seen, None) == 0
    assert folds[seen[:, 0] < 0.42].mean() > 0.8
    assert folds[seen[:, 0] > 0.65].mean() < 0.05
    assert example["main"](environments=8, rounds=2, matches=2).matches == 2
