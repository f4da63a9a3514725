"""Plays seasons, to show how soon skill pays, what rake it survives and whether it spreads."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pokerlab.scenarios.figures.seasons import edge_curves, takeover_curves
from pokerlab.scenarios.measures.statistics import Estimate
from pokerlab.scenarios.parallel.progress import Progress
from pokerlab.scenarios.report.evidence import Evidence
from pokerlab.scenarios.report.exhibit import Exhibit, record_of
from pokerlab.scenarios.report.experiments import HOME, Lab
from pokerlab.scenarios.report.plan import settings_of
from pokerlab.scenarios.skill_or_luck.edges import CERTAINTY, Edge, TiltCost, tilt_cost
from pokerlab.scenarios.skill_or_luck.takeovers import Takeover, takeover

_PLAYERS, _RAKE, _REVISION = 256, 0.05, 0.2
_EDGE_STEPS, _TAKEOVER_STEPS = 300, 100
_MEMORIES = {"the last 10 tournaments": 10, "the last tournament alone": 1}
_MATCHES_A_SEASON, _MOST_SEASONS = 25_000, 200  # The plan's size of a duel sets their number.


class SeasonFindings(NamedTuple):
    players: int
    revision: float
    cost: TiltCost
    takeovers: dict[str, Takeover]  # by what the players compare

    def as_json(self) -> dict[str, object]:
        """Returns these findings for claims.json. What a season is too short to show is null."""
        answers = ("tournaments", "break_even_rake", "mean_return", "predicted_return")
        edges = {
            name: {"seasons": edge.seasons, "seed": edge.seed}
            | {each: (found := getattr(edge, each)) and record_of(found) for each in answers}
            for name, edge in self.cost.edges.items()
        }
        takeovers = {
            name: {"seasons": len(each.paths), "seed": each.seed}
            | {"final_share": record_of(each.final_share), "took_over": record_of(each.took_over)}
            for name, each in self.takeovers.items()
        }
        return {"players": self.players, "rake": _RAKE, "edges": edges, "takeovers": takeovers}


def play(lab: Lab, evidence: Evidence, progress: Progress) -> SeasonFindings:
    players = min(lab.plan.players, _PLAYERS)
    count = min(max(lab.plan.matches // _MATCHES_A_SEASON, 2), _MOST_SEASONS)
    match = lab.plan.reading | HOME._asdict()
    values, pilot = match | {"players": players, "rake": _RAKE}, lab.pilot(match)

    def play_edges() -> list[dict[str, Any]]:
        found = tilt_cost(
            seasons=count,
            seed=lab.seed_for("edge"),
            workers=lab.workers,
            steps=_EDGE_STEPS,
            **settings_of(values | {"tilt": True}),
        )
        return [vars(each) | {"ahead": each.ahead.to_dict("list")} for each in found.edges.values()]

    def play_takeover(memory: int) -> dict[str, Any]:
        found = takeover(
            seasons=max(count // 3 + 1, 2),
            seed=lab.seed_for("takeover", memory),
            workers=lab.workers,
            steps=_TAKEOVER_STEPS,
            revision=_REVISION,
            memory=memory,
            **settings_of(values),
        )
        return {"kind": found.kind, "seed": found.seed, "paths": found.paths.tolist()}

    cost = TiltCost(*map(_edge_from, lab.kept(["edges", count], values, pilot, play_edges)))
    takeovers: dict[str, Takeover] = {}
    for name, memory in _MEMORIES.items():
        progress(1 + len(takeovers), 3)
        kept = lab.kept(["takeover", count, memory], values, pilot, partial(play_takeover, memory))
        takeovers[name] = Takeover(kept["kind"], kept["seed"], np.array(kept["paths"]))
    progress(3, 3)
    return SeasonFindings(players, _REVISION, cost, takeovers)


def summary(found: SeasonFindings) -> str:
    calm, tilting = (each.mean_return for each in found.cost.edges.values())
    return (
        f"Over many tournaments of {found.players:,} players, a rational one gains {calm:+.2f} "
        f"entry fees each time after the house takes {_RAKE:.0%}, and {tilting:+.2f} with tilt."
    )


def exhibits(found: SeasonFindings, players: int) -> Iterator[Exhibit]:
    edges = found.cost.edges
    yield Exhibit(
        "seasons",
        "How soon skill shows, and what rake it survives",
        f"Left: the share of rational players who have won more than they paid, with a rake of "
        f"{_RAKE:.0%}. The teeth come from the few, large prizes. Right: their mean gain at each "
        "rake. The bands are 95% intervals.",
        edge_curves(edges, CERTAINTY),
        pd.concat(edge.ahead.assign(tilt=name == "with tilt") for name, edge in edges.items()),
    )
    yield Exhibit(
        "takeover",
        "Whether good play takes over",
        "The mean share of rational players among those who can pay, with its 95% interval. A "
        "thin line is one season. From tournament 50 on, the share also rises as others go broke.",
        takeover_curves({f"comparing {name}": each for name, each in found.takeovers.items()}),
        pd.concat(
            each.shares.assign(memory=_MEMORIES[name], seed=str(each.seed))
            for name, each in found.takeovers.items()
        ),
    )


def _edge_from(stored: dict[str, Any]) -> Edge:
    fields: dict[str, Any] = {
        k: Estimate(*v) if isinstance(v, list) else v for k, v in stored.items()
    }
    fields["ahead"] = pd.DataFrame(stored["ahead"])
    return Edge(**fields)
