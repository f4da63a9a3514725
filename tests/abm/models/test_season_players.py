"""A season's players are real Mesa agents, and its tournaments can be played again."""

import copy
import pickle

import mesa
import pandas as pd
import pytest

from pokerlab.abm import AgentError, InputError, Player, Season, Tournament, holdem

pytestmark = pytest.mark.filterwarnings("ignore::pokerlab.abm.values.errors.InterpretedWarning")

SMALL = {"players": 12, "steps": 10, "stack": 300, "rng": 2}
LIVELY = {"bankroll": 3, "newcomers": True, "revision": 0.4, "mutation": 0.2, "tilt": True}
LIVELY |= {"tilt_lasts": "season", "recovery": 0.5, "tilt_threshold": "uniform(0, 1)"}


class Counter(Player):
    def __init__(self, model, period: int = 3):
        super().__init__(model)
        self.period, self.seen = period, 0

    def act(self, spot, rng):
        return holdem.CALL if self.seen % self.period else holdem.FOLD

    def after_hand(self, hand):
        self.seen += 1


class Thrifty(Player):
    """It runs as Python, since it looks at its money and keeps a list."""

    def __init__(self, model):
        super().__init__(model)
        self.results = []

    def act(self, spot, rng):
        is_bold = (round(10 * self.bankroll) + len(self.results) + spot.hand) % 3
        return holdem.CALL if is_bold else holdem.FOLD

    def after_match(self, match):
        self.results.append(match.won)


def table(model, name):
    return model.datacollector.get_table_dataframe(name)


def stepped(season, steps):
    for _ in range(steps):
        season.step()
    return season


@pytest.mark.parametrize(
    "keys",
    [
        {"agents": {"varied": {"use": "rational", "raise_size": "uniform(1, 4)"}}},
        {"agents": {"varied": {"use": Counter, "period": "choice(2, 3, 5)"}}},
        {"agents": {"varied": Thrifty}},
        {"agents": {"varied": "nash"}, "game": "simplest"},
    ],
    ids=["traits", "compiled memory", "memory in Python", "simplest"],
)
@pytest.mark.slow
def test_any_tournament_reopens_with_the_seasons_players_and_its_hands_replay(keys):
    season = Season(population="varied=0.75, random=rest", **SMALL | LIVELY | keys)
    stepped(season, 4).agents.select(at_most=3).set("kind", "varied")
    season.run_model()
    matches = table(season, "matches")
    assert season.broke
    for step in (1, 5, 10):
        tournament = season.reopen(step)
        own = matches[matches["step"] == step].drop(columns="step").reset_index(drop=True)
        pd.testing.assert_frame_equal(table(tournament, "matches"), own, check_dtype=False)
        assert set(table(tournament, "players")["player"]) == {*own["player_a"], *own["player_b"]}
        for match in tournament.matches[-2:]:
            assert len(match.replay()) == match.hands
    with pytest.raises(InputError, match="10 have been played"):
        season.reopen(11)


def test_a_memory_lasts_the_season_and_a_write_to_it_is_noticed_when_reopening():
    season = stepped(Season(population={Counter: 1}, **SMALL), 3)
    assert sum(player.seen for player in season.agents) == 2 * season.hands
    season.agents.set("period", 7)
    season.step()
    assert season.reopen(3).champion
    with pytest.raises(AgentError, match="Tournament 4 went another way"):
        season.reopen(4)


def test_a_class_that_copies_traits_plays_by_them():
    agents = {"varied": {"use": Counter, "period": "choice(2, 3, 5)"}}
    season = Season(population="varied=1", agents=agents, revision=1, **SMALL)
    season.run_model()
    assert season.transitions
    assert all(player.period == player.traits["period"] for player in season.agents)


def test_a_new_kind_plays_from_the_next_tournament_and_gets_its_columns():
    season = stepped(Season(**SMALL), 2)
    season.agents.set("kind", "always_call")
    season.step()
    rows = season.datacollector.get_model_vars_dataframe()
    assert rows["always_call_share"].tolist() == [0, 0, 1]
    assert rows["always_call_wealth"].tolist() == pytest.approx([0, 0, 600])
    assert table(season, "transitions")["cause"].tolist() == ["intervention"] * 12
    assert {hand.kinds for hand in season.reopen(3).matches[0].replay()} == {("always_call",) * 2}
    assert "always_call" not in season.reopen(2).matches[0].kinds


