"""The episodes of one environment or of many: their seeds, opponents, actions and rewards."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from gymnasium.spaces import Box, Space

from pokerlab.abm.engine import CompiledLearners, MatchSetup, derive, outside_lineup
from pokerlab.abm.models.copying import reduced
from pokerlab.abm.rules.hand import GameSpot
from pokerlab.abm.rules.record import NOBODY
from pokerlab.abm.values.arrays import Bools, Floats, Ints
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import MAX_SEED, Word, checked
from pokerlab.scenarios.envs.encodings import BUILT_IN, nearest_legal
from pokerlab.scenarios.envs.interpreted import ALL_IDLE, MOST_IDLE_MATCHES, InterpretedLearners

_Reward = Word[Literal["chips", "match"]]
_NO_SEED = -1
_OPPONENTS = -2  # the part of a seed that opponents are drawn from; matches take 0 and up


class Stepped(NamedTuple):
    """The outcome of a step, with an item for each environment that took it."""

    rewards: Floats
    is_over: Bools
    is_replaced: Bools  # the choice was not legal, and another was played


class Episodes:
    """The episodes of `count` environments. Each plays the matches of a duel with its own seed.

    In each method, `chosen` has the indexes of the environments to act on.
    """

    def __init__(self, count: int, opponent: Any, reward: str, settings: Mapping[str, Any]) -> None:
        if "seed" in settings:
            raise InputError("An environment takes its seed as reset(seed=...).")
        self._by_chips = checked("reward", reward, _Reward) == "chips"
        opponents = list(opponent) if type(opponent) in (list, tuple) else [opponent]
        if not opponents:
            raise InputError("opponent is an empty list. Name at least one agent.")
        setup = MatchSetup(**settings)
        self.game, self._stack, self._choices = setup.game, setup.stack, len(opponents)
        self.action_names = self.game.choice_names()
        self._matches: CompiledLearners | InterpretedLearners
        if (encoding := BUILT_IN.get(type(self.game))) and CompiledLearners.is_possible:
            self._matches = CompiledLearners(outside_lineup(setup, opponents), encoding, count)
        else:
            self._matches = InterpretedLearners(opponents, settings, count)
        self.encoding, self.views = self._matches.encoding, self._matches.views

        self.opponents = np.zeros(count, np.int64)  # each one's place in the list
        self.in_play = np.zeros(count, bool)
        self._seeds, self._numbers = np.zeros(count, np.int64), np.zeros(count, np.int64)
        self._chips = np.zeros(count, np.int64)  # each learner's chips at its last reward
        self._begin(np.zeros(1, np.int64))  # What cannot be played is refused here.
        self.in_play[:] = False
        self.forget_seeds()

    def observation_space(self) -> Space[Any]:
        return Box(*self.game.observation_range, (self.encoding.size,), np.float32)

    def seed(self, chosen: Ints, seeds: Ints) -> None:
        """Makes each chosen environment start again at the first match of its seed's duel."""
        self._seeds[chosen], self._numbers[chosen] = seeds, -1

    def forget_seeds(self) -> None:
        """Makes each environment draw a new seed for its next episode."""
        self._seeds[:] = _NO_SEED

    def begin(self, chosen: Ints, generator: Callable[[], np.random.Generator]) -> None:
        """Begins the chosen environments' next episodes. One without a seed draws one."""
        if len(unseeded := chosen[self._seeds[chosen] == _NO_SEED]):
            self.seed(unseeded, generator().integers(MAX_SEED, size=len(unseeded)))
        self._numbers[chosen] += 1
        self._begin(chosen)

    def step(self, chosen: Ints, choices: Ints) -> Stepped:
        """Plays a choice in each chosen environment, and goes on to its next decision."""
        matches, views = self._matches, self.views
        is_replaced = views.masks[chosen, choices] == 0
        if is_replaced.any():
            choices = choices.copy()
            choices[is_replaced] = nearest_legal(
                choices[is_replaced], views.masks[chosen[is_replaced]]
            )
        self.in_play[chosen] = False  # It stays so if an opponent raises an error.
        matches.act(chosen, views.actions[chosen, choices])

        chips, winners = matches.chips[chosen], matches.winners[chosen]
        is_over = winners != NOBODY
        rewards = chips - self._chips[chosen] if self._by_chips else is_over * (1 - 2 * winners)
        self._chips[chosen], self.in_play[chosen] = chips, ~is_over
        if len(ended := chosen[is_over]):
            views.observations[ended], views.masks[ended] = 0, 1
        return Stepped(rewards.astype(np.float64), is_over, is_replaced)

    def spot(self, place: int) -> GameSpot | None:
        return self._matches.spot(place) if self.in_play[place] else None

    def _begin(self, chosen: Ints) -> None:
        """Begins the chosen episodes, and skips any match that ends before the learner acts."""
        self.in_play[chosen], self._chips[chosen], idle = False, self._stack, chosen
        for _ in range(MOST_IDLE_MATCHES):
            seeds, numbers = self._seeds[idle], self._numbers[idle]
            if self._choices > 1:
                self.opponents[idle] = [
                    derive(derive(seed, _OPPONENTS), number) % self._choices
                    for seed, number in zip(seeds.tolist(), numbers.tolist(), strict=True)
                ]
            self._matches.restart(idle, seeds, numbers, self.opponents[idle])
            if not len(idle := idle[self._matches.winners[idle] != NOBODY]):
                self.in_play[chosen] = True
                return
            self._numbers[idle] += 1
        raise InputError(ALL_IDLE)

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        """Pickles the episodes together with users' code, as a model does."""
        return reduced(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = memo[id(self)] = object.__new__(type(self))
        vars(twin).update(deepcopy(vars(self), memo))
        return twin
