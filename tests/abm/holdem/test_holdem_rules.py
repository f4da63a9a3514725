"""Single hands, played by the engine's own `play_hand` between scripted players."""

from collections import Counter
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pokerlab.abm import Seat, Stream, Table
from pokerlab.abm.holdem import CALL, FOLD, Holdem, Spot
from pokerlab.abm.holdem.evaluator import compare
from pokerlab.abm.holdem.starting_hands import group
from pokerlab.agents import rational
from pokerlab.agents.holdem.random import random


def play(actions=(), stacks=(1000, 1000), level=100, seed=1, **game):
    """`actions` are taken in turn, or chosen by a function of the spot. The button is first."""
    seen = SimpleNamespace(spots=[], board=None)
    script = None if callable(actions) else list(actions)

    def act(spot, rng, _):
        seen.spots.append(spot)
        action = actions(spot) if script is None else script.pop(0)
        assert Holdem.is_legal(spot, action)
        return action

    log = SimpleNamespace(
        needs_chance=lambda: False,
        dealt=lambda *cards: setattr(seen, "cards", cards),
        showdown=lambda board: setattr(seen, "board", board),
    )
    table = Table(level, 1, 1000, Holdem(**game).rules(), log)
    seen.won = Holdem.play_hand(*(Seat(s, (act, None)) for s in stacks), table, Stream(seed))
    assert not script, "somebody was not asked to act"
    seen.result = seen.board and compare(*seen.cards, seen.board)
    return seen


def test_the_button_posts_the_small_blind_and_acts_first():
    hand = play([FOLD])
    assert (hand.spots[0].button, hand.spots[0].to_call, hand.spots[0].pot) == (True, 50, 150)
    assert hand.won == -50


def test_the_big_blind_still_acts_after_a_call():
    hand = play([CALL, 200, FOLD])
    assert (hand.spots[1].button, hand.spots[1].to_call, hand.spots[1].pot) == (False, 0, 200)
    assert hand.won == -100


def test_each_player_sees_its_own_cards():
    hand = play([CALL, CALL])
    assert tuple(spot.cards for spot in hand.spots) == hand.cards


@pytest.mark.parametrize("stacks", [(1, 1999), (1999, 1)])
def test_with_a_stack_of_one_nobody_acts_and_one_chip_is_at_stake(stacks):
    assert {play([], stacks, seed=seed).won for seed in range(150)} == {-1, 0, 1}


@pytest.mark.parametrize("stacks", [(70, 1930), (1930, 70)])
def test_with_a_stack_of_70_both_risk_70(stacks):
    hand = play([CALL], stacks)
    assert (hand.spots[0].to_call, hand.spots[0].can_raise) == (20, False)
    assert abs(hand.won) == 70
    assert play([FOLD], stacks).won == -50


def test_a_shove_never_puts_in_more_than_the_other_stack():
    hand = play([300, CALL], (1700, 300))
    assert hand.spots[0].max_raise == 300
    assert not Holdem.is_legal(hand.spots[0], 1700)
    assert abs(hand.won) == 300


def test_after_a_raise_to_250_the_least_reraise_is_to_400():
    spot = play([250, FOLD], max_raises=2).spots[1]
    assert spot.min_raise == 400
    assert not Holdem.is_legal(spot, 399)


def test_an_all_in_for_less_than_the_least_reraise_is_legal():
    hand = play([250, 320, CALL], (1680, 320), max_raises=None)
    assert hand.spots[1].min_raise == 320
    assert not hand.spots[2].can_raise
    assert abs(hand.won) == 320


def test_a_raise_need_not_be_a_multiple_of_the_blind():
    assert abs(play([237, CALL]).won) == 237


@pytest.mark.parametrize(("limit", "raises"), [(0, 0), (1, 1), (2, 2), ("none", 9)])
def test_raising_stops_at_the_limit_or_at_all_in(limit, raises):
    hand = play(lambda spot: spot.min_raise if spot.can_raise else CALL, max_raises=limit)
    assert abs(hand.won) == 100 + 100 * raises


