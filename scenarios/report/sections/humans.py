"""Skill and luck among players like real ones: the field of the built-in scenario `online`."""

import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import pandas as pd

from pokerlab.abm.models.multi_table.runs import MultiTableRuns
from pokerlab.abm.values.distributions import distribution_of
from pokerlab.scenarios.experiment.scenario import Scenario
from pokerlab.scenarios.figures.style import BLUE, GREY, INK, VERMILION, new_figure
from pokerlab.scenarios.hands.words import roughly
from pokerlab.scenarios.humans.edges import (
    BEST,
    WORST,
    Group,
    Race,
    strength_that_costs,
    tilt_costs,
    win_rates,
)
from pokerlab.scenarios.measures.skill_index import sampled_index
from pokerlab.scenarios.measures.statistics import Estimate
from pokerlab.scenarios.parallel.progress import Progress
from pokerlab.scenarios.report.evidence import Evidence
from pokerlab.scenarios.report.exhibit import Exhibit, columns, draw_points
from pokerlab.scenarios.report.experiments import HOME, LESSER, Lab
from pokerlab.scenarios.skill_or_luck.knockouts import play_densities
from pokerlab.scenarios.skill_or_luck.prediction import Prediction

GOOD, POOR = "tight", "very_loose"  # as in the real hands, where tight players win
CHANCES = {"three times in four": 0.75, "19 times in 20": 0.95}
PUBLISHED_HANDS = 1500  # by Potter van Loon, van den Assem and van Dolder (2015)

_STRONGER_TILTS = (0.25, 0.5, 0.8)  # With the last, a tight player enters nearly every hand.
_ENTRANTS = 180  # of the tournament at tables
_HANDS_A_STEP = 200


class TournamentIndex(NamedTuple):
    """The skill index of a typical `GOOD` player over a typical `POOR` one."""

    seats: int
    players: int
    skill_index: Estimate


class HumanFindings(NamedTuple):
    settings: dict[str, Any]  # of the cash game
    games: int
    groups: dict[str, Group]
    races: list[Race]  # `GOOD` against `POOR`, and the best tenth against the worst
    tilt_costs: dict[float, Estimate]  # by `tilt_vpip`, with the measured one first
    indexes: list[TournamentIndex]

    @property
    def hands(self) -> int:
        """Those of all the games' tables."""
        tables = self.games * self.settings["players"] // self.settings["seats"]
        return int(tables * self.settings["steps"] * _HANDS_A_STEP)

    @property
    def erasing_tilt(self) -> Estimate:
        """The `tilt_vpip` that costs a `GOOD` player its lead over the field."""
        return strength_that_costs(self.groups[GOOD].lead, self.tilt_costs)

    @property
    def winners(self) -> list[str]:
        """The groups that clearly win after the rake."""
        return [name for name, group in self.groups.items() if group.after_rake.low > 0]


