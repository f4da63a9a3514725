"""A seat for a learning program: a match against any agent, as a Gymnasium environment."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pokerlab.abm import Stream
from pokerlab.abm.engine import OutsideMatch
from pokerlab.abm.rules.hand import GameSpot
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import MAX_SEED, Seed, Word, checked, is_integer

try:
    import gymnasium
except ImportError:
    raise ImportError("PokerEnv needs Gymnasium: install pokerlab's extra `rl`.") from None

Observation = NDArray[np.float32]
Mask = NDArray[np.int8]
Policy = Callable[[Observation, Mask], ArrayLike]

_Reward = Word[Literal["chips", "match"]]
_MOST_IDLE_MATCHES = 1000


class PokerEnv(gymnasium.Env[Observation, np.int64]):
    """An episode is a match against `opponent`, and a step is one of your decisions.

    `reward` is "chips", for the chips gained since your last step, or "match", for 1 or -1 at the
    end. `settings` are a duel's, such as `game`, `streets` and `stack`. After `reset(seed=s)`, the
    episodes are the matches of a duel with that seed, in their order.
    """

    def __init__(self, opponent: Any = "random", *, reward: str = "chips", **settings: Any) -> None:
        if "seed" in settings:
            raise InputError("An environment takes its seed as reset(seed=...).")
        if settings.pop("render_mode", None) is not None:
            raise InputError("PokerEnv draws nothing, so render_mode can only be None.")
        self._by_chips = checked("reward", reward, _Reward) == "chips"
        self._match = OutsideMatch(opponent, seed=0, keeps_hands=False, **settings)
        self._skip_idle_matches()
        game = self._match.game
        self.action_names = game.choice_names()
        self.action_space = self._space = _Choices(len(self.action_names))
        size = len(game.observation_of(self._match.spot))
        self.observation_space = gymnasium.spaces.Box(*game.observation_range, (size,), np.float32)
        self._nothing = np.zeros(size, np.float32)
        self._actions: list[int | None] = []
        self._has_begun, self._chips = False, 0

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        if options:
            raise InputError(f"reset takes no options, but was given {', '.join(options)}.")
        seed = None if seed is None else checked("seed", seed, Seed)
        super().reset(seed=seed)
        match = self._match
        if seed is None and self._has_begun:
            match.restart(match.seed, match.number + 1)
        else:
            match.restart(int(self.np_random.integers(MAX_SEED)) if seed is None else seed)
        self._skip_idle_matches()
        self._has_begun, self._chips = True, match.lineup.terms.stack
        return self._look()

    def step(
        self, action: int | np.integer
    ) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """An illegal action raises `InputError`, and the same decision is still to be made."""
        match = self._match
        if not self._has_begun or match.spot is None:
            raise InputError("No match is in play. Call reset() to begin one.")
        match.act(_action_of(action, self._actions, self.action_names))
        chips, won = match.chips, match.won
        reward = chips - self._chips if self._by_chips else 0 if won is None else 2 * won - 1
        self._chips = chips
        observation, info = self._look()
        return observation, float(reward), won is not None, False, info

    @property
    def spot(self) -> GameSpot | None:
        """The decision that is to be made, as a strategy would see it."""
        return self._match.spot if self._has_begun else None

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal now, under the name that maskable learners ask for."""
        return self._space.legal.astype(bool)

    def agent(self, policy: Policy, name: str | None = None) -> Callable[[GameSpot, Stream], int]:
        """An agent for duels, leagues and tournaments that plays by `policy(observation, mask)`.

        The policy returns an action, or a weight for each, by which one of the legal ones is drawn.
        """
        game, names = self._match.game, self.action_names

        def strategy(spot: GameSpot, rng: Stream) -> int:
            actions = game.choices_in(spot)
            mask = _mask_of(actions)
            answer = policy(game.observation_of(spot), mask.copy())
            choice = _drawn(answer, mask, rng) if np.size(answer) > 1 else np.squeeze(answer)
            return _action_of(choice, actions, names)

        given = str(getattr(policy, "__name__", ""))
        strategy.__name__ = name or (given if given.isidentifier() else "policy")
        strategy.__module__, strategy.__doc__ = getattr(policy, "__module__", ""), policy.__doc__
        vars(strategy)["why_interpreted"] = "A policy is always asked in Python."
        return game.strategy(strategy)

    def _skip_idle_matches(self) -> None:
        """An episode needs a decision, and a match with very short stacks may have none."""
        match = self._match
        for _ in range(_MOST_IDLE_MATCHES):
            if match.spot is not None:
                return
            match.restart(match.seed, match.number + 1)
        raise InputError(
            f"{_MOST_IDLE_MATCHES:,} matches in a row ended before you had to act. Raise the stack."
        )

    def _look(self) -> tuple[Observation, dict[str, Any]]:
        game, spot = self._match.game, self._match.spot
        self._actions = [None] * len(self.action_names) if spot is None else game.choices_in(spot)
        mask = self._space.legal = _mask_of(self._actions)
        observation = self._nothing.copy() if spot is None else game.observation_of(spot)
        return observation, {"action_mask": mask.copy()}


class _Choices(gymnasium.spaces.Discrete[np.int64]):
    """Its sample is a legal action, so that code that knows of no mask can explore."""

    def __init__(self, count: int) -> None:
        super().__init__(count)
        self.legal: Mask = np.ones(count, np.int8)

    def sample(self, mask: Mask | None = None, probability: Any = None) -> np.int64:
        if mask is None and probability is None:
            mask = self.legal
        return super().sample(mask, probability)


def _mask_of(actions: list[int | None]) -> Mask:
    return np.array([action is not None for action in actions], np.int8)


def _action_of(choice: Any, actions: list[int | None], names: tuple[str, ...]) -> int:
    """The game's action for one of the environment's."""
    number = choice.item() if isinstance(choice, np.ndarray) and choice.ndim == 0 else choice
    is_known = is_integer(number) and 0 <= number < len(actions)
    action = actions[int(number)] if is_known else None
    if action is None:
        legal = [f"{n} ({names[n]})" for n, each in enumerate(actions) if each is not None]
        given = f"{number} ({names[number]})" if is_known else repr(number)
        raise InputError(f"The action {given} is not legal here. Legal: {', '.join(legal)}.")
    return action


def _drawn(weights: ArrayLike, mask: Mask, rng: Stream) -> int:
    given = np.ravel(np.asarray(weights, np.float64))
    is_sound = len(given) == len(mask) and np.isfinite(given).all() and given.min() >= 0
    if not (is_sound and given @ mask > 0):
        raise InputError(
            f"A policy's weights are {len(mask)} numbers from 0 up, with one above 0 for a legal "
            f"action, but these are {given.tolist()}."
        )
    totals = np.cumsum(given * mask)
    return int(np.searchsorted(totals, rng.random() * totals[-1], side="right"))
