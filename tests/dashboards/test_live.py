"""What the views stand on, without a browser."""

from pathlib import Path

import numpy as np
import pytest

from pokerlab.abm import Tournament
from pokerlab.abm.models.evolution.setup import EvolutionSetup
from pokerlab.abm.models.tournament.setup import Roster, TournamentSetup
from pokerlab.dashboards.state.evolution import EvolutionDraft
from pokerlab.dashboards.state.league_draft import LeagueDraft
from pokerlab.dashboards.state.library import Library
from pokerlab.dashboards.state.scenario_draft import ScenarioDraft
from pokerlab.dashboards.state.session import Session
from pokerlab.dashboards.state.strategies import PairDraft
from pokerlab.dashboards.state.sweep_draft import SweepDraft
from pokerlab.dashboards.state.tournament import LEVEL, ROUND, LiveTournament
from pokerlab.dashboards.widgets.bracket import bracket_grid, place_at
from pokerlab.scenarios import run
from pokerlab.scenarios.play.forecast import forecast
from pokerlab.scenarios.play.prediction import predict

EXAMPLES = Path(__file__).parents[2] / "examples"
DRAFTS = {
    "tournament": lambda library: ScenarioDraft(library, "tilt"),
    "sweep": lambda library: SweepDraft(library, "tilt"),
    "league": lambda library: LeagueDraft(library, "league"),
    "pair": PairDraft,
    "evolution": EvolutionDraft,
}


@pytest.fixture(scope="module")
def library():
    return Library([EXAMPLES / "bluffer.py", EXAMPLES / "losing_streak.py"])


@pytest.mark.parametrize(("players", "tilt"), [(64, False), (44, True)])
def test_the_forecast_for_two_kinds_ends_at_the_exact_brackets_odds(players, tilt):
    """Within 4 standard errors: 0.005 for the brackets drawn, and up to 0.012 for the duels."""
    roster = Roster(TournamentSetup(players=players, tilt=tilt, stack=500))
    (exact,) = predict(players=players, tilt=tilt, stack=500, seed=2).champion([0.25])
    assert forecast(roster, seed=1).mean[-1, 0] == pytest.approx(exact.value, abs=0.052)


def test_the_forecasts_band_holds_most_tournaments_of_three_kinds():
    mix = {"rational": 0.3, "always_call": 0.3, "random": "rest"}
    settings = {"players": 200, "stack": 500, "tilt": True, "population": mix}
    band, inside = forecast(Roster(TournamentSetup(**settings)), seed=1), []
    for seed in range(40):
        tournament = LiveTournament(settings, seed)
        for _ in range(3):
            tournament.advance(ROUND)
        shares = tournament.snapshot().shares[1:]
        inside.append((band.low[1:4] <= shares) & (shares <= band.high[1:4]))
    assert np.mean(inside) > 0.88
    assert (band.high[1] - band.low[1]).max() < 0.2


def test_a_snapshot_stays_as_it_was_taken_and_its_running_matches_replay():
    tournament = LiveTournament({"players": 8, "tilt": True}, seed=1)
    tournament.advance(LEVEL)
    early = tournament.snapshot()
    before = early.table("matches")
    while not tournament.is_over:
        tournament.advance(ROUND)
    assert early.table("matches").equals(before)
    assert len(early.match(1, 0).replay()) == 10


def test_a_click_in_a_rounds_picture_finds_the_match_of_that_cell():
    for seats in (8, 32, 4096):
        rows, across = bracket_grid(seats)
        cells = [((x + 0.5) / across, (y + 0.5) / rows) for y, x in np.ndindex(rows, across)]
        assert [place_at(seats, *cell) for cell in cells] == [seat // 2 for seat in range(seats)]
        assert place_at(seats, 1, 1) == seats // 2 - 1


def test_every_parameter_has_a_control(library):
    keys = set(ScenarioDraft(library, "skill").controls)
    assert set(TournamentSetup.model_fields) - keys == {"agents", "population"}
    assert {"max_raises", "small_blind", "agents.rational.limp", "agents.random.raise_cap"} <= keys
    assert set(EvolutionSetup.model_fields) <= set(EvolutionDraft(library).controls)


@pytest.mark.parametrize("name", DRAFTS)
def test_each_control_takes_back_its_own_text_and_none_loads_a_file(library, name, write):
    file = write("typed.py", "open(__file__ + '.ran', 'w').close()").as_posix()
    draft = DRAFTS[name](library)
    for key, control in list(draft.controls.items()):
        assert draft.edit(key, control.text), draft.refused
        for text in (f"{file}:x", f"{file}:x=1", f'"{file[:-1]}\\u0079:x"'):
            assert not draft.edit(key, text)
            draft.refused.clear()
    assert not Path(f"{file}.ran").exists()


def test_every_scenario_in_a_picker_can_be_chosen(library):
    for name in ("tournament", "sweep", "evolution"):
        draft = DRAFTS[name](library)
        for scenario in draft.controls["scenario"].choices:
            assert draft.edit("scenario", scenario), draft.refused


def test_two_shares_that_are_only_right_together_are_taken_together(library):
    draft = ScenarioDraft(library, "skill")
    assert draft.edit("population.random", "0.75")
    assert not draft.edit("population.rational", "0.5")
    assert "add up to 1.25" in draft.refused["population.rational"][1]
    assert draft.edit("population.random", "0.5")
    assert (draft.checked.counts, draft.refused) == ([2048, 2048], {})


def test_a_field_too_large_for_the_page_is_refused(library):
    draft = ScenarioDraft(library, "skill")
    assert not draft.edit("players", "100000")
    assert "at most 65,536" in draft.refused["players"][1]


def test_a_users_agent_and_rule_with_edited_parameters_survive_the_download(library, write):
    draft = ScenarioDraft(library, "skill")
    edits = {"players": "32", "add": "bluffer", "agents.bluffer.rate": "0.5"}
    edits |= {"tilt": "losing_streak", "agents.losing_streak.losses": "2"}
    for key, text in edits.items():
        assert draft.edit(key, text), draft.refused
    mix = {"rational": 0.25, "random": "rest", f"{EXAMPLES / 'bluffer.py'}:bluffer:rate=0.5": 0.1}
    rule = f"{EXAMPLES / 'losing_streak.py'}:losing_streak:losses=2"
    model = Tournament(players=32, population=mix, tilt=rule, rng=1)
    model.run_model()
    row = run(write("saved.toml", draft.scenario().to_toml())).table.iloc[0]
    assert (row.hands, row.transitions) == (model.hands, model.transitions)


def test_a_kind_that_is_named_by_its_argument_is_renamed_when_that_changes(library):
    draft = ScenarioDraft(library, "simplest")
    assert draft.edit("agents.cutoff:2.card", "3")
    assert draft.checked.labels[1] == "cutoff"
    assert draft.checked.kinds[1].numbers == [0, 0, 1]


def test_a_kind_keeps_its_colour_and_never_shares_it_in_one_picture(library):
    page, game = Session(library), TournamentSetup().game
    first = page.colours(game, ["rational", "a", "b"])
    assert page.colours(game, ["c", "b", "rational"]).items() >= {("b", first["b"])}
    page.colours(game, list("defghijk"))
    assert len(set(page.colours(game, list("abcdefgh")).values())) == 8
