"""Draws the discrete paper's tables and curves, with the exact fractions behind them."""

from collections.abc import Iterator

import pandas as pd

from pokerlab.abm.simplest.theory.exact import PayoffTable, Theory
from pokerlab.scenarios.figures import simplest
from pokerlab.scenarios.report.exhibit import Exhibit

_LARGER_DECK = 21


def simplest_exhibits() -> Iterator[Exhibit]:
    three, fifty, larger = Theory(3), Theory(50), Theory(_LARGER_DECK)
    yield Exhibit(
        "cutoffs3",
        "Cutoffs with three cards",
        "A cutoff bets on every card from itself up. Each entry is A's exact payoff for a hand.",
        simplest.cutoff_heat_map(three),
        _payoffs(three.cutoff_table()),
    )
    yield Exhibit(
        "betting_sets",
        "Betting sets and their cycle",
        "Each entry is six times A's exact payoff for a hand. A answers along a row, and B along "
        "a column.",
        simplest.betting_set_table(three, {1, 3}),
        _payoffs(three.set_table()),
    )
    yield Exhibit(
        "cutoffs50",
        "Cutoffs with fifty cards",
        "A curve for each of B's cutoffs, with a dot at A's best answer to it.",
        simplest.cutoff_curves(fifty),
        _payoffs(fifty.cutoff_table()),
    )
    yield Exhibit(
        "equilibrium3",
        "The equilibrium with three cards",
        "How often each card is bet by a player whom no strategy can beat.",
        simplest.strategy_by_card(three),
        _equilibrium(three),
    )
    yield Exhibit(
        f"equilibrium{_LARGER_DECK}",
        "An equilibrium of a larger deck",
        "The paper leaves larger decks open. This one is solved exactly, as any other can be.",
        simplest.strategy_by_card(larger),
        _equilibrium(larger),
    )


def _payoffs(table: PayoffTable) -> pd.DataFrame:
    rows = [
        (a, b, float(payoff), *payoff.as_integer_ratio())
        for a, row in zip(table.strategies, table.payoffs, strict=True)
        for b, payoff in zip(table.strategies, row, strict=True)
    ]
    return pd.DataFrame(rows, columns=["a", "b", "payoff", "numerator", "denominator"])


def _equilibrium(theory: Theory) -> pd.DataFrame:
    found = theory.equilibrium()
    cards = enumerate(zip(found.probabilities, found.lowest, found.highest, strict=True), 1)
    rows = [(card, *map(float, chances)) for card, chances in cards]
    return pd.DataFrame(rows, columns=["card", "probability", "lowest", "highest"])
