"""Betting after the flop, and what a strategy can read off the board."""

import math
from itertools import combinations
from random import Random
from types import SimpleNamespace

import pytest
import treys

from pokerlab.abm import InputError, Seat, Stream, Table, Tournament, holdem
from pokerlab.abm.engine import Lineup, MatchSetup, Pairing, Referee, play_series
from pokerlab.abm.holdem import CALL, FOLD, Category, Holdem, Spot, evaluate, read_cards
from pokerlab.abm.holdem.cards import card_name
from pokerlab.scenarios import check, duel

CHECKS = [CALL, CALL]


def play(actions, stacks=(1000, 1000), streets=4, **game):
    seen, script = SimpleNamespace(spots=[], face_up=None, shown=None), list(actions)

    def act(spot, rng, _):
        seen.spots.append(spot)
        assert Holdem.is_legal(spot, script[0])
        return script.pop(0)

    log = SimpleNamespace(
        needs_chance=lambda: False,
        dealt=lambda *cards: None,
        turned_up=lambda board: setattr(seen, "face_up", board),
        showdown=lambda board: setattr(seen, "shown", board),
    )
    table = Table(100, 1, 1000, Holdem(streets=streets, **game).rules(), log)
    seen.won = Holdem.play_hand(*(Seat(s, (act, None)) for s in stacks), table, Stream(1))
    assert not script, "somebody was not asked to act"
    return seen


def spot_with(cards, board="", **fields):
    dealt = read_cards(board)
    first = Spot(read_cards(cards), True, 1000, 1000, 1000, 100, 1, 200, 0, 0, True, 200)
    board = (*dealt, *[-1] * (5 - len(dealt)))
    return first._replace(street=max(len(dealt) - 2, 0), board=board, **fields)


@pytest.mark.parametrize("streets", [1, 2, 3, 4])
def test_a_spot_shows_the_cards_dealt_so_far_and_the_big_blind_opens_after_the_flop(streets):
    hand = play(CHECKS * streets, streets=streets)
    assert [spot.street for spot in hand.spots] == sorted([*range(streets)] * 2)
    assert [spot.button for spot in hand.spots] == [True, False] + [False, True] * (streets - 1)
    for spot in hand.spots:
        size = (0, 3, 4, 5)[spot.street]
        assert spot.board == (*hand.shown[:size], *[-1] * (5 - size))


def test_a_fold_on_the_turn_loses_what_was_put_in_and_leaves_the_river_unseen():
    hand = play([300, CALL, CALL, CALL, 500, FOLD])
    assert (hand.won, hand.shown) == (-300, None)
    assert hand.face_up[4] == -1 not in hand.face_up[:4]


def test_raises_and_their_least_size_start_anew_on_each_street():
    hand = play([400, CALL, 550, 700, CALL, FOLD], max_raises=2)
    facts = [(spot.raises, spot.can_raise, spot.min_raise) for spot in hand.spots[2:]]
    assert facts == [(0, True, 500), (1, True, 700), (2, False, 850), (0, True, 800)]


def test_a_last_bet_may_be_less_than_the_level_and_then_nobody_acts():
    hand = play([400, CALL, 430, CALL], stacks=(1570, 430))
    assert (abs(hand.won), len(hand.shown)) == (430, 5)


@pytest.mark.parametrize("streets", [0, 5, 2.5, "flop"])
def test_there_are_one_to_four_streets(streets):
    with pytest.raises(InputError, match="streets"):
        Holdem(streets=streets)


