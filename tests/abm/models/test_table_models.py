import copy
import math
import pickle
import tomllib
import tracemalloc
from functools import partial

import mesa
import numpy as np
import pandas as pd
import pytest

from pokerlab.abm import (
    AgentError,
    CashGame,
    InputError,
    MultiTableTournament,
    Player,
    PlayerModel,
    holdem,
)
from pokerlab.abm.engine import PlayerStates
from pokerlab.abm.models.multi_table.runs import MultiTableRuns
from pokerlab.abm.models.multi_table.tables import TournamentTables
from pokerlab.scenarios import run


class Counting(Player):
    """It shoves in every fifth of its hands, so a wrong memory changes the play."""

    def __init__(self, model):
        super().__init__(model)
        self.seen = 0

    def act(self, spot, rng):
        is_due = self.seen % 5 == 4 and spot.can_raise
        return spot.max_raise if is_due else holdem.FOLD if spot.to_call else holdem.CALL

    def after_hand(self, hand):
        self.seen += 1


MIXED = {Counting: 0.25, "human:vpip=uniform(0.2, 0.6)": 0.25, "random": "rest"}
LIVELY = {"players": 14, "seats": 4, "population": MIXED, "tilt": "big_loss", "stack": 3000}
MODELS = {
    "cash": partial(CashGame, steps=4, hands_per_step=15, rake=0.05, carry_stacks=True, **LIVELY),
    "multi_table": partial(MultiTableTournament, blinds=[50, 100, 400, 3000], ante=0.1, **LIVELY),
}
each_model = pytest.mark.parametrize("make", MODELS.values(), ids=MODELS)


def table(model, name):
    return model.datacollector.get_table_dataframe(name)


def played(make, **settings):
    model = make(**{"rng": 1} | settings)
    model.run_model()
    return model


def all_hands(model):
    """Gives each hand with its step and its table."""
    for step in range(1, model.steps_played + 1):
        for number in range(1, math.ceil(model.setup.players / model.setup.seats) + 1):
            hands = model.scheduler.replay(step, number, range(1, 10**6))
            yield from ((step, number, hand) for hand in hands)


@pytest.mark.parametrize(
    ("own", "others", "seats", "share", "hands"),
    [
        ("always_call", "random:free_fold=false", 3, 0.435, 30.5),
        ("always_call", "random:free_fold=false", 6, 0.300, 37.4),
        ("rational", "random", 3, 0.952, 41.7),
        ("rational", "random", 6, 0.775, 49.2),
        ("rational", "always_call", 3, 0.471, 72.3),
        ("rational", "always_call", 6, 0.286, 89.6),
    ],
)
def test_one_table_gives_the_titles_of_a_separate_implementation(own, others, seats, share, hands):
    count, population = 3000, {own: 1 / seats, others: "rest"}
    rows = MultiTableRuns({"players": seats, "stack": 2000, "population": population})(range(count))
    error = math.hypot(math.sqrt(share * (1 - share) / count), 0.0025)
    assert np.mean(rows["champion_kind"] == own) == pytest.approx(share, abs=3.5 * error)
    error = rows["hands"].std() / math.sqrt(count)
    assert rows["hands"].mean() == pytest.approx(hands, abs=3.5 * error + 0.05)


def test_players_who_are_all_alike_are_as_likely_to_take_each_place():
    count, players = 4000, 7
    runs = MultiTableRuns({"players": players, "seats": 3, "population": {"random": 1}})
    start = TournamentTables(runs.setup, range(count), runs.roster.seated(range(count)))
    states = PlayerStates(range(count), players=players)
    end, _ = runs._table_referee.play_in_turns(start.played, start.tables, start.seats, states)
    shares = np.array([np.mean(end.places() == n + 1, axis=0) for n in range(players)])
    assert abs(shares - 1 / players).max() < 4 * math.sqrt(6 / 49 / count)


@pytest.mark.parametrize(("players", "seats"), [(50, 9), (23, 3), (11, 2)])
def test_there_are_as_few_tables_as_can_be_and_their_sizes_differ_by_one_at_most(players, seats):
    event = MultiTableTournament(players=players, seats=seats, hands_per_level=1, rng=2)
    while event.running:
        still_in = event.seating().query("chips > 0")
        sizes = still_in.groupby("table").size()
        assert len(sizes) == event.open_tables == math.ceil(event.alive / seats)
        assert sizes.max() - sizes.min() <= 1
        assert not still_in.duplicated(["table", "seat"]).any()
        assert still_in["chips"].sum() == players * 10_000
        event.step()
    assert table(event, "players").set_index("place").loc[1, "chips"] == players * 10_000


