"""A user's own format on `PlayerModel`."""

import copy
import itertools
import pickle
import runpy
from pathlib import Path

import mesa
import pandas as pd
import pytest

from pokerlab.abm import InputError, Player, PlayerModel, Season, Tournament, holdem
from pokerlab.scenarios import duel, league

Swiss = runpy.run_path(str(Path(__file__).parents[3] / "examples" / "swiss.py"))["Swiss"]
LIVELY = {
    "players": 16,
    "stack": 500,
    "tilt": True,
    "population": {"adaptive": 0.25, "varied": 0.25, "random": "rest"},
    "agents": {"varied": {"use": "rational", "call_groups": "choice(2, 5, 8)"}},
    "rng": 5,
}


def table(model, name):
    return model.datacollector.get_table_dataframe(name)


class Knockout(PlayerModel):
    def step(self):
        super().step()  # Many Mesa models do.
        players = self.players_in()
        for _, loser in self.play(zip(players[::2], players[1::2], strict=True)):
            loser.remove()
        if self.alive == 1:
            [self.champion] = self.players_in()


def test_a_knockout_of_ones_own_plays_the_very_hands_of_a_tournament():
    own, built_in = Knockout(**LIVELY), Tournament(**LIVELY)
    for model in (own, built_in):
        model.run_model()
    assert built_in.transitions > 0
    assert own.champion.unique_id == built_in.champion.unique_id
    for name in ("players", "matches", "transitions"):
        one, other = table(own, name), table(built_in, name)
        shared = list(other.columns.intersection(one.columns))
        rows = [each[shared].sort_values(shared[:4]).to_csv(index=False) for each in (one, other)]
        assert rows[0] == rows[1]
    steps = own.datacollector.get_model_vars_dataframe()
    assert steps["alive"].tolist() == [8, 4, 2, 1]
    assert steps["finished"].tolist() == [False, False, False, True]


class Diarist(Player):
    def __init__(self, model):
        super().__init__(model)
        self.results, self.steps = [], 0

    def act(self, spot, rng):
        return holdem.CALL

    def after_match(self, match):
        self.results.append(match.won)

    def step(self):
        self.steps += 1


class RoundRobin(PlayerModel):
    def step(self):
        self.decided = self.play(itertools.combinations(self.players_in(), 2))
        self.running = self.steps_played < 2


@pytest.mark.filterwarnings("ignore:Diarist runs")
def test_in_a_round_robin_each_player_remembers_all_its_matches_in_their_order():
    model = RoundRobin(population={Diarist: 1}, players=5, stack=30, rng=1)
    model.run_model()
    matches = table(model, "matches")
    assert [each.winner.unique_id for each in model.decided] == matches["winner"][10:].tolist()
    for player, wins in zip(model.agents, table(model, "players")["wins"], strict=True):
        own = matches[(matches[["player_a", "player_b"]] == player.unique_id).any(axis=1)]
        assert player.results == (own["winner"] == player.unique_id).tolist()
        assert (len(player.results), sum(player.results), player.steps) == (8, wins, 2)


def test_the_swiss_example_has_no_rematch_and_its_champion_has_most_wins():
    model = Swiss(rounds=3, **LIVELY)
    model.run_model()
    matches, players = table(model, "matches"), table(model, "players").set_index("player")
    assert len({frozenset(pair) for pair in matches[["player_a", "player_b"]].to_numpy()}) == 24
    # Those with equal scores meet, so the scores are binomial.
    assert players["wins"].value_counts().sort_index().tolist() == [2, 6, 6, 2]
    assert players.loc[model.champion.unique_id, "wins"] == 3


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda model: pickle.loads(pickle.dumps(model))])
def test_a_copy_of_a_format_plays_on_alike_and_can_be_changed_alone(clone):
    model = Swiss(rounds=3, **LIVELY)
    model.step()
    twin, changed = clone(model), clone(model)
    changed.agents.set("kind", "random")
    for each in (changed, twin, model):
        each.run_model()
    assert table(twin, "matches").equals(table(model, "matches"))
    assert changed.share("random") == 1 > model.share("random")
    assert "intervention" in set(table(changed, "transitions")["cause"])


def test_batch_run_sweeps_a_formats_own_argument():
    parameters = {"rounds": [1, 3], "players": 4, "stack": 50, "seed": [7, 8]}
    rows = pd.DataFrame(mesa.batch_run(Swiss, parameters, display_progress=False))
    assert rows[["step", "seed"]].to_numpy().tolist() == [[1, 7], [1, 8], [3, 7], [3, 8]]
    assert rows["champion_kind"].isin(["rational", "random"]).all()


def test_pairs_that_cannot_play_are_refused_before_any_plays():
    model, other = PlayerModel(players=4, rng=1), PlayerModel(players=4, rng=1)
    a, b, c, gone = model.players_in()
    gone.remove()
    for pair, message in [
        ((c, c), "two different"),
        ((a, b, c), "two different"),
        (c, "list of pairs"),
        ((c, gone), "Player 4 is out"),
        ((c, other.agents[0]), "not one of this model's"),
        ((c, "rational"), "not one of this model's"),
    ]:
        with pytest.raises(InputError, match=message):
            model.play([(a, b), pair])
    assert model.hands == 0
    for built_in in (Tournament(players=2), Season(players=2)):
        with pytest.raises(InputError, match="pairs its players itself"):
            built_in.play([built_in.players_in()])


def test_a_model_without_a_step_of_its_own_says_so():
    with pytest.raises(InputError, match="no step of its own"):
        PlayerModel(players=2).step()


@pytest.mark.parametrize("name", ["hands", "alive", "tables", "players", "steps"])
def test_an_attribute_with_one_of_the_models_names_asks_for_another(name):
    with pytest.raises(AttributeError, match=f"{name} cannot be written.*another name"):
        setattr(PlayerModel(players=2), name, 30)


def test_a_player_who_is_taken_out_of_the_agents_is_not_counted_as_alive():
    model = PlayerModel(players=4, rng=1)
    model.agents.remove(model.agents[0])
    assert model.alive == 3


def test_a_duel_or_a_league_of_live_players_says_what_to_do():
    players = Tournament(players=2, rng=1).players_in()
    for contest in (lambda: duel(*players), lambda: league(players)):
        with pytest.raises(InputError, match=r"give player\.kind.*self\.play"):
            contest()
