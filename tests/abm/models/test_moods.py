from collections import defaultdict
from enum import IntEnum
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pokerlab.abm import (
    CashGame,
    MultiTableTournament,
    Player,
    PlayerModel,
    Season,
    Tournament,
    holdem,
    tilt_rule,
)
from pokerlab.abm.engine import Lineup, MatchSetup, Pairing, PlayerStates, Referee
from pokerlab.abm.engine.entrants.pairing import open_series
from pokerlab.abm.models.tournament.runs import TournamentRuns

EXAMPLE = Path(__file__).parents[3] / "examples" / "moods.py"
SWINGS = {"tilt": f"{EXAMPLE}:swings", "population": {f"{EXAMPLE}:moody": 0.5, "random": 0.5}}
SWINGS |= {"streets": 4, "blinds": 100}

Told = IntEnum("Told", {"NOTHING": 0, "SHOWED": 1, "FAVOURITE": 2, "UNDERDOG": 3, "TIRED": 4})


@tilt_rule(moods=Told)
def telling(standing, rng, limit=10**6):
    """The mood gives away what the rule was told."""
    if standing.hands_in_all >= limit:
        return Told.TIRED
    if standing.all_in_chance > 0.5:
        return Told.FAVOURITE
    if standing.all_in_chance <= 0.5:
        return Told.UNDERDOG
    return Told.SHOWED if standing.went_to_showdown else Told.NOTHING


class Witness(Player):
    """It sums up all that it is told, and has its own use for the name `mood`."""

    def __init__(self, model):
        super().__init__(model)
        self.mood, self.faced = 0, 0

    def act(self, spot, rng):
        self.faced = spot.opponent
        return holdem.CALL

    def after_hand(self, hand):
        total = self.mood + 3 * hand.opponent + 5 * hand.position
        for value in hand.players:
            total = (7 * total + value) % 1_000_003
        for value in hand.stacks:
            total = (7 * total + value) % 1_000_003
        for value in hand.winnings:
            total = (7 * total + value) % 1_000_003
        for value in hand.shown_cards:
            total = (7 * total + value) % 1_000_003
        for move in range(len(hand.moves)):
            told = hand.moves[move] + 11 * hand.move_players[move] + 13 * hand.move_streets[move]
            total = (7 * total + told) % 1_000_003
        self.mood = total


def table(model, name):
    return model.datacollector.get_table_dataframe(name)


def played(model):
    model.run_model()
    return model


def lives(hands):
    """For each player: its mood, what it won in big blinds, and if a rule was asked afterwards."""
    found = defaultdict(list)
    for hand, is_last in hands:
        for player, mood, won in zip(hand.players, hand.moods, hand.won, strict=True):
            found[player].append((mood, won / hand.level, not is_last))
    return found.values()


def in_matches(*events):
    for match in (match for event in events for match in event.matches):
        yield from ((hand, hand.number == match.hands) for hand in match.replay())


def in_a_season(**settings):
    season = played(Season(players=4, steps=5, tilt_lasts="season", **settings))
    return in_matches(*map(season.reopen, range(1, 6)))


def at_one_table(model, **settings):
    event = played(model(players=6, **settings))
    steps = range(1, event.steps_played + 1)
    return ((hand, False) for step in steps for hand in event.replay(step, 1))


HANDS_OF = {
    "tournament": lambda **settings: in_matches(played(Tournament(players=32, **settings))),
    "season": in_a_season,
    "cash": partial(at_one_table, CashGame, steps=10, hands_per_step=7),
    "multi_table": partial(at_one_table, MultiTableTournament, hands_per_level=25),
}


@pytest.mark.parametrize("name", HANDS_OF)
def test_a_big_loss_tilts_for_twelve_hands_and_another_starts_the_count_again(name):
    population = {"human:vpip=0.7,pfr=0.5": 1}
    hands = HANDS_OF[name](tilt="big_loss", population=population, streets=4, blinds=100, rng=2)
    restarts = recoveries = 0
    for life in lives(hands):
        is_tilted, since = False, 0
        for mood, won, is_asked in life:
            assert mood == ("tilted" if is_tilted else "calm")
            since += 1
            if is_asked and won <= -20:
                restarts, is_tilted, since = restarts + is_tilted, True, 0
            elif is_asked and is_tilted and since >= 12:
                recoveries, is_tilted = recoveries + 1, False
    assert min(restarts, recoveries) > 0


@pytest.mark.parametrize("name", HANDS_OF)
def test_the_hands_in_all_go_on_from_match_to_match_and_from_step_to_step(name):
    settings = {"population": {"human": 1}, "stack": 1000, "blinds": 100, "rng": 1}
    tired = 0
    for life in lives(HANDS_OF[name](tilt=partial(telling, limit=60), **settings)):
        for number, ((_, _, is_asked), (mood, _, _)) in enumerate(pairwise(life), 1):
            assert not is_asked or (mood == "tired") == (number >= 60)
            tired += mood == "tired"
    assert tired


