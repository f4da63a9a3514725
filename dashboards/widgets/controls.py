"""The widgets that every view is made of. Each is one Vue template, so a redraw sends little."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

from markupsafe import Markup
from solara.components.component_vue import component_vue
from solara.components.misc import Div

from pokerlab.dashboards.state.drafts import Control, Draft
from pokerlab.dashboards.state.jobs import Job
from pokerlab.dashboards.state.session import Session
from pokerlab.dashboards.widgets.markup import empty, join, problem, tag

Element = Any
Action = Callable[[], object]
Files = Mapping[str, tuple[str, Callable[[], str]]]  # by label: the name, and what makes the text
Pick = Callable[[list[str], float, float], object]  # the words of `data-pick`, and where in it

COMPILING = "The first time, the engine has to be compiled, which takes about 15 seconds."


@component_vue("picture.vue", vuetify=False)
def _Markup(html: str, classes: str, event_pick: Any = None) -> None: ...


@component_vue("buttons.vue", vuetify=False)
def _Buttons(buttons: Any, classes: str, title: str, event_press: Any = None) -> None: ...


@component_vue("form.vue", vuetify=False)
def _Form(
    controls: Any, classes: str, answered: int, event_edit: Any = None, event_press: Any = None
) -> None: ...


@component_vue("window.vue", vuetify=False)
def Window(address: Any, event_visit: Any = None, event_look: Any = None) -> None: ...


@component_vue("download.vue", vuetify=False)
def Download(file: Any) -> None: ...


class Button(NamedTuple):
    label: str
    action: Action
    icon: str | None = None  # the name of a Material Design icon
    enabled: bool = True
    primary: bool = False
    chosen: bool | None = None  # for one of a set
    hint: str | None = None


def box(classes: str, *children: Element) -> Element:
    """Children that are None or False are left out."""
    shown = [each for each in children if each]
    return Div(classes=classes.split(), children=shown)  # type: ignore[no-untyped-call]


def html(classes: str, *parts: object) -> Element:
    return _Markup(html=str(join(parts)), classes=classes)


def waiting(error: str | None, words: object = None, spins: bool = True) -> Element:
    """In place of a view's cards: why there are none, or what is being worked out."""
    return html("card waiting", problem(error) or empty(spins and tag("i.spinner"), words))


def clickable(page: Session, on_pick: Pick, classes: str, *parts: object) -> Element:
    def pick(event: list[Any]) -> None:
        page.post(lambda: on_pick(event[0].split(), event[1], event[2]))

    return _Markup(html=str(join(parts)), classes=classes, event_pick=pick)


def buttons(page: Session, row: Iterable[Button], classes: str = "", title: str = "") -> Element:
    by_label = {button.label: button for button in row}

    def press(label: str) -> None:
        if label in by_label:
            page.post(by_label[label].action)

    shown = [
        button._replace(enabled=bool(button.enabled))._asdict() | {"action": None}
        for button in by_label.values()
    ]
    return _Buttons(buttons=shown, classes=classes, title=title, event_press=press)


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
    """A draft's controls, with those of a group behind "more"."""

    def edit(key: str, text: str, number: int) -> None:
        page.answered[name] = number
        if draft.edit(key, text):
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


def job_status(job: Job[Any] | None, done: int, total: int, what: str) -> Markup:
    """How far a sweep or a league has come."""
    is_running = job and job.is_working
    if not done and (is_running or not job):
        return join("Starting. ", COMPILING) if job else join(f"{total:,} {what} to play.")
    state = "Playing" if is_running else "Finished" if done == total else "Unfinished"
    if job and job.error:
        state = "Failed"
    bar = tag("progress", value=done, max=total or 1)
    return tag("div.meter", bar, tag("span", f"{state}: {done:,} of {total:,} {what}."))
