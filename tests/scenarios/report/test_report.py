import json
import re
import shlex
from html import unescape
from unittest.mock import patch

import pandas as pd
import pytest
from matplotlib.figure import Figure

from pokerlab.scenarios import Scenario, load, reproduce, run
from pokerlab.scenarios.report.experiments import answer_sweeps_for, sweeps_for
from pokerlab.scenarios.report.plan import FIGURES, plan_of

pytestmark = pytest.mark.slow

SMALL = {"players": 16, "tournaments": 30, "matches": 300}
SETS = [word for name, value in SMALL.items() for word in ("--set", f"{name}={value}")]


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """A full report that was stopped among its duels, and then resumed.

    Every figure is drawn as SVG, but to save time only one as PNG and PDF too.
    """
    steps, folder, save = [], tmp_path_factory.mktemp("report"), Figure.savefig

    def save_some(figure, path, **options):
        is_drawn = path.suffix == ".svg" or path.stem == "streets"
        return save(figure, path, **options) if is_drawn else path.touch()

    def stop(done, total):
        if b"runs" in outcomes(folder).read_bytes():
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        reproduce(full=True, values=SMALL, seed=7, out=folder, progress=stop)
    with patch.object(Figure, "savefig", save_some):
        report = reproduce(
            full=True, values=SMALL, out=folder, progress=lambda done, of: steps.append(done / of)
        )
    return report, report.page.read_text(encoding="utf-8"), steps


def outcomes(folder):
    (path,) = folder.glob("outcomes/*/*")
    return path


def data(folder, name):
    return pd.read_csv(folder / "data" / f"{name}.csv")


@pytest.mark.parametrize(
    ("figure", "points"), list(zip(FIGURES, [60, 60, 60, 144, 144, 48], strict=True))
)
def test_each_figure_is_a_scenario_with_the_papers_grid(figure, points):
    scenario = Scenario.load(figure)
    assert (len(scenario.points), scenario.tournaments) == (points, 1000)
    assert {point.settings["players"] for point in scenario.points} == {4096}


def test_of_fifty_cards_cutoff_14_beats_a_player_who_always_bets():
    values = {"agents.alice.card": 14, "agents.bob.card": 1}
    (point,) = run("cutoffs", values, seed=1).points
    assert point.champion_rate("alice").low > 0.5


def test_no_point_is_played_twice():
    points = [
        (*(point.settings.get(name, False) for name in ("blinds", "stack", "tilt")), density)
        for scenario in sweeps_for(plan_of(True, None, {})).values()
        for point in scenario.points
        for density in [point.settings["population"]["rational"]]
    ]
    assert len(points) == len(set(points)) == 60 + 60 + 144 + 14


@pytest.mark.parametrize(
    ("full", "only", "values", "tournaments"),
    [
        (False, None, {}, [1000, 1000]),
        (False, "figure3", {}, [1000]),
        (False, "answer", {"tournaments": 50}, [50, 50]),
        (False, "figure1b", {}, []),
        (True, None, {}, []),  # The figures have them.
    ],
)
def test_the_opening_table_has_a_thousand_tournaments_unless_told(full, only, values, tournaments):
    sweeps = answer_sweeps_for(plan_of(full, only, values))
    assert [each.tournaments for each in sweeps.values()] == tournaments


@pytest.mark.parametrize(
    ("only", "parts"),
    [
        ("Figure 1a", ("figure1a",)),
        ("1", ("figure1a", "figure1b")),
        (["skill", "fig3,5"], ("figure3", "figure5", "skill")),
    ],
)
def test_parts_are_read_as_people_write_them(only, parts):
    assert plan_of(False, only, {}).parts == parts


def test_every_claim_is_in_the_json_and_on_the_page(whole):
    report, page, _ = whole
    claims = json.loads((report.folder / "claims.json").read_text(encoding="utf-8"))["claims"]
    assert len(claims) == 12 + 9
    words = "claim", "quote", "quoted_from", "scope", "paper", "measured", "rule"
    for claim in claims:
        assert all(claim[name] in unescape(page) for name in words)
        assert all(case["measured"] in page for case in claim["cases"] + claim["other_cases"])
    assert [claim["verdict"] for claim in claims] == [claim.verdict for claim in report.claims]
    assert "calibration, and not an independent replication" in page


