"""Holds everything that one run of the report found."""

from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pokerlab.abm.rules.version import RULES_VERSION
from pokerlab.scenarios.report.answer import (
    AMONG_HUMANS,
    IN_THE_MODEL,
    Answer,
    Knockout,
    answer_from,
    knockouts_in,
)
from pokerlab.scenarios.report.evidence import Evidence
from pokerlab.scenarios.report.exhibit import record_of
from pokerlab.scenarios.report.experiments import HOME
from pokerlab.scenarios.report.human_answer import answer_among_humans
from pokerlab.scenarios.report.plan import Plan
from pokerlab.scenarios.report.sections.agents import Entrant
from pokerlab.scenarios.report.sections.ceiling import Ceiling
from pokerlab.scenarios.report.sections.fields import TwoKinds
from pokerlab.scenarios.report.sections.humans import HumanFindings
from pokerlab.scenarios.report.sections.seasons import SeasonFindings
from pokerlab.scenarios.report.sections.sensitivity import Sensitivity, written
from pokerlab.scenarios.report.sections.skill import Index
from pokerlab.scenarios.report.sections.streets import OnStreets
from pokerlab.scenarios.report.verdicts import Claim, tally


@dataclass(frozen=True, repr=False)
class Report:
    """Holds the findings that `reproduce` returns. The parts that were not asked for are empty."""

    plan: Plan
    seed: int
    folder: Path
    claims: list[Claim]
    evidence: Evidence
    humans: HumanFindings | None = None
    fields: list[TwoKinds] = field(default_factory=list)
    sensitivity: Sensitivity | None = None
    indexes: list[Index] = field(default_factory=list)
    standings: list[Entrant] = field(default_factory=list)
    ceiling: Ceiling | None = None
    streets: list[OnStreets] = field(default_factory=list)
    seasons: SeasonFindings | None = None

    def __repr__(self) -> str:
        return f"<Report in {self.page}: {len(self.claims)} claims, seed {self.seed}>"

    @property
    def page(self) -> Path:
        return self.folder / "report.html"

    @property
    def reading(self) -> dict[str, str]:
        """Returns the keys that were changed, as `--set` takes them."""
        return {name: written(value) for name, value in self.plan.reading.items()}

    @property
    def tally(self) -> dict[str, int]:
        """Returns how many claims have each verdict."""
        return tally(self.claims)

    @property
    def knockouts(self) -> list[Knockout]:
        return knockouts_in(self.evidence)

    @property
    def answer(self) -> Answer | None:
        """Returns the answer in Javarone's model, or None if that part was not made."""
        if "answer" not in self.plan.parts:
            return None
        duel = self.evidence.curves[HOME].prediction.duel
        others = self.sensitivity.win_rates if self.sensitivity else ()
        return answer_from(self.knockouts, duel, self.plan.players, self.reading, others)

    @property
    def answers(self) -> dict[str, Answer]:
        """Returns both answers, by where each holds."""
        both = {IN_THE_MODEL: self.answer, AMONG_HUMANS: self.human_answer}
        return {where: answer for where, answer in both.items() if answer}

    @property
    def human_answer(self) -> Answer | None:
        """Returns the answer among players like real ones, or None if that part was not made."""
        return self.humans and answer_among_humans(self.humans)

    def as_json(self) -> dict[str, Any]:
        """Returns the content of claims.json."""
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
            "answer": self.answer and self.answer._asdict(),
            "human_answer": self.human_answer and self.human_answer._asdict(),
            "humans": self.humans and self.humans.as_json(),
            "fields": list(map(record_of, self.fields)),
            "claims": [
                vars(claim)
                | {"verdict": claim.verdict, "cases": list(map(record_of, claim.cases))}
                | {"other_cases": list(map(record_of, claim.other_cases))}
                for claim in self.claims
            ],
            "knockouts": list(map(record_of, self.knockouts)),
            "sensitivity": {v.name: {c.id: c.verdict for c in v.claims} for v in variants},
            "skill_index": list(map(record_of, self.indexes)),
            "agents": list(map(record_of, self.standings)),
            "ceiling": list(map(record_of, self.ceiling.players if self.ceiling else [])),
            "streets": list(map(record_of, self.streets)),
            "seasons": self.seasons and self.seasons.as_json(),
        }
