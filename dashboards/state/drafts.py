"""Settings while somebody edits them. Only good values are ever in force, or in a box."""

from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import fraction
from pokerlab.dashboards.state.code import UserCode, refuse_files
from pokerlab.dashboards.state.jobs import message_for
from pokerlab.dashboards.state.renamed import drop_lost_parameters
from pokerlab.scenarios.experiment.keys import typed
from pokerlab.scenarios.experiment.scenario import storable

T = TypeVar("T")
Values = dict[str, Any]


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


@dataclass
class Control:
    """Describes one setting. A bool is a switch, one with `choices` a list, and others a box."""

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
    """Holds the settings of a form while somebody edits them.

    `values` are plain enough for an address, and `checked` is what they come to. A subclass gives
    `check` and `make_controls`.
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
        """Lists the keys that a user's game may have added to the form."""
        return []

    def completed(self, given: Values) -> Values:
        """Returns an address's values with defaults for what it leaves out."""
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
    """Returns the controls' values in a form in which 1/4 equals 0.25.

    The scenario's name is left out unless it was edited, since it depends on the spelling.
    """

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
