"""A real Dask scheduler and worker processes, on loopback."""

import json
import socket
import subprocess
import sys
import time

import distributed
import pandas as pd
import pytest

from pokerlab.abm import InputError
from pokerlab.scenarios import run

pytestmark = pytest.mark.slow

MINE = """
from helpers import wary
from pokerlab.abm import Player, holdem

@holdem.strategy
def plain(spot, rng, rate=0.2):
    return wary(rng, rate)

class Counter(Player):
    losses = 0

    def act(self, spot, rng):
        from late import START

        return wary(rng, 1 / (START + self.losses))

    def after_hand(self, hand):
        self.losses += hand.won < 0

def longest(model):
    return max(match.hands for match in model.matches)
"""

HELPERS = """
from pokerlab.abm import holdem

def wary(rng, rate):
    return holdem.FOLD if rng.random() < rate else holdem.CALL
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """The scheduler's address, and the workers. They start in a folder without users' files."""
    folder = tmp_path_factory.mktemp("cluster")
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    local += ["--scheduler-file", "scheduler.json"]

    def start(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, *local]
        return subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)

    processes = [start("scheduler", "--port", "0")]
    processes += [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
    try:
        file = folder / "scheduler.json"
        while not (file.exists() and file.read_text("utf-8").endswith("}")):
            assert processes[0].poll() is None
            time.sleep(0.1)
        address = json.loads(file.read_text("utf-8"))["address"]
        with distributed.Client(address) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.mark.slow
def test_a_cluster_plays_seasons_to_the_same_results(cluster):
    values = {"players": 12, "steps": 5, "tournaments": 3, "seed": 1}
    there = run("spread", values, scheduler=cluster[0])
    assert there.table.equals(run("spread", values, workers=1).table)


# This is the last to use the cluster, which it ruins.
def test_a_cluster_plays_users_code_to_the_same_results_though_a_worker_dies(
    cluster, write, tmp_path
):
    address, workers = cluster
    write("helpers.py", HELPERS)
    late, mine = write("late.py", "START = 2"), write("mine.py", MINE)
    scenario = {
        "players": 16,
        "stack": 500,
        "tournaments": 24,
        "seed": 1,
        "population": {"mine": 0.5, "random": "rest"},
        "reporters": f"{mine}:longest",
        "sweep": {"agents.mine.use": [f"{mine}:plain", f"{mine}:Counter"]},
    }

    def kill_a_worker(done, total):
        if done:
            workers[0].kill()
        for file in (mine, late):  # The workers cannot be reading them from the disk.
            file.unlink(missing_ok=True)

    results = run(scenario, scheduler=address, out=tmp_path / "out", progress=kill_a_worker)
    assert workers[0].wait(10) != 0
    write("late.py", "START = 2"), write("mine.py", MINE)
    pd.testing.assert_frame_equal(results.table, run(scenario, workers=1).table)

    on_arrays = {"players": 256, "tournaments": 200}
    tables = [
        run("tilt", on_arrays, seed=1, **where).table for where in ({"scheduler": address}, {})
    ]
    pd.testing.assert_frame_equal(*tables)

    def change_the_rules(done, total):
        """Once the run is under way, as if such a worker had joined late."""
        if done:
            client.run(exec, "import pokerlab.abm.rules.version as v; v.RULES_VERSION = 99", {})

    both = "version 99 of the rules, but this machine has Python 3.* version 1 of the rules"
    with distributed.Client(address) as client, pytest.raises(InputError, match=both):
        run("tilt", on_arrays, scheduler=address, workers=8, progress=change_the_rules)
    with pytest.raises(InputError, match=both):
        run("tilt", on_arrays, scheduler=address)


def test_a_bad_address_gets_a_clear_message(pokerlab):
    assert "Cannot reach a Dask scheduler" in pokerlab.error(
        "run", "skill", "--scheduler", "no://x"
    )


def test_tls_without_certificates_gets_a_clear_message(pokerlab):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"tls://127.0.0.1:{server.getsockname()[1]}"
        message = pokerlab.error("run", "skill", "--scheduler", address)
    assert "Dask has no certificates" in message
    assert "comm.tls.ca-file" in message
