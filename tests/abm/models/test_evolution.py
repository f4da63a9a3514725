import math
from fractions import Fraction as F

import mesa
import numpy as np
import pytest
from scipy.integrate import solve_ivp

from pokerlab.abm import Evolution, InputError
from pokerlab.abm.models.evolution.setup import EvolutionSetup
from pokerlab.abm.simplest import Theory

CYCLE = {"population": "set:1,3", "revision": 1, "mutation": 0}


def run(rng=1, **settings):
    model = Evolution(rng=rng, **settings)
    model.run_model()
    return model


def columns(model):
    return model.datacollector.get_model_vars_dataframe()


def table(model, name):
    return model.datacollector.get_table_dataframe(name)


def is_near(share, chance, trials):
    return abs(share - chance) < 4 * math.sqrt(chance * (1 - chance) / trials)


def test_best_response_goes_round_the_papers_cycle():
    data = columns(run(**CYCLE, steps=8, players=10))
    assert data["commonest"].tolist() == ["set:1,2,3", "set:2,3", "set:3", "set:1,3"] * 2
    assert data["exploitability"].tolist() == [1 / 3, 1 / 6, 1 / 6, 1 / 3] * 2
    assert data["set:3_share"].tolist() == [0, 0, 1, 0] * 2
    assert data["bet_1"].tolist() == [1, 0, 0, 1] * 2
    assert data["bet_rate"].tolist() == pytest.approx([1, 2 / 3, 1 / 3, 2 / 3] * 2)
    assert (set(data["switches"]), set(data["strategies"])) == ({10}, {1})


def test_among_cutoffs_the_best_response_is_the_best_cutoff():
    model = run(**CYCLE | {"population": "cutoff:1"}, space="cutoffs", cards=50, steps=1)
    assert (model.commonest, model.share("cutoff:14")) == ("cutoff:14", 1)


def test_a_population_at_the_equilibrium_is_exactly_indifferent_and_bets_on_the_tie():
    model = Evolution(**CYCLE | {"population": "set:1,2,3=1/3, set:3=rest"}, players=99, rng=1)
    assert (model.exploitability, model.distance) == (0, 0)
    model.step()
    assert model.commonest == "set:1,2,3"


@pytest.mark.parametrize(
    ("strategy", "distance"),
    [("bluff:1/2,0,1,1", 0), ("bluff:1,0,1,1", 1 / 6), ("bluff:1/2,1,1,1", 1 / 2)],
)
def test_the_distance_is_to_the_nearest_of_many_equilibria(strategy, distance):
    model = Evolution(cards=4, space="bluffs", population=strategy, rng=1)
    assert model.distance == pytest.approx(distance)


def test_a_pair_earns_its_exact_payoff_within_four_standard_errors():
    pair, hands = ("bluff:1/4,1/3,0,1", "bluff:1,0,1,0"), 10**8
    settings = {"cards": 4, "ante": 2, "bet": 5, "space": "bluffs", "revision": 0, "steps": 1}
    model = run(population=dict.fromkeys(pair, 0.5), players=2, hands=hands, **settings)
    first, second = model.agents
    assert (first.kind, first.probabilities) == (pair[0], (F(1, 4), F(1, 3), 0, 1))
    assert first.earnings == -second.earnings
    assert first.earnings == pytest.approx(Theory(4, 2, 5).payoff(*pair), abs=4 * 7 / hands**0.5)


def test_one_hand_pays_whole_stakes_and_the_odd_player_sits_out():
    earnings = table(run(players=101, hands=1, steps=1), "players")["earnings"]
    assert (set(earnings), (earnings == 0).sum(), earnings.sum()) == ({-2, -1, 0, 1, 2}, 1, 0)


def test_a_player_revises_and_mutates_with_the_given_chances():
    settings = {"population": "set:", "cards": 20, "players": 20_000, "steps": 1}
    causes = table(run(revision=0.3, mutation=0.25, **settings), "switches")["cause"]
    assert is_near((causes == "best_response").sum() / 20_000, 0.3 * 0.75, 20_000)
    assert is_near((causes == "mutation").sum() / 20_000, 0.3 * 0.25, 20_000)


@pytest.mark.slow
@pytest.mark.parametrize("selection", [0, 0.5, 10**6])
def test_a_player_copies_another_by_the_logistic_rule(selection):
    """Always betting takes every ante from never betting, so the two differ by 2 a hand."""
    settings = {"rule": "imitation", "revision": 1, "mutation": 0, "players": 2, "steps": 1}
    mix = "set:=0.5, set:1,2,3=rest"
    models = [run(seed, population=mix, selection=selection, **settings) for seed in range(400)]
    copied = np.mean([model.agents[0].kind == "set:1,2,3" for model in models])
    chance = 1 / (1 + math.exp(-2 * selection))
    assert copied == 1 if chance == 1 else is_near(copied, chance, 400)


@pytest.mark.parametrize(("space", "count"), [("cutoffs", 3), ("sets", 8)])
def test_a_uniform_start_draws_each_strategy_equally_often(space, count):
    shares = table(Evolution(space=space, players=8000, rng=1), "shares")["share"]
    assert len(shares) == count
    assert all(is_near(share, 1 / count, 8000) for share in shares)


def test_a_mix_may_leave_some_players_to_a_uniform_draw():
    model = Evolution(space="bluffs", population="nash=0.25, uniform=rest", players=40, rng=1)
    assert (model.share("nash"), model.strategies) == (0.25, 31)