def test_whoever_leaves_later_or_began_its_last_hand_with_more_is_placed_higher():
    event, exits = played(MultiTableTournament, players=30, population={"random": 1}), {}
    for _, _, hand in all_hands(event):
        for player, stack, won in zip(hand.players, hand.stacks, hand.won, strict=True):
            if stack + won == 0:
                exits[player] = hand.number, stack
    first, *others = table(event, "players").sort_values("place")["player"]
    assert first == event.champion.unique_id
    assert [exits[each] for each in others] == sorted(exits.values(), reverse=True)
    assert len({number for number, _ in exits.values()}) < len(set(exits.values()))


def test_rising_blinds_go_on_to_all_the_chips_and_others_end_at_the_limit(monkeypatch):
    assert MultiTableTournament(players=10).setup.levels[-4:] == (20_000, 40_000, 80_000, 100_000)
    monkeypatch.setattr("pokerlab.abm.models.multi_table.tables.HAND_LIMIT", 25)
    settings = {"players": 12, "blinds": 2, "population": {"always_call": 1}}
    event = played(MultiTableTournament, **settings)
    assert (event.reached_hand_limit, event.steps_played, event.alive) == (True, 3, 1)
    assert table(event, "players").sort_values("place")["chips"].is_monotonic_decreasing
    assert MultiTableRuns(settings)([1])["reached_hand_limit"].tolist() == [True]


def test_a_sweep_says_how_many_tournaments_were_won_on_chips(pokerlab, monkeypatch, tmp_path):
    keys = 'model = "multi_table"\ntournaments = 3\nplayers = 12\nblinds = 2\n'
    (tmp_path / "slow.toml").write_text(keys + "[population]\nalways_call = 1\n")
    monkeypatch.setattr("pokerlab.abm.models.multi_table.tables.HAND_LIMIT", 25)
    said = pokerlab.text("run", "slow.toml", "--seed", 1, "--workers", 1)
    assert "3 of the tournaments reached the hand limit" in said


def test_winnings_and_the_rake_add_up_to_nothing_and_all_are_seated_anew():
    game = played(CashGame, players=20, steps=5, rake=0.05, rake_cap=4, ante=0.1)
    players, seats = table(game, "players"), table(game, "seats")
    assert 0 < game.house == -players["winnings"].sum() <= 400 * game.hands
    assert (game.hands, set(players["hands"])) == (5 * 4 * 100, {500})
    assert set(seats.groupby(["step", "table"]).size()) == {5}
    assert seats.groupby(["step", "table"])["player"].agg(frozenset).nunique() == 20
    assert seats.groupby("player")["winnings"].sum().tolist() == players["winnings"].tolist()
    rational = players.query("starting_kind == 'rational'")
    assert game.bb_per_100("rational") == pytest.approx(rational["winnings"].mean() / 500)


def test_shared_all_ins_take_luck_out():
    seats = table(played(CashGame, population={"always_shove": 1}, steps=3), "seats")
    assert seats["adjusted_winnings"].std() < 0.6 * seats["winnings"].std()


def test_a_cash_game_keeps_no_more_for_a_step_than_the_collectors_row():
    game = CashGame(players=120, steps=120, hands_per_step=5, rng=1)
    for _ in range(10):
        game.step()
    tracemalloc.start()
    game.run_model()
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert kept / 110 < 1500  # The records of its seats would take 18,000 bytes.


