"""Users' agents, tilt rules and reporters, from their own files or as objects."""

import codecs
import sys
import warnings
from functools import partial
from pathlib import Path

import mesa
import pandas as pd
import pytest

from pokerlab.abm import (
    RECOVER,
    STAY,
    TILT,
    AgentError,
    InputError,
    Player,
    Tournament,
    holdem,
    simplest,
    tilt_rule,
)
from pokerlab.abm.kinds import catalogue
from pokerlab.abm.values.errors import InterpretedWarning
from pokerlab.scenarios import duel, list_agents, run

EXAMPLES = Path(__file__).parents[3] / "examples"

HEADER = "import random\nimport numpy as np\nfrom pokerlab.abm import Player, holdem\n"


@pytest.fixture
def agent(write):
    """A file whose function `mine` has this one line, which is line 6."""

    def agent(line, parameters=""):
        source = f"{HEADER}@holdem.strategy\ndef mine(spot, rng{parameters}):\n    {line}\n"
        return f"{write('mine.py', source)}:mine"

    return agent


def play(first, second="random", **settings):
    return duel(first, second, **{"matches": 200, "seed": 1, "stack": 500} | settings)


def same_matches(one, other):
    return (one.wins, one.hands) == (other.wins, other.hands)


@pytest.fixture
def compiles():
    with warnings.catch_warnings():
        warnings.simplefilter("error", InterpretedWarning)
        yield


@pytest.mark.slow
def test_a_users_copy_of_a_built_in_compiles_and_plays_the_same(write, compiles):
    source = Path(catalogue.agents_named("rational")[0].__code__.co_filename).read_text("utf-8")
    copy = f"{write('copy.py', source)}:rational:raise_groups=4"
    assert same_matches(play(copy), play("rational:raise_groups=4"))


@pytest.mark.slow
def test_helpers_neighbours_and_every_type_of_parameter_compile(write, compiles):
    write("sizes.py", "def capped(spot, size):\n    return min(size, spot.max_raise)")
    path = write(
        "mine.py",
        """
        import sizes
        from pokerlab.abm import holdem

        def size(spot, times):
            return sizes.capped(spot, int(times * spot.min_raise))

        @holdem.strategy
        def mine(spot, rng, groups=(1,), times=1, *, calls=False):
            if spot.raises:
                return holdem.CALL if calls and spot.group < 9 else holdem.FOLD
            if spot.can_raise and spot.group in groups:
                return size(spot, times)
            return holdem.CALL
        """,
    )
    mine = play(f"{path}:mine: groups=1, 2, 3, times=2.5, calls=TRUE")
    assert same_matches(mine, play("rational:raise_groups=3,raise_size=2.5"))
    assert mine.kinds[0] == "mine:groups=1,2,3,times=2.5,calls=TRUE"

    write("sizes.py", "def capped(spot, size):\n    return spot.min_raise")
    assert same_matches(play(f"{path}:mine:1,2,times=9,calls=true"), play("rational"))


@pytest.mark.slow
def test_an_edit_takes_effect_on_the_next_run(agent):
    assert same_matches(play(agent("return holdem.CALL")), play("always_call"))
    assert play(agent("return holdem.FOLD")).wins < 5


@pytest.mark.slow
def test_a_file_with_a_bom_and_crlf_and_a_taken_name_loads(tmp_path):
    source = f"{HEADER}@holdem.strategy\ndef Mine(spot, rng):\n    return holdem.CALL  # ρ\n"
    path = tmp_path / "my folder" / "random.py"
    path.parent.mkdir()
    path.write_bytes(codecs.BOM_UTF8 + source.replace("\n", "\r\n").encode())
    assert same_matches(play(f"{path}:Mine"), play("always-call"))


@pytest.mark.slow
def test_a_notebooks_changed_global_takes_effect(compiles):
    cell = {"holdem": holdem, "__name__": "__main__", "ACTION": holdem.CALL}
    exec(
        "def choose(): return ACTION\n@holdem.strategy\ndef mine(spot, rng): return choose()", cell
    )
    assert same_matches(play(cell["mine"]), play("always_call"))
    cell["ACTION"] = holdem.FOLD
    assert play(cell["mine"]).wins < 5


