"""The best that can be done against a known opponent."""

from fractions import Fraction
from typing import NamedTuple

from pokerlab.abm.simplest.theory.payoffs import Prospects
from pokerlab.abm.simplest.theory.strategies import strategy_name


class BestResponse(NamedTuple):
    cards: tuple[int, ...]  # those that it bets on, the ties among them
    ties: tuple[int, ...]  # the cards on which a fold is just as good
    value: Fraction  # per hand

    @property
    def strategy(self) -> str:
        return strategy_name("set", *self.cards)


class BestCutoff(NamedTuple):
    cutoff: int  # the lowest of the best
    ties: tuple[int, ...]  # the higher cutoffs that are just as good
    value: Fraction  # per hand

    @property
    def strategy(self) -> str:
        return strategy_name("cutoff", self.cutoff)


def best_response(prospects: Prospects) -> BestResponse:
    gains = {card: gain for card, gain in enumerate(prospects.gains.tolist(), 1) if gain >= 0}
    return BestResponse(
        cards=tuple(gains),
        ties=tuple(card for card, gain in gains.items() if gain == 0),
        value=(prospects.folding + sum(gains.values())) * prospects.unit,
    )


def best_cutoff(prospects: Prospects) -> BestCutoff:
    totals = (prospects.folding + prospects.gains[::-1].cumsum()[::-1]).tolist()
    most = max(totals)
    lowest, *ties = (cutoff for cutoff, total in enumerate(totals, 1) if total == most)
    return BestCutoff(lowest, tuple(ties), most * prospects.unit)
