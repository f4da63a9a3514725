import re

import pytest

from pokerlab.abm.models.tournament.runs import TournamentRuns
from pokerlab.scenarios import reproduce
from pokerlab.scenarios.contests.duels import Duel
from pokerlab.scenarios.measures.statistics import proportion
from pokerlab.scenarios.report.answer import Knockout, answer_from
from pokerlab.scenarios.report.experiments import Lab, answer_sweeps_for
from pokerlab.scenarios.report.outcomes import Outcomes
from pokerlab.scenarios.report.plan import plan_of
from pokerlab.scenarios.report.store import open_store


def answer(calm, tilted, tournaments=1000, reading=()):
    def both(won):
        return [proportion(won, tournaments)] * 2

    knockouts = [
        Knockout(0.25, tilt, final, tournaments, *both(final), won, *both(won))
        for tilt, won, final in ((False, calm, calm), (True, tilted, tilted // 2))
    ]
    return answer_from(knockouts, Duel(("rational", "random"), 0, 100, 74), 4096, dict(reading))


@pytest.mark.parametrize(
    ("calm", "tilted", "headline", "change"),
    [
        (996, 650, "Mostly skill, but less so if players lose their heads.", "falls to 650"),
        (996, 990, "Mostly skill.", "does not clearly change: it is 990"),
        (630, 630, "Both skill and luck.", "does not clearly change: it is 630"),
        (400, 250, "Mostly luck, with some skill.", "falls to 250"),
        (260, 250, "Luck, as far as this run can tell.", "does not clearly change: it is 250"),
        (20, 90, "Not this skill: the rational players do worse than by luck.", "rises to 90"),
    ],
)
def test_the_words_follow_the_numbers(calm, tilted, headline, change):
    found = answer(calm, tilted)
    assert found.headline == headline
    assert f"won {calm} of 1,000 tournaments. Pure luck would give about 250" in found.paragraphs[1]
    assert change in found.paragraphs[2]


def test_two_tournaments_give_no_answer():
    assert answer(1, 1, tournaments=2).headline == "Too few runs to tell."


def test_a_users_agent_is_not_described_as_the_papers():
    text = answer(996, 650, reading={"agents.rational.use": "mine.py:folder"}).paragraphs[0]
    assert "play as mine.py:folder" in text
    assert "cards" not in text


@pytest.mark.slow
def test_the_command_opens_with_the_answer_of_its_own_reading(pokerlab, undrawn):
    sets = "players=8", "matches=300", "agents.random.free_fold=false"
    text = pokerlab.text(
        "reproduce", "--only", "answer", "--seed", 1, *(f"--set={s}" for s in sets)
    )
    assert text.startswith("Is poker skill or luck?\n\nIn Javarone's model: Not this skill")
    assert text.index("Among players like real ones: ") < text.index("25% of the field")
    won = re.search(r"they won (\d+) of 1,000", text)[1]
    assert re.search(rf"25% of the field +{won} of 1,000", text)


@pytest.mark.slow
def test_a_store_that_lacks_starting_kinds_still_gives_the_answer(tmp_path, monkeypatch, undrawn):
    values, play = {"players": 16, "tournaments": 20, "matches": 100}, TournamentRuns.__call__
    plan = plan_of(True, "answer", values)
    store, _ = open_store(tmp_path, plan, 1)
    with monkeypatch.context() as earlier:
        earlier.setattr(
            TournamentRuns,
            "__call__",
            lambda *given: {k: v for k, v in play(*given).items() if "starting" not in k},
        )
        lab, name = Lab(plan, 1, 1, Outcomes()), "answer-tilt"
        lab.sweep(name, answer_sweeps_for(plan)[name], store, lambda *_: None)
    report = reproduce(full=True, only="answer", values=values, seed=1, out=tmp_path, workers=1)
    assert (store / "answer-by-starting-kind").is_dir()
    assert report.knockouts[-1].champions_by_starting_kind > report.knockouts[-1].champions
