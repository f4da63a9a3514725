import json
import subprocess
import sys

import pytest

NOISY = """
import os
from pokerlab.abm import Player, holdem

print("at import")

@holdem.strategy
def compiled(spot, rng):
    if spot.hand == 1:
        print("from compiled code")
    return holdem.CALL

class Talker(Player):
    def act(self, spot, rng):
        return holdem.CALL

    def after_match(self, match):
        print("from a worker")
        os.write(1, b"past Python")
"""


def test_what_a_file_prints_at_import_is_not_in_the_json(pokerlab, write):
    result = pokerlab("agents", write("noisy.py", NOISY), "--json")
    assert "Talker" in [
        agent["name"].rpartition(":")[2] for agent in json.loads(result.stdout)["agents"]
    ]
    assert "at import" in result.stderr


@pytest.mark.slow
def test_what_workers_and_compiled_code_print_is_not_in_the_json(write):
    path = write("noisy.py", NOISY)
    command = [sys.executable, "-m", "pokerlab.scenarios", "duel", f"{path}:compiled"]
    command += [f"{path}:Talker", "--matches", "100", "--stack", "40", "--workers", "2", "--json"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert json.loads(result.stdout)["matches"] == 100
    assert result.stderr.count("from a worker") >= 100
    assert all(text in result.stderr for text in ("at import", "from compiled", "past Python"))
