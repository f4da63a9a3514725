"""Measures skill and luck among players like real ones: those of the built-in scenario `online`."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pokerlab.abm.models.multi_table.runs import MultiTableRuns
from pokerlab.abm.values.distributions import distribution_of
from pokerlab.scenarios.experiment.scenario import Scenario
from pokerlab.scenarios.figures.style import BLUE, GREY, INK, VERMILION, new_figure
from pokerlab.scenarios.hands.words import roughly
from pokerlab.scenarios.humans.edges import (
    BEST,
    WORST,
    Comparison,
    Group,
    strength_that_costs,
    tilt_costs,
    win_rates,
)
from pokerlab.scenarios.measures.skill_index import sampled_index
from pokerlab.scenarios.measures.statistics import Estimate
from pokerlab.scenarios.parallel.progress import Progress
from pokerlab.scenarios.report.evidence import Evidence
from pokerlab.scenarios.report.exhibit import (
    Exhibit,
    columns,
    draw_points,
    errors,
    legend_above,
    record_of,
)
from pokerlab.scenarios.report.experiments import HOME, LESSER, Lab
from pokerlab.scenarios.skill_or_luck.knockouts import play_densities
from pokerlab.scenarios.skill_or_luck.prediction import Prediction

GOOD, POOR = "tight", "very_loose"  # as in the real hands, where tight players win
CHANCES = {"three times in four": 0.75, "19 times in 20": 0.95}
PUBLISHED_HANDS = 1500  # by Potter van Loon, van den Assem and van Dolder (2015)
ENTRANTS, SEATS = 180, 9  # of the tournament at tables

_STRONGER_TILTS = (0.25, 0.5, 0.8)  # With the last, a tight player enters nearly every hand.
_HANDS_A_STEP, _MOST_STEPS = 200, 100


class TournamentIndex(NamedTuple):
    """Holds the skill index of the mean `GOOD` player over the mean `POOR` one."""

    seats: int
    players: int
    skill_index: Estimate


class HumanFindings(NamedTuple):
    """Holds what the cash games and the tournaments of the field `online` showed."""

    settings: dict[str, Any]  # of the cash game
    games: int
    groups: dict[str, Group]
    comparisons: list[Comparison]  # `GOOD` against `POOR`, and the best tenth against the worst
    tilt_costs: dict[float, Estimate]  # by `tilt_vpip`, with the measured one first
    indexes: list[TournamentIndex]  # at tables, and then in knockouts

    @property
    def hands_each(self) -> int:
        """Returns the hands that each player played."""
        return int(self.settings["steps"] * _HANDS_A_STEP)

    @property
    def hands(self) -> int:
        """Returns the hands that were dealt at all the tables of all the games."""
        tables = math.ceil(self.settings["players"] / self.settings["seats"])
        return int(self.games * tables * self.hands_each)

    @property
    def measured_tilt(self) -> float:
        """Returns the `tilt_vpip` that was fitted to the real hands."""
        return next(iter(self.tilt_costs))

    @property
    def erasing_tilt(self) -> Estimate:
        """Returns the `tilt_vpip` that costs a `GOOD` player its lead over the field."""
        return strength_that_costs(self.groups[GOOD].lead, self.tilt_costs)

    def as_json(self) -> dict[str, Any]:
        """Returns these findings for claims.json. What the run did not reach is null."""
        return {
            "games": self.games,
            "hands": self.hands,
            "groups": list(map(record_of, self.groups.values())),
            "comparisons": [
                record_of(each)
                | {"ahead": {hands: record_of(chance) for hands, chance in each.ahead.items()}}
                | {"hands_until": {p: record_of(each.hands_until(p)) for p in CHANCES.values()}}
                for each in self.comparisons
            ],
            "tilt_costs": {strength: record_of(cost) for strength, cost in self.tilt_costs.items()},
            "erasing_tilt": record_of(self.erasing_tilt),
            "skill_index": list(map(record_of, self.indexes)),
        }


def play(lab: Lab, evidence: Evidence, progress: Progress) -> HumanFindings:
    """Plays the cash games and the tournaments, at sizes that follow the plan's `matches`.

    The plan's reading is of Javarone's game, and changes nothing here.
    """
    size, (online,) = lab.plan.matches, Scenario.load("online").points
    steps = min(max(size // 3000, 1), _MOST_STEPS)
    settings: dict[str, Any] = online.settings | {"steps": steps, "hands_per_step": _HANDS_A_STEP}
    seeds = [lab.seed_for("online", game) for game in range(min(max(size // 25_000, 3), 200))]
    strengths = [settings["agents"][GOOD]["tilt_vpip"], *_STRONGER_TILTS]
    agents, match = mean_pair()
    pilot, pairs = lab.pilot(match, agents), [(GOOD, POOR), (BEST, WORST)]

    groups, comparisons = lab.kept(
        ["win rates", size], settings, pilot, lambda: win_rates(settings, pairs, seeds, lab.workers)
    )
    progress(4, 10)
    shorter = settings | {"steps": max(steps // 5, 1)}
    costs = lab.kept(
        ["tilt costs", size],
        shorter,
        pilot,
        lambda: tilt_costs(shorter, GOOD, strengths, seeds, lab.workers),
    )
    progress(8, 10)
    indexes = [TournamentIndex(SEATS, ENTRANTS, index_at_tables(lab, match["tilt"]))]
    knockout = lab.predict(match, LESSER, agents)
    for players in dict.fromkeys((ENTRANTS, lab.plan.players)):
        index = Prediction(knockout.duel, players, knockout.goes_on).skill_index
        indexes.append(TournamentIndex(2, players, index))
    progress(10, 10)
    return HumanFindings(
        settings,
        len(seeds),
        {each[0]: Group(*map(_from_json, each)) for each in groups},
        [Comparison(*map(_from_json, each)) for each in comparisons],
        dict(zip(strengths, map(_from_json, costs), strict=True)),
        indexes,
    )


def index_at_tables(lab: Lab, tilt: object) -> Estimate:
    """Measures the skill index of `mean_pair` in a tournament at tables, under this tilt rule."""
    agents, match = mean_pair()
    tournaments = min(max(lab.plan.matches // 300, 10), 10_000)
    values = {"players": ENTRANTS, "seats": SEATS, "tilt": tilt}

    def play() -> Estimate:
        runs = MultiTableRuns(values | {"population": dict.fromkeys(agents, 0.5)})
        _, _, won = play_densities(runs, tournaments, lab.seed_for("tables"), lab.workers, None)
        return sampled_index(won, ENTRANTS)

    name = ["tables", *agents, tournaments]
    return Estimate(*lab.kept(name, values, lab.pilot(match, agents), play))


def mean_pair() -> tuple[list[str], dict[str, Any]]:
    """Returns the agents with the mean parameters of `GOOD` and `POOR`, and their match's keys."""
    online = Scenario.load("online").values

    def mean(name: str, value: Any) -> str:
        if not (trait := distribution_of(name, value)):
            return f"{name}={value}"
        return f"{name}={trait.numbers[0] / sum(trait.numbers):.3f}"  # Each is a beta distribution.

    agents = [
        "human:" + ",".join(mean(k, v) for k, v in online["agents"][kind].items() if k != "use")
        for kind in (GOOD, POOR)
    ]
    return agents, HOME._asdict() | {"streets": 4, "tilt": online["tilt"], "tilt_lasts": "match"}


