import runpy
import tomllib
from collections import Counter
from itertools import islice
from pathlib import Path

import pytest
from pokerkit import HandHistory

from pokerlab.abm import Hand, InputError, holdem
from pokerlab.abm.rules.hand import Move
from pokerlab.abm.rules.histories import hands_text
from pokerlab.scenarios import duel, write_phh
from pokerlab.scenarios.contests import hand_histories

REFEREE = runpy.run_path(str(Path(__file__).parents[3] / "benchmarks" / "referee.py"))
objection, read = REFEREE["objection"], REFEREE["read"]

GAME = holdem.Holdem()
# Seat 0 has the button and aces. It raises to 150, which is all that seat 1 has, and wins.
HAND = Hand(
    number=7,
    level=100,
    button=0,
    kinds=("hero", "villain"),
    stacks=(850, 150),
    cards=((51, 50), (0, 21)),
    moves=(Move(0, None, 150), Move(1, None, holdem.CALL)),
    showdown=True,
    board=(44, 41, 30, 11, 4),
    won=(150, -150),
)


@pytest.mark.slow
def test_pokerkit_replays_thousands_of_hands_to_the_same_stacks():
    seen, kinds = Counter(), set()
    for history in islice(REFEREE["fresh_hands"](seed=2), 3000):
        assert objection(history) is None, history.dumps()
        seen.update(REFEREE["situations"](history))
        kinds.update(history.user_defined_fields["_kinds"])
    assert kinds == set(REFEREE["AGENTS"])
    assert len(seen) == 11
    assert min(seen.values()) >= 10


def test_a_phh_file_holds_one_hand_and_says_so(pokerlab):
    arguments = "duel", "rational", "random", "--matches", 2, "--seed", 1, "--phh"
    assert "has the first of" in pokerlab(*arguments, "one.PHH").stderr
    pokerlab.text(*arguments, "all.phhs")
    text = Path("one.PHH").read_text("utf-8")
    assert tomllib.loads(text) == tomllib.loads(Path("all.phhs").read_text("utf-8"))["1"]
    assert objection(HandHistory.loads(text)) is None


def hand_text(hand, game):
    return hands_text([hand], game).removeprefix("[1]\n")


def test_a_raise_that_covers_a_short_stack_is_written_at_its_full_size():
    fields = tomllib.loads(hand_text(HAND, GAME))
    assert fields["actions"] == [
        *("d dh p1 2c7d", "d dh p2 AsAh", "p2 cbr 200", "p1 cc", "p1 sm 2c7d", "p2 sm AsAh"),
        *("d db KcQd9h", "d db 4s", "d db 3c"),
    ]
    assert fields["players"] == ["villain", "hero"]
    assert (fields["starting_stacks"], fields["finishing_stacks"]) == ([150, 850], [0, 1000])
    assert objection(HandHistory.loads(hand_text(HAND, GAME))) is None


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [
        ({"won": (-150, 150)}, "the stacks end as"),
        ({"stacks": (500, 500)}, "below the minimum"),
        ({"button": 1}, "not a valid player"),
        ({"board": (51, 41, 30, 11, 4)}, "d db As"),
        ({"showdown": False}, "not over"),
    ],
)
def test_the_referee_rejects_a_hand_that_breaks_the_rules(mistake, complaint):
    assert complaint in objection(HandHistory.loads(hand_text(HAND._replace(**mistake), GAME)))


def test_a_name_stays_text():
    names = "a\"'\\\n[2]\x7f", "ρ😀"
    (fields,) = tomllib.loads(hands_text([HAND._replace(kinds=names)], GAME)).values()
    assert fields["players"] == [names[1], names[0]]


@pytest.mark.parametrize("first", ["rational", "adaptive"])
def test_the_file_holds_the_very_matches_of_the_duel(tmp_path, first):
    settings = {"matches": 12, "seed": 5, "stack": 500, "tilt": True, "workers": 1}
    result = write_phh(tmp_path / "hands.phhs", first, "random", **settings)
    assert result == duel(first, "random", **settings)
    hands = list(read(tmp_path / "hands.phhs"))
    last = {
        hand.table: dict(zip(hand.players, hand.finishing_stacks, strict=True)) for hand in hands
    }
    assert (len(hands), len(last)) == (result.hands, 12)
    assert sum(stacks[first] == 1000 for stacks in last.values()) == result.wins


@pytest.mark.slow
def test_a_long_match_is_written_whole_and_a_mirror_s_players_have_two_names(tmp_path):
    file = tmp_path / "hands.phhs"
    result = write_phh(file, "always_call", "always_call", matches=1, seed=1, blinds=50, stack=6000)
    hands = tomllib.loads(file.read_text(encoding="utf-8"))
    assert result.hands > 1000
    assert [hand["hand"] for hand in hands.values()] == list(range(1, result.hands + 1))
    assert sorted(hands["1"]["players"]) == ["always_call 1", "always_call 2"]


def test_the_command_writes_a_hundred_matches_by_default(pokerlab):
    answer = pokerlab.json("duel", "always-shove", "random", "--phh", "h.phhs", "--seed", 1)
    assert (answer["matches"], answer["hands"]) == (100, len(list(read(Path("h.phhs")))))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--phh", "absent/h.phhs"], "Cannot write"),
        (["--phh", "."], "Cannot write"),
        (["--phh", "h.phhs", "--game", "simplest"], "the game is simplest"),
        (["--phh", "h.phhs", "--matches", "10001"], "at most 10,000"),
    ],
)
def test_what_cannot_be_written_is_refused_before_any_play(
    pokerlab, monkeypatch, arguments, message
):
    monkeypatch.delattr(hand_histories, "play_duels")
    assert message in pokerlab.error("duel", "random", "random", *arguments)
    assert not list(Path().iterdir())


def test_too_many_hands_are_refused_and_an_old_file_is_kept(write, monkeypatch):
    write_phh(file := write("h.phhs", ""), "rational", "random", matches=1, seed=2)
    old = file.read_bytes()
    monkeypatch.setattr(hand_histories, "MAX_FILE_HANDS", 50)
    with pytest.raises(InputError, match="at most 50"):
        write_phh(file, "rational", "random", seed=1)
    assert file.read_bytes() == old
