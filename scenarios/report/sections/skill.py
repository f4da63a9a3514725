"""Measures the skill index beyond the paper: by stack, blind speed, field size and game."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from pokerlab.scenarios.figures.style import GREY, new_figure
from pokerlab.scenarios.measures.statistics import Estimate
from pokerlab.scenarios.parallel.progress import Progress
from pokerlab.scenarios.report.evidence import Evidence
from pokerlab.scenarios.report.exhibit import (
    SETTINGS,
    Exhibit,
    columns,
    draw_points,
    legend_on_top,
    log_axis,
)
from pokerlab.scenarios.report.experiments import HOME, LESSER, Lab
from pokerlab.scenarios.skill_or_luck.prediction import Prediction

_HANDS_PER_LEVEL = (1, 2, 5, 10, 20, 50, 100)
_FIELDS = (2, 8, 64, 512, 4096)
_DECKS = (3, 5, 10, 20, 50)
_KEYS_OF_ANY_GAME = ("hands_per_level", "tilt_threshold", "tilt_lasts")


class Index(NamedTuple):
    key: str  # what is varied: stack, hands_per_level, players or cards
    value: int
    blinds: str
    tilt: bool
    skill_index: Estimate
    skill_index_by_final_kind: Estimate


def play(lab: Lab, evidence: Evidence, progress: Progress) -> list[Index]:
    found = [
        Index("stack", cell.stack, cell.blinds, cell.tilt, *_both(curve.prediction))
        for cell, curve in sorted(evidence.curves.items())
    ]
    for tilt in (False, True):
        cell = HOME._replace(tilt=tilt)
        holdem = lab.plan.reading | cell._asdict()
        simplest = {k: v for k, v in holdem.items() if k in (*_KEYS_OF_ANY_GAME, *cell._fields)}
        predictions: dict[tuple[str, int], Prediction] = {}
        for players in _FIELDS:
            home = evidence.curves[cell].prediction
            predictions["players", players] = replace(home, players=players)
        for hands in _HANDS_PER_LEVEL:
            values = holdem | {"hands_per_level": hands}
            predictions["hands_per_level", hands] = lab.predict(values, LESSER)
        for cards in _DECKS:
            values = simplest | {"game": "simplest", "cards": cards}
            predictions["cards", cards] = lab.predict(values, LESSER, ("nash", "random"))
        found += [Index(*at, cell.blinds, tilt, *_both(p)) for at, p in predictions.items()]
        progress(1 + tilt, 2)
    return found


def _both(prediction: Prediction) -> tuple[Estimate, Estimate]:
    return prediction.skill_index, prediction.skill_index_by_final_kind


def summary(found: Sequence[Index]) -> str:
    fields = [each for each in found if each.key == "players" and not each.tilt]
    least, most = fields[0], fields[-1]
    tilted = next(e for e in found if (e.key, e.value, e.tilt) == ("players", most.value, True))
    return (
        "On a scale from 0 for pure luck to 1 for pure skill, the same two kinds of player score "
        f"{least.skill_index:.3f} in a field of {least.value:,}, and "
        f"{most.skill_index:.3f} in one of {most.value:,}. With tilt that is "
        f"{tilted.skill_index:.3f}, or {tilted.skill_index_by_final_kind:.3f} if a tilted champion "
        "counts as random."
    )


def exhibits(found: Sequence[Index], players: int) -> Iterator[Exhibit]:
    panels = {
        "stack": ("Hold'em, by stack", "Starting stack"),
        "hands_per_level": ("Hold'em, by blind speed", "Hands before the blinds go up"),
        "players": ("Hold'em, by the size of the field", "Players"),
        "cards": ("World's Simplest Poker, by deck", "Cards"),
    }
    figure, grid = new_figure(7.6, 5.8, 2, 2, sharey=True)
    for axes, (key, (title, unit)) in zip(grid.flat, panels.items(), strict=True):
        own = [each for each in found if each.key == key]
        for setting, (label, colour, marker) in SETTINGS.items():
            if line := {e.value: e.skill_index for e in own if (e.blinds, e.tilt) == setting}:
                draw_points(axes, line, colour, marker=marker, linestyle="-", label=label)
        log_axis(axes, sorted({each.value for each in own}), unit)
        axes.axhline(0, color=GREY, linestyle="--", linewidth=1)
        axes.set_title(title, loc="left", fontsize=10)
    for axes in grid[:, 0]:
        axes.set(ylabel="Skill index", ylim=(None, 1.05))
    legend_on_top(figure, grid[0, 0])
    caption = (
        "In hold'em, rational against random; in the discrete game, the equilibrium against "
        f"random. Unless a panel varies it, there are {players:,} players and the stack is "
        f"{HOME.stack:,}. Bars are 95% intervals."
    )
    rows = [
        each._asdict()
        | columns("skill_index", each.skill_index)
        | columns("skill_index_by_final_kind", each.skill_index_by_final_kind)
        for each in found
    ]
    yield Exhibit("skill", "What moves the index", caption, figure, pd.DataFrame(rows))
