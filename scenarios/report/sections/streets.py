"""Tests whether the paper's conclusions survive betting after the flop."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import pandas as pd

from pokerlab.scenarios.figures.style import GREY, new_figure
from pokerlab.scenarios.measures.statistics import Estimate
from pokerlab.scenarios.parallel.progress import Progress
from pokerlab.scenarios.report.evidence import Evidence
from pokerlab.scenarios.report.exhibit import SETTINGS, Exhibit, columns, draw_points, legend_on_top
from pokerlab.scenarios.report.experiments import HOME, Lab
from pokerlab.scenarios.report.plan import PAIR, lineup_of

_STREETS = (1, 2, 3, 4)
_EVEN = 0.55  # A win rate below this is hardly a lead.
SHARE = 1 / 10  # the size of each duel, beside a main one


class OnStreets(NamedTuple):
    """Holds the results of rational against random on one number of streets."""

    streets: int
    free_fold: bool | None  # None if the reading's random player has no such parameter
    tilt: bool
    matches: int
    win_rate: Estimate
    skill_index: Estimate
    skill_index_by_final_kind: Estimate


def play(lab: Lab, evidence: Evidence, progress: Progress) -> list[OnStreets]:
    has_choice = "free_fold" in lineup_of(lab.plan.reading).kinds[1].parameters
    cases = list(product((True, False) if has_choice else (None,), (False, True), _STREETS))
    found = []
    for free_fold, tilt, streets in cases:
        values = lab.plan.reading | HOME._replace(tilt=tilt)._asdict() | {"streets": streets}
        values |= {"agents.random.free_fold": free_fold} if has_choice else {}
        duel, index, final = lab.measure(values, SHARE, PAIR)
        found.append(OnStreets(streets, free_fold, tilt, duel.matches, duel.win_rate, index, final))
        progress(len(found), len(cases))
    return found


def summary(found: Sequence[OnStreets]) -> str:
    calm = [each for each in found if not each.tilt]
    first, *others = (each for each in calm if each.streets == _STREETS[-1])
    text = (
        f"With all four rounds of betting, the rational player wins {first.win_rate:.1%} of its "
        f"matches, and with the paper's one round {calm[0].win_rate:.1%}."
    )
    for other in others:
        text += f" Against a player who never folds for nothing, it wins {other.win_rate:.1%}"
        owes_it = other.win_rate.high < _EVEN < first.win_rate.low
        text += ", so it owes its lead to those needless folds." if owes_it else "."
    return text


def exhibits(found: Sequence[OnStreets], players: int) -> Iterator[Exhibit]:
    titles = {
        True: "Random may fold for nothing",
        False: "Random never does (free_fold = false)",
        None: "Against this reading's random player",
    }
    opponents = list(dict.fromkeys(each.free_fold for each in found))
    figure, grid = new_figure(7.6, 5.4, 2, len(opponents), sharex=True, sharey="row", squeeze=False)
    for (rates, indexes), free_fold in zip(grid.T, opponents, strict=True):
        for axes, measure, luck in ((rates, "win_rate", 0.5), (indexes, "skill_index", 0)):
            for tilt in (False, True):
                label, colour, marker = SETTINGS[HOME.blinds, tilt]
                own = [each for each in found if (each.free_fold, each.tilt) == (free_fold, tilt)]
                line = {each.streets: getattr(each, measure) for each in own}
                draw_points(axes, line, colour, marker=marker, linestyle="-", label=label)
            axes.axhline(luck, color=GREY, linestyle="--", linewidth=1)
        rates.set_title(titles[free_fold], loc="left", fontsize=10)
        indexes.set(xticks=_STREETS, xlabel="Streets")
    grid[0, 0].set(ylabel="Matches that rational wins", ylim=(-0.03, 1.03))
    grid[1, 0].set(ylabel="Skill index", ylim=(-1.06, 1.06))
    legend_on_top(figure, grid[0, 0])
    caption = (
        f"Rational against random, with {HOME} and {players:,} players. Bars are 95% intervals, "
        "and the dashed lines are pure luck."
    )
    rows = [
        each._asdict()
        | columns("win_rate", each.win_rate)
        | columns("skill_index", each.skill_index)
        | columns("skill_index_by_final_kind", each.skill_index_by_final_kind)
        for each in found
    ]
    yield Exhibit("streets", "From one street to four", caption, figure, pd.DataFrame(rows))
