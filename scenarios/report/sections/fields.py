"""Shows how far the answer depends on who plays, with several pairs in the same knockout."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pokerlab.scenarios.measures.statistics import Estimate
from pokerlab.scenarios.parallel.progress import Progress
from pokerlab.scenarios.report.evidence import Evidence
from pokerlab.scenarios.report.experiments import HOME, LESSER, Lab
from pokerlab.scenarios.report.plan import PAIR, lineup_of
from pokerlab.scenarios.report.sections import agents, humans, streets


class TwoKinds(NamedTuple):
    """Holds the first kind's figures against the second. At tables there is no win rate."""

    players: str
    win_rate: Estimate | None
    win_rate_with_tilt: Estimate | None
    skill_index: Estimate
    index_with_tilt: Estimate


def play(lab: Lab, evidence: Evidence, progress: Progress) -> list[TwoKinds]:
    """Measures each pair. A duel that another section also needs is played only once."""

    def measured(
        players: str, pair: Sequence[str], values: dict[str, Any], share: float, tilt: object = True
    ) -> TwoKinds:
        (calm, index, _), (tilted, with_tilt, _) = (
            lab.measure(values | {"tilt": each}, share, pair) for each in (False, tilt)
        )
        return TwoKinds(players, calm.win_rate, tilted.win_rate, index, with_tilt)

    calm, tilted = (evidence.curves[HOME._replace(tilt=each)].prediction for each in (False, True))
    figures = calm.duel.win_rate, tilted.duel.win_rate, calm.skill_index, tilted.skill_index
    found = [TwoKinds("rational against random, as in the paper", *figures)]
    blind = "always_call, which never looks at its cards, against random"
    found.append(measured(blind, ("always_call", PAIR[1]), agents.values_of(lab), LESSER))
    if "free_fold" in lineup_of(lab.plan.reading).kinds[1].parameters:
        values = {"streets": 1} | lab.plan.reading | HOME._asdict()
        values["agents.random.free_fold"] = False
        careful = "rational against a random that never folds for nothing"
        found.append(measured(careful, PAIR, values, streets.SHARE))
    pair, match = humans.mean_pair()
    found.append(
        measured("a tight human against a very loose one", pair, match, LESSER, match["tilt"])
    )
    at_tables = f"the same two, in a tournament of {humans.ENTRANTS} at tables of {humans.SEATS}"
    indexes = (humans.index_at_tables(lab, tilt) for tilt in (False, match["tilt"]))
    found.append(TwoKinds(at_tables, None, None, *indexes))
    progress(1, 1)
    return found


def summary(found: Sequence[TwoKinds]) -> str:
    indexes = [pair.skill_index.value for pair in found if pair.win_rate]
    return (
        f"In the same knockout, the skill index is anywhere from {min(indexes):z.2f} to "
        f"{max(indexes):z.2f}, depending on who plays."
    )