@pytest.mark.slow
def test_objects_take_parameters_through_partial_or_a_label(compiles):
    @simplest.strategy
    def above(spot, rng, card=1):
        return simplest.BET if spot.card >= card else simplest.FOLD

    by_partial = play(partial(above, card=3), game="simplest")
    by_label = play("high", game="simplest", agents={"high": {"use": above, "card": 3}})
    assert (by_partial.kinds[0], by_label.kinds[0]) == ("above:card=3", "high")
    assert same_matches(by_partial, by_label)
    assert not same_matches(by_partial, play(above, game="simplest"))


@pytest.mark.slow
def test_what_numba_cannot_take_runs_interpreted_after_one_notice(agent):
    mine = agent(
        "return {'a': holdem.CALL, 'b': 'x'}[style] if not id(spot) == 0 else 0", ", style='a'"
    )
    with pytest.warns(InterpretedWarning, match="mine runs interpreted") as notices:
        results = [play(mine, workers=workers) for workers in (1, 2)]
    assert len(notices) == 1
    assert all(same_matches(result, play("always_call")) for result in results)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::pokerlab.abm.values.errors.InterpretedWarning")
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("raise ValueError('oops')", "ValueError: oops"),
        ("return holdem.CALL if spot.hand < 7 else 5 // (spot.hand - 7)", "ZeroDivisionError"),
        ("return np.array([-1, -1])[spot.group]", "IndexError"),
        ("return spot.cards[2]", "IndexError"),
        ("return holdem.RAISE", "(?s)attribute RAISE.*the total to raise to"),
        ("return spot.grup", "no attribute 'grup'"),
        ("return spot.min_raise * 1.0", "is a float, not an int"),
        ("return spot.group < 3", "is a bool, not an int"),
        ("return holdem.CALL if spot.hand < 3 else False", "is a bool, not an int"),
        ("holdem.CALL", "a return is missing"),
        ("return spot.max_raise + 1", "not legal here"),
        ("return spot.min_raise", r"Legal: FOLD or CALL \(spot.can_raise is false\)"),
    ],
)
def test_a_fault_names_the_player_the_file_the_line_and_the_situation(agent, line, cause):
    with pytest.raises(AgentError, match=cause) as error:
        play(agent(line), workers=1)
    assert str(error.value).startswith("mine ")
    assert "mine.py, line 6" in str(error.value)
    assert "The situation: Spot(cards=" in str(error.value)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::pokerlab.abm.values.errors.InterpretedWarning")
@pytest.mark.parametrize("line", ["return spot.max_raise + 1", "return spot.grup"])
def test_a_fault_in_a_worker_gets_the_same_message(agent, line):
    with pytest.raises(AgentError, match=r"(?s)mine\.py, line 6.*The situation: Spot"):
        play(agent(line), workers=2, matches=20_000)


@pytest.mark.parametrize(
    "draw",
    [
        "random.random()",
        "np.random.rand()",
        "__import__ and [random.choice([1]) for _ in 'a'][0]",
        "0; import random as dice; dice.random()",
        "0; from random import random as draw; draw()",
    ],
)
def test_the_global_random_generator_is_refused(agent, draw):
    with pytest.raises(AgentError, match=r"mine\.py, line 6: mine draws from .* ignores the seed"):
        play(agent(f"x = {draw}; return holdem.CALL"))


def test_a_generator_of_the_files_own_is_refused_in_a_helper_too(write):
    source = f"""{HEADER}DICE = np.random.default_rng(1)
def coin(): return DICE.random() < 0.5
class Mine(Player):
    def act(self, spot, rng): return holdem.CALL if coin() else holdem.FOLD"""
    with pytest.raises(AgentError, match=r"line 5: Mine draws from DICE\.random"):
        play(f"{write('mine.py', source)}:Mine")


