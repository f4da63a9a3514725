"""Puts every built-in hold'em agent in the rational player's place."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pokerlab.abm.engine import is_built_in
from pokerlab.abm.holdem.game import Holdem
from pokerlab.abm.kinds import catalogue
from pokerlab.scenarios.contests.duels import Duel
from pokerlab.scenarios.figures.style import GREY, new_figure, plain
from pokerlab.scenarios.measures.statistics import Estimate
from pokerlab.scenarios.parallel.progress import Progress
from pokerlab.scenarios.report.claims import PAPER_WIN_RATES
from pokerlab.scenarios.report.evidence import Evidence
from pokerlab.scenarios.report.exhibit import (
    PAPER_BAND,
    SETTINGS,
    Exhibit,
    columns,
    errors,
    legend_on_top,
)
from pokerlab.scenarios.report.experiments import HOME, LESSER, Lab
from pokerlab.scenarios.report.plan import PAIR

_INTERPRETED = 1 / 500  # the size of a duel of a player class, beside a main one


class Entrant(NamedTuple):
    """Holds the results of one agent against `random`."""

    kind: str
    description: str
    matches: int
    win_rate: Estimate
    skill_index: Estimate
    index_with_tilt: Estimate
    index_with_tilt_by_final_kind: Estimate


def play(lab: Lab, evidence: Evidence, progress: Progress) -> list[Entrant]:
    """Measures each agent, and returns them in the order of their win rates, the best first."""
    named, found = catalogue.agents_for(Holdem).items(), []
    names = [name for name, agent in named if is_built_in(agent) and name != PAIR[1]]
    for name in names:
        found.append(entrant(lab, evidence, name))
        progress(len(found), len(names))
    return sorted(found, key=lambda standing: -standing.win_rate.value)


def values_of(lab: Lab) -> dict[str, Any]:
    """Returns the keys of a match in which any agent can tilt, whoever the reading names."""
    return {k: v for k, v in lab.plan.reading.items() if k != "tilt_kinds"} | HOME._asdict()


def entrant(lab: Lab, evidence: Evidence, name: str) -> Entrant:
    values, agent = values_of(lab), catalogue.agents_for(Holdem)[name]
    share = _INTERPRETED if catalogue.is_player_class(agent) else LESSER

    def measure(tilt: bool) -> tuple[Duel, Estimate, Estimate]:
        if name != PAIR[0]:
            return lab.measure(values | {"tilt": tilt}, share, (name, PAIR[1]))
        known = evidence.curves[HOME._replace(tilt=tilt)].prediction
        return known.duel, known.skill_index, known.skill_index_by_final_kind

    (duel, calm, _), (_, tilted, by_final_kind) = measure(False), measure(True)
    description = (agent.__doc__ or "").strip().partition("\n")[0]
    return Entrant(name, description, duel.matches, duel.win_rate, calm, tilted, by_final_kind)


def summary(found: Sequence[Entrant]) -> str:
    own = next(each.win_rate for each in found if each.kind == PAIR[0])
    better = [each for each in found if each.win_rate.low > own.high]
    if not better:
        return "No other built-in agent clearly wins more against random than the paper's player."
    return (
        f"Other built-in agents win more against random than the paper's player, with its "
        f"{own:.1%}: {', '.join(each.kind for each in better)}. The highest, {better[0].kind}, "
        f"wins {better[0].win_rate:.1%}."
    )


def exhibits(found: Sequence[Entrant], players: int) -> Iterator[Exhibit]:
    figure, (rates, indexes) = new_figure(7.6, 1.3 + 0.36 * len(found), 1, 2, sharey=True)
    rows = np.arange(len(found))
    for axes, measure, tilt, shift in (
        (rates, "win_rate", False, 0),
        (indexes, "skill_index", False, -0.1),
        (indexes, "index_with_tilt", True, 0.1),
    ):
        value, reach = errors([getattr(standing, measure) for standing in found])
        label, colour, marker = SETTINGS["rising", tilt]
        axes.errorbar(value, rows + shift, xerr=reach, fmt=marker, ms=5, c=colour, label=label)
    rates.axvspan(*PAPER_WIN_RATES, **PAPER_BAND)
    for axes, luck in ((rates, 0.5), (indexes, 0)):
        axes.axvline(luck, color=GREY, linestyle="--", linewidth=1)
    rates.set_yticks(rows, [plain(standing.kind) for standing in found])
    rates.set(xlabel="Matches won against random", ylim=(len(found) - 0.5, -0.5))
    indexes.set_xlabel("Skill index")
    legend_on_top(figure, indexes)
    caption = (
        f"Each built-in agent against random, with {HOME} and {players:,} players. Bars are 95% "
        "intervals, the dashed lines are pure luck, and the paper's win rate is grey."
    )
    data = [
        {"kind": each.kind, "matches": each.matches}
        | columns("win_rate", each.win_rate)
        | columns("skill_index", each.skill_index)
        | columns("index_with_tilt", each.index_with_tilt)
        | columns("index_with_tilt_by_final_kind", each.index_with_tilt_by_final_kind)
        for each in found
    ]
    yield Exhibit("agents", "Other players against random", caption, figure, pd.DataFrame(data))
