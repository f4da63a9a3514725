import json
import shutil
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest

from pokerlab.abm import InputError
from pokerlab.scenarios import duel, reproduce
from pokerlab.scenarios.report.experiments import Lab
from pokerlab.scenarios.report.outcomes import Outcomes, duel_from, stored_duel

RELEASED = Path(__file__).parents[2] / "release" / "report_1"


@pytest.fixture
def path(tmp_path):
    outcomes = Outcomes(tmp_path / "outcomes.jsonl")
    for name in "abc":
        outcomes.get(name, lambda: 12345)
    return tmp_path / "outcomes.jsonl"


@pytest.mark.parametrize(
    ("damage", "found"),
    [
        (lambda text: text, [12345, 12345, 12345]),
        (lambda text: text.replace(b"\n", b"\r\n"), [12345, 12345, 12345]),
        (lambda text: text[:-9], [12345, 12345, "again"]),
        (lambda text: text.replace(b"12345", b"12346", 1), ["again", 12345, 12345]),
        (lambda text: b"\xff\x00[1]", ["again"] * 3),
    ],
)
def test_only_what_a_damaged_line_held_is_played_again_and_only_once(path, damage, found):
    path.write_bytes(damage(path.read_bytes()))
    for play in (lambda: "again", pytest.fail):
        assert [Outcomes(path).get(name, play) for name in "abc"] == found


@pytest.mark.slow
def test_the_outcomes_of_format_1_give_their_report_again_and_only_news_is_played(
    tmp_path, undrawn
):
    """`human` is new, and the index of `adaptive`, which has a memory, now needs tournaments."""
    folder = shutil.copytree(RELEASED, tmp_path / "report")
    values = {"players": 8, "matches": 100}
    report = reproduce(full=True, only="agents,seasons", values=values, seed=1, out=folder)
    (stored,), (resumed,) = (
        [each.read_bytes() for each in f.glob("outcomes/*/*")] for f in (RELEASED, folder)
    )
    assert resumed.startswith(stored)
    added = [
        json.loads(json.loads(line)["name"])[0] for line in resumed[len(stored) :].split(b"\n")[1:]
    ]
    assert {(name[0], name[1]) for name in added} == {("duel", "human"), ("knockouts", "adaptive")}

    then, now = (json.loads((f / "claims.json").read_bytes()) for f in (RELEASED, report.folder))
    for name in ("ceiling", "seasons"):
        assert rounded(now[name]) == rounded(then[name])
    agents = {each["kind"]: each for each in now["agents"]}
    for old in (each for each in then["agents"] if each["kind"] != "adaptive"):
        new = agents[old["kind"]]
        new["index_with_tilt"] = new.pop("index_with_tilt_by_final_kind")
        assert rounded(new | {"description": ""}) == rounded(old | {"description": ""})


def rounded(value):
    return json.loads(json.dumps(value), parse_float=lambda text: round(float(text), 9))


def test_a_later_format_is_refused_and_left_alone(path):
    path.write_bytes(later := path.read_bytes().replace(b'"format": 1', b'"format": 2'))
    with pytest.raises(InputError, match="Upgrade pokerlab"):
        Outcomes(path)
    assert path.read_bytes() == later


def test_a_stored_duel_is_the_duel():
    played = duel("rational", "random", matches=50, tilt=True, seed=1, workers=1)
    assert duel_from(Outcomes().get("duel", lambda: stored_duel(played))) == played


def test_an_outcome_is_not_reused_if_the_pilot_matches_go_otherwise():
    """As when an agent reads a table that has since been edited."""
    lab = Lab(SimpleNamespace(reading={}), 1, 1, Outcomes())
    pilots = [SimpleNamespace(wins=70, hands=hands) for hands in (9000, 9000, 9001)]
    plays = count()
    assert [lab.kept("duel", {}, pilot, lambda: next(plays)) for pilot in pilots] == [0, 0, 1]
