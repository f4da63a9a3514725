"""Every speed figure, in one run: `make bench`, or python benchmarks/run.py [PART]...

The loads of a part take turns. Figures are medians, with the least and the greatest in brackets.
A shared machine slows some turns down and never speeds one up, so a ratio of the best turns is the
steadiest, and a table gives that first.
"""

import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import environments
import histories
import loads
import peers
import seasons
import tables
import ways

from pokerlab.scenarios import SkillTournament, run

Rates = dict[str, list[float]]
TURNS = 15


def take_turns(
    work: dict[str, loads.Load], turns: int = TURNS, clock: Callable[[], float] = time.process_time
) -> Rates:
    rates: Rates = {name: [] for name in work}
    for turn in range(1 + turns):
        for name, load in work.items():
            began = clock()
            done = load()
            if turn > 0:  # The first turn warms up.
                rates[name].append(done / (clock() - began))
    return rates


def spread(values: Iterable[float], form: str = ",.0f") -> str:
    values = list(values)
    return f"{statistics.median(values):{form}} [{min(values):{form}}, {max(values):{form}}]"


def ratio(rates: Rates, name: str, against: str, form: str) -> str:
    pairs = zip(rates[name], rates[against], strict=True)
    return spread((ours / theirs for ours, theirs in pairs), form)


def show(title: str, rates: Rates, against: str, form: str = ",.2f") -> None:
    print(f"\n{title}: the best turn, that over the best of {against}, and the ratio turn by turn")
    for name, values in rates.items():
        best, times = max(values) / max(rates[against]), ratio(rates, name, against, form)
        print(f"  {name:<38}{max(values):>14,.0f}{best:>12{form}}{times:>32}", flush=True)


def ways_() -> None:
    """One table. In each of its parts, the first row is the peer of the others."""
    warnings.filterwarnings("ignore", "(by_chart|RecentFolds) runs interpreted")
    with tempfile.TemporaryDirectory() as folder:
        parts = {
            "Hands a CPU second, on one street": ways.one_street(folder),
            "Hands a CPU second, on four streets": ways.four_streets(),
            "Hands a CPU second, at a table of six": tables.work(),
            "A learner's steps a CPU second": environments.work(),
        }
        for title, work in parts.items():
            show(title, take_turns(work), next(iter(work)))
    print("\nNot like for like: the peers are driven from Python, and no rate includes compiling.")


def engines() -> None:
    player = loads.THE_PEERS_PLAYER
    work = {
        "OpenSpiel": lambda: peers.open_spiel(8000),
        "pokerkit": lambda: peers.poker_kit(60),
        "the engine alone": loads.matches(player, player, 6000, **loads.THE_PEERS_HAND),
        "the floor": loads.floor(4_000_000),
    }
    rates = take_turns(work)
    show("The peers' hand, a CPU second", rates, "OpenSpiel", ",.3f")
    share = ratio(rates, "the engine alone", "the floor", ".0%")
    print(f"  The engine reaches {share} of the floor's rate.")


def evaluations() -> None:
    dealt = loads.seven_card_hands(50_000)
    work = {
        "pokerlab": loads.evaluator(dealt, 100),
        "treys": peers.treys_evaluator(loads.names_of(dealt[:5000])),
    }
    show("Seven-card evaluations a CPU second", take_turns(work), "treys", ",.0f")


def profile() -> None:
    """Compiled code is one inlined loop, so it is taken apart by what its players do."""
    folder = loads.always_fold
    work = {
        "the button always folds": loads.matches(folder, folder, 9, blinds="constant"),
        "both always call": loads.matches("always_call", "always_call", 30_000),
        "rational against random": loads.matches("rational", "random", 30_000),
    }
    print("\nNanoseconds a hand")
    for name, rates in take_turns(work).items():
        print(f"  {name:<44}{spread((1e9 / rate for rate in rates), '.1f')}")


