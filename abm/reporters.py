"""Users' reporters: functions of the model, each of which becomes a column."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from pokerlab.abm.engine.inspection import describe_failure
from pokerlab.abm.errors import AgentError, InputError, PokerlabError
from pokerlab.abm.kinds import files
from pokerlab.abm.settings import items

Reporter = Callable[[Any], Any]


def read_reporters(value: Any, taken: Iterable[str]) -> dict[str, Reporter]:
    """Columns from a mapping of names to reporters, or from one or a list named as they are.

    A reporter is a function or `FILE.py:NAME`. As text, a list is "a.py:x, total=b.py:y".
    """
    if isinstance(value, Mapping):
        named = [(str(name), spec) for name, spec in value.items()]
    else:
        specs = [] if value is None else items(value)
        named = [
            spec.rpartition("=")[::2] if isinstance(spec, str) else ("", spec) for spec in specs
        ]

    reporters: dict[str, Reporter] = {}
    for name, spec in named:
        found = files.FILE_NAME.fullmatch(spec) if isinstance(spec, str) else None
        function = files.load_name(found["file"], found["name"], "reporter") if found else spec
        if not callable(function):
            raise InputError(f"The reporter {spec!r} should be a function, or FILE.py:NAME.")
        name = name.strip() or getattr(function, "__name__", "reporter")
        if name in reporters or name in taken:
            raise InputError(f"There is already a column {name!r}. Give the reporter another name.")
        reporters[name] = partial(_report, name, function)
    return reporters


def _report(name: str, function: Reporter, model: Any) -> Any:
    try:
        return function(model)
    except PokerlabError:
        raise
    except Exception as error:
        raise AgentError(
            f"The reporter {name} failed. {describe_failure(error, function)}\n"
            f"The situation: step {model.steps} of the model with rng={model.seed}"
        ) from error
