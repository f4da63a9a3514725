"""Makes controls from the definitions of keys and parameters, so a new one needs no edit here."""

import inspect
import re
import typing
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from typing import Annotated, Any

from pydantic import BaseModel

from pokerlab.abm.engine import new_seed
from pokerlab.abm.kinds.kind import Kind
from pokerlab.abm.kinds.parameters import parameters_of
from pokerlab.dashboards.state.drafts import Beside, Control, Span, Values, put
from pokerlab.scenarios.experiment.keys import typed

SHARE = Span(0, 1, 0.01)

# The step of a slider, and its widest range. A number that goes further only has a limit.
_SLIDERS = {int: (1, 100), float: (SHARE.step, 2), Fraction: (SHARE.step, 2)}
_RANGE = re.compile(r"(?<![\w.])(\d{1,3}) *[–-] *(\d{1,3})(?![\w.])")


def spelled_out(text: str) -> str:
    """Rewrites cards as the page shows them, such as "{1, 4–6}", into a plain list."""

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
    """Returns the control of one field of a set-up or a game, from the field's definition."""
    info = type(settings).model_fields[name]
    is_word = typing.get_origin(info.annotation) is typing.Literal
    choices = {str(word): word for word in typing.get_args(info.annotation)} if is_word else {}
    value, hint = getattr(settings, name), info.description or ""
    control = Control(name, label_of(name), value, put(name), hint, choices, group, can_vary=True)
    control.span = _span(info.annotation, *info.metadata)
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
        control.span = _span(parameters_of(kind.agent)[name].annotation)
        if type(value) in (int, float):
            control.hint += " A distribution, such as uniform(1, 4), gives each player its own."
        if isinstance(value, tuple):
            control.read = lambda text: typed(spelled_out(text))
        yield control


def _span(annotation: Any, *metadata: Any) -> Span | None:
    """Returns the range of a slider, if the number has two bounds that are close together."""
    if typing.get_origin(annotation) is Annotated:
        return _span(*typing.get_args(annotation), *metadata)
    bounds = [bound for each in metadata for bound in getattr(each, "metadata", [each])]
    lows, highs = ([getattr(x, end) for x in bounds if hasattr(x, end)] for end in ("ge", "le"))
    step, widest = _SLIDERS.get(annotation, (0, 0))
    if not (step and lows and highs) or min(highs) - max(lows) > widest:
        return None
    return Span(float(max(lows)), float(min(highs)), step)
