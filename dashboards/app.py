"""The page that `pokerlab dashboard` serves."""

from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from typing import TypeVar

from markupsafe import Markup
from reacton import use_effect, use_memo, use_state
from solara.components.style import Style
from solara.components.title import Title
from solara.core import component
from solara.routing import use_router
from solara.scope import get_session_id

from pokerlab.abm.values.errors import unknown
from pokerlab.dashboards.navigation import VIEWS, Navigation
from pokerlab.dashboards.state.address import Address, read_address, view_in, write_address
from pokerlab.dashboards.state.drafts import Values
from pokerlab.dashboards.state.jobs import message_for
from pokerlab.dashboards.state.library import UnloadedCodeError, offered
from pokerlab.dashboards.state.session import FULL_WIDTH, Session
from pokerlab.dashboards.views.view import Tabs, View
from pokerlab.dashboards.widgets import controls as widgets
from pokerlab.dashboards.widgets.controls import Button, Element, box, html
from pokerlab.dashboards.widgets.markup import join, problem, tag, warning

T = TypeVar("T")

_STYLE = "".join(
    Path(__file__).with_name(name).read_text(encoding="utf-8")
    for name in ("style.css", "table.css")
)


class Dashboard:
    """Runs the page of one browser tab. `query` is its address after the question mark."""

    def __init__(self, query: str, browser: str = "") -> None:
        self.page = Session(offered(), browser)
        self.tabs = Tabs(self.page, VIEWS)
        self._navigation = Navigation(self.tabs)
        self._entries = 0  # that the browser's history has been given
        self._entry: tuple[Address, int] | None = None  # the latest of them, and which departure
        self._visit(query, 0)

    def draw(self) -> Element:
        """Draws the page. A part that raises is left out, and a message says why."""
        page, view, failures = self.page, self.tabs.begun.get(self.tabs.shown), list[str]()

        def part(make: Callable[[View], T], otherwise: T) -> T:
            try:
                return make(view) if view else otherwise
            except Exception as error:  # A user's game may fail to describe a card, for one.
                failures.append(message_for(error))
                return otherwise

        sidebar = part(lambda view: view.sidebar(), list[Element]())
        main = part(lambda view: view.main(), list[Element]())
        notices, footer = part(_notices, Markup()), part(_made_by, Markup())
        query = part(self._query, None)
        errors = list(dict.fromkeys(filter(None, [page.problem, *failures])))
        main = main or [widgets.waiting(errors.pop() if errors else None, "Getting ready…")]
        brand = html("brand", tag("i", "♠"), "pokerlab")
        return box(
            "pokerlab",
            box("masthead", brand, self._navigation.draw()),
            box(
                "notice" + " urgent" * bool(errors),
                html("", map(problem, errors), notices),
                self._is_refused and widgets.buttons(page, [self._again], "again"),
            ),
            box("body", box("sidebar", *sidebar), box("main", *main)).key(self.tabs.shown),
            html("made-by", footer),
            widgets.Download(file=page.file),
            widgets.Window(
                address={"query": query, "entries": self._entries, "visits": self._visits},
                revealed=page.revealed,
                event_visit=lambda event: page.post(partial(self._visit, *event)),
                event_resize=self._resize,
            ),
        )

    @property
    def _is_refused(self) -> bool:
        """Says whether the address could not be opened, and nothing has been clicked since."""
        return bool(self._refusal and self._refusal == self.page.problem)

    def _visit(self, query: str, number: int) -> None:
        library, first = self.page.library, next(iter(VIEWS))
        name, self._refusal = view_in(query) or first, None
        self._visits, self._entry = number, None
        self._again = Button("Try again", partial(self._visit, query, number), "refresh")
        try:
            if name not in VIEWS:
                raise unknown("view", name[:40], VIEWS)
            self.tabs.visit(read_address(query, library)._replace(view=name))
            return
        except UnloadedCodeError as error:
            load = partial(self._load_code, error.values, query, number)
            reason, self._again = str(error), Button("Load its code", load, "file-code-outline")
        except Exception as error:
            reason = message_for(error)
        self.tabs.shown = name if name in VIEWS else first
        try:
            self.tabs.visit(Address(self.tabs.shown, {}, {}))
            self._refusal = f"This address cannot be opened, so these are the defaults. {reason}"
        except Exception:  # The defaults may need the same broken file.
            self._refusal = f"This address cannot be opened. {reason}"
        self.page.problem = self._refusal

    def _load_code(self, values: Values, query: str, number: int) -> None:
        self.page.library.admit(values)
        self._visit(query, number)

    def _query(self, view: View) -> str | None:
        """Returns the view's address, and counts it if it is a new entry in the history.

        Another view or other settings are one. Another place is one only after `page.leave()`.
        """
        if self._is_refused:  # A bad address stays until the next click, to be put right.
            return None
        address = Address(self.tabs.shown, view.values, {})
        entry = address, self.page.departures
        self._entries += self._entry not in (None, entry)
        self._entry = entry
        return write_address(address._replace(place=view.place()), self.page.library)

    def _resize(self, width: int) -> None:
        self.page.width = min(max(int(width), 400), FULL_WIDTH)
        self.page.refresh()


def _notices(view: View) -> Markup:
    edited = view.code.edited() if view.code else []
    copies = view.page.library.folders_of(view.draft.values).items()
    return join(
        warning(view.draft.notice),
        bool(edited)
        and warning(
            f"{' and '.join(edited)} has changed on disk. This view still shows, and plays, the "
            "version named at the foot of the page. Reset, Run or a new setting takes the new one."
        ),
        (
            warning(
                f"These settings play the copy of {Path(file).name} that is stored in the folder "
                f"{folder}, so edits to your own file do not reach them. To play that, name it "
                "when you start the dashboard, and choose its agents here."
            )
            for file, folder in copies
        ),
    )


def _made_by(view: View) -> Markup:
    return join(tag("b", "Made with"), widgets.made_with(view.made_with(), view.code))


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
    """Replaces Solara's own layout, which has a bar and a drawer."""
    return box("", *children)
