import math
from itertools import combinations, permutations

import numpy as np
import pytest
import treys

from pokerlab.abm import InputError, holdem
from pokerlab.abm.holdem.all_in import boards_won
from pokerlab.abm.holdem.cards import card_name
from pokerlab.abm.holdem.equities import DEALS, WINS, showdowns
from pokerlab.abm.holdem.starting_hands import STARTING_HANDS, hand_index
from pokerlab.abm.holdem.theory import showdowns as counting
from pokerlab.scenarios import duel


@pytest.mark.parametrize(
    ("hand", "other", "percent"),
    [
        ("AA", None, 85.2037),
        ("QQ", None, 79.9252),
        ("AKs", None, 67.0446),
        ("22", None, 50.3340),
        ("72o", None, 34.5836),
        ("AA", "KK", 81.9461),
        ("AKs", "QQ", 46.0485),
    ],
)
def test_equities_are_the_published_ones(hand, other, percent):
    row = holdem.HAND_NAMES.index(hand)
    table = holdem.EQUITY[row, hand_index(other)] if other else holdem.EQUITY_VS_RANDOM[row]
    assert round(100 * holdem.equity(hand, other), 4) == round(100 * table, 4) == percent


def test_two_hands_share_the_whole_pot():
    assert np.abs(holdem.EQUITY + holdem.EQUITY.T - 1).max() < 1e-15


def test_the_boards_to_come_are_won_as_treys_ranks_each_of_them():
    rng, evaluator = np.random.default_rng(1), treys.Evaluator()
    cards = [treys.Card.new(card_name(card)) for card in range(52)]
    for trial in range(30):
        # Dead cards leave few boards, and mostly two suits, so that flushes are common.
        chances = np.tile([5, 5, 1, 1], 13) / 156
        deck = rng.choice(52, 52, replace=False, p=chances).tolist()
        seats, size = 2 + trial % 5, (0, 3, 4)[trial % 3]
        holes, board = np.reshape(deck[: 2 * seats], (-1, 2)).tolist(), deck[12 : 12 + size]
        live = deck[17:28]
        expected = np.zeros(2**seats, int)
        for rest in combinations(live, 5 - size):
            shared = [cards[card] for card in (*board, *rest)]
            ranks = [evaluator.evaluate([cards[a], cards[b]], shared) for a, b in holes]
            expected[sum(2**seat for seat in range(seats) if ranks[seat] == min(ranks))] += 1
        assert (boards_won(holes, board, set(deck) - set(live)) == expected).all()


def test_actual_cards_in_all_their_suits_come_to_the_table_of_starting_hands():
    for hand, other in [("AKs", "QQ"), ("72o", "76s"), ("AA", "AKo")]:
        cards = {"AKs": "AhKh", "72o": "7c2d", "AA": "A♠ A♦"}[hand]
        expected = holdem.EQUITY[hand_index(hand), hand_index(other)]
        assert holdem.equity(cards, other) == pytest.approx(expected, abs=1e-12)
    assert sum(showdowns(["AhKh"])[0][2:]) == math.comb(50, 2) * math.comb(48, 5)


def test_equity_on_a_board_is_a_count_of_outs():
    # Nine hearts are left, and the 3 and the ten of them give the sevens a full house.
    found = showdowns(["AhKh", "QsQd", "7c7d"], "2h 7h Tc 3s")
    assert [each.wins for each in found] == [7, 1, 34]
    assert holdem.equity("2c2d", "3c3d", "4c4d", board="AsKsQsJsTs") == pytest.approx(1 / 3)
    assert holdem.equity("AsKs", board="QsJsTs") == 1


@pytest.mark.parametrize(
    ("hands", "board", "cause"),
    [
        (["AsKs", "AsQd"], "", "As is there twice"),
        (["AsKs", "QQ"], "Ks2c3c", "Ks is there twice"),
        (["AsKs", "QQ"], "2c3c", "three, four or five cards, not 2"),
        (["AsKsQs"], "", "two cards"),
        (["AA", "AA", "AKs"], "", "One deck does not have"),
        (["AKo", "QJo", "T9o", "87o"], "", "more than 5,000 ways"),
        (["AA"] * 11, "", "At most 10"),
    ],
)
def test_cards_that_cannot_be_dealt_are_explained(hands, board, cause):
    with pytest.raises(InputError, match=cause):
        holdem.equity(*hands, board=board)


def test_a_player_s_cards_are_missing_from_the_other_s():
    assert DEALS.sum() == math.comb(52, 2) * math.comb(50, 2)
    for hand, other, deals in [("AA", "AA", 6 * 1), ("AA", "AKs", 6 * 2), ("AKo", "72o", 12 * 12)]:
        assert sum(showdowns([hand, other])[0][2:]) == deals * math.comb(48, 5)