def test_rank_category_and_strength_agree_with_treys():
    draws, referee = Random(1), treys.Evaluator()
    cards = [treys.Card.new(card_name(card)) for card in range(52)]
    suited = set()
    for number in range(45):
        # Few suits, or few ranks, bring flushes and full houses.
        deck = [range(52), [*range(0, 52, 4), 1, 5, 50], range(32, 52)][number % 3]
        dealt = draws.sample(deck, 5 + number // 15)
        dealt.sort(key=lambda card: number % 2 == 0 and card % 4 == 0)  # clubs to the board
        hole, board = dealt[:2], [cards[card] for card in dealt[2:]]
        spot, mine = spot_with(hole, dealt[2:]), referee.evaluate([cards[c] for c in hole], board)
        rest = [cards[card] for card in range(52) if card not in dealt]
        others = [referee.evaluate(list(two), board) for two in combinations(rest, 2)]
        halves = sum((mine < other) + (mine <= other) for other in others)
        assert spot.strength == halves / (2 * len(others))
        assert (spot.rank, spot.category) == (mine, min(9 - referee.get_rank_class(mine), 8))
        suited.add(max(sum(card % 4 == suit for card in dealt[2:]) for suit in range(4)))
    assert suited >= {2, 3, 4, 5}


def test_before_the_flop_two_cards_rank_as_the_worst_hand_that_they_can_become():
    aces, ace_king = spot_with("As Ah"), spot_with("As Ks")
    assert (aces.rank, aces.category) == evaluate("As Ah 4c 3c 2d")
    assert (ace_king.rank, ace_king.category) == evaluate("As Ks 4c 3c 2d")
    assert aces.strength == holdem.equity("AA")


def test_a_raise_of_the_pot_calls_first_and_stays_legal():
    facing = spot_with("As Ah", pot=400, to_call=200, min_raise=500)  # 100 against 300
    assert [facing.pot_raise(share) for share in (0, 0.5, 1, 2)] == [500, 600, 900, 1000]


@pytest.mark.parametrize(
    "cards",
    ["As Ks Qs Js Ts", "asKSqsJs10s", "A♠, K♠️, Q♠, J♠, 10♠", ["As", "Ks", 43, 39, 35, -1, "2c"]],
)
def test_the_evaluator_takes_cards_as_people_write_them(cards):
    assert evaluate(cards) == (1, Category.STRAIGHT_FLUSH)
    assert str(evaluate(cards)) == "royal flush"


@pytest.mark.parametrize(
    ("cards", "message"),
    [
        ("As Ks", "not 2"),
        ("As As Qs Js Ts", "As is there twice"),
        ("As Kx Qs Js Ts", "'Kx' is not a card"),
        ("A K Q J T", "'A' is not a card"),
        ([1, 2, 3, 4, 52], "52 is not a card"),
    ],
)
def test_the_evaluator_refuses_what_is_no_hand(cards, message):
    with pytest.raises(InputError, match=message):
        evaluate(cards)


@holdem.strategy
def reader(spot, rng):
    if spot.can_raise and (spot.category >= Category.TWO_PAIR or spot.strength > 0.8):
        return spot.pot_raise(share=0.5) if spot.rank * 100 > 300_000 else spot.pot_raise()
    has_an_ace = max(spot.board) >= 48
    return FOLD if spot.to_call and has_an_ace and spot.category == Category.HIGH_CARD else CALL


@pytest.mark.slow
@pytest.mark.filterwarnings("error::pokerlab.abm.values.errors.InterpretedWarning")
def test_a_strategy_that_reads_the_board_compiles_and_plays_as_python_does():
    lineup = Lineup(MatchSetup(streets=4, max_raises=2, stack=500), [reader, "random"])
    slow, fast = (
        play_series(Referee(lineup, compile=compile), Pairing(0, 1, 1), range(40))
        for compile in (False, True)
    )
    assert (slow == fast).all()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("streets", "max_raises", "stack", "win_rate", "hands"),
    [
        (2, 1, 500, 0.870, 33.6),
        (2, 1, 10_000, 0.935, 72.4),
        (3, 1, 500, 0.942, 29.8),
        (3, 1, 10_000, 0.986, 60.7),
        (4, 1, 500, 0.971, 27.3),
        (4, 1, 10_000, 0.997, 53.6),
        (4, "none", 500, 0.972, 26.7),
        (4, "none", 10_000, 0.998, 51.8),
    ],
)
def test_rational_beats_random_as_an_independent_program_found(
    streets, max_raises, stack, win_rate, hands
):
    """Within four standard errors, and the rounding. That program played 400,000 matches."""
    keys = {"streets": streets, "max_raises": max_raises, "stack": stack}
    result = duel("rational", "random", matches=40_000, seed=1, workers=1, **keys)
    for found, expected, rounding in (
        (result.win_rate, win_rate, 0.0005),
        (result.hands_per_match, hands, 0.05),
    ):
        error = (found.high - found.low) / 2 / 1.96 * math.sqrt(1 + 40_000 / 400_000)
        assert abs(found.value - expected) < 4 * error + rounding


def test_equity_beats_rational_on_four_streets():
    assert duel("equity", "rational", streets=4, matches=500, seed=1, workers=1).win_rate.low > 0.8


def test_a_tournament_with_tilt_replays_its_streets():
    model = Tournament(players=16, streets=4, tilt=True, stack=500, rng=1)
    model.run_model()
    hands = [hand for match in model.matches for hand in match.replay()]
    assert {len(hand.board) for hand in hands if not hand.showdown} == {0, 3, 4, 5}


def opens_to_three(spot, rng):
    """Legal on one street, where nobody has put in more before the first raise."""
    return min(3 * spot.level, spot.max_raise) if spot.can_raise and not spot.raises else CALL


@pytest.mark.slow
def test_check_fails_an_agent_on_later_streets_only_if_it_is_written_for_them():
    def on_the_river(spot, rng):
        return spot.level if spot.street == 3 else CALL

    (old,), (new,) = (check(holdem.strategy(each)) for each in (opens_to_three, on_the_river))
    assert (old.problems, new.limits) == ([], [])
    assert "cannot play with streets=4" in old.limits[0]
    assert "street=3" in new.problems[0]
