"""What the views stand on, without a browser."""

import re
from dataclasses import replace

import numpy as np
import pytest

from pokerlab.abm import Player, Tournament, holdem
from pokerlab.abm.models.roster import Roster
from pokerlab.abm.models.tournament.setup import TournamentSetup
from pokerlab.dashboards.state.changes import script
from pokerlab.dashboards.state.evolution import LiveEvolution
from pokerlab.dashboards.state.forecasts import forecaster
from pokerlab.dashboards.state.library import Library
from pokerlab.dashboards.state.playback import FINISH
from pokerlab.dashboards.state.scenario_draft import ScenarioDraft
from pokerlab.dashboards.state.session import Session
from pokerlab.dashboards.state.tournament import (
    NEXT_LEVEL,
    NEXT_ROUND,
    NEXT_TILT,
    Change,
    LiveTournament,
)
from pokerlab.dashboards.views.evolution import _shares
from pokerlab.dashboards.widgets.bracket import bracket_grid, place_at
from pokerlab.dashboards.widgets.charts import Axis, Chart
from pokerlab.scenarios.skill_or_luck.forecast import forecast
from pokerlab.scenarios.skill_or_luck.prediction import predict


@pytest.mark.slow
@pytest.mark.parametrize(("players", "tilt"), [(64, False), (44, True)])
def test_the_forecast_for_two_kinds_ends_at_the_exact_brackets_odds(players, tilt):
    """Within 4 standard errors: 0.005 for the brackets drawn, and up to 0.012 for the duels."""
    roster = Roster(TournamentSetup(players=players, tilt=tilt, stack=500))
    prediction = predict(players=players, tilt=tilt, stack=500, seed=2)
    (exact,) = prediction.champion_by_starting_kind([0.25])
    assert forecast(roster, seed=1).mean[-1, 0] == pytest.approx(exact.value, abs=0.052)


@pytest.mark.slow
def test_the_forecasts_band_holds_most_tournaments_of_three_kinds():
    mix = {"rational": 0.3, "always_call": 0.3, "random": "rest"}
    settings = {"players": 200, "stack": 500, "tilt": True, "population": mix}
    band, inside = forecast(Roster(TournamentSetup(**settings)), seed=1), []
    for seed in range(40):
        tournament = LiveTournament(settings | {"rng": seed})
        for _ in range(3):
            tournament.advance(NEXT_ROUND)
        shares = tournament.snapshot().starting_shares[1:]
        inside.append((band.low[1:4] <= shares) & (shares <= band.high[1:4]))
    assert np.mean(inside) > 0.88
    assert (band.high[1] - band.low[1]).max() < 0.2


def test_a_snapshot_stays_as_it_was_taken_and_its_running_matches_replay():
    tournament = LiveTournament({"players": 8, "tilt": True, "rng": 1})
    tournament.advance(NEXT_LEVEL)
    early = tournament.snapshot()
    before = early.table("matches")
    while not tournament.is_over:
        tournament.advance(NEXT_ROUND)
    assert early.table("matches").equals(before)
    assert len(early.match(1, 0).replay()) == 10


