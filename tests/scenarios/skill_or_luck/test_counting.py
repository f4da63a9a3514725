"""A champion counts as the kind that it entered as."""

import itertools
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from pokerlab.abm.models.roster import Roster
from pokerlab.abm.models.tournament.odds import starting_odds
from pokerlab.abm.models.tournament.runs import TournamentRuns
from pokerlab.abm.models.tournament.setup import TournamentSetup
from pokerlab.scenarios import load, run, skill_index
from pokerlab.scenarios.learning.coaching.habits import habits_table
from pokerlab.scenarios.learning.coaching.study import Study
from pokerlab.scenarios.measures.skill_index import exact_curve
from pokerlab.scenarios.measures.statistics import Estimate, clustered_proportion
from pokerlab.scenarios.skill_or_luck.forecast import forecast
from pokerlab.scenarios.skill_or_luck.prediction import compare

# It folds every hand until it has seen a match end, and then shoves. So it is hopeless in a duel.
LATE_STARTER = """
from pokerlab.abm import Player, holdem

@holdem.strategy
class Late(Player):
    def __init__(self, model):
        super().__init__(model)
        self.is_awake = False

    def act(self, spot, rng):
        if not self.is_awake:
            return holdem.FOLD
        return spot.max_raise if spot.can_raise else holdem.CALL

    def after_match(self, result):
        self.is_awake = True
"""


