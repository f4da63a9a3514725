"""Keys that act anywhere on the page."""

from collections.abc import Mapping
from typing import Any

from solara.components.component_vue import component_vue

from pokerlab.dashboards.state.session import Session
from pokerlab.dashboards.widgets.controls import Action, Element


@component_vue("keys.vue", vuetify=False)
def _Keys(wanted: Any, turn: int | None, event_press: Any = None) -> None: ...


def keys(page: Session, actions: Mapping[str, Action], turn: str | None = None) -> Element:
    """Listens for keys, named in lower case as in "f" or "arrowleft". `turn` is as for `buttons`.

    A key that is held down acts once, and one that is typed into a box does not act.
    """

    def press(event: list[Any]) -> None:
        key, seen = event
        if key in actions:
            page.in_turn(turn, seen, actions[key])

    return _Keys(wanted=list(actions), turn=page.turns[turn] if turn else None, event_press=press)
