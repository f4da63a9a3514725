"""`pokerlab cash`. The reference winnings come from a separate implementation of the rules."""

import tomllib
from collections import defaultdict
from pathlib import Path

import pytest

from pokerlab.scenarios import cash

SMALL = {"stack": 200, "blinds": 2, "seed": 1, "workers": 1}
MIXED = "equity", "rational", "random:free_fold=false"


@pytest.mark.parametrize(
    ("player", "among", "seats", "expected", "error"),
    [
        ("always_call", "random:free_fold=false", 3, 680, 5),
        ("always_call", "random:free_fold=false", 6, 3386, 10),
        ("rational", "random", 3, 1134, 3),
        ("rational", "random", 6, 3132, 7),
        ("rational", "always_call", 3, 12.5, 0.2),
        ("rational", "always_call", 6, 17.7, 0.3),
    ],
)
def test_winnings_are_those_of_the_rules_within_four_errors(player, among, seats, expected, error):
    found = cash(player, *[among] * (seats - 1), hands=300_000, **SMALL).players[0].bb_per_100
    own_error = (found.high - found.low) / 4
    assert found.value == pytest.approx(expected, abs=4 * (error**2 + own_error**2) ** 0.5)


def test_intervals_cover_the_mean_of_plain_play_and_are_narrower():
    plain = {"duplicate": False, "share_all_ins": False}
    truth = cash(*MIXED, hands=2_000_000, **plain | SMALL).players[0].bb_per_100
    runs = [
        cash(*MIXED, hands=6000, **SMALL | {"seed": n}).players[0].bb_per_100 for n in range(200)
    ]
    covered = sum(run.low <= truth.value <= run.high for run in runs)
    assert covered == pytest.approx(190, abs=3 * (200 * 0.95 * 0.05) ** 0.5)
    width = sum(run.high - run.low for run in runs) / 200
    assert width < 0.9 * (truth.high - truth.low) * (2_000_000 / 6000) ** 0.5


def test_in_duplicate_players_who_are_alike_win_exactly_nothing():
    result = cash(*["always_shove"] * 4, hands=4000, seed=1)
    assert {player.bb_per_100 for player in result.players} == {(0, 0, 0)}


def test_styles_are_counted_as_poker_players_count_them():
    shover, caller = cash("always_shove", "always_call", **SMALL, hands=900).players
    assert (shover.pfr.value, caller.vpip.value, caller.pfr.value) == (1, 1, 0)
    passive = cash("always_call", "always_call", "always_call", hands=900, **SMALL).players[0]
    assert passive.vpip.value == pytest.approx(2 / 3)  # The big blind only checks.


@pytest.mark.parametrize("hands", [1, 100, 250_001])
def test_every_hand_asked_for_is_played_on_any_number_of_workers(hands):
    one, two = (cash(*MIXED, hands=hands, seed=1, workers=n, tilt="big_loss") for n in (1, 2))
    assert repr(one.players) == repr(two.players)
    assert one.hands == hands


def test_winnings_and_the_rake_add_up_to_nothing():
    result = cash(*MIXED, hands=3000, seed=1, rake=0.05, rake_cap=4)
    assert sum(player.winnings for player in result.players) == -result.rake < 0
    lost = sum(player.bb_per_100.value for player in result.players)
    assert lost == pytest.approx(-result.rake / 3000)


def test_the_file_has_the_hands_that_were_counted_and_everyone_got_every_seats_cards(pokerlab):
    arguments = "cash", "rational", "random", "random", "--hands", 120, "--seed", 1
    answer = pokerlab.json(*arguments, "--phh", "h.phhs")
    won, held = defaultdict(int), defaultdict(list)
    for hand in tomllib.loads(Path("h.phhs").read_text("utf-8")).values():
        for seat, name in enumerate(hand["players"]):
            won[name] += hand["finishing_stacks"][seat] - hand["starting_stacks"][seat]
            held[name].append((seat, hand["actions"][seat][-4:]))
    names = ["rational", "random 1", "random 2"]
    assert [won[name] for name in names] == [player["winnings"] for player in answer["players"]]
    assert sorted(held[names[0]]) == sorted(held[names[1]]) == sorted(held[names[2]])
    assert answer["players"] == pokerlab.json(*arguments)["players"]


def test_an_agent_whose_theory_is_heads_up_says_so_at_a_larger_table(pokerlab):
    assert "nash is made for two" in pokerlab("cash", "nash", *MIXED, "--hands", 8).stderr
    assert "made for two" not in pokerlab("cash", "nash", "equity", "--hands", 8).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["random"], "2 to 9 agents, and 1"),
        (["random"] * 10, "2 to 9 agents, and 10"),
        ([*MIXED, "--set", "rake=5"], "rake = 5: it should be at most 1"),
        ([*MIXED, "--set", "rake_cap=-1"], "from 0 to 1,000,000 big blinds"),
        ([*MIXED, "--blinds", "rising"], "never rise"),
        (["random", "random", "--game", "simplest"], "simplest is for two players"),
        ([*MIXED, "--hands", "0"], "hands = 0"),
        ([*MIXED, "--hands", "1e7", "--phh", "h.phhs"], "at most 2,000,000 hands"),
    ],
)
def test_what_cannot_be_played_is_refused_with_its_cause(pokerlab, arguments, message):
    assert message in pokerlab.error("cash", *arguments)
