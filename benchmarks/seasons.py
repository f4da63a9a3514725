"""What a season costs: a step beside a Mesa tournament, and time and memory as it grows."""

import itertools
import time
import tracemalloc

from pokerlab.abm import Season, Tournament

# Everyone can pay throughout, so every step is a tournament of the full size.
# Blind copying keeps the kinds mixed, as a tournament's are.
BUSY = {"bankroll": 10**4, "rake": 0.05, "revision": 0.1, "selection": 0, "mutation": 0}
BUSY |= {"network": "small_world(4, 0.1)"}


def step_against_tournament(players: int, turns: int = 21) -> float:
    """The median ratio of their times."""
    season, seeds = Season(players=players, rng=1, **BUSY), itertools.count(1)
    ratios = []
    for _ in range(1 + turns):
        began = time.process_time()
        for _ in range(3):
            season.step()
        middle = time.process_time()
        for _ in range(3):
            Tournament(players=players, rng=next(seeds)).run_model()
        ratios.append((middle - began) / (time.process_time() - middle))
    return sorted(ratios[1:])[turns // 2]


def growth(players: int, steps: int) -> tuple[float, float, float]:
    """Milliseconds a step in its first and last tenths, and bytes kept for each player and step."""
    season, times = Season(players=players, steps=steps, rng=1, **BUSY), []
    for _ in range(steps):
        began = time.process_time()
        season.step()
        times.append(time.process_time() - began)
    first, last = (
        1000 * sum(part) / len(part) for part in (times[: steps // 10], times[-steps // 10 :])
    )

    season = Season(players=players, steps=steps, rng=1, **BUSY)
    tracemalloc.start()
    season.run_model()
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    return first, last, kept / players / steps


def seasons() -> None:
    print("\nA step of a season, in Mesa tournaments of the same size")
    for players in (256, 2560):
        print(f"  {players:>6,} players{step_against_tournament(players):>8.2f}", flush=True)
    print("\nA season: ms a step in its first and last tenths, and bytes kept a player and step")
    for players, steps in ((256, 200), (2560, 200), (256, 2000)):
        first, last, kept = growth(players, steps)
        print(f"  {players:>6,} players{steps:>6,} steps{first:>8.2f}{last:>8.2f}{kept:>8.0f}")