@pytest.mark.parametrize(
    ("source", "name", "error", "message"),
    [
        ("x = 1\ndef f(:\n", ":f", AgentError, r"mine\.py, line 2: SyntaxError"),
        ("\nimport nothing_here", ":f", AgentError, r"mine\.py, line 1: ModuleNotFoundError"),
        ("def bluffer(spot, rng): ...", ":blufer", InputError, "Did you mean 'bluffer'"),
        ("def f(spot, rng): ...", ":f", InputError, "f is not an agent. Mark the function"),
        ("def f(spot, rng): ...", "", InputError, r"mine\.py:NAME"),
        (f"{HEADER}class F(Player): ...", ":F", AgentError, "needs a method act"),
        (f"{HEADER}@holdem.strategy\ndef f(spot): ...", ":f", AgentError, "and then rng"),
    ],
)
def test_a_file_that_cannot_give_the_agent_says_why(write, source, name, error, message):
    with pytest.raises(error, match=message):
        play(f"{write('mine.py', source)}{name}")


def test_a_missing_file_is_named_with_its_nearest_neighbour(write):
    with pytest.raises(InputError, match=r"no file .*mien\.py\. Did you mean 'mine\.py'"):
        play(f"{write('mine.py', '').with_name('mien.py')}:f")


@pytest.mark.slow
def test_two_files_may_have_agents_of_one_name(write):
    source = f"{HEADER}@holdem.strategy\ndef mine(spot, rng): return holdem."
    old, new = write("old.py", f"{source}FOLD"), write("new.py", f"{source}CALL")
    result = play(f"{old}:mine", f"{new}:mine")
    assert (result.kinds, result.wins) == (("mine", "new.py:mine"), 0)


@pytest.mark.slow
def test_an_installed_package_adds_agents_by_entry_point(write, tmp_path, monkeypatch):
    write("theirs.py", f"{HEADER}@holdem.strategy\ndef calm(spot, rng): return holdem.CALL")
    write("theirs-1.dist-info/METADATA", "Name: theirs\nVersion: 1")
    entries = "[pokerlab.agents]\ncalm = theirs:calm\nrational = theirs:calm\nbroken = nowhere"
    write("theirs-1.dist-info/entry_points.txt", entries)
    expected = play("rational")
    monkeypatch.syspath_prepend(tmp_path)
    catalogue._loaders.cache_clear()
    try:
        assert same_matches(play("Calm"), play("always_call"))
        assert same_matches(play("rational"), expected)
        assert "calm" in [listed.name for listed in list_agents()]
        with pytest.raises(AgentError, match="Cannot load the agent 'broken'"):
            play("broken")
    finally:
        catalogue._loaders.cache_clear()
        sys.modules.pop("theirs", None)


class Moody(Player):
    """Depends on all that a player may: its birth, its past matches and each of its streams."""

    def __init__(self, model, patience=3):
        super().__init__(model)
        self.mood, self.patience = self.random.random(), patience
        self.hands, self.matches = [], []

    def act(self, spot, rng):
        draw = (self.random.random() + self.rng.random() + rng.random() + self.mood) % 1
        return holdem.FOLD if draw < 1 / self.patience else holdem.CALL

    def after_hand(self, hand):
        self.hands.append(hand)
        self.mood += hand.won / 1000

    def after_match(self, match):
        self.matches.append(match)


def moody_tournament(**settings):
    population = {Moody: 0.4, "rational": 0.2, "random": "rest"}
    model = Tournament(population=population, players=27, stack=500, rng=4, **settings)
    model.run_model()
    return model


@pytest.mark.slow
@pytest.mark.parametrize("settings", [{}, {"tilt": True}, {"tilt": True, "tilt_into": Moody}])
def test_a_player_who_remembers_gives_one_result_and_replays_as_it_played(settings):
    model, by_level = moody_tournament(**settings), moody_tournament(pace="level", **settings)
    tables = [each.datacollector.get_table_dataframe("matches") for each in (model, by_level)]
    pd.testing.assert_frame_equal(*tables)

    players = model.agents_by_type[Moody]
    assert max(len(player.matches) for player in players) > 1
    for player in players:
        matches = [match for match in model.matches if player in match.players]
        hands = [h.seen_from(m.players.index(player)) for m in matches for h in m.replay()]
        assert hands == player.hands
        assert player.matches == [(match.winner is player, match.hands) for match in matches]
    assert len(model.agents) == 27


def test_a_player_is_told_the_other_cards_only_at_a_showdown():
    hands = [hand for player in moody_tournament().agents_by_type[Moody] for hand in player.hands]
    for hand in hands:
        folded = holdem.FOLD in hand.actions + hand.opponent_actions
        assert (hand.opponent_cards is None, hand.board == ()) == (folded, folded)
    assert len({hand.opponent_cards is None for hand in hands}) == 2


