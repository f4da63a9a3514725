"""The page that `pokerlab dashboard` serves."""

from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from markupsafe import Markup
from reacton import use_effect, use_memo, use_state
from solara.components.style import Style
from solara.components.title import Title
from solara.core import component
from solara.routing import use_router
from solara.scope import get_session_id

from pokerlab.abm.values.errors import unknown
from pokerlab.dashboards.state.address import Address, read_address, view_in, write_address
from pokerlab.dashboards.state.drafts import as_text
from pokerlab.dashboards.state.jobs import message_for
from pokerlab.dashboards.state.library import offered
from pokerlab.dashboards.state.session import FULL_ROOM, Session
from pokerlab.dashboards.views.coach import CoachView
from pokerlab.dashboards.views.evolution import EvolutionView
from pokerlab.dashboards.views.experiments import ExperimentsView
from pokerlab.dashboards.views.league import LeagueView
from pokerlab.dashboards.views.play import PlayedView, PlayView
from pokerlab.dashboards.views.replay import ReplayView
from pokerlab.dashboards.views.season import SeasonView
from pokerlab.dashboards.views.simplest import SimplestView
from pokerlab.dashboards.views.tournament import TournamentView
from pokerlab.dashboards.views.view import Tabs, View
from pokerlab.dashboards.widgets import controls as widgets
from pokerlab.dashboards.widgets.controls import Button, Element, box, html
from pokerlab.dashboards.widgets.markup import join, problem, tag, warning
from pokerlab.scenarios.experiment.keys import flattened
from pokerlab.scenarios.experiment.scenario import map_files

# By the name in the address, in the order of the tabs.
VIEWS: dict[str, type[View]] = {
    "tournament": TournamentView,
    "replay": ReplayView,
    "experiments": ExperimentsView,
    "league": LeagueView,
    "season": SeasonView,
    "coach": CoachView,
    "simplest": SimplestView,
    "evolution": EvolutionView,
    "play": PlayView,
    "played": PlayedView,
}

_STYLE = Path(__file__).with_name("style.css").read_text(encoding="utf-8")


class Dashboard:
    """One for each browser tab. `query` is the part of its address after the question mark."""

    def __init__(self, query: str, browser: str = "") -> None:
        self.page = Session(offered(), browser)
        self.tabs = Tabs(self.page, VIEWS)
        self._entries = 0  # that the browser's history has been given
        self._entry: Address | None = None  # the latest of them
        self._visit(query, 0)

    def draw(self) -> Element:
        page, view = self.page, self.tabs.begun.get(self.tabs.shown)
        sidebar, main, notices, footer = [], [], Markup(), Markup()
        try:
            if view:
                sidebar, main = view.sidebar(), view.main()
                notices, footer = _notices(view), _made_by(view)
        except Exception as error:  # A user's game may fail to describe a card, for one.
            main = [widgets.waiting(message_for(error))]
        shown = VIEWS[self.tabs.shown].title
        tabs = (
            Button(each.title, partial(self.tabs.show, name), chosen=each.title == shown)
            for name, each in VIEWS.items()
            if each.has_tab
        )
        main = main or [widgets.waiting(page.problem, "Getting the agents ready…")]
        brand = html("brand", tag("i", "♠"), "pokerlab")
        return box(
            "pokerlab",
            box("masthead", brand, widgets.buttons(page, tabs, "tabs")),
            html("notice", problem(page.problem), notices),
            box("body", box("sidebar", *sidebar), box("main", *main)).key(self.tabs.shown),
            html("made-by", footer),
            widgets.Download(file=page.file),
            widgets.Window(
                address=self._address(view),
                event_visit=lambda event: page.post(partial(self._visit, *event)),
                event_look=self._look,
            ),
        )

    def _visit(self, query: str, number: int) -> None:
        name, self._refusal = view_in(query) or next(iter(VIEWS)), None
        self._visits, self._entry = number, None
        try:
            if name not in VIEWS:
                raise unknown("view", name[:40], VIEWS)
            self.tabs.visit(read_address(query, self.page.library)._replace(view=name))
        except Exception as error:
            self.tabs.visit(Address(name if name in VIEWS else next(iter(VIEWS)), {}, {}))
            self.page.problem = self._refusal = (
                f"This address cannot be opened, so these are the defaults. {message_for(error)}"
            )

    def _address(self, view: View | None) -> dict[str, Any]:
        """Another view or other settings are a new entry in the history. Another place is not."""
        query = None
        # A bad address stays until the next click, so that it can be put right.
        if view and not (self._refusal and self._refusal == self.page.problem):
            entry = Address(self.tabs.shown, view.values, {})
            self._entries += self._entry not in (None, entry)
            self._entry = entry
            query = write_address(entry._replace(place=view.place()), self.page.library)
        return {"query": query, "entries": self._entries, "visits": self._visits}

    def _look(self, room: int) -> None:
        self.page.room = min(max(int(room), 400), FULL_ROOM)
        self.page.refresh()


def _notices(view: View) -> Markup:
    edited = view.code.edited() if view.code else []
    return join(
        warning(view.draft.notice),
        bool(edited)
        and warning(
            f"{' and '.join(edited)} has changed on disk. This view still shows, and plays, the "
            "version named at the foot of the page. Reset, Run or a new setting takes the new one."
        ),
    )


def _made_by(view: View) -> Markup:
    """It is under every picture that is saved, too."""
    values = flattened(map_files(view.made_with(), lambda file: Path(file).name))
    settings = (tag("span", f"{name} = {as_text(value)};") for name, value in values.items())
    code = (tag("span.code", f"{each};") for each in (view.code.versions if view.code else ()))
    return join(tag("b", "Made with"), code, settings)


@component
def Page() -> Element:
    query = use_router().search or ""
    dashboard = use_memo(lambda: Dashboard(query, get_session_id()), [])
    _, set_frame = use_state(0)

    def open_page() -> Callable[[], None]:
        frames = count(1)
        dashboard.page.open(lambda: set_frame(next(frames)))
        return dashboard.page.close

    use_effect(open_page, [])
    # Returned, or Solara would also show every element that a view made and did not use.
    return box("", Title("pokerlab"), Style(_STYLE), dashboard.draw())  # type: ignore[no-untyped-call]


@component
def Layout(children: list[Element] = []) -> Element:  # noqa: B006, as Solara expects it
    """In place of Solara's own, which has a bar and a drawer."""
    return box("", *children)
