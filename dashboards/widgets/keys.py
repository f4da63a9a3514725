"""Keys that act anywhere on the page."""

from collections.abc import Mapping
from typing import Any

from solara.components.component_vue import component_vue

from pokerlab.dashboards.state.session import Session
from pokerlab.dashboards.widgets.controls import Action, Element


@component_vue("keys.vue", vuetify=False)
def _Keys(wanted: Any, event_press: Any = None) -> None: ...


def keys(page: Session, actions: Mapping[str, Action]) -> Element:
    def press(key: str) -> None:
        if key in actions:
            page.post(actions[key])

    return _Keys(wanted=list(actions), event_press=press)
