"""One tournament in a process of its own: python scale.py arrays|mesa PLAYERS.

It prints the seconds that the tournament took once warm, and the process's peak memory in MB.
"""

import resource
import sys
import time
from pathlib import Path

from pokerlab.scenarios import SkillTournament, run


def play(view: str, players: int) -> None:
    if view == "mesa":
        SkillTournament(players=players, rng=1).run_model()
    else:
        run("skill", {"players": players, "tournaments": 1, "mirror": "play"}, seed=1, workers=1)


def peak_megabytes() -> float:
    status = Path("/proc/self/status")
    if status.exists():  # On Linux, getrusage would report the parent's peak if that is higher.
        return int(status.read_text("utf-8").partition("VmHWM:")[2].split()[0]) / 2**10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


if __name__ == "__main__":
    view, players = sys.argv[1], int(sys.argv[2])
    play(view, 4)
    began = time.perf_counter()
    play(view, players)
    print(time.perf_counter() - began, peak_megabytes())
