"""Players who run as Python, and are called back from a compiled match."""

import signal
import threading
from collections import deque

import numpy as np
import pytest

from pokerlab.abm import RECOVER, STAY, TILT, AgentError, Player, holdem, tilt_rule
from pokerlab.abm.engine import (
    Cancelled,
    Lineup,
    MatchSetup,
    Pairing,
    Referee,
    cancelled_by,
    play_series,
)
from pokerlab.abm.engine.entrants.pairing import open_series
from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.engine.user_code import watchdog
from pokerlab.abm.holdem import CALL, FOLD

pytestmark = pytest.mark.filterwarnings("ignore::pokerlab.abm.values.errors.InterpretedWarning")

ANSWERS = {"call": CALL, "fold": FOLD, "tilt": TILT, "stay": STAY, "recover": RECOVER}


@holdem.strategy
def by_dictionary(spot, rng, nerve=0.5):
    return ANSWERS["call" if spot.group < 5 or rng.random() < nerve else "fold"]


@tilt_rule
def rule_by_dictionary(standing, rng):
    if standing.tilted:
        return ANSWERS["recover" if standing.hands_since_change > 2 else "stay"]
    return ANSWERS["tilt" if standing.won < 0 and rng.random() < 0.3 else "stay"]


@holdem.strategy
class Recorder(Player):
    """Keeps all that it is shown, and calls `mishap` with the number of each hand that it plays."""

    def __init__(self, model):
        super().__init__(model)
        self.seen, self.mishap = deque(), None

    def act(self, spot, rng):
        self.seen.append(spot)
        if self.mishap:
            self.mishap(spot.hand)
        if spot.can_raise and self.random.random() + self.rng.random() + rng.random() < 1:
            return spot.min_raise
        return CALL

    def after_hand(self, hand):
        self.seen.append(hand)

    def after_match(self, match):
        self.seen.append(match)


def ready(specs, count=1, compile=True, **settings):
    """A call that plays some matches, their records, and the first of their `Recorder`s."""
    lineup = Lineup(MatchSetup(**{"stack": 1000} | settings), specs)
    referee, states = Referee(lineup, compile=compile, in_python={}), PlayerStates(3)
    matches = open_series(lineup, Pairing(*lineup.entrants, 3), range(count))
    player = states.of(0, next(kind for kind in lineup.kinds if kind.remembers))
    return lambda *until: referee.play(matches, states, *until), matches, player


@pytest.fixture
def only_decisions_in_python(monkeypatch):
    return lambda: monkeypatch.delattr("pokerlab.abm.engine.python_matches.interpret")


@pytest.mark.parametrize(
    ("agents", "settings"),
    [
        ([Recorder, "adaptive"], {"streets": 4}),
        ([Recorder, "varied"], {"tilt": rule_by_dictionary}),
        (["varied", "random"], {"tilt": True, "tilt_threshold": 0.9, "tilt_into": Recorder}),
    ],
)
def test_python_players_see_and_play_what_they_do_when_python_plays_all(
    only_decisions_in_python, agents, settings
):
    labels, found = {"varied": {"use": by_dictionary, "nerve": "uniform(0, 1)"}}, []
    for compile in (False, True):
        play, matches, player = ready(agents, 12, compile, agents=labels, **settings)
        transitions = [play(7).tolist(), play().tolist()]
        found.append((matches, transitions, repr(player.seen)))
        if not compile:
            only_decisions_in_python()
    assert np.array_equal(found[0][0], found[1][0])
    assert found[0][1:] == found[1][1:]
    assert any(transitions) == ("tilt" in settings)
    assert "SeenMatch" in found[0][2]


def test_a_player_who_draws_from_the_match_between_hands_plays_as_python_plays():
    class Keeper(Player):
        def act(self, spot, rng):
            self.kept = rng
            return CALL

        def after_hand(self, hand):
            if hand.actions:
                self.kept.random()

    lineup = Lineup(MatchSetup(stack=300), [Keeper, "random"])
    found, expected = (
        play_series(Referee(lineup, compile=compile), Pairing(0, 1, 1), range(5))
        for compile in (True, False)
    )
    assert np.array_equal(found, expected)


def test_an_error_has_its_line_and_the_match_is_not_played_again():
    play, _, player = ready([Recorder, "always_call"])
    player.mishap = lambda hand: 1 / (3 - hand)
    with pytest.raises(AgentError, match=r"(?s)players\.py, line \d+: ZeroDivisionError.*hand=3"):
        play()
    assert [seen.number for seen in player.seen if hasattr(seen, "number")] == [1, 2]


def test_ctrl_c_in_a_decision_ends_the_run():
    play, matches, player = ready([Recorder, "always_call"], 2)
    player.mishap = lambda hand: hand == 3 and signal.default_int_handler(signal.SIGINT, None)
    with pytest.raises(KeyboardInterrupt):
        play()
    assert not matches["hands"].any()


def spin(hand):
    while True:
        pass


def test_a_decision_that_does_not_return_is_stopped_or_cancelled(monkeypatch):
    play, _, player = ready([Recorder, "always_call"])
    player.mishap, stop = lambda hand: stop.set() or spin(hand), threading.Event()
    monkeypatch.setattr(watchdog, "_SECONDS_BETWEEN_LOOKS", 0.02)
    with cancelled_by(stop), pytest.raises(Cancelled):
        play()
    monkeypatch.setattr(watchdog, "SECONDS_TO_ERROR", 0.1)
    with pytest.raises(AgentError, match=r"Recorder did not return.*players\.py, line \d+"):
        play()


def test_a_player_is_told_of_a_hand_of_thousands_of_raises():
    class Raiser(Recorder):
        def act(self, spot, rng):
            return spot.min_raise if spot.can_raise else CALL

    play, _, player = ready([Raiser, Raiser], stack=6000, blinds=[2], max_raises="none")
    play()
    assert player.seen[0].moves == (*range(4, 6001, 2), CALL)
