"""The models that a scenario can name. A new one is a folder here, and a line below."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pokerlab.abm.models.runs import Runs

# Each is imported when it is first needed.
MODELS = {
    "tournament": "pokerlab.abm.models.tournament.runs:TournamentRuns",
    "evolution": "pokerlab.abm.models.evolution.runs:EvolutionRuns",
    "season": "pokerlab.abm.models.season.runs:SeasonRuns",
}
DEFAULT_MODEL = "tournament"


def runs_of(model: str) -> "type[Runs]":
    """All that sweeps, results and the dashboard know of the model of this name."""
    runs: type[Runs] = resolve_name(MODELS[model])
    return runs
