import mesa
import numpy as np
import pytest

from pokerlab.abm import SeenHand, SeenMatch
from pokerlab.abm.engine.entrants.player_objects import new_player
from pokerlab.abm.kinds.kind import kind_of
from pokerlab.abm.simplest import BET, FOLD, Simplest, Spot, Theory
from pokerlab.scenarios.contests.duels import duel

HANDS = 6000


def taught(opponent, own_action=None, spec="learner"):
    """A learner who has seen many hands, in which it played `own_action`, or else as it chose."""
    cards, rng = len(opponent), np.random.default_rng(1)
    kind = kind_of(spec, Simplest(cards=cards))
    player = new_player(kind.agent, mesa.Model(rng=1), kind, seed=1)
    for number in range(HANDS):
        own, other = (rng.permutation(cards)[:2] + 1).tolist()
        action = own_action or player.act(spot(own, cards), None)
        answer = BET if rng.random() < opponent[other - 1] else FOLD
        shown = (other,) if action == answer else None
        player.after_hand(
            SeenHand(number, 1, True, 9, 9, (own,), shown, (), (action,), (answer,), 0)
        )
    return player


def spot(card, cards, bet=1):
    return Spot(card, cards, 1, bet, 9, 9, 9, 1, 1)


@pytest.mark.slow
@pytest.mark.parametrize("own_action", [BET, FOLD, None])
def test_the_estimate_is_right_whichever_showdowns_the_learner_gets_to_see(own_action):
    """Showdowns alone would say 1 for every card to one who always bets, and 0 to a folder."""
    opponent = [0.2, 0.5, 0.9]
    # The shown half of the hands alone gives a standard error of at most sqrt(q / (HANDS / 3)).
    error = (1 / (HANDS / 3)) ** 0.5
    assert taught(opponent, own_action).estimate == pytest.approx(opponent, abs=4 * error)


@pytest.mark.slow
@pytest.mark.parametrize("spec", ["learner", "learner:bands=3"])
def test_the_learner_plays_the_best_response_to_its_estimate_at_the_present_stakes(spec):
    player = taught([0.9, 0.1, 0.3, 0.6, 0.2, 0.8, 1.0], spec=spec)
    for bet in (1, 2, 9):
        bets = tuple(card for card in range(1, 8) if player.act(spot(card, 7, bet), None) == BET)
        assert bets == Theory(7, 1, bet).best_response(player.estimate).cards


def test_in_a_large_deck_neighbouring_cards_share_an_estimate():
    estimate = taught([0] * 60 + [1] * 40).estimate
    assert len(set(estimate)) == 10
    assert np.round(estimate).tolist() == [0] * 60 + [1] * 40


def test_the_learner_meets_each_opponent_afresh():
    player = taught([0, 0, 1])
    player.after_match(SeenMatch(won=True, hands=HANDS))
    assert player.estimate == [0.5] * 3


@pytest.mark.parametrize("habit", ["cutoff:1", "set:1,3", "cutoff:2", "cutoff:3"])
def test_the_learner_beats_each_habit_of_the_papers_cycle(habit):
    settings = {"game": "simplest", "stack": 300, "blinds": [10], "seed": 1, "workers": 1}
    assert duel("learner", habit, matches=40, **settings).win_rate.low > 0.5
