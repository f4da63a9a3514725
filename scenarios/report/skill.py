"""The skill index beyond the paper: by stack, blind speed, field size, game and player."""

from dataclasses import replace
from typing import NamedTuple

from pokerlab.abm.engine import is_built_in
from pokerlab.abm.holdem.game import Holdem
from pokerlab.abm.kinds import catalogue
from pokerlab.scenarios.measures.statistics import Estimate
from pokerlab.scenarios.play.prediction import Prediction
from pokerlab.scenarios.play.progress import Progress
from pokerlab.scenarios.report.evidence import Evidence
from pokerlab.scenarios.report.experiments import HOME, Lab
from pokerlab.scenarios.report.plan import PAIR

_HANDS_PER_LEVEL = (1, 2, 5, 10, 20, 50, 100)
_FIELDS = (2, 8, 64, 512, 4096)
_DECKS = (3, 5, 10, 20, 50)
_KEYS_OF_ANY_GAME = ("hands_per_level", "tilt_threshold", "tilt_lasts")

# The sizes of the duels, beside a main one.
SHARE, INTERPRETED_SHARE = 1 / 5, 1 / 500


class Index(NamedTuple):
    key: str  # what is varied: stack, hands_per_level, players or cards
    value: int
    blinds: str
    tilt: bool
    skill_index: Estimate


class Entrant(NamedTuple):
    """One agent against `random`."""

    kind: str
    description: str
    matches: int
    win_rate: Estimate
    skill_index: Estimate
    index_with_tilt: Estimate


def indexes(lab: Lab, evidence: Evidence, progress: Progress) -> list[Index]:
    found = [
        Index("stack", cell.stack, cell.blinds, cell.tilt, curve.prediction.skill_index)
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
            predictions["hands_per_level", hands] = lab.predict(values, SHARE)
        for cards in _DECKS:
            values = simplest | {"game": "simplest", "cards": cards}
            predictions["cards", cards] = lab.predict(values, SHARE, ("nash", "random"))
        found += [Index(*at, cell.blinds, tilt, p.skill_index) for at, p in predictions.items()]
        progress(1 + tilt, 2)
    return found


def standings(lab: Lab, evidence: Evidence, progress: Progress) -> list[Entrant]:
    """Of every built-in hold'em agent, the best first."""
    # Who can tilt is each agent in turn, whoever the reading names.
    values = {k: v for k, v in lab.plan.reading.items() if k != "tilt_kinds"} | HOME._asdict()
    named, found = catalogue.agents_for(Holdem).items(), []
    agents = {name: agent for name, agent in named if is_built_in(agent) and name != PAIR[1]}
    for name, agent in agents.items():
        share = INTERPRETED_SHARE if catalogue.is_player_class(agent) else SHARE
        calm, tilted = (
            evidence.curves[HOME._replace(tilt=tilt)].prediction
            if name == PAIR[0]
            else lab.predict(values | {"tilt": tilt}, share, (name, PAIR[1]))
            for tilt in (False, True)
        )
        description = (agent.__doc__ or "").strip().partition("\n")[0]
        rates = calm.duel.win_rate, calm.skill_index, tilted.skill_index
        found.append(Entrant(name, description, calm.duel.matches, *rates))
        progress(len(found), len(agents))
    return sorted(found, key=lambda standing: -standing.win_rate.value)
