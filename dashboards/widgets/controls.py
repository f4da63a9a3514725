"""The widgets that every view is made of. Each is one Vue template, so a redraw sends little."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from markupsafe import Markup
from solara.components.component_vue import component_vue
from solara.components.misc import Div

from pokerlab.abm.values.reading import real
from pokerlab.dashboards.state.code import UserCode
from pokerlab.dashboards.state.drafts import Control, Draft, Values, as_text
from pokerlab.dashboards.state.jobs import Job
from pokerlab.dashboards.state.session import Session
from pokerlab.dashboards.widgets.markup import empty, join, problem, tag
from pokerlab.scenarios.experiment.keys import flattened
from pokerlab.scenarios.experiment.scenario import map_files

Element = Any
Action = Callable[[], object]
Files = Mapping[str, tuple[str, Callable[[], str]]]  # by label: the name, and what makes the text
Pick = Callable[[list[str], float, float], object]  # the words of `data-pick`, and where in it

COMPILING = "The first time, the engine has to be compiled, which takes about 15 seconds."


@component_vue("picture.vue", vuetify=False)
def _Markup(html: str, classes: str, event_pick: Any = None) -> None: ...


@component_vue("buttons.vue", vuetify=False)
def _Buttons(
    buttons: Any, classes: str, title: str, turn: int | None, event_press: Any = None
) -> None: ...


@component_vue("form.vue", vuetify=False)
def _Form(
    controls: Any,
    classes: str,
    answered: int,
    event_edit: Any = None,
    event_press: Any = None,
) -> None: ...


@component_vue("window.vue", vuetify=False)
def Window(
    address: Any, revealed: Any, event_visit: Any = None, event_resize: Any = None
) -> None: ...


@component_vue("download.vue", vuetify=False)
def Download(file: Any) -> None: ...


class Button(NamedTuple):
    """Describes a button. A double click or a held key presses it once, unless it `repeats`."""

    label: str
    action: Action
    icon: str | None = None  # the name of a Material Design icon
    enabled: bool = True
    primary: bool = False
    chosen: bool | None = None  # for one of a set
    hint: str | None = None
    repeats: bool = False  # for a step, where two quick clicks mean two
    asks: str | None = None  # a question to agree to first, where Back cannot undo the action


def box(classes: str, *children: Element) -> Element:
    """Puts elements in a `div`, and leaves out those that are None or False."""
    shown = [each for each in children if each]
    return Div(classes=classes.split(), children=shown)  # type: ignore[no-untyped-call]


def html(classes: str, *parts: object) -> Element:
    return _Markup(html=str(join(parts)), classes=classes)


def waiting(error: str | None, words: object = None, spins: bool = True) -> Element:
    """Stands in for a view's cards, and says why there are none or what is being worked out."""
    return html("card waiting", problem(error) or empty(spins and tag("i.spinner"), words))


def clickable(page: Session, on_pick: Pick, classes: str, *parts: object) -> Element:
    def pick(event: list[Any]) -> None:
        page.post(lambda: on_pick(event[0].split(), event[1], event[2]))

    return _Markup(html=str(join(parts)), classes=classes, event_pick=pick)


def buttons(
    page: Session,
    row: Iterable[Button],
    classes: str = "",
    title: str = "",
    turn: str | None = None,
) -> Element:
    """Draws a row of buttons.

    Rows and `keys` that are given the same name as `turn` act once between them for each picture:
    a press that was made before the last one's result showed is dropped. That is for decisions,
    such as Fold, which must not fall on a hand that the user has not seen.
    """
    by_label = {button.label: button for button in row}

    def press(event: list[Any]) -> None:
        label, seen = event
        if label in by_label:
            page.in_turn(turn, seen, by_label[label].action)

    shown = [
        button._replace(enabled=bool(button.enabled))._asdict() | {"action": None}
        for button in by_label.values()
    ]
    number = page.turns[turn] if turn else None
    return _Buttons(buttons=shown, classes=classes, title=title, turn=number, event_press=press)


