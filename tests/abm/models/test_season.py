"""Seasons: the money, the tables, imitation and tilt."""

import math
from itertools import product

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pokerlab.abm import InputError, Season

VARIED = {"varied": {"use": "rational", "raise_size": "uniform(1, 4)"}}


def played(**keys):
    season = Season(**{"players": 24, "steps": 12, "stack": 500, "rng": 1} | keys)
    season.run_model()
    return season


def table(model, name):
    return model.datacollector.get_table_dataframe(name)


@settings(max_examples=25)
@given(
    players=st.integers(2, 21),
    bankroll=st.sampled_from([0.3, 1, 2.5]),
    buy_in=st.sampled_from([0.1, 0.3]),
    rake=st.floats(0, 1),
    weights=st.lists(st.integers(1, 9), min_size=1, max_size=7),
    newcomers=st.booleans(),
    seed=st.integers(0, 999),
)
def test_money_is_conserved_in_every_step(
    players, bankroll, buy_in, rake, weights, newcomers, seed
):
    money = {"bankroll": bankroll, "buy_in": buy_in, "rake": rake, "newcomers": newcomers}
    prizes = [weight / sum(weights) for weight in weights]
    season = Season(players=players, steps=8, prizes=prizes, revision=0.3, rng=seed, **money)
    everyone, entries = set(season.agents), 0
    while season.running:
        entries += season.alive
        season.step()
        everyone |= set(season.agents)
        assert min(player.bankroll for player in everyone) >= 0
        assert season.house == pytest.approx(rake * buy_in * entries)
        assert season.money_in == pytest.approx(bankroll * len(everyone))
        held = sum(player.bankroll for player in everyone)
        assert held + season.house == pytest.approx(season.money_in, rel=1e-12)
        assert season.wealth() + season.money_out == pytest.approx(held, abs=1e-12)
        assert season.wealth("rational") + season.wealth("random") == pytest.approx(season.wealth())


@pytest.mark.parametrize(
    ("players", "expected"),
    [
        (16, [6.4, 3.2, 1.6, 1.6, 0.8, 0.8, 0.8, 0.8, *[0] * 8]),
        (5, [2, 1, 1, 0.5, 0.5]),  # One quarter-final is played, and its loser has that share.
        (2, [4 / 3, 2 / 3]),
    ],
)
def test_prizes_follow_the_finish_and_a_small_field_shares_what_it_lacks(players, expected):
    entries = table(played(players=players, steps=1, buy_in=10, rake=0.1), "entries")
    assert sorted(entries["prize"], reverse=True) == pytest.approx([9 * x for x in expected])
    assert entries["prize"][entries["champion"]].item() == entries["prize"].max()
    assert entries["bankroll"].tolist() == pytest.approx((40 + entries["prize"]).tolist())


def test_the_broke_stay_out_until_fewer_than_two_can_pay():
    season = played(bankroll=1, prizes=[1])
    assert (season.steps_played, season.alive, season.broke, len(season.agents)) == (1, 1, 23, 24)
    assert [player.bankroll for player in season.agents if player.alive] == [24]
    assert season.gini == pytest.approx(23 / 24)


def test_a_bankroll_of_three_buy_ins_pays_for_three():
    season = played(bankroll=0.3, buy_in=0.1, rake=1)
    assert (season.steps_played, season.alive) == (3, 0)
    assert math.isnan(season.share("random"))


def test_newcomers_take_the_places_of_the_broke_and_come_from_the_starting_population():
    season = played(players=64, bankroll=1, prizes=[1], newcomers=True, steps=20)
    players = table(season, "players")
    assert players["player"].tolist() == list(range(1, 65 + season.broke))
    assert sorted(player.pos for player in season.agents) == list(range(64))
    assert {p.unique_id for p in season.agents} == set(players["player"][players["left"].isna()])
    error = math.sqrt(0.25 * 0.75 / len(players))
    assert abs((players["starting_kind"] == "rational").mean() - 0.25) < 4 * error


def test_the_tables_agree_with_each_other_and_with_the_agents():
    season = played(players=21, bankroll=3, steps=25)
    matches, entries = table(season, "matches"), table(season, "entries")
    sizes = entries.groupby("step").size()
    assert sizes.nunique() > 3
    assert (matches.groupby("step").size() == sizes - 1).all()
    assert matches["hands"].sum() == season.hands
    finals = matches.groupby("step").last()
    assert finals["winner"].tolist() == entries["player"][entries["champion"]].tolist()
    seats = pd.concat(matches.assign(player=matches[side]) for side in ("player_a", "player_b"))
    reached = entries.set_index(["step", "player"])["round_reached"].sort_index()
    assert seats.groupby(["step", "player"])["round"].max().tolist() == reached.tolist()
    last = entries.groupby("player").last()
    assert last["bankroll"].tolist() == pytest.approx([p.bankroll for p in season.agents])
    assert last["round_reached"].tolist() == [player.round_reached for player in season.agents]
    money = last["bankroll"].to_numpy()
    assert season.gini == pytest.approx(np.abs(money - money[:, None]).mean() / 2 / money.mean())


