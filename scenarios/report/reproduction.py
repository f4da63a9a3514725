"""Plays the experiments of both papers, judges their claims and writes the report."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import key
from pokerlab.scenarios.experiment.scenario import Scenario
from pokerlab.scenarios.files.out_files import check_writable
from pokerlab.scenarios.play.progress import Progress, reporting
from pokerlab.scenarios.play.workers import seed_or_new, worker_count
from pokerlab.scenarios.report import figures, further_figures, page, seasons, skill
from pokerlab.scenarios.report.ceiling import ceiling
from pokerlab.scenarios.report.claims import has_papers_lambda, judge
from pokerlab.scenarios.report.evidence import Cell, Curve, Evidence, Sample
from pokerlab.scenarios.report.exhibit import Exhibit
from pokerlab.scenarios.report.experiments import HOME, Grid, Lab, grid_of, sweeps_for
from pokerlab.scenarios.report.findings import Report
from pokerlab.scenarios.report.plan import FIGURES, Plan, plan_of
from pokerlab.scenarios.report.sensitivity import sensitivity
from pokerlab.scenarios.report.simplest import judge_simplest
from pokerlab.scenarios.report.simplest_figures import simplest_exhibits
from pokerlab.scenarios.report.store import open_store
from pokerlab.scenarios.report.streets import by_streets, streets_exhibit

_STEPS = 1000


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
    """Tests the claims of both papers, and writes report.html, claims.json, figures/ and data/.

    Args:
        full: Plays the paper's 1000 tournaments a point, and keeps them in `out`/sweeps, so that
            the same call again resumes.
        only: The parts to make: matches, figure1a, figure1b, figure2 to figure5, sensitivity,
            skill, agents, streets, seasons or simplest.
        values: Another reading, as dotted keys, or other sizes: `players`, `tournaments` a point
            and `matches` a duel.
        progress: True shows a bar. A function is called with the steps done and their total.
    """
    values = dict(values or {})
    for name in [name for name in values if key(name) == "seed"]:
        if seed is not None:
            raise InputError("seed is given twice: by --seed and by --set.")
        seed = values.pop(name)
    plan, workers = plan_of(full, only, values), worker_count(workers)
    seed = None if seed is None else seed_or_new(seed)
    folder, sweeps, store = Path(out).expanduser(), sweeps_for(plan), None
    with _writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        for name in ("report.html", "claims.json"):
            check_writable(folder / name)
        for name in ("figures", "data"):
            (folder / name).mkdir(exist_ok=True)
        if full and sweeps:
            store, seed = open_store(folder, plan, seed)

    with reporting(progress, "Report") as whole:
        lab = Lab(plan, seed_or_new(seed), workers)
        return _make(lab, folder, sweeps, store, _stages(plan, sweeps, whole))


def _make(
    lab: Lab,
    folder: Path,
    sweeps: Mapping[str, Scenario],
    store: Path | None,
    stage: Mapping[str, Progress],
) -> Report:
    parts = lab.plan.parts
    evidence = _gather(lab, sweeps, store, stage)
    standings = skill.standings(lab, evidence, stage["agents"]) if "agents" in parts else []
    report = Report(
        plan=lab.plan,
        seed=lab.seed,
        folder=folder,
        claims=judge(evidence, parts) + (judge_simplest() if "simplest" in parts else []),
        evidence=evidence,
        sensitivity=sensitivity(lab, evidence, stage["sensitivity"])
        if "sensitivity" in parts
        else None,
        indexes=skill.indexes(lab, evidence, stage["skill"]) if "skill" in parts else [],
        standings=standings,
        ceiling=ceiling(lab, standings, stage["ceiling"]) if standings else None,
        streets=by_streets(lab, stage["streets"]) if "streets" in parts else [],
        seasons=seasons.play(lab, stage["seasons"]) if "seasons" in parts else None,
    )
    with _writing(folder):
        page.write(report, _exhibits(report))
    stage["page"](1, 1)
    return report


def _gather(
    lab: Lab, sweeps: Mapping[str, Scenario], store: Path | None, stage: Mapping[str, Progress]
) -> Evidence:
    """The sweeps go first: they are what an interrupted run keeps."""
    points: dict[Cell, dict[float, Sample]] = defaultdict(dict)
    for name, scenario in sweeps.items():
        for cell, played in lab.sweep(name, scenario, store, stage[name]).items():
            points[cell] |= played
    evidence, grid = Evidence({}), _cells_for(lab.plan)
    for cell, densities in grid.items():
        # λ moves by 1% when the match odds move by 0.0006, so it may take a longer duel to decide.
        for size in (1, 4, 16) if lab.plan.full and cell.tilt else (1,):
            prediction = lab.predict(lab.plan.reading | cell._asdict(), size)
            curve = evidence.curves[cell] = Curve(prediction, densities, points[cell])
            if not (cell.tilt and curve.uses_prediction and has_papers_lambda(curve) is None):
                break
        if "matches" in lab.plan.parts and not cell.tilt:
            evidence.runs[cell] = lab.longest_run(cell)
        stage["duels"](len(evidence.curves), len(grid))
    return evidence


def _cells_for(plan: Plan) -> Grid:
    parts, everything = set(plan.parts), grid_of(*FIGURES)
    if parts & {"matches", "sensitivity", "skill"}:
        return everything
    cells = {*grid_of(*parts & set(FIGURES))}
    cells |= {HOME, HOME._replace(tilt=True)} if "agents" in parts else set()
    return {cell: densities for cell, densities in everything.items() if cell in cells}


def _exhibits(report: Report) -> Iterator[Exhibit]:
    parts, players = report.plan.parts, report.plan.players
    yield from (draw(report.evidence) for part, draw in figures.EXHIBITS.items() if part in parts)
    if report.sensitivity:
        yield further_figures.sensitivity_exhibit(report.sensitivity)
    if report.indexes:
        yield further_figures.skill_exhibit(report.indexes, players)
    if report.standings:
        yield further_figures.agents_exhibit(report.standings, players)
    if report.streets:
        yield streets_exhibit(report.streets, players)
    if report.seasons:
        yield from seasons.exhibits(report.seasons)
    if "simplest" in parts:
        yield from simplest_exhibits()


def _stages(plan: Plan, sweeps: Mapping[str, Scenario], progress: Progress) -> dict[str, Progress]:
    """For each stage, a `Progress` that moves the one for the whole by that stage's share."""
    # Each cost is a rough count of hands, or the hands that could be played in its time.
    costs = {
        name: len(scenario.points) * scenario.tournaments * plan.players * 25
        * (2 if name == "figure1b" else 1)
        for name, scenario in sweeps.items()
    }  # fmt: skip
    costs["duels"] = len(_cells_for(plan)) * plan.matches * 90
    costs["page"] = len(plan.parts) * 5 * 10**7
    extras = {"sensitivity": 2000, "skill": 400, "agents": 500, "streets": 100, "seasons": 400}
    for part, hands in extras.items():
        costs[part] = (plan.matches + 300_000) * hands * (part in plan.parts)
    costs["ceiling"] = 10**8 * ("agents" in plan.parts)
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
