"""Everything that one run of the report found."""

from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from pokerlab.abm.rules.version import RULES_VERSION
from pokerlab.scenarios.measures.statistics import Estimate
from pokerlab.scenarios.report.ceiling import Ceiling
from pokerlab.scenarios.report.evidence import Evidence
from pokerlab.scenarios.report.experiments import HOME
from pokerlab.scenarios.report.plan import Plan
from pokerlab.scenarios.report.seasons import SeasonFindings
from pokerlab.scenarios.report.sensitivity import Sensitivity, written
from pokerlab.scenarios.report.skill import Entrant, Index
from pokerlab.scenarios.report.streets import OnStreets
from pokerlab.scenarios.report.verdicts import Claim, tally


class Knockout(NamedTuple):
    """How often the champion is rational, with rising blinds and a stack of 10,000."""

    density: float
    tilt: bool
    champions: int
    tournaments: int
    simulated: Estimate
    predicted: Estimate


@dataclass(frozen=True, repr=False)
class Report:
    """What `reproduce` returns. The parts that were not asked for are empty."""

    plan: Plan
    seed: int
    folder: Path
    claims: list[Claim]
    evidence: Evidence
    sensitivity: Sensitivity | None
    indexes: list[Index]
    standings: list[Entrant]
    ceiling: Ceiling | None
    streets: list[OnStreets]
    seasons: SeasonFindings | None = None

    def __repr__(self) -> str:
        return f"<Report in {self.page}: {len(self.claims)} claims, seed {self.seed}>"

    @property
    def page(self) -> Path:
        return self.folder / "report.html"

    @property
    def reading(self) -> dict[str, str]:
        """The keys that were changed, as `--set` takes them."""
        return {name: written(value) for name, value in self.plan.reading.items()}

    @property
    def tally(self) -> dict[str, int]:
        """How many claims have each verdict."""
        return tally(self.claims)

    @property
    def knockouts(self) -> list[Knockout]:
        return [
            Knockout(density, tilt, *point[:2], point.champion, curve.predicted[density])
            for tilt in (False, True)
            if (curve := self.evidence.curves.get(HOME._replace(tilt=tilt)))
            for density in (0.01, 0.05, 0.25)
            if (point := curve.points.get(density))
        ]

    def as_json(self) -> dict[str, Any]:
        """The content of claims.json."""
        plan, variants = self.plan, self.sensitivity.variants if self.sensitivity else []
        return {
            "seed": self.seed,
            "full": plan.full,
            "parts": plan.parts,
            "reading": self.reading,
            "players": plan.players,
            "tournaments": plan.tournaments,
            "matches": plan.matches,
            "version": version("pokerlab"),
            "rules_version": RULES_VERSION,
            "claims": [
                vars(claim)
                | {"verdict": claim.verdict, "cases": [case._asdict() for case in claim.cases]}
                for claim in self.claims
            ],
            "knockouts": list(map(_record, self.knockouts)),
            "sensitivity": {v.name: {c.id: c.verdict for c in v.claims} for v in variants},
            "skill_index": list(map(_record, self.indexes)),
            "agents": list(map(_record, self.standings)),
            "ceiling": list(map(_record, self.ceiling.rungs if self.ceiling else [])),
            "streets": list(map(_record, self.streets)),
            "seasons": self.seasons and self.seasons.as_json(),
        }


def _record(row: Any) -> dict[str, Any]:
    return {k: v._asdict() if isinstance(v, Estimate) else v for k, v in row._asdict().items()}
