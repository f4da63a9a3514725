"""The views, grouped by what people come for. Each is imported when it is first opened."""

from collections.abc import Iterator, Mapping
from functools import partial
from pkgutil import resolve_name
from typing import NamedTuple

from pokerlab.dashboards.views.view import Tabs, View
from pokerlab.dashboards.widgets.controls import Button, Element, box, buttons


class Tab(NamedTuple):
    """Two views of one group that have the same title share a tab, which opens the first."""

    group: str
    title: str
    view: str  # its module in `views`, and its class


# By the name in the address, in the order of the page. A built-in model's view has its name.
TABS = {
    "tournament": Tab("Watch", "Tournament", "tournament:TournamentView"),
    "replay": Tab("Watch", "Replay", "replay:ReplayView"),
    "multi_table": Tab("Watch", "Multi-table", "multi_table:MultiTableView"),
    "cash": Tab("Watch", "Cash game", "cash:CashView"),
    "season": Tab("Watch", "Season", "season:SeasonView"),
    "experiments": Tab("Measure", "Experiments", "experiments:ExperimentsView"),
    "league": Tab("Measure", "League", "league:LeagueView"),
    "coach": Tab("Measure", "Coach", "coach:CoachView"),
    "hands": Tab("Measure", "Real hands", "real_hands:RealHandsView"),
    "simplest": Tab("Theory", "Simplest Poker", "simplest:SimplestView"),
    "evolution": Tab("Theory", "Evolution", "evolution:EvolutionView"),
    "play": Tab("Play a match", "Play a match", "play:PlayView"),
    "played": Tab("Play a match", "Play a match", "play:PlayedView"),
}


class _Views(Mapping[str, type[View]]):
    def __getitem__(self, name: str) -> type[View]:
        view: type[View] = resolve_name(f"pokerlab.dashboards.views.{TABS[name].view}")
        return view

    def __contains__(self, name: object) -> bool:
        return name in TABS

    def __iter__(self) -> Iterator[str]:
        return iter(TABS)

    def __len__(self) -> int:
        return len(TABS)


VIEWS = _Views()


class Navigation:
    """Draws a row of the groups, and one of the views in the open group."""

    def __init__(self, tabs: Tabs) -> None:
        self._tabs = tabs
        self._latest: dict[str, str] = {}  # the view that each group was left at

    def draw(self) -> Element:
        tabs, shown = self._tabs, TABS[self._tabs.shown]
        self._latest[shown.group] = tabs.shown
        groups, views = dict[str, Button](), dict[str, Button]()
        for name, (group, title, _) in TABS.items():
            show = partial(tabs.show, self._latest.get(group, name))
            groups.setdefault(group, Button(group, show, chosen=group == shown.group))
            if group == shown.group:
                show = partial(tabs.show, name)
                views.setdefault(title, Button(title, show, chosen=title == shown.title))
        inner = len(views) > 1 and buttons(tabs.page, views.values(), "tabs")
        return box("navigation", buttons(tabs.page, groups.values(), "groups"), inner)