def test_heads_up_a_rule_is_told_of_the_showdown_and_of_the_chances_at_an_all_in():
    population, checked = {"always_shove": 0.4, "human": 0.6}, set()
    event = played(Tournament(population=population, players=16, stack=1000, tilt=telling, rng=1))
    for hands in (match.replay() for match in event.matches):
        for hand, after in pairwise(hands):
            is_all_in = hand.showdown and any(
                each.action == min(hand.stacks) for each in hand.moves
            )
            if is_all_in and abs((chance := holdem.equity(*hand.cards)) - 0.5) > 0.06:
                expected = ("favourite", "underdog")[:: 1 if chance > 0.5 else -1]
            elif not hand.showdown or 0 < abs(hand.won[0]) < min(hand.stacks):
                expected = ("showed" if hand.showdown else "nothing",) * 2
            else:
                continue
            assert after.moods == expected
            checked |= set(expected)
    assert checked == {"nothing", "showed", "favourite", "underdog"}


@pytest.mark.parametrize(
    "settings",
    [SWINGS, {"game": "simplest", "population": {"cutoff:2": 1}, "stack": 20, "tilt": telling}],
    ids=["holdem", "simplest"],
)
def test_a_spot_has_its_players_mood(settings):
    event, seen = played(Tournament(players=8, rng=1, **settings)), set()
    for hand, _ in in_matches(event):
        for move in hand.moves:
            assert event._field.roster.moods[move.spot.mood] == hand.moods[move.seat]
            seen.add(move.spot.mood)
    assert len(seen) > 1


def test_three_moods_and_what_a_memory_is_told_are_the_same_compiled_and_in_python():
    setup = MatchSetup(tilt=SWINGS["tilt"], streets=4, blinds=100)
    lineup, found = Lineup(setup, [f"{EXAMPLE}:moody", Witness]), []
    for referee in (Referee(lineup), Referee(lineup, compile=False)):
        matches, states = open_series(lineup, Pairing(0, 1, 1), range(12)), PlayerStates(1)
        transitions = referee.play(matches, states, until=150)
        witnesses = [states.of(2 * number + 1, lineup.kinds[1]) for number in range(12)]
        assert [each.faced for each in witnesses] == list(range(1, 24, 2))
        memories = [each.mood for each in witnesses]
        found.append((matches["checksum"].tolist(), transitions.tolist(), memories))
        assert referee.is_compiled == (len(found) == 1)
    assert found[0] == found[1]
    assert set(transitions["new_mood"]) == {0, 1, 2}


class Mixed(PlayerModel):
    def step(self):
        players = self.players_in()
        self.play_tables([players[:6], players[6:12]], 30)
        self.play(zip(players[::2], players[1::2], strict=True))
        self.running = self.steps_played < 3


@pytest.mark.parametrize(
    "model",
    [
        partial(Tournament, pace="level", hands_per_level=50),
        partial(Season, steps=3),
        partial(Season, steps=3, tilt_lasts="match"),
        partial(Season, steps=4, tilt_lasts="season", recovery=0.5, revision=0.5),
        partial(CashGame, steps=3),
        partial(MultiTableTournament, hands_per_level=2000),
        Mixed,
    ],
)
def test_the_transitions_lead_from_mood_to_mood_and_end_at_the_tables_and_the_shares(model):
    model = played(model(players=32, rng=1, **SWINGS))
    moods, transitions = defaultdict(lambda: "calm"), table(model, "transitions")
    for each in transitions.itertuples():
        assert moods[each.player] == each.old_mood
        moods[each.player] = each.new_mood
        if each.cause in ("tilt", "recovery"):
            assert (each.cause == "recovery") == (each.new_mood == "calm")
            assert (each.new_mood == "scared") <= (each.new_kind == "rational:call_groups=2")
    assert set(transitions["new_mood"]) == {"calm", "steaming", "scared"}
    players = table(model, "players")
    assert players["mood"].tolist() == [moods[player] for player in players["player"]]
    assert [model.mood_of(each) for each in model.agents] == players["mood"].tolist()
    last = model.datacollector.get_model_vars_dataframe().iloc[-1]
    for mood in ("calm", "steaming", "scared"):
        assert last[f"{mood}_share"] == np.mean(players.query("alive")["mood"] == mood)


@pytest.mark.parametrize("name", ["tournament", "cash"])
def test_writing_its_own_kind_calms_a_player_and_replays_know_of_it(name):
    settings = {"players": 32, "rng": 1, **SWINGS}
    model = Tournament(pace="level", **settings) if name == "tournament" else CashGame(**settings)
    while not (steaming := [p for p in model.players_in() if model.mood_of(p) == "steaming"]):
        model.step()
    steaming[0].kind = steaming[0].kind
    model.step()
    [row] = table(model, "transitions").query("cause == 'intervention'").itertuples()
    assert (row.player, row.old_mood, row.new_mood) == (steaming[0].unique_id, "steaming", "calm")
    if name == "tournament":
        [match] = [each for each in model.matches if steaming[0] in each.players]
        hand = match.replay()[row.hand]
    else:
        number = model.seating().set_index("player")["table"][row.player]
        hand = model.replay_hand(row.step + 1, number, 1)
    assert hand.moods[hand.players.index(row.player)] == "calm"


def test_a_sweep_carries_moods_as_the_mesa_model_does_and_describes_their_agents():
    runs = TournamentRuns(settings := {"players": 16, **SWINGS})
    for seed, row in pd.DataFrame(runs(range(3))).iterrows():
        model = played(Tournament(rng=seed, **settings))
        assert (row["hands"], row["transitions"]) == (model.hands, model.transitions)
    assert runs.describe()["tilt_into"] == [None, "rational:call_groups=2"]
    described = [TournamentRuns({"tilt": tilt}).describe() for tilt in (False, True, "big_loss")]
    assert [each["tilt_into"] for each in described] == [None, "random", None]
