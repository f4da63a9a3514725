"""Users' reporters: functions of the model, each of which becomes a column."""

from collections.abc import Callable, Container, Mapping
from functools import partial
from typing import Any

from pokerlab.abm.compiling.inspection import describe_failure
from pokerlab.abm.kinds import files
from pokerlab.abm.values.errors import AgentError, InputError, PokerlabError
from pokerlab.abm.values.reading import items

Reporter = Callable[[Any], object]  # of a Mesa model

FINISHED = "finished"  # the column that is false in every row but the last of a whole run


def read_reporters(value: object, taken: Container[str]) -> dict[str, Reporter]:
    """Returns a function for each column, from a mapping or what `named_reporters` reads.

    A reporter is a function or `FILE.py:NAME`.
    """
    reporters: dict[str, Reporter] = {}
    for name, spec in (value if isinstance(value, Mapping) else named_reporters(value)).items():
        found = files.FILE_NAME.fullmatch(spec) if isinstance(spec, str) else None
        function = files.load_name(found["file"], found["name"], "reporter") if found else spec
        if not callable(function):
            raise InputError(f"The reporter {spec!r} should be a function, or FILE.py:NAME.")
        refuse_taken(name, taken)
        reporters[name] = partial(_report, name, function)
    return reporters


def refuse_taken(name: str, columns: Container[str]) -> None:
    if name in columns:
        raise InputError(f"There is already a column {name!r}. Give the reporter another name.")


def named_reporters(value: object) -> dict[str, object]:
    """Returns reporters by name, from one, a list, or text such as "a.py:x, total=b.py:y"."""
    named = {}
    for spec in [] if value is None else items(value):
        name = getattr(spec, "__name__", "reporter")
        if isinstance(spec, str):
            name, _, spec = (part.strip() for part in spec.rpartition("="))
            name = name or spec.rpartition(":")[2]
        if name in named:
            raise InputError(f"Two reporters are called {name!r}. Give them other names.")
        named[name] = spec
    return named


def call_in(model: Any, who: str, function: Callable[..., object], *given: object) -> object:
    """Calls users' code in the middle of a run. If it fails, the error says where and when."""
    try:
        return function(*given)
    except InputError as error:
        raise with_users_line(error) from error
    except PokerlabError:
        raise
    except Exception as error:
        raise AgentError(
            f"{who} failed. {describe_failure(error, function)}\n"
            f"The situation: step {model.steps} of the model with rng={model.seed}"
        ) from error


def with_users_line(error: InputError) -> InputError:
    """Returns the error with the line of users' code that made the bad call, if it names none."""
    place = describe_failure(error).partition(f"{type(error).__name__}: ")[0]
    return InputError(f"{'' if ', line ' in str(error) else place}{error}")


def _report(name: str, function: Reporter, model: Any) -> object:
    return call_in(model, f"The reporter {name}", function, model)
