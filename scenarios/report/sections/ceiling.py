"""Measures the most skill that the game allows, and how much of it the paper's player shows."""

from typing import Any, NamedTuple

from pokerlab.scenarios.learning.coaching.replies import holdem_reply
from pokerlab.scenarios.measures.statistics import Estimate
from pokerlab.scenarios.parallel.progress import Progress
from pokerlab.scenarios.report.evidence import Evidence
from pokerlab.scenarios.report.experiments import HOME, LESSER, Lab
from pokerlab.scenarios.report.outcomes import duel_from, stored_duel
from pokerlab.scenarios.report.plan import PAIR, lineup_of
from pokerlab.scenarios.report.sections.agents import entrant
from pokerlab.scenarios.skill_or_luck.prediction import Prediction

_SHOWN = (PAIR[0], "equity", "nash")


class AgainstRandom(NamedTuple):
    """Holds the results of one player against `random`, without tilt."""

    kind: str
    matches: int
    win_rate: Estimate
    skill_index: Estimate
    share: Estimate | None  # of the best reply's lead over an even chance, if it clearly has one


class Ceiling(NamedTuple):
    players: list[AgainstRandom]  # The paper's player is the first, and the best reply the last.
    is_lower_bound: bool
    note: str  # on how the best reply was found

    @property
    def least_relative_skill(self) -> Estimate:
        """Returns a bound on Borm and van der Genugten's relative skill. `random` is the beginner.

        It is the best player's lead over the beginner, as a share of the lead of one who knows
        the cards to come. That one wins at most every match, which gives a bound.
        """
        return Estimate(*(max(2 * rate - 1, 0.0) for rate in self.players[-1].win_rate))


def play(lab: Lab, evidence: Evidence, progress: Progress) -> Ceiling:
    values = lab.plan.reading | HOME._asdict()
    matches, pilot = lab.sized(values, LESSER)

    def solve() -> dict[str, Any]:
        lineup, seed = lineup_of(values, PAIR[1:]), lab.seed_for("best reply")
        found = holdem_reply(lineup, seed, matches, lab.workers, progress)
        words = {"is_lower_bound": found.is_lower_bound, "note": found.note}
        return {"duel": stored_duel(found.duel), **words}

    reply = lab.kept(["best reply", matches], values, pilot, solve)
    duel = duel_from(reply["duel"])
    best = duel.win_rate
    others = [
        AgainstRandom(kind, played, rate, index, _share(rate, best))
        for kind, _, played, rate, index, *_ in (entrant(lab, evidence, name) for name in _SHOWN)
    ]
    index = Prediction(duel, lab.plan.players, best).skill_index
    progress(1, 1)
    top = AgainstRandom("the best reply", matches, best, index, None)
    return Ceiling([*others, top], reply["is_lower_bound"], reply["note"])


def summary(found: Ceiling) -> str:
    paper, best = found.players[0], found.players[-1]
    return (
        f"The best way that we can find to play against random wins {best.win_rate:.1%} of its "
        f"matches, and the paper's rational player {paper.win_rate:.1%}."
    )


def _share(rate: Estimate, best: Estimate) -> Estimate | None:
    """Returns a lead as a share of the best lead, with the worst ends of both intervals."""
    if best.low <= 0.5:
        return None
    ends = [(own - 0.5) / (top - 0.5) for own in rate.interval for top in best.interval]
    return Estimate((rate.value - 0.5) / (best.value - 0.5), min(ends), max(ends))
