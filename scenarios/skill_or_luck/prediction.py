"""What the exact bracket predicts from measured match odds, and so the skill index.

The bracket is exact but the odds are simulated, so each figure here has a band.
"""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from pokerlab.abm.engine import Lineup, MatchSetup
from pokerlab.abm.models.tournament.odds import bracket_odds, head_count
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import Players, checked
from pokerlab.scenarios.contests.duels import Duel, first_pairing, play_duels
from pokerlab.scenarios.contests.hand_histories import write_phh
from pokerlab.scenarios.measures.skill_index import TitleCurve, exact_curve, exact_odds
from pokerlab.scenarios.measures.statistics import Estimate, proportion
from pokerlab.scenarios.parallel.progress import Progress
from pokerlab.scenarios.skill_or_luck.knockouts import Knockouts, Tournaments, play_knockouts


@dataclass(frozen=True)
class Prediction:
    """What the exact bracket predicts for the first of two kinds, from a duel between them."""

    duel: Duel
    players: int
    goes_on: Estimate  # the chance that the winner of a mixed match is then of the first kind

    def champion(self, densities: Sequence[float]) -> list[Estimate]:
        """Returns the chance at each density that the champion is of the first kind at the end."""
        counts = [head_count(density, self.players) for density in densities]
        curves = [bracket_odds(p, self.players, counts)[0].tolist() for p in self.goes_on]
        return [Estimate(*point) for point in zip(*curves, strict=True)]

    def champion_by_starting_kind(self, densities: Sequence[float]) -> list[Estimate]:
        """Returns the chance at each density that the champion entered as the first kind."""
        counts = np.array([head_count(density, self.players) for density in densities])
        odds = exact_odds(self.goes_on, self.duel.win_rate, self.players, counts)
        return [Estimate(*point) for point in odds.T.tolist()]

    def transitions(self, densities: Sequence[float]) -> list[Estimate]:
        """Returns the mean number of tilts in a tournament at each density."""
        counts = [head_count(density, self.players) for density in densities]
        rate = proportion(self.duel.tilts + self.duel.opponent_tilts, self.duel.matches)
        mixed = np.array([bracket_odds(p, self.players, counts)[1] for p in self.goes_on])
        curves = rate.value * mixed[0], rate.low * mixed.min(axis=0), rate.high * mixed.max(axis=0)
        return [Estimate(*point) for point in np.transpose(curves).tolist()]

    @cached_property
    def curve(self) -> TitleCurve:
        return exact_curve(self.goes_on, self.players, self.duel.win_rate)

    @property
    def skill_index(self) -> Estimate:
        return self.curve.skill_index

    @property
    def skill_index_by_final_kind(self) -> Estimate:
        return exact_curve(self.goes_on, self.players).skill_index


def skill_index(
    first: object = "rational",
    second: object = "random",
    *,
    by_final_kind: bool = False,
    **settings: Any,
) -> Estimate:
    """Measures how much a knockout rewards one agent over another: 0 is luck, and 1 pure skill.

    The index is negative if `first` is the worse player, and it grows with the size of the field.
    It comes from a duel and the exact bracket where one match's odds hold for a whole tournament,
    and from real tournaments where they do not, as with a memory or traits.

    Args:
        first: The agent whose skill is measured: "rational" by default.
        second: The agent that makes up the rest of the field: "random" by default.
        by_final_kind: Whether a champion counts as what it has become, as Javarone counts. By
            default it counts as what it entered as.
        **settings: `players` (4096), the arguments of `duel`, and `tournaments`, a number of them
            to measure it from.

    Returns:
        The index and its 95% interval.

    Example:
        >>> skill_index(players=64, stack=500, matches=2000, seed=1, workers=1).low > 0.5
        True
    """
    found = compare(first, second, **settings)
    return found.skill_index_by_final_kind if by_final_kind else found.skill_index


def compare(
    first: object,
    second: object,
    *,
    players: int = 4096,
    tournaments: int | None = None,
    matches: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    progress: Progress | bool | None = None,
    phh: str | os.PathLike[str] | None = None,
    **settings: Any,
) -> Prediction | Knockouts:
    """Plays a duel, and then tournaments if they are asked for or the exact bracket does not hold.

    If `phh` names a file, the duel's hands are written to it.
    """
    players = checked("players", players, Players)
    if tournaments is not None:
        tournaments = checked("tournaments", tournaments, Tournaments)
    lineup = Lineup(MatchSetup(**settings), [first, second])
    if phh is None:
        (duel,) = play_duels(lineup, [first_pairing(lineup, seed)], matches, workers, progress)
    else:
        sizes: dict[str, Any] = {"matches": matches, "seed": seed, "workers": workers}
        duel = write_phh(phh, first, second, progress=progress, **sizes, **settings)
    if len(set(lineup.entrants)) == 1 or not (tournaments or obstacle(lineup)):
        return Prediction(duel, players, _goes_on(duel, lineup))
    settings["players"] = players
    return play_knockouts(duel, (first, second), settings, tournaments, workers, progress)


def predict(
    first: object = "rational",
    second: object = "random",
    *,
    players: int = 4096,
    matches: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    **settings: Any,
) -> Prediction:
    """Plays a duel, and feeds its odds to the exact bracket. It refuses if that does not hold."""
    players = checked("players", players, Players)
    lineup = Lineup(MatchSetup(**settings), [first, second])
    if reason := obstacle(lineup):
        raise InputError(f"The exact bracket needs a field of two kinds, but {reason}.")
    (duel,) = play_duels(lineup, [first_pairing(lineup, seed)], matches, workers)
    return Prediction(duel, players, _goes_on(duel, lineup))


def _goes_on(duel: Duel, lineup: Lineup) -> Estimate:
    first, second = duel.kinds
    if first == second or lineup.setup.tilt_lasts == "match":
        return duel.win_rate
    if duel.opponent_tilts:
        return proportion(duel.matches - duel.winners[second], duel.matches)
    return proportion(duel.winners[first], duel.matches)


def carried_over(lineup: Lineup) -> str | None:
    """Says what players take from match to match that a duel does not show, or returns None."""
    for own in lineup.entrants:
        if lineup.traits_of(own):  # Each round would leave the better ones.
            return f"the players of {lineup.labels[own]} differ"
        if lineup.has_memory(own):
            return f"the players of {lineup.labels[own]} remember their earlier matches"
    if lineup.has_own_rule and lineup.setup.tilt_lasts != "match":
        return "a tilt rule other than the paper's can change any match. Set tilt_lasts to match"
    return None


def obstacle(lineup: Lineup) -> str | None:
    """Says why the exact bracket of two kinds does not hold for this line-up, or returns None."""
    entrants, terms = lineup.entrants, lineup.terms
    if len(entrants) != 2:
        return f"this one has {len(entrants)}"
    if reason := carried_over(lineup):
        return reason
    if not lineup.setup.tilt or lineup.setup.tilt_lasts == "match":
        return None
    into = lineup.kinds[lineup.tilt_kinds[0]]  # Only the paper's rule comes this far.
    for own, other in (entrants, entrants[::-1]):
        opponent = lineup.kinds[other]
        is_opponent = (into.agent, into.parameters) == (opponent.agent, opponent.parameters)
        if terms.can_tilt[own] and opponent.is_random and not is_opponent:
            return f"tilt makes a third, {into.label}. Set tilt_into to {opponent.label}"
    return None