def test_the_page_holds_its_figures_and_links_only_to_its_own_files(whole):
    report, page, _ = whole
    sources = re.findall(r'src="([^"]*)"', page)
    assert len(set(sources)) == len(list((report.folder / "figures").glob("*.png"))) > len(FIGURES)
    assert all(source.startswith("data:image/svg+xml") for source in sources)
    for link in re.findall(r'<a href="([^"]*)"', page):
        assert f'id="{link[1:]}"' in page if link[0] == "#" else (report.folder / link).is_file()


def test_the_page_has_the_answers_then_the_papers_and_then_further_findings(whole):
    report, page, _ = whole
    headlines = report.answer.headline, report.human_answer.headline
    marks = *headlines, 'id="answer"', 'id="on-humans"', 'id="javarone"', 'id="on-skill"'
    places = [page.index(mark) for mark in marks]
    assert places == sorted(places)
    ids = re.findall(r' id="(.*?)"', page)
    assert len(ids) == len(set(ids))
    assert '<small class="interval">[' in page
    assert "&lt;small" not in page


def test_who_plays_gives_the_same_figures_as_the_other_sections(whole):
    report = whole[0]
    paper, blind, careful, humans, tables = (each.index_with_tilt for each in report.fields)
    entrants = {each.kind: each.index_with_tilt for each in report.standings}
    streets = {each[:3]: each.skill_index for each in report.streets}
    assert (paper, blind) == (entrants["rational"], entrants["always_call"])
    assert (careful, humans) == (streets[1, False, True], report.humans.indexes[-1].skill_index)
    assert tables == report.humans.indexes[0].skill_index


def test_a_resumed_report_plays_no_duel_twice_and_keeps_those_of_every_part(whole):
    lines = outcomes(whole[0].folder).read_text(encoding="utf-8").strip().splitlines()
    names = [json.loads(line)["name"] for line in lines]
    assert len(names) == len(set(names))
    kinds = {json.loads(name)[0][0] for name in names}
    assert kinds == {
        *("duel", "runs", "combinations", "knockouts", "best reply", "edges", "takeover"),
        *("win rates", "tilt costs", "tables"),
    }


def test_progress_only_goes_forward_and_reaches_the_end(whole):
    steps = whole[2]
    assert (sorted(steps), steps[-1]) == (steps, 1)


def test_a_figure_is_its_built_in_scenario_with_the_reports_seed(whole):
    results = run("figure1b", {"players": 16, "tournaments": 30}, seed=7)
    champions = [point.champions["rational"] for point in results.points]
    assert data(whole[0].folder, "figure1b")["rational_champions"].tolist() == champions


def test_every_simulated_curve_agrees_with_the_exact_bracket(whole):
    assert [curve.agrees for curve in whole[0].evidence.curves.values()] == [True] * 18


def test_other_readings_change_the_win_rate(whole):
    found = whole[0].sensitivity
    assert (len(found.variants), len(found.combinations)) == (1 + 15, 2592)
    rates = data(whole[0].folder, "sensitivity").groupby("reading")["win_rate"].mean()
    assert rates["random.free_fold = false"] < 0.5 < rates["this report's reading"]


def test_every_built_in_holdem_agent_meets_random(whole):
    kinds = {standing.kind for standing in whole[0].standings}
    assert kinds >= {"rational", "equity", "adaptive", "push_fold", "always_call", "always_shove"}
    assert kinds & {"random", "cutoff", "nash"} == {"nash"}


def test_the_ceiling_shows_that_the_papers_player_has_half_the_lead_that_can_be_had(whole):
    report, page, _ = whole
    paper, *_, best = players = report.ceiling.players
    assert [each.kind for each in players] == ["rational", "equity", "nash", "the best reply"]
    assert best.skill_index.value == max(each.skill_index.value for each in players)
    assert paper.share.low < (0.7393 - 0.5) / (0.979 - 0.5) < paper.share.high
    assert f"<code>rational</code> has {paper.share.value:.0%}" in page


