"""What a model tells a sweep: its keys, its columns, and how a row is played and reopened."""

import math
import numbers
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pokerlab.abm.models.reporters import FINISHED, read_reporters, refuse_taken
from pokerlab.abm.values.errors import AgentError
from pokerlab.abm.values.reading import Settings

if TYPE_CHECKING:
    from pokerlab.abm.models.seeded import SeededModel

Row = dict[str, object]
Columns = dict[str, NDArray[np.generic]]

# A model that has `kinds` gives these: the champion's kind at the end, and as it entered.
CHAMPION_COLUMNS = ("champion_kind", "champion_starting_kind")


class Runs(ABC):
    """One point of a sweep, checked and ready to play: a row of results for each seed.

    Args:
        settings: As the scenario has them, not yet checked.
        taken_columns: The sweep's own columns, whose names no reporter may take.
        other_keys: The scenario's own keys, which are suggested for a misspelt one.
    """

    model: ClassVar[str]  # where its Mesa model is. Mesa is slow to import, and may not be needed.
    setup_class: ClassVar[type[Settings]]
    noun: ClassVar[str] = "run"
    population: ClassVar[Mapping[str, object]]  # the default, which one kind's share amends
    sweep_defaults: ClassVar[Mapping[str, object]] = {}  # where they differ from the model's
    columns: ClassVar[Sequence[str]] = ()  # those that are known beforehand
    tallies: ClassVar[Sequence[str]] = ()  # the columns that count work, and measure nothing
    headlines: ClassVar[tuple[str, ...]] = ("",)  # the suffixes of the columns to show first

    setup: Settings
    kinds: Sequence[str] = ()  # the kinds that can be champion
    own_arguments: Mapping[str, Any] = {}  # the arguments of a user's class, with their values
    takes_other_keys = True  # whether it also takes the keys of `setup`

    def __init__(
        self,
        settings: Mapping[str, Any],
        reporters: object = None,
        taken_columns: Sequence[str] = (),
        other_keys: Sequence[str] = (),
    ) -> None:
        self._settings = settings
        self._set_up(other_keys)
        self.reporters = read_reporters(reporters, [*taken_columns, *self.columns])

    @classmethod
    def of(cls, model: Any) -> Self:
        """Returns a `Runs` that describes an existing model. It cannot play."""
        runs = cls.__new__(cls)
        runs.setup = model.setup
        return runs

    @abstractmethod
    def _set_up(self, other_keys: Sequence[str]) -> None:
        """Checks the settings, and keeps them as `setup`."""

    @abstractmethod
    def _play_model(self, seed: int) -> tuple["SeededModel", Row]:
        """Plays one run as a Mesa model, and returns the model and its row."""

    @classmethod  # noqa: B027, as most models share nothing
    def join(cls, points: Sequence[Self]) -> None:
        """Lets the points of one sweep share their work. It is called once, before any plays."""

    @classmethod
    def arguments(cls, settings: Mapping[str, Any]) -> dict[str, Any]:
        """Returns the keyword arguments with which a sweep makes the model of a point."""
        return {**cls.sweep_defaults, **settings}

    @classmethod
    def bounds(cls, column: str, players: int) -> tuple[float, float]:
        """Returns the least and the most that one of the model's own columns can be."""
        return 0, 1 if column.endswith("_share") else math.inf

    @classmethod
    def open(cls, settings: Mapping[str, Any], seed: int) -> "SeededModel":
        """Makes the Mesa model of one row, and returns it before its first step."""
        model: SeededModel = resolve_name(cls.model)(rng=seed, **cls.arguments(settings))
        return model

    def __call__(self, seeds: Sequence[int]) -> Columns:
        rows = pd.DataFrame([self._reported(*self._play_model(seed)) for seed in seeds])
        return {str(name): column.to_numpy() for name, column in rows.items()}

    def compile(self) -> bool:
        """Compiles what it can, and says whether that was everything."""
        return False

    @property
    def batch(self) -> int:
        """How many runs a worker is given at a time."""
        return 1

    @property
    def is_interactive(self) -> bool:
        """Whether users' code waits at the terminal, as a debugger does."""
        return False

    def check(self, seeds: Iterable[int]) -> None:  # noqa: B027, as most models have nothing to check
        """Raises, before any run is played, if a seed would draw a trait that is not allowed."""

    def notices(self) -> list[str]:
        """Returns the warnings that the user should see before the runs are played."""
        return []

    def describe(self) -> dict[str, object]:
        """Returns all that decides the results, in a form that is equal for equal settings."""
        return dict(self.setup)

    def defaults(self) -> dict[str, object]:
        """Returns the default of each value in `describe`, in the same layout.

        A folder that was stored before a key existed was played with that key's default.
        """
        return defaults_of(self.setup_class)

    def row_of(self, model: "SeededModel") -> Row:
        """Returns the model's own columns at its last step. Before the first, they are None."""
        columns = model.datacollector.model_vars
        # Every run of a sweep has finished.
        return {name: (each or [None])[-1] for name, each in columns.items() if name != FINISHED}

    def _reported(self, model: "SeededModel", row: Row) -> Row:
        for name, reporter in self.reporters.items():
            refuse_taken(name, row)
            row[name] = cell_of(name, reporter(model))
        return row


def cell_of(name: str, value: object) -> object:
    """Returns a reporter's value as a sweep's table holds it, or refuses it."""
    if not isinstance(value, numbers.Real | np.bool_ | str | None):
        raise AgentError(
            f"The reporter {name} returned a {type(value).__name__}. A column of a sweep can hold "
            "a number, a bool, a text or None."
        )
    is_exotic = not isinstance(value, int | float | str | np.generic)
    return math.nan if value is None else float(value) if is_exotic else value


def defaults_of(settings: type[Settings]) -> dict[str, object]:
    fields = settings.model_fields.items()
    return {name: field.default for name, field in fields if not field.is_required()}
