"""Lists the sections in the order that the run, the page and the terminal all follow."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from pokerlab.scenarios.parallel.progress import Progress
from pokerlab.scenarios.report.evidence import Evidence
from pokerlab.scenarios.report.exhibit import Exhibit
from pokerlab.scenarios.report.experiments import Lab
from pokerlab.scenarios.report.plan import Plan
from pokerlab.scenarios.report.sections import (
    agents,
    ceiling,
    fields,
    humans,
    seasons,
    sensitivity,
    sensitivity_figure,
    skill,
    streets,
)


class Section(NamedTuple):
    """Describes one of our own findings.

    `play` measures it. `summary` puts what `play` returned into a sentence, and `exhibits` draws it
    for a field of the given size.
    """

    part: str  # as `--only` names it
    field: str  # of `Report`
    name: str  # of its module and its template
    title: str
    cost: int  # about how many hands take as long, for each match of a main duel
    play: Callable[[Lab, Evidence, Progress], Any]
    summary: Callable[[Any], str]
    exhibits: Callable[[Any, int], Iterable[Exhibit]] = lambda found, players: ()


_SECTIONS = (
    Section(
        "answer", "humans", "humans", "Players like real ones", 5000,
        humans.play, humans.summary, humans.exhibits,
    ),
    Section("answer", "fields", "fields", "Who plays", 1000, fields.play, fields.summary),
    Section(
        "sensitivity", "sensitivity", "sensitivity", "Other readings", 2500,
        sensitivity.play, sensitivity.summary, sensitivity_figure.exhibits,
    ),
    Section(
        "skill", "indexes", "skill", "The skill index", 600,
        skill.play, skill.summary, skill.exhibits,
    ),
    Section(
        "agents", "standings", "agents", "Stronger play", 500,
        agents.play, agents.summary, agents.exhibits,
    ),
    Section("agents", "ceiling", "ceiling", "The ceiling", 300, ceiling.play, ceiling.summary),
    Section(
        "streets", "streets", "streets", "The whole game", 200,
        streets.play, streets.summary, streets.exhibits,
    ),
    Section(
        "seasons", "seasons", "seasons", "Seasons", 600,
        seasons.play, seasons.summary, seasons.exhibits,
    ),
)  # fmt: skip


def sections_of(plan: Plan) -> list[Section]:
    return [section for section in _SECTIONS if section.part in plan.parts]
