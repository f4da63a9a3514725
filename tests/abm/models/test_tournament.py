import gc
import itertools
import weakref

import mesa
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pokerlab.abm import InputError, Player, Tournament
from pokerlab.abm.models.tournament.records import match_at
from pokerlab.scenarios import SkillTournament, run

TABLES = ("players", "matches", "transitions")


def finished(**settings):
    model = SkillTournament(**{"players": 64, "stack": 500, "rng": 1} | settings)
    model.run_model()
    return model


def table(model, name):
    return model.datacollector.get_table_dataframe(name)


def test_the_papers_tournament_has_twelve_rounds_and_one_champion():
    model = finished(players=4096, stack=10_000)
    steps = model.datacollector.get_model_vars_dataframe()
    assert steps["round"].tolist() == list(range(1, 13))
    assert steps["alive"].tolist() == [2**n for n in range(11, -1, -1)]
    assert steps["champion_kind"].tolist()[:-1] == [None] * 11
    assert steps["champion_kind"].iloc[-1] == model.champion.kind
    assert steps["rational_share"].iloc[-1] == (model.champion.kind == "rational")
    assert isinstance(model.champion, Player)
    assert list(model.agents.select(lambda player: player.alive)) == [model.champion]


@pytest.mark.parametrize(
    ("population", "players", "counts"),
    [
        ("rational=0.005, random=rest", 4096, [20, 4076]),
        ({"rational": 1 / 3, "random": 1 / 3, "random:raise_cap=1": 1 / 3}, 8, [3, 3, 2]),
        ("rational:raise_groups=4,limp=false=0.26; rational=0.37, random=37/100", 10, [2, 4, 4]),
        ({"rational": 0, "random": "REST"}, 5, [0, 5]),
    ],
)
def test_shares_become_head_counts_by_largest_remainder(population, players, counts):
    model = Tournament(population=population, players=players, rng=1)
    assert [sum(player.kind == kind for player in model.agents) for kind in model.kinds] == counts


@pytest.mark.slow
@given(players=st.integers(2, 70), seed=st.integers(0, 1000))
def test_any_field_plays_a_knockout_with_byes_only_in_the_first_round(players, seed):
    model = finished(players=players, rng=seed)
    matches, reached = table(model, "matches"), table(model, "players").set_index("player")
    rounds = (players - 1).bit_length()
    later = [2**n for n in range(rounds - 2, -1, -1)]
    assert matches.groupby("round").size().tolist() == [players - 2 ** (rounds - 1), *later]
    losers = matches["player_a"] + matches["player_b"] - matches["winner"]
    assert sorted([*losers, model.champion.unique_id]) == list(range(1, players + 1))
    assert reached.loc[losers, "round_reached"].tolist() == matches["round"].tolist()


@pytest.mark.slow
def test_seats_and_byes_are_drawn_at_random():
    seats = [
        [player.kind for player in SkillTournament(5, 0.2, rng=seed).agents].index("rational")
        for seed in range(500)
    ]
    assert np.bincount(seats) == pytest.approx([100] * 5, abs=4 * (500 * 0.2 * 0.8) ** 0.5)


@pytest.mark.parametrize("settings", [{}, {"tilt": True}, {"tilt": True, "tilt_lasts": "match"}])
def test_the_pace_never_changes_the_outcome(settings):
    by_round, by_level = (finished(players=50, pace=p, **settings) for p in ("round", "level"))
    assert by_level.steps > 3 * by_round.steps
    for name in TABLES:
        pd.testing.assert_frame_equal(table(by_round, name), table(by_level, name))


def test_a_step_at_the_pace_of_levels_plays_one_level():
    model = SkillTournament(players=16, pace="level", rng=1)
    for level, hands in ((10, 10), (20, 20), (50, 30)):
        model.step()
        assert (model.round, model.level, max(m.hands for m in model.matches)) == (1, level, hands)
    assert table(model, "matches")["winner"].isna().any()
    assert len(model.matches[0].replay()) == model.matches[0].hands