def test_a_click_in_a_rounds_picture_finds_the_match_of_that_cell():
    for seats in (8, 32, 4096):
        rows, across = bracket_grid(seats)
        cells = [((x + 0.5) / across, (y + 0.5) / rows) for y, x in np.ndindex(rows, across)]
        assert [place_at(seats, *cell) for cell in cells] == [seat // 2 for seat in range(seats)]
        assert place_at(seats, 1, 1) == seats // 2 - 1


def test_every_moment_is_found_again_from_its_round_and_hand_and_the_twin_is_there_too():
    arguments = {"players": 11, "tilt": True, "stack": 300, "rng": 4}
    tournament = LiveTournament(arguments, has_twin=True)
    while not tournament.is_over:
        tournament.advance(NEXT_LEVEL)
        now = tournament.snapshot()
        again = LiveTournament(arguments, now.round, now.hand).snapshot()
        assert again.table("matches").equals(now.table("matches"))
        assert now.twin.round == now.round
        assert now.twin.hand in (now.hand, None)
    assert now.twin.hands == played(**arguments | {"tilt": False}).hands


def played(**arguments):
    model = Tournament(**arguments)
    model.run_model()
    return model


def test_changes_of_kind_are_played_as_their_script_plays_them(capsys):
    arguments = {"players": 23, "tilt": True, "stack": 500, "rng": 3}
    changes = [Change(0, None, 2, "always_call"), Change(1, 20, "rational", "always_shove")]
    changes += [Change(2, None, "random", "rational"), Change(3, 10, "rational", "always_call")]
    now = LiveTournament(arguments, 5, None, True, changes).snapshot()
    found = {}
    exec(script(arguments, changes), found)
    assert now.table("transitions").equals(
        found["model"].datacollector.get_table_dataframe("transitions")
    )
    assert f"player {now.champion + 1}, {now.champion_kind}." in capsys.readouterr().out
    assert now.hands == found["model"].hands != played(**arguments).hands
    assert "intervention" in set(now.twin.transitions["cause"])


@pytest.mark.slow
def test_a_field_whose_players_have_a_step_plays_alike_at_any_pace():
    class Restless(Player):
        def act(self, spot, rng):
            return holdem.CALL

        def step(self):
            self.seen = getattr(self, "seen", 0) + 1
            if self.seen == 2:
                self.kind = "always_shove"

    arguments = {"players": 4, "stack": 100, "population": {Restless: 1}, "rng": 1}
    tournament = LiveTournament(arguments)
    while not tournament.is_over:
        tournament.advance(NEXT_LEVEL)
    assert tournament.snapshot().hands == played(**arguments).hands


@pytest.mark.slow
def test_the_chart_of_a_trait_has_the_mean_of_the_rounds_that_its_players_won():
    arguments = {"players": 64, "tilt": True, "tilt_threshold": "choice(0, 1)", "rng": 2}
    (groups,) = LiveTournament(arguments, round=6).snapshot().traits.values()
    players = played(**arguments).datacollector.get_table_dataframe("players")
    won = players["round_reached"] - 1 + players["alive"]
    assert groups["value"].tolist() == pytest.approx(
        won.groupby(players["tilt_threshold"]).mean().tolist()
    )


def test_a_search_for_the_next_tilt_says_when_it_found_none():
    tournament = LiveTournament({"players": 4, "tilt": True, "tilt_threshold": 0, "rng": 1})
    while not tournament.is_over:
        assert not tournament.advance(NEXT_TILT)
    assert tournament.snapshot().sought_tilt_in_vain


def test_a_large_deck_has_its_shares_and_the_table_of_steps_has_the_start():
    evolution = LiveEvolution(
        {"cards": 12, "players": 30, "steps": 20, "reporters": None, "rng": 1}
    )
    while not evolution.is_over:
        evolution.advance(FINISH)
    now = evolution.snapshot()
    assert now.table("steps")["step"].tolist() == list(range(21))
    commonest = now.model.commonest
    assert now.shares[commonest][-1] == now.model.share(commonest)


def test_a_long_cycle_of_period_four_is_not_drawn_as_long_phases():
    cycle = {"population": "set:1,3", "players": 2, "revision": 1, "mutation": 0, "hands": 1}
    now = LiveEvolution(cycle | {"steps": 7, "reporters": None, "rng": 1}, step=7).snapshot()
    shares = {kind: np.tile(each, 375) for kind, each in now.shares.items()}
    now = replace(now, shares=shares, columns={"step": list(range(3000))})
    drawn = _shares(now, Axis(0, 2999), dict.fromkeys(shares, "#000000"), 1000)
    for points in re.findall('<polygon points="(.*?)"', drawn):
        corners = np.array([point.split(",") for point in points.split()], float)
        inside = corners[(corners[:, 0] > 100) & (corners[:, 0] < 900)]  # with steps on both sides
        assert len(set(inside[:, 1])) == 2  # a level band

    chart = Chart(500, 200, Axis(0, 6000), Axis(0, 1))
    chart.line(range(5997), np.arange(5997) % 4 == 1, "#000000")
    heights = [point.split(",")[1] for point in re.findall(r"[\d.]+,[\d.]+", chart.marks[0])]
    assert all(len(set(heights[at : at + 4])) == 2 for at in range(len(heights) - 4))


def test_a_kind_keeps_its_colour_and_never_shares_it_in_one_picture():
    page, game = Session(Library()), TournamentSetup().game
    first = page.colours(game, ["rational", "a", "b"])
    assert page.colours(game, ["c", "b", "rational"]).items() >= {("b", first["b"])}
    page.colours(game, list("defghijk"))
    assert len(set(page.colours(game, list("abcdefgh")).values())) == 8


def test_tabs_with_the_same_settings_share_one_forecast():
    def forecast_of(players, seed):
        draft = ScenarioDraft(Library(), "tilt")
        draft.open({"players": players, "stack": 50})
        return forecaster(draft, seed)()

    assert forecast_of(2, 1) is forecast_of(2, 1)
    assert len(forecast_of(4, 1).mean) == 3
