"""The solver of whole matches, against real matches and against figures worked out apart."""

import numpy as np
import pytest

from pokerlab.abm import InputError, holdem
from pokerlab.abm.engine import Lineup, MatchSetup, Referee
from pokerlab.abm.holdem.theory.whole_match import solve_reply, worked_out_win_rate
from pokerlab.scenarios import duel

SHORT = {"stack": 60, "blinds": [7, 20, 90], "hands_per_level": 3}


def referee(*agents, compile=True, **settings):
    return Referee(Lineup(MatchSetup(**settings), agents), compile=compile)


def reply_to(agent, **settings):
    return solve_reply(referee(agent, **settings), 0, 1, lambda done, total: None)


def is_within_four_errors(figure, rate):
    return abs(figure - rate.value) < 4 * (rate.high - rate.low) / 3.92


@pytest.mark.slow
@pytest.mark.parametrize(("stack", "exact"), [(500, 0.7004), (10_000, 0.7393)])
def test_the_solver_gives_the_known_win_rate_of_rational_against_random(stack, exact):
    """The grid makes small pots look riskier than they are, which costs it up to 0.003."""
    found = worked_out_win_rate(referee("rational", "random", stack=stack), (0, 1), 1)
    assert found == pytest.approx(exact, abs=0.004)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("agents", "rules"),
    [
        (("equity", "random"), {}),
        (("nash", "rational"), {"small_blind": 1}),
        (("random", "equity"), {"max_raises": 0, "small_blind": 0.2}),
    ],
)
def test_the_solvers_win_rate_is_that_of_real_matches(agents, rules):
    worked_out = worked_out_win_rate(referee(*agents, **SHORT, **rules), (0, 1), 1, points=60)
    real = duel(*agents, matches=50_000, seed=1, workers=1, **SHORT, **rules).win_rate
    assert is_within_four_errors(worked_out, real)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("agent", "stack", "most"),
    [("rational", 500, 0.975), ("random", 10_000, 0.979)],
)
def test_the_reply_comes_within_a_point_of_the_most_that_can_be_won(agent, stack, most):
    played = duel(reply_to(agent, stack=stack), agent, stack=stack, matches=20_000, seed=2)
    assert most - 0.01 < played.win_rate.low < most + 0.001


def test_an_agent_gets_the_same_reply_compiled_or_not():
    tiny = {"stack": 4, "blinds": [2]}
    fast, slow = (
        solve_reply(referee("equity", compile=compile, **tiny), 0, 1, lambda *_: None)
        for compile in (True, False)
    )
    assert np.array_equal(fast.memory["charts"], slow.memory["charts"])


@pytest.mark.slow
def test_the_reply_waits_for_an_agent_who_gives_up_after_some_hands():
    @holdem.strategy
    def tires(spot, rng):
        if spot.hand > 5:
            return holdem.FOLD
        return spot.max_raise if spot.can_raise else holdem.CALL

    settings = {"stack": 100, "blinds": [10]}
    assert duel(reply_to(tires, **settings), tires, seed=1, matches=2000, **settings).wins > 1990


@pytest.fixture(scope="module")
def reply():
    return reply_to("rational", **SHORT)


def test_a_saved_reply_plays_the_same_matches(reply, tmp_path):
    reply.save(tmp_path / "reply.npz")
    kept, named = (
        duel(agent, "rational", matches=2000, seed=1, **SHORT)
        for agent in (reply, str(tmp_path / "reply.npz"))
    )
    assert (named.kinds[0], named.wins, named.hands) == ("reply", kept.wins, kept.hands)
    assert kept.win_rate.low > 0.5
    with pytest.raises(InputError, match="cannot go on learning"):
        duel(f"{tmp_path / 'reply.npz'}:frozen=false", "random")


@pytest.mark.parametrize(
    "settings",
    [{"stack": 1}, {"stack": 10**6}, {"max_raises": 0}, {"max_raises": "none", "streets": 4}],
)
@pytest.mark.parametrize("agent", ["the reply", "nash"])
def test_charts_are_played_legally_under_other_rules(reply, agent, settings):
    agent = reply if agent == "the reply" else agent
    assert 0 < duel(agent, "random:raise_cap=1", matches=500, seed=1, **settings).wins <= 500
