"""The plain answer to "is poker skill or luck?". The run's numbers pick its words."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.ticker import PercentFormatter

from pokerlab.abm.models.tournament.odds import head_count
from pokerlab.scenarios.contests.duels import Duel
from pokerlab.scenarios.figures.style import BLUE, INK, VERMILION, new_figure
from pokerlab.scenarios.measures.statistics import Estimate, proportion
from pokerlab.scenarios.report.evidence import Curve, Evidence, Sample
from pokerlab.scenarios.report.exhibit import Exhibit, columns, errors, legend_on_top
from pokerlab.scenarios.report.experiments import ANSWER_DENSITIES, HOME

_PLAY = {"rational": "bet by how good their cards are", "random": "act at random"}


class Knockout(NamedTuple):
    """How often the champion is rational, with rising blinds and a stack of 10,000.

    The answer counts by starting kind. The other figures are by final kind, as Javarone counts.
    """

    density: float
    tilt: bool
    champions: int
    tournaments: int
    simulated: Estimate
    predicted: Estimate
    champions_by_starting_kind: int
    simulated_by_starting_kind: Estimate
    predicted_by_starting_kind: Estimate


class Answer(NamedTuple):
    headline: str
    paragraphs: list[str]


def knockouts_in(evidence: Evidence) -> list[Knockout]:
    return [
        _knockout(density, cell.tilt, point, curve)
        for cell in (HOME, HOME._replace(tilt=True))
        if (curve := evidence.curves.get(cell))
        for density in ANSWER_DENSITIES
        if (point := evidence.closer.get(cell, curve.points).get(density))
    ]


def _knockout(density: float, tilt: bool, point: Sample, curve: Curve) -> Knockout:
    entered = point.champions_by_starting_kind
    assert entered is not None
    (predicted,) = curve.prediction.champion_by_starting_kind([density])
    final = point.champions, point.tournaments, point.champion, curve.predicted[density]
    return Knockout(
        density, tilt, *final, entered, proportion(entered, point.tournaments), predicted
    )


def by_luck(density: float, players: int) -> float:
    """In a game of pure luck, the rational players win just their share of the titles."""
    return head_count(density, players) / players


def bars(knockouts: Sequence[Knockout], density: float, players: int) -> dict[str, Estimate]:
    """What the answer's figure compares, at one density."""
    calm, tilted = (
        each.simulated_by_starting_kind for each in knockouts if each.density == density
    )
    luck = by_luck(density, players)
    return {"no tilt": calm, "with tilt": tilted, "if it were pure luck": Estimate(*[luck] * 3)}


def headline(calm: Estimate, tilted: Estimate, luck: float) -> str:
    """It is mostly skill if the titles won are nearer to all of them than to luck's share."""
    halfway = (luck + 1) / 2
    if calm.high < luck:
        return "Not this skill: the rational players do worse than by luck."
    if calm.low <= luck:
        return (
            "Luck, as far as this run can tell." if calm.high < halfway else "Too few runs to tell."
        )
    if calm.high < halfway:
        return "Mostly luck, with some skill."
    kind = "Mostly skill" if calm.low > halfway else "Both skill and luck"
    return f"{kind}{', but less so if players lose their heads' * (tilted.high < calm.low)}."


def answer_from(
    knockouts: Sequence[Knockout],
    duel: Duel,
    players: int,
    reading: Mapping[str, str],
    other_win_rates: Sequence[float] = (),
) -> Answer:
    """`duel` is of the same two players, and `other_win_rates` are theirs under other readings."""
    density = ANSWER_DENSITIES[-1]
    calm, tilted = (each for each in knockouts if each.density == density)
    luck = by_luck(density, players)
    rational, random = (
        f"play as {reading[name]}" if (name := f"agents.{kind}.use") in reading else usual
        for kind, usual in _PLAY.items()
    )
    without, with_tilt = calm.simulated_by_starting_kind, tilted.simulated_by_starting_kind
    if with_tilt.high < without.low:
        change = "falls to"
    elif with_tilt.low > without.high:
        change = "rises to"
    else:
        change = "does not clearly change: it is"
    won, kept_calm = tilted.champions_by_starting_kind, ""
    if tilted.champions != won:
        kept_calm = f" Javarone counts only the {tilted.champions:,} of them who never tilted."
    limit = "This describes these simulated players, and not people."
    if rates := other_win_rates:
        limit += (
            " With other rules for betting, a rational player wins anywhere from "
            f"{min(rates):.0%} to {max(rates):.0%} of its matches."
        )
    paragraphs = [
        f"We simulated knockout tournaments of a simplified poker, in which {players:,} players "
        f"meet two at a time. Some are “rational”, and {rational}. The others {random}.",
        f"One against one, a rational player won {duel.win_rate.value:.0%} of {duel.matches:,} "
        f"matches. When {luck:.0%} of the players were rational, one of them won "
        f"{calm.champions:,} of {calm.tournaments:,} tournaments. Pure luck would give about "
        f"{luck * calm.tournaments:,.0f}. If heavy losses can make them lose their heads, which "
        f"is called “tilt”, the count {change} {won:,}.{kept_calm}",
        limit,
    ]
    return Answer(headline(without, with_tilt, luck), paragraphs)


def exhibit(knockouts: Sequence[Knockout], players: int) -> Exhibit:
    figure, axes = new_figure(4.5, 3.9)
    groups = [bars(knockouts, density, players) for density in ANSWER_DENSITIES[::-1]]
    rows = np.arange(len(groups))
    for name, colour, shift in zip(
        groups[0], (BLUE, VERMILION, "#B4BCC6"), (-0.27, 0, 0.27), strict=True
    ):
        shares = [group[name] for group in groups]
        value, reach = errors(shares)
        whiskers = {"xerr": reach, "error_kw": {"lw": 0.9, "ecolor": INK}} if reach.any() else {}
        axes.barh(rows + shift, value, 0.25, color=colour, label=name, **whiskers)
        for row, share in zip(rows + shift, shares, strict=True):
            axes.text(share.high + 0.015, row, f"{share.value:.1%}", va="center", fontsize=9)
    names = [f"{by_luck(d, players):.0%} are\nrational" for d in ANSWER_DENSITIES[::-1]]
    axes.set_yticks(rows, names, fontsize=10)
    axes.set(xlim=(0, 1.17), xticks=np.linspace(0, 1, 5), ylim=(len(rows) - 0.5, -0.5))
    axes.set_xlabel("Won by a player who entered as rational")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(False, axis="y")
    axes.tick_params(axis="y", length=0)
    legend_on_top(figure, axes)
    data = [
        each._asdict()
        | columns("simulated", each.simulated)
        | columns("predicted", each.predicted)
        | columns("simulated_by_starting_kind", each.simulated_by_starting_kind)
        | columns("predicted_by_starting_kind", each.predicted_by_starting_kind)
        | {"by_luck": by_luck(each.density, players)}
        for each in knockouts
    ]
    caption = (
        f"Each coloured bar is {knockouts[0].tournaments:,} tournaments, and its thin line the 95% "
        "interval."
    )
    return Exhibit("answer", "Who wins the tournament", caption, figure, pd.DataFrame(data))