@pytest.mark.parametrize("newcomers", [False, True])
def test_a_removed_player_leaves_with_its_money(newcomers):
    season = Season(newcomers=newcomers, **SMALL)
    observer = mesa.Agent(season)
    first, second = season.agents[0], season.agents[1]
    first.remove()
    season.agents.remove(second)
    stepped(season, 2)
    assert (season.money_out, season.alive) == (100, 12 if newcomers else 10)
    entered = set(table(season, "entries")["player"])
    assert entered == {*range(3, 13), *[14, 15] * newcomers}
    assert observer.unique_id == 13
    for name, value in (("kind", "equity"), ("bankroll", 5)):
        with pytest.raises(InputError, match="has left"):
            setattr(first, name, value)


def test_a_bankroll_can_be_written_and_the_books_still_balance():
    season = Season(**SMALL)
    poor, rich = season.agents[0], season.agents[1]
    poor.bankroll = 0
    rich.bankroll += 25
    season.step()
    assert not poor.alive
    assert 1 not in set(table(season, "entries")["player"])
    assert (season.money_in, season.money_out, season.wealth()) == pytest.approx((625, 50, 575))
    poor.bankroll = 1
    assert (poor.alive, season.alive) == (True, 12)
    with pytest.raises(InputError, match="bankroll = -1"):
        poor.bankroll = -1


def test_what_cannot_be_done_raises():
    season = Season(**SMALL)
    for name in ("rake", "house", "network", "pace"):
        with pytest.raises(AttributeError):
            setattr(season, name, 1)
    with pytest.raises(InputError, match="newcomers=True"):
        Player(season)
    season.run_model()
    season.running = True
    with pytest.raises(InputError, match="all its steps"):
        season.step()


def test_outside_a_season_a_class_may_have_a_bankroll_of_its_own():
    class Banker(Player):
        def __init__(self, model):
            super().__init__(model)
            self.bankroll = 0

        def act(self, spot, rng):
            return holdem.CALL

        def after_hand(self, hand):
            self.bankroll += hand.won

    model = Tournament(population={Banker: 1}, players=4, stack=300, rng=1)
    model.run_model()
    assert model.champion.bankroll == 600
    with pytest.raises(AgentError, match="choose another"):
        Season(population={Banker: 1}, **SMALL)


def test_a_player_steps_once_for_each_tournament_and_may_leave():
    class Quitter(Thrifty):
        def step(self):
            if self.model.steps == 3 and self.unique_id > 1:
                self.remove()

    season = Season(population={Quitter: 1}, **SMALL)
    season.run_model()
    assert (season.steps_played, season.alive, len(season.agents)) == (2, 1, 1)


def test_a_copy_and_a_pickle_play_on_to_the_same_end():
    season = Season(population={Counter: 0.5, "random": 0.5}, network="ring(2)", **SMALL | LIVELY)
    stepped(season, 4)
    models = [season, copy.deepcopy(season), pickle.loads(pickle.dumps(season))]
    season.rng.random()
    for model in models:
        model.run_model()
    for model in models[1:]:
        for name in ("players", "entries", "transitions"):
            pd.testing.assert_frame_equal(table(model, name), table(season, name))


def test_batch_run_gives_each_steps_agents():
    keys = {"players": 6, "steps": 3, "seed": [1, 2], "prizes": "0.7, 0.3", "network": "ring(2)"}
    keys["agent_reporters"] = "bankroll"
    rows = pd.DataFrame(
        mesa.batch_run(Season, keys, data_collection_period=1, display_progress=False)
    )
    season = Season(players=6, steps=3, seed=2, prizes=[0.7, 0.3])
    season.run_model()
    found = rows[rows["seed"] == 2].set_index(["step", "AgentID"])["bankroll"].sort_index()
    expected = table(season, "entries").set_index(["step", "player"])["bankroll"].sort_index()
    assert found.tolist() == pytest.approx(expected.tolist())
