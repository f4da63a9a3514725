"""Payoffs and best responses, against the paper's figures and a plain enumeration of the deals."""

from fractions import Fraction as F
from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pokerlab.abm import InputError
from pokerlab.abm.simplest import Theory, solve

chances = st.fractions(0, 1, max_denominator=6)
stakes = st.fractions(F(1, 5), 6, max_denominator=5)


def vectors(count, most_cards=7):
    return st.integers(2, most_cards).flatmap(
        lambda cards: st.tuples(*[st.lists(chances, min_size=cards, max_size=cards)] * count)
    )


def enumerated(own, other, ante=1, bet=1):
    """The paper's six outcomes, deal by deal."""
    total, deals = F(), list(permutations(range(len(own)), 2))
    for i, j in deals:
        p, q, wins = own[i], other[j], 1 if i > j else -1
        total += p * (1 - q) * ante - (1 - p) * q * ante
        total += wins * (p * q * (ante + bet) + (1 - p) * (1 - q) * ante)
    return total / len(deals)


def from_cutoff(cutoff, cards):
    return [int(card >= cutoff) for card in range(1, cards + 1)]


@pytest.mark.slow
@given(vectors(2), stakes, stakes)
def test_a_payoff_is_the_mean_over_all_deals(pair, ante, bet):
    assert Theory(len(pair[0]), ante, bet).payoff(*pair) == enumerated(*pair, ante, bet)


@pytest.mark.slow
@given(vectors(1), stakes, stakes)
def test_a_cards_gain_is_what_betting_it_adds_for_its_holder(single, ante, bet):
    (other,), cards = single, len(single[0])
    folding = enumerated([0] * cards, other, ante, bet)
    alone = np.eye(cards, dtype=int).tolist()
    added = tuple(cards * (enumerated(own, other, ante, bet) - folding) for own in alone)
    assert Theory(cards, ante, bet).gains(other) == added


@pytest.mark.slow
@given(st.integers(2, 7), stakes, stakes)
def test_the_closed_form_for_cutoffs_is_the_mean_over_all_deals(cards, ante, bet):
    table = Theory(cards, ante, bet).cutoff_table()
    for own, other in product(range(1, cards + 1), repeat=2):
        expected = enumerated(from_cutoff(own, cards), from_cutoff(other, cards), ante, bet)
        assert table.payoffs[own - 1][other - 1] == expected


@pytest.mark.slow
@given(vectors(1, most_cards=5), stakes)
def test_a_best_response_is_the_largest_of_the_sets_that_earn_most(single, bet):
    (other,), cards = single, len(single[0])
    earns = {own: enumerated(own, other, 1, bet) for own in product((0, 1), repeat=cards)}
    best = np.array([own for own, value in earns.items() if value == max(earns.values())])
    response = Theory(cards, 1, bet).best_response(other)
    assert response.value == max(earns.values())
    assert response.cards == tuple(1 + np.flatnonzero(best.max(axis=0)))
    assert response.ties == tuple(1 + np.flatnonzero(best.max(axis=0) - best.min(axis=0)))


@pytest.mark.slow
@given(vectors(1), stakes)
def test_the_best_cutoff_is_the_lowest_of_those_that_earn_most(single, bet):
    (other,), cards = single, len(single[0])
    earns = {k: enumerated(from_cutoff(k, cards), other, 1, bet) for k in range(1, cards + 1)}
    lowest, *ties = [k for k, value in earns.items() if value == max(earns.values())]
    assert Theory(cards, 1, bet).best_cutoff(other) == (lowest, tuple(ties), earns[lowest])


def test_three_cards_give_the_papers_table_of_cutoffs():
    table = Theory().cutoff_table()
    assert table.strategies == ("cutoff:1", "cutoff:2", "cutoff:3")
    assert table.payoffs == ((0, F(-1, 3), 0), (F(1, 3), 0, F(-1, 6)), (0, F(1, 6), 0))


def test_the_papers_formula_for_cutoffs_holds():
    theory = Theory(20)
    for b, a in (sorted(pair) for pair in permutations(range(1, 21), 2)):
        expected = F((a - b) * (22 + b - 2 * a), 20 * 19)
        assert theory.cutoff_payoff(a, b) == theory.payoff(f"cutoff:{a}", f"cutoff:{b}") == expected