def play(lab: Lab, evidence: Evidence, progress: Progress) -> HumanFindings:
    """The plan's size of a duel sets every size here. Its reading is of the paper's game alone."""
    size, (online,) = lab.plan.matches, Scenario.load("online").points
    steps = min(max(size // 3000, 1), 10)
    settings: dict[str, Any] = online.settings | {"steps": steps, "hands_per_step": _HANDS_A_STEP}
    seeds = [lab.seed_for("online", game) for game in range(min(max(size // 7500, 3), 200))]
    strengths = [settings["agents"][GOOD]["tilt_vpip"], *_STRONGER_TILTS]
    agents, match = typical_pair()
    pilot, tournaments = lab.pilot(match, agents), min(max(size // 300, 10), 10_000)

    def kept(name: str, stage: int, play: Callable[[], Any]) -> Any:
        found = lab.kept([name, size], settings, pilot, play)
        progress(stage, 4)
        return found

    def at_tables() -> Estimate:
        field = {"players": _ENTRANTS, "population": dict.fromkeys(agents, 0.5)}
        runs = MultiTableRuns(field | {"tilt": match["tilt"]})
        _, _, won = play_densities(runs, tournaments, lab.seed_for("tables"), lab.workers, None)
        return sampled_index(won, _ENTRANTS)

    pairs, fewer = [(GOOD, POOR), (BEST, WORST)], seeds[: max(len(seeds) // 4, 3)]
    groups, races = kept("win rates", 1, lambda: win_rates(settings, pairs, seeds, lab.workers))
    costs = kept("tilt costs", 2, lambda: tilt_costs(settings, GOOD, strengths, fewer, lab.workers))
    indexes = [TournamentIndex(9, _ENTRANTS, Estimate(*kept("tables", 3, at_tables)))]
    knockout = lab.predict(match, LESSER, agents)
    for players in dict.fromkeys((_ENTRANTS, lab.plan.players)):
        index = Prediction(knockout.duel, players, knockout.goes_on).skill_index
        indexes.append(TournamentIndex(2, players, index))
    progress(4, 4)
    return HumanFindings(
        settings,
        len(seeds),
        {each[0]: Group(*_with_estimates(each)) for each in groups},
        [Race(*_with_estimates(each)) for each in races],
        dict(zip(strengths, _with_estimates(costs), strict=True)),
        indexes,
    )


def typical_pair() -> tuple[list[str], dict[str, Any]]:
    """Gives the players with the mean parameters of `GOOD` and of `POOR`, and their match."""
    online = Scenario.load("online").values

    def mean(name: str, value: Any) -> str:
        if not (trait := distribution_of(name, value)):
            return f"{name}={value}"
        return f"{name}={trait.numbers[0] / sum(trait.numbers):.3f}"  # Each is a beta distribution.

    agents = [
        "human:"
        + ",".join(mean(*each) for each in online["agents"][kind].items() if "use" not in each)
        for kind in (GOOD, POOR)
    ]
    return agents, HOME._asdict() | {"streets": 4, "tilt": online["tilt"], "tilt_lasts": "match"}


def _with_estimates(stored: list[Any]) -> list[Any]:
    return [Estimate(*each) if isinstance(each, list) else each for each in stored]


def summary(found: HumanFindings) -> str:
    good, poor = (found.groups[name].after_rake for name in (GOOD, POOR))
    return (
        f"After the rake a tight player makes {good:+.1f} big blinds in 100 hands, and a very "
        f"loose one {poor:+.1f}."
    )


def hands_text(hands: Estimate) -> str:
    return "{} [{}, {}]".format(*map(roughly, hands))


def tilt_sentences(found: HumanFindings) -> list[str]:
    """Says what the measured tilt costs, and how strong it would have to be to erase the edge."""
    (measured, cost), *_ = found.tilt_costs.items()
    lead, erasing = found.groups[GOOD].lead, found.erasing_tilt
    first = f"Tilt of the measured size costs a tight player {cost:z.2f} big blinds in 100 hands."
    if lead.low <= 0:
        return [first, "This run shows no lead over the field for it to erase."]
    erase = f"To erase its lead of {lead:.1f} over the field"
    if math.isinf(erasing.value):
        return [first, f"{erase}, even entering nearly every hand while tilted is not enough."]
    times = "{} [{}, {}]".format(*(roughly(each / measured) for each in erasing))
    return [first, f"{erase}, tilt would have to be {times} times as strong."]


def tournament_sentence(found: HumanFindings) -> str:
    tables, knockout = (each.skill_index for each in found.indexes[:2])
    return (
        f"In a tournament of {_ENTRANTS}, the tight player's skill index (0 is pure luck, and 1 "
        f"pure skill) is {tables:z.2f} at tables of nine, and {knockout:z.2f} in a knockout"
        f"{', where the loose one is better' * (knockout.high < 0)}."
    )


def exhibits(found: HumanFindings, players: int) -> Iterator[Exhibit]:
    figure, (rates, costs) = new_figure(7.6, 3.2, 1, 2, width_ratios=(3, 2))
    groups = list(found.groups.values())
    for name, colour, marker in (("before_rake", BLUE, "o"), ("after_rake", VERMILION, "D")):
        points = {place: getattr(group, name) for place, group in enumerate(groups)}
        draw_points(rates, points, colour, marker=marker, label=name.replace("_", " the "))
    names = [group.name.replace("_", "\n").replace(" ", "\n") for group in groups]
    rates.set_xticks(range(len(groups)), names, fontsize=8)
    rates.axhline(0, color=GREY, linewidth=1)
    rates.set_ylabel("Big blinds won per 100")
    rates.legend(frameon=False, fontsize=9, loc="lower left")

    lead = found.groups[GOOD].lead
    curve = {100 * strength: cost for strength, cost in found.tilt_costs.items()}
    draw_points(costs, curve, INK, linestyle="-", label="what tilt costs")
    costs.axhspan(lead.low, lead.high, color=BLUE, alpha=0.25, lw=0, label="a tight player's lead")
    costs.set(xlabel="Points of VPIP that tilt adds", ylabel="Big blinds per 100")
    costs.legend(frameon=False, fontsize=9, loc="upper left")
    rows = [
        group._asdict()
        | columns("before_rake", group.before_rake)
        | columns("after_rake", group.after_rake)
        | columns("lead", group.lead)
        for group in groups
    ]
    rows += [
        {"name": GOOD, "tilt_vpip": strength} | columns("tilt_cost", cost)
        for strength, cost in found.tilt_costs.items()
    ]
    caption = "The first point on the right is the measured tilt. Bars and bands are 95% intervals."
    yield Exhibit("humans", "Who wins, and what tilt costs", caption, figure, pd.DataFrame(rows))
