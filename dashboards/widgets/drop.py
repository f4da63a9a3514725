"""A place to drop files on, or to choose them."""

from collections.abc import Callable
from typing import Any

from solara.components.component_vue import component_vue

from pokerlab.abm.values.errors import InputError
from pokerlab.dashboards.state.session import Session
from pokerlab.dashboards.widgets.controls import Element


@component_vue("drop.vue", vuetify=False)
def _Drop(words: str, most_files: int, most_bytes: int, event_receive: Any = None) -> None: ...


def drop(
    page: Session, words: str, most: tuple[int, int], too_large: str, take: Callable[[Any], object]
) -> Element:
    """Draws a place to drop files on. `take` gets each file's name and its content in base64.

    The browser itself refuses more than the `most` files and bytes.
    """

    def receive(files: Any) -> None:
        if files == "too large":
            raise InputError(too_large)
        if files == "unreadable":
            raise InputError("The browser could not read that. If it is a folder, zip it first.")
        take(files)

    return _Drop(
        words=words,
        most_files=most[0],
        most_bytes=most[1],
        event_receive=lambda files: page.post(lambda: receive(files)),
    )