def choice(
    page: Session, labels: Iterable[str], chosen: str, choose: Callable[[str], object]
) -> Element:
    row = (Button(label, partial(choose, label), chosen=label == chosen) for label in labels)
    return buttons(page, row, "set")


def downloads(page: Session, files: Files, enabled: bool = True) -> Element:
    def save(name: str, make: Callable[[], str]) -> None:
        page.download(name, make())

    row = (
        Button(label, partial(save, *file), "download", enabled, hint=file[0])
        for label, file in files.items()
    )
    return buttons(page, row, "downloads", "Download")


def form(
    page: Session,
    name: str,
    draft: Draft[Any],
    changed: Action,
    colours: Mapping[str, str] | None = None,
    classes: str = "",
) -> Element:
    """Draws a draft's controls, with those of a group behind "More settings".

    `changed` is called after an edit that has made a difference.
    """

    def edit(key: str, text: str, number: int) -> None:
        page.answered[name], before = number, draft.values
        if draft.edit(key, text) and draft.values is not before:
            changed()

    def press(key: str) -> None:
        if draft.press(key):
            changed()

    def describe(control: Control) -> dict[str, Any]:
        is_switch = isinstance(control.value, bool) and not control.choices
        is_long = isinstance(control.value, list | tuple) and not control.choices
        button, is_share = control.beside, control.key.startswith("population.")
        return {
            **{"key": control.key, "label": control.label, "hint": control.hint},
            **{"text": control.text, "choices": list(control.choices)},
            "error": draft.refused.get(control.key),
            "shape": "switch" if is_switch else "long" if is_long else "short",
            "colour": colours.get(control.label) if colours and is_share else None,
            "slider": _slider(control),
            "button": button and {"label": button.label, "icon": button.icon},
        }

    is_unfolded, rows = name in page.unfolded, []
    for group, controls in groupby(draft.controls.values(), lambda control: control.group):
        if group and is_unfolded:
            rows.append({"key": f"title {group}", "label": group, "shape": "group"})
        rows += map(describe, controls) if not group or is_unfolded else ()
    fields = _Form(
        controls=rows,
        classes=classes,
        answered=page.answered[name],
        event_edit=lambda event: page.post(partial(edit, *event)),
        event_press=lambda key: page.post(partial(press, key)),
    )
    if not any(control.group for control in draft.controls.values()):
        return fields
    label, icon = (
        ("Fewer settings", "chevron-up") if is_unfolded else ("More settings", "chevron-down")
    )
    fold = Button(label, partial(page.unfolded.symmetric_difference_update, {name}), icon)
    return box("", fields, buttons(page, [fold], "quiet"))


def _slider(control: Control) -> dict[str, float] | None:
    """Describes a control's slider. It has none while its box holds a word or a distribution."""
    with suppress(ValueError):
        if control.span and not control.choices:
            return control.span._asdict() | {"value": real(control.value)}
    return None


def made_with(values: Values, code: UserCode | None) -> Markup:
    """Lists settings and code, for the foot of the page and of every picture that is saved.

    A card that shows something else puts its own list in a `div.made-with`.
    """
    named = flattened(map_files(values, lambda file: Path(file).name))
    settings = (tag("span", f"{name} = {as_text(value)};") for name, value in named.items())
    return join(
        (tag("span.code", f"{each};") for each in (code.versions if code else ())), settings
    )


def job_status(job: Job[Any] | None, done: int, total: int, what: str) -> Markup:
    """Says how far a sweep or a league has come."""
    is_running = job and job.is_working
    if not done and (is_running or not job):
        return join("Starting. ", COMPILING) if job else join(f"{total:,} {what} to play.")
    state = "Playing" if is_running else "Finished" if done == total else "Unfinished"
    if job and job.error:
        state = "Failed"
    bar = tag("progress", value=done, max=total or 1)
    return tag("div.meter", bar, tag("span", f"{state}: {done:,} of {total:,} {what}."))
