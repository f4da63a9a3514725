"""The cache of compiled code, on a copy of the package that the tests may edit."""

import importlib.util
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import grimp
import pytest

from pokerlab import abm
from pokerlab.abm.compiling import cache

DUEL = ["duel", "rational", "random", "--matches", "300", "--seed", "1", "--json"]


@pytest.mark.slow
def test_the_cache_serves_a_second_run_survives_damage_and_follows_an_edit(tmp_path):
    root = Path(abm.__file__).parents[1]
    for name in ("abm", "agents", "scenarios"):
        without_cache = shutil.ignore_patterns("__pycache__")
        shutil.copytree(root / name, tmp_path / "pokerlab" / name, ignore=without_cache)
    # Files in the way of the folders that numba would write to, as in a read-only install.
    for folder in [path for path in (tmp_path / "pokerlab").rglob("*") if path.is_dir()]:
        (folder / "__pycache__").touch()
    home = tmp_path / "home"
    environment = {name: value for name, value in os.environ.items() if "CACHE" not in name}
    environment |= {"PYTHONPATH": str(tmp_path), "HOME": str(home), "LOCALAPPDATA": str(home)}

    def duel():
        command = [sys.executable, "-m", "pokerlab.scenarios", *DUEL]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
        return json.loads(done.stdout)["hands"], "Compiling" in done.stderr

    hands, compiled = duel()
    assert compiled
    assert duel() == (hands, False)

    (index,) = home.rglob("*holdem_rational*.nbi")
    index.write_bytes(index.read_bytes()[:40])
    (code,) = home.rglob("*holdem_random*.nbc")
    content = code.read_bytes()
    code.write_bytes(content[:512] + bytes(1024) + content[1536:])
    assert duel() == (hands, True)
    assert code.read_bytes()[512:1536] != bytes(1024)

    # The rules of a match are in another folder than the engine, the game or any agent.
    rules = tmp_path / "pokerlab" / "abm" / "rules" / "match.py"
    rules.write_text(rules.read_text("utf-8").replace("steps += 1", "steps += 2"), "utf-8")
    edited, compiled = duel()
    assert compiled
    assert edited != hands

    shutil.rmtree(home)
    home.touch()  # Now there is nowhere at all to cache.
    assert duel() == (edited, True)


def test_the_cache_follows_every_file_that_compiled_code_can_import():
    """By the imports themselves, as import-linter reads them."""
    graph = grimp.build_graph("pokerlab.abm", "pokerlab.agents", cache_dir=None)
    files = {name: Path(importlib.util.find_spec(name).origin) for name in graph.modules}
    for name in graph.modules:
        if not graph.find_children(name) and name.count(".") > 2:
            folders = cache.within_reach(importlib.import_module(name))
            for needed in {name} | graph.find_upstream_modules(name):
                is_followed = any(map(files[needed].is_relative_to, folders))
                assert is_followed or files[needed].name == "__init__.py", (name, needed)
