"""Parameters that differ from player to player."""

from functools import partial

import mesa
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pokerlab.abm import STAY, TILT, InputError, Player, Tournament, holdem, tilt_rule
from pokerlab.abm.engine import Lineup, MatchSetup, Pairing, Referee, play_series
from pokerlab.abm.engine.entrants.player_states import PlayerStates
from pokerlab.agents import rational
from pokerlab.scenarios import Scenario, duel, load, run
from pokerlab.scenarios.figures import trait_effect
from pokerlab.scenarios.skill_or_luck.prediction import predict

pytestmark = pytest.mark.filterwarnings("error::pokerlab.abm.values.errors.InterpretedWarning")

VARIED = {"use": "rational", "call_groups": "choice(2, 5, 8)", "raise_size": "uniform(1, 4)"}


@holdem.strategy
def anything(spot, rng, x=None, y=None):
    return holdem.CALL if spot.group < x else holdem.FOLD


def drawn(value, count=20_000, seed=1, other=0):
    lineup = Lineup(MatchSetup(), [partial(anything, x=value, y=other)])
    return PlayerStates(seed).traits(lineup.kinds[0], np.arange(count))


@pytest.mark.parametrize(
    ("given", "law"),
    [
        ("uniform(1, 4)", stats.uniform(1, 3)),
        (" Normal(-1/2,2) ", stats.norm(-0.5, 2)),
        ("beta(2, 5)", stats.beta(2, 5)),
        ("beta(0.3, 0.6)", stats.beta(0.3, 0.6)),
        *((law, law) for law in (stats.norm(3, scale=2), stats.beta(2, 3, 1, 4), stats.gamma(2))),
    ],
)
def test_draws_follow_their_distribution(given, law):
    assert stats.kstest(drawn(given)["x"], law.cdf).pvalue > 1e-4


def test_each_choice_is_as_likely_and_whole_numbers_stay_whole():
    for given in ("choice(2, 3, 4)", stats.randint(2, 5)):
        counts = np.bincount(drawn(given)["x"])
        assert (len(counts), stats.chisquare(counts[2:]).pvalue > 1e-4) == (5, True)


def test_traits_seeds_and_neighbours_are_independent_and_none_moves_another():
    both, alone = drawn("uniform(0, 1)", other="uniform(0, 1)"), drawn("uniform(0, 1)")["x"]
    assert np.array_equal(both["x"], alone)
    for other in (both["y"], drawn("uniform(0, 1)", seed=2)["x"], np.roll(alone, 1)):
        assert abs(np.corrcoef(alone, other)[0, 1]) < 4 / len(alone) ** 0.5


class Copying(Player):
    def __init__(self, model, limit=5, nerve=0.5):
        super().__init__(model)
        self.limit, self.nerve = limit, nerve

    def act(self, spot, rng):
        return holdem.CALL if spot.group <= self.limit or rng.random() < self.nerve else holdem.FOLD


class Computing(Copying):
    def __init__(self, model, nerve=0.5):
        super().__init__(model, nerve=min(nerve, 0.7))


@tilt_rule
def streaky(standing, rng, losses=3):
    return TILT if standing.streak <= -losses else STAY


@pytest.mark.slow
@pytest.mark.parametrize(
    ("agent", "settings"),
    [
        (VARIED, {"tilt": True, "tilt_threshold": "beta(2, 2)"}),
        (
            "rational",
            {
                "tilt": partial(streaky, losses="choice(2,9)"),
                "tilt_into": "equity:caution=uniform(0,1)",
            },
        ),
        ({"use": Copying, "limit": "choice(3, 7)", "nerve": "uniform(0, 1)"}, {}),
        ({"use": Computing, "nerve": "uniform(0, 1)"}, {}),
        ("constant:uniform(0, 1)", {"game": "simplest"}),
        ("cutoff:choice(1, 2, 3)", {"game": "simplest"}),
    ],
)
def test_traits_stay_compiled_and_play_as_python_does(agent, settings):
    lineup = Lineup(MatchSetup(agents={"a": agent}, stack=500, **settings), ["a", "random"])
    referees = [Referee(lineup, compile=compile) for compile in (False, True)]
    assert referees[1].is_compiled
    slow, fast = (play_series(each, Pairing(0, 1, 1), range(60)) for each in referees)
    assert np.array_equal(slow, fast)


def test_a_trait_with_one_value_is_that_value_and_moves_no_card():
    fixed, varied = (
        duel(
            f"rational:call_groups={value}",
            "random",
            tilt=True,
            tilt_threshold=share,
            matches=500,
            seed=1,
        )
        for value, share in (("4", 0.3), ("choice(4)", "choice(0.3)"))
    )
    assert (varied.wins, varied.hands, varied.tilts) == (fixed.wins, fixed.hands, fixed.tilts)


def varied(**settings):
    values = {"players": 64, "stack": 500, "tilt": True, "tilt_threshold": "beta(2, 2)"}
    return (
        values | {"agents": {"varied": VARIED}, "population": "varied=0.5, random=rest"} | settings
    )


