import numpy as np
import pytest

from pokerlab.abm import SeenHand, SeenMatch, Stream, holdem
from pokerlab.abm.engine.entrants.lineup import Lineup
from pokerlab.abm.engine.entrants.pairing import Pairing, open_series
from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.engine.entrants.setup import MatchSetup
from pokerlab.abm.engine.interpreted.interpreter import replay
from pokerlab.abm.engine.series import hands_in_series
from pokerlab.abm.holdem import CALL, FOLD
from pokerlab.abm.holdem.starting_hands import STARTING_HANDS
from pokerlab.abm.kinds.kind import kind_of
from pokerlab.scenarios import duel

HOLDINGS = [(a, b) for a in range(52) for b in range(a)]
CARDS = {holdem.HAND_NAMES[STARTING_HANDS[cards]]: cards for cards in HOLDINGS}


def spot(hand, depth=100, facing="blind", can_raise=None):
    """At blinds of 50 and 100, facing the blind, a limp, or a raise to a total."""
    stack = int(100 * depth)
    put_in, bet = {"blind": (50, min(100, stack)), "limp": (100, 100)}.get(facing, (100, facing))
    raises = int(facing not in ("blind", "limp"))
    return holdem.Spot(
        cards=CARDS.get(hand, hand),
        button=facing == "blind",
        stack=stack,
        opponent_stack=stack,
        starting_stack=stack,
        level=100,
        hand=1,
        pot=put_in + bet,
        to_call=bet - put_in,
        raises=raises,
        can_raise=(raises == 0 and bet < stack) if can_raise is None else can_raise,
        min_raise=min(stack, max(200, 2 * bet - 100)),
    )


def action(agent, seen, **game):
    return kind_of(agent, holdem.Holdem(**game)).strategy(seen, Stream(1))


def test_the_two_simplest_players_do_as_their_names_say():
    assert action("always-call", spot("72o", facing=10_000)) == CALL
    assert action("always-shove", spot("72o")) == 10_000
    assert action("always-shove", spot("72o", facing=300)) == CALL


def test_equity_calls_with_a_hand_at_a_good_price_and_folds_it_at_a_bad_one():
    assert action("equity", spot("T7o", facing=200)) == CALL
    assert action("equity", spot("T7o", facing=5000)) == FOLD
    assert action("equity", spot("AA", facing=10_000)) == CALL


def test_equity_raises_a_favourite_that_the_sklansky_table_leaves_out():
    assert action("equity", spot("A8o")) == 300
    assert action("equity", spot("32s", facing="limp")) == CALL


@pytest.mark.parametrize(
    ("facing", "plays", "share"), [("blind", 1000, 0.583), (1000, CALL, 0.374)]
)
def test_push_fold_plays_the_equilibrium_at_ten_big_blinds(facing, plays, share):
    strategy, rng = kind_of("push-fold", holdem.Holdem()).strategy, Stream(1)
    actions = [strategy(spot(cards, 10, facing), rng) for cards in HOLDINGS]
    assert set(actions) == {plays, FOLD}
    # Its nearest chart is for 10.08 big blinds, which may move one offsuit hand: 12 holdings.
    assert actions.count(plays) / 1326 == pytest.approx(share, abs=12 / 1326)


@pytest.mark.parametrize(
    ("seen", "expected"),
    [
        (spot("72o", 0.6), CALL),  # ten more chips for a pot of 120
        (spot("72o", 10, "limp"), CALL),
        (spot("AA", 10, "limp"), 1000),
        (spot("KK", 10**6), FOLD),
        (spot("AA", 10**6), 10**8),
        (spot("T9o", 1000, 200), CALL),
        (spot("T9o", 1000, 20_000), FOLD),
        (spot("AA", 1000, 200, can_raise=True), 100_000),
        (spot("T9o", 1000, can_raise=False), CALL),
    ],
)
def test_push_fold_has_a_sensible_answer_outside_its_own_game(seen, expected):
    assert action("push_fold", seen) == expected


@pytest.mark.slow
def test_push_fold_solves_for_the_game_s_small_blind():
    assert action("push_fold", spot("K2o", 10), small_blind=0.5) == 1000
    assert action("push_fold", spot("K2o", 10), small_blind=0) == FOLD


@pytest.mark.slow
@pytest.mark.parametrize("agent", ["equity", "push_fold"])
def test_a_strong_player_s_compiled_matches_are_its_interpreted_ones(agent):
    settings = {"max_raises": "none", "stack": 2000}
    lineup = Lineup(MatchSetup(**settings), [agent, "random"])
    matches = [list(hands_in_series(lineup, Pairing(0, 1, 3), n)) for n in range(40)]
    assert duel(agent, "random", matches=40, seed=3, **settings).hands == sum(map(len, matches))


@pytest.mark.slow
@pytest.mark.parametrize(("agent", "matches"), [("equity", 10_000), ("adaptive", 300)])
def test_the_best_players_beat_rational_and_beat_random_more_often_than_it_does(agent, matches):
    settings = {"matches": matches, "seed": 1, "workers": 1}
    papers = duel("rational", "random", matches=10_000, seed=2).win_rate
    assert duel(agent, "rational", **settings).win_rate.low > 0.5
    assert duel(agent, "random", **settings).win_rate.low > papers.high


def gain_from_early_to_late(agent):
    """Chips a hand in hands 31 to 50 less those in hands 1 to 10, and the standard error."""
    lineup = Lineup(MatchSetup(blinds="constant"), [agent, "rational:call_groups=4"])
    gains = []
    for match in open_series(lineup, Pairing(0, 1, 1), range(400)):
        won = [hand.won[0] for hand in replay(lineup, match, PlayerStates(1), until=50)]
        gains.append(sum(won[30:]) / 20 - sum(won[:10]) / 10)
    return np.mean(gains), np.std(gains, ddof=1) / len(gains) ** 0.5


@pytest.mark.slow
def test_adaptive_wins_more_from_a_tight_player_as_the_match_goes_on():
    gain, error = gain_from_early_to_late("adaptive")
    assert gain > 4 * error


@pytest.mark.slow
def test_adaptive_gains_nothing_over_a_match_if_it_does_not_learn():
    gain, error = gain_from_early_to_late("adaptive:patience=1e9")
    assert gain < 2 * error


def shown(player, seen, reply):
    """Has the player act in this spot, and shows it how the opponent played the hand."""
    mine = (player.act(seen, Stream(1)),)
    player.after_hand(SeenHand(1, 100, seen.button, 0, 0, seen.cards, None, (), mine, (reply,), 0))


@pytest.fixture
def adaptive():
    return PlayerStates(1).of(0, kind_of("adaptive", holdem.Holdem()))


def test_adaptive_bluffs_a_player_who_folds_and_forgets_that_after_the_match(adaptive):
    for _ in range(50):
        shown(adaptive, spot("AA", 2), reply=FOLD)
    assert adaptive.act(spot("72o"), Stream(1)) == 200
    adaptive.after_match(SeenMatch(won=True, hands=50))
    assert adaptive.act(spot("72o"), Stream(1)) in (FOLD, CALL)


@pytest.mark.parametrize(("habit", "expected"), [(1000, CALL), (CALL, FOLD)])
def test_adaptive_calls_a_frequent_raiser_and_folds_to_a_rare_one(adaptive, habit, expected):
    for _ in range(100):
        shown(adaptive, spot("72o", facing="limp" if habit == CALL else habit), reply=habit)
    assert adaptive.act(spot("Q8o", facing=1000), Stream(1)) == expected
