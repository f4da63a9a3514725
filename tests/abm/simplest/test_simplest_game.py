"""The rules of a hand: stakes, caps, rounding and the deal."""

from collections import Counter
from fractions import Fraction as F
from functools import cache

import numpy as np
import pytest
from scipy.stats import chisquare

from pokerlab.abm import InputError, Tournament
from pokerlab.abm.simplest import BET, Simplest, Theory
from pokerlab.abm.simplest.rules import payoff


def hands_of(first, second, limit=None, **settings):
    """The hands of one match, and the seat of `first`. The replay checks the compiled match."""
    population = {first: 0.5, second: 0.5}
    model = Tournament("simplest", population, players=2, rng=1, **settings)
    model.run_model()
    (match,) = model.matches
    return match.replay(limit), match.kinds.index(first)


@cache
def long_match(first, second, cards, bet):
    return hands_of(first, second, 20_000, cards=cards, bet=bet, stack=10**6, blinds=[10])


@pytest.mark.parametrize(
    ("cards", "bets", "expected"),
    [
        ((1, 3), (True, False), 2),
        ((3, 1), (False, True), -2),
        ((3, 1), (False, False), 2),
        ((1, 3), (False, False), -2),
        ((3, 1), (True, True), 7),
        ((1, 3), (True, True), -7),
    ],
)
def test_a_deal_pays_as_the_paper_says(cards, bets, expected):
    assert payoff(*cards, *bets, 2, 5) == expected
    assert payoff(*cards, *bets, F(2, 3), F(5, 3)) == F(expected, 3)
    assert payoff(*(np.array([each]) for each in cards + bets), 2, 5).tolist() == [expected]


@pytest.mark.parametrize(
    ("level", "ante", "bet", "chips"),
    [(10, 1, 1, 10), (10, 2, 5, 25), (5, 2, 1, 3), (10, 3, 1, 3), (10, 3, 2, 7), (1, 2, 1, 1)],
)
def test_the_bet_is_rounded_to_whole_chips_with_halves_up(level, ante, bet, chips):
    (hand,), _ = hands_of("cutoff:1", "constant:1", 1, blinds=[level], ante=ante, bet=bet, stack=99)
    assert [(move.spot.ante, move.spot.bet) for move in hand.moves] == [(level, chips)] * 2
    assert max(hand.won) == level + chips


def test_a_short_stack_caps_the_bet():
    (hand,), _ = hands_of("cutoff:1", "constant:1", blinds=[10], stack=13)
    assert (hand.moves[0].spot.ante, hand.moves[0].spot.bet, max(hand.won)) == (10, 3, 13)


@pytest.mark.parametrize(("stack", "bet", "won"), [(7, 1, 7), (10, 1, 10), (30, "1/21", 10)])
def test_with_nothing_to_bet_nobody_acts_and_the_higher_card_wins(stack, bet, won):
    (hand,), _ = hands_of("cutoff:1", "set:", 1, blinds=[10], stack=stack, bet=bet)
    assert (hand.moves, hand.showdown) == ((), True)
    assert hand.won[hand.cards.index(max(hand.cards))] == won


def test_no_hand_costs_more_than_the_shorter_stack_and_the_last_takes_it():
    hands, _ = hands_of("nash", "random", stack=777, bet=3)
    assert all(sum(hand.won) == 0 and max(hand.won) <= min(hand.stacks) for hand in hands)
    assert 0 in np.add(hands[-1].stacks, hands[-1].won)


def test_cards_are_shown_only_when_both_choose_alike():
    for hand in long_match("nash", "random", 5, "1")[0]:
        assert hand.showdown == ([move.action for move in hand.moves].count(BET) != 1)


def test_all_deals_of_two_different_cards_are_equally_likely():
    deals = Counter(hand.cards for hand in long_match("nash", "random", 5, "1")[0])
    assert set(deals) == {((i,), (j,)) for i in range(1, 6) for j in range(1, 6) if i != j}
    assert chisquare(list(deals.values())).pvalue > 0.001


@pytest.mark.slow
@pytest.mark.parametrize(
    ("first", "second", "cards", "bet"),
    [
        ("nash", "random", 5, "1"),
        ("cutoff:1", "cutoff:2", 3, "1"),
        ("cutoff:14", "cutoff:1", 50, "1"),
        ("bluff:0.25,1/3,0,1", "set:1,3", 4, "5/2"),
    ],
)
def test_simulated_payoffs_are_within_four_standard_errors_of_exact_ones(first, second, cards, bet):
    hands, seat = long_match(first, second, cards, bet)
    antes = np.array([hand.won[seat] for hand in hands]) / 10
    exact = float(Theory(cards, 1, bet).payoff(first, second))
    assert abs(antes.mean() - exact) < 4 * antes.std() / len(antes) ** 0.5 < abs(exact)


def test_players_tilt_in_this_game_too():
    model = Tournament("simplest", "nash=0.5, random=rest", players=64, stack=500, tilt=True, rng=1)
    model.run_model()
    transitions = model.datacollector.get_table_dataframe("transitions")
    assert set(transitions["old_kind"] + ">" + transitions["new_kind"]) == {"nash>random"}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"cards": 1}, "at least 2"),
        ({"cards": 100_001}, "at most 100,000"),
        ({"ante": 0}, "greater than 0"),
        ({"bet": "-1/2"}, "greater than 0"),
        ({"ante": "1e400", "bet": "1e400"}, "at most"),
        ({"bet": 0.1234567}, "fewer digits"),
    ],
)
def test_a_game_that_cannot_be_played_is_refused(settings, message):
    with pytest.raises(InputError, match=message):
        Simplest(**settings)
