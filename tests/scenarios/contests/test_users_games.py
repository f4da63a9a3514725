"""A user's game has what the built-in ones have, if it asks for it."""

import tomllib
from pathlib import Path

import pytest

from pokerlab.scenarios import check, write_phh

KUHN = (Path(__file__).parents[3] / "examples" / "kuhn.py").read_text("utf-8")


def kuhn_with(lines):
    return KUHN.replace("    spot = Spot\n", f"    spot = Spot\n{lines}\n")


@pytest.mark.slow
def test_the_check_tries_a_games_own_edge_cases(write):
    source = kuhn_with("    top: int = 2\n    edge_cases = ({'top': 9},)")
    source = source.replace("rng.integers(3)", "rng.integers(table.rules.top + 1)")
    (problem,) = check(f"{write('kuhn.py', source)}:equilibrium")[0].problems
    assert "IndexError" in problem


@pytest.mark.slow
def test_a_games_own_hand_history_is_written(write, tmp_path):
    method = "    def hand_history(self, hand, players): return {'won': hand.won[0]}"
    path = write("kuhn.py", kuhn_with(method))
    agents, out = (f"{path}:honest", f"{path}:equilibrium"), tmp_path / "kuhn.phhs"
    result = write_phh(out, *agents, game=f"{path}:Kuhn", matches=1, stack=100, seed=1)
    hands = tomllib.loads(out.read_text("utf-8")).values()
    assert sum(hand["won"] for hand in hands) == (100 if result.wins else -100)
