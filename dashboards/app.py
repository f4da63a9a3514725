"""The page that `pokerlab dashboard` serves."""

from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Protocol

from reacton import use_effect, use_memo, use_state
from solara.components.style import Style
from solara.components.title import Title
from solara.core import component

from pokerlab.dashboards.state import session as pages
from pokerlab.dashboards.state.jobs import Job, message_for
from pokerlab.dashboards.state.library import offered
from pokerlab.dashboards.views.experiments import ExperimentsView
from pokerlab.dashboards.views.league import LeagueView
from pokerlab.dashboards.views.replay import ReplayView
from pokerlab.dashboards.views.simplest import SimplestView
from pokerlab.dashboards.views.tournament import TournamentView
from pokerlab.dashboards.widgets import controls as widgets
from pokerlab.dashboards.widgets.controls import Element, box, html
from pokerlab.dashboards.widgets.markup import problem, tag

_STYLE = Path(__file__).with_name("style.css").read_text(encoding="utf-8")


class View(Protocol):
    def sidebar(self) -> list[Element]: ...

    def main(self) -> list[Element]: ...


class Dashboard:
    """One for each browser tab."""

    def __init__(self) -> None:
        self.page = page = pages.Session(offered())
        tournament = TournamentView(page, lambda *match: replay.open(*match))
        replay: ReplayView = ReplayView(page, tournament)
        self._ready: dict[str, View] = {"Tournament": tournament, "Replay": replay}
        self._makers: dict[str, Callable[[Job[View]], View]] = {
            "Experiments": lambda _: ExperimentsView(page, tournament.open),
            "League": lambda _: LeagueView(page),
            "Simplest Poker": lambda _: SimplestView(page),
        }
        self._making: dict[str, Job[View]] = {}

    def draw(self) -> Element:
        page = self.page
        try:
            sidebar, main = self._body(page.tab)
        except Exception as error:  # A user's game may fail to describe a card, for one.
            sidebar, main = [], [widgets.waiting(message_for(error))]
        brand = html("brand", tag("i", "♠"), "pokerlab")
        tabs = widgets.choice(page, [*self._ready, *self._makers], page.tab, page.show, "tabs")
        return box(
            "pokerlab",
            box("masthead", brand, tabs),
            html("notice", problem(page.problem)),
            box("body", box("sidebar", *sidebar), box("main", *main)).key(page.tab),
            widgets.Download(file=page.file),
        )

    def _body(self, tab: str) -> tuple[list[Element], list[Element]]:
        """A view is made on its first visit, in the background: some agents have much to solve."""
        if tab in self._makers and tab not in self._making:
            self._making[tab] = self.page.start(self._makers[tab])
        view = self._ready.get(tab) or self._making[tab].value
        if view is None:
            return [], [widgets.waiting(self._making[tab].error, "Getting the agents ready…")]
        return view.sidebar(), view.main()


@component
def Page() -> None:
    dashboard = use_memo(Dashboard, [])
    _, set_frame = use_state(0)

    def open_page() -> Callable[[], None]:
        frames = count(1)
        dashboard.page.open(lambda: set_frame(next(frames)))
        return dashboard.page.close

    use_effect(open_page, [])
    Title("pokerlab")  # type: ignore[no-untyped-call]
    Style(_STYLE)  # type: ignore[no-untyped-call]
    dashboard.draw()


@component
def Layout(children: list[Element] = []) -> Element:  # noqa: B006, as Solara expects it
    """In place of Solara's own, which has a bar and a drawer."""
    return box("", *children)