@pytest.mark.parametrize(
    ("level", "share", "posted"), [(15, 0.5, 7), (1, 0.5, 0), (100, 1, 100), (100, 0.29, 29)]
)
def test_the_small_blind_is_its_share_of_the_level_rounded_down(level, share, posted):
    assert play([FOLD], level=level, small_blind=share).won == -posted


@given(
    stacks=st.tuples(*[st.integers(1, 400) | st.integers(1, 2 * 10**12)] * 2),
    level=st.integers(1, 300) | st.integers(1, 10**12),
    limit=st.sampled_from([0, 1, 3, None]),
    seed=st.integers(0, 10**6),
)
def test_whatever_is_played_the_loser_pays_what_it_put_in(stacks, level, limit, seed):
    rng, all_in = Stream(seed), min(stacks)
    put_in, folded = {True: min(level // 2, all_in), False: min(level, all_in)}, []

    def anything(spot):
        assert spot.pot == sum(put_in.values())
        assert spot.to_call == put_in[not spot.button] - put_in[spot.button]
        action = random(spot, rng, raise_cap=1.0)
        if action == FOLD:
            folded.append(spot.button)
        else:
            put_in[spot.button] = put_in[not spot.button] if action == CALL else action
        return action

    hand = play(anything, stacks, level, seed, max_raises=limit)
    assert max(put_in.values()) <= all_in
    if folded:
        assert (hand.won, hand.board) == (-put_in[True] if folded[0] else put_in[False], None)
    else:
        assert put_in[True] == put_in[False]
        assert hand.won == put_in[True] * hand.result


OPEN = Spot((0, 5), True, 1000, 1000, 1000, 100, 1, 150, 50, 0, True, 200)
FREE = OPEN._replace(button=False, pot=200, to_call=0)
RAISED = OPEN._replace(raises=1, to_call=100, can_raise=False)
ONE_OF_EACH_GROUP = {group((a, b)): (a, b) for a in range(52) for b in range(a)}


def rational_row(spot, **readings):
    cards = [ONE_OF_EACH_GROUP[number] for number in range(1, 10)]
    return [rational(spot._replace(cards=each), None, **readings) for each in cards]


def test_the_rational_player_follows_its_table():
    assert rational_row(OPEN) == rational_row(FREE) == [200] * 2 + [CALL] * 7
    assert rational_row(OPEN._replace(can_raise=False)) == [CALL] * 9
    assert rational_row(RAISED._replace(can_raise=True)) == [CALL] * 8 + [FOLD]


def test_the_rational_players_readings():
    assert rational_row(OPEN, raise_groups=4, raise_size=2) == [400] * 4 + [CALL] * 5
    assert rational_row(OPEN, raise_size=9)[0] == 1000
    assert rational_row(RAISED, call_groups=4) == [CALL] * 4 + [FOLD] * 5
    assert rational_row(OPEN, limp=False, call_groups=6) == [200] * 2 + [CALL] * 4 + [FOLD] * 3
    assert rational_row(FREE, limp=False)[-1] == CALL


@pytest.mark.parametrize(
    ("spot", "readings", "options", "totals"),
    [
        (OPEN, {}, "fold call raise", (200, 500)),
        (FREE, {}, "fold call raise", (200, 500)),
        (FREE, {"free_fold": False}, "call raise", (200, 500)),
        (OPEN, {"free_fold": False, "raise_cap": 0}, "fold call raise", (200, 200)),
        (OPEN, {"raise_cap": 1}, "fold call raise", (200, 1000)),
        (RAISED, {}, "fold call", None),
        (FREE._replace(can_raise=False), {"free_fold": False}, "call", None),
    ],
)
def test_the_random_player_picks_uniformly_among_its_options(spot, readings, options, totals):
    rng, draws = Stream(4), 24_000
    actions = [random(spot, rng, **readings) for _ in range(draws)]
    counts = Counter({FOLD: "fold", CALL: "call"}.get(action, "raise") for action in actions)
    assert set(counts) == set(options.split())
    share = 1 / len(counts)
    for count in counts.values():
        assert abs(count - share * draws) <= 4 * (draws * share * (1 - share)) ** 0.5
    raises = [action for action in actions if action > 0]
    assert (min(raises), max(raises)) == totals if totals else not raises
