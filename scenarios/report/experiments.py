"""Plays Javarone's experiments: the sweeps of his figures, and a duel for each of their cells."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pokerlab.abm.engine import Pairing, Referee, derive, play_series
from pokerlab.abm.values.reading import MAX_SEED
from pokerlab.scenarios.contests.duels import MAX_MATCHES, Duel, duel
from pokerlab.scenarios.experiment.scenario import Scenario
from pokerlab.scenarios.experiment.sweeps import run
from pokerlab.scenarios.measures.statistics import Estimate
from pokerlab.scenarios.parallel.progress import Progress
from pokerlab.scenarios.report.evidence import Cell, Sample, simulated_run
from pokerlab.scenarios.report.outcomes import Outcomes, duel_from, stored_duel
from pokerlab.scenarios.report.plan import FIGURES, PAIR, Plan, lineup_of, settings_of
from pokerlab.scenarios.skill_or_luck.prediction import Prediction, compare, obstacle, predict

DENSITY = "population.rational"
HOME = Cell("rising", 10_000)  # where an experiment needs only one cell
ANSWER_DENSITIES = (0.01, 0.05, 0.25)  # of the opening table
LESSER = 1 / 5  # the size of most duels beyond the paper's, beside a main one

Grid = dict[Cell, list[float]]  # the densities of each cell

# A match may last thousands of hands, so a duel has a budget of hands as well as of matches.
_HANDS_A_MATCH, _LEAST_BUDGET, _PILOT_MATCHES = 100, 10**6, 100
_MOST_IN_A_SERIES = 100_000


def grid_of(*figures: str) -> Grid:
    """Returns the densities at which these built-in scenarios play each cell."""
    found: dict[Cell, set[float]] = defaultdict(set)
    for figure in figures:
        for point in Scenario.load(figure).points:
            found[_cell_of(point.settings)].add(point.parameters[DENSITY])
    return {cell: sorted(densities) for cell, densities in found.items()}


def sweeps_for(plan: Plan) -> dict[str, Scenario]:
    """Returns the scenarios to play, by the names of their folders. No point is in two of them."""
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


def answer_sweeps_for(plan: Plan) -> dict[str, Scenario]:
    """Returns the opening table's sweeps, unless the figures play its points often enough."""
    in_figures, sweeps = grid_of(*set(plan.parts) & set(FIGURES)), {}
    for cell in (HOME, HOME._replace(tilt=True)):
        are_too_few = plan.tournaments < plan.answer_tournaments
        if are_too_few if cell in in_figures else "answer" in plan.parts:
            sweeps[f"answer{'-tilt' * cell.tilt}"] = answer_sweep(plan, cell)
    return sweeps


def answer_sweep(plan: Plan, cell: Cell) -> Scenario:
    """Returns the sweep of the opening table, with tilt or without it."""
    values = {f"sweep.{DENSITY}": ANSWER_DENSITIES, "tournaments": plan.answer_tournaments}
    scenario = plan.scenario("figure3" if cell.tilt else "figure1a")
    return scenario.with_values(cell._asdict() | values)


