"""The same settings and seed play the same hands, since a stored run is replayed from its seed.

It holds what was played, and no figure that is worked out from that. Never edit plays.json to make
a test pass. Run this file as a script at a release, to record the runs that are new in it.
"""

import hashlib
import json
from functools import partial
from pathlib import Path

import pytest

from pokerlab.abm import (
    RECOVER,
    STAY,
    TILT,
    CashGame,
    Evolution,
    MultiTableTournament,
    Player,
    Season,
    Tournament,
    holdem,
    tilt_rule,
)
from pokerlab.scenarios import SkillTournament, cash, duel, league, run

RECORD = Path(__file__).with_name("plays.json")
PLAYED = json.loads(RECORD.read_text("utf-8"))
BLUFFER = Path(__file__).parent / "format_1" / "files" / "1" / "bluffer.py"

AGENTS = {
    "holdem": "adaptive always_call always_shove equity push_fold random rational",
    "simplest": "bluff constant cutoff learner nash random set",
}


class Moody(Player):
    """Depends on its birth, its past hands and matches, and each of its three streams."""

    def __init__(self, model, patience=3):
        super().__init__(model)
        self.mood, self.patience, self.results = self.random.random(), patience, []

    def act(self, spot, rng):
        draw = (self.random.random() + self.rng.random() + rng.random() + self.mood) % 1
        return holdem.FOLD if draw * (self.patience + len(self.results)) < 1 else holdem.CALL

    def after_hand(self, hand):
        self.mood += hand.won / 1000

    def after_match(self, match):
        self.results.append(match.won)


@holdem.strategy
class Counter(Player):
    """Its memory is numbers alone."""

    def __init__(self, model):
        super().__init__(model)
        self.folds, self.trust = 0, 0

    def act(self, spot, rng):
        if spot.can_raise and rng.random() < self.folds / spot.hand + self.trust:
            return spot.min_raise
        return holdem.CALL

    def after_hand(self, hand):
        self.folds += holdem.FOLD in hand.opponent_actions

    def after_match(self, match):
        self.folds, self.trust = 0, self.trust * 0.9 + 0.125


@tilt_rule(into="always_shove")
def swings(standing, rng, losses=2):
    if standing.tilted:
        return RECOVER if standing.hands_since_change == 3 else STAY
    return TILT if standing.streak <= -losses and rng.random() < 0.5 else STAY


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def columns(table):
    """A digest for each column, so that a new column breaks nothing."""
    cells = table.round(9).astype(object).where(table.notna(), None)
    return {name: digest(json.dumps(column.tolist())) for name, column in cells.items()}


def of_duel(first, second="random", **settings):
    result = duel(
        first, second, **{"matches": 60, "seed": 1, "stack": 500, "workers": 1} | settings
    )
    return {"kinds": result.kinds, "wins": result.wins, "hands": result.hands}


def of_model(model, *tables):
    model.run_model()
    found = {name: model.datacollector.get_table_dataframe(name) for name in tables}
    found["steps"] = model.datacollector.get_model_vars_dataframe()
    return {name: columns(table) for name, table in found.items()}


def of_tournament(make=Tournament, **settings):
    model = make(**{"players": 45, "stack": 500, "rng": 1} | settings)
    found = of_model(model, "players", "matches", "transitions")
    hands = model.matches[-1].replay()
    return found | {"final": digest(str([(h.cards, h.board, h.won) for h in hands]))}


def of_evolution(**settings):
    model = Evolution(players=30, steps=20, revision=0.3, mutation=0.1, rng=1, **settings)
    return of_model(model, "shares", "betting", "switches", "players")


def of_season(**settings):
    model = Season(players=13, steps=12, stack=300, bankroll=5, rake=0.05, rng=1, **settings)
    return of_model(model, "players", "matches", "transitions")


def of_tables(make, **settings):
    field = {"human:vpip=uniform(0.2,0.5)": 0.4, "equity": 0.2, Counter: 0.2, "random": "rest"}
    model = make(population=field, players=23, stack=2000, ante=0.1, rng=1, **settings)
    return of_model(model, "players", "transitions")


def of_cash():
    result = cash("human", "equity", "rational", hands=3000, tilt="big_loss", seed=1, workers=1)
    return {"winnings": [player.winnings for player in result.players]}


def of_league():
    return columns(league(["rational", "random", "equity"], matches=200, seed=1, workers=1).table)


