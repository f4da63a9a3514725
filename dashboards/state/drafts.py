"""Settings while somebody edits them. Only good values are ever in force, or in a box."""

import inspect
import re
import typing
from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

from pydantic import BaseModel

from pokerlab.abm.engine import new_seed
from pokerlab.abm.kinds.kind import Kind
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import fraction
from pokerlab.dashboards.state.code import UserCode, refuse_files
from pokerlab.dashboards.state.jobs import message_for
from pokerlab.dashboards.state.renamed import drop_lost_parameters
from pokerlab.scenarios.experiment.keys import typed
from pokerlab.scenarios.experiment.scenario import storable

T = TypeVar("T")
Values = dict[str, Any]

_MOST_STOPS = 20  # A whole number that may go further has a limit, and not a natural range.
_RANGE = re.compile(r"(?<![\w.])(\d{1,3}) *[–-] *(\d{1,3})(?![\w.])")


class Beside(NamedTuple):
    """A small button in a control's box."""

    label: str
    icon: str
    write: Callable[[Values], object]


class Span(NamedTuple):
    """The natural range of a number."""

    low: float
    high: float
    step: float


SHARE = Span(0, 1, 0.01)


@dataclass
class Control:
    """One setting. A bool is a switch, one with `choices` a list, and any other a text box."""

    key: str
    label: str
    value: Any
    write: Callable[[Values, Any], object]  # puts a new value into the values
    hint: str = ""
    choices: Mapping[str, Any] = field(default_factory=dict)  # by the text that is shown
    group: str = ""  # the heading that it has behind "more", if it is there
    kind: str | None = None  # the label of the kind whose share or parameter it is
    read: Callable[[str], Any] = typed
    beside: Beside | None = None
    can_vary: bool = False  # Its key is a scenario's, so a sweep may list values for it.
    span: Span | None = None  # With one, a number also gets a slider.

    @property
    def text(self) -> str:
        value = self.value
        return next((text for text, each in self.choices.items() if each == value), as_text(value))

    def change(self, values: Values, text: str) -> None:
        if self.choices and text not in self.choices:
            raise InputError(f"{self.label}: choose from {', '.join(self.choices)}.")
        value = self.choices[text] if self.choices else self.read(text)
        if not self.choices:
            refuse_files(value)
        self.write(values, value)


class Draft(Generic[T]):
    """A form. `values` are plain enough for an address, and `checked` is what they come to.

    A subclass gives `check` and `make_controls`.
    """

    def __init__(self, values: Values) -> None:
        self._default = values
        self.replace(values)

    def check(self, values: Values) -> T:
        raise NotImplementedError

    def make_controls(self) -> Iterator[Control]:
        raise NotImplementedError

    @property
    def game_keys(self) -> list[str]:
        """Those that a user's game may have given the form."""
        return []

    def completed(self, given: Values) -> Values:
        """With what an address may leave out."""
        return self._default | given

    def open(self, given: Values) -> None:
        self.replace(self.completed(given) if given else self._default)

    def replace(self, values: Values) -> None:
        values = {k: v for k, v in storable(values).items() if v != {} or k == "population"}
        self.code, self.checked, self.values = UserCode(values), self.check(values), values
        self.controls = {control.key: control for control in self.make_controls()}
        self.refused: dict[str, str] = {}  # the message for each control whose text was not taken
        self.notice: str | None = None  # of what an edit to a user's file has undone

    def change(self, write: Callable[[Values], object] = lambda _: None) -> None:
        """Changes the values, or raises and leaves them. Users' files are read anew."""
        values = deepcopy(self.values)
        write(values)
        lost = drop_lost_parameters(values, self.game_keys) if self.code.edited() else []
        self.replace(values)
        if lost:
            self.notice = f"Your code no longer has {' or '.join(lost)}, so that is no longer set."

    def edit(self, key: str, text: str) -> bool:
        """Says whether the text was taken.

        If it only says again what is in force, however it is spelled, then `values` stays the same
        object, and users' files are not read anew.
        """
        if not (control := self.controls.get(key)):
            return False
        before = dict(vars(self))
        if text.strip() != control.text:
            if not self._attempt(key, partial(control.change, text=text)):
                return False
            if _meaning(self.controls, key) != _meaning(before["controls"], key):
                return True
        vars(self).update(before, refused={})
        return True

    def press(self, key: str) -> bool:
        beside = self.controls[key].beside if key in self.controls else None
        return bool(beside and self._attempt(key, beside.write))

    def _attempt(self, key: str, write: Callable[[Values], object]) -> bool:
        try:
            self.change(write)
        except Exception as error:
            self.refused[key] = message_for(error)
            return False
        return True


