"""Players who remember, compiled."""

import warnings
from typing import ClassVar

import numpy as np
import pandas as pd
import pytest

from pokerlab.abm import Player, Season, Tournament, holdem
from pokerlab.abm.engine import Lineup, MatchSetup, Pairing, Referee, play_series
from pokerlab.abm.engine.entrants.pairing import open_series
from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.abm.holdem import CALL, FOLD
from pokerlab.abm.values.errors import InterpretedWarning
from pokerlab.scenarios import duel, run

pytestmark = pytest.mark.filterwarnings("error::pokerlab.abm.values.errors.InterpretedWarning")


class Base(Player):
    WEIGHTS: ClassVar = np.linspace(1, 0, 10)
    matches = 0

    def after_match(self, match):
        self.matches += 1 + match.won * match.hands


@holdem.strategy
class Diarist(Base):
    """Writes down all that it is told, in every way that a memory can hold it."""

    def __init__(self, model, sizes=(2, 3), nerve=0.5):
        super().__init__(model)
        self.sizes, self.nerve, self.mood, self.was_shown = sizes, nerve, 0, False
        self.sums, self.by_group = np.zeros(14, np.int64), np.zeros((10, 2), np.int64)
        self.recent, self.notes = np.zeros(3), ["Compiled code need not touch this."]

    @property
    def is_bold(self):
        return self.mood + self.recent.sum() / 1000 > -self.nerve

    @staticmethod
    def total(numbers):
        return sum(numbers) + 100 * len(numbers)

    def size(self, spot, times=1):
        return min(max(times * spot.level, spot.min_raise), spot.max_raise)

    def act(self, spot, rng):
        self.by_group[spot.group, int(spot.button)] += 1
        if spot.can_raise and self.is_bold and rng.random() < self.WEIGHTS[spot.group]:
            return self.size(spot, times=rng.choice(self.sizes))
        return FOLD if self.was_shown and spot.group == 9 and self.matches % 2 else CALL

    def after_hand(self, hand):
        self.mood = self.mood * 0.9 + (hand.won > 0) - 0.5
        self.recent[:] = np.array([hand.won * 1.0, self.recent[0], self.recent[1]])
        self.was_shown = hand.opponent_cards is not None
        theirs = hand.opponent_cards[-1] if hand.opponent_cards else -1
        self.sums += np.array(
            [
                *(hand.number, hand.level, int(hand.button), hand.stack, hand.opponent_stack),
                *(self.total(hand.cards), theirs, self.total(hand.board), self.total(hand.actions)),
                *(hand.opponent_actions.count(CALL), hand.raises, hand.opponent_raises),
                *(int(hand.folded), int(hand.opponent_folded)),
            ]
        )


class Drawn(Player):
    def __init__(self, model):
        super().__init__(model)
        self.limit = self.random.randint(1, 9)

    def act(self, spot, rng):
        return CALL if spot.group <= self.limit else FOLD


def both_ways(agents, count=25, **settings):
    """The records, and the first match's first player."""
    lineup, found = Lineup(MatchSetup(**{"stack": 1000} | settings), agents), []
    for compile in (False, True):
        referee, states = Referee(lineup, compile=compile), PlayerStates(3)
        assert referee.is_compiled == compile
        matches = open_series(lineup, Pairing(*lineup.entrants, 3), range(count))
        for until in (7, 10**6):
            referee.play(matches, states, until)
        found.append((matches, states.of(0, next(k for k in lineup.kinds if k.remembers))))
    assert np.array_equal(found[0][0], found[1][0])
    return found[0][1], found[1][1]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("first", "settings"),
    [
        (Diarist, {"max_raises": 3, "tilt": True}),
        (Diarist, {"max_raises": 2, "streets": 4}),
        ("rational", {"tilt": True, "tilt_into": Diarist}),
    ],
)
def test_a_compiled_class_plays_and_remembers_as_python_does(first, settings):
    slow, fast = both_ways([first, "random"], **settings)
    assert slow.sums[:12].all()
    for name in ("mood", "was_shown", "sums", "by_group", "recent", "matches", "sizes", "notes"):
        assert np.array_equal(getattr(slow, name), getattr(fast, name)), name