@pytest.mark.parametrize("lasts", ["match", "tournament", "season"])
def test_the_transitions_lead_from_each_starting_kind_to_the_present_one(lasts):
    recovery = 0.3 if lasts == "season" else 0
    keys = {"revision": 0.2, "mutation": 0.2, "bankroll": 4, "newcomers": True, "steps": 30}
    season = played(tilt=True, tilt_lasts=lasts, recovery=recovery, **keys)
    players, changes = table(season, "players"), table(season, "transitions")
    kinds = dict(zip(players["player"], players["starting_kind"], strict=True))
    for change in changes.itertuples():
        assert kinds[change.player] == change.old_kind
        kinds[change.player] = change.new_kind
    assert list(kinds.values()) == players["kind"].tolist()
    assert all(player.kind == kinds[player.unique_id] for player in season.agents)
    assert set(changes["cause"]) == {"tilt", "recovery", "imitation", "mutation"}
    assert len(changes) == season.transitions


def test_tilt_that_lasts_ends_with_the_chance_of_recovery():
    season = played(players=256, steps=30, tilt=True, tilt_lasts="season", recovery=0.25)
    still = season.datacollector.get_model_vars_dataframe()["tilted"].sum()
    recovered = (table(season, "transitions")["cause"] == "recovery").sum()
    trials = still + recovered
    assert abs(recovered / trials - 0.25) < 4 * math.sqrt(0.25 * 0.75 / trials)
    assert played(tilt=True).tilted == 0 < played(tilt=True, tilt_lasts="season").tilted


@pytest.mark.slow
def test_a_player_copies_with_the_logistic_chance_of_the_others_lead():
    """Of two players, the winner leads by two buy-ins."""
    keys = {"players": 2, "population": "rational=0.5, random=0.5", "prizes": 1, "steps": 1}
    up, runs = np.zeros(2), 300
    for seed in range(runs):
        season = played(**keys, buy_in=5, revision=1, mutation=0, selection=0.5, rng=seed)
        for player in season.agents:
            up[int(player.bankroll > 50)] += player.kind != player.starting_kind
    chance = 1 / (1 + math.exp(-1))
    assert up / runs == pytest.approx([chance, 1 - chance], abs=4 * math.sqrt(0.2 / runs))


def test_players_compare_winnings_over_their_memory():
    season = played(revision=1, mutation=0, selection=10**6, memory=3, steps=8, players=64)
    prizes = table(season, "entries").pivot(index="step", columns="player", values="prize")
    form = prizes.rolling(3, min_periods=1).mean()
    changes = table(season, "transitions")
    leads = [form.at[c.step, c.other] - form.at[c.step, c.player] for c in changes.itertuples()]
    assert changes["step"].max() > 3
    assert min(leads) > -1e-9


@pytest.mark.parametrize("network", [nx.grid_2d_graph(4, 6), "small_world(4, 0.2)"])
def test_on_a_network_players_copy_only_their_neighbours(network):
    season = played(network=network, revision=0.5, mutation=0)
    nodes = {player.unique_id: player.pos for player in season.agents}
    changes = table(season, "transitions")
    assert len(changes) > 10
    assert all(
        season.network.has_edge(nodes[c.player], nodes[c.other]) for c in changes.itertuples()
    )
    assert played(network=nx.empty_graph(24), revision=1, mutation=0).transitions == 0


def test_imitation_spreads_traits_and_only_mutation_makes_new_ones():
    for mutation in (0, 0.5):
        keys = {"agents": VARIED, "population": "varied=1", "revision": 0.5, "mutation": mutation}
        season = Season(players=24, steps=10, stack=500, rng=1, **keys)
        before = {player.traits["raise_size"] for player in season.agents}
        season.run_model()
        after = [player.traits["raise_size"] for player in season.agents]
        assert after == table(season, "players")["raise_size"].tolist()
        assert (set(after) < before) == (mutation == 0)
        assert season.transitions > 20


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"prizes": [0.5, 0.3]}, "prizes .* adds up to 0.8"),
        ({"prizes": [1.5, -0.5]}, "prizes .* from 0 to 1"),
        ({"prizes": [0, 1]}, "champion"),
        ({"rake": 5}, "rake = 5: it should be at most 1"),
        ({"rake": -0.1}, "rake"),
        ({"buy_in": 60}, "nobody can pay"),
        ({"buy_in": 0}, "buy_in"),
        ({"network": nx.path_graph(5)}, "5 nodes, but players = 256"),
        ({"network": "ring(3)"}, "even"),
        ({"network": "ring(256)"}, "cannot have 256"),
        ({"network": "star"}, "small_world"),
        ({"network": [[1], [2]], "players": 2}, "from 0 to 1"),
        ({"recovery": 0.1}, "Set tilt_lasts to season"),
        ({"players": 100_000}, "at most 10,000,000"),
        ({"bankrol": 5}, "Did you mean 'bankroll'"),
    ],
)
def test_a_bad_key_is_refused_with_its_cause(keys, message):
    with pytest.raises(InputError, match=message):
        Season(**keys)


def test_every_recipe_gives_a_network_of_about_its_degree():
    recipes = ["ring(4)", "Small-World(4, 1/2)", "scale_free(4)", "random(4)"]
    for recipe, seed in product(recipes, range(2)):
        graph = Season(players=50, network=recipe, rng=seed).network
        assert (len(graph), graph.number_of_edges()) in {(50, 100), (50, 96)}
