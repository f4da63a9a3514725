"""The picture of a table, held against hands that are worked out by hand, and the engine's."""

import re
from pathlib import Path

import pytest

from pokerlab.abm import MultiTableTournament
from pokerlab.dashboards.state.real_hand import from_file
from pokerlab.dashboards.state.table_hand import HandSeat, from_engine, moments
from pokerlab.dashboards.views import hand_markup
from pokerlab.scenarios import read_hands

SAMPLES = Path(__file__).parents[1] / "scenarios/hands/samples"


def real(path):
    return from_file(read_hands(path).hand(0))


def lines(hand):
    return [line.striptags() for line in hand_markup.story(hand).split(hand_markup.Markup("</p>"))]


def test_three_all_ins_make_a_side_pot_without_the_uncalled_bet():
    hand = real(SAMPLES / "side_pots.phh")
    found = moments(hand)
    assert [each.what for each in found] == ["deal", *["act"] * 3, *["street"] * 3, "end"]
    assert (found[0].bets, found[3].bets) == ((50, 100, 0), (300, 1000, 5000))
    assert (found[4].bets, found[4].pots, len(found[4].board)) == ((0, 0, 0), (900, 1400), 3)
    told = lines(hand)
    assert told[2:6] == [
        "cy raises to 5,000, all-in",
        "ann calls 250, all-in",
        "bo calls 900, all-in",
        "cy takes back 4,000, uncalled",
    ]
    assert told[-3:-1] == ["ann wins 900: pair", "bo wins 1,400: pair"]


def test_money_has_cents_and_a_name_stays_text():
    hand = real(SAMPLES / "cash.txt")
    told = lines(hand)
    assert "ann raises to 15.00" in told
    assert told[-3:-1] == ["ann wins 19.00", "The house takes 1.00."]
    named = hand._replace(seats=[seat._replace(name="<img src=x>") for seat in hand.seats])
    assert "<img" not in hand_markup._table(named, moments(named)[-1], 0) + hand_markup.story(named)


def test_an_ante_that_the_big_blind_pays_for_all_stays_in_the_pot(write):
    text = """variant = "NT"
antes = [0, 30, 0]
blinds_or_straddles = [10, 20, 0]
starting_stacks = [500, 500, 500]
actions = ["p3 cbr 60", "p1 f", "p2 f"]"""
    end = moments(real(write("ante.phh", text)))[-1]
    assert (end.pots, end.returned) == ((30 + 10 + 20 + 20,), (2, 40))


@pytest.mark.slow
def test_the_chips_of_an_engines_hands_are_where_its_spots_and_its_results_have_them():
    event = MultiTableTournament(players=9, stack=300, ante=0.2, hands_per_level=1000, rng=4)
    event.run_model()
    side_pots = 0
    for played in event.replay(1, 1):
        seats = list(map(HandSeat, map(str, played.players), played.stacks, played.cards))
        found = moments(hand := from_engine(event.game, played, seats))
        acted = [each for each in found if each.what == "act"]
        for move, now in zip(played.moves, acted, strict=True):
            if move.action > 0:
                assert now.paid[move.seat] == move.action + played.ante
                assert re.search(f" {now.bets[move.seat]:,}$", now.act.words)
        taken = [won + paid for won, paid in zip(played.won, found[-1].paid, strict=True)]
        assert min(taken) == 0 or len(played.shown) == len(seats)
        assert min(taken) >= 0
        assert sum(taken) == sum(found[-1].pots)
        assert hand_markup._table(hand, found[-1], None).count("data-card") >= 2 * len(seats)
        side_pots += len(found[-1].pots) > 1
    assert side_pots