@pytest.mark.slow
@pytest.mark.parametrize("settings", [{"tilt": True}, {"tilt": True, "tilt_lasts": "match"}, {}])
def test_the_mesa_model_is_the_tournament_that_a_sweep_plays_on_arrays(settings):
    values = {"players": 45, "stack": 500, "tournaments": 30} | settings
    rows = run("skill", values, seed=3).table
    assert rows["champion_kind"].nunique() == 2
    for row in rows.itertuples():
        tossed, played = (
            finished(players=45, rng=row.seed, mirror=mirror, **settings)
            for mirror in ("coin", "play")
        )
        assert tossed.hands == row.hands < played.hands
        for model in (tossed, played):
            assert (model.champion.kind, model.transitions) == (row.champion_kind, row.transitions)


def test_a_tilted_player_stays_random_and_every_transition_is_recorded():
    model = finished(players=256, rational_density=0.5, tilt=True)
    players, transitions = table(model, "players"), table(model, "transitions")
    changed = players[players["kind"] != players["starting_kind"]]
    assert sorted(transitions["player"]) == changed["player"].tolist()
    assert len(transitions) == model.transitions > 20
    assert set(transitions["opponent_kind"]) == set(transitions["new_kind"]) == {"random"}
    assert [player.kind for player in model.agents] == players["kind"].tolist()
    for row in transitions.itertuples():
        match = match_at(model.scheduler, row.round, row.place)
        ids, hands = [player.unique_id for player in match.players], match.replay()
        seat = ids.index(row.player)
        assert (ids[1 - seat], hands[row.hand - 1].level) == (row.opponent, row.level)
        assert hands[row.hand].stacks[seat] == row.chips < 250
        assert [hand.kinds[seat] for hand in hands[row.hand - 1 :][:2]] == ["rational", "random"]
        assert match.players[seat].strategy.func.__name__ == "random"


def test_tilt_can_end_with_the_match():
    model = finished(players=256, tilt=True, tilt_lasts="match")
    assert model.transitions > 20
    assert all(player.kind == player.starting_kind for player in model.agents)


def test_players_can_tilt_into_any_agent_and_only_some_need_tilt():
    model = Tournament(
        population={"rational": 0.3, "tight": 0.3, "random": "rest"},
        agents={"tight": "rational:call_groups=4"},
        players=256,
        tilt=True,
        tilt_into="always_shove",
        tilt_kinds="tight",
        rng=1,
    )
    model.run_model()
    transitions = table(model, "transitions")
    assert set(zip(transitions["old_kind"], transitions["new_kind"], strict=True)) == {
        ("tight", "always_shove")
    }


def test_a_replay_is_the_match_that_was_played():
    for match in finished(players=21, tilt=True).matches:
        hands = match.replay()
        assert (len(hands), hands[-1].level) == (match.hands, match.last_level)
        assert match.players[hands[-1].won[1] > 0] is match.winner
        assert match.replay(limit=2) == hands[:2]


def test_a_finished_model_stays_as_it_is():
    model = finished()
    before = model.datacollector.get_model_vars_dataframe()
    model.step()
    pd.testing.assert_frame_equal(model.datacollector.get_model_vars_dataframe(), before)


def test_tables_exist_before_the_first_step():
    model = SkillTournament(players=4, rng=1)
    assert [len(table(model, name)) for name in TABLES] == [4, 0, 0]
    assert (model.champion, model.round, model.alive) == (None, 0, 4)


def test_a_run_without_a_seed_reports_one_that_repeats_it():
    model = finished(rng=None)
    pd.testing.assert_frame_equal(
        table(model, "matches"), table(finished(rng=model.seed), "matches")
    )


