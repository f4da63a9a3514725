"""A view whose work waits for a press of Run."""

import json
from abc import abstractmethod
from functools import partial
from typing import ClassVar, Generic, NamedTuple, TypeVar

from markupsafe import Markup

from pokerlab.abm.values.reading import Settings
from pokerlab.dashboards.state.code import UserCode
from pokerlab.dashboards.state.command_draft import CommandDraft
from pokerlab.dashboards.state.differences import differences
from pokerlab.dashboards.state.drafts import Values
from pokerlab.dashboards.state.jobs import Job
from pokerlab.dashboards.state.session import Session
from pokerlab.dashboards.views.view import Tabs, View
from pokerlab.dashboards.widgets import controls as widgets
from pokerlab.dashboards.widgets.controls import Button, Element, Files, box, buttons, html
from pokerlab.dashboards.widgets.markup import heading, headline

T = TypeVar("T")


class _Place(Settings):
    played: bool = False


class _Run(NamedTuple, Generic[T]):
    job: Job[T]
    code: UserCode
    values: Values


class RunView(View, Generic[T]):
    """Shows the run for the current settings, or reuses a finished one, beside the last result."""

    draft_class: type[CommandDraft[T]]
    draft: CommandDraft[T]
    unit: ClassVar[str]  # of the work, for its progress
    question: ClassVar[tuple[str, str]]  # the headline until there is a result
    invitation: ClassVar[str]
    doing: ClassVar[str]

    def __init__(self, page: Session, tabs: Tabs) -> None:
        super().__init__(page, tabs)
        self.draft = self.draft_class(page.library)
        self._runs: dict[str, _Run[T]] = {}
        self._shown: _Run[T] | None = None
        self._before: _Run[T] | None = None  # the last finished one that was shown

    @abstractmethod
    def show(self, found: T) -> tuple[Markup, list[Element]]:
        """Returns the headline and the cards of a result."""

    @abstractmethod
    def summary(self, found: T) -> Markup:
        """Returns the few figures by which two results are compared."""

    @abstractmethod
    def tables(self, found: T) -> Files: ...

    @property
    def job(self) -> Job[T] | None:
        return self._played.job if self._played else None

    @property
    def is_running(self) -> bool:
        return bool(self.job and self.job.is_working)

    @property
    def code(self) -> UserCode:
        return self._played.code if self._played else self.draft.code

    def begin(self, place: Values) -> None:
        for played in self._runs.values():
            if played is not self._played:
                played.job.cancel()
        self._move_on()
        if _Place(**place).played and not self.place():
            self._run()

    def place(self) -> Values:
        return {"played": True} if self.job and (self.job.value or self.is_running) else {}

    def files(self) -> Files:
        command = {"Command": (f"{self.draft.name}.sh", self.draft.command)}
        return (
            {**command, **self.tables(found)} if (found := self.job and self.job.value) else command
        )

    def main(self) -> list[Element]:
        job, button = self.job, Button("Run", self._run, "play", primary=True)
        if job and job.is_working:
            button = Button("Cancel", job.cancel, "stop", primary=True)
        status = job and widgets.job_status(job, job.done, job.total, self.unit)
        toolbar = box("toolbar", buttons(self.page, [button]), html("status", status))
        before = self._card_of_before()
        if job and job.value:
            title, cards = self.show(job.value)
            if before:
                now = html("card", heading("Now"), self.summary(job.value))
                cards = [box("pair compared", now, before), *cards]
        else:
            words = self.doing if self.is_running else self.invitation
            waiting = widgets.waiting(job.error if job else None, words, self.is_running)
            title, cards = headline(*self.question), [waiting]
            if before:
                cards = [box("pair compared", waiting, before)]
        return [html("top", title), toolbar, *cards]

    @property
    def _played(self) -> _Run[T] | None:
        return self._runs.get(json.dumps(self.values, sort_keys=True))

    def _card_of_before(self) -> Element:
        before = self._before
        if not (before and before.job.value) or before is self._played:
            return None
        words = differences(before.values, self.values, before.code, self.code)
        summary = self.summary(before.job.value)
        return words and html("card before", heading("Before", words), summary)

    def _move_on(self) -> None:
        if self._shown and self._shown.job.value and self._shown is not self._played:
            self._before = self._shown
        self._shown = self._played

    def _run(self) -> None:
        last = self.job
        self.draft.change()  # A user's file may have been edited.
        work = partial(self.draft.play, dict(self.values))
        played = _Run(self.page.start(work, last), self.draft.code, self.values)
        self._runs[json.dumps(self.values, sort_keys=True)] = played
        self._move_on()
