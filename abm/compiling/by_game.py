"""Lets users' code call a strategy that differs from game to game, compiled or not."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic, overload

from pokerlab.abm.values.arrays import Floats
from pokerlab.abm.values.errors import InputError

_GAME: ContextVar[Hashable] = ContextVar("game", default=None)


@contextmanager
def playing(game: Hashable) -> Iterator[None]:
    """Sets the game that code inside the block plays, or is compiled for."""
    token = _GAME.set(game)
    try:
        yield
    finally:
        _GAME.reset(token)


def present_game() -> Hashable:
    return _GAME.get()


def table_for_the_game(prepare: Callable[[Any], Any]) -> Callable[[], Floats]:
    """Returns a function that gives `prepare(game)` as an array, which compiles to a constant."""

    @lru_cache(maxsize=16)
    def table(game: Hashable) -> Floats:
        if game is None:
            raise InputError(f"{prepare.__name__} depends on the game, so call it from a strategy.")
        return np.array(prepare(game), np.float64)

    type_ = numba.types.Array(numba.float64, 1, "C", readonly=True)

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return context.make_constant_array(builder, type_, table(present_game()))

    def of_the_game() -> Floats:
        return table(present_game())

    constant = intrinsic(lambda context: (type_(), build))
    overload(of_the_game, inline="always")(lambda: lambda: constant())
    vars(of_the_game).update(is_jitable=True)
    return of_the_game


def by_spot(name: str, strategies: Mapping[type, Callable[..., int]]) -> Callable[..., int]:
    """Joins the strategies of one name into a function that chooses by the class of the spot.

    The function takes the docstring of the last of them.
    """

    def strategy(spot: Any, rng: Any, *values: Any, **named: Any) -> int:
        if type(spot) not in strategies:
            raise InputError(f"{name} does not play this game.")
        return strategies[type(spot)](spot, rng, *values, **named)

    def choose(spot: Any, rng: Any, *values: Any, **named: Any) -> Any:
        return strategies.get(getattr(spot, "instance_class", object))

    # Inlined at once, because numba would keep a compiled one for the next game too.
    overload(strategy, strict=False, inline="always")(choose)
    strategy.__name__, strategy.__doc__ = name, [*strategies.values()][-1].__doc__
    vars(strategy).update(is_jitable=True, pokerlab_name=name, strategies=list(strategies.values()))
    return strategy