def _meaning(controls: Mapping[str, Control], edited: str) -> dict[str, object]:
    """The name of the scenario is left out, since it goes by how the values are spelled."""

    def number(value: object) -> object:
        if isinstance(value, list | tuple):
            return list(map(number, value))
        try:
            return fraction(value)
        except ValueError:
            return as_text(value)

    return {k: number(each.value) for k, each in controls.items() if k != "scenario" or k == edited}


def put(*path: str) -> Callable[[Values, Any], None]:
    def write(values: Values, value: Any) -> None:
        for name in path[:-1]:
            values = values.setdefault(name, {})
        values[path[-1]] = value

    return write


def as_text(value: object) -> str:
    if isinstance(value, tuple | list):
        return ", ".join(
            f"[{as_text(each)}]" if isinstance(each, tuple | list) else as_text(each)
            for each in value
        )
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


def spelled_out(text: str) -> str:
    """Cards as the page writes them, such as "{1, 4–6}", as a plain list."""

    def run(found: re.Match[str]) -> str:
        cards = range(int(found[1]), int(found[2]) + 1)
        return ",".join(map(str, cards)) or found[0]

    return re.sub(r"[{}∅]|no card|bet on", "", _RANGE.sub(run, text))


def label_of(name: str) -> str:
    return name.replace("_", " ").capitalize()


def summary_of(kind: Kind) -> str:
    return inspect.cleandoc(kind.agent.__doc__ or "").partition("\n")[0]


def parameter_hint(kind: Kind, name: str) -> str:
    """Returns what the agent's docstring says of a parameter under `Args:`, or else its prose."""
    text = inspect.cleandoc(kind.agent.__doc__ or "")
    entry = re.search(rf"^    {name}: (.*(?:\n {{8}}.*)*)", text, re.MULTILINE)
    prose = re.split(r"^(?:Args|Returns|Example):$", text, flags=re.MULTILINE)[0]
    return " ".join((entry[1] if entry else prose).split())


def field_control(settings: BaseModel, name: str, group: str = "") -> Control:
    """From the field's own definition, so a new parameter needs no edit here."""
    info = type(settings).model_fields[name]
    is_word = typing.get_origin(info.annotation) is typing.Literal
    choices = {str(word): word for word in typing.get_args(info.annotation)} if is_word else {}
    value, hint = getattr(settings, name), info.description or ""
    control = Control(name, label_of(name), value, put(name), hint, choices, group, can_vary=True)
    low: Any
    high: Any
    low, high = (
        next((getattr(each, end) for each in info.metadata if hasattr(each, end)), None)
        for end in ("ge", "le")
    )
    if info.annotation is float and (low, high) == (0, 1):
        control.span = SHARE
    elif info.annotation is int and None not in (low, high) and high - low <= _MOST_STOPS:
        control.span = Span(low, high, 1)
    return control


def fresh_seed() -> int:
    return new_seed() % 10**6


def seed_control(seed: int) -> Control:
    def draw(values: Values) -> None:
        values["seed"] = fresh_seed()

    hint, dice = "The same seed plays the same cards", Beside("Draw a new seed", "dice-5", draw)
    return Control("seed", "Seed", seed, put("seed"), hint, beside=dice)


def parameter_controls(
    kind: Kind, prefix: str, write: Callable[[str, Values, Any], object], group: str = ""
) -> Iterator[Control]:
    """Yields a control for each parameter of an agent or a tilt rule."""
    for name, value in () if kind.start else kind.parameters.items():  # A trained one's are fixed.
        hint = parameter_hint(kind, name)
        control = Control(f"{prefix}.{name}", label_of(name), value, partial(write, name), hint)
        control.group, control.kind = group, kind.label
        if type(value) in (int, float):
            control.hint += " A distribution, such as uniform(1, 4), gives each player its own."
        if isinstance(value, tuple):
            control.read = lambda text: typed(spelled_out(text))
        yield control
