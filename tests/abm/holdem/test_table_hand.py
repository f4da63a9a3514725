"""The rules of one hand at a table. Players are listed from the small blind round to the button."""

from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pokerlab.abm import Seat, Stream, Table
from pokerlab.abm.engine.interpreted.hand_log import HandLog
from pokerlab.abm.holdem import CALL, FOLD, Holdem, read_cards
from pokerlab.abm.holdem.cards import board_cards, shuffle
from pokerlab.abm.holdem.table_cards import deal_cards
from pokerlab.abm.holdem.table_hand import play_dealt_hand
from pokerlab.abm.rules.deal import DEAL, HouseRules

BLANK = {name: np.zeros(1, DEAL)[0][name].tolist() for name in DEAL.names}
DRY_BOARD, ROYAL_BOARD = "2c 7d 9h Js 3d", "As Ks Qs Js Ts"
PAIRS = ["AcAd", "KcKd", "QcQd", "TcTd", "8c8d", "6c6d", "5c5d", "4c4d", "2d2h"]  # the best first


def play(stacks, actions, holes=PAIRS, board=DRY_BOARD, cards=None, game=None, **house):
    """`actions` are taken in turn and then all call, or a function of the spot chooses them."""
    count, spots, script = len(stacks), [], None if callable(actions) else list(actions)
    deal = SimpleNamespace(**{k: v[:400] if isinstance(v, list) else v for k, v in BLANK.items()})
    deal.seats, deal.number, deal.level, deal.starting_stack = count, 1, 100, 1000
    deal.stacks[:count], deal.players[:count] = stacks[::-1], range(1, count + 1)
    cards = cards or read_cards([*holes[:count][::-1], board])
    deal.cards = [*cards, *(card for card in range(52) if card not in cards)]
    deal.board = deal.cards[2 * count :][:5]

    def ask(spot, rng, _):
        spots.append(spot)
        action = actions(spot) if script is None else script.pop(0) if script else CALL
        assert Holdem.is_legal(spot, action), spot
        return action

    rules = Holdem(**{"streets": 4} | (game or {})).rules()
    play_dealt_hand(deal, ask, rules, HouseRules(**house), Stream(1), Stream(2))
    assert not script, "somebody was not asked to act"
    won, expected = deal.won[:count][::-1], deal.expected[:count][::-1]
    return SimpleNamespace(spots=spots, won=won, expected=expected, deal=deal)


def test_the_seat_after_the_big_blind_acts_first_and_later_the_small_blind():
    spots = play([1000] * 4, []).spots
    assert [spot.position for spot in spots[:8]] == [1, 0, 3, 2, 3, 2, 1, 0]
    assert [spot.to_call for spot in spots[:5]] == [100, 100, 50, 0, 0]
    assert [spot.button for spot in spots[:4]] == [False, True, False, False]


