"""The verdict rules, on made-up data whose right verdicts are known."""

import math
from collections import Counter
from functools import cache
from types import SimpleNamespace

import pytest

from pokerlab.scenarios.contests.duels import Duel
from pokerlab.scenarios.measures.statistics import Estimate, proportion
from pokerlab.scenarios.report import simplest
from pokerlab.scenarios.report.claims import judge
from pokerlab.scenarios.report.evidence import (
    Cell,
    Curve,
    Evidence,
    Sample,
    longest_run,
    simulated_run,
)
from pokerlab.scenarios.report.experiments import grid_of
from pokerlab.scenarios.report.plan import FIGURES
from pokerlab.scenarios.report.reproduction import settle
from pokerlab.scenarios.report.verdicts import Case, Claim, span, within
from pokerlab.scenarios.skill_or_luck.prediction import Prediction

GRID = grid_of(*FIGURES)
STACKS = [500, 1000, 2000, 5000, 10_000, 20_000]
RISING = [0.700, 0.711, 0.719, 0.735, 0.739, 0.739]
CONSTANT = [0.685, 0.777, 0.836, 0.861, 0.863, 0.860]
YES, PARTLY, NO, OPEN = "reproduced", "partly", "not reproduced", "too few runs to tell"


def prediction(rate, matches=10**9, tilts=0.0, players=4096):
    wins = round(rate * matches)
    duel = Duel(("rational", "random"), 0, matches, wins, wins, round(tilts * matches))
    duel.winners = Counter(rational=wins)
    return Prediction(duel, players, proportion(wins, matches))


@cache
def predicted_curve(rate, matches, tilts, densities):
    return Curve(prediction(rate, matches, tilts), densities)


def predicted_world(rising, constant, tilted, tilts=0.42, matches=10**9):
    """Each rate is one for all stacks, or one for each."""

    def curve(cell):
        rate = tilted if cell.tilt else rising if cell.blinds == "rising" else constant
        rate = rate[STACKS.index(cell.stack)] if isinstance(rate, list) else rate
        return predicted_curve(rate, matches, tilts * cell.tilt, tuple(GRID[cell]))

    return Evidence({cell: curve(cell) for cell in GRID})


def simulated_world(odds, transitions=lambda cell, rho: 0.0, tournaments=10**6):
    """The prediction is absurd, so the points are all that there is to go by."""

    def point(cell, rho):
        mean = transitions(cell, rho)
        champions = round(odds(cell, rho) * tournaments)
        return Sample(champions, tournaments, Estimate(mean, mean - 1, mean + 1))

    absurd = prediction(0.01, players=2)
    return Evidence(
        {c: Curve(absurd, GRID[c], {rho: point(c, rho) for rho in GRID[c]}) for c in GRID}
    )


def verdicts(evidence, *parts):
    return {claim.id: claim.verdict for claim in judge(evidence, parts or None)}


@pytest.mark.parametrize(
    ("outcomes", "verdict"),
    [
        ([True, True], YES),
        ([True, False], PARTLY),
        ([True, False, None], PARTLY),
        ([False, False], NO),
        ([True, None], OPEN),
        ([False, None], OPEN),
        ([], OPEN),
    ],
)
def test_a_verdict_is_given_only_if_no_open_case_could_change_it(outcomes, verdict):
    assert Claim(*"......?", [Case("", "", holds) for holds in outcomes]).verdict == verdict


@pytest.mark.parametrize(
    ("interval", "holds"),
    [((0.81, 0.84), True), ((0.7, 0.79), False), ((0.79, 0.83), None), ((math.nan,) * 2, None)],
)
def test_a_case_is_decided_by_its_whole_interval(interval, holds):
    assert within(Estimate(sum(interval) / 2, *interval), 0.8, 0.85) is holds


def test_a_span_shows_the_widest_interval():
    assert span([Estimate(0.5, 0.49, 0.51), Estimate(0.7, 0.68, 0.71)]) == "0.500 to 0.700 (±0.020)"