@dataclass(frozen=True)
class Lab:
    """Plays the experiments of one report, and keeps their outcomes.

    An experiment's seed comes from its name, so its result is the same whatever else is played.
    """

    plan: Plan
    seed: int
    workers: int
    outcomes: Outcomes

    def seed_for(self, *name: object) -> int:
        return int(derive(self.seed, zlib.crc32(" ".join(map(str, name)).encode()))) & MAX_SEED

    def sweep(
        self, name: str, scenario: Scenario, store: Path | None, progress: Progress
    ) -> dict[Cell, dict[float, Sample]]:
        """Plays a sweep. A whole figure has the report's seed, and so equals `pokerlab run`."""
        seed = self.seed if name in FIGURES else self.seed_for(name)
        out = store and store / name
        results = run(scenario, seed=seed, out=out, workers=self.workers, progress=progress)
        points: dict[Cell, dict[float, Sample]] = defaultdict(dict)
        for given, result in zip(scenario.points, results.points, strict=True):
            entered = (result.champions_by_starting_kind or {}).get("rational")
            point = Sample(
                result.champions["rational"], result.tournaments, result.transitions, entered
            )
            points[_cell_of(given.settings)][given.parameters[DENSITY]] = point
        return points

    def predict(
        self, values: Mapping[str, Any], share: float = 1, agents: Sequence[str] = PAIR
    ) -> Prediction:
        """Plays a duel under the dotted keys `values`, and feeds its odds to the exact bracket.

        `share` is the duel's size, as a share of a main duel's.
        """
        name = *agents, values["stack"], values["blinds"], bool(values.get("tilt"))
        matches, pilot = self.sized(values, share, agents)

        def play() -> dict[str, Any]:
            found = predict(
                *agents,
                players=self.plan.players,
                matches=matches,
                seed=self.seed_for(*name),
                workers=self.workers,
                **settings_of(values),
            )
            return {"duel": stored_duel(found.duel), "goes_on": found.goes_on}

        stored = self.kept(["duel", *agents, matches], values, pilot, play)
        goes_on = Estimate(*stored["goes_on"])
        return Prediction(duel_from(stored["duel"]), self.plan.players, goes_on)

    def measure(
        self, values: Mapping[str, Any], share: float, agents: Sequence[str]
    ) -> tuple[Duel, Estimate, Estimate]:
        """Returns a duel of any two agents, and their skill index by starting and by final kind."""
        if not obstacle(lineup_of(values, agents)):
            known = self.predict(values, share, agents)
            return known.duel, known.skill_index, known.skill_index_by_final_kind
        matches, pilot = self.sized(values, share, agents)
        sizes: dict[str, Any] = {"matches": matches, "tournaments": self.plan.tournaments}

        def play() -> list[Any]:
            seed, settings = self.seed_for(*agents, values["tilt"]), settings_of(values) | sizes
            found = compare(
                *agents, players=self.plan.players, seed=seed, workers=self.workers, **settings
            )
            return [stored_duel(found.duel), found.skill_index, found.skill_index_by_final_kind]

        stored, index, final = self.kept(["knockouts", *agents, sizes], values, pilot, play)
        return duel_from(stored), Estimate(*index), Estimate(*final)

    def pilot(self, values: Mapping[str, Any], agents: Sequence[str] = PAIR) -> Duel:
        """Plays a few matches with a seed of their own, so that using them biases nothing."""
        seed, settings = self.seed_for("pilot"), settings_of(values)
        return duel(*agents, matches=_PILOT_MATCHES, seed=seed, workers=1, **settings)

    def sized(
        self, values: Mapping[str, Any], share: float, agents: Sequence[str] = PAIR
    ) -> tuple[int, Duel]:
        """Returns how many matches a duel can afford, and the pilot that measured their length."""
        matches = min(max(1, round(self.plan.matches * share)), MAX_MATCHES)
        budget, pilot = max(matches * _HANDS_A_MATCH, _LEAST_BUDGET), self.pilot(values, agents)
        return min(matches, max(_PILOT_MATCHES, budget * pilot.matches // pilot.hands)), pilot

    def kept(
        self, name: object, values: Mapping[str, Any], pilot: Duel, play: Callable[[], Any]
    ) -> Any:
        """Returns the outcome of `play` as JSON gives it back. A report plays it only once.

        The store stands for the reading, so only what `values` change in that tells outcomes
        apart. The pilot does too, in case an agent reads a file that has since been edited.
        """
        changes = {k: v for k, v in values.items() if (k, v) not in self.plan.reading.items()}
        return self.outcomes.get([name, changes, pilot.wins, pilot.hands], play)

    def longest_run(self, cell: Cell) -> Estimate:
        """Measures W as the paper does: a rational player meets one random player after another."""
        values = self.plan.reading | cell._asdict()
        matches, pilot = self.sized(values, 1 / 4)
        count = min(matches, _MOST_IN_A_SERIES)

        def play() -> Estimate:
            pairing = Pairing(0, 1, self.seed_for("runs", cell))
            played = play_series(Referee(lineup_of(values)), pairing, range(count))
            return simulated_run((played["winner"] == 0).tolist())

        return Estimate(*self.kept(["runs", count], values, pilot, play))


def _cell_of(settings: Mapping[str, Any]) -> Cell:
    return Cell(settings["blinds"], settings["stack"], settings.get("tilt", False))
