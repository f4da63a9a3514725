"""Every way to play, as a user calls it: set-up and results count, and only compiling does not."""

import inspect
import itertools
from collections import deque
from pathlib import Path
from typing import Any

import peers
import streets
from loads import THE_PEERS_HAND, THE_PEERS_PLAYER, Load

from pokerlab.abm import Player, Season, SeenHand, Stream, Tournament, holdem
from pokerlab.agents import rational
from pokerlab.scenarios import duel, run

_SEEDS = itertools.count(1)


@holdem.strategy
class FoldCounter(Player):
    """Rational, but it raises with anything against an opponent who mostly folds."""

    def __init__(self, model: Any) -> None:
        super().__init__(model)
        self.folds = 0

    def act(self, spot: holdem.Spot, rng: Stream) -> int:
        if spot.can_raise and 2 * self.folds > spot.hand:
            return spot.min_raise
        return rational(spot, rng)

    def after_hand(self, hand: SeenHand) -> None:
        self.folds += hand.opponent_folded


_CHART = {group: "raise" if group <= 2 else "call" for group in range(1, 9)}


@holdem.strategy
def by_chart(spot: holdem.Spot, rng: Stream) -> int:
    """Looks its cards up in a dictionary of words, and so runs as Python."""
    advice = _CHART.get(spot.group, "fold")
    if advice == "raise" and spot.can_raise:
        return spot.min_raise
    return holdem.FOLD if advice == "fold" and spot.to_call else holdem.CALL


@holdem.strategy
class RecentFolds(Player):
    """Keeps the last 20 hands in a deque, and so runs as Python."""

    def __init__(self, model: Any) -> None:
        super().__init__(model)
        self.folds: deque[bool] = deque(maxlen=20)

    def act(self, spot: holdem.Spot, rng: Stream) -> int:
        if spot.can_raise and sum(self.folds) > 10:
            return spot.min_raise
        return holdem.FOLD if spot.group == 9 and spot.to_call else holdem.CALL

    def after_hand(self, hand: SeenHand) -> None:
        self.folds.append(hand.opponent_folded)


def duels(first: Any, matches: int, second: Any = "random", **settings: Any) -> Load:
    settings |= {"matches": matches, "workers": 1}
    return lambda: duel(first, second, seed=next(_SEEDS), **settings).hands


def after_a_long_run(first: Any, matches: int, second: Any = "random", **settings: Any) -> Load:
    """Plays a long run first, which leaves the tailored loop compiled."""
    duel(first, second, matches=2_000_000, **settings)
    return duels(first, matches, second, **settings)


def models(model: Any, **settings: Any) -> Load:
    def play() -> int:
        made = model(rng=next(_SEEDS), **settings)
        made.run_model()
        return int(made.hands)

    return play


def sweep() -> int:
    results = run("skill", {"tournaments": 100}, seed=next(_SEEDS), workers=1)
    return int(results.points[0].total("hands"))


def users_copy_of_rational(folder: str, name: str) -> str:
    path = Path(folder, name)
    path.write_bytes(Path(inspect.getfile(rational)).read_bytes())
    return f"{path}:rational"


def one_street(folder: str) -> dict[str, Load]:
    short, long = (users_copy_of_rational(folder, name) for name in ("short.py", "long.py"))
    varied = "rational:call_groups=choice(6,7,8),raise_size=uniform(1,2)"
    player = THE_PEERS_PLAYER
    return {
        "OpenSpiel": lambda: peers.open_spiel(20_000),
        "the peers' hand, 500,000 matches": after_a_long_run(
            player, 500_000, player, **THE_PEERS_HAND
        ),
        "the paper's match, 500,000 matches": duels("rational", 500_000),
        "a sweep": sweep,
        "a duel with tilt": duels("rational", 50_000, tilt=True),
        "three traits, with tilt": duels(varied, 50_000, tilt=True, tilt_threshold="beta(2,2)"),
        "your function": duels(short, 50_000),
        "your function, tailored": after_a_long_run(long, 50_000),
        "your class": duels(FoldCounter, 30_000),
        "adaptive": duels("adaptive", 30_000),
        "a Mesa tournament": models(Tournament),
        "a Mesa tournament of your class": models(Tournament, population={FoldCounter: 1}),
        "a season": models(Season, players=256, steps=30),
        "your function, with a dictionary": duels(by_chart, 1000),
        "your class, with a deque": duels(RecentFolds, 1000),
    }


def four_streets() -> dict[str, Load]:
    player, hand = THE_PEERS_PLAYER, THE_PEERS_HAND | {"streets": 4, "max_raises": 1}
    return {
        "OpenSpiel": lambda: streets.open_spiel(10_000),
        "the peers' hand": after_a_long_run(player, 100_000, player, **hand),
        "rational against random": duels("rational", 50_000, streets=4),
        "equity against rational": duels("equity", 3000, "rational", streets=4),
    }