@pytest.mark.slow
def test_in_a_duel_each_match_gets_a_fresh_player():
    class Once(Player):
        played = False

        def act(self, spot, rng):
            return holdem.FOLD if self.played else holdem.CALL

        def after_match(self, match):
            self.played = True

    assert same_matches(play(Once, workers=1), play("always_call"))


@tilt_rule(into="always_shove")
def swings(standing, rng, losses=2):
    if standing.tilted:
        return RECOVER if standing.hands_since_change == 3 else STAY
    return TILT if standing.streak <= -losses and rng.random() < 0.5 else STAY


@pytest.mark.slow
def test_a_users_rule_turns_players_and_turns_them_back(compiles):
    model = Tournament(players=32, tilt=swings, tilt_lasts="match", mirror="coin", rng=1)
    model.run_model()
    assert {match.ending for match in model.matches} == {"knockout"}
    transitions = model.datacollector.get_table_dataframe("transitions")
    assert set(transitions["new_kind"]) == {"always_shove", "rational"}
    matches = {(match.round, match.place): match for match in model.matches}
    for row in transitions.itertuples():
        match = matches[row.round, row.place]
        seat = [player.unique_id for player in match.players].index(row.player)
        before = match.replay(row.hand)
        if row.new_kind == "always_shove":
            assert [hand.won[seat] < 0 for hand in before[-2:]] == [True, True]
        else:
            assert [hand.kinds[seat] for hand in before[-4:]] == ["rational"] + 3 * ["always_shove"]


def test_a_rule_that_answers_wrongly_is_an_error():
    @tilt_rule
    def sloppy(standing, rng):
        return TILT if standing.streak < -3 else False

    with pytest.raises(AgentError, match=r"(?s)sloppy returned False.*STAY, TILT or RECOVER"):
        play("rational", tilt=sloppy)


@pytest.mark.slow
@pytest.mark.parametrize(
    "values",
    [
        {"population": {f"{__file__}:Moody": 0.5, "random": 0.5}, "tilt": True},
        {"tilt": f"{__file__}:swings:losses=3"},
    ],
)
def test_users_code_gives_one_result_for_any_number_of_workers(values):
    scenario = {"players": 8, "stack": 300, "tournaments": 12, "seed": 1} | values
    one, two = (run(scenario, workers=workers).table for workers in (1, 2))
    pd.testing.assert_frame_equal(one, two)
    assert one["transitions"].sum() > 0


@pytest.mark.slow
def test_a_notebooks_player_reaches_the_workers():
    class Fickle(Player):
        def act(self, spot, rng):
            return self.random.choice([holdem.FOLD, holdem.CALL])

    on_workers = play(Fickle, workers=2)
    assert same_matches(play(Fickle, workers=1), on_workers)
    assert not same_matches(on_workers, play("always_call"))


@pytest.mark.slow
def test_a_reporter_is_a_column_in_the_collector_in_batch_run_and_in_a_sweep():
    path = EXAMPLES / "bluffer.py"
    settings = {
        "population": f"{path}:bluffer=0.5, random=rest",
        "reporters": f"{path}:bluffs_called",
        "players": 8,
        "mirror": "play",
    }
    model = Tournament(rng=5, **settings)
    model.run_model()
    column = model.datacollector.get_model_vars_dataframe()["bluffs_called"]
    assert 0 < column.iloc[0] < column.iloc[-1]
    rows = mesa.batch_run(
        Tournament, settings | {"seed": [5]}, number_processes=2, display_progress=False
    )
    swept = run(settings | {"seed": 5, "tournaments": 2}, workers=2).table
    assert rows[0]["bluffs_called"] == swept["bluffs_called"][0] == column.iloc[-1]


def test_a_reporter_that_fails_or_takes_a_name_in_use_says_so():
    with pytest.raises(AgentError, match=r"reporter title failed.*test_user_code\.py, line \d+"):
        Tournament(players=4, reporters={"title": lambda model: model.champion.kind}).step()
    with pytest.raises(InputError, match="already a column 'alive'"):
        Tournament(reporters={"alive": len})
