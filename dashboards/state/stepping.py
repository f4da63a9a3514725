"""A model of many like steps that is played on orders, as an evolution and a season are."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

import pandas as pd

from pokerlab.abm.models.reporters import read_reporters
from pokerlab.abm.models.seeded import SeededModel
from pokerlab.dashboards.state.drafts import Values
from pokerlab.dashboards.state.playback import FINISH, PLAY

M = TypeVar("M", bound=SeededModel)

STEP = "step"

_FRAMES_TO_FINISH = 10


@dataclass(frozen=True, eq=False)
class Steps(Generic[M]):
    """Holds a snapshot of a run. Each list has an item for the start and for each step so far."""

    model: M  # to be read only while it stands still, but for what never changes
    columns: dict[str, list[Any]]  # the data collector's, and the user's reporters
    reporters: list[str]

    @property
    def step(self) -> int:
        return len(self.columns["step"]) - 1

    def table(self, name: str) -> pd.DataFrame:
        """Returns one of the data collector's tables, or its row for each step as `steps`."""
        if name == "steps":
            return pd.DataFrame(self.columns)
        return pd.DataFrame(self.model.datacollector.get_table_dataframe(name))


class Stepper(Generic[M]):
    """Steps a model for a `Playback`. A subclass gives `_record` and `snapshot`."""

    frames: ClassVar[int]  # that a whole run is played in, at most

    def __init__(self, make: Callable[..., M], arguments: Values, step: int) -> None:
        self._model = model = make(**arguments | {"reporters": None})
        model.datacollector.collect(model)  # The start is drawn, so it is in the table too.
        # A user's reporter may count on a step having been played, so it has no value at the start.
        self._reporters = read_reporters(arguments["reporters"], model.datacollector.model_vars)
        self._reported: dict[str, list[object]] = {name: [None] for name in self._reporters}
        self._record()
        self._play(step)

    @property
    def is_over(self) -> bool:
        return not self._model.running

    def advance(self, order: str) -> bool:
        frames = {FINISH: _FRAMES_TO_FINISH, PLAY: self.frames}.get(order)
        steps = getattr(self._model.setup, "steps", 0)  # A tournament's are not known ahead.
        self._play(max(1, steps // frames) if frames else 1)
        return order == STEP

    def _record(self) -> None:
        """Keeps what is drawn of the start, or of the step that was just played."""
        raise NotImplementedError

    def _steps(self) -> tuple[M, dict[str, list[Any]], list[str]]:
        """Returns the fields of `Steps`, as they are now."""
        columns = self._model.datacollector.model_vars | self._reported
        return self._model, {k: list(v) for k, v in columns.items()}, list(self._reporters)

    def _play(self, steps: int) -> None:
        for _ in range(steps):
            if self.is_over:
                return
            self._model.step()
            self._record()
            for name, reporter in self._reporters.items():
                self._reported[name].append(reporter(self._model))
