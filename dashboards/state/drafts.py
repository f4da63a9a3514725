"""Settings while somebody edits them: the last good values, and what is wrong with the rest."""

import inspect
import typing
from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, TypeVar

from pydantic import BaseModel

from pokerlab.abm.kinds.kind import Kind
from pokerlab.abm.values.errors import InputError
from pokerlab.dashboards.state.jobs import message_for
from pokerlab.scenarios.experiment.keys import typed

T = TypeVar("T")
Values = dict[str, Any]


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
    kind: str | None = None  # whose share it is
    read: Callable[[str], Any] = typed

    @property
    def text(self) -> str:
        named = (text for text, value in self.choices.items() if value == self.value)
        return next(named, as_text(self.value))

    def change(self, values: Values, text: str) -> None:
        if self.choices and text not in self.choices:
            raise InputError(f"{self.label}: choose from {', '.join(self.choices)}.")
        value = self.choices[text] if self.choices else self.read(text)
        # After reading, since TOML has other ways to spell a letter.
        if not self.choices and ".py" in repr(value).lower():
            raise InputError("The page takes no files. Name yours when you start the dashboard.")
        self.write(values, value)


class Draft(Generic[T]):
    """`checked` is what `check` made of `values`. `refused` has each bad text and its message."""

    def __init__(self, values: Values) -> None:
        self.refused: dict[str, tuple[str, str]] = {}
        self.replace(values)

    def check(self, values: Values) -> T:
        raise NotImplementedError

    def make_controls(self) -> Iterator[Control]:
        raise NotImplementedError

    def replace(self, values: Values) -> None:
        self.checked, self.values = self.check(values), values
        self.controls = {control.key: control for control in self.make_controls()}
        self.refused = {key: each for key, each in self.refused.items() if key in self.controls}

    def edit(self, key: str, text: str) -> bool:
        """Says whether the values changed.

        Texts that were refused are tried again with it: two shares may be right only together.
        """
        if key not in self.controls:
            return False
        earlier = {other: each[0] for other, each in self.refused.items() if other != key}
        for texts in [earlier | {key: text}] * bool(earlier) + [{key: text}]:
            values = deepcopy(self.values)
            try:
                for name, each in texts.items():
                    self.controls[name].change(values, each)
                self.replace(values)
            except Exception as error:
                problem = error
            else:
                self.refused = {k: each for k, each in self.refused.items() if k not in texts}
                return True
        self.refused[key] = text, message_for(problem)
        return False


def put(*path: str) -> Callable[[Values, Any], None]:
    def write(values: Values, value: Any) -> None:
        for name in path[:-1]:
            values = values.setdefault(name, {})
        values[path[-1]] = value

    return write


def as_text(value: Any) -> str:
    if isinstance(value, tuple | list):
        return ", ".join(
            f"[{as_text(each)}]" if isinstance(each, list) else as_text(each) for each in value
        )
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


def label_of(name: str) -> str:
    return name.replace("_", " ").capitalize()


def summary_of(kind: Kind) -> str:
    return inspect.cleandoc(kind.agent.__doc__ or "").partition("\n")[0]


def field_control(settings: BaseModel, name: str, group: str = "") -> Control:
    """From the field's own definition, so a new parameter needs no edit here."""
    info = type(settings).model_fields[name]
    is_word = typing.get_origin(info.annotation) is typing.Literal
    choices = {str(word): word for word in typing.get_args(info.annotation)} if is_word else {}
    value, hint = getattr(settings, name), info.description or ""
    return Control(name, label_of(name), value, put(name), hint, choices, group)


def parameter_controls(
    kind: Kind, write: Callable[[str, Values, Any], object], group: str = ""
) -> Iterator[Control]:
    """One for each parameter of an agent or a tilt rule."""
    hint = " ".join((kind.agent.__doc__ or "").split())
    for name, value in kind.parameters.items():
        key = f"agents.{kind.label}.{name}"
        yield Control(key, label_of(name), value, partial(write, name), hint, group=group)
