"""A view whose work waits for a press of Run."""

import json
from abc import abstractmethod
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from pokerlab.abm.values.reading import Settings
from pokerlab.dashboards.state.code import UserCode
from pokerlab.dashboards.state.drafts import Values
from pokerlab.dashboards.state.jobs import Job
from pokerlab.dashboards.state.session import Session
from pokerlab.dashboards.views.view import Tabs, View
from pokerlab.dashboards.widgets import controls as widgets
from pokerlab.dashboards.widgets.controls import Button, Element, box, buttons, html

T = TypeVar("T")


class _Place(Settings):
    played: bool = False


class _Played(NamedTuple, Generic[T]):
    job: Job[T]
    code: UserCode


class RunView(View, Generic[T]):
    """It shows the run of the form's settings. A finished one is there again with its own."""

    def __init__(self, page: Session, tabs: Tabs) -> None:
        super().__init__(page, tabs)
        self._runs: dict[str, _Played[T]] = {}

    @abstractmethod
    def work(self) -> Callable[[Job[T]], T]:
        """For the settings as they are now."""

    @property
    def job(self) -> Job[T] | None:
        return self._played.job if self._played else None

    @property
    def is_running(self) -> bool:
        return bool(self.job and self.job.running and not self.job.cancelled)

    @property
    def code(self) -> UserCode:
        return self._played.code if self._played else self.draft.code

    def begin(self, place: Values) -> None:
        for played in self._runs.values():
            if played is not self._played:
                played.job.cancel()
        if _Place(**place).played and not self.place():
            self._run()

    def place(self) -> Values:
        return {"played": True} if self.job and (self.job.value or self.is_running) else {}

    def toolbar(self, unit: str) -> Element:
        """Run or Cancel, and how many of this unit are done."""
        job, button = self.job, Button("Run", self._run, "play", primary=True)
        if job and self.is_running:
            button = Button("Cancel", job.cancel, "stop", primary=True)
        status = job and widgets.job_status(job, job.done, job.total, unit)
        return box("toolbar", buttons(self.page, [button]), html("status", status))

    @property
    def _played(self) -> _Played[T] | None:
        return self._runs.get(json.dumps(self.values, sort_keys=True))

    def _run(self) -> None:
        last = self.job
        self.draft.change()  # A user's file may have been edited.
        played = _Played(self.page.start(self.work(), last), self.draft.code)
        self._runs[json.dumps(self.values, sort_keys=True)] = played
