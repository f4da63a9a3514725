"""Lets every model, a user's subclass too, take its seed and parameters in Mesa's own ways."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import key


def take_mesa_arguments(cls: Any) -> None:
    """Lets the class's own `__init__` take `rng` for its `seed`, and a `scenario` for its keys.

    Mesa 3.5's `batch_run` overwrites the parameter `seed` if the class's signature has one, and
    `rng` otherwise. So the signature says `rng`, and a swept `seed` arrives on every Mesa.
    """
    if "__init__" in vars(cls):
        cls.__init__ = _adapted(cls.__init__)
    signature = inspect.signature(cls.__init__)
    has_rng = "rng" in signature.parameters
    shown = [
        each.replace(name="rng") if each.name == "seed" else each
        for each in list(signature.parameters.values())[1:]
        if not (each.name == "seed" and has_rng)
    ]
    cls.__signature__ = signature.replace(parameters=shown)


def one_seed(rng: object, seed: object) -> object:
    """Returns the seed, which may have been given under either name but not under both."""
    if seed is not None and rng is not None:
        raise InputError("Give the seed once: as rng or as seed, not as both.")
    return rng if seed is None else seed


def _adapted(init: Callable[..., None]) -> Callable[..., None]:
    """Wraps an `__init__`, so that it takes `rng`, `seed` and `scenario`, and notes its keys."""
    named = inspect.signature(init).parameters

    @wraps(init)
    def adapted(self: Any, /, *args: Any, **kwargs: Any) -> None:
        scenario = None if "scenario" in named else _unpack_scenario(kwargs)
        for wanted, other in (("seed", "rng"), ("rng", "seed")):
            if wanted in named and other in kwargs:
                seed = one_seed(kwargs.pop("rng", None), kwargs.pop("seed", None))
                kwargs[wanted] = seed
                break
        if init.__module__.startswith("pokerlab.abm."):
            given = [*list(named)[: 1 + len(args)], *kwargs]
            vars(self).setdefault("_given_keys", set()).update(map(key, given))
        self._inits_under_way += 1
        try:
            init(self, *args, **kwargs)
            if scenario is not None:
                self.scenario = scenario
        except AttributeError as error:
            if not self._has_begun_init and error.obj is self:
                raise _no_super(self) from error
            raise
        finally:
            self._inits_under_way -= 1
        if not self._has_begun_init:
            raise _no_super(self)

    return adapted


def _no_super(model: object) -> InputError:
    return InputError(
        f"The __init__ of {type(model).__name__} must call super().__init__(**settings), and do "
        "so before it uses the model."
    )


def _unpack_scenario(kwargs: dict[str, Any]) -> object:
    """Turns a `Scenario` of Mesa 3.5 into the keyword arguments that it stands for."""
    scenario = kwargs.get("scenario")
    if scenario is not None and not any(
        cls.__module__.startswith("mesa.") for cls in type(scenario).__mro__
    ):
        return None  # It is refused later, like any unknown key.
    kwargs.pop("scenario", None)
    for name, value in scenario or ():
        if name == "rng" and value is None:
            continue
        if kwargs.get(name) is not None and kwargs[name] != value:
            raise InputError(
                f"{name} is {kwargs[name]!r}, but {value!r} in the scenario. Give it once."
            )
        kwargs[name] = value
    return scenario
