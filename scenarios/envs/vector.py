"""Many matches side by side, as a Gymnasium vector environment."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from gymnasium.spaces import Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray
from pydantic import Field

from pokerlab.abm.rules.encoding import Observation
from pokerlab.abm.rules.hand import GameSpot
from pokerlab.abm.rules.marks import Agent
from pokerlab.abm.values.arrays import Bools, Floats, Ints
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import Seed, Whole, checked
from pokerlab.scenarios.envs.episodes import Episodes
from pokerlab.scenarios.envs.pictures import METADATA, Frame, checked_mode, frame_of
from pokerlab.scenarios.envs.policies import Policy, agent_of, checked_choice

MAX_ENVS = 2**20

_Count = Annotated[Whole, Field(ge=1, le=MAX_ENVS)]
_Steps = Annotated[Whole, Field(ge=1)] | None


class PokerVectorEnv(VectorEnv[Observation, Ints, NDArray[Any]]):
    """Plays as `num_envs` of `PokerEnv` do, with one call of compiled code for all of them.

    `gymnasium.make_vec("pokerlab.scenarios.envs:Poker-v0", ...)` makes one. After
    `reset(seed=s)` the environments have the seeds s, s + 1, and so on.

    Args:
        num_envs: How many matches are played side by side, up to 1,048,576.
        opponent, reward, render_mode, **settings: As for `PokerEnv`.
        autoreset_mode: Gymnasium's "NextStep", the default, "SameStep" or "Disabled".
        max_episode_steps: An episode is truncated after this many steps. By default none is.

    Example:
        >>> envs = PokerVectorEnv(8, "rational", streets=4)
        >>> observations, info = envs.reset(seed=1)
        >>> observations.shape, info["action_mask"].shape
        ((8, 128), (8, 6))
    """

    def __init__(
        self,
        num_envs: int = 1,
        opponent: Any = "random",
        *,
        reward: str = "chips",
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        **settings: Any,
    ) -> None:
        self.num_envs = count = checked("num_envs", num_envs, _Count)
        self.render_mode = checked_mode(render_mode)
        self._autoreset = checked("autoreset_mode", autoreset_mode, AutoresetMode)
        self._most_steps = checked("max_episode_steps", max_episode_steps, _Steps) or np.inf
        self.metadata = METADATA | {"autoreset_mode": self._autoreset}
        self._episodes = episodes = Episodes(count, opponent, reward, settings)
        self.action_names = episodes.action_names
        self.single_action_space = Discrete(len(self.action_names))
        self.single_observation_space = episodes.observation_space()
        self.action_space = batch_space(self.single_action_space, count)
        self.observation_space = batch_space(self.single_observation_space, count)
        self._steps = np.zeros(count, np.int64)  # of each episode
        self._has_ended = np.zeros(count, bool)  # whose episode is over and not yet reset

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Observation, dict[str, Any]]:
        """Begins new matches.

        `seed` may be a list, and the option `reset_mask` picks environments.
        """
        others = dict(options or {})
        is_chosen = np.asarray(others.pop("reset_mask", np.ones(self.num_envs, bool)))
        if others:
            raise InputError(f"reset takes only reset_mask, but was given {', '.join(others)}.")
        if is_chosen.shape != (self.num_envs,) or is_chosen.dtype != bool:
            raise InputError(f"reset_mask should be an array of {self.num_envs:,} bools.")
        if seed is not None:
            seeds = {n: each for n, each in enumerate(self._seeds_from(seed)) if each is not None}
            places = [place for place in seeds if is_chosen[place]]
            self._episodes.seed(np.array(places, int), np.array([seeds[n] for n in places], int))
            super().reset(seed=next(iter(seeds.values()), None))
        self._begin(np.flatnonzero(is_chosen))
        info = self._info(np.zeros(self.num_envs, bool), is_chosen)
        return self._episodes.views.observations.copy(), info

    def step(self, actions: ArrayLike) -> tuple[Observation, Floats, Bools, Bools, dict[str, Any]]:
        """Takes an action in each environment. An illegal raise is a call, and `info` says so."""
        episodes, choices = self._episodes, self._checked_choices(actions)
        resting = self._has_ended & (self._autoreset == AutoresetMode.NEXT_STEP)
        if not (resting | episodes.in_play & ~self._has_ended).all():
            raise InputError("An environment has no match in play. Call reset() to begin one.")

        rewards, (is_over, is_replaced) = (
            np.zeros(self.num_envs),
            np.zeros((2, self.num_envs), bool),
        )
        chosen = np.flatnonzero(~resting)
        rewards[chosen], is_over[chosen], is_replaced[chosen] = episodes.step(
            chosen, choices[chosen]
        )
        self._steps += 1
        self._begin(np.flatnonzero(resting))
        is_cut = self._steps >= self._most_steps
        self._has_ended = is_over | is_cut

        final: dict[str, Any] = {}
        if self._autoreset == AutoresetMode.SAME_STEP and self._has_ended.any():
            final, is_replaced = self._final(is_replaced), is_replaced & ~self._has_ended
            self._begin(np.flatnonzero(self._has_ended))
        info = self._info(is_replaced, np.ones(self.num_envs, bool)) | final
        return episodes.views.observations.copy(), rewards, is_over, is_cut, info

    def render(self) -> tuple[Frame, ...] | None:
        game, mode = self._episodes.game, self.render_mode
        return tuple(frame_of(game, spot, mode) for spot in self.spots) if mode else None

    @VectorEnv.np_random.setter  # type: ignore[attr-defined, untyped-decorator]
    def np_random(self, generator: np.random.Generator) -> None:
        self._np_random, self._np_random_seed = generator, -1
        self._episodes.forget_seeds()

    @property
    def spots(self) -> list[GameSpot | None]:
        """The decision that is to be made in each environment, as a strategy would see it."""
        return list(map(self._episodes.spot, range(self.num_envs)))

    def action_masks(self) -> Bools:
        """Returns which actions are legal now, with a row for each environment."""
        return self._episodes.views.masks.astype(bool)

    def agent(self, policy: Policy, name: str | None = None, *, batch: bool = True) -> Agent:
        """Makes an agent as `PokerEnv.agent` does, but by default the policy takes a batch."""
        return agent_of(policy, name, batch, self._episodes.game, self._episodes.encoding)

    def _begin(self, chosen: Ints) -> None:
        if len(chosen):
            self._steps[chosen], self._has_ended[chosen] = 0, False
            self._episodes.begin(chosen, lambda: self.np_random)

    def _seeds_from(self, seed: Any) -> list[int | None]:
        if np.ndim(seed) == 0:
            first = checked("seed", seed, Seed)
            checked("The last environment's seed", first + self.num_envs - 1, Seed)
            return list(range(first, first + self.num_envs))
        if len(seed) != self.num_envs:
            raise InputError(f"There are {len(seed):,} seeds for {self.num_envs:,} environments.")
        return [checked("seed", each, Seed | None) for each in seed]

    def _checked_choices(self, actions: ArrayLike) -> Ints:
        choices = np.asarray(actions)
        if choices.shape != (self.num_envs,):
            raise InputError(
                f"step takes one action for each of the {self.num_envs:,} environments, but these "
                f"have the shape {choices.shape}."
            )
        is_whole = choices.dtype.kind in "iu"
        if not (is_whole and choices.min() >= 0 and choices.max() < len(self.action_names)):
            choices = np.array([checked_choice(c, self.action_names) for c in choices.tolist()])
        return choices

    def _info(self, is_replaced: Bools, is_told: Bools) -> dict[str, Any]:
        """Returns a step's `info`.

        As in Gymnasium, `_key` marks the environments that have `key`.
        """
        info = {
            "action_mask": self._episodes.views.masks.copy(),
            "action_replaced": is_replaced,
            "opponent": self._episodes.opponents.copy(),
        }
        return info | {f"_{name}": is_told.copy() for name in info}

    def _final(self, is_replaced: Bools) -> dict[str, Any]:
        """Returns the last observation and `info` of the episodes that are about to be reset."""
        has_ended, observations = self._has_ended, np.full(self.num_envs, None, object)
        for place in np.flatnonzero(has_ended):
            observations[place] = self._episodes.views.observations[place].copy()
        final = {"final_obs": observations, "final_info": self._info(is_replaced, has_ended)}
        return final | {f"_{name}": has_ended.copy() for name in final}