def _from_json(stored: Any) -> Any:
    if isinstance(stored, dict):
        return {int(hands): Estimate(*each) for hands, each in stored.items()}
    return Estimate(*stored) if isinstance(stored, list) else stored


def summary(found: HumanFindings) -> str:
    good, poor = (found.groups[name].after_rake for name in (GOOD, POOR))
    return (
        f"After the rake a tight player makes {good:+z.1f} big blinds in 100 hands, and a very "
        f"loose one {poor:+z.1f}."
    )


def hands_text(comparison: Comparison, chance: float) -> str:
    """Writes the hands after which the good player is ahead with this chance, to two figures."""
    hands, longest = comparison.hands_until(chance), max(comparison.ahead)
    if math.isinf(hands.value):
        return f"more than {roughly(min(hands.low, longest))}"
    most = f"over {longest:,}" if math.isinf(hands.high) else roughly(hands.high)
    return f"{roughly(hands.value)} [{roughly(hands.low)}, {most}]"


def exhibits(found: HumanFindings, players: int) -> Iterator[Exhibit]:
    figure, (rates, costs) = new_figure(7.6, 3.3, 1, 2)
    groups = list(found.groups.values())
    rows = np.arange(len(groups))
    for name, colour, marker in (("before_rake", BLUE, "o"), ("after_rake", VERMILION, "D")):
        value, reach = errors([getattr(group, name) for group in groups])
        label = name.replace("_", " the ")
        rates.errorbar(value, rows, xerr=reach, fmt=marker, ms=4, lw=1, c=colour, label=label)
    rates.set_yticks(rows, [group.name.replace("_", " ") for group in groups])
    rates.axvline(0, color=GREY, linewidth=1)
    rates.set(xlabel="Big blinds won in 100 hands", ylim=(len(groups) - 0.5, -0.5))

    lead = found.groups[GOOD].lead
    curve = {100 * strength: cost for strength, cost in found.tilt_costs.items()}
    draw_points(costs, curve, INK, linestyle="-", label="what tilt costs it")
    costs.axhspan(lead.low, lead.high, color=BLUE, alpha=0.25, lw=0, label="a tight player's lead")
    costs.set(xlabel="Points of VPIP that tilt adds", ylabel="Big blinds in 100 hands")
    for axes in (rates, costs):
        legend_above(axes)
    data = [
        group._asdict()
        | columns("before_rake", group.before_rake)
        | columns("after_rake", group.after_rake)
        | columns("lead", group.lead)
        for group in groups
    ]
    data += [
        {"name": GOOD, "tilt_vpip": strength} | columns("tilt_cost", cost)
        for strength, cost in found.tilt_costs.items()
    ]
    caption = "The first point on the right is the measured tilt. Bars and bands are 95% intervals."
    yield Exhibit("humans", "Who wins, and what tilt costs", caption, figure, pd.DataFrame(data))
