"""One tournament in a process of its own: python scale.py arrays|mesa PLAYERS.

It prints the seconds that the tournament took once warm, and the process's peak memory in MB.
"""

import resource
import sys
import time

from pokerlab.scenarios import SkillTournament, run


def play(view: str, players: int) -> None:
    if view == "mesa":
        SkillTournament(players=players, rng=1).run_model()
    else:
        run("skill", {"players": players, "tournaments": 1, "mirror": "play"}, seed=1, workers=1)


if __name__ == "__main__":
    view, players = sys.argv[1], int(sys.argv[2])
    play(view, 4)
    began = time.perf_counter()
    play(view, players)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(time.perf_counter() - began, peak / (2**20 if sys.platform == "darwin" else 2**10))