@pytest.mark.slow
def test_a_class_that_draws_when_it_is_made_is_made_for_each_player():
    both_ways([Drawn, "random"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("agents", "settings"),
    [
        (["adaptive", "rational"], {"max_raises": "none"}),
        (["adaptive", "equity"], {"streets": 4}),
        (["learner", "nash"], {"game": "simplest", "cards": 23}),
    ],
)
def test_the_built_in_players_who_remember_compile(agents, settings):
    both_ways(agents, **settings)


class Folds(Player):
    def __init__(self, model):
        super().__init__(model)
        self.hands, self.gives_up = 0, False

    def act(self, spot, rng):
        return FOLD if self.gives_up else CALL

    def after_hand(self, hand):
        self.hands += 1


@pytest.mark.slow
@pytest.mark.parametrize("value", [True, "a text, which compiled code cannot hold"])
def test_python_sees_the_memory_after_each_step_and_what_it_writes_takes_effect(value):
    model = Tournament(population={Folds: 1}, players=2, pace="level", rng=1)
    model.step()
    first, second = model.agents
    assert (first.hands, second.hands) == (10, 10)
    first.gives_up, second.hands = value, 1000
    with warnings.catch_warnings(record=True) as notices:
        warnings.simplefilter("always")
        model.run_model()
    assert (model.champion, second.hands) == (second, 990 + model.hands)
    assert ["self.gives_up has changed" in str(n.message) for n in notices] == [True] * (
        value is not True
    )


@pytest.mark.slow
def test_a_match_that_compiled_code_gives_up_is_remembered_once():
    class Rare(Folds):
        def after_hand(self, hand):
            self.hands += 1
            self.gives_up = 2 ** (200 - hand.number) < 1 if hand.number > 190 else False

    with pytest.warns(InterpretedWarning, match="negative power"):
        slow, fast = both_ways([Rare, "always_call"], count=2, blinds=[10])
    assert slow.hands == fast.hands > 200


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("self.seen.append(spot.pot)", "line 9: self.seen is a list"),
        ("self.random.random()", "line 9: self.random cannot be compiled"),
        ("self.model.steps", "line 9: self.model can be read only by Python"),
        ("self.new = 1", "line 9: self.new is not one of the numbers that __init__ sets"),
        ("self.table = np.arange(2)", "line 9: self.table is given another array"),
        ("self.pair = (1, spot.pot)", "line 9: self.pair is a tuple that changes"),
    ],
)
def test_any_other_class_runs_as_python_with_a_notice_that_names_the_line(write, line, reason):
    source = f"""
        import numpy as np
        from pokerlab.abm import Player, holdem

        class Mine(Player):
            def __init__(self, model):
                super().__init__(model)
                self.seen, self.table, self.pair = [], np.zeros(2), (0, 0)
            def act(self, spot, rng):
                {line}
                return holdem.CALL
        """
    lineup = Lineup(MatchSetup(stack=100), [f"{write('mine.py', source)}:Mine", "random"])
    with pytest.warns(InterpretedWarning, match=f"Mine runs interpreted.*mine.py, {reason}"):
        referee = Referee(lineup)
    assert play_series(referee, Pairing(0, 1, 1), range(1))["hands"].all()


@pytest.mark.slow
def test_a_sweep_on_arrays_is_the_mesa_models_tournament(monkeypatch):
    settings = {"population": {Diarist: 0.4, Drawn: 0.2, "random": "rest"}, "tilt": True}
    settings |= {"players": 23, "stack": 400}
    with monkeypatch.context() as patch:
        patch.delattr(Tournament, "step")
        rows = run(settings | {"tournaments": 12}, seed=1, workers=1).table
    models = [Tournament(**settings, mirror="coin", rng=seed) for seed in rows["seed"]]
    for model in models:
        model.run_model()
    assert pd.Series([model.hands for model in models]).equals(rows["hands"])


def test_a_compiled_class_gets_as_many_matches_by_default_as_a_function():
    assert duel(Folds, "random", stack=20, workers=1).matches == 100_000


@pytest.mark.slow
def test_a_table_that_all_players_share_is_not_copied_for_each():
    class Reader(Player):
        def __init__(self, model):
            super().__init__(model)
            self.table = holdem.EQUITY

        def act(self, spot, rng):
            return CALL if self.table[spot.starting_hand, 100] > 0.45 else FOLD

    assert both_ways([Reader, "random"])[1].table is holdem.EQUITY
    model = Tournament(population={Reader: 1}, players=2, rng=1)
    model.agents[0].table = np.zeros((169, 169))
    with pytest.warns(InterpretedWarning, match="self.table is no longer one table for all"):
        model.run_model()
    assert model.champion is model.agents[1]


class Swaps(Player):
    """Every fifth match, which is later than the sample looks, one array takes the other's name."""

    def __init__(self, model):
        super().__init__(model)
        self.this, self.last, self.matches = np.zeros(1), np.zeros(1), 0

    def act(self, spot, rng):
        return CALL if self.last[0] > 0 or spot.group <= 3 or spot.to_call == 0 else FOLD

    def after_hand(self, hand):
        self.this[0] += hand.opponent_raises

    def after_match(self, match):
        self.matches += 1
        if self.matches % 5 == 0:
            finished = self.this
            self.this = np.zeros(1)
            self.last = finished


@pytest.mark.slow
def test_a_class_that_swaps_two_arrays_keeps_both():
    with pytest.warns(InterpretedWarning, match="self.this is given another array"):
        model = Season(population={Swaps: 1 / 2, "rational": "rest"}, players=8, stack=500, rng=1)
    for _ in range(10):
        model.step()
    assert all(player.last[0] > 0 for player in model.agents_by_type[Swaps])


@pytest.mark.slow
def test_an_array_that_python_gives_a_second_name_stays_one_array():
    model = Tournament(population={Diarist: 1}, players=2, pace="level", rng=1)
    first, second = model.agents
    held = first.sums
    model.step()
    assert held is first.sums
    assert held[0] == sum(range(model.hands + 1))
    second.sums = held
    with pytest.warns(InterpretedWarning, match="one array on self has come to have two names"):
        model.step()
    assert held[0] == 2 * sum(range(model.hands + 1)) - sum(range(11))
