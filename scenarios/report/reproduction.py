"""Plays the experiments of both papers, judges their claims and writes the report."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import key
from pokerlab.scenarios.experiment.scenario import Scenario
from pokerlab.scenarios.parallel.progress import Progress, reporting
from pokerlab.scenarios.parallel.workers import seed_or_new, worker_count
from pokerlab.scenarios.report import answer, figures, page
from pokerlab.scenarios.report.claims import in_doubt, judge
from pokerlab.scenarios.report.evidence import Cell, Curve, Evidence, Sample
from pokerlab.scenarios.report.exhibit import Exhibit
from pokerlab.scenarios.report.experiments import (
    HOME,
    Grid,
    Lab,
    answer_sweep,
    answer_sweeps_for,
    grid_of,
    sweeps_for,
)
from pokerlab.scenarios.report.findings import Report
from pokerlab.scenarios.report.outcomes import Outcomes
from pokerlab.scenarios.report.plan import FIGURES, Plan, plan_of
from pokerlab.scenarios.report.sections.contents import sections_of
from pokerlab.scenarios.report.simplest import judge_simplest
from pokerlab.scenarios.report.simplest_figures import simplest_exhibits
from pokerlab.scenarios.report.store import open_store, outcomes_beside

_STEPS = 1000
_GROWTH, _LONGEST = 4, 16  # how many times longer a duel is made at once, and in all


def reproduce(
    *,
    full: bool = False,
    only: str | Sequence[str] | None = None,
    values: Mapping[str, Any] | None = None,
    seed: int | None = None,
    out: str | Path = "report",
    workers: int | None = None,
    progress: Progress | bool | None = None,
) -> Report:
    """Says whether poker is skill or luck, and tests the claims of both papers.

    Args:
        full: Whether to play the paper's 1000 tournaments at every point, and longer duels. What is
            played is then kept in `out`, so that the same call again resumes.
        only: The parts to make: answer, matches, figure1a, figure1b, figure2 to figure5,
            sensitivity, skill, agents, streets, seasons or simplest. By default all are made.
        values: Another reading, as dotted keys, or other sizes: `players`, `tournaments` a point
            and `matches` a duel.
        seed: The number that decides all the luck. By default one is drawn, and kept in the result.
        out: The folder that gets report.html, claims.json, figures/ and data/: "report" by default.
        workers: How many play at once. By default, one for each core. It changes no result.
        progress: True for a bar, or a function of the work done and its total. By default nothing
            is shown.

    Returns:
        The report, with its `answer` in Javarone's model, its `human_answer` and its `claims`.

    Example:
        >>> sizes = {"players": 16, "tournaments": 10, "matches": 100}
        >>> report = reproduce(only="figure3", values=sizes, seed=1, workers=1)
        >>> Path("report/report.html").is_file()
        True
    """
    values = dict(values or {})
    for name in [name for name in values if key(name) == "seed"]:
        if seed is not None:
            raise InputError("seed is given twice: by --seed and by --set.")
        seed = values.pop(name)
    plan, workers = plan_of(full, only, values), worker_count(workers)
    seed = None if seed is None else seed_or_new(seed)
    folder, store, outcomes = Path(out).expanduser(), None, Outcomes()
    with _writing(folder):
        page.prepare(folder)
        if full and plan.parts != ("simplest",):
            store, seed = open_store(folder, plan, seed)
            outcomes = Outcomes(outcomes_beside(store))

    with reporting(progress, "Report") as whole:
        return _make(Lab(plan, seed_or_new(seed), workers, outcomes), folder, store, whole)


def _make(lab: Lab, folder: Path, store: Path | None, progress: Progress) -> Report:
    plan, evidence = lab.plan, Evidence({})
    sweeps, of_answer = sweeps_for(plan), answer_sweeps_for(plan)
    stage = _stages(plan, sweeps | of_answer, progress)
    points = _sweep(lab, sweeps, store, stage)
    evidence.opening = dict(_sweep(lab, of_answer, store, stage))
    tilted = HOME._replace(tilt=True)
    opening = evidence.opening.get(tilted) or points.get(tilted, {})
    if any(each.champions_by_starting_kind is None for each in opening.values()):
        name = "answer-by-starting-kind"  # A store from before 2.0.0 cannot give the answer.
        evidence.opening |= lab.sweep(name, answer_sweep(plan, tilted), store, lambda *_: None)
    cells = _cells_for(plan)
    for cell, densities in cells.items():
        prediction = lab.predict(plan.reading | cell._asdict())
        evidence.curves[cell] = Curve(prediction, densities, points[cell])
        if "matches" in plan.parts and not cell.tilt:
            evidence.runs[cell] = lab.longest_run(cell)
        stage["duels"](len(evidence.curves), len(cells))
    if plan.may_lengthen:
        settle(lab, evidence)
    stage["verdicts"](1, 1)

    claims = judge(evidence, plan.parts) + (judge_simplest() if "simplest" in plan.parts else [])
    found = {each.field: each.play(lab, evidence, stage[each.field]) for each in sections_of(plan)}
    report = Report(plan, lab.seed, folder, claims, evidence, **found)
    with _writing(folder):
        page.write(report, _exhibits(report))
    stage["page"](1, 1)
    return report


def _sweep(
    lab: Lab, sweeps: Mapping[str, Scenario], store: Path | None, stage: Mapping[str, Progress]
) -> dict[Cell, dict[float, Sample]]:
    points: dict[Cell, dict[float, Sample]] = defaultdict(dict)
    for name, scenario in sweeps.items():
        for cell, played in lab.sweep(name, scenario, store, stage[name]).items():
            points[cell] |= played
    return points


def settle(lab: Lab, evidence: Evidence) -> None:
    """Makes duels longer, for one open case at a time, until every claim has a verdict.

    It does not look at which verdict that is. A claim on the very edge of its rule stays open.
    """
    sizes, curves = evidence.lengthened, evidence.curves
    parts = None if "sensitivity" in lab.plan.parts else lab.plan.parts  # That part shows all.

    def can_grow(cell: Cell) -> bool:
        return curves[cell].uses_prediction and sizes.get(cell, 1) < _LONGEST

    while cells := [c for case in in_doubt(evidence, parts) if (c := list(filter(can_grow, case)))]:
        for cell in cells[0]:
            sizes[cell] = sizes.get(cell, 1) * _GROWTH
            longer = lab.predict(lab.plan.reading | cell._asdict(), sizes[cell])
            curves[cell] = replace(curves[cell], prediction=longer)


def _cells_for(plan: Plan) -> Grid:
    parts, everything = set(plan.parts), grid_of(*FIGURES)
    if parts & {"matches", "sensitivity", "skill"}:
        return everything
    cells = {*grid_of(*parts & set(FIGURES))}
    cells |= {HOME, HOME._replace(tilt=True)} if parts & {"answer", "agents"} else set()
    return {cell: densities for cell, densities in everything.items() if cell in cells}


def _exhibits(report: Report) -> Iterator[Exhibit]:
    parts, players = report.plan.parts, report.plan.players
    if report.humans:
        yield answer.exhibit(report.knockouts, players, report.humans.comparisons)
    yield from (draw(report.evidence) for part, draw in figures.EXHIBITS.items() if part in parts)
    if "simplest" in parts:
        yield from simplest_exhibits()
    for section in sections_of(report.plan):
        yield from section.exhibits(getattr(report, section.field), players)


def _stages(plan: Plan, sweeps: Mapping[str, Scenario], progress: Progress) -> dict[str, Progress]:
    """Returns a `Progress` for each stage, which moves the whole by that stage's share."""
    # Each cost is a rough count of hands, or the hands that could be played in its time.
    costs = {
        name: len(scenario.points) * scenario.tournaments * plan.players * 25
        * (2 if name == "figure1b" else 1)
        for name, scenario in sweeps.items()
    }  # fmt: skip
    costs["duels"] = len(_cells_for(plan)) * plan.matches * 90
    costs["verdicts"] = costs["duels"] // 2 * plan.may_lengthen
    costs |= {each.field: each.cost * plan.matches for each in sections_of(plan)}
    costs["page"] = len(plan.parts) * 5 * 10**7
    done = dict.fromkeys(costs, 0.0)

    def stage(name: str) -> Progress:
        def update(finished: int, total: int) -> None:
            done[name] = costs[name] * finished / total
            progress(round(_STEPS * sum(done.values()) / sum(costs.values())), _STEPS)

        return update

    return {name: stage(name) for name in costs}


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot write the report in {str(folder)!r}: {error.strerror or error}. Name a folder "
            "that you may write to and that has room."
        ) from None
