"""Kuhn poker as a third game: three cards, and betting in turn.

    pokerlab duel examples/kuhn.py:equilibrium examples/kuhn.py:honest --game examples/kuhn.py:Kuhn

H. W. Kuhn, "A Simplified Two-Person Poker" (1950).
"""

from typing import NamedTuple

from pokerlab.abm import Game

PASS, BET = -2, -1  # to check or fold, and to bet or call
KING = 2  # The jack is 0 and the queen 1.


class Spot(NamedTuple):
    card: int
    first: bool
    facing_bet: bool


class Kuhn(Game):
    spot = Spot
    actions = {PASS: "PASS", BET: "BET"}  # noqa: RUF012

    @staticmethod
    def play_hand(first, second, table, rng):
        """Both ante the level, and a bet is as much again. Returns what `first` gains."""
        card = rng.integers(3)
        other = (card + 1 + rng.integers(2)) % 3
        table.dealt((card,), (other,))

        all_in = min(first.stack, second.stack)
        ante, called = min(table.level, all_in), min(2 * table.level, all_in)
        stake = ante
        if called > ante:
            if first.ask(Spot(card, True, False), rng) == BET:
                if second.ask(Spot(other, False, True), rng) == PASS:
                    return ante
                stake = called
            elif second.ask(Spot(other, False, False), rng) == BET:
                if first.ask(Spot(card, True, True), rng) == PASS:
                    return -ante
                stake = called
        table.showdown()
        return stake if card > other else -stake

    def describe_card(self, card):
        return "JQK"[card]


@Kuhn.strategy
def equilibrium(spot, rng, alpha=1 / 6):
    """Kuhn's solution, for any `alpha` from 0 to 1/3. The first to act loses 1/18 of an ante."""
    if spot.facing_bet:
        chances = (0.0, alpha + 1 / 3 if spot.first else 1 / 3, 1.0)
    else:
        chances = (alpha, 0.0, 3.0 * alpha) if spot.first else (1 / 3, 0.0, 1.0)
    return BET if rng.random() < chances[spot.card] else PASS


@Kuhn.strategy
def honest(spot, rng):
    """Bets and calls with the king alone."""
    return BET if spot.card == KING else PASS