def test_the_default_readings_match_odds_give_the_known_verdicts():
    assert verdicts(predicted_world(RISING, CONSTANT, 0.572)) == {
        "win_rate": NO,
        "longest_run": NO,
        "least_density": YES,
        "quarter_suffices": YES,
        "tends_to_one": YES,
        "deeper_stack": PARTLY,
        "stack_is_irrelevant": PARTLY,
        "one_percent_suffices": YES,
        "constant_blinds": YES,
        "exponential_fit": YES,
        "bell": YES,
        "toward_gambling": YES,
    }


def test_a_case_that_the_author_does_not_claim_is_shown_and_decides_nothing():
    claims = {claim.id: claim for claim in judge(predicted_world(RISING, CONSTANT, 0.572))}

    def others(name, holds):
        return [case.name for case in claims[name].other_cases if case.holds is holds]

    assert (
        others("win_rate", True) == others("longest_run", True) == ["constant blinds, stack 2,000"]
    )
    assert others("one_percent_suffices", False) == ["stack 500", "stack 1,000"]
    assert others("constant_blinds", False) == ["stack 500"]
    assert len(others("least_density", False)) == 6 + 1
    assert all(claim.quote and claim.quoted_from for claim in claims.values())


def test_a_figure_without_a_stack_need_only_come_out_at_one():
    found = verdicts(predicted_world([0.7] * 5 + [0.82], 0.7, 0.572), "matches")
    assert found == {"win_rate": YES, "longest_run": YES}


def test_the_least_density_fails_where_its_hypothesis_holds_and_the_champion_is_not_sure():
    evidence = predicted_world(0.7, 0.7, 0.572)
    evidence.curves[Cell("rising", 500)] = Curve(
        prediction(0.82, players=8), GRID[Cell("rising", 500)]
    )
    assert verdicts(evidence, "figure1a", "figure1b")["least_density"] == NO


@pytest.mark.parametrize(
    ("rate", "size", "verdict"),
    [(0.82, None, YES), (0.81, 4, YES), (0.79, 4, NO), (0.804, 16, YES), (0.8, 16, OPEN)],
)
def test_only_the_duel_that_a_verdict_needs_is_made_longer_and_not_for_ever(rate, size, verdict):
    evidence = predicted_world([0.6] * 5 + [rate], 0.7, 0.572, matches=4000)
    plan = SimpleNamespace(parts=["matches"], reading={})
    lab = SimpleNamespace(plan=plan, predict=lambda values, size: prediction(rate, 4000 * size))
    evidence.runs[Cell("rising", 20_000)] = Estimate(2, 2, 2)  # So W is decided.
    settle(lab, evidence)
    assert evidence.lengthened == ({Cell("rising", 20_000): size} if size else {})
    assert verdicts(evidence, "matches")["win_rate"] == verdict


def test_the_papers_own_win_rate_bears_out_what_follows_from_it():
    found = verdicts(predicted_world(0.82, 0.82, 0.572), "matches", *FIGURES[:3])
    assert {name for name, verdict in found.items() if verdict != YES} == {
        "deeper_stack",
        "constant_blinds",
    }
    assert found["deeper_stack"] == found["constant_blinds"] == NO


def test_a_game_of_pure_luck_reproduces_only_that_the_stack_does_not_matter():
    found = verdicts(predicted_world(0.5, 0.5, 0.5, tilts=0))
    assert found.pop("stack_is_irrelevant") == YES
    assert set(found.values()) == {NO}


def test_odds_that_rise_with_the_stack_and_with_constant_blinds_reproduce_those_claims():
    rising = [0.62, 0.64, 0.66, 0.68, 0.70, 0.72]
    evidence = predicted_world(rising, [rate + 0.1 for rate in rising], 0.572)
    found = verdicts(evidence, "figure1a", "figure1b")
    assert found["deeper_stack"] == found["constant_blinds"] == YES
    assert found["quarter_suffices"] == found["tends_to_one"] == PARTLY


def test_ten_matches_decide_nothing():
    assert set(verdicts(predicted_world(0.7, 0.8, 0.6, matches=10)).values()) == {OPEN}


