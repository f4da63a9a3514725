"""The models that a scenario can name. A new one is a folder here, and a line below."""

from functools import cache
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from pokerlab.abm.kinds.files import FILE_NAME
from pokerlab.abm.values.errors import unknown
from pokerlab.abm.values.reading import word

if TYPE_CHECKING:
    from pokerlab.abm.models.runs import Runs

# Each is imported when it is first needed.
MODELS = {
    "tournament": "pokerlab.abm.models.tournament.runs:TournamentRuns",
    "evolution": "pokerlab.abm.models.evolution.runs:EvolutionRuns",
    "season": "pokerlab.abm.models.season.runs:SeasonRuns",
    "cash": "pokerlab.abm.models.cash.runs:CashRuns",
    "multi_table": "pokerlab.abm.models.multi_table.runs:MultiTableRuns",
}
DEFAULT_MODEL = "tournament"


def read_model(value: object) -> str:
    """Returns a built-in model's name, or a user's as FILE.py:NAME."""
    if isinstance(value, str) and FILE_NAME.fullmatch(value):
        return value.strip()
    if not isinstance(value, str):
        raise ValueError("should be a model's name. Put your own in a file, and write FILE.py:NAME")
    if word(value) not in MODELS:
        raise unknown("model", value, [*MODELS, "FILE.py:NAME"])
    return str(word(value))


@cache
def runs_of(model: str) -> "type[Runs]":
    """Returns all that sweeps, results and the dashboard know of the model of this name."""
    if model in MODELS:
        runs: type[Runs] = resolve_name(MODELS[model])
        return runs
    base = resolve_name("pokerlab.abm.models.user_runs:UserRuns")
    return type("NamedRuns", (base,), {"model": model, "runs_under": staticmethod(_runs_under)})


def _runs_under(cls: type) -> "type[Runs]":
    """Returns the `Runs` of the built-in model that a user's class is built on."""
    built_in = {runs_of(name).model: runs_of(name) for name in MODELS}
    places = (f"{each.__module__}:{each.__name__}" for each in cls.__mro__)
    formats = resolve_name("pokerlab.abm.models.base.runs:FieldRuns")
    return next((built_in[place] for place in places if place in built_in), formats)
