"""A learner's steps in our environments and in OpenSpiel's `rl_environment`, on four streets.

A step is one decision of the learner, who picks uniformly among its legal actions. In both, the
opponent's decisions are random too, and come on top. OpenSpiel makes its observations only for
the learner's benefit, but has no way to leave them out for the opponent's turns, so its rate is
also given with every turn counted as a step. A vector's step that only begins a new episode is not
counted.
"""

import random

import gymnasium
import loads
import numpy as np
from open_spiel.python import rl_environment
from streets import LEVEL, RULES, STACK

from pokerlab.scenarios import PokerEnv

choose = random.Random(1).choice
SETTINGS = {"opponent": "random:free_fold=false", "streets": 4, "stack": STACK, "blinds": [LEVEL]}


def poker_env(steps: int) -> loads.Load:
    env = PokerEnv(**SETTINGS)
    env.reset(seed=1)

    def play() -> int:
        _, info = env.reset()
        for _ in range(steps):
            _, _, is_over, _, info = env.step(choose(info["action_mask"].nonzero()[0].tolist()))
            if is_over:
                _, info = env.reset()
        return steps

    return play


def vector(count: int, steps: int) -> loads.Load:
    envs = gymnasium.make_vec("pokerlab.scenarios.envs:Poker-v0", count, **SETTINGS)
    envs.reset(seed=1)
    rng = np.random.default_rng(1)

    def play() -> int:
        (_, info), is_over, decisions = envs.reset(), np.zeros(count, bool), 0
        for _ in range(steps):
            decisions += count - np.count_nonzero(is_over)
            legal = np.where(info["action_mask"][:, -1], 6, 2)  # all, or only fold and call
            _, _, is_over, _, info = envs.step((legal * rng.random(count)).astype(int))
        return decisions

    return play


def open_spiel(turns: int, counted: tuple[int, ...]) -> loads.Load:
    """With its few actions (fold, call, pot, all-in) and its smaller observation: the fastest."""
    env = rl_environment.Environment(
        f"universal_poker({RULES},bettingAbstraction=fcpa)",
        observation_type=rl_environment.ObservationType.OBSERVATION,
    )

    def play() -> int:
        seen, steps = env.reset(), 0
        for _ in range(turns):
            player = seen.observations["current_player"]
            steps += player in counted
            seen = env.step([choose(seen.observations["legal_actions"][player])])
            if seen.last():
                seen = env.reset()
        return steps

    return play


def work() -> dict[str, loads.Load]:
    return {
        "rl_environment": open_spiel(1500, counted=(0,)),
        "the same, with both players' turns": open_spiel(1500, counted=(0, 1)),
        "PokerEnv": poker_env(1500),
        "a vector of 1,024": vector(1024, 200),
    }