def by_enumeration(calm, wins, players, count):
    """Over every seating, with a survivor as its chances of being calm, tilted and random."""

    def survivor(seats):
        if len(seats) == 1:
            return np.array([1.0, 0, 0] if seats[0] else [0, 0, 1.0])
        left, right = survivor(seats[: len(seats) // 2]), survivor(seats[len(seats) // 2 :])
        outcomes = {
            (0, 0): [1, 0, 0],
            (0, 1): [calm, 1 - calm, 0],
            (0, 2): [calm, wins - calm, 1 - wins],
            (1, 1): [0, 1, 0],
            (1, 2): [0, 0.5, 0.5],
            (2, 2): [0, 0, 1],
        }
        pairs = itertools.product(range(3), repeat=2)
        return sum(left[a] * right[b] * np.array(outcomes[min(a, b), max(a, b)]) for a, b in pairs)

    seatings = itertools.combinations(range(players), count)
    return np.mean([1 - survivor([n in own for n in range(players)])[2] for own in seatings])


@pytest.mark.parametrize(("calm", "wins"), [(0.57, 0.65), (0.2, 0.4)])
def test_the_odds_by_starting_kind_are_those_of_every_seating(calm, wins):
    counts = np.arange(8)
    expected = np.array([by_enumeration(calm, wins, 7, count) for count in counts])
    assert starting_odds(calm, wins, 7, counts) == pytest.approx(expected)
    assert starting_odds(1 - calm, 1 - wins, 7, 7 - counts) == pytest.approx(1 - expected)


@pytest.mark.parametrize(
    ("calm", "wins", "final", "starting"),
    [(0.571, 0.649, 0.519, 0.741), (0.572, 0.658, 0.525, 0.758)],
)
def test_the_index_of_the_papers_field_under_tilt(calm, wins, final, starting):
    """The figures were worked out apart from this code, from odds rounded as these are."""
    calm, wins = Estimate(*[calm] * 3), Estimate(*[wins] * 3)
    assert exact_curve(calm, 4096).skill_index.value == pytest.approx(final, abs=0.005)
    assert exact_curve(calm, 4096, wins).skill_index.value == pytest.approx(starting, abs=0.005)


@pytest.mark.parametrize("agents", [("rational", "random"), ("random", "rational")])
def test_tournaments_give_the_index_that_the_exact_bracket_does(agents):
    settings = {"players": 24, "stack": 500, "tilt": True, "seed": 1, "workers": 1}
    exact = compare(*agents, matches=40_000, **settings)
    played = compare(*agents, matches=1, tournaments=8000, **settings)
    for name in ("skill_index", "skill_index_by_final_kind"):  # within 4 standard errors
        assert getattr(played, name).value == pytest.approx(getattr(exact, name).value, abs=0.05)
    assert abs(exact.skill_index.value) > abs(exact.skill_index_by_final_kind.value) + 0.1


def test_a_tilt_that_changes_no_decision_changes_no_count():
    field = {"players": 64, "stack": 500, "tournaments": 600, "agents": {"same": "rational"}}
    calm, tilted = (
        run(field | changes, seed=1, workers=1).summary.iloc[0]
        for changes in ({}, {"tilt": True, "tilt_into": "same"})
    )
    name = "rational_rate_by_starting_kind"
    assert calm[name] == calm["rational_rate"]
    assert tilted[name] == pytest.approx(calm[name], abs=0.09)  # 4 standard errors
    assert tilted["rational_rate"] < calm[name] - 0.3


@pytest.mark.slow
def test_a_memory_lasts_the_tournament_in_the_index_and_the_forecast(write, monkeypatch):
    late = f"{write('late.py', LATE_STARTER)}:Late"
    # Of 4 players, a late starter passes round 1 only against its like, and then meets a caller
    # all-in, evenly. So 1, 2 and 3 of them take the title with the chances 0, 1/6 and 1/2.
    settings = {"players": 4, "stack": 100}
    index = skill_index(late, "always_shove", tournaments=6000, matches=1, seed=1, **settings)
    assert index.low < 2 * (0 + 1 / 6 + 1 / 2 + 1 / 2) / 4 - 1 < index.high < index.low + 0.05
    on_arrays = skill_index(late, "always_shove", matches=300, seed=1, **settings)
    assert on_arrays.low > -0.6
    monkeypatch.setattr(TournamentRuns, "needs_mesa", True)
    assert (
        skill_index(late, "always_shove", matches=300, seed=1, workers=1, **settings) == on_arrays
    )

    field = TournamentSetup(population={late: 0.75, "always_shove": "rest"}, **settings)
    assert forecast(Roster(field), 1).mean[-1, 0] == pytest.approx(0.5, abs=0.14)


def test_an_older_folder_opens_and_says_which_figure_it_lacks(tmp_path, monkeypatch, caplog):
    scenario = {"players": 16, "stack": 200, "tournaments": 20, "seed": 1}
    scenario["sweep"] = {"tilt": [False, True], "population.rational": [0.25, 0.5]}
    today, play = run(scenario, workers=1), TournamentRuns.__call__
    with monkeypatch.context() as earlier:
        earlier.setattr(
            TournamentRuns,
            "__call__",
            lambda *given: {k: v for k, v in play(*given).items() if "starting" not in k},
        )
        run(scenario, out=tmp_path, workers=1)

    older = load(tmp_path)
    assert "lack champion_starting_kind" in caplog.text
    entered = [point.champions_by_starting_kind for point in older.points]
    assert entered == [today.points[0].champions, today.points[1].champions, None, None]
    final = "skill_index_by_final_kind"
    assert older.skill_indexes[final].tolist() == today.skill_indexes[final].tolist()
    assert older.skill_indexes["skill_index"].isna().tolist() == [False, True]
    assert older.plot().axes

    resumed = run(scenario, {"tournaments": 25}, out=tmp_path, workers=1)
    assert resumed.points[3].champions_by_starting_kind is None
    assert len(load(tmp_path).table) == 100


def test_densities_written_as_fractions_are_drawn_as_numbers():
    sweep = {"population.rational": ["1/2", "1/16", "1/4"]}
    figure = run({"players": 16, "stack": 100, "tournaments": 2, "sweep": sweep}, workers=1).plot()
    assert list(figure.axes[0].lines[0].get_xdata()) == [1 / 16, 1 / 4, 1 / 2]


@pytest.mark.parametrize("spread", [0.5, 5, 1000])
def test_the_interval_of_a_habit_covers_its_rate_however_much_players_differ(spread):
    rng, covered = np.random.default_rng(1), 0
    for _ in range(600):
        decisions = rng.integers(1, 200, size=40)
        taken = rng.binomial(decisions, rng.beta(0.3 * spread, 0.7 * spread, size=40))
        rate = clustered_proportion(taken.astype(float), decisions.astype(float))
        covered += rate.low <= 0.3 <= rate.high
    assert 0.92 <= covered / 600 <= 0.985


def test_the_habits_of_players_who_differ_count_matches_and_not_decisions():
    """Ten players always raise and ten always fold, which says as much as 20 decisions do."""
    words = dict.fromkeys(("seat", "spot", "depth", "street", "cards", "chart"), "any")
    rows = [{"match": n % 20, "action": ("raise", "fold")[n % 2]} for n in range(2000)]
    decisions = pd.DataFrame(rows).assign(starting_hand="", **words)
    habits = habits_table(Study(20, None, None, decisions), SimpleNamespace(actions=("raise",)))
    assert habits.loc[0, ["rate", "low", "high"]].tolist() == pytest.approx(
        [0.5, 0.299, 0.701], abs=0.001
    )
