import pytest

from pokerlab.scenarios import Estimate
from pokerlab.scenarios.humans.edges import Group, Race
from pokerlab.scenarios.report.answer import answer_among_humans
from pokerlab.scenarios.report.sections.humans import HumanFindings, TournamentIndex


def around(value):
    return Estimate(value, value - 1, value + 1)


def answer(gap=20, after_rake=3, lead=4, index=3):
    tight = Group("tight", 0.5, 0.2, 0.1, 0.5, around(9), around(after_rake), around(lead), 8)
    found = HumanFindings(
        {"players": 240, "seats": 8, "steps": 10},
        40,
        {"tight": tight},
        [Race("tight", "very_loose", around(gap), sd=10)],
        {0.02: Estimate(0.04, 0.04, 0.04), 0.8: Estimate(64, 64, 64)},
        [TournamentIndex(9, 180, around(0)), TournamentIndex(2, 180, around(index))],
    )
    headline, paragraphs = answer_among_humans(found)
    return " ".join([headline, *paragraphs])


@pytest.mark.parametrize(
    ("figures", "words"),
    [
        ({}, "skill after about 1,100 hands"),  # (0.674 * 10 / 0.2) ** 2
        ({}, "19 times in 20 after 6,800"),  # (1.645 * 10 / 0.2) ** 2
        ({"gap": 0.5}, "Luck, as far as this run can tell."),
        ({"gap": -5}, "Not this skill"),
        ({}, "only the tight clearly win"),
        ({"after_rake": 0.5}, "no group clearly wins"),
        ({}, "10 [9, 11] times as strong"),
        ({"lead": 0}, "no lead over the field"),
        ({"lead": 100}, "is not enough"),
        ({"index": -3}, "where the loose one is better"),
    ],
)
def test_the_words_follow_the_numbers(figures, words):
    assert words in answer(**figures)
    assert (words in answer()) == (not figures)
