"""`pokerlab solve simplest`, and the game's figures and built-in scenarios."""

import io
import subprocess
import sys

import pytest

from pokerlab.abm import Evolution, InputError
from pokerlab.abm.simplest import Theory
from pokerlab.scenarios.experiment.scenario import Scenario
from pokerlab.scenarios.figures import simplest as figures

SOLVE = ("solve", "simplest")


def rows(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def drawn(figure):
    figure.savefig(io.BytesIO(), format="png", dpi=40)
    return figure.axes[0]


def test_json_has_the_equilibrium_in_fractions(pokerlab):
    result = pokerlab.json(*SOLVE, "--cards", 4)
    assert (result["equilibrium"], result["exploitability"]) == (["1/3", "0", "1", "1"], "0")
    assert (result["highest"][0], result["unique"]) == ("2/3", False)


def test_json_has_the_best_play_against_an_agent(pokerlab):
    result = pokerlab.json(*SOLVE, "--against", "set:3")
    assert (result["best_response"], result["ties"], result["value"]) == ([1, 3], [3], "1/6")
    assert (result["best_cutoff"], result["best_cutoff_ties"]) == (1, [3])
    assert [each["cards"] for each in result["cycle"]] == [[1, 3], [1, 2, 3], [2, 3], [3]]
    result = pokerlab.json(*SOLVE, "--cards", 50, "--against", "cutoff:1")
    assert (result["best_cutoff"], result["best_cutoff_value"]) == (14, "13/98")


def test_the_text_gives_each_cards_play_and_the_reason(pokerlab):
    text = rows(pokerlab.text(*SOLVE, "--against", "bluff:0, 0/3, 1.0", "--table", "cutoffs"))
    assert "1 1/3 0 either is as good" in text
    assert "2 0 -1/2 a fold is better" in text
    assert "cutoff:2 1/3 0 -1/6" in text
    assert any(line.endswith("earns 1/6 (0.167) a hand. A fold is as good on 3.") for line in text)


def test_a_large_deck_fits_on_one_screen(pokerlab):
    text = rows(pokerlab.text(*SOLVE, "--cards", "1e4", "--against", "cutoff:1"))
    assert len(text) < 30
    assert max(map(len, text)) <= 100
    assert any(line.startswith("1, 3, ..., 4999 1/3 1/3 to 2/3") for line in text)


def test_a_large_bet_ends_the_cycle(pokerlab):
    assert "settle on {3}" in pokerlab.text(*SOLVE, "--bet", 5, "--against", "set:1,3")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--against", "cutoff:9"), "no card 9"),
        (("--against", "constant:1.5"), "at most 1"),
        (("--against", "bluff:1,1"), "has 2"),
        (("--against", "rational"), "plays holdem"),
        (("--cards", 40, "--table", "sets"), "at most 8 cards"),
        (("--cards", "many"), "whole number"),
        (("--ante", 0), "greater than 0"),
    ],
)
def test_bad_input_gets_one_message(pokerlab, arguments, message):
    assert message in pokerlab.error(*SOLVE, *arguments)


@pytest.mark.slow
def test_solving_loads_none_of_the_slow_libraries():
    code = (
        "import sys; from pokerlab.scenarios.cli.main import app\n"
        "app('solve simplest --cards 1e4 --bet 2 --against nash'.split(), standalone_mode=False)\n"
        "sys.exit(' '.join({'mesa', 'pandas', 'scipy.optimize'} & set(sys.modules)) or 0)"
    )
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, check=False)
    assert result.returncode == 0, result.stderr


@pytest.mark.slow
def test_the_cutoff_figures_mark_the_papers_best_cutoffs():
    marks = drawn(figures.cutoff_heat_map(Theory(50))).collections[0].get_offsets().tolist()
    assert (marks[0], marks[-1]) == ([1, 14], [50, 1])
    marks = drawn(figures.cutoff_curves(Theory(50))).collections[0].get_offsets().tolist()
    assert (marks[0], marks[-1]) == ([14, 13 / 98], [1, 47 / 50])
    assert "-1/6" in [text.get_text() for text in drawn(figures.cutoff_heat_map(Theory())).texts]


def test_the_arrows_of_the_set_table_join_the_papers_four_cells():
    axes = drawn(figures.betting_set_table(Theory()))
    names = [label.get_text() for label in axes.get_xticklabels()]
    ends = [(*text.xyann, *text.xy) for text in axes.texts if not text.get_text()]
    cells = [("{3}", "{1,3}"), ("{1,2,3}", "{1,3}"), ("{1,2,3}", "{2,3}"), ("{3}", "{2,3}")]
    expected = {cells[place - 1] + cell for place, cell in enumerate(cells)}
    assert {tuple(names[place] for place in arrow) for arrow in ends} == expected
    assert "unbeaten" in drawn(figures.betting_set_table(Theory(bet=5))).get_title()
    with pytest.raises(InputError, match="at most 5 cards"):
        figures.betting_set_table(Theory(6))


@pytest.mark.parametrize(("cards", "has_range"), [(3, False), (4, True), (1000, True)])
def test_the_strategy_figure_shows_a_range_only_where_there_is_one(cards, has_range):
    labels = drawn(figures.strategy_by_card(Theory(cards), "cutoff:2")).get_legend_handles_labels()
    assert ("bounds of all equilibria" in labels[1], "cutoff:2" in labels[1]) == (has_range, True)


@pytest.mark.slow
@pytest.mark.parametrize(("space", "cards", "played"), [("sets", 2, 0), ("bluffs", 40, 5)])
def test_a_run_is_drawn_as_far_as_it_has_got_and_the_exact_paths_to_the_end(space, cards, played):
    model = Evolution(space=space, cards=cards, steps=9, rng=1)
    for _ in range(played):
        model.step()
    lines = drawn(figures.evolution_run(model)).figure.axes[-1].lines
    assert [len(line.get_ydata()) for line in lines] == [played + 1, 10, 10]
    assert lines[0].get_ydata()[-1] == model.betting[-1]


def test_the_scenario_cycle_is_the_papers_cycle():
    model = Evolution(**Scenario.load("cycle").points[0].settings)
    model.run_model()
    commonest = model.datacollector.get_model_vars_dataframe()["commonest"].tolist()
    assert commonest == ["set:1,2,3", "set:2,3", "set:3", "set:1,3"] * 6


@pytest.mark.slow
@pytest.mark.parametrize("name", ["simplest", "imitation"])
def test_the_other_scenarios_run(pokerlab, name):
    result = pokerlab.json("run", name, "--set", "tournaments=2", "--seed", 1, "--workers", 1)
    assert result["points"][0]["tournaments"] == 2
