"""The best reply to an agent. A solver proposes it, and real matches judge it."""

import os
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction

from pokerlab.abm import holdem, simplest
from pokerlab.abm.engine import Lineup, Pairing, Referee, derive, is_built_in
from pokerlab.abm.holdem.theory.whole_match import solve_reply
from pokerlab.abm.kinds import catalogue
from pokerlab.abm.kinds.kind import kind_of
from pokerlab.abm.kinds.trained import Trained, saved_as
from pokerlab.abm.rules.game import Game
from pokerlab.abm.simplest.theory.payoffs import prospects_against
from pokerlab.abm.simplest.theory.responses import best_response
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import MAX_SEED
from pokerlab.scenarios.contests.duels import Duel, play_duels
from pokerlab.scenarios.files.out_files import OutputKind, check_output
from pokerlab.scenarios.learning.coaching.categories import bets_by_card
from pokerlab.scenarios.learning.coaching.study import Study
from pokerlab.scenarios.measures.statistics import Estimate
from pokerlab.scenarios.parallel.progress import Progress

NO_REPLY = "The coach can seek a best reply in hold'em and in Simplest Poker, but not in this game."

# The most matches and hands of a duel, for compiled agents and for those that run as Python.
_MATCHES, _HANDS = (100_000, 1000), (50_000_000, 200_000)
_PILOT = 10  # matches that show how long one is
_SOLVER, _TRIALS = -2, -3  # parts of the seed
REPLY = OutputKind("best reply", lambda file: saved_as(file) == "best reply")


@dataclass(frozen=True)
class Reply:
    """The best reply that was found: its `agent`, and that one's `duel` with the coached agent."""

    agent: Trained
    duel: Duel
    is_lower_bound: bool  # whether a better reply may win clearly more
    note: str  # how it was found, and what it may have missed
    _inputs: tuple[object, ...] = field(default=(), repr=False, compare=False)  # the coach's inputs

    @property
    def win_rate(self) -> Estimate:
        return self.duel.win_rate

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a `.npz` file, which can then be named like any agent."""
        self.agent.save(check_output(path, REPLY, self._inputs))


def has_reply(game: type[Game]) -> bool:
    return game.play_hand in (holdem.Holdem.play_hand, simplest.Simplest.play_hand)


def holdem_reply(
    lineup: Lineup, seed: int, matches: int | None, workers: int | None, progress: Progress
) -> Reply:
    """Finds the best reply in hold'em to the line-up's first entrant."""
    own, referee = lineup.entrants[0], Referee(lineup)
    solved = solve_reply(
        referee, own, derive(seed, _SOLVER), lambda done, total: progress(done, total + 2)
    )
    method = "worked out backward over the hands, the button and the chips"
    if not (gaps := _gaps(lineup) + _holdem_gaps(referee)):
        note = f"It was {method}, and is close to the most that can be won."
        return Reply(solved, _duel_of_reply(lineup, solved, seed, matches, workers), False, note)
    best = _best_of(lineup, solved, seed, workers)
    found = f"It was {method}, as if that were not so" if best is solved else _BUILT_IN_DID_BETTER
    note = f"This is only a lower bound, because {' and '.join(gaps)}. {found}."
    return Reply(best, _duel_of_reply(lineup, best, seed, matches, workers), True, note)


def simplest_reply(
    lineup: Lineup, study: Study, seed: int, matches: int | None, workers: int | None
) -> Reply:
    """Finds the best reply in Simplest Poker to the line-up's first entrant."""
    game, kind = lineup.game, lineup.kinds[lineup.entrants[0]]
    assert isinstance(game, simplest.Simplest)
    if bets_by_card(kind):
        chances = tuple(kind.numbers or ())
    else:
        bets = (study.decisions["action"] == "bet").astype(float)
        seen = bets.groupby(study.decisions["card"]).mean().reindex(range(1, game.cards + 1))
        seen = seen.interpolate(limit_direction="both").fillna(0.5)
        chances = tuple(Fraction(round(1000 * chance), 1000) for chance in seen)
    response = best_response(prospects_against(chances, game))
    best = solved = _as_trained(response.strategy, lineup)
    if gaps := _gaps(lineup) + ["its chances to bet were sampled"] * (not bets_by_card(kind)):
        best = _best_of(lineup, solved, seed, workers)
        found = (
            "It is the exact best response to those bets"
            if best is solved
            else _BUILT_IN_DID_BETTER
        )
        note = f"This is only a lower bound, because {' and '.join(gaps)}. {found}."
    else:
        note = (
            f"It is the exact best response, and gains {response.value / game.ante} of an ante a "
            "hand. For whole matches that is a lower bound, since it never looks at the stacks."
        )
    return Reply(best, _duel_of_reply(lineup, best, seed, matches, workers), True, note)


def sized_duel(
    lineup: Lineup, pairing: Pairing, matches: int | None, workers: int | None, share: float = 1
) -> Duel:
    """Plays a duel. Without `matches` it has `share` of the usual number, or fewer if long."""
    if matches is None:
        is_slow = not Referee(lineup).runs_compiled[list(pairing[:2])].all()
        (pilot,) = play_duels(lineup, [pairing], _PILOT, 1)
        most = min(_MATCHES[is_slow], _HANDS[is_slow] / pilot.hands_per_match.value)
        matches = max(int(float(f"{share * most:.1g}")), _PILOT)
    return play_duels(lineup, [pairing], matches, workers)[0]


_BUILT_IN_DID_BETTER = (
    "This built-in agent did better in trial matches than the reply that was worked out"
)


def _gaps(lineup: Lineup) -> list[str]:
    """Returns the reasons, in any game, why a solver may miss the best reply."""
    kind = lineup.kinds[lineup.entrants[0]]
    gaps = {
        f"{kind.label} has a memory": kind.remembers and not kind.is_frozen,
        f"the players of {kind.label} differ in their traits": bool(kind.traits),
        "players can tilt": bool(lineup.setup.tilt),
    }
    return [gap for gap, is_there in gaps.items() if is_there]


def _holdem_gaps(referee: Referee) -> list[str]:
    game, own = referee.lineup.game, referee.lineup.entrants[0]
    assert isinstance(game, holdem.Holdem)
    gaps = {
        "more than one raise is allowed": game.rules().max_raises > 1,
        "there is more than one street": game.streets > 1,
        "it runs as Python, and so was asked less": not referee.runs_compiled[own],
    }
    return [gap for gap, is_there in gaps.items() if is_there]


def _best_of(lineup: Lineup, solved: Trained, seed: int, workers: int | None) -> Trained:
    """Returns the solver's reply, or a built-in agent that wins more in separate trial matches."""
    candidates = [solved]
    for name, agent in catalogue.agents_for(type(lineup.game)).items():
        if is_built_in(agent) and not catalogue.is_player_class(agent):
            with suppress(InputError):  # Its defaults may be for another deck.
                candidates.append(_as_trained(name, lineup))
    trials = derive(seed, _TRIALS) & MAX_SEED
    return max(
        candidates,
        key=lambda each: _duel_of_reply(lineup, each, trials, None, workers, 0.1).win_rate.value,
    )


def _as_trained(name: str, lineup: Lineup) -> Trained:
    kind = kind_of(name, lineup.game)
    return Trained(kind.agent, kind.label, kind.parameters, {}, matches=0)


def _duel_of_reply(
    lineup: Lineup,
    reply: Trained,
    seed: int,
    matches: int | None,
    workers: int | None,
    share: float = 1,
) -> Duel:
    wider, place = lineup.including(reply)
    return sized_duel(wider, Pairing(place, lineup.entrants[0], seed), matches, workers, share)
