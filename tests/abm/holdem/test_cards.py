import itertools
import math

import numba
import numpy as np
import pytest
import treys
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from pokerlab.abm import InputError
from pokerlab.abm.compiling.stream import STREAM, Stream, start
from pokerlab.abm.holdem.cards import board_cards, card_name, deck_of, hole_cards, shuffle
from pokerlab.abm.holdem.evaluator import compare, rank, showdown
from pokerlab.abm.holdem.starting_hands import HAND_NAMES, STARTING_HANDS, group

TREYS = [treys.Card.new(card_name(card)) for card in range(52)]
NAMES = [card_name(card) for card in range(52)]
RARE = 1e-4  # About 4 standard errors.


def cards(text):
    return tuple(map(NAMES.index, text.split()))


@numba.njit
def five_card_ranks():
    ranks = []
    for a in range(52):
        for b in range(a + 1, 52):
            for c in range(b + 1, 52):
                for d in range(c + 1, 52):
                    for e in range(d + 1, 52):
                        ranks.append(rank((a, b, c, d, e)))
    return np.array(ranks)


@numba.njit
def seven_card_counts():
    counts = np.zeros(7463, np.int64)
    for a in range(52):
        for b in range(a):
            for c in range(b):
                for d in range(c):
                    for e in range(d):
                        for f in range(e):
                            for g in range(f):
                                counts[rank((a, b, c, d, e, f, g))] += 1
    return counts


@numba.njit
def deal(rng, count):
    deals = np.empty((count, 9), np.int64)
    for row in deals:
        deck = shuffle(rng)
        first, second = hole_cards(deck)
        row[:] = first + second + board_cards(deck)
    return deals


def deals(count):
    rng = np.zeros(1, STREAM)[0]
    start(rng, 3)
    return deal(rng, count)


@pytest.mark.slow
def test_every_five_card_hand_ranks_as_in_treys():
    theirs = np.fromiter(map(treys.Evaluator()._five, itertools.combinations(TREYS, 5)), int)
    assert len(theirs) == 2_598_960
    assert len(set(theirs)) == 7462
    assert np.array_equal(five_card_ranks(), theirs)


@pytest.mark.slow
def test_seven_card_hands_have_the_known_count_in_each_category():
    best_of_category = [1, 11, 167, 323, 1600, 1610, 2468, 3326, 6186]
    assert np.add.reduceat(seven_card_counts(), best_of_category).tolist() == [
        *(41_584, 224_848, 3_473_184, 4_047_644, 6_180_020),
        *(6_461_620, 31_433_400, 58_627_800, 23_294_460),
    ]


@pytest.mark.slow
def test_seven_cards_rank_as_in_treys():
    evaluator = treys.Evaluator()
    for row in deals(20_000).tolist():
        theirs = evaluator.evaluate([TREYS[c] for c in row[2:4]], [TREYS[c] for c in row[4:]])
        assert rank(tuple(row[2:])) == theirs


def test_the_six_high_straight_beats_the_wheel():
    assert compare(cards("As 2d"), cards("6c 2h"), cards("3c 4d 5h Ks 9s")) == -1


def test_a_straight_does_not_wrap_round_the_ace():
    assert compare(cards("As 2d"), cards("8c 8h"), cards("Qc Kd 3h 4s 9s")) == -1


def test_the_pot_is_split_when_the_board_is_best_for_both():
    assert compare(cards("As Ad"), cards("2c 3h"), cards("5c 6d 7h 8s 9s")) == 0


def test_the_showdown_of_a_deal_goes_to_the_hand_that_treys_prefers():
    evaluator, rng, flushes = treys.Evaluator(), Stream(4), 0
    for _ in range(10_000):
        deck = shuffle(rng)
        board = [TREYS[c] for c in board_cards(deck)]
        ranks = [evaluator.evaluate([TREYS[c] for c in hole], board) for hole in hole_cards(deck)]
        assert showdown(deck) == np.sign(ranks[1] - ranks[0])
        flushes += 323 <= min(ranks) < 1600
    assert flushes > 300


def dealt_by(word):
    deck = deck_of(word - 2**64 * (word >= 2**63))
    return [*sum(hole_cards(deck), ()), *board_cards(deck)]


def test_a_word_deals_what_taking_cards_out_of_a_list_deals():
    for word in np.random.default_rng(1).integers(2**64, size=5000, dtype=np.uint64).tolist():
        left, rest, expected = list(range(52)), word, []
        for count in range(52, 43, -1):
            place, rest = divmod(rest * count, 2**64)
            expected.append(left.pop(place))
        assert dealt_by(word) == expected


@given(st.tuples(*(st.sampled_from([0, 1, 2, 30, n - 2, n - 1]) for n in range(52, 43, -1))))
def test_the_first_and_the_last_word_of_a_deal_both_give_it(places):
    """Here a carry lost between the halves of a product would deal another card."""
    left, number = list(range(52)), 0
    for count, place in zip(range(52, 43, -1), places, strict=True):
        number = number * count + place
    first, beyond = (-(-n * 2**64 // math.perm(52, 9)) for n in (number, number + 1))
    assert dealt_by(first) == dealt_by(beyond - 1) == [left.pop(place) for place in places]


def test_a_deal_has_nine_different_cards():
    assert (np.diff(np.sort(deals(200_000)), axis=1) > 0).all()


def test_every_two_places_of_a_deal_hold_every_two_cards_equally_often():
    dealt, different = deals(600_000), ~np.eye(52, dtype=bool).ravel()
    for one, other in itertools.combinations(range(9), 2):
        counts = np.bincount(52 * dealt[:, one] + dealt[:, other], minlength=52 * 52)
        assert stats.chisquare(counts[different]).pvalue > RARE / 36


def test_each_hand_gets_a_fresh_shuffle_of_all_52_cards():
    dealt = deals(300_000)
    for place in range(9):
        counts = np.bincount(52 * dealt[0::2, place] + dealt[1::2, 0], minlength=52 * 52)
        assert stats.chisquare(counts).pvalue > RARE / 9


def test_python_deals_what_compiled_code_deals():
    rng = Stream(3)
    for row in deals(100).tolist():
        deck = shuffle(rng)
        assert [*sum(hole_cards(deck), ()), *board_cards(deck)] == row


def test_sklanskys_groups_have_the_known_numbers_of_combinations():
    groups = [group(pair) for pair in itertools.combinations(range(52), 2)]
    assert np.bincount(groups)[1:].tolist() == [28, 30, 34, 50, 98, 68, 102, 132, 784]
    assert [group(cards(c)) for c in ("As Ks", "Kd As", "2h 3h", "Ah 8c")] == [1, 2, 8, 9]


def test_a_group_is_found_by_a_hands_name_and_in_compiled_code():
    assert [group(name) for name in ("AKs", " kao", "32S", "A8o", "1010")] == [1, 2, 8, 9, 2]
    assert numba.njit(lambda a, b: (group((a, b)), group("A9o")))(*cards("Kd As")) == (2, 8)
    with pytest.raises(InputError, match="Write AKs for suited or AKo for offsuit"):
        group("AK")


def test_starting_hands_have_their_usual_names():
    named = [HAND_NAMES[STARTING_HANDS[cards(c)]] for c in ("2c 7d", "Ks As", "Td Th")]
    assert named == ["72o", "AKs", "TT"]