@pytest.mark.parametrize("space", ["cutoffs", "sets", "bluffs"])
@pytest.mark.parametrize("rule", ["best_response", "imitation"])
def test_the_tables_tell_one_story(space, rule):
    model = Evolution(space=space, rule=rule, cards=4, players=30, steps=20, mutation=0.3, rng=1)
    held = {player.unique_id: player.kind for player in model.agents}
    model.run_model()
    switches, shares, betting = (table(model, name) for name in ("switches", "shares", "betting"))
    for switch in switches.itertuples():
        assert held[switch.player] == switch.old_kind != switch.new_kind
        held[switch.player] = switch.new_kind
    assert list(held.values()) == table(model, "players")["kind"].tolist()
    assert len(switches) == columns(model)["switches"].sum() > 0
    last = shares[shares["step"] == 20]
    mean = last["share"] @ np.array([Theory(4).probabilities(kind) for kind in last["kind"]], float)
    assert betting[betting["step"] == 20]["probability"].tolist() == pytest.approx(mean)


def test_the_replicator_path_solves_the_equation_over_the_payoff_table():
    payoffs = Theory(3, 2, 1).set_table()
    counts, matrix = np.arange(1, 9), np.array(payoffs.payoffs, float)
    mix = {name: F(int(count), 36) for name, count in zip(payoffs.strategies, counts, strict=True)}
    model = Evolution(population=mix, players=36, ante=2, revision=0.5, selection=1, steps=100)
    times = np.arange(101) * 0.5 * 1 / 2
    shares = solve_ivp(
        lambda _, x: x * (matrix @ x), (0, 25), counts / 36, t_eval=times, rtol=1e-10, atol=1e-12
    ).y.T
    bets = np.array([Theory().probabilities(name) for name in payoffs.strategies], float)
    assert model.replicator_path == pytest.approx(shares @ bets, abs=1e-6)


@pytest.mark.slow
def test_a_large_population_of_weak_imitators_follows_the_replicator():
    players, steps = 50_000, 40
    settings = {"rule": "imitation", "revision": 1, "selection": 0.3, "mutation": 0}
    model = run(players=players, steps=steps, **settings)
    drift = math.sqrt(steps / 4 / players)  # the standard error that copying alone builds up
    assert np.abs(model.betting - model.replicator_path[-1]).max() < 4 * drift
    assert np.abs(model.betting - model.replicator_path[0]).max() > 16 * drift


def test_fictitious_play_averages_best_responses_and_nears_the_equilibrium():
    path = Evolution(**CYCLE, steps=3000).fictitious_play_path
    assert path[:3] == pytest.approx(np.array([[1, 0, 1], [1, 1 / 2, 1], [2 / 3, 2 / 3, 1]]))
    assert path[-1] == pytest.approx([1 / 3, 1 / 3, 1], abs=1 / math.sqrt(3000))


def test_the_seed_decides_the_run():
    first, again, other = (columns(run(seed, rule="imitation", steps=10)) for seed in (1, 1, 2))
    assert first.equals(again)
    assert not first.drop(columns="seed").equals(other.drop(columns="seed"))


def test_a_finished_run_stays_as_it_is():
    model = run(steps=3, reporters={"top": lambda model: model.betting[-1]})
    model.step()
    data = columns(model)
    assert (model.running, data["step"].tolist()) == (False, [1, 2, 3])
    assert data["top"].equals(data["bet_3"])


@pytest.mark.parametrize("space", ["cutoffs", "sets", "bluffs"])
def test_a_large_deck_has_no_more_columns_than_a_small_one(space):
    data = columns(run(space=space, cards=200, players=20, steps=2))
    assert len(data.columns) < len(columns(run(steps=1)).columns)
    assert all(np.isscalar(value) for value in data.iloc[-1])


def test_batch_run_gives_the_last_step_of_each_run():
    parameters = {"population": "set:1,3=0.5, uniform=rest", "steps": [3, 5], "seed": [1, 2]}
    rows = mesa.batch_run(Evolution, parameters, display_progress=False)
    assert [(row["step"], row["seed"]) for row in rows] == [(3, 1), (3, 2), (5, 1), (5, 2)]
    assert rows[-1]["distance"] == run(2, population=parameters["population"], steps=5).distance


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"population": "nash"}, "nash is not a betting set"),
        ({"population": "set:1,3", "space": "cutoffs"}, "set:1,3 is not a cutoff"),
        ({"population": "set:", "space": "cutoffs"}, "is not a cutoff"),
        ({"population": "set:4"}, "no card 4"),
        ({"population": "learner"}, "no fixed probability"),
        ({"population": "set:3=0.5"}, "add up to 0.5"),
        ({"population": "set:3=0.5, set:3=0.5"}, "twice"),
        ({"population": ""}, "should be uniform"),
        ({"population": 3}, "should be uniform"),
        ({"population": f"constant:{1 / 3}", "space": "bluffs"}, "too many digits"),
        ({"rule": "copy"}, "'best_response' or 'imitation'"),
        ({"revision": 1.1}, "at most 1"),
        ({"bet": 0.1234567}, "fewer digits"),
        ({"players": 100_000, "steps": 1000}, "at most 20,000,000"),
        ({"players": 100_000, "cards": 100}, "at most 2,000,000"),
        ({"mutations": 0}, "Did you mean 'mutation'"),
    ],
)
def test_the_setup_alone_refuses_bad_input(settings, message):
    with pytest.raises(InputError, match=message):
        EvolutionSetup(**settings)
