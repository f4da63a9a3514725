"""Every built-in strategy can be called by a user's own."""

import pytest

from pokerlab import agents
from pokerlab.abm.engine import Lineup, MatchSetup, Pairing, Referee, play_series
from pokerlab.abm.kinds import catalogue
from pokerlab.scenarios import duel, league, run

pytestmark = pytest.mark.filterwarnings("error::pokerlab.abm.values.errors.InterpretedWarning")


def test_every_built_in_agent_can_be_imported_and_entered():
    assert agents.__all__ == catalogue.names()
    by_name, by_object = (
        duel(each, "nash", game="simplest", matches=50, seed=1)
        for each in ("random", agents.random)
    )
    assert by_name == by_object


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "name", "arguments", "variants"),
    [
        ("holdem", "equity", "caution=0.3", [{}]),
        ("holdem", "random", "free_fold=False", [{}]),
        ("holdem", "push_fold", "", [{}, {"small_blind": 1}]),
        ("simplest", "nash", "", [{}, {"cards": 8, "bet": 3}]),
        ("simplest", "random", "", [{}]),
        ("simplest", "cutoff", "3", [{}]),
        ("simplest", "constant", "", [{}]),
        ("simplest", "set", "(1, 2)", [{}]),
        ("simplest", "bluff", "probabilities=(0.5, 0.0, 1.0)", [{}]),
    ],
)
def test_a_call_plays_as_the_agent_does_in_both_modes(write, game, name, arguments, variants):
    source = f"""
        from pokerlab.abm import {game}
        from pokerlab.agents import {name}

        @{game}.strategy
        def mine(spot, rng):
            return {name}(spot, rng, {arguments})
        """
    mine = f"{write('mine.py', source)}:mine"
    built_in = f"{name}:{arguments.replace('(', '').replace(')', '')}".removesuffix(":")
    for variant in variants:
        lineup = Lineup(MatchSetup(game=game, stack=500, **variant), [built_in, mine, "random"])
        first, second, opponent = lineup.entrants
        found = [
            play_series(Referee(lineup, compile=compile), Pairing(own, opponent, 1), range(20))
            for own, compile in ((first, True), (second, True), (second, False))
        ]
        assert len({tuple(each["checksum"]) for each in found}) == 1


def test_a_duel_a_league_and_results_show_their_figures_in_a_notebook_with_names_as_text():
    settings = {"agents": {"<b>": "rational"}, "seed": 7}
    played = duel("<b>", "random", matches=50, **settings)
    table = league(["<b>", "random"], matches=50, **settings)
    results = run(
        {"population": {"<b>": 0.5, "random": 0.5}, "players": 4, "tournaments": 9} | settings
    )
    for thing, figure in (
        (played, f"{played.win_rate:.2%}"),
        (table, f"{table.ratings['<b>']:+.0f}"),
        (results, f"{results.points[0].champion_rate('<b>'):.1%}"),
    ):
        shown = thing._repr_html_()
        assert all(part in shown for part in (figure, "seed 7", "&lt;b&gt;"))
        assert "<b>" not in shown