def test_a_spot_has_the_bet_the_pot_and_who_is_still_in():
    spot = play([1000, 2000, 3000, 4000], [300, FOLD], ante=0.1).spots[2]
    assert (spot.bet, spot.put_in, spot.to_call, spot.pot) == (300, 50, 250, 490)
    assert (spot.seats, spot.in_hand, spot.stack, spot.opponent_stack) == (4, 3, 990, 2990)
    assert (spot.opponent, spot.players) == (2, (0, 2, 3, 4, 0, 0, 0, 0, 0))
    assert (spot.min_raise, spot.pot_raise(0.5), spot.max_raise) == (500, 300 + 740 // 2, 990)


def test_an_all_in_of_less_than_a_raise_does_not_reopen_the_betting():
    spot = play([1000, 225, 1000], [CALL] * 3 + [200, 225, CALL]).spots[6]
    assert (spot.position, spot.to_call, spot.can_raise) == (2, 25, False)


def test_two_short_all_ins_that_add_up_to_a_raise_reopen_it_for_who_faces_both():
    first, third = play([1000, 225, 1000, 300], [CALL] * 4 + [200, 225, CALL, 300]).spots[8:10]
    assert (first.can_raise, first.min_raise - 100) == (True, 300)
    assert (third.to_call, third.can_raise) == (75, False)


def test_those_who_called_the_blind_may_not_raise_its_all_in_for_140():
    spots = play([1000, 140, 1000, 1000], [CALL] * 3 + [140]).spots[4:7]
    assert [(spot.to_call, spot.can_raise) for spot in spots] == [(40, False)] * 3


def test_a_check_counts_as_having_acted_before_a_short_all_in():
    spot = play([1000, 130, 1000], [CALL] * 4 + [130, CALL]).spots[6]
    assert (spot.position, spot.to_call, spot.can_raise) == (2, 30, False)


def test_a_big_blind_of_30_is_called_for_100_and_wins_30_from_each():
    played = play([1000, 30, 1000], [], holes=[PAIRS[1], PAIRS[0], PAIRS[2]])
    assert played.spots[0].to_call == 100
    assert played.won == [140 - 100, 60, -100]


def test_the_shortest_all_in_wins_the_main_pot_and_the_next_the_side_pot():
    assert play([300, 1000, 5000], [1000]).won == [900 - 300, 1400 - 1000, -1000]


def test_what_a_folder_put_in_above_an_all_in_goes_to_the_side_pot():
    won = play([200, 1000, 1000], [400, CALL, CALL, FOLD]).won
    assert won == [600 - 200, -400, 400 - 400]


def test_odd_chips_go_one_each_to_the_winners_nearest_after_the_button():
    game = {"small_blind": 0.01}
    two = play([1000] * 3, [CALL, FOLD], board=ROYAL_BOARD, game=game).won
    assert two == [-1, 101 - 100, 100 - 100]
    assert play([1000] * 4, [CALL, CALL, FOLD], board=ROYAL_BOARD).won == [-50, 17, 17, 16]


def test_a_short_ante_wins_only_as_much_of_each_other_ante():
    assert play([1000, 1000, 4], [FOLD], holes=PAIRS[2::-1], ante=0.1).won == [-60, 52, 8]


@pytest.mark.parametrize(
    ("actions", "cap", "rake"),
    [
        ([300, FOLD, FOLD], 9, 0),  # It saw no flop.
        ([310, CALL, FOLD, 900, FOLD], 9, 36),  # 5% of 720, without the uncalled bet
        ([1000], 1, 100),
    ],
)
def test_the_rake_is_a_share_of_the_called_pot_after_a_flop_up_to_its_cap(actions, cap, rake):
    played = play([1000] * 3, actions, rake=0.05, rake_cap=cap)
    assert played.deal.rake == -sum(played.won) == rake


def test_the_winners_bear_the_rake_in_proportion():
    won = play([300, 1000, 5000], [1000], rake=0.1, rake_cap=99).won
    assert won == [810 - 300, 1260 - 1000, -1000]


def test_an_all_in_on_the_turn_is_shared_by_the_cards_that_are_left():
    """Of the 42 cards that nobody holds, the two other kings save the kings."""
    actions = [FOLD, *[CALL] * 4, 1000]
    played = play([1000] * 3, actions, run_outs=2000)
    assert played.won[:2] == [1000, -1000]
    assert played.deal.chances[1] == pytest.approx(2 / 42, abs=4 * (2 * 40 / 42**2 / 2000) ** 0.5)
    assert played.expected[1] == pytest.approx(2000 * played.deal.chances[1] - 1000)
    assert play([1000] * 3, [], run_outs=9).expected == [200, -100, -100]


def chooser(seed):
    rng = np.random.default_rng(seed)

    def choose(spot):
        if spot.can_raise and rng.random() < 0.35:
            return int(rng.choice([spot.min_raise, spot.pot_raise(0.5), spot.max_raise]))
        return FOLD if rng.random() < 0.2 else CALL

    return choose


def shuffled(seed):
    return np.random.default_rng(seed).permutation(52).tolist()


STACKS = st.one_of(st.integers(1, 250), st.integers(1, 3000))
SEEDS = st.integers(0, 10**6)
GAMES = st.fixed_dictionaries(
    {
        "streets": st.integers(1, 4),
        "max_raises": st.sampled_from([0, 1, 3, "none"]),
        "small_blind": st.sampled_from([0, 0.5, 1]),
    }
)


@settings(max_examples=150)
@given(st.lists(STACKS, min_size=2, max_size=9), SEEDS, GAMES, st.sampled_from([0, 0.3]))
def test_chips_are_conserved_and_nobody_wins_more_than_it_risked_from_each(
    stacks, seed, game, ante
):
    house = {"ante": ante, "rake": 0.07, "rake_cap": 2, "run_outs": 2}
    played = play(stacks, chooser(seed), cards=shuffled(seed), game=game, **house)
    assert sum(played.won) + played.deal.rake == 0
    assert sum(played.expected) + played.deal.rake == pytest.approx(0, abs=1e-6)
    for own, won in zip(stacks, played.won, strict=True):
        assert -own <= won <= sum(min(own, other) for other in stacks) - own


@given(st.lists(STACKS, min_size=2, max_size=9), SEEDS)
def test_a_spot_stays_the_same_whatever_the_hidden_cards_are(stacks, seed):
    cards = shuffled(seed)
    spots = play(stacks, chooser(seed), cards=cards).spots
    for turn, spot in list(enumerate(spots))[::3]:
        hidden = [card for card in cards if card not in spot.cards + spot.board]
        swapped = dict(zip(hidden, hidden[1:] + hidden[:1], strict=True))
        other = [swapped.get(card, card) for card in cards]
        assert play(stacks, chooser(seed), cards=other).spots[turn] == spot


@settings(max_examples=200)
@given(STACKS, STACKS, SEEDS, GAMES)
def test_two_seats_play_the_heads_up_hand(button, big_blind, seed, game):
    choose, spots, log = chooser(seed), [], HandLog()

    def act(spot, rng, _):
        spots.append(spot)
        return choose(spot)

    table = Table(100, 1, 1000, Holdem(**game).rules(), log)
    seats = Seat(button, (act, None), 1), Seat(big_blind, (act, None), 2)
    won = Holdem.play_hand(*seats, table, Stream(seed))
    cards = [*log.cards[0], *log.cards[1], *board_cards(shuffle(Stream(seed)))]
    played = play([big_blind, button], chooser(seed), cards=cards, game=game)
    assert (played.spots, played.won) == (spots, [-won, won])
    assert tuple(cards[4:][: played.deal.board_size]) == log.board


def test_every_card_is_as_likely_in_every_place():
    deal, rng, counts = (
        SimpleNamespace(seats=9, cards=[0] * 52, board=[0] * 5),
        Stream(1),
        np.zeros((23, 52)),
    )
    for _ in range(5200):
        deal_cards(deal, rng)
        assert len(set(deal.cards)) == 52
        counts[range(23), deal.cards[:23]] += 1
    degrees = 23 * 51
    assert abs(((counts - 100) ** 2 / 100).sum() - degrees) < 4 * (2 * degrees) ** 0.5
