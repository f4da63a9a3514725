"""A view of one run of a model, which is played on orders."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import ClassVar, Generic, Protocol, TypeVar

import pandas as pd

from pokerlab.abm.values.errors import InputError
from pokerlab.dashboards.state.code import UserCode
from pokerlab.dashboards.state.drafts import Values
from pokerlab.dashboards.state.jobs import message_for
from pokerlab.dashboards.state.playback import FINISH, PAUSE, PLAY, Playable, Playback
from pokerlab.dashboards.state.scenario_draft import ScenarioDraft
from pokerlab.dashboards.state.session import Session
from pokerlab.dashboards.views.view import Tabs, View
from pokerlab.dashboards.widgets.controls import Button, Element, Files, box, buttons, choice, html
from pokerlab.scenarios.files.csv_files import csv_text


class HasTables(Protocol):
    def table(self, name: str) -> pd.DataFrame: ...


S = TypeVar("S", bound=HasTables)

SPEEDS = {"Slow": 0.7, "Normal": 2.5, "Fast": 10.0}  # steps a second


class LiveView(View, Generic[S]):
    """Shows one run of a model. `S` is the snapshot that is taken after each step."""

    first_scenario: ClassVar[str]
    tables: ClassVar[tuple[str, ...]] = ()  # to download
    speed = "Normal"

    draft: ScenarioDraft

    def __init__(self, page: Session, tabs: Tabs) -> None:
        super().__init__(page, tabs)
        self.draft = ScenarioDraft(page.library, self.first_scenario)
        self._playback: Playback[S] | None = None
        self._asked_place: Values = {}
        self._cannot_load = False

    @abstractmethod
    def maker(self, place: Values) -> Callable[[], Playable[S]]:
        """Checks the place. What it returns is called in the background, and plays up to there."""

    @abstractmethod
    def place_of(self, now: S) -> Values:
        """Returns the place for the address, which leaves out what is zero, false or empty."""

    @property
    def playback(self) -> Playback[S]:
        assert self._playback, "The view has not begun."
        return self._playback

    @property
    def now(self) -> S | None:
        return self.playback.value

    @property
    def is_busy(self) -> bool:
        return self.playback.busy

    @property
    def code(self) -> UserCode | None:
        return None if self._cannot_load else self.draft.code

    def begin(self, place: Values) -> None:
        """Starts the run with users' files as they are now. If one is broken, nothing plays."""
        make: Callable[[], Playable[S]]
        try:
            if self.draft.code.edited() or self._cannot_load:
                self.draft.change()
        except Exception as error:
            make, self._cannot_load = partial(_refuse, message_for(error)), True
        else:
            make, self._cannot_load = self.maker(place), False
        if self._playback:
            self._playback.cancel()
        self._playback = Playback(make, self.page.refresh, SPEEDS[self.speed])
        self._asked_place = place
        self.page.own(self._playback)

    def reset(self) -> None:
        """Goes back to the start, from where Back returns to the run."""
        self.page.leave()
        self.edited()

    def place(self) -> Values:
        now = self._playback.value if self._playback else None
        if now is None:
            return self._asked_place
        return {name: value for name, value in self.place_of(now).items() if value}

    def colours(self) -> Mapping[str, str]:
        roster = self.draft.roster
        return self.page.colours(roster.game, roster.labels) if roster else {}

    def files(self) -> Files:
        files = {"Scenario": (f"{self.draft.model}.toml", self.draft.scenario().to_toml)}
        for name in self.tables if self.now else ():
            files[name.title()] = f"{name}.csv", partial(self._csv, name)
        return files

    def ask(self, order: str) -> None:
        self.playback.ask(order)

    def step_button(self, label: str, order: str, icon: str, hint: str, can: bool = True) -> Button:
        enabled = can and self.playback.running
        return Button(label, partial(self.ask, order), icon, enabled, hint=hint, repeats=True)

    def toolbar(self, steps: Iterable[Button], *more: Element) -> Element:
        page, playback = self.page, self.playback
        first = Button("Play", partial(self.ask, PLAY), "play", playback.running, primary=True)
        if playback.busy and playback.order != PAUSE:
            first = Button("Pause", partial(self.ask, PAUSE), "pause", primary=True)
        finish = self.step_button("Finish", FINISH, "flag-checkered", "Play to the end")
        reset = Button(
            "Reset", self.reset, "restore", hint="To the start. Your browser's Back undoes it"
        )
        doing = "Pausing after this step…" if playback.order == PAUSE else "Playing…"
        return box(
            "toolbar",
            buttons(page, [first, *steps, finish, reset]),
            choice(page, SPEEDS, self.speed, self._set_speed),
            html("status", playback.busy and doing),
            *more,
        )

    def _set_speed(self, speed: str) -> None:
        self.speed, self.playback.speed = speed, SPEEDS[speed]

    def _csv(self, name: str) -> str:
        if self.now is None or self.is_busy:
            raise InputError("Pause the run to download its tables.")
        return csv_text(self.now.table(name))


def _refuse(message: str) -> Playable[S]:
    raise InputError(f"{message}\nNothing plays until that is put right. Then press Reset.")
