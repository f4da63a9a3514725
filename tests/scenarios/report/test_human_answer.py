import pytest

from pokerlab.scenarios import Estimate
from pokerlab.scenarios.humans.edges import Comparison, Group
from pokerlab.scenarios.report.human_answer import answer_among_humans
from pokerlab.scenarios.report.sections.humans import HumanFindings, TournamentIndex


def around(value, reach=1):
    return Estimate(value, value - reach, value + reach)


def answer(gap=20, ahead=(0.75, 0.96), after_rake=3, lead=4, cost=0.04, index=3):
    tight = Group("tight", 0.5, 0.2, 0.1, 0.5, around(9), around(after_rake), around(lead))
    counted = {400: around(ahead[0], 0), 2000: around(ahead[1], 0.02)}
    found = HumanFindings(
        {"players": 240, "seats": 8, "steps": 10},
        40,
        {"tight": tight},
        [Comparison("tight", "very_loose", around(gap), counted)] * 2,
        {0.02: around(cost, 0.0001), 0.8: around(64, 0)},
        [TournamentIndex(9, 180, around(0)), TournamentIndex(2, 180, around(index))],
    )
    headline, paragraphs = answer_among_humans(found)
    return " ".join([headline, *paragraphs])


@pytest.mark.parametrize(
    ("figures", "words"),
    [
        ({}, "We simulated 2,400,000 hands"),
        ({}, "skill after about 400 hands"),
        ({}, "19 times in 20, it needs 1,900 [1,700, over 2,000]"),
        ({"ahead": (0.75, 0.9)}, "19 times in 20, it needs more than 2,000"),
        ({"ahead": (0.55, 0.6)}, "Mostly luck over 2,000 hands"),
        ({"gap": 0.5}, "Luck, as far as this run can tell."),
        ({"gap": -5}, "Not this skill"),
        ({}, "only the tight clearly win"),
        ({"after_rake": 0.5}, "no group clearly wins"),
        ({}, "costs a tight player 0.04 [0.04, 0.04]"),
        ({"cost": 0}, "costs a tight player at most 0.00"),
        ({}, "10 [9, 11] times as strong"),
        ({"lead": 0}, "no lead over the field"),
        ({"lead": 100}, "is not enough"),
        ({"index": -3}, "the loose player is the better one"),
    ],
)
def test_the_words_follow_the_numbers(figures, words):
    assert words in answer(**figures)
    assert (words in answer()) == (not figures)
