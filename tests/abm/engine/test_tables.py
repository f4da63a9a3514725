"""Tables of 2 to 9 in the engine: compiled and as Python, with memories and moods."""

import math
import runpy
from collections import Counter
from enum import IntEnum
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

from pokerlab.abm import STAY, AgentError, Player, holdem, tilt_rule
from pokerlab.abm.engine import CashSetup, Lineup, PlayerStates, TableReferee, TableSetup
from pokerlab.abm.kinds.catalogue import agents_for
from pokerlab.abm.rules.table_records import open_tables

pytestmark = pytest.mark.filterwarnings("ignore::pokerlab.abm.values.errors.InterpretedWarning")

REFEREE = runpy.run_path(str(Path(__file__).parents[3] / "benchmarks" / "referee.py"))
LOOSE = "random:free_fold=false,raise_cap=0.05"


def seated(agents, setup=CashSetup, tables=1, hands=30, compile=True, chips=None, **settings):
    setup = setup(**settings)
    referee = TableReferee(Lineup(setup, agents), setup.table_terms(), compile)
    records, seats = open_tables(np.arange(tables) + 1, len(agents), hands)
    seats["player"] = np.arange(seats.size).reshape(seats.shape)
    seats["id"], seats["own_kind"] = seats["player"] + 1, referee.lineup.entrants
    seats["chips"] = setup.stack if chips is None else chips
    return referee, records, seats, PlayerStates(1)


def hands_of(*arguments, **settings):
    referee, *records = seated(*arguments, compile=False, **settings)
    return list(referee.hands(*records))


class Mood(IntEnum):
    CALM = 0
    STEAMING = 1
    SCARED = 2


@tilt_rule(moods=Mood, into={Mood.SCARED: "adaptive"})
def swings(standing, rng):
    if standing.won <= -5 * standing.level or standing.all_in_chance > 0.8:
        return Mood.STEAMING if standing.mood == Mood.CALM else Mood.SCARED
    return Mood.CALM if standing.hands_since_change >= 3 and rng.random() < 0.5 else standing.mood


@holdem.strategy
class Recorder(Player):
    def __init__(self, model):
        super().__init__(model)
        self.seen, self.spots = [], []

    def act(self, spot, rng):
        self.spots.append(spot)
        return holdem.CALL if self.random.random() < 0.7 else holdem.FOLD

    def after_hand(self, hand):
        self.seen.append(hand)


@pytest.mark.parametrize(
    "settings",
    [
        {"rake": 0.05, "rake_cap": 3, "ante": 0.1, "carry_stacks": True, "tilt": swings},
        {"setup": TableSetup, "stack": 900, "hands_per_level": 3, "tilt": True},
    ],
)
def test_compiled_and_python_play_the_same_hands(settings):
    agents = ["equity:caution=uniform(0,1)", "random", "rational", LOOSE, "adaptive"]
    found = []
    for compile in (True, False):
        referee, tables, seats, states = seated(agents, tables=3, compile=compile, **settings)
        changes = referee.play(tables, seats, states)
        memory = states.of(4, referee.lineup.kinds[4]).chances.tolist()
        found.append((tables.tolist(), seats.tolist(), changes.tolist(), memory))
    assert found[0] == found[1]
    assert len(found[0][2]) >= 3


def test_a_memory_is_told_the_whole_hand_but_no_hidden_card():
    agents = [Recorder, LOOSE, "rational", LOOSE]
    referee, tables, seats, states = seated(agents, ante=0.1, hands=60)
    referee.play(tables, seats, states)
    told, hands = states.of(0, referee.lineup.kinds[0]).seen, hands_of(agents, ante=0.1, hands=60)
    assert told == [hand.seen_from(0) for hand in hands]
    for seen, hand in zip(told, hands, strict=True):
        folded = {hand.players[m.seat] for m in hand.moves if m.action == holdem.FOLD}
        for position, player in enumerate(seen.players):
            is_shown = player not in folded and len(folded) < 3
            cards = seen.shown_cards[2 * position : 2 * position + 2]
            assert cards == (hand.cards[player - 1] if is_shown else (-1, -1))
        assert seen.players[seen.position] == 1
        assert seen.move_players == tuple(move.seat + 1 for move in hand.moves)
    assert {seen.opponent for seen in told} == {2, 3, 4}


