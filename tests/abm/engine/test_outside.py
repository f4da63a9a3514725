"""A match played from outside, a decision at a time."""

import copy
from pathlib import Path

import pytest

from pokerlab import agents
from pokerlab.abm import (
    STAY,
    TILT,
    AgentError,
    InputError,
    OutsideMatch,
    Player,
    holdem,
    simplest,
    tilt_rule,
)
from pokerlab.abm.engine import Lineup, MatchSetup, Pairing, hands_in_series

KUHN = Path(__file__).parents[3] / "examples" / "kuhn.py"


class Moody(Player):
    """Counts its decisions and draws from its own generator, so asking it twice would show."""

    asked = 0

    def act(self, spot, rng):
        self.asked += 1
        raises = spot.can_raise and (self.asked % 3 == 0 or self.random.random() < 0.3)
        return spot.min_raise if raises else holdem.CALL


@tilt_rule
def after_a_loss(standing, rng):
    return TILT if standing.won < 0 and rng.random() < 0.5 else STAY


@pytest.mark.parametrize(
    ("mine", "opponent", "settings"),
    [
        ("random", "equity", {"streets": 4, "max_raises": "none"}),
        ("equity", "adaptive", {"streets": 3}),
        ("always_call", Moody, {"streets": 4}),
        ("rational", "equity", {"tilt": after_a_loss, "tilt_kinds": "equity"}),
        ("random", "learner", {"game": "simplest", "cards": 9}),
        (f"{KUHN}:equilibrium", f"{KUHN}:honest", {"game": f"{KUHN}:Kuhn"}),
    ],
)
def test_the_same_seed_and_actions_give_the_hands_of_the_engine(mine, opponent, settings):
    lineup = Lineup(MatchSetup(stack=300, **settings), [mine, opponent])
    match = OutsideMatch(opponent, stack=300, **settings)
    for number in range(4):
        match.restart(7, number)
        while match.spot:
            match.act(lineup.kinds[0].strategy(match.spot, match.rng))
        named = [each._replace(kinds=(lineup.labels[0], each.kinds[1])) for each in match.hands]
        assert named == list(hands_in_series(lineup, Pairing(0, 1, 7), number))
        assert match.chips == 600 * match.won


@pytest.mark.parametrize("action", [1, 10**9, True, 20.0, "fold", None])
def test_an_illegal_action_changes_nothing(action):
    match = OutsideMatch("random", seed=1, streets=4, stack=200)
    twin = copy.deepcopy(match)
    with pytest.raises(InputError, match="Legal: FOLD"):
        match.act(action)
    for each in (match, twin):
        while each.spot:
            each.act(agents.equity(each.spot, each.rng))
    assert match.hands == twin.hands
    with pytest.raises(InputError, match="it is over"):
        match.act(holdem.CALL)


def test_a_choice_that_is_made_at_the_same_moment_is_not_given_away():
    match = OutsideMatch("nash", game="simplest", seed=1)
    for _ in range(4):
        assert (match.so_far.actions, match.so_far.cards) == ((), (match.spot.card,))
        match.act(simplest.FOLD)


def test_a_fault_of_the_opponent_names_its_line_and_stops_the_match():
    @holdem.strategy
    def faulty(spot, rng):
        return holdem.CALL if spot.street < 2 else 1 // 0

    match = OutsideMatch(faulty, seed=1, streets=4)
    while match.spot.street == 0:
        match.act(holdem.CALL)
    with pytest.raises(AgentError, match=r"line \d+: ZeroDivisionError"):
        [match.act(holdem.CALL) for _ in range(2)]
    with pytest.raises(InputError, match="an error has stopped it"):
        match.act(holdem.CALL)


def test_the_papers_tilt_is_refused_because_it_could_not_happen():
    with pytest.raises(InputError, match="tilt can have no effect"):
        OutsideMatch("rational", tilt=True)
