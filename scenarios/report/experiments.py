"""Plays Javarone's experiments: the sweeps of his figures, and a duel for each of their cells."""

import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pokerlab.abm.engine import Pairing, Referee, derive, play_series
from pokerlab.abm.values.reading import MAX_SEED
from pokerlab.scenarios.experiment.scenario import Scenario
from pokerlab.scenarios.experiment.sweeps import run
from pokerlab.scenarios.measures.statistics import Estimate
from pokerlab.scenarios.play.duels import MAX_MATCHES, duel
from pokerlab.scenarios.play.prediction import Prediction, predict
from pokerlab.scenarios.play.progress import Progress
from pokerlab.scenarios.report.evidence import Cell, Sample, simulated_run
from pokerlab.scenarios.report.plan import FIGURES, PAIR, Plan, lineup_of, settings_of

DENSITY = "population.rational"
HOME = Cell("rising", 10_000)  # where an experiment needs only one cell

Grid = dict[Cell, list[float]]  # the densities of each cell

# A match may last thousands of hands, so a duel has a budget of hands as well as of matches.
_HANDS_A_MATCH, _LEAST_BUDGET, _PILOT_MATCHES = 100, 10**6, 100
_MOST_IN_A_SERIES = 100_000


def grid_of(*figures: str) -> Grid:
    """All the points of these built-in scenarios."""
    found: dict[Cell, set[float]] = defaultdict(set)
    for figure in figures:
        for point in Scenario.load(figure).points:
            found[_cell_of(point.settings)].add(point.parameters[DENSITY])
    return {cell: sorted(densities) for cell, densities in found.items()}


def sweeps_for(plan: Plan) -> dict[str, Scenario]:
    """The scenarios to play, by the name of their folders. No point is in two of them."""
    grids = {figure: grid_of(figure) for figure in FIGURES}
    sweeps: dict[str, Scenario] = {}
    played: dict[Cell, set[float]] = defaultdict(set)
    for figure in (part for part in plan.parts if part in FIGURES):
        grid = grids[figure]
        missing = {cell: [d for d in grid[cell] if d not in played[cell]] for cell in grid}
        if missing == grid:
            first = next(other for other in FIGURES if grids[other] == grid)
            sweeps[first] = plan.scenario(first)
        else:
            for cell, densities in missing.items():
                if densities:
                    name = f"{figure}-{len(densities)}-points{'-tilt' * cell.tilt}"
                    rest = cell._asdict() | {f"sweep.{DENSITY}": densities}
                    sweeps[name] = plan.scenario(figure).with_values(rest)
        for cell, densities in grid.items():
            played[cell].update(densities)
    return sweeps


@dataclass(frozen=True)
class Lab:
    """Each experiment's seed comes from its name, so it is the same whatever else is played."""

    plan: Plan
    seed: int
    workers: int

    def seed_for(self, *name: object) -> int:
        return int(derive(self.seed, zlib.crc32(" ".join(map(str, name)).encode()))) & MAX_SEED

    def sweep(
        self, name: str, scenario: Scenario, store: Path | None, progress: Progress
    ) -> dict[Cell, dict[float, Sample]]:
        """A whole figure has the report's own seed, and so is `pokerlab run` with that seed."""
        seed = self.seed if name in FIGURES else self.seed_for(name)
        out = store and store / name
        results = run(scenario, seed=seed, out=out, workers=self.workers, progress=progress)
        points: dict[Cell, dict[float, Sample]] = defaultdict(dict)
        for given, result in zip(scenario.points, results.points, strict=True):
            point = Sample(result.champions["rational"], result.tournaments, result.transitions)
            points[_cell_of(given.settings)][given.parameters[DENSITY]] = point
        return points

    def predict(
        self, values: Mapping[str, Any], share: float = 1, agents: Sequence[str] = PAIR
    ) -> Prediction:
        """`values` are dotted keys, and `share` is the duel's size beside a main one."""
        name = *agents, values["stack"], values["blinds"], bool(values.get("tilt"))
        return predict(
            *agents,
            players=self.plan.players,
            matches=self.affordable(values, share, agents),
            seed=self.seed_for(*name),
            workers=self.workers,
            **settings_of(values),
        )

    def affordable(
        self, values: Mapping[str, Any], share: float, agents: Sequence[str] = PAIR
    ) -> int:
        """A pilot with its own seed measures the matches, so that their number biases nothing."""
        matches = min(max(1, round(self.plan.matches * share)), MAX_MATCHES)
        if matches <= _PILOT_MATCHES:
            return matches
        seed, settings = self.seed_for("pilot"), settings_of(values)
        pilot = duel(*agents, matches=_PILOT_MATCHES, seed=seed, workers=1, **settings)
        budget = max(matches * _HANDS_A_MATCH, _LEAST_BUDGET)
        return max(_PILOT_MATCHES, min(matches, budget * pilot.matches // pilot.hands))

    def longest_run(self, cell: Cell) -> Estimate:
        """W as the paper checks it: one rational player meets one random player after another."""
        values = self.plan.reading | cell._asdict()
        count = min(self.affordable(values, 1 / 4), _MOST_IN_A_SERIES)
        lineup, seed = lineup_of(values), self.seed_for("runs", cell)
        matches = play_series(Referee(lineup), Pairing(0, 1, seed), range(count))
        return simulated_run((matches["winner"] == 0).tolist())


def _cell_of(settings: Mapping[str, Any]) -> Cell:
    return Cell(settings["blinds"], settings["stack"], settings.get("tilt", False))
