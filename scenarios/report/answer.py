"""Words the answer in Javarone's model from the run's numbers, and draws the opening figure."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.ticker import PercentFormatter

from pokerlab.abm.models.tournament.odds import head_count
from pokerlab.scenarios.contests.duels import Duel
from pokerlab.scenarios.figures.style import BLUE, GREEN, GREY, INDIGO, INK, VERMILION, new_figure
from pokerlab.scenarios.humans.edges import Comparison
from pokerlab.scenarios.measures.statistics import Estimate, proportion
from pokerlab.scenarios.report.evidence import Curve, Evidence, Sample
from pokerlab.scenarios.report.exhibit import (
    Exhibit,
    columns,
    draw_band,
    errors,
    legend_above,
    log_axis,
)
from pokerlab.scenarios.report.experiments import ANSWER_DENSITIES, HOME
from pokerlab.scenarios.report.sections import humans

IN_THE_MODEL, AMONG_HUMANS = "In Javarone's model", "Among players like real ones"

_PLAY = {"rational": "bet by how good their cards are", "random": "act at random"}


class Knockout(NamedTuple):
    """Holds how often the champion is rational, with rising blinds and a stack of 10,000.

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
    """Holds one answer to "is poker skill or luck?", as the report words it."""

    headline: str
    paragraphs: list[str]


def knockouts_in(evidence: Evidence) -> list[Knockout]:
    """Returns the rows of the opening table: first without tilt, and then with it."""
    return [
        _knockout(density, cell.tilt, point, curve)
        for cell in (HOME, HOME._replace(tilt=True))
        if (curve := evidence.curves.get(cell))
        for density in ANSWER_DENSITIES
        if (point := evidence.opening.get(cell, curve.points).get(density))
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
    """Returns the rational players' share of the titles in a game of pure luck."""
    return head_count(density, players) / players


def bars(knockouts: Sequence[Knockout], density: float, players: int) -> dict[str, Estimate]:
    """Returns the shares of the titles that the opening figure compares at one density."""
    calm, tilted = (
        each.simulated_by_starting_kind for each in knockouts if each.density == density
    )
    luck = by_luck(density, players)
    return {"no tilt": calm, "with tilt": tilted, "if it were pure luck": Estimate(*[luck] * 3)}


def headline(calm: Estimate, tilted: Estimate, luck: float) -> str:
    """Says "mostly skill" if the titles won are nearer to all of them than to luck's share."""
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
    """Returns the answer in Javarone's model.

    `duel` is between the same two kinds, and `other_win_rates` are theirs under other readings.
    """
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
        f"matches. When {luck:.0%} of the players were rational, they won "
        f"{calm.champions:,} of {calm.tournaments:,} tournaments. Pure luck would give about "
        f"{luck * calm.tournaments:,.0f}.",
        "If heavy losses can make them lose their heads, which is called “tilt”, the count "
        f"{change} {won:,}.{kept_calm}",
        limit,
    ]
    return Answer(headline(without, with_tilt, luck), paragraphs)


def exhibit(
    knockouts: Sequence[Knockout], players: int, comparisons: Sequence[Comparison]
) -> Exhibit:
    """Draws the figure that opens the report, with a panel for each answer."""
    figure, (left, right) = new_figure(8.8, 3.9, 1, 2)
    data = _draw_knockouts(left, knockouts, players) + _draw_comparisons(right, comparisons)
    figure.set_layout_engine(None)  # A phone cuts the figure in half, so its margins are fixed.
    figure.subplots_adjust(left=0.085, right=0.985, bottom=0.13, top=0.86, wspace=0.23)
    for axes, title in ((left, IN_THE_MODEL), (right, AMONG_HUMANS)):
        axes.set_title(title, loc="left", fontsize=10.5, fontweight="bold", pad=22)
        legend_above(axes)
    caption = (
        f"Each blue or orange bar is {knockouts[0].tournaments:,} tournaments. The curves count "
        "how often one player had won more than another. Thin lines, bands and the brackets in the "
        "text are 95% intervals."
    )
    return Exhibit("answer", "Skill against luck", caption, figure, pd.DataFrame(data))


def _draw_comparisons(axes: Any, comparisons: Sequence[Comparison]) -> list[dict[str, Any]]:
    data = []
    for each, colour in zip(comparisons, (INDIGO, GREEN), strict=True):
        name = f"{each.good} over {each.poor}".replace("_", " ")
        draw_band(axes, each.ahead, colour, label=name, marker="o", markersize=2)
        data += [{"players": name, "hands": n} | columns("ahead", p) for n, p in each.ahead.items()]
    published = humans.PUBLISHED_HANDS
    axes.axvline(published, color=GREY, linestyle="--", linewidth=1)
    axes.text(1.07 * published, 0.515, f"published: {published:,}", color=GREY, fontsize=8.5)
    log_axis(axes, [200, 500, 1000, 2000, 5000, 10_000, 20_000], "Hands that each has played")
    axes.set(ylabel="How often the first is ahead", yticks=[0.5, *humans.CHANCES.values(), 1])
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return data


def _draw_knockouts(axes: Any, knockouts: Sequence[Knockout], players: int) -> list[dict[str, Any]]:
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
    axes.set_xlabel("Tournaments won by the rational players")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(False, axis="y")
    axes.tick_params(axis="y", length=0)
    return [
        each._asdict()
        | columns("simulated", each.simulated)
        | columns("predicted", each.predicted)
        | columns("simulated_by_starting_kind", each.simulated_by_starting_kind)
        | columns("predicted_by_starting_kind", each.predicted_by_starting_kind)
        | {"by_luck": by_luck(each.density, players)}
        for each in knockouts
    ]
