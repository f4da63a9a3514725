"""All that `pokerlab solve simplest` says, as one value."""

from fractions import Fraction
from typing import Literal, NamedTuple

from pokerlab.abm.simplest.game import Simplest
from pokerlab.abm.simplest.theory.equilibria import Equilibrium
from pokerlab.abm.simplest.theory.exact import PayoffTable, Theory
from pokerlab.abm.simplest.theory.responses import BestCutoff, BestResponse
from pokerlab.abm.simplest.theory.strategies import Vector
from pokerlab.abm.values.reading import Word, checked

MAX_CYCLE_CARDS = 1000  # At some stakes, a larger deck takes hundreds of responses to loop.
_TABLE = Word[Literal["cutoffs", "sets"]]


class Opponent(NamedTuple):
    """How to play against one strategy."""

    probabilities: Vector  # its own
    gains: tuple[Fraction, ...]  # of a bet over a fold against it, for the holder of each card
    best_response: BestResponse
    best_cutoff: BestCutoff
    equilibrium_value: Fraction  # what the equilibrium earns a hand against it
    cycle: tuple[BestResponse, ...] | None  # of the best responses from it; None for a large deck


class Solution(NamedTuple):
    game: Simplest
    equilibrium: Equilibrium
    gains: tuple[Fraction, ...]  # of a bet over a fold against the equilibrium, card by card
    exploitability: Fraction  # of the equilibrium
    against: Opponent | None
    table: PayoffTable | None


def solve(
    cards: object = 3,
    ante: object = 1,
    bet: object = 1,
    against: object = None,
    table: str | None = None,
) -> Solution:
    """Solves World's Simplest Poker exactly, as `pokerlab solve simplest` does.

    Args:
        cards: The size of the deck: 3 by default.
        ante: What both players put in before the deal: 1 by default.
        bet: What a bet costs on top of the ante: 1 by default.
        against: A strategy to find the best play against, written as for `Theory`.
        table: "cutoffs" or "sets", to get the payoff table of those strategies too.

    Returns:
        The `equilibrium` with its `gains` and `exploitability`, and `against` and `table`, which
        are None unless they were asked for.

    Example:
        >>> print(*solve().equilibrium.probabilities)
        1/3 1/3 1
        >>> solve(against="set:1,2,3").against.best_response.cards
        (2, 3)
    """
    theory = Theory(cards, ante, bet)
    tables = {"cutoffs": theory.cutoff_table, "sets": theory.set_table}
    payoffs = None if table is None else tables[checked("table", table, _TABLE)]()
    opponent = None if against is None else _opponent(theory, theory.probabilities(against))
    equilibrium = theory.equilibrium()
    return Solution(
        game=theory.game,
        equilibrium=equilibrium,
        gains=theory.gains(equilibrium.probabilities),
        exploitability=theory.exploitability(equilibrium.probabilities),
        against=opponent,
        table=payoffs,
    )


def _opponent(theory: Theory, strategy: Vector) -> Opponent:
    return Opponent(
        probabilities=strategy,
        gains=theory.gains(strategy),
        best_response=theory.best_response(strategy),
        best_cutoff=theory.best_cutoff(strategy),
        equilibrium_value=theory.payoff(theory.equilibrium().probabilities, strategy),
        cycle=theory.cycle(strategy) if theory.game.cards <= MAX_CYCLE_CARDS else None,
    )
