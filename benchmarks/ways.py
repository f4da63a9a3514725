"""Every way to play, as a user calls it: set-up and results count, and only compiling does not."""

import inspect
import itertools
import statistics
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


@holdem.strategy
def uncompiled(spot: holdem.Spot, rng: Stream) -> int:
    """The standard library's `statistics` keeps it from being compiled."""
    return rational(spot, rng) if spot.level else statistics.mode([holdem.FOLD])


def duels(first: Any, matches: int, second: Any = "random", **settings: Any) -> Load:
    settings |= {"matches": matches, "workers": 1}
    return lambda: duel(first, second, seed=next(_SEEDS), **settings).hands


def after_a_long_run(first: Any, matches: int, second: Any = "random", **settings: Any) -> Load:
    """That leaves the tailored engine at hand."""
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
        "your function, not compiled": duels(uncompiled, 50),
    }


def four_streets() -> dict[str, Load]:
    player, hand = THE_PEERS_PLAYER, THE_PEERS_HAND | {"streets": 4, "max_raises": 1}
    return {
        "OpenSpiel": lambda: streets.open_spiel(10_000),
        "the peers' hand": after_a_long_run(player, 100_000, player, **hand),
        "rational against random": duels("rational", 50_000, streets=4),
        "equity against rational": duels("equity", 3000, "rational", streets=4),
    }
