"""What the exact bracket predicts from measured match odds, and so the skill index.

The bracket is exact but the odds are simulated, so each figure here has a band.
"""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pokerlab.abm.engine import Lineup, MatchSetup
from pokerlab.abm.models.tournament.odds import bracket_odds, head_count
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import Players, checked
from pokerlab.scenarios.contests.duels import Duel, first_pairing, play_duels
from pokerlab.scenarios.contests.hand_histories import write_phh
from pokerlab.scenarios.measures.skill_index import index_of
from pokerlab.scenarios.measures.statistics import Estimate, proportion
from pokerlab.scenarios.parallel.progress import Progress


@dataclass(frozen=True)
class Prediction:
    """For a field of two kinds. Densities and odds are the first kind's."""

    duel: Duel
    players: int
    goes_on: Estimate  # the chance that a mixed match sends the first kind to the next round

    def champion(self, densities: Sequence[float]) -> list[Estimate]:
        """The chance of the title at each density."""
        counts = [head_count(density, self.players) for density in densities]
        curves = [bracket_odds(p, self.players, counts)[0].tolist() for p in self.goes_on]
        return [Estimate(*point) for point in zip(*curves, strict=True)]

    def transitions(self, densities: Sequence[float]) -> list[Estimate]:
        """The mean number of tilts in a tournament at each density."""
        counts = [head_count(density, self.players) for density in densities]
        rate = proportion(self.duel.tilts + self.duel.opponent_tilts, self.duel.matches)
        mixed = np.array([bracket_odds(p, self.players, counts)[1] for p in self.goes_on])
        curves = rate.value * mixed[0], rate.low * mixed.min(axis=0), rate.high * mixed.max(axis=0)
        return [Estimate(*point) for point in np.transpose(curves).tolist()]

    @property
    def skill_index(self) -> Estimate:
        return Estimate(*(index_of(p, self.players) for p in self.goes_on))


def predict(
    first: object = "rational",
    second: object = "random",
    *,
    players: int = 4096,
    matches: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    progress: Progress | bool | None = None,
    phh: str | os.PathLike[str] | None = None,
    **settings: Any,
) -> Prediction:
    """Plays a duel, and feeds its odds to the exact bracket. `settings` are as for `duel`.

    A player who remembers meets each opponent afresh here, though not in a tournament. The duel's
    hands go to the file `phh`, if there is one.
    """
    players = checked("players", players, Players)
    lineup = Lineup(MatchSetup(**settings), [first, second])
    if reason := obstacle(lineup):
        raise InputError(
            f"The exact bracket needs a field of two kinds, but {reason}. To measure the index "
            "from tournaments instead, sweep the density with `pokerlab run --out FOLDER`, and "
            "then use `pokerlab skill FOLDER`, or the results' `skill_indexes`."
        )
    if phh is None:
        (duel,) = play_duels(lineup, [first_pairing(lineup, seed)], matches, workers, progress)
    else:
        settings |= {"matches": matches, "seed": seed, "workers": workers}
        duel = write_phh(phh, first, second, progress=progress, **settings)
    first, second = duel.kinds
    count = duel.wins if first == second else sent_on(duel, lineup)[first]
    return Prediction(duel, players, proportion(count, duel.matches))


def sent_on(duel: Duel, lineup: Lineup) -> Counter[str]:
    """How many of the matches would send each kind on to the next round."""
    if lineup.setup.tilt_lasts != "match":
        return duel.winners
    first, second = duel.kinds
    return Counter({first: duel.wins}) + Counter({second: duel.matches - duel.wins})


def skill_index(first: object = "rational", second: object = "random", **settings: Any) -> Estimate:
    """How much a knockout rewards `first` over `second`: 0 is pure luck, and 1 pure skill.

    It is negative if `first` is the worse player, and it grows with the size of the field. It
    takes `players`, and the arguments of `duel`.
    """
    return predict(first, second, **settings).skill_index


def obstacle(lineup: Lineup) -> str | None:
    """Why a tournament of these entrants is not the bracket of two kinds, if it is not."""
    entrants, terms = lineup.entrants, lineup.terms
    if len(entrants) != 2:
        return f"this one has {len(entrants)}"
    # Each round would leave the better ones.
    if varied := list(filter(lineup.traits_of, entrants)):
        return f"the players of {lineup.labels[varied[0]]} differ"
    if not lineup.setup.tilt or lineup.setup.tilt_lasts == "match":
        return None
    if lineup.has_own_rule:
        return "a tilt rule of your own can change any match. Set tilt_lasts to match"
    into = lineup.kinds[terms.tilt_into]
    for own, other in (entrants, entrants[::-1]):
        opponent = lineup.kinds[other]
        is_opponent = (into.agent, into.parameters) == (opponent.agent, opponent.parameters)
        if terms.can_tilt[own] and opponent.is_random and not is_opponent:
            return f"tilt makes a third, {into.label}. Set tilt_into to {opponent.label}"
    return None
