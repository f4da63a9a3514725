"""How right and how fast `pokerlab skill` is.

python skill.py coverage [FIELDS]
python skill.py size [MATCHES [SPREAD]]

Both draw normal ratings, pair the players at random, and decide each match by Bradley-Terry.
"""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from pokerlab.scenarios.measures.ratings import ELO
from pokerlab.scenarios.measures.spread import fit_spread
from pokerlab.scenarios.measures.statistics import Moments, proportion

SEED = 1


def field(rng, players, matches_each, spread):
    """The true ratings, the winners and the losers. In each round everyone plays once."""
    ratings = rng.normal(0, spread, players)
    a, b = np.concatenate([rng.permutation(players) for _ in range(matches_each)]).reshape(-1, 2).T
    a_won = rng.random(len(a)) < 1 / (1 + np.exp((ratings[b] - ratings[a]) / ELO))
    return ratings - ratings.mean(), np.where(a_won, a, b), np.where(a_won, b, a)


def coverage(fields=200):
    print("players | matches each | spread | mean estimate | covered | ratings covered")
    cells = [(200, each, spread) for each in (4, 20, 200) for spread in (0, 100, 300)]
    hits = []
    for players, each, spread in [*cells, (20, 38, 150), (2000, 4, 100), (2000, 4, 300)]:
        rng = np.random.default_rng([SEED, players, each, spread])
        estimates, covered, rated = Moments(), 0, Moments()
        for _ in range(fields):
            truth, winners, losers = field(rng, players, each, spread)
            found, ratings = fit_spread(winners, losers)
            _, low, high = np.transpose(ratings)
            estimates.add(np.array([found.value]))
            rated.add(np.array([np.mean((low <= truth) & (truth <= high))]))
            covered += found.low <= spread <= found.high
        hits += [covered] if spread else []
        figures = f"{estimates.mean():.1f} | {proportion(covered, fields):.1%} | {rated.mean():.1%}"
        print(f"{players:,} | {each} | {spread} | {figures}", flush=True)
    print(f"Covered, where there is skill: {proportion(sum(hits), fields * len(hits)):.1%}")


def size(matches=1_000_000, spread=200):
    """The whole command, in a process of its own, at 20 matches a player."""
    _, winners, losers = field(np.random.default_rng(SEED), matches // 10, 20, spread)
    table = "player " + pd.DataFrame({"winner": winners, "loser": losers}).astype(str)
    with tempfile.TemporaryDirectory() as folder:
        table.to_csv(file := Path(folder, "results.csv"), index=False)
        command = [sys.executable, "-m", "pokerlab.scenarios", "skill", file]
        print(*subprocess.check_output(command, text=True).splitlines()[:4], sep="\n")
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    megabytes = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"{used.ru_utime + used.ru_stime:.1f} CPU seconds, at most {megabytes:.0f} MB")


if __name__ == "__main__":
    {"coverage": coverage, "size": size}[sys.argv[1]](*map(int, sys.argv[2:]))
