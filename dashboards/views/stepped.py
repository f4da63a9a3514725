"""The base of the views whose model takes many like steps, such as a season or a cash game."""

from abc import abstractmethod
from collections.abc import Callable
from functools import partial
from typing import Any, Generic, TypeVar

from pydantic import Field

from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import Settings, Whole
from pokerlab.dashboards.state.drafts import Values
from pokerlab.dashboards.state.playback import Playable
from pokerlab.dashboards.state.stepping import Steps
from pokerlab.dashboards.views.live import LiveView


class StepPlace(Settings):
    """Says where a view is in its run. A subclass adds what is open there, such as a player."""

    step: Whole = Field(default=0, ge=0)


S = TypeVar("S", bound=Steps[Any])
P = TypeVar("P", bound=StepPlace)


class SteppedView(LiveView[S], Generic[S, P]):
    """Shows a run at one step. A subclass gives `start`, and its empty place as `at`."""

    at: P

    @abstractmethod
    def start(self, arguments: Values, step: int) -> Playable[S]:
        """Makes the model and plays it up to this step. It is called in the background."""

    def move_to(self, at: P) -> None:
        """Checks a place, which may come from an address, and takes it."""
        if at.step > getattr(self.draft.checked.setup, "steps", at.step):
            raise InputError(f"This run has no step {at.step:,}.")
        self.at = at

    def maker(self, place: Values) -> Callable[[], Playable[S]]:
        self.move_to(type(self.at)(**place))
        return partial(self.start, self.draft.arguments, self.at.step)

    def visit(self, values: Values, place: Values) -> None:
        """Plays the run again only for other settings or another step, so that Back is quick."""
        at, now = type(self.at)(**place), self.now if self.tabs.has_begun(self) else None
        if now and now.step == at.step and values == self.values:
            self.move_to(at)
        else:
            super().visit(values, place)

    def place_of(self, now: S) -> Values:
        return self.at.model_dump(mode="json") | {"step": now.step}