@each_model
def test_replays_give_every_hand_and_transition_with_memories_and_interventions(make):
    model = make(rng=3)
    model.step()
    changed, removed = model.players_in()[:2]
    changed.kind = "always_call"
    removed.remove()
    model.run_model()
    hands = {(step, number, hand.number): hand for step, number, hand in all_hands(model)}
    assert len(hands) == model.hands

    rows = [
        (step, *each)
        for (step, _, _), hand in hands.items()
        for each in zip(hand.players, hand.kinds, hand.won, strict=True)
    ]
    seen = pd.DataFrame(rows, columns=["step", "player", "kind", "won"])
    players = table(model, "players").set_index("player")
    assert seen.groupby("player")["won"].sum().to_dict() == players["winnings"].to_dict()
    later = seen.query("step > 1")
    assert set(later.query("player == @changed.unique_id")["kind"]) == {"always_call"}
    assert removed.unique_id not in set(later["player"])
    for player in model.agents_by_type[Counting]:
        assert player is changed or player.seen == players["hands"][player.unique_id]
    assert players["vpip_trait"].dropna().between(0.2, 0.6).all()

    tilts = table(model, "transitions").query("cause == 'tilt'")
    assert len(tilts) > 1
    for each in tilts.itertuples():
        hand = hands[each.step, each.table, each.hand]
        assert hand.won[hand.players.index(each.player)] <= -20 * hand.level
    assert repr(model.replay_hand(each.step, each.table, each.hand)) == repr(hand)
    written = tomllib.loads(model.phh(each.step, each.table))
    assert [one["hand"] for one in written.values()] == [
        number for *where, number in hands if where == [each.step, each.table]
    ]


@each_model
def test_a_copy_and_a_pickle_go_on_as_the_model_does(make):
    model = make(rng=4)
    model.step()
    twins = copy.deepcopy(model), pickle.loads(pickle.dumps(model))
    for each in (*twins, model):
        each.run_model()
    for twin in twins:
        for name in ("players", "seats", "transitions"):
            pd.testing.assert_frame_equal(table(twin, name), table(model, name))


def test_a_replay_refuses_a_memory_that_was_written_and_hands_that_never_were():
    game = MODELS["cash"](rng=1)
    game.agents_by_type[Counting].set("seen", 2)
    game.step()
    with pytest.raises(AgentError, match="went another way"):
        game.replay(1, 1)
    game = played(CashGame, players=6, steps=1)
    for where in [(2, 1, 1), (0, 1, 1), (1, 2, 1), (1, 1, 0), (1, 1, 101)]:
        with pytest.raises(InputError, match="count from 1"):
            game.replay_hand(*where)


def test_the_last_one_who_is_not_removed_is_the_champion():
    event = MultiTableTournament(players=12, seats=4, rng=1)
    last, *others = event.players_in()
    for player in others:
        player.remove()
    with pytest.raises(InputError, match="last one in"):
        last.remove()
    event.run_model()
    assert (event.champion, event.hands, event.reached_hand_limit) == (last, 0, False)


@pytest.mark.parametrize("more", [{"tilt": True}, LIVELY], ids=["the paper's", "lively"])
def test_tournaments_side_by_side_end_as_the_mesa_model_does(more):
    settings = {"players": 20} | more
    rows = pd.DataFrame(MultiTableRuns(settings)(range(4)))
    for seed, row in rows.iterrows():
        last = played(MultiTableTournament, rng=seed, **settings).datacollector.model_vars
        assert row.to_dict() == {name: last[name][-1] for name in row.index}
    assert rows["transitions"].sum() > 0


@holdem.strategy
def overflowing(spot, rng):
    """Compiled code gives up on its product, but only at a table of three."""
    stake = spot.stack * (2**61 if spot.seats == 3 else 1)
    return holdem.CALL if stake > 0 else holdem.FOLD


@pytest.mark.filterwarnings("ignore::pokerlab.abm.values.errors.InterpretedWarning")
def test_a_level_that_compiled_code_gives_up_is_played_again_with_the_memories_it_began_with():
    def ending(agent):
        population = {Counting: 0.5, agent: 0.5}
        event = played(MODELS["multi_table"], population=population, tilt=False)
        seen = [player.seen for player in event.agents_by_type[Counting]]
        return table(event, "players")[["place", "hands"]].to_csv(), seen

    assert ending(overflowing) == ending("always_call")


def test_a_sweep_resumes_on_any_number_of_workers_and_gives_a_skill_index(tmp_path):
    scenario = {"model": "multi_table", "players": 18, "stack": 1000, "tournaments": 60}
    scenario |= {"sweep": {"population.rational": [0.06, 0.2, 0.5, 0.8]}}
    whole = run(scenario, seed=1, workers=1)
    run(scenario, {"tournaments": 25}, seed=1, out=tmp_path, workers=1)
    resumed = run(scenario, seed=1, out=tmp_path, workers=2)
    pd.testing.assert_frame_equal(resumed.table, whole.table, check_dtype=False)
    assert 0.3 < whole.skill_indexes["skill_index"].item() < 1


