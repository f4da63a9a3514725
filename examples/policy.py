"""Learns a policy that beats `equity` on four streets, in about a minute.

    python examples/policy.py

The policy is a table with the mean gain of each action in each situation. It plays its best action,
but now and then a random one, and each decision is credited with what its hand came to. This is
Monte Carlo control: R. Sutton and A. Barto, "Reinforcement Learning" (2018), chapter 5.
"""

import gymnasium
import numpy as np

from pokerlab.scenarios import duel

HAND = 11  # the place in an observation that changes with each new hand
# Some places in an observation, each with the values at which a situation becomes another.
CUTS = {
    0: [0.2, 0.35, 0.45, 0.52, 0.58, 0.65, 0.75, 0.85, 0.92, 0.97],  # the strength of the cards
    2: [0.1, 0.5, 0.9],  # the street
    3: [0.5],  # the button
    5: [0.1, 0.6, 0.7],  # the raises on this street
    8: [0.04, 0.12, 0.3],  # the pot, as a share of all that can be in it
}
SHAPE = [len(cuts) + 1 for cuts in CUTS.values()]


def situations(observations):
    """Returns the row of the table for each observation."""
    steps = [np.searchsorted(cuts, observations[:, place]) for place, cuts in CUTS.items()]
    return np.ravel_multi_index(steps, SHAPE)


def train(envs, rounds, steps=64, seed=1):
    """Returns a policy, after `rounds` of `steps` steps in each environment."""
    rng, choices = np.random.default_rng(seed), envs.single_action_space.n
    gains, tries = np.zeros((2, np.prod(SHAPE) * choices))
    observations, _ = envs.reset(seed=seed)
    for number in range(rounds):
        means = (gains / (tries + 1)).reshape(-1, choices)
        best, exploring, played = means.argmax(axis=1), max(0.05, 1 - 4 * number / rounds), []
        for _ in range(steps):
            rows, hands = situations(observations), observations[:, HAND]
            explores = rng.random(envs.num_envs) < exploring
            actions = np.where(explores, rng.integers(choices, size=envs.num_envs), best[rows])
            observations, rewards, *_ = envs.step(actions)
            played.append((rows * choices + actions, rewards, observations[:, HAND] != hands))

        gains, tries = 0.99 * gains, 0.99 * tries  # Earlier rounds were played by a worse policy.
        gain = np.full(envs.num_envs, np.nan)  # The last hands are not over.
        for cells, rewards, ends_hand in reversed(played):
            gain = np.where(ends_hand, rewards, gain)
            np.add.at(gains, cells, np.nan_to_num(gain))
            np.add.at(tries, cells, 1.0 * ~np.isnan(gain))

    def learned(observations, masks):
        return best[situations(observations)]  # A raise that is not legal is a call.

    return learned


def main(environments=1024, rounds=400, matches=1000):
    envs = gymnasium.make_vec(
        "pokerlab.scenarios.envs:Poker-v0", environments, opponent="equity", streets=4
    )
    agent = envs.agent(train(envs, rounds))
    result = duel(agent, "equity", matches=matches, seed=0, workers=1, streets=4)
    rate = result.win_rate
    print(
        f"It wins {rate.value:.1%} [{rate.low:.1%}, {rate.high:.1%}] of the matches, with seed 0."
    )
    return result


if __name__ == "__main__":
    main()
