from fractions import Fraction as F

import pytest

from pokerlab.abm import AgentError, InputError
from pokerlab.abm.kinds.kind import kind_of
from pokerlab.abm.simplest import Simplest, Theory
from pokerlab.scenarios.contests.duels import duel

MINE = """
    import random

    from pokerlab.abm import simplest

    @simplest.betting
    def ramp(game, top=1.0):
        return [top * card / game.cards for card in range(1, game.cards + 1)]

    @simplest.betting
    def short(game):
        return [0.5]

    @simplest.betting
    def unseeded(game):
        return [random.random()] * game.cards
"""


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ("cutoff", [0, 1, 1]),
        ("cutoff:3", [0, 0, 1]),
        ("set", [1, 0, 1]),
        ("set:", [0, 0, 0]),
        ("set:2, 1", [1, 1, 0]),
        ("bluff", [F(1, 3), F(1, 3), 1]),
        ("bluff:1/3, 0.25, 1", [F(1, 3), F(1, 4), 1]),
        ("constant", [F(1, 2)] * 3),
        ("constant:0.4", [F(2, 5)] * 3),
        ("random", [F(1, 2)] * 3),
        ("nash", [F(1, 3), F(1, 3), 1]),
    ],
)
def test_a_player_bets_as_its_name_says(spec, expected):
    assert kind_of(spec, Simplest()).numbers == expected


def test_nash_follows_the_deck_and_the_stakes():
    assert kind_of("nash", Simplest(cards=4)).numbers == [F(1, 3), 0, 1, 1]
    assert kind_of("nash", Simplest(bet=5)).numbers == [0, 0, 1]


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("cutoff:4", "no card 4 in a deck of 3"),
        ("cutoff:0", "no card 0"),
        ("set:1,7", "no card 7"),
        ("set:1.5", "whole number"),
        ("bluff:1,1.2,1", "1.2: it should be at most 1"),
        ("bluff:1,1", "each of the 3 cards .* has 2"),
        ("constant:-0.1", "at least 0"),
        ("learner:bands=0", "at least 1"),
        ("rational", "plays holdem"),
    ],
)
def test_a_player_who_does_not_fit_the_game_is_refused(spec, message):
    with pytest.raises(InputError, match=message):
        kind_of(spec, Simplest())


@pytest.mark.slow
def test_a_users_betting_agent_serves_the_theory_and_matches(write):
    ramp = f"{write('mine.py', MINE)}:ramp:top=0.5"
    assert Theory(4).probabilities(ramp) == (F(1, 8), F(1, 4), F(3, 8), F(1, 2))
    settings = {"game": "simplest", "cards": 4, "matches": 6000, "seed": 1}
    mine = duel(ramp, "nash", workers=2, **settings)
    built_in = duel("bluff:1/8,1/4,3/8,1/2", "nash", workers=1, **settings)
    assert (mine.wins, mine.hands) == (built_in.wins, built_in.hands)


@pytest.mark.parametrize(
    ("name", "error", "message"),
    [
        ("short", InputError, "short needs a probability for each"),
        ("ramp:top=1.5", InputError, "card 3 = 1.5: it should be at most 1"),
        ("unseeded", AgentError, "ignores the seed"),
    ],
)
def test_a_users_betting_agent_is_checked_before_play(write, name, error, message):
    with pytest.raises(error, match=message):
        kind_of(f"{write('mine.py', MINE)}:{name}", Simplest())