@pytest.mark.slow
@pytest.mark.parametrize("processes", [1, 2])
def test_batch_run_gives_each_seed_its_own_repeatable_tournament(processes):
    parameters = {"players": 32, "stack": 500, "blinds": "10,20,50", "seed": range(5)}
    rows = mesa.batch_run(
        SkillTournament,
        parameters | {"tilt": [False, True]},
        number_processes=processes,
        display_progress=False,
    )
    assert sorted((row["seed"], row["tilt"]) for row in rows) == list(
        itertools.product(range(5), [False, True])
    )
    for row in rows:
        model = finished(players=32, blinds=[10, 20, 50], tilt=row["tilt"], rng=row["seed"])
        assert (row["round"], row["hands"]) == (5, model.hands)
        assert row["champion_kind"] == model.champion.kind


@pytest.mark.slow
def test_a_thousand_runs_leave_nothing_behind():
    def play(count):
        models = [weakref.ref(finished(players=8, rng=seed)) for seed in range(count)]
        gc.collect()
        assert not any(model() for model in models)
        del models
        return len(gc.get_objects())

    warm = play(10)
    assert play(1000) - warm < 500


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"rational_density": 1.5}, "rational_density = 1.5: it should be at most 1"),
        ({"rational_density": float("nan")}, "rational_density = nan: it should be a number"),
        ({"stack": 0}, "stack = 0: it should be at least 1"),
        ({"stack": 10**12 + 1}, "at most 1,000,000,000,000"),
        ({"stack": True}, "whole number"),
        ({"stack": "10.000"}, "whole number"),
        ({"stack": "1e999999999"}, "whole number"),
        ({"players": 1}, "players = 1: it should be at least 2"),
        ({"players": 10**9}, "at most 4,194,304"),
        ({"blinds": []}, "list of whole numbers from 1"),
        ({"blinds": [10, -20]}, r"blinds = \[10, -20\]"),
        ({"blinds": "500,1,000"}, "list of whole numbers"),
        ({"blinds": "risng"}, "Did you mean 'rising'"),
        ({"stak": 5}, "Unknown key 'stak'. Did you mean 'stack'"),
        ({"cards": 5}, "cards is a parameter of the game simplest"),
        ({"max_raises": -1}, "from 0 up, or 'none'"),
        ({"tilt": "maybe"}, "true, false, .*or a rule"),
        ({"tilt_into": "randm"}, "Did you mean 'random'"),
        ({"tilt_kinds": "rationl"}, "Did you mean 'rational'"),
        ({"tilt_lasts": "ever"}, "'tournament' or 'match'"),
        ({"pace": "hand"}, "'round' or 'level'"),
        ({"rng": -1}, "seed = -1"),
        ({"rng": 1, "seed": 2}, "not as both"),
        (
            {"agents": {"random": {"raise_cap": 2}}},
            "random: raise_cap = 2.0: it should be at most 1",
        ),
        ({"agents": {"rationl": {"limp": False}}}, "Did you mean 'rational'"),
    ],
)
def test_a_bad_setting_gets_one_clear_message(settings, message):
    with pytest.raises(InputError, match=message):
        SkillTournament(**settings)


@pytest.mark.parametrize(
    ("population", "message"),
    [
        ("rationl=1", "Unknown agent 'rationl'. Did you mean 'rational'"),
        ("cutoff=1", "cutoff plays simplest, but the game is holdem"),
        ("rational=0.5, random=0.6", "add up to 1.1, not 1"),
        ("rational=0.5", 'give one kind the share "rest"'),
        ("rational=rest, random=rest", "only one kind"),
        ({"rational": 0.5, "RATIONAL": 0.5}, "named twice"),
        ({"rational": -0.1, "random": "rest"}, "population.rational = -0.1"),
        ({}, "empty"),
        ("rational=0.5, random", "give each agent a share"),
        ("rational:limp=perhaps=1", "rational: limp = 'perhaps': it should be true or false"),
        ("rational:raise_grups=3=1", "Did you mean 'raise_groups'"),
        ("random:true,0.5,3=1", "too many values"),
    ],
)
def test_a_bad_population_gets_one_clear_message(population, message):
    with pytest.raises(InputError, match=message):
        Tournament(population=population)