def test_the_top_hands_run_from_aces_to_any_two_cards():
    assert (holdem.EQUITY_VS_TOP[0] == holdem.EQUITY[:, 0]).all()
    assert (holdem.EQUITY_VS_TOP[100] == holdem.EQUITY_VS_RANDOM).all()
    # 1% is 13.26 holdings, which takes AA, KK and QQ. AKs leaves 3, 3 and 6 of them.
    mean = np.average([holdem.equity("AKs", pair) for pair in ("AA", "KK", "QQ")], None, [3, 3, 6])
    assert holdem.EQUITY_VS_TOP[1, hand_index("AKs")] == pytest.approx(mean)


@pytest.mark.parametrize(
    ("written", "name"),
    [("aks", "AKs"), ("KAs", "AKs"), (" 27O ", "72o"), ("qq", "QQ"), ("A10s", "ATs"), (22, "22")],
)
def test_a_hand_is_read_in_any_case_and_order(written, name):
    assert holdem.HAND_NAMES[hand_index(written)] == name


@pytest.mark.parametrize(
    ("written", "advice"),
    [
        ("AAs", "write AA"),
        ("AAo", "write AA"),
        ("1Ko", "no rank 1"),
        ("AK", "AKs for suited or AKo"),
        ("AKx", "Write a pair as QQ"),
        ("", "Write a pair as QQ"),
    ],
)
def test_a_hand_that_does_not_exist_is_explained(written, advice):
    with pytest.raises(InputError, match=f"'{written}' is not a starting hand.*{advice}"):
        holdem.equity(written)


@pytest.mark.slow
def test_the_count_on_a_board_is_that_of_every_two_holdings_ranked_by_treys():
    board = (0, 4, 9, 48, 49)  # 2c 3c 4d Ac Ad: flushes, wheels, full houses and ties
    holdings = list(combinations(sorted(set(range(52)) - set(board)), 2))
    evaluator, cards = treys.Evaluator(), [treys.Card.new(card_name(card)) for card in range(52)]
    shared = [cards[card] for card in board]
    ranks = np.array([evaluator.evaluate([cards[a], cards[b]], shared) for a, b in holdings])
    masks = np.array([2**a + 2**b for a, b in holdings])
    hands = np.array([STARTING_HANDS[holding] for holding in holdings])
    winners, losers = np.nonzero((ranks[:, None] < ranks) & (masks[:, None] & masks == 0))
    expected = np.zeros((169, 169), int)
    np.add.at(expected, (hands[winners], hands[losers]), 3)
    assert (counting.count_wins(np.array([board]), np.array([3])) == expected).all()


@pytest.mark.slow
def test_each_distinct_board_stands_for_all_its_changes_of_suit():
    boards, weights = counting.distinct_boards()
    assert (len(boards), weights.sum()) == (134_459, 2_598_960)
    for board, weight in zip(boards[::500].tolist(), weights[::500], strict=True):
        changed = {
            frozenset(card - card % 4 + suits[card % 4] for card in board)
            for suits in permutations(range(4))
        }
        assert len(changed) == weight


def test_make_saves_the_counts_of_all_the_boards_that_it_is_given(pokerlab, monkeypatch):
    boards = np.array([[0, 5, 10, 15, 51]] * 2001)  # more than are counted at a time
    monkeypatch.setattr(counting, "distinct_boards", lambda: (boards, np.ones(2001, np.int64)))
    pokerlab.text("equity", "--make", "table.npz")
    with np.load("table.npz") as made:
        assert (made["deals"] == DEALS).all()
        assert made["wins"].shape == WINS.shape
        assert (made["wins"] == counting.count_wins(boards[:1], np.array([2001]))).all()


@pytest.mark.filterwarnings("error")
def test_a_user_s_strategy_reads_the_tables_and_still_compiles():
    @holdem.strategy
    def reader(spot, rng):
        mine = spot.starting_hand
        agree = holdem.EQUITY[mine, mine] == 0.5
        agree &= holdem.EQUITY_VS_RANDOM[mine] == holdem.EQUITY_VS_TOP[100, mine]
        return holdem.CALL if agree else holdem.FOLD

    ours, theirs = (duel(a, "random", matches=200, seed=1) for a in (reader, "always_call"))
    assert (ours.wins, ours.hands) == (theirs.wins, theirs.hands)


def test_the_command_shows_an_equity(pokerlab):
    assert "AKs against QQ: equity 46.0485%" in pokerlab.text("equity", "kas", "qq")
    assert round(pokerlab.json("equity", "AA")["equity"], 6) == 0.852037
    found = pokerlab.json("equity", "AhKh", "QsQd", "7c7d", "--board", "2h7hTc3s")
    assert [round(42 * each["equity"]) for each in found["hands"]] == [7, 1, 34]


def test_the_command_refuses_bad_input(pokerlab):
    assert "'AAs' is not a starting hand" in pokerlab.error("equity", "KK", "AAs")
    assert "Give some hands" in pokerlab.error("equity")
    assert "Cannot write" in pokerlab.error("equity", "--make", "absent/table.npz")