def of_sweep(name, values):
    return columns(run(name, values, seed=1, workers=1).table)


def plays():
    """How to play each recorded run, by its name."""
    found = {}
    for game, agents in AGENTS.items():
        for agent in agents.split():
            found[f"{agent} at {game}"] = partial(of_duel, agent, game=game)
    for rule in ("best_response", "imitation"):
        for space in ("cutoffs", "sets", "bluffs"):
            found[f"{rule} over {space}"] = partial(of_evolution, rule=rule, space=space)

    remembering = {Moody: 0.25, Counter: 0.25, "adaptive": 0.25, "random": "rest"}
    learning = {"learner": 0.5, "cutoff:4": 0.25, "random": "rest"}
    tilting = {"players": 24, "stack": 500, "tournaments": 20, "sweep.tilt": [False, True]}
    evolving = {"players": 20, "steps": 10, "tournaments": 3, "sweep.revision": [0.1, 0.5]}
    mine = {"population": {f"{BLUFFER}:bluffer": 0.5, "random": "rest"}, "mirror": "play"}
    mine |= {"reporters": f"{BLUFFER}:bluffs_called", "players": 6, "tournaments": 4}
    for agent in [*AGENTS["holdem"].split(), "nash"]:
        found[f"{agent} on four streets"] = partial(of_duel, agent, streets=4, max_raises=1)
    varied = "rational:call_groups=choice(2,5,8),raise_size=uniform(1,4)"
    tempers = {"population": {varied: 0.5, "random": "rest"}, "tilt": True}
    tempers |= {"tilt_threshold": "beta(2,2)"}
    found |= {
        "nash at holdem": partial(of_duel, "nash"),
        "traits": partial(of_tournament, **tempers),
        "a normal trait": partial(of_duel, "equity:raise_above=normal(0.5,0.05)"),
        "a season": partial(of_season),
        "a season that learns": partial(of_season, revision=0.3, newcomers=True, **tempers),
    }
    return found | {
        "no raise limit": partial(of_duel, "equity", max_raises="none", small_blind=1),
        "other stakes": partial(of_duel, "nash", game="simplest", cards=7, bet="5/2"),
        "a user's function": partial(of_duel, f"{BLUFFER}:bluffer:rate=0.3"),
        "a player who draws": partial(of_duel, Moody),
        "a player who counts": partial(of_duel, Counter),
        "a user's tilt rule in a duel": partial(of_duel, "rational", tilt=swings),
        "the paper's tournament": partial(of_tournament, SkillTournament, tilt=True),
        "a level at a time": partial(of_tournament, pace="level", tilt=True, tilt_lasts="match"),
        "a user's tilt rule in a tournament": partial(of_tournament, tilt=swings),
        "players who remember": partial(of_tournament, population=remembering, tilt=True),
        "tilt into a memory": partial(of_tournament, tilt=True, tilt_into=Counter),
        "learners": partial(of_tournament, game="simplest", cards=6, population=learning),
        "a cash game": partial(of_tables, CashGame, steps=4, rake=0.05, tilt="big_loss"),
        "carried stacks": partial(of_tables, CashGame, steps=4, carry_stacks=True, tilt=True),
        "a multi-table tournament": partial(of_tables, MultiTableTournament, tilt=swings),
        "duplicate poker": of_cash,
        "human at holdem": partial(of_duel, "human", streets=4),
        "a league": of_league,
        "a sweep": partial(of_sweep, "skill", tilting),
        "a sweep of evolution": partial(of_sweep, "imitation", evolving),
        "a sweep with a reporter": partial(of_sweep, mine, None),
    }


def recorded_part(now, recorded):
    """Leaves out the tables and columns that have been added since."""
    if not isinstance(recorded, dict):
        return now
    return {name: recorded_part(now[name], part) for name, part in recorded.items()}


@pytest.mark.parametrize("name", PLAYED)
def test_a_seed_plays_as_it_did_in_its_release(name):
    now = json.loads(json.dumps(plays()[name]()))
    assert recorded_part(now, PLAYED[name]) == PLAYED[name]


if __name__ == "__main__":
    runs = PLAYED | {name: play() for name, play in plays().items() if name not in PLAYED}
    lines = (f"{json.dumps(name)}: {json.dumps(found)}" for name, found in runs.items())
    RECORD.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
