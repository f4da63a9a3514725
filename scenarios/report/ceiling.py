"""The most skill that the game allows, and how much of that the paper's player shows."""

from typing import NamedTuple

from pokerlab.scenarios.measures.statistics import Estimate
from pokerlab.scenarios.play.coaching.replies import holdem_reply
from pokerlab.scenarios.play.prediction import Prediction
from pokerlab.scenarios.play.progress import Progress
from pokerlab.scenarios.report.experiments import HOME, Lab
from pokerlab.scenarios.report.plan import PAIR, lineup_of
from pokerlab.scenarios.report.skill import SHARE, Entrant

_SHOWN = (PAIR[0], "equity", "nash")


class Rung(NamedTuple):
    """One player against `random`, without tilt."""

    kind: str
    matches: int
    win_rate: Estimate
    skill_index: Estimate
    share: Estimate | None  # of the best reply's lead over an even chance, if it clearly has one


class Ceiling(NamedTuple):
    rungs: list[Rung]  # The paper's player is the first, and the best reply the last.
    is_lower_bound: bool
    note: str  # on how the best reply was found

    @property
    def least_relative_skill(self) -> Estimate:
        """Borm and van der Genugten's, with `random` as the beginner and a match as the prize.

        It is the best player's lead over the beginner, as a share of the lead of one who knows
        the cards to come. That one wins at most every match, which gives a bound.
        """
        return Estimate(*(max(2 * rate - 1, 0.0) for rate in self.rungs[-1].win_rate))


def ceiling(lab: Lab, standings: list[Entrant], progress: Progress) -> Ceiling:
    values = lab.plan.reading | HOME._asdict()
    matches, seed = lab.affordable(values, SHARE), lab.seed_for("best reply")
    reply = holdem_reply(lineup_of(values, PAIR[1:]), seed, matches, lab.workers, progress)
    best = reply.win_rate
    by_kind = {each.kind: each for each in standings}
    rungs = [
        Rung(kind, each.matches, each.win_rate, each.skill_index, _share(each.win_rate, best))
        for kind, each in zip(_SHOWN, map(by_kind.__getitem__, _SHOWN), strict=True)
    ]
    index = Prediction(reply.duel, lab.plan.players, best).skill_index
    progress(1, 1)
    top = Rung("the best reply", matches, best, index, None)
    return Ceiling([*rungs, top], reply.is_lower_bound, reply.note)


def _share(rate: Estimate, best: Estimate) -> Estimate | None:
    """Its interval takes the worst ends of both."""
    if best.low <= 0.5:
        return None
    ends = [(own - 0.5) / (top - 0.5) for own in rate.interval for top in best.interval]
    return Estimate((rate.value - 0.5) / (best.value - 0.5), min(ends), max(ends))
