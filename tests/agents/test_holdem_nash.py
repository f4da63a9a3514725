"""Hold'em's `nash`, and the charts that it ships with."""

import numpy as np
import pytest

from pokerlab import agents
from pokerlab.abm import holdem
from pokerlab.abm.engine import Lineup, MatchSetup, Referee
from pokerlab.abm.holdem.theory import nash_charts
from pokerlab.abm.holdem.theory.nash_charts import (
    ALWAYS,
    FIRST_CALL_ROW,
    NASH_DEPTHS,
    sizes_at,
    solve_chart,
)
from pokerlab.abm.holdem.theory.one_raise import OneRaise, exploitability
from pokerlab.abm.holdem.theory.whole_match import solve_reply
from pokerlab.agents.holdem.nash import CHARTS
from pokerlab.scenarios import duel


def play_of(chart):
    button, big_blind = chart / ALWAYS
    opens, answers = (
        np.diff(seat[:FIRST_CALL_ROW], axis=0, prepend=0) for seat in (button, big_blind)
    )
    return OneRaise(opens, answers[1:], big_blind[FIRST_CALL_ROW:], button[FIRST_CALL_ROW:])


def test_no_chart_gives_away_more_than_a_trifle():
    for chart in range(NASH_DEPTHS):
        sizes = sizes_at(chart)
        most = 0.001 if sizes[-1] <= 200 else 0.005  # big blinds a hand
        assert -1e-12 < exploitability(play_of(CHARTS[chart]), sizes) < most


def test_a_chart_for_another_depth_is_no_equilibrium():
    assert exploitability(play_of(CHARTS[15]), sizes_at(25)) > 0.02


@pytest.mark.slow
def test_the_command_makes_the_charts_that_ship(pokerlab, monkeypatch):
    """One depth is solved. Another machine's arithmetic may end at another equilibrium."""
    solved = solve_chart(20)
    assert exploitability(play_of(solved), sizes_at(20)) < 0.001
    assert np.abs(solved - CHARTS[20].astype(float)).mean() < 0.02 * ALWAYS
    monkeypatch.setattr(nash_charts, "solve_chart", CHARTS.__getitem__)
    pokerlab.text("solve", "holdem", "--make", "charts.npz")
    assert np.array_equal(np.load("charts.npz")["charts"], CHARTS)


@pytest.mark.slow
def test_the_best_reply_wins_at_most_53_percent():
    reply = solve_reply(Referee(Lineup(MatchSetup(stack=500), ["nash"])), 0, 1, lambda *_: None)
    assert duel(reply, "nash", stack=500, matches=20_000, seed=1).win_rate.high < 0.53


@pytest.mark.slow
@pytest.mark.parametrize(
    "other",
    ["random", "rational", "equity", "push_fold", "adaptive", "always_call", "always_shove"],
)
def test_no_built_in_agent_beats_it(other):
    assert duel("nash", other, matches=5000, seed=1).win_rate.low > 0.5


@pytest.mark.slow
def test_a_strategy_that_calls_it_plays_the_same_matches():
    @holdem.strategy
    def borrowed(spot, rng):
        return agents.nash(spot, rng)

    one, other = (duel(each, "random", matches=300, seed=1) for each in (borrowed, "nash"))
    assert (one.wins, one.hands) == (other.wins, other.hands)