def test_the_pages_own_command_gives_a_part_again_with_one_worker(whole, pokerlab, tmp_path):
    report, page, _ = whole
    command = shlex.split(unescape(re.search("<pre>(.*)</pre>", page)[1]))
    text = pokerlab.text(*command[1:], "--only", "streets", "--workers", 1)
    for name in ("data/streets.csv", "figures/streets.svg"):
        assert (tmp_path / "report" / name).read_bytes() == (report.folder / name).read_bytes()
    assert f"wins {report.streets[3].win_rate:.1%} of its matches" in text
    assert f"Seed 7. The report is {(tmp_path / 'report' / 'report.html').resolve()}" in text


def test_another_reading_changes_the_verdict(pokerlab, undrawn):
    def verdict(*sets):
        arguments = "--only", "matches", "--set", "matches=10000", "--seed", 1
        return pokerlab.json("reproduce", *arguments, *sets)["claims"][0]["verdict"]

    assert verdict() == "not reproduced"
    assert verdict("--set", "small_blind=1") == "reproduced"


def test_a_reading_reaches_the_sweeps_and_two_tournaments_are_too_few(pokerlab, tmp_path, undrawn):
    sets = *SETS, "--set", "tournaments=2", "--set", "tilt_threshold=0"
    found = pokerlab.json("reproduce", "--only", "figure3,figure4", *sets, "--seed", 1)
    assert data(tmp_path / "report", "figure4")["transitions"].max() == 0
    assert found["claims"][0]["verdict"] == "too few runs to tell"


def test_a_full_report_resumes_with_its_drawn_seed_beside_other_runs(tmp_path, undrawn):
    def full(**arguments):
        values = SMALL | arguments.pop("values", {})
        return reproduce(full=True, only="figure5", values=values, out=tmp_path, **arguments)

    def interrupt(done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        full(progress=interrupt)
    (stored,) = tmp_path.glob("sweeps/*/*/figure5")
    begun, parts = load(stored), set(stored.glob("parts/*"))
    assert 0 < begun.tournaments < 48 * 30

    full(values={"max_raises": 2})
    assert full(values={"max_raises": 1}).seed == begun.seed
    assert parts < set(stored.glob("parts/*"))
    unbroken = run("figure5", {"players": 16, "tournaments": 30}, seed=begun.seed)
    pd.testing.assert_frame_equal(load(stored).table, unbroken.table)


def test_a_users_agent_can_be_the_rational_player_and_its_name_stays_text(pokerlab, write, undrawn):
    file = write(
        "a&b's.py",
        """
        from pokerlab.abm import holdem

        @holdem.strategy
        def folder(spot, rng):
            return holdem.FOLD
        """,
    )
    use = f"agents.rational.use={file.name}:folder"
    found = pokerlab.json("reproduce", "--only", "1a", *SETS, "--set", use, "--seed", 1)
    assert {claim["verdict"] for claim in found["claims"]} == {"not reproduced"}
    page = (file.parent / "report" / "report.html").read_text(encoding="utf-8")
    assert "a&amp;b&#39;s.py" in page
    assert "a&b" not in page


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--only figure9", "Unknown part of the report 'figure9'"),
        ("--set stack=500", "stack cannot be set"),
        ("--set population.rational=0.5", "population.rational cannot be set"),
        ("--set max_raise=2", "Did you mean 'max_raises'"),
        ("--set cards=5", "Unknown key of the report 'cards'"),
        ("--set agents.mine.use=equity", "agents.rational.use=FILE.py:NAME"),
        ("--set agents.rational.call_group=4", "call_groups"),
        ("--set agents.rational.use=adaptive", "must compile and have no memory"),
        ("--set tilt_into=always_call", "a field of two kinds"),
        ("--set tilt_lasts=forever", "tilt_lasts"),
        ("--set tournaments=0", "tournaments = 0"),
        ("--set tournaments=1e6", "The limit is"),
        ("--set matches=many", "matches = 'many'"),
        ("--set seed=1 --seed 2", "seed is given twice"),
        ("--workers 0", "workers = 0"),
    ],
)
def test_bad_input_is_refused_before_any_work(pokerlab, tmp_path, arguments, message):
    assert message in pokerlab.error("reproduce", *arguments.split())
    assert not list(tmp_path.iterdir())


def test_a_file_is_no_folder_for_the_report(pokerlab, write):
    assert "Cannot write the report" in pokerlab.error("reproduce", "--out", write("taken", ""))