def test_the_cards_do_not_depend_on_what_anybody_does():
    one, other = hands_of(["always_shove"] * 4), hands_of(["random", LOOSE] * 2)
    assert [hand.cards for hand in one] == [hand.cards for hand in other]
    assert len({hand.cards for hand in one}) == 30


def test_the_button_moves_to_the_next_seat_with_chips_and_posts_the_small_blind_among_two():
    hands = hands_of(["always_call"] * 4, setup=TableSetup, chips=[900, 0, 900, 0], hands=3)
    assert [hand.players[hand.button] for hand in hands] == [1, 3, 1]
    first = hands[0].moves[0]
    assert (first.seat, first.spot.put_in, first.spot.seats) == (hands[0].button, 5, 2)


def test_carried_stacks_are_topped_up_and_others_are_reset():
    carried = hands_of([LOOSE] * 3, carry_stacks=True)
    for before, after in zip(carried, carried[1:], strict=False):  # noqa: RUF007
        assert after.stacks == tuple(np.maximum(np.add(before.stacks, before.won), 10_000))
    assert {hand.stacks for hand in hands_of([LOOSE] * 3)} == {(10_000,) * 3}


@pytest.mark.parametrize("streets", [1, 4])
def test_every_built_in_agent_plays_legally_at_any_table(streets):
    agents = list(agents_for(holdem.Holdem))
    for size in (2, 3, 6, 9):
        settings = {"streets": streets, "ante": 0.2, "blinds": 50, "hands": 20, "tables": 300}
        referee, tables, seats, states = seated((agents * 9)[:9], setup=TableSetup, **settings)
        rng = np.random.default_rng(size)
        seats["own_kind"] = rng.choice(referee.lineup.entrants, seats.shape)
        seats["chips"] = before = (3000 ** rng.random(seats.shape) * (np.arange(9) < size)).round()
        referee.play(tables, seats, states)
        assert (seats["chips"].sum(axis=1) == before.sum(axis=1)).all()
        assert tables["hands"].min() >= 1


def test_a_rule_at_a_cash_table_counts_chips_from_the_winnings_and_sees_all_in_chances():
    seen = []

    @tilt_rule
    def watch(standing, rng):
        seen.append(standing)
        return STAY

    referee, *records = seated(["always_shove", "random", "random"], tilt=watch)
    referee.play(*records)
    hands = hands_of(["always_shove", "random", "random"])
    won = np.cumsum([hand.won[0] for hand in hands])
    assert [each.chips for each in seen] == np.maximum(10_000 + won, 0).tolist()
    assert [each.went_to_showdown for each in seen] == [hand.showdown for hand in hands]
    assert [math.isnan(each.all_in_chance) for each in seen] == [not h.showdown for h in hands]
    assert [(each.hands_in_all, each.opponent_is_random) for each in seen[:2]] == [(1, 1), (2, 1)]


def test_an_illegal_action_at_a_table_is_reported_with_its_line():
    @holdem.strategy
    def heads_up_only(spot, rng):
        return holdem.CALL if spot.in_hand == 2 else 1

    referee, *records = seated([heads_up_only, "always_call", "always_call"])
    with pytest.raises(AgentError, match=r"returned 1, .*test_tables.py, line \d+(.|\n)*seats=3"):
        referee.play(*records)


@pytest.mark.slow
def test_pokerkit_replays_hands_at_every_size_of_table_to_the_same_stacks():
    sizes, differences = Counter(), 0
    for history in islice(REFEREE["table_hands"](seed=3), 400):
        sizes[len(history.starting_stacks)] += 1
        if problem := REFEREE["objection"](history):
            assert REFEREE["known_difference"](history, problem), problem + history.dumps()
            differences += 1
    assert set(sizes) == set(range(2, 10))
    assert differences < 60