@pytest.mark.parametrize(
    ("odds", "verdict"),
    [
        (lambda cell, rho: 1 - math.exp(-4.1 * rho), YES),
        (lambda cell, rho: 1 - math.exp(-4.5 * rho), NO),
        (lambda cell, rho: 1 - math.exp(-(4.1 if cell.stack > 500 else 3) * rho), PARTLY),
        (lambda cell, rho: min(1, 2.65 * rho) * 0.95, NO),  # about that λ, but another shape
    ],
)
def test_the_fit_needs_the_papers_lambda_and_its_shape(odds, verdict):
    assert verdicts(simulated_world(odds), "figure3") == {"exponential_fit": verdict}


@pytest.mark.parametrize(
    ("transitions", "verdict"),
    [
        (lambda cell, rho: 4000 * rho * (1 - rho), YES),
        (lambda cell, rho: 4000 * rho * (1 - rho) ** 3, NO),  # It peaks at 0.25.
        (lambda cell, rho: 1000, NO),
        (lambda cell, rho: (4000 if cell.stack > 500 else 3000) * rho * (1 - rho), PARTLY),
    ],
)
def test_transitions_must_form_one_bell_around_a_half(transitions, verdict):
    evidence = simulated_world(lambda cell, rho: rho, transitions)
    assert verdicts(evidence, "figure4") == {"bell": verdict}


def test_simulated_points_on_the_gambling_line_have_an_index_of_zero():
    index = simulated_world(lambda cell, rho: rho).curves[Cell("rising", 500)].index_by_final_kind
    assert index.low < 0 < index.high < 0.01


def test_a_thousand_tournaments_alone_cannot_tell_0_994_from_0_99():
    evidence = simulated_world(lambda cell, rho: 0.994, tournaments=1000)
    assert verdicts(evidence, "figure1a") == {"quarter_suffices": YES, "tends_to_one": OPEN}


@pytest.mark.parametrize(
    ("champions", "tournaments", "is_used"), [(520, 1000, True), (600, 1000, False), (5, 10, False)]
)
def test_a_prediction_counts_only_if_enough_tournaments_agree(champions, tournaments, is_used):
    point = Sample(champions, tournaments, Estimate(0, 0, 0))
    curve = Curve(prediction(0.8, players=8), [0.125], {0.125: point})  # 0.8³ = 0.512
    expected = 0.512 if is_used else champions / tournaments
    assert curve.champion(0.125).value == pytest.approx(expected)


@pytest.mark.parametrize(("mean", "agrees"), [(0.41, True), (0.6, False)])
def test_the_simulated_transitions_must_agree_too(mean, agrees):
    point = Sample(600, 1000, Estimate(mean, mean - 0.03, mean + 0.03))
    assert Curve(prediction(0.6, tilts=0.4, players=2), [0.5], {0.5: point}).agrees is agrees


@pytest.mark.parametrize(("rate", "run"), [(0.4, 0), (0.7, 1), (0.8, 3), (0.84, 3), (0.85, 4)])
def test_w_is_the_longest_run_with_an_even_chance(rate, run):
    assert longest_run(Estimate(rate, rate, rate)) == (run, run, run)


def test_simulated_runs_give_the_length_that_half_of_them_reach():
    runs = [0, 2, 3, 3, 7]
    won = [won for run in runs for won in [True] * run + [False]]
    assert simulated_run(won * 200) == (3, 3, 3)
    few = simulated_run(won)
    assert few.low < 3 < few.high


def test_simulated_runs_can_overrule_the_formula():
    evidence = predicted_world(0.82, 0.82, 0.572)
    evidence.runs = dict.fromkeys(GRID, Estimate(2, 2, 2))
    assert verdicts(evidence, "matches")["longest_run"] == NO


@pytest.mark.slow
def test_the_discrete_paper_is_reproduced():
    assert {claim.verdict for claim in simplest.judge_simplest()} == {YES}


@pytest.mark.slow
def test_the_discrete_papers_figures_fail_under_other_stakes(monkeypatch):
    theory = simplest.Theory
    monkeypatch.setattr(simplest, "Theory", lambda cards: theory(cards, ante=1, bet=4))
    assert YES not in {claim.verdict for claim in simplest.judge_simplest()}
