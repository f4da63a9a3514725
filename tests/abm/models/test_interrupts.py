"""Ctrl-C in a model's run, or in a training."""

import signal

import pytest

from pokerlab.abm import (
    CashGame,
    Evolution,
    InputError,
    MultiTableTournament,
    Player,
    PlayerModel,
    Season,
    Tournament,
    holdem,
)
from pokerlab.abm.engine import TableReferee
from pokerlab.abm.engine.referee import Referee
from pokerlab.abm.models import imitation, interrupts
from pokerlab.scenarios import train


@pytest.fixture
def press(monkeypatch):
    """Presses Ctrl-C so many times when this function has returned for the second time."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)

    def press(owner, name, times=1):
        function, calls = getattr(owner, name), []

        def interrupted(*arguments, **named):
            calls.append(function(*arguments, **named))
            for _ in range(times * (len(calls) == 2)):
                signal.raise_signal(signal.SIGINT)
            return calls[-1]

        monkeypatch.setattr(owner, name, interrupted)

    yield press
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler


class Ladder(PlayerModel):
    score = 0

    def step(self):
        [(winner, _)] = self.play([self.random.sample(self.players_in(), 2)])
        self.score += winner.unique_id
        self.running = self.steps_played < 5


SMALL = {"players": 16, "stack": 500, "tilt": True, "rng": 1}
MODELS = {
    "tournament": lambda: Tournament(**SMALL),
    "season": lambda: Season(steps=4, revision=0.5, **SMALL),
    "format": lambda: Ladder(reporters={"score": lambda model: model.score}, **SMALL),
    "evolution": lambda: Evolution(steps=5, rng=1),
    "cash": lambda: CashGame(steps=4, **SMALL),
    "multi_table": lambda: MultiTableTournament(hands_per_level=1, **SMALL),
}
PRESSED_IN = {
    "evolution": (imitation, "revising"),
    "cash": (TableReferee, "play"),
    "multi_table": (TableReferee, "play_in_turns"),
}


def ending(model):
    model.run_model()
    return model.datacollector.get_model_vars_dataframe().to_csv()


@pytest.mark.parametrize("call", ["run_model", "step", "run_for"])
@pytest.mark.parametrize("name", MODELS)
def test_a_run_goes_on_after_ctrl_c_to_the_end_of_an_unbroken_one(name, call, press):
    unbroken, model = ending(MODELS[name]()), MODELS[name]()
    if not hasattr(model, call):
        pytest.skip("Mesa 3.3 has no run_for.")
    press(*PRESSED_IN.get(name, (Referee, "play")))
    with pytest.raises(KeyboardInterrupt):
        model.run_for(9) if call == "run_for" else [getattr(model, call)() for _ in range(2)]
    assert model.running
    assert ending(model) == unbroken


def test_a_second_ctrl_c_stops_at_once_and_the_model_refuses_to_go_on(press):
    model = MODELS["tournament"]()
    press(Referee, "play", times=2)
    with pytest.raises(KeyboardInterrupt):
        model.run_model()
    with pytest.raises(InputError, match=r"Step 2 was stopped halfway.*rng=1"):
        model.run_model()


class Hanging(Player):
    def act(self, spot, rng):
        if getattr(self.model, "steps_played", 0):
            signal.raise_signal(signal.SIGINT)
            while True:
                rng.random()
        return holdem.CALL


@pytest.mark.filterwarnings("ignore:Hanging runs")
@pytest.mark.usefixtures("press")
def test_one_ctrl_c_stops_a_decision_that_hangs(monkeypatch, caplog):
    for name in ("SECONDS_TO_NOTICE", "SECONDS_TO_HANG"):
        monkeypatch.setattr(interrupts, name, 0.05)
    model = Tournament(population={Hanging: 1}, players=2, rng=1)
    with pytest.raises(KeyboardInterrupt):
        model.run_model()
    assert "interrupt again" in caplog.text


def test_ctrl_c_in_a_training_keeps_the_agent_as_trained_so_far(press, caplog):
    whole = train("adaptive", matches=200, stack=200, seed=1)
    press(Referee, "play_in_turn")
    stopped = train("adaptive", matches=5000, stack=200, seed=1)
    assert (stopped.agent.matches, stopped.agent.digest) == (200, whole.agent.digest)
    assert stopped.curve.equals(whole.curve)
    assert "Stopped after 200 of 5,000 matches" in caplog.text
