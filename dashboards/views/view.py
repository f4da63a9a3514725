"""What every view is: one scenario, which its address, form, run and downloads all show.

A new view is a subclass of `View` or `LiveView`, and a line in `navigation.TABS`.

It needs no care for errors: whatever its methods and actions raise becomes a message, and the rest
of the page stays. It does have to see that no slip loses anything:

- What its address holds, Back brings back. Call `page.leave()` where only the place changes.
- What no address holds is named by `asks` on each `Button` that discards it.
- Buttons and keys that take a decision share a `turn`. See `widgets.buttons`.
- What a tap opens is brought into view with `page.reveal`.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

from pokerlab.dashboards.state.address import Address
from pokerlab.dashboards.state.code import UserCode
from pokerlab.dashboards.state.drafts import Draft, Values
from pokerlab.dashboards.state.session import Session
from pokerlab.dashboards.widgets import controls as widgets
from pokerlab.dashboards.widgets.controls import Element, Files


class View(ABC):
    """Shows one scenario.

    A subclass makes its `draft` in `__init__`, and works only from `begin`.
    """

    draft: Draft[Any]

    def __init__(self, page: Session, tabs: "Tabs") -> None:
        self.page, self.tabs = page, tabs

    @abstractmethod
    def begin(self, place: Values) -> None:
        """Shows the draft's scenario at this place in its run. `{}` is the start.

        A place may come from an address, so it has to be checked.
        """

    @abstractmethod
    def main(self) -> list[Element]: ...

    def place(self) -> Values:
        """Returns plain values, from which `begin` finds again what is on the screen now."""
        return {}

    def files(self) -> Files:
        return {}

    def colours(self) -> Mapping[str, str]:
        """Returns the colour of each kind that has a share in the form."""
        return {}

    @property
    def is_busy(self) -> bool:
        """Says whether the view's downloads are still changing."""
        return False

    @property
    def values(self) -> Values:
        """Returns the settings as the view's address has them."""
        return self.draft.values

    @property
    def code(self) -> UserCode | None:
        """Returns the users' code that made what is on the screen."""
        return self.draft.code

    def made_with(self) -> Values:
        return self.values

    def visit(self, values: Values, place: Values) -> None:
        if (values, place) != (self.values, self.place()) or not self.tabs.has_begun(self):
            self.draft.open(values)
            self.begin(place)

    def edited(self) -> None:
        self.begin({})

    def sidebar(self) -> list[Element]:
        return [self.form(), self.downloads()]

    def form(self) -> Element:
        return widgets.form(self.page, type(self).__name__, self.draft, self.edited, self.colours())

    def downloads(self) -> Element:
        files = self.files()
        return files and widgets.downloads(self.page, files, enabled=not self.is_busy)


class Tabs:
    """Holds the views of one browser tab, by the names that addresses have for them."""

    def __init__(self, page: Session, classes: Mapping[str, type[View]]) -> None:
        self.page, self.classes = page, classes
        self.shown = next(iter(classes))
        self.begun: dict[str, View] = {}

    def has_begun(self, view: View) -> bool:
        return view in self.begun.values()

    def get(self, name: str) -> View:
        if name not in self.begun:
            view = self.classes[name](self.page, self)
            view.begin({})
            self.begun[name] = view
        return self.begun[name]

    def show(self, name: str) -> None:
        """Shows a view. A new one is made after the next picture, since that can take a while."""
        self.shown = name
        self.page.reveal("masthead")
        if name not in self.begun:
            self.page.post(lambda: self.get(name))

    def visit(self, address: Address) -> None:
        view = self.begun.get(address.view) or self.classes[address.view](self.page, self)
        view.visit(address.values, address.place)
        self.begun[address.view], self.shown = view, address.view

    def watch(self, model: str, values: Values) -> None:
        """Opens one run of a built-in model at its start, in the view of the same name."""
        view = self.begun.get(model) or self.classes[model](self.page, self)
        view.draft.open(values)  # Even if it has these settings, it may have older code.
        view.begin({})
        self.begun[model] = view
        self.show(model)
