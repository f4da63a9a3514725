"""The widgets of a poker table: stepping through a hand, and choosing the size of a bet."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from markupsafe import Markup
from solara.components.component_vue import component_vue

from pokerlab.dashboards.state.session import Session
from pokerlab.dashboards.widgets.controls import Button, Element


@component_vue("stepper.vue", vuetify=False)
def _Stepper(moments: Any) -> None: ...


@component_vue("bet.vue", vuetify=False)
def _Bet(offer: Any, event_place: Any = None) -> None: ...


def stepper(pictures: Sequence[Markup], lines: Sequence[Markup]) -> Element:
    """Shows one of the pictures beside all the lines. A click on a line shows its picture."""
    return _Stepper(moments=[[str(a), str(b)] for a, b in zip(pictures, lines, strict=True)])


def hand_buttons(shown: Callable[[], int], last: int, go: Callable[[int], object]) -> list[Button]:
    """Returns the buttons that move from hand to hand.

    `shown` is asked at each click, so that two quick clicks move by two hands.
    """
    has_earlier, has_later = shown() > 1, shown() < last
    return [
        Button("First", partial(go, 1), "page-first", has_earlier),
        Button("Previous", lambda: go(shown() - 1), "chevron-left", has_earlier, repeats=True),
        Button(
            "Next hand",
            lambda: go(shown() + 1),
            "chevron-right",
            has_later,
            primary=True,
            repeats=True,
        ),
        Button("Last", partial(go, last), "page-last", has_later),
    ]


def bet(
    page: Session, verb: str, least: int, most: int, turn: int, place: Callable[[int, str], object]
) -> Element:
    """Offers a slider and a box. `place` gets the `turn` that the page showed, and the text."""
    return _Bet(
        offer={"verb": verb, "least": least, "most": most, "turn": turn},
        event_place=lambda event: page.post(lambda: place(*event)),
    )
