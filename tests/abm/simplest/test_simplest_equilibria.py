"""The equilibria, against the closed form, a linear program and Nashpy."""

from fractions import Fraction as F
from itertools import product

import nashpy
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog

from pokerlab.abm.simplest import Theory

THIRD = F(1, 3)


def closed_form(cards):
    half = cards // 2
    return (THIRD,) * (half - 1) + ((THIRD, THIRD) if cards % 2 else (0,)) + (1,) * half


def totals(cards, bet):
    """Over all deals, what each betting set earns against each, straight from the rules."""
    sets = np.array(list(product((0, 1), repeat=cards)))
    wins = np.sign(np.subtract.outer(range(cards), range(cards)))
    forfeits = (cards - 1) * np.subtract.outer(sets.sum(axis=1), sets.sum(axis=1))
    return sets, forfeits + (1 + bet) * sets @ wins @ sets.T + (1 - sets) @ wins @ (1 - sets).T


def test_three_cards_have_the_papers_equilibrium_and_no_other():
    equilibrium = Theory().equilibrium()
    assert equilibrium.probabilities == (THIRD, THIRD, 1)
    assert equilibrium.is_unique


@pytest.mark.slow
def test_every_deck_to_200_has_the_closed_form_and_it_cannot_be_exploited():
    for cards in range(2, 201):
        theory = Theory(cards)
        assert theory.equilibrium().probabilities == closed_form(cards)
        assert theory.exploitability("nash") == 0
        assert theory.equilibrium().is_unique == (cards % 4 == 3)


def test_four_cards_may_bluff_from_a_third_to_two_thirds_of_the_time():
    equilibrium = Theory(4).equilibrium()
    assert (equilibrium.lowest, equilibrium.highest) == ((THIRD, 0, 1, 1), (2 * THIRD, 0, 1, 1))


def test_only_the_ratio_of_the_stakes_matters():
    assert Theory(10_000, "5/2", 2.5).equilibrium().probabilities == closed_form(10_000)


@pytest.mark.slow
@pytest.mark.parametrize("bet", ["1/1000000", "1/7", "1/2", "3/2", 2, 3, 10, 77, 396, 10**6])
def test_no_equilibrium_of_other_stakes_can_be_exploited(bet):
    for cards in [*range(2, 41), 199, 200]:
        theory = Theory(cards, 1, bet)
        assert theory.exploitability("nash") == 0
        assert theory.probabilities("nash")[-1] == 1


@given(st.integers(2, 300), st.fractions(F(1, 12), 40, max_denominator=12), st.fractions(0, 1))
def test_every_mixture_of_the_two_ends_is_an_equilibrium(cards, bet, weight):
    theory = Theory(cards, 1, bet)
    one, other = np.array(theory.equilibrium().ends)
    assert theory.exploitability(weight * one + (1 - weight) * other) == 0


@pytest.mark.slow
@pytest.mark.parametrize("bet", [0.25, 0.5, 1, 1.5, 2, 3, 4, 6, 8, 20])
def test_each_cards_range_is_that_of_the_linear_program(bet):
    """The unknowns are the weights of all the betting sets, and no set may beat their mixture."""
    for cards in range(2, 7):
        sets, table = totals(cards, bet)
        limits = {"A_ub": table, "b_ub": [0] * len(sets), "A_eq": [[1] * len(sets)], "b_eq": [1]}
        lowest = [linprog(bets, **limits).fun for bets in sets.T]
        highest = [-linprog(-bets, **limits).fun for bets in sets.T]
        equilibrium = Theory(cards, 1, bet).equilibrium()
        assert lowest == pytest.approx(equilibrium.lowest, abs=1e-7)
        assert highest == pytest.approx(equilibrium.highest, abs=1e-7)


@pytest.mark.parametrize(("cards", "bet"), [(3, 1), (7, 1), (3, 0.75), (4, 2.5), (5, 1.25)])
def test_nashpy_finds_the_same_equilibrium_where_there_is_only_one(cards, bet):
    sets, table = totals(cards, bet)
    weights, _ = nashpy.Game(table).linear_program()
    equilibrium = Theory(cards, 1, bet).equilibrium()
    assert equilibrium.is_unique
    assert list(weights @ sets) == pytest.approx(equilibrium.probabilities, abs=1e-7)
