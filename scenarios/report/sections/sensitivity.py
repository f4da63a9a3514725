"""Tests the claims under other readings of what the paper leaves open, from match odds alone."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Any

from pokerlab.abm.engine import Pairing
from pokerlab.scenarios.contests.duels import play_duels
from pokerlab.scenarios.experiment.copies import digest
from pokerlab.scenarios.measures.statistics import Estimate
from pokerlab.scenarios.parallel.progress import Progress
from pokerlab.scenarios.parallel.workers import run_tasks
from pokerlab.scenarios.report.claims import PAPER_WIN_RATES, judge
from pokerlab.scenarios.report.evidence import Curve, Evidence
from pokerlab.scenarios.report.experiments import HOME, Lab
from pokerlab.scenarios.report.plan import PAIR, lineup_of
from pokerlab.scenarios.report.verdicts import Claim
from pokerlab.scenarios.skill_or_luck.prediction import obstacle

# The default comes first.
READINGS: dict[str, tuple[Any, ...]] = {
    "small_blind": (0.5, 1),
    "max_raises": (1, 2, None),
    "tilt_lasts": ("tournament", "match"),
    "agents.random.free_fold": (True, False),
    "agents.random.raise_cap": (0.5, 0, 1),
    "agents.rational.raise_groups": (2, 0, 4, 8),
    "agents.rational.call_groups": (8, 4, 6),
    "agents.rational.limp": (True, False),
    "agents.rational.raise_size": (1, 2, 5),
}

# The sizes of the duels, beside a main one.
VARIANT_SHARE, COMBINATION_SHARE = 1 / 12, 1 / 1000


@dataclass(frozen=True)
class Variant:
    """Holds the verdicts under the report's reading with one key changed, or with none."""

    change: dict[str, Any]
    evidence: Evidence
    claims: list[Claim]

    @property
    def name(self) -> str:
        changes = [f"{k.removeprefix('agents.')} = {written(v)}" for k, v in self.change.items()]
        return ", ".join(changes) or "this report's reading"


@dataclass(frozen=True)
class Sensitivity:
    variants: list[Variant]  # the report's own reading first
    combinations: list[tuple[dict[str, Any], Estimate]]  # readings, and their win rates at HOME

    @property
    def win_rates(self) -> list[float]:
        return [rate.value for _, rate in self.combinations]


def written(value: Any) -> str:
    """Writes a value as `--set` takes it."""
    if isinstance(value, list | tuple):
        return ",".join(map(written, value))
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


def play(lab: Lab, evidence: Evidence, progress: Progress) -> Sensitivity:
    present = _present(lab.plan.reading)
    changes = [
        {name: value}
        for name in present
        for value in READINGS[name]
        if value != present[name]
        and not obstacle(lineup_of(lab.plan.reading | {name: value, "tilt": True}))
    ]
    # A thread for each reading, so that one solves brackets while another plays.
    job = partial(_variant, replace(lab, workers=1), evidence)
    variants = []
    with closing(run_tasks(job, changes, lab.workers, compiled=True)) as finished:
        for variant in finished:
            variants.append(variant)
            progress(len(variants), len(changes) + 2)
    variants.sort(key=lambda variant: changes.index(variant.change))
    own = Variant({}, evidence, judge(evidence))
    combinations = _combinations(lab, list(present))
    progress(1, 1)
    return Sensitivity([own, *variants], combinations)


def summary(found: Sensitivity) -> str:
    rates, (low, high) = found.win_rates, PAPER_WIN_RATES
    share = sum(low <= rate <= high for rate in rates) / len(rates)
    return (
        f"Over {len(rates):,} ways to fill in what the paper leaves open, the rational player wins "
        f"from {min(rates):.0%} to {max(rates):.0%} of its matches. {share:.0%} of them come out "
        "in the paper's range."
    )


def _present(reading: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the value of each key in `READINGS`, but for those that a user's agent lacks."""
    lineup = lineup_of({**reading, "tilt": True})
    values = dict(lineup.setup) | dict(lineup.game)
    for label, kind in zip(PAIR, lineup.kinds, strict=False):
        values |= {f"agents.{label}.{name}": value for name, value in kind.parameters.items()}
    return {name: values[name] for name in READINGS if name in values}


def _variant(lab: Lab, own: Evidence, change: dict[str, Any]) -> Variant:
    curves = {}
    for cell, curve in own.curves.items():
        prediction = curve.prediction
        if cell.tilt or "tilt_lasts" not in change:
            prediction = lab.predict(lab.plan.reading | change | cell._asdict(), VARIANT_SHARE)
        curves[cell] = Curve(prediction, curve.densities)
    evidence = Evidence(curves)
    return Variant(change, evidence, judge(evidence))


def _combinations(lab: Lab, names: Sequence[str]) -> list[tuple[dict[str, Any], Estimate]]:
    """Measures the win rate under every reading of the game with every reading of the players."""

    def choices(prefix: str) -> list[dict[str, Any]]:
        own = [n for n in names if n.rpartition(".")[0] == prefix and not n.startswith("tilt")]
        return [
            dict(zip(own, each, strict=True)) for each in product(*map(READINGS.__getitem__, own))
        ]

    def spec(label: str, choice: Mapping[str, Any]) -> str:
        arguments = ",".join(f"{k.rpartition('.')[2]}={written(v)}" for k, v in choice.items())
        return f"{label}:{arguments}" if arguments else label

    values = lab.plan.reading | HOME._asdict()
    matches, pilot = lab.sized(values, COMBINATION_SHARE)
    firsts, seconds = (choices(f"agents.{label}") for label in PAIR)
    agents = [spec(PAIR[0], each) for each in firsts] + [spec(PAIR[1], each) for each in seconds]
    pairs = list(product(enumerate(firsts), enumerate(seconds, len(firsts))))

    def play_all(game: dict[str, Any]) -> list[Estimate]:
        pairings = [Pairing(a, b, lab.seed_for(game, a, b)) for (a, _), (b, _) in pairs]
        duels = play_duels(lineup_of(values | game, agents), pairings, matches, lab.workers)
        return [duel.win_rate for duel in duels]

    found = []
    for game in choices(""):
        name = ["combinations", digest(" ".join(agents).encode())[:16], matches]
        rates = lab.kept(name, values | game, pilot, partial(play_all, game))
        for ((_, first), (_, second)), rate in zip(pairs, rates, strict=True):
            found.append((game | first | second, Estimate(*rate)))
    return found