def test_a_player_plays_by_the_traits_that_it_and_the_table_show():
    model = Tournament(**varied(), rng=1)
    model.run_model()
    table = model.datacollector.get_table_dataframe("players").set_index("player")
    for player in model.agents:
        assert table.loc[player.unique_id].drop("mood").iloc[4:].dropna().to_dict() == player.traits
        assert len(player.traits) == 3 * (player.starting_kind == "varied")
    moves = [
        (match.players[move.seat].traits, move)
        for match in model.matches
        for hand in match.replay()
        for move in hand.moves
        if hand.kinds[move.seat] == "varied"
    ]
    assert len({traits["call_groups"] for traits, _ in moves}) == 3
    for traits, move in moves:
        given = {name: traits[name] for name in ("call_groups", "raise_size")}
        assert move.action == rational(move.spot, None, **given)
    with pytest.raises(TypeError, match="traits cannot be written"):
        model.champion.traits["call_groups"] = 1
    with pytest.raises(TypeError, match="traits cannot be written"):
        model.champion.traits = {}


def test_a_class_may_have_an_attribute_of_its_own_called_traits():
    class Own(Copying):
        def __init__(self, model):
            super().__init__(model)
            self.traits = ["calm"]

    assert Tournament(population={Own: 1}, players=2).agents[0].traits == ["calm"]


def test_a_new_kind_brings_its_traits():
    model = Tournament(players=4, rng=1)
    first, second, *_ = model.agents
    first.kind = "equity:caution=uniform(0.2, 0.3)"
    second.strategy = first.strategy
    model.run_model()
    assert 0.2 < first.traits["caution"] != second.traits["caution"] < 0.3
    assert model.datacollector.get_table_dataframe("players")["caution"].count() == 2


def test_a_sweep_batch_run_and_the_model_agree_and_players_with_traits_get_no_coin():
    text = "rational:call_groups=choice(2, 5, 8),raise_size=uniform(1, 4)=1"
    rows = run({"population": text, "players": 9, "stack": 300, "tournaments": 4}, seed=1).table
    assert not rows["coin_matches"].any()
    batch = mesa.batch_run(
        Tournament,
        {"population": text, "players": 9, "stack": 300, "seed": rows["seed"].tolist()},
        display_progress=False,
    )
    assert [row["hands"] for row in batch] == rows["hands"].tolist()


def test_traits_can_be_set_swept_stored_and_reopened(pokerlab, tmp_path):
    sets = [
        "sweep.tilt_threshold=uniform(0,1), beta(2, 2), 0.5",
        "rational.call_groups=choice(2,8)",
    ]
    sets += ["players=16", "tournaments=3"]
    pokerlab.text("run", "tilt", *(word for each in sets for word in ("--set", each)), "--out", "o")
    results = load(tmp_path / "o")
    assert results.summary["tilt_threshold"].tolist() == ["uniform(0,1)", "beta(2, 2)", "0.5"]
    (model := results.reopen(1, 2)).run_model()
    assert model.hands == results.table["hands"][5]
    assert '"normal(0.5,0.1)"' in Scenario({"tilt_threshold": stats.norm(0.5, 0.1)}).to_toml()


@pytest.mark.parametrize(
    ("agent", "message"),
    [
        (
            "rational:call_groups=uniform(1,8)",
            r"call_groups = uniform\(1,8\) draws 4.52.*whole number",
        ),
        ("rational:call_groups=choice(1,12)", "draws 12, but it should be at most 9"),
        ("rational:raise_size=uniform(0,4)", "draws 0, but it should be at least 1"),
        (
            "rational:raise_size=normal(2,0.3)",
            r"normal\(2,0.3\) draws 0\.\d+, but it should be at least 1",
        ),
        ("rational:limp=choice(0,1)", "takes no distribution"),
        ("rational:raise_size=unifrm(1,2)", "Did you mean 'uniform'"),
        ("rational:raise_size=uniform(4,1)", "with low below high"),
        ("rational:raise_size=beta(2)", r"should be beta\(a, b\)"),
    ],
)
def test_a_draw_that_does_not_fit_is_refused_before_any_play(agent, message, monkeypatch):
    monkeypatch.delattr(Referee, "play")
    population = {agent: 1}
    for start in (
        lambda: duel(agent, "random", seed=1),
        lambda: Tournament(population=population, players=20_000, rng=1),
        lambda: run({"population": population, "players": 2, "tournaments": 20_000}, seed=1),
    ):
        with pytest.raises(InputError, match=message):
            start()


def test_the_figure_has_each_values_mean_round_and_its_interval():
    models = [Tournament(**varied(), rng=seed) for seed in range(3)]
    for model in models:
        model.run_model()
    players = pd.concat(model.datacollector.get_table_dataframe("players") for model in models)
    groups = players.groupby("call_groups")["round_reached"]
    (bars,) = trait_effect(models, "call_groups").axes[0].containers
    assert bars[0].get_xydata() == pytest.approx(groups.mean().reset_index().to_numpy())
    reaches = [np.ptp(each[:, 1]) / 2 for each in bars[2][0].get_segments()]
    assert reaches == pytest.approx((groups.sem() * stats.t.ppf(0.975, groups.size() - 1)).tolist())
    with pytest.raises(InputError, match="Did you mean 'raise_size'"):
        trait_effect(models[0], "raise_siz")


def test_the_exact_bracket_refuses_players_who_differ():
    """Its odds would be those of the first round alone."""
    with pytest.raises(InputError, match="the players of rational differ"):
        predict(tilt=True, tilt_threshold="beta(2, 2)")