def test_a_sweep_and_batch_run_give_a_cash_games_last_row():
    settings = {"players": 8, "steps": 2, "hands_per_step": 10}
    results = run({"model": "cash", "tournaments": 2, **settings}, seed=1, workers=1)
    row = results.table.iloc[1]
    given = settings | {"seed": int(results.table["seed"][1])}
    [last] = mesa.batch_run(CashGame, given, display_progress=False)
    assert last["finished"]
    assert last["rational_bb_per_100"] == row["rational_bb_per_100"] != 0


@pytest.mark.parametrize(
    ("model", "settings", "cause"),
    [
        (CashGame, {"seats": 10}, "seats = 10.*at most 9"),
        (CashGame, {"rake": 1.5}, "rake = 1.5"),
        (CashGame, {"blinds": "rising"}, "never rise"),
        (CashGame, {"hands_per_level": 5}, "never rise"),
        (CashGame, {"tilt": True, "tilt_lasts": "match"}, "no matches"),
        (CashGame, {"steps": 10**6, "hands_per_step": 10**6}, "at most 1,000,000,000"),
        (MultiTableTournament, {"game": "simplest"}, "has no tables"),
        (MultiTableTournament, {"mirror": "coin"}, "Leave mirror out"),
        (MultiTableTournament, {"rake": 0.05}, "no chips leave"),
        (MultiTableTournament, {"stack": 10**12}, "their product"),
    ],
)
def test_a_key_that_cannot_take_effect_is_refused_with_its_cause(model, settings, cause):
    with pytest.raises(InputError, match=cause):
        model(**settings)
    with pytest.raises(InputError, match=cause):
        run({"model": "cash" if model is CashGame else "multi_table", **settings})


def test_an_agent_that_is_made_for_two_is_named_once(caplog):
    played(MultiTableTournament, players=5, population={"push_fold": 1})
    assert caplog.text.count("push_fold is made for two players. At a table of 5") == 1


def test_a_format_plays_given_tables_and_compiles_no_loop_for_matches(monkeypatch):
    monkeypatch.delattr("pokerlab.abm.models.base.referees.Referee")
    model = PlayerModel(players=8, streets=4, stack=500, rng=1)
    players = model.players_in()
    first, second = model.play_tables([players[:5], players[5:]], 10**4, chips={players[0]: 70})
    assert (list(first), list(second)) == (players[:5], players[5:])
    assert sorted(second.values()) == [-500, -500, 1000]
    assert first[players[0]] in (-70, 2000)
    [raked] = model.play_tables([players], 20, rake=0.1)
    assert table(model, "players")["winnings"].sum() == sum(raked.values()) < 0
    for tables, cause in [([players[:1]], "2 to 9"), ([players[:3], players[2:]], "two tables")]:
        with pytest.raises(InputError, match=cause):
            model.play_tables(tables, 1)


def test_a_formats_adjusted_winnings_share_all_ins_by_their_chances():
    model = PlayerModel(players=60, streets=4, population={"always_shove": 1}, rng=1)
    model.play_tables(np.reshape(model.players_in(), (10, 6)), 30)
    players = table(model, "players")
    assert players["adjusted_winnings"].std() < 0.6 * players["winnings"].std()


def test_a_format_may_hand_its_tally_of_chips_back_with_those_who_are_broke_or_out():
    model = PlayerModel(players=4, streets=4, rng=1)
    broke, out, *others = model.players_in()
    out.remove()
    chips = {broke: 0, out: 0, others[0]: 40, others[1]: 60}
    [won] = model.play_tables([[broke, *others]], 1000, chips=chips)
    assert sorted(chips[player] + each for player, each in won.items()) == [0, 0, 100]
    assert table(model, "players").set_index("player")["hands"][broke.unique_id] == 0
    for bad, cause in [(500, "a dictionary"), ({broke: -1}, "at least 0"), ({1: 5}, "not one of")]:
        with pytest.raises(InputError, match=cause):
            model.play_tables([[broke, *others]], 1, chips=bad)
