"""The two plain answers to "is poker skill or luck?". The run's numbers pick their words."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.ticker import PercentFormatter

from pokerlab.abm.models.tournament.odds import head_count
from pokerlab.scenarios.contests.duels import Duel
from pokerlab.scenarios.figures.style import BLUE, GREEN, GREY, INK, VERMILION, new_figure
from pokerlab.scenarios.hands.words import roughly
from pokerlab.scenarios.humans.edges import Race
from pokerlab.scenarios.measures.statistics import Estimate, proportion
from pokerlab.scenarios.report.evidence import Curve, Evidence, Sample
from pokerlab.scenarios.report.exhibit import Exhibit, columns, draw_band, errors, log_axis
from pokerlab.scenarios.report.experiments import ANSWER_DENSITIES, HOME
from pokerlab.scenarios.report.sections import humans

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


def answer_among_humans(found: humans.HumanFindings) -> Answer:
    """Skill is said to show once the better player is ahead three times in four."""
    race = found.races[0]
    soon, surely = map(race.hands_until, humans.CHANCES.values())
    ahead = (
        f"A tight player won {race.gap:z.1f} big blinds more in 100 hands than a very loose one."
    )
    if race.gap.low > 0:
        title = f"Luck in the short run, and skill after about {roughly(soon.value)} hands."
        ahead += (
            f" It is ahead three times in four after {humans.hands_text(soon)} hands, and 19 times "
            f"in 20 after {humans.hands_text(surely)}. A study of real results found about "
            f"{humans.PUBLISHED_HANDS:,} hands for skill to outweigh luck."
        )
    elif race.gap.high < 0:
        title = "Not this skill: tight players do worse than very loose ones."
    else:
        title = "Luck, as far as this run can tell."
    winners = [f"the {name.replace('_', ' ')}" for name in found.winners]
    who = f"only {' and '.join(winners)} clearly win" if winners else "no group clearly wins"
    paragraphs = [
        f"We simulated {found.hands:,} hands of full hold'em for cash, among players whose styles "
        "and tilt are fitted to a day of real online play. Tight players enter few hands, and "
        "loose ones many. Brackets hold 95% intervals.",
        ahead,
        " ".join([f"After the house's share, {who}.", *humans.tilt_sentences(found)]),
        humans.tournament_sentence(found),
        "These players do not adapt, and differ only in style.",
    ]
    return Answer(title, paragraphs)


def exhibit(knockouts: Sequence[Knockout], players: int, races: Sequence[Race]) -> Exhibit:
    figure, (left, right) = new_figure(8.8, 3.7, 1, 2)
    data = _draw_knockouts(left, knockouts, players) + _draw_races(right, races)
    for axes in (left, right):
        axes.legend(
            loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False, fontsize=8.5,
            columnspacing=1, handlelength=1.2,
        )  # fmt: skip
    caption = (
        f"Left: Javarone's model, with {knockouts[0].tournaments:,} tournaments in each coloured "
        "bar. Right: players like real ones. Thin lines and bands are 95% intervals."
    )
    return Exhibit("answer", "Skill against luck", caption, figure, pd.DataFrame(data))


def _draw_races(axes: Any, races: Sequence[Race]) -> list[dict[str, Any]]:
    data = []
    for race, colour in zip(races, (BLUE, GREEN), strict=True):
        curve = {
            hands: race.chance_ahead(hands) for hands in np.geomspace(100, 100_000, 61).round()
        }
        name = f"{race.good} against {race.poor}".replace("_", " ")
        draw_band(axes, curve, colour, label=name)
        data += [{"race": name, "hands": n} | columns("ahead", p) for n, p in curve.items()]
    axes.axvline(humans.PUBLISHED_HANDS, color=GREY, linestyle="--", linewidth=1)
    axes.text(1.1 * humans.PUBLISHED_HANDS, 0.51, "published: 1,500", color=GREY, fontsize=8.5)
    log_axis(axes, [100, 1000, 10_000, 100_000], "Hands that each has played")
    axes.set(ylabel="Chance of being ahead", yticks=[0.5, *humans.CHANCES.values(), 1])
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
    axes.set_xlabel("Won by a player who entered as rational")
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