def test_the_papers_rule_always_finds_one_of_the_best_cutoffs():
    for cards in range(3, 31):
        theory = Theory(cards)
        for other in range(1, cards + 1):
            peak = min((2 + cards + 3 * other + 2) // 4, cards)
            best = theory.best_cutoff(f"cutoff:{other}")
            assert {1, peak} & {best.cutoff, *best.ties}


def test_fifty_cards_give_the_papers_two_examples():
    assert Theory(50).best_cutoff("cutoff:1") == (14, (), F(13, 98))
    assert Theory(50).best_cutoff("cutoff:50") == (1, (), F(47, 50))


@given(st.fractions(0, F(2, 3), max_denominator=50))
def test_betting_everything_punishes_a_careless_opponent(q):
    response = Theory().best_response(f"constant:{q}")
    assert (response.cards, response.value) == ((1, 2, 3), 1 - q)


@given(st.tuples(*[chances] * 6))
def test_the_papers_formula_for_three_mixed_cards_holds(values):
    p1, p2, p3, q1, q2, q3 = values
    total = (4 - 3 * q2 - 3 * q3) * p1 + (2 + 3 * q1 - 3 * q3) * p2 + 3 * (q1 + q2) * p3
    assert 6 * Theory().payoff(values[:3], values[3:]) == total - 4 * q1 - 2 * q2


def test_three_cards_give_the_papers_table_of_betting_sets():
    table = Theory().set_table()
    names = ("", "1", "2", "3", "1,2", "1,3", "2,3", "1,2,3")
    assert table.strategies == tuple(f"set:{name}" for name in names)
    assert (6 * np.array(table.payoffs).T).tolist() == [
        [0, 4, 2, 0, 6, 4, 2, 6],
        [-4, 0, 1, -1, 5, 3, 4, 8],
        [-2, -1, 0, 1, 1, 2, 3, 4],
        [0, 1, -1, 0, 0, 1, -1, 0],
        [-6, -5, -1, 0, 0, 1, 5, 6],
        [-4, -3, -2, -1, -1, 0, 1, 2],
        [-2, -4, -3, 1, -5, -1, 0, -2],
        [-6, -8, -4, 0, -6, -2, 2, 0],
    ]


def test_best_responses_go_round_the_papers_cycle():
    assert Theory().cycle("set:1,3") == (
        ((1, 2, 3), (), F(1, 3)),
        ((2, 3), (), F(1, 3)),
        ((3,), (), F(1, 6)),
        ((1, 3), (3,), F(1, 6)),
    )


@pytest.mark.slow
@given(vectors(1, most_cards=12), stakes)
def test_each_set_of_a_cycle_answers_the_one_before(single, bet):
    theory = Theory(len(single[0]), 1, bet)
    loop = theory.cycle(single[0])
    assert len(set(loop)) == len(loop) > 0
    for place, response in enumerate(loop):
        assert theory.best_response(loop[place - 1].strategy) == response


def unbeaten_sets(cards, bet):
    """Tries every set against every set, with a table built from the deals alone."""
    sets = np.array(list(product((0, 1), repeat=cards)), float)
    wins = np.sign(np.subtract.outer(range(cards), range(cards)))
    forfeits = (cards - 1) * np.subtract.outer(sets.sum(axis=1), sets.sum(axis=1))
    totals = forfeits + (1 + bet) * sets @ wins @ sets.T + (1 - sets) @ wins @ (1 - sets).T
    return [set(1 + np.flatnonzero(row)) for row in sets[totals.max(axis=0) <= 0]]


@pytest.mark.slow
@pytest.mark.parametrize("cards", range(3, 13))
def test_every_betting_set_can_be_beaten(cards):
    assert unbeaten_sets(cards, bet=1) == []


@pytest.mark.parametrize("cards", range(2, 8))
def test_only_the_top_card_alone_is_ever_unbeaten_and_only_if_the_bet_is_large(cards):
    for bet in np.arange(0.5, 13, 0.5):
        is_large = bet >= 2 * (cards - 2)
        assert unbeaten_sets(cards, bet) == ([{cards}] if is_large else [])
        assert (Theory(cards, 1, bet).exploitability({cards}) == 0) == is_large


@pytest.mark.parametrize(
    "strategy",
    ["cutoff:2", "SET: 2, 3", "bluff:0, 1, 1", {2, 3}, [0, "1", 1.0], np.arange(3) > 0],
    ids=str,
)
def test_a_strategy_can_be_written_in_many_ways(strategy):
    assert Theory().probabilities(strategy) == (0, 1, 1)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: Theory().probabilities({4}), "no card 4 in a deck of 3"),
        (lambda: Theory().probabilities([0, 1.5, 1]), "card 2 = 1.5: it should be at most 1"),
        (lambda: Theory().probabilities([0, float("nan"), 1]), "should be a number"),
        (lambda: Theory().probabilities([0, 1]), "each of the 3 cards .* has 2"),
        (lambda: Theory().probabilities("learner"), "no fixed probability"),
        (lambda: Theory().probabilities("rational"), "plays holdem"),
        (lambda: Theory().cutoff_payoff(1, 0), "no card 0"),
        (lambda: Theory(10_000).set_table(), r"2\^10000 rows .* at most 8 cards"),
        (lambda: Theory(501).cutoff_table(), "at most 500 cards"),
        (lambda: solve(table="bluffs"), "'cutoffs' or 'sets'"),
    ],
)
def test_bad_input_is_explained(ask, message):
    with pytest.raises(InputError, match=message):
        ask()
