"""Turns a learnt policy into an agent, which sees a spot as its environment showed it."""

import inspect
import warnings
from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike

from pokerlab.abm import Game, Stream, holdem
from pokerlab.abm.rules.encoding import Encoding, Mask, new_views
from pokerlab.abm.rules.hand import GameSpot
from pokerlab.abm.rules.marks import Agent
from pokerlab.abm.values.arrays import Ints
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import is_integer
from pokerlab.scenarios.envs.encodings import nearest_legal

Policy = Callable[..., ArrayLike]  # (observation, mask), and perhaps rng


def agent_of(
    policy: Policy, name: str | None, batch: bool, game: Game, encoding: Encoding
) -> Agent:
    """Makes an agent of a policy. It is a `Player` class if it must remember earlier streets."""
    if not callable(policy):
        raise InputError(f"A policy is a function (observation, mask), but this is {policy!r}.")
    given = str(getattr(policy, "__name__", ""))
    agent_name = name or (given if given.isidentifier() else "policy")
    names, wants_rng = game.choice_names(), _asks_for_rng(policy)

    def decide(spot: GameSpot, rng: Stream, history: Ints) -> int:
        if isinstance(spot, holdem.Spot) and spot.seats > 2:
            warnings.warn(
                f"{agent_name} was made for two players, but plays at a table.", stacklevel=1
            )
        observations, masks, actions, _ = new_views(encoding, len(names), 1)
        encoding.observe(spot, history, observations[0])
        encoding.offer(spot, actions[0], masks[0])
        seen = (observations, masks.copy()) if batch else (observations[0], masks[0].copy())
        answer = policy(*seen, rng=rng) if wants_rng else policy(*seen)
        if np.size(answer) > 1:
            choice = _drawn(answer, masks[0], rng)
        elif not masks[0, choice := checked_choice(np.squeeze(answer), names)]:
            choice = nearest_legal(np.array([choice]), masks).item()
        encoding.note(spot, action := int(actions[0, choice]), history)
        return action

    agent: Any
    if encoding.history_size and getattr(game, "streets", 1) > 1:
        from pokerlab.abm import Player  # Mesa is slow to import.

        class agent(Player):  # type: ignore[no-redef]
            def __init__(self, model: Any) -> None:
                super().__init__(model)
                self.history = np.zeros(encoding.history_size, np.int64)

            def act(self, spot: GameSpot, rng: Stream) -> int:
                return decide(spot, rng, self.history)

    else:

        def agent(spot: GameSpot, rng: Stream) -> int:
            return decide(spot, rng, np.zeros(encoding.history_size, np.int64))

    agent.__name__ = agent_name
    agent.__module__, agent.__doc__ = getattr(policy, "__module__", ""), policy.__doc__
    agent.why_interpreted, agent.learnt_in = "A policy is always asked in Python.", game
    return cast(Agent, game.strategy(agent))


def checked_choice(choice: Any, names: tuple[str, ...]) -> int:
    """Returns an action as a plain number, or raises if it is not one of the environment's."""
    number = choice.item() if isinstance(choice, np.ndarray) and choice.ndim == 0 else choice
    if not (is_integer(number) and 0 <= number < len(names)):
        known = ", ".join(f"{place} ({name})" for place, name in enumerate(names))
        raise InputError(f"{number!r} is not an action. The actions are {known}.")
    return int(number)


def _asks_for_rng(policy: Policy) -> bool:
    """Whether the policy has a parameter `rng` whose default is missing or None."""
    try:
        found = inspect.signature(policy).parameters.get("rng")
    except ValueError:  # Some functions that are written in C have no signature.
        return False
    return found is not None and (found.default is None or found.default is found.empty)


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
