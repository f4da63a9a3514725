import math
from pathlib import Path

import numpy as np
import pytest

from pokerlab.abm import InputError
from pokerlab.scenarios import Duel, League, duel, league
from pokerlab.scenarios.measures.ratings import bradley_terry

FOLDER = """
    from pokerlab.abm import holdem

    @holdem.strategy
    def folder(spot, rng):
        return holdem.FOLD
"""


def table(*scores):
    """A league from scores such as ("a", "b", 60, 40)."""
    duels = tuple(Duel((a, b), 0, matches=won + lost, wins=won) for a, b, won, lost in scores)
    return League(tuple(dict.fromkeys(kind for each in duels for kind in each.kinds)), 0, duels)


def test_odds_of_ten_to_one_are_four_hundred_points():
    many = 10**7
    result = table(
        ("b", "a", many, 10 * many), ("b", "c", 10 * many, many), ("a", "c", 100 * many, many)
    )
    assert result.ranking == ["a", "b", "c"]
    assert [r.value for r in result.ratings.values()] == pytest.approx([400, 0, -400], abs=0.01)


def test_two_ratings_differ_by_the_log_odds_with_their_textbook_interval():
    first = table(("a", "b", 7500, 2500)).ratings["a"]
    assert 2 * first.value == pytest.approx(400 * math.log10(3), rel=1e-3)
    reach = 1.96 * math.sqrt(1 / 7500 + 1 / 2500) * 400 / math.log(10)
    assert first.high - first.low == pytest.approx(reach, rel=1e-3)


def test_the_intervals_cover_95_percent_even_with_a_cycle_and_unequal_matches():
    chances = np.triu([[0, 0.9, 0.2, 0.7], [0, 0, 0.8, 0.6], [0, 0, 0, 0.95], [0] * 4], 1)
    matches = np.triu([[0, 300, 5000, 300], [0, 0, 5000, 300], [0, 0, 0, 1000], [0] * 4], 1)
    truth = bradley_terry(1e12 * (chances + np.triu(1 - chances, 1).T))
    rng, trials, covered = np.random.default_rng(1), 1000, np.zeros(4)
    for _ in range(trials):
        wins = rng.binomial(matches, chances)
        found = bradley_terry(wins + (matches - wins).T)
        covered += [r.low < true.value < r.high for r, true in zip(found, truth, strict=True)]
    assert covered / trials == pytest.approx(0.95, abs=4 * math.sqrt(0.95 * 0.05 / trials))


@pytest.mark.parametrize("matches", [1, 1000, 10**9])
def test_fifty_players_who_each_lose_every_match_to_those_above_are_rated_in_order(matches):
    ratings = bradley_terry(np.triu(np.full((50, 50), matches), 1))
    assert np.isfinite(ratings).all()
    assert (np.diff([rating.value for rating in ratings]) < 0).all()
    assert ratings[0].value == pytest.approx(-ratings[-1].value)


def test_a_player_who_never_wins_comes_last_with_a_finite_rating(pokerlab, write):
    write("mine.py", FOLDER)
    arguments = ["league", "mine.py:folder", "always-shove", "always-call", "--blinds", "constant"]
    arguments += ["--set", "small_blind=1", "--matches", 200, "--seed", 1]
    answer = pokerlab.json(*arguments)
    assert answer["win_rates"]["folder"] == {"always_shove": 0, "always_call": 0}
    assert answer["ranking"][-1]["kind"] == "folder"
    assert all(math.isfinite(entry["rating"]) for entry in answer["ranking"])
    assert "never beat the rest" in pokerlab.text(*arguments)


def test_a_cycle_counts_only_if_every_step_is_clear_of_its_interval():
    steps = ("rock", "scissors", 90, 10), ("scissors", "paper", 70, 30)
    assert table(*steps, ("paper", "rock", 65, 35)).cycles == [("rock", "scissors", "paper")]
    assert table(*steps, ("paper", "rock", 55, 45)).cycles == []


def test_a_cycle_of_four_is_found_where_no_three_make_one():
    ring = [(a, b, 80, 20) for a, b in ("ab", "bc", "cd", "da")]
    result = table(*ring, ("a", "c", 50, 50), ("b", "d", 50, 50))
    assert result.cycles == [("a", "b", "c", "d")]
    assert not result.has_open_gap


def test_the_simplest_game_s_cycle_of_best_responses_shows_in_a_league():
    sets = ["set:1,3", "set:3", "set:2,3", "set:1,2,3"]  # Each gains chips from the next.
    result = league(sets, game="simplest", blinds="constant", stack=2000, matches=500, seed=1)
    for kind, victim in zip(sets, sets[1:] + sets[:1], strict=True):
        assert result.win_rates[kind][victim].low > 0.5
    assert {kind for cycle in result.cycles for kind in cycle} == set(sets)


def test_each_pair_is_a_duel_that_can_be_played_again():
    result = league(["random", "rational", "equity"], matches=300, seed=4, stack=500)
    assert len({each.seed for each in result.duels}) == 3
    for each in result.duels:
        assert each == duel(*each.kinds, matches=300, seed=each.seed, stack=500)
        first, second = each.kinds
        assert result.win_rates[first][second] == each.win_rate
        assert result.win_rates[second][first].value == pytest.approx(1 - each.win_rate.value)
    assert result.table.groupby("kind").matches.sum().tolist() == [600] * 3


def test_neither_the_workers_nor_one_more_agent_change_a_pair_s_matches():
    agents = ["random", "rational", "always_call", "equity"]
    small = league(agents[:3], matches=300, seed=4, workers=1)
    assert league(agents, matches=300, seed=4, workers=2).duels[:3] == small.duels


def test_tilt_adds_no_player_to_the_league():
    found = league(["rational", "random"], tilt=True, tilt_into="always_call", matches=50, seed=1)
    assert found.kinds == ("rational", "random")


@pytest.mark.parametrize(
    ("agents", "message"),
    [
        (["rational"], "2 to 50 agents"),
        ("rational", "2 to 50 agents"),
        (["random"] * 51, "but it got 51"),
        (["rational", "random", "Rational"], "rational is in the league twice"),
        (["rational", "randon"], "Did you mean 'random'"),
    ],
)
def test_a_bad_list_of_agents_is_refused(agents, message):
    with pytest.raises(InputError, match=message):
        league(agents)


def test_the_heat_map_puts_each_win_rate_in_its_row_and_keeps_labels_as_text():
    figure = table(("$\\b$", "a", 20, 80)).plot()
    figure.draw_without_rendering()
    axes = figure.axes[0]
    cells = {text.get_text(): tuple(map(round, text.get_position())) for text in axes.texts}
    assert (cells["80.0%"], cells["20.0%"]) == ((1, 0), (0, 1))
    assert axes.get_yticklabels()[0].get_text().startswith("a (+")


def test_the_command_takes_labels_and_saves_the_heat_map(pokerlab):
    label = "agents.bold.use=rational:raise_groups=8"
    arguments = ["random", "bold", "--set", label, "--matches", 200, "--figure", "map.png"]
    answer = pokerlab.json("league", *arguments, "--seed", 1)
    assert [entry["kind"] for entry in answer["ranking"]] == ["bold", "random"]
    assert Path("map.png").read_bytes().startswith(b"\x89PNG")


def test_the_command_refuses_a_figure_that_it_cannot_save(pokerlab):
    assert ".png" in pokerlab.error("league", "random", "rational", "--figure", "map.txt")
    assert "Cannot write" in pokerlab.error("league", "random", "rational", "--figure", "no/m.png")
