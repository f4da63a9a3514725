import json

import pytest

from pokerlab.abm import Player, simplest
from pokerlab.abm.kinds import catalogue
from pokerlab.abm.rules.tilt import heavy_losses
from pokerlab.scenarios import check

BUILT_IN = [agent for name in catalogue.names() for agent in catalogue.agents_named(name)]

FAULTY = """import random
import time
from pokerlab.abm import Player, holdem

@holdem.strategy
def fine(spot, rng):
    return holdem.CALL

@holdem.strategy
def short_of_chips(spot, rng):
    return 2 * spot.level if spot.can_raise and spot.raises == 0 else holdem.CALL

@holdem.strategy
def divides(spot, rng):
    return holdem.CALL if spot.pot / spot.to_call > 2 else holdem.FOLD

@holdem.strategy
def unseeded(spot, rng):
    return holdem.CALL if random.random() < 0.5 else holdem.FOLD

def clock():
    return time.perf_counter_ns() % 1009

@holdem.strategy
def clocked(spot, rng):
    return holdem.CALL if clock() < 500 else holdem.FOLD

@holdem.strategy
def overflows(spot, rng):
    return holdem.CALL if spot.stack * spot.stack * spot.stack > 0 else holdem.FOLD

class Forgetful(Player):
    def act(self, spot, rng):
        return holdem.CALL

    def after_hand(self, hand):
        self.seen += 1
"""


@pytest.mark.slow
@pytest.mark.parametrize("agent", [*BUILT_IN, heavy_losses], ids=lambda agent: agent.__name__)
def test_every_built_in_passes_the_check(agent):
    (result,) = check(agent)
    assert result.problems == []
    assert result.hands > 1000
    assert result.compiles


@pytest.mark.slow
def test_the_check_finds_each_kind_of_fault_and_its_line(pokerlab, write):
    done = pokerlab("check", write("mine.py", FAULTY), "--json")
    found = {each["name"]: each for each in json.loads(done.stdout)["checks"]}
    assert done.returncode == 2
    assert (found["fine"]["problems"], found["fine"]["compiles"]) == ([], True)
    for name, words in {
        "short_of_chips": ["not legal here", "mine.py, line 11"],
        "divides": ["ZeroDivisionError", "mine.py, line 15"],
        "unseeded": ["ignores the seed", "mine.py, line 19"],
        "clocked": ["same seed gave two results"],
        "Forgetful": ["AttributeError", "mine.py, line 37"],
    }.items():
        (problem,) = found[name]["problems"]
        assert all(word in problem for word in words), problem
    assert found["overflows"]["why_interpreted"].endswith("line 30: a whole number is beyond 2**63")
    assert not found["clocked"]["compiles"]
    assert "mine.py, line 22" in found["clocked"]["why_interpreted"]


def test_a_file_without_agents_is_refused(pokerlab, write):
    assert "has no agent" in pokerlab.error("check", write("mine.py", "def f(spot, rng): ..."))


def test_a_misspelt_method_that_nothing_calls_is_named():
    @simplest.strategy
    class Forgetful(Player):
        def act(self, spot, rng):
            return simplest.FOLD

        def afterhand(self, hand):
            self.after_matches()

        def after_matches(self):
            pass

    [found] = check(Forgetful)
    [problem] = found.problems
    assert problem.endswith("nothing calls afterhand. Did you mean after_hand?")