def sweeps() -> None:
    def sweep(workers: int) -> loads.Load:
        def play() -> int:
            results = run("skill", {"tournaments": 1500}, seed=1, workers=workers)
            return int(results.points[0].total("hands"))

        return play

    engine = loads.matches("rational", "random", 30_000)

    def alone(threads: int) -> loads.Load:
        def play() -> int:
            with ThreadPoolExecutor(threads) as pool:
                return sum(pool.map(lambda _: engine(), range(40)))

        return play

    work = {
        "the engine alone, on one core": alone(1),
        "a sweep on one core": sweep(1),
        "a sweep on two cores": sweep(2),
        "the engine alone, on two cores": alone(2),
    }
    rates = take_turns(work, turns=7, clock=time.perf_counter)
    show("Hands a second", rates, "a sweep on one core")
    share = ratio(rates, "a sweep on one core", "the engine alone, on one core", ".0%")
    print(f"  A sweep delivers {share} of the engine's rate.")


def tournaments() -> None:
    def play() -> int:
        SkillTournament(rng=1).run_model()
        return 1

    seconds = (1 / rate for rate in take_turns({"": play}, clock=time.perf_counter)[""])
    print(f"\nA Mesa tournament of 4096 players, seconds: {spread(seconds, '.3f')}")
    print("\nOne tournament with every match played: seconds, and the process's peak MB")
    for view in ("arrays", "mesa"):
        for players in (4096, 40_960, 1_048_576):
            command = [sys.executable, Path(__file__).with_name("scale.py"), view, str(players)]
            took, peak = map(float, subprocess.check_output(command, text=True).split())
            print(f"  {view:<8}{players:>10,} players{took:>9.3f}{peak:>8.0f}", flush=True)


def tables_() -> None:
    work = {"OpenSpiel": lambda: tables.open_spiel(10_000), "pokerlab cash": tables.command}
    rates = take_turns(work, turns=5, clock=time.perf_counter)
    show("Hands a second at a table of six, on all cores, with start-up", rates, "OpenSpiel")
    tables.models()


def histories_() -> None:
    with tempfile.TemporaryDirectory() as folder:
        rates = take_turns(histories.work(folder))
    show("Hands of PokerStars' text read in a CPU second", rates, "pokerkit", ",.0f")
    print("\nHand histories read and measured: CPU seconds, and the process's peak MB")
    for hands in (100_000, 1_000_000):
        command = [sys.executable, histories.__file__, str(hands)]
        took, peak = map(float, subprocess.check_output(command, text=True).split())
        print(f"  {hands:>10,} hands{took:>9.1f}{peak:>8.0f}", flush=True)


def start_up() -> None:
    with tempfile.TemporaryDirectory() as cache:

        def seconds(*arguments: str) -> float:
            command = [sys.executable, "-m", "pokerlab.scenarios", *arguments]
            began = time.perf_counter()
            environment = os.environ | {"NUMBA_CACHE_DIR": cache}
            subprocess.run(command, env=environment, check=True, capture_output=True)
            return time.perf_counter() - began

        print("\nWhole commands, seconds")
        print(f"  {'duel rational random, cold':<44}{seconds('duel', 'rational', 'random'):.1f}")
        for command in (
            "duel rational random",
            "--help",
            "solve simplest --cards 10000",
            "solve simplest --cards 200 --bet 2",
        ):
            times = [seconds(*command.split()) for _ in range(5)]
            print(f"  {command:<44}{spread(times, '.2f')}", flush=True)


def dashboard_() -> None:
    import dashboard

    print("\nThe dashboard")
    for name, value in dashboard.measure().items():
        print(f"  {name:<44}{value:.2f}")


PARTS = {
    part.__name__.rstrip("_"): part
    for part in (
        ways_,
        engines,
        evaluations,
        profile,
        sweeps,
        tournaments,
        seasons.seasons,
        tables_,
        histories_,
        start_up,
        dashboard_,
    )
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(PARTS):
        sys.exit(f"Unknown part {unknown.pop()!r}. Choose from: {', '.join(PARTS)}.")
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
