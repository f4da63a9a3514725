"""A seat for a learning program: a match against any agent, as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from pokerlab.abm.rules.encoding import Mask, Observation
from pokerlab.abm.rules.hand import GameSpot
from pokerlab.abm.rules.marks import Agent
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import Seed, checked
from pokerlab.scenarios.envs.episodes import Episodes
from pokerlab.scenarios.envs.pictures import METADATA, Frame, checked_mode, frame_of
from pokerlab.scenarios.envs.policies import Policy, agent_of, checked_choice

_ONLY = np.zeros(1, np.int64)  # the place of its one episode


class PokerEnv(gymnasium.Env[Observation, np.int64]):
    """An episode is a match against `opponent`, and a step is one of your decisions.

    After `reset(seed=s)`, the episodes are the matches of a duel with that seed, in their order.

    Args:
        opponent: An agent as a duel takes it, or a list from which each episode draws one.
        reward: "chips", for the chips gained since your last step, or "match", for 1 or -1 at
            the end.
        render_mode: None, "ansi" or "rgb_array": `render()` then shows the spot.
        **settings: Those of a duel, such as `game`, `streets` and `stack`.

    Example:
        >>> env = PokerEnv("always_call", max_raises=0)
        >>> observation, info = env.reset(seed=1)
        >>> info["action_mask"].tolist()
        [1, 1, 0, 0, 0, 0]
        >>> env.step(5)[4]["action_replaced"]
        True
    """

    metadata = METADATA

    def __init__(
        self,
        opponent: Any = "random",
        *,
        reward: str = "chips",
        render_mode: str | None = None,
        **settings: Any,
    ) -> None:
        self.render_mode = checked_mode(render_mode)
        self._episodes = episodes = Episodes(1, opponent, reward, settings)
        self.action_names = episodes.action_names
        self.action_space = self._space = _Choices(len(self.action_names))
        self.observation_space = episodes.observation_space()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Begins the next match.

        Args:
            seed: With one, the episodes start again from the first match of the duel with that
                seed.
            options: Gymnasium's further options, of which it takes none.

        Returns:
            The first observation, and an `info` with the `action_mask`.
        """
        if options:
            raise InputError(f"reset takes no options, but was given {', '.join(options)}.")
        if seed is not None:
            super().reset(seed=(seed := checked("seed", seed, Seed)))
            self._episodes.seed(_ONLY, np.array([seed]))
        self._episodes.begin(_ONLY, lambda: self.np_random)
        return self._observe(is_replaced=False)

    def step(
        self, action: int | np.integer
    ) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Takes an action, and plays on to your next decision or to the end of the match.

        Args:
            action: A place in `action_names`. A raise that is not legal is a call, and `info` says
                so.

        Returns:
            The observation, the reward, whether the match is over, False for truncation, and
            `info`.
        """
        if not self._episodes.in_play[0]:
            raise InputError("No match is in play. Call reset() to begin one.")
        choices = np.array([checked_choice(action, self.action_names)])
        rewards, is_over, is_replaced = self._episodes.step(_ONLY, choices)
        observation, info = self._observe(is_replaced.item())
        return observation, rewards.item(), is_over.item(), False, info

    def render(self) -> Frame | None:
        mode = self.render_mode
        return frame_of(self._episodes.game, self.spot, mode) if mode else None

    @gymnasium.Env.np_random.setter  # type: ignore[attr-defined, untyped-decorator]
    def np_random(self, generator: np.random.Generator) -> None:
        self._np_random, self._np_random_seed = generator, -1
        self._episodes.forget_seeds()

    @property
    def spot(self) -> GameSpot | None:
        """The decision that is to be made, as a strategy would see it."""
        return self._episodes.spot(0)

    def action_masks(self) -> NDArray[np.bool_]:
        """Returns which actions are legal now, under the name that maskable learners ask for."""
        return self._space.legal.astype(bool)

    def agent(self, policy: Policy, name: str | None = None, *, batch: bool = False) -> Agent:
        """Makes an agent for duels, leagues and tournaments that plays by a policy.

        Args:
            policy: A function `(observation, mask)` that returns an action, or a weight for each,
                by which a legal one is drawn. If it has a parameter `rng`, that gets the match's
                random stream.
            name: The agent's name. By default it is the function's.
            batch: Whether the policy takes arrays with a row for each decision.

        Returns:
            The agent. It gives a notice when it is entered under other rules than these.

        Example:
            >>> PokerEnv().agent(lambda observation, mask: 1, "caller").__name__
            'caller'
        """
        return agent_of(policy, name, batch, self._episodes.game, self._episodes.encoding)

    def _observe(self, is_replaced: bool) -> tuple[Observation, dict[str, Any]]:
        episodes = self._episodes
        mask = self._space.legal = episodes.views.masks[0].copy()
        return episodes.views.observations[0].copy(), {
            "action_mask": mask.copy(),
            "action_replaced": is_replaced,
            "opponent": episodes.opponents.item(),
        }


class _Choices(gymnasium.spaces.Discrete[np.int64]):
    """An action space that samples only legal actions, for code that does not know of masks."""

    def __init__(self, count: int) -> None:
        super().__init__(count)
        self.legal: Mask = np.ones(count, np.int8)

    def sample(self, mask: Mask | None = None, probability: Any = None) -> np.int64:
        if mask is None and probability is None:
            mask = self.legal
        return super().sample(mask, probability)
