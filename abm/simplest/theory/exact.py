"""The exact theory of one deck and its stakes, behind one object."""

from fractions import Fraction
from typing import NamedTuple

from pokerlab.abm.engine.user_code.cancelling import checkpoint
from pokerlab.abm.simplest.game import Simplest
from pokerlab.abm.simplest.theory import equilibria, payoffs, responses
from pokerlab.abm.simplest.theory.equilibria import Equilibrium
from pokerlab.abm.simplest.theory.responses import BestCutoff, BestResponse
from pokerlab.abm.simplest.theory.strategies import (
    Vector,
    all_sets,
    checked_card,
    strategy_name,
    vector_of,
)
from pokerlab.abm.values.errors import InputError

MAX_CUTOFF_TABLE_CARDS = 500
MAX_SET_TABLE_CARDS = 8


class PayoffTable(NamedTuple):
    strategies: tuple[str, ...]
    payoffs: tuple[tuple[Fraction, ...], ...]  # [i][j]: what strategy i earns a hand against j


class Theory:
    """Gives exact answers about World's Simplest Poker, in fractions. Payoffs are per hand.

    A strategy is an agent such as "cutoff:2" or "nash", a Python set of the cards to bet on, or a
    sequence with the probability of betting on each card.

    Args:
        cards: The size of the deck: 3 by default.
        ante: What both players put in before the deal: 1 by default.
        bet: What a bet costs on top of the ante: 1 by default.

    Example:
        >>> theory = Theory()
        >>> print(*theory.equilibrium().probabilities)
        1/3 1/3 1
        >>> print(theory.payoff({3}, {1, 2, 3}), theory.exploitability("nash"))
        0 0
    """

    def __init__(self, cards: object = 3, ante: object = 1, bet: object = 1) -> None:
        self.game = Simplest(cards=cards, ante=ante, bet=bet)

    def __repr__(self) -> str:
        game = self.game
        return f"Theory(cards={game.cards}, ante='{game.ante}', bet='{game.bet}')"

    def probabilities(self, strategy: object) -> Vector:
        """Returns the probability that `strategy` bets on each card, the lowest first."""
        return vector_of(strategy, self.game)

    def payoff(self, strategy: object, opponent: object) -> Fraction:
        """Returns what `strategy` earns a hand against `opponent`."""
        return self._against(opponent).value(self.probabilities(strategy))

    def gains(self, opponent: object) -> tuple[Fraction, ...]:
        """Returns, for each card, how much more a bet earns than a fold against `opponent`."""
        prospects = self._against(opponent)
        numerator, denominator = (prospects.unit * self.game.cards).as_integer_ratio()
        return tuple(Fraction(gain * numerator, denominator) for gain in prospects.gains)

    def best_response(self, opponent: object) -> BestResponse:
        """Finds the betting set that earns most against `opponent`. No mixed strategy does better.

        Returns:
            The `cards` that it bets on, the `ties` among them on which a fold is as good, and the
            `value` that it earns a hand.
        """
        return responses.best_response(self._against(opponent))

    def best_cutoff(self, opponent: object) -> BestCutoff:
        """Finds the cutoff that earns most against `opponent`.

        Returns:
            The lowest such `cutoff`, the higher `ties` that are as good, and its `value` a hand.
        """
        return responses.best_cutoff(self._against(opponent))

    def exploitability(self, strategy: object) -> Fraction:
        """Returns what a best response earns a hand against `strategy`: 0 for an equilibrium."""
        return self.best_response(strategy).value

    def equilibrium(self) -> Equilibrium:
        """Finds the equilibrium that `nash` plays.

        Returns:
            Its `probabilities` of betting, and each card's `lowest` and `highest` over all the
            equilibria.
        """
        return equilibria.equilibrium(self.game)

    def cycle(self, start: object) -> tuple[BestResponse, ...]:
        """Returns the loop that best responses fall into from the strategy `start`.

        Each answers the one before it, and the first answers the last.
        """
        answers: dict[tuple[int, ...], BestResponse] = {}
        opponent = self.probabilities(start)
        cards = tuple(card for card, chance in enumerate(opponent, 1) if chance)
        if not set(opponent) <= {0, 1}:
            cards = self.best_response(opponent).cards
        while cards not in answers:
            checkpoint()
            answers[cards] = self.best_response(set(cards))
            cards = answers[cards].cards
        return tuple(answers.values())[list(answers).index(cards) :]

    def cutoff_payoff(self, cutoff: object, opponent_cutoff: object) -> Fraction:
        """Returns what betting from the card `cutoff` up earns a hand against `opponent_cutoff`."""
        own, other = (checked_card(k, self.game, "cutoff") for k in (cutoff, opponent_cutoff))
        return payoffs.cutoff_payoff(own, other, self.game)

    def cutoff_table(self) -> PayoffTable:
        """Returns the `payoffs` of every cutoff against every other, for at most 500 cards."""
        self._refuse_table("cutoffs", f"{self.game.cards:,}", MAX_CUTOFF_TABLE_CARDS)
        cutoffs = range(1, self.game.cards + 1)
        return PayoffTable(
            tuple(strategy_name("cutoff", cutoff) for cutoff in cutoffs),
            tuple(
                tuple(payoffs.cutoff_payoff(own, other, self.game) for other in cutoffs)
                for own in cutoffs
            ),
        )

    def set_table(self) -> PayoffTable:
        """Returns the `payoffs` of every betting set against every other, for at most 8 cards.

        The smaller sets come first.
        """
        self._refuse_table("betting sets", f"2^{self.game.cards}", MAX_SET_TABLE_CARDS)
        sets = all_sets(self.game.cards)
        columns = [self._against(set(cards)) for cards in sets]
        return PayoffTable(
            tuple(strategy_name("set", *cards) for cards in sets),
            tuple(
                tuple(
                    (other.folding + sum(other.gains[card - 1] for card in cards)) * other.unit
                    for other in columns
                )
                for cards in sets
            ),
        )

    def _against(self, opponent: object) -> payoffs.Prospects:
        return payoffs.prospects_against(self.probabilities(opponent), self.game)

    def _refuse_table(self, what: str, rows: str, most_cards: int) -> None:
        if self.game.cards > most_cards:
            raise InputError(
                f"cards = {self.game.cards}: a table of {what} would have {rows} rows and as many "
                f"columns. Use at most {most_cards} cards, or ask for one payoff or best response."
            )
