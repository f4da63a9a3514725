"""What a model tells a sweep: its keys, its columns, and how a row is played and reopened."""

import math
import numbers
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pokerlab.abm.models.reporters import Reporter, read_reporters
from pokerlab.abm.values.errors import AgentError
from pokerlab.abm.values.reading import Settings

if TYPE_CHECKING:
    from pokerlab.abm.models.seeded import SeededModel

Row = dict[str, object]
Columns = dict[str, NDArray[np.generic]]


class Request(NamedTuple):
    """What a sweep asks of a model at one point."""

    settings: dict[str, Any]  # as the scenario has them, not yet checked
    reporters: Any
    runs: int
    taken_columns: Sequence[str]  # the sweep's own
    other_keys: Sequence[str]  # the scenario's own, to suggest for a misspelt one


class Runs(ABC):
    """One point of a sweep, checked and ready to play: a row of results for each seed."""

    model: ClassVar[str]  # where its Mesa model is. Mesa is slow to import, and may not be needed.
    noun: ClassVar[str] = "run"
    population: ClassVar[Mapping[str, object]]  # what a single share is added to
    sweep_defaults: ClassVar[Mapping[str, object]] = {}  # where they differ from the model's
    columns: ClassVar[Sequence[str]] = ()  # those that are known beforehand
    tallies: ClassVar[Sequence[str]] = ()  # the columns that count work, and measure nothing
    headlines: ClassVar[tuple[str, ...]] = ("",)  # how the most telling columns' names end

    setup: Settings
    kinds: Sequence[str] = ()  # that can be champion

    def __init__(self, request: Request) -> None:
        taken = [*request.taken_columns, *self.columns]
        self.reporters: dict[str, Reporter] = read_reporters(request.reporters, taken)

    @classmethod
    def for_sweep(cls, requests: Sequence[Request]) -> list[Self]:
        return list(map(cls, requests))

    @classmethod
    def arguments(cls, settings: Mapping[str, Any]) -> dict[str, Any]:
        """The keyword arguments with which a sweep makes the model of a point."""
        return {**cls.sweep_defaults, **settings}

    @classmethod
    def open(cls, settings: Mapping[str, Any], seed: int) -> "SeededModel":
        """The Mesa model of one row, at its start."""
        model: SeededModel = resolve_name(cls.model)(rng=seed, **cls.arguments(settings))
        return model

    @abstractmethod
    def __call__(self, seeds: Sequence[int]) -> Columns: ...

    def compile(self) -> bool:
        """Compiles what it can, and says whether that was everything."""
        return False

    @property
    def batch(self) -> int:
        """How many runs make a task."""
        return 1

    @property
    def is_interactive(self) -> bool:
        """Whether users' code waits at the terminal, as a debugger does."""
        return False

    def check(self, seeds: Iterable[int]) -> None:  # noqa: B027, as most models have nothing to check
        """Refuses, before any run is played, what one of these seeds would draw and not take."""

    def notices(self) -> list[str]:
        """What the user should hear before it plays."""
        return []

    def describe(self) -> dict[str, object]:
        """All that decides the results, in one spelling."""
        return dict(self.setup)

    def defaults(self) -> dict[str, object]:
        """Laid out like `describe`. A default is what the model did before it had that key."""
        return defaults_of(type(self.setup))

    def _reported(self, model: "SeededModel") -> Row:
        row: Row = {}
        for name, reporter in self.reporters.items():
            value = reporter(model)
            if not isinstance(value, numbers.Real | np.bool_ | str | None):
                raise AgentError(
                    f"The reporter {name} returned a {type(value).__name__}. A column of a sweep "
                    "can hold a number, a bool, a text or None."
                )
            is_exotic = not isinstance(value, int | float | str | np.generic)
            row[name] = math.nan if value is None else float(value) if is_exotic else value
        return row


def defaults_of(settings: type[Settings]) -> dict[str, object]:
    fields = settings.model_fields.items()
    return {name: field.default for name, field in fields if not field.is_required()}


def columns_of(rows: list[Row]) -> Columns:
    return {str(name): column.to_numpy() for name, column in pd.DataFrame(rows).items()}
