"""Holds today's code to each release. Adding is free, and removing or changing fails.

Never edit a pinned file to make a test pass.
"""

import json
import runpy
from pathlib import Path

import pytest

HERE = Path(__file__).parent
PINS = runpy.run_path(str(HERE / "pins.py"))["pins"]()
RELEASES = {path.stem: json.loads(path.read_text("utf-8")) for path in HERE.glob("*.json")}


def broken(promised, now, path=""):
    """Where `now` lacks something that was promised, or has it otherwise."""
    if not (isinstance(promised, dict) and isinstance(now, dict)):
        return [] if promised == now else [f"{path} was {promised}, and is {now}"]
    found = [f"{path}/{name} is gone" for name in promised if name not in now]
    for name in promised.keys() & now.keys():
        found += broken(promised[name], now[name], f"{path}/{name}")
    is_signature = any(isinstance(each, dict) and "place" in each for each in promised.values())
    for name in now.keys() - promised.keys() - {"*", "**"} if is_signature else ():
        if "default" not in now[name]:
            found.append(f"{path}/{name} is a new argument with no default")
    return found


@pytest.mark.parametrize(
    ("release", "name"), [(release, name) for release, pins in RELEASES.items() for name in pins]
)
def test_a_promise_of_a_release_is_kept(release, name):
    assert broken(RELEASES[release][name], json.loads(json.dumps(PINS[name]()))) == []


def test_a_broken_promise_is_noticed_and_an_addition_is_not():
    promised = {"duel": {"first": {"place": 0}}, "wins": 3}
    assert broken(promised, promised | {"coach": {}}) == []
    assert broken(promised, promised | {"wins": 4}) == ["/wins was 3, and is 4"]
    assert broken(promised, {"wins": 3}) == ["/duel is gone"]
    assert broken(promised, promised | {"duel": {"first": {"place": 0}, "game": {}}}) == [
        "/duel/game is a new argument with no default"
    ]
