"""Python is the meaning of users' code, and compiling only makes it faster."""

import logging
import os
import random
import signal
import subprocess
import sys
import threading
import time
import warnings

import numpy as np
import pytest

from pokerlab.abm import AgentError
from pokerlab.abm.engine import (
    Cancelled,
    Lineup,
    MatchSetup,
    Pairing,
    Referee,
    cancelled_by,
    play_series,
)
from pokerlab.abm.engine.user_code import watchdog
from pokerlab.abm.values.errors import InterpretedWarning
from pokerlab.scenarios import duel

HEADER = """import enum, functools, math, random, time
import numpy as np
from pokerlab.abm import RECOVER, STAY, TILT, Player, holdem, tilt_rule
from pokerlab.abm.holdem import CALL, EQUITY_VS_RANDOM, FOLD
BYTES = np.array([200, 100, 150, 250, 90, 80, 70, 60, 50, 40], np.uint8)
SINGLES, COUNTS, LOG = np.linspace(0, 0.9, 10, dtype=np.float32), {"asked": 0}, []
class Choice(enum.IntEnum): GIVE_UP, STAY_IN = FOLD, CALL
"""  # A strategy's first line is line 10.


@pytest.fixture
def agent(write):
    def agent(body, parameters="", after=""):
        lines = "".join(f"    {line}\n" for line in body.split("; "))
        source = f"{HEADER}@holdem.strategy\ndef mine(spot, rng{parameters}):\n{lines}{after}"
        return f"{write('mine.py', source)}:mine"

    return agent


def outcome(spec, matches=30, settings=None, **options):
    """The records or the error, whether it was compiled throughout, and the notices."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        lineup = Lineup(MatchSetup(stack=2000, **settings or {}), [spec, "random"])
        try:
            referee = Referee(lineup, **options)
            found = play_series(referee, Pairing(0, 1, 7), range(matches)).tolist()
        except AgentError as error:
            found = str(error)
    return repr(found), [str(w.message) for w in caught if w.category is InterpretedWarning]


def test_a_tuple_stays_a_tuple_of_what_it_held(agent):
    body = "size = rng.choice(sizes) * spot.level; plays = spot.group in best + good; "
    body += "if odds[spot.starting_hand] > 0.5 and spot.can_raise and plays:; "
    body += (
        "    return min(max(size, spot.min_raise), spot.max_raise); return CALL if plays else FOLD"
    )
    parameters = ", sizes=(2, 3), best=(1, 2), good=(5, 6), odds=tuple(EQUITY_VS_RANDOM.tolist())"
    for spec in (agent(body, parameters), agent(body, parameters) + ":sizes=4,5,good=3,7"):
        assert outcome(spec) == (outcome(spec, compile=False)[0], [])


@pytest.mark.parametrize(
    "body",
    [
        "return Choice.STAY_IN if spot.group < 5 else Choice.GIVE_UP",
        "return CALL if int(spot.group < 5) + (spot.pot > 50) + 2**spot.group > 30 else FOLD",
    ],
)
def test_what_compiled_code_does_as_python_does_stays_compiled(agent, body):
    assert outcome(agent(body)) == (outcome(agent(body), compile=False)[0], [])


# Each goes wrong only from hand 40 on, and is played with no sample beforehand.
@pytest.mark.slow
@pytest.mark.parametrize(
    ("value", "reason"),
    [
        ("2 ** (40 - spot.hand) > 0.1", "negative power"),
        ("(EQUITY_VS_RANDOM[0] > 0.5) + (spot.hand > 40) >= 2", "a bool is used as a number"),
        ("BYTES[3] + spot.hand // 7 < 99", "uint8"),
        ("(1 if spot.hand < 40 else BYTES[0]) * 2 < 255", "uint8"),
        ("spot.hand * 230_000_000_000_000_000 > 0", "beyond 2**63"),
        ("spot.hand << 58 > 0", "2**63"),
        ("SINGLES[3] > 0.3", "float32"),
        ("round(2.675 if spot.hand > 40 else 1.0, 2) > 2.675", "round() to digits"),
        ("(EQUITY_VS_RANDOM[0] > 0.5) is True", "`is`"),
        ("list({spot.hand, 8, 1})[0] == 8", "set has another order"),
    ],
)
def test_where_they_would_differ_python_decides_and_a_notice_says_why(agent, value, reason):
    spec = agent(f"return CALL if {value} else FOLD")
    found, (notice,) = outcome(spec, in_python={})
    assert found == outcome(spec, compile=False)[0]
    assert "mine.py, line 10" in notice
    assert reason in notice


@pytest.mark.parametrize(
    ("body", "error"),
    [
        (
            "if spot.hand < 40: nerve = 2; return CALL if nerve > 1 else FOLD",
            "11: UnboundLocalError",
        ),
        ("return CALL if math.log(40 - spot.hand) < 9 else FOLD", "10: ValueError"),
        ("return CALL if math.exp(18 * spot.hand) > 0 else FOLD", "10: OverflowError"),
    ],
)
def test_what_python_raises_in_a_rare_spot_is_the_error(agent, body, error):
    assert f"mine.py, line {error}" in outcome(agent(body), in_python={})[0]


# numba forgets which numbers are ints, and this one is too large for a float to hold.
UNKNOWN_DIFFERENCE = "(2**60 + 1 if {} > 0 else 0.5) % 2 == 1"


def test_the_sample_finds_a_difference_that_nothing_else_knows_of(agent):
    spec = agent(f"return CALL if {UNKNOWN_DIFFERENCE.format('spot.hand')} else FOLD")
    python = outcome(spec, compile=False)[0]
    assert outcome(spec, in_python={})[0] != python
    found, (notice,) = outcome(spec)
    assert found == python
    assert "mine.py, line 8: compiled, it plays otherwise than Python does" in notice


def test_the_sample_blames_a_tilt_rule_and_not_the_strategy_beside_it(agent):
    answer = f"TILT if {UNKNOWN_DIFFERENCE.format('standing.hand')} else STAY"
    spec = agent("return CALL", after=f"@tilt_rule\ndef rule(standing, rng): return {answer}")
    settings = {"tilt": spec.replace(":mine", ":rule")}
    found, (notice,) = outcome(spec, settings=settings)
    assert found == outcome(spec, settings=settings, compile=False)[0]
    assert notice.startswith("rule runs interpreted")


WHOLES = ["spot.group", "spot.to_call", "spot.hand - 20", "BYTES[spot.group]", "len(t + u)", "t[1]"]
WHOLES += ["(EQUITY_VS_RANDOM[spot.starting_hand] > 0.5)", "(spot.pot > 99)", "Choice.STAY_IN", "x"]
WHOLES += ["spot.stack * spot.stack * spot.stack", "rng.choice(u)", "3", "-2"]
FORMS = [
    "({} + {})",
    "({} - {})",
    "({} * {})",
    "({} // {})",
    "({} % {})",
    "min({}, {})",
    "({} / {})",
]
FORMS += ["({} ** max(-3, min(int({}), 9)))", "math.sqrt({} + {})", "int(math.log1p({}) * {})"]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(int(os.environ.get("POKERLAB_STRATEGIES", 20))))
def test_a_strategy_made_of_random_pieces_plays_the_same_both_ways(agent, seed):
    def piece(depth):
        return (
            dice.choice(FORMS).format(piece(depth - 1), piece(0))
            if depth
            else f"({dice.choice(WHOLES)})"
        )

    dice = random.Random(seed)
    body = f"if spot.hand < {dice.choice([30, 999])}: x = spot.level; "
    body += f"y = {piece(dice.choice([1, 2]))}; "
    spec = agent(
        body + "return CALL if y > 1 and int(y) % 3 else FOLD", ", t=(1, 2), u=(3, 4, 250)"
    )
    found, notices = outcome(spec, 8, in_python={})
    assert found == outcome(spec, 8, compile=False)[0]
    assert not any("numba" in notice for notice in notices)


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("return CALL if COUNTS['asked'] else FOLD", "line 10: COUNTS is a dict"),
        ("return CALL if any(c > 40 for c in spot.cards) else FOLD", "no generator expression"),
        ("return CALL if holdem.equity('AA') else FOLD", "line 10: holdem.equity works only in"),
        ("if spot.hand > 0: return CALL", "it can return None"),
        ("try: return CALL; except Exception: return FOLD", "it has a try"),
    ],
)
def test_a_notice_gives_the_true_reason(agent, body, reason):
    (notice,) = outcome(agent(body), 1)[1]
    assert reason in notice


CLASS = "class Mine(Player):\n    {}\n    def act(self, spot, rng):\n        {}\n"
CLASS += "        return CALL if len(self.seen) < 200 else FOLD"


@pytest.mark.filterwarnings("ignore::pokerlab.abm.values.errors.InterpretedWarning")
@pytest.mark.parametrize(
    ("body", "parameters", "after", "name"),
    [
        ("COUNTS['asked'] += 1; return CALL if COUNTS['asked'] < 3000 else FOLD", "", "", "COUNTS"),
        ("global N; N += 1; return CALL if N < 3000 else FOLD", "", "N = 0", "N"),
        ("seen.append(1); return CALL if len(seen) < 3000 else FOLD", ", seen=[]", "", "seen"),
        ("mine.n += 1; return CALL if mine.n < 3000 else FOLD", "", "mine.n = 0", "mine.n"),
        ("S.add(spot.group); return CALL if len(S) < 9 else FOLD", "", "S = set()", "S"),
        ("pass", "", CLASS.format("seen = []", "self.seen.append(1)"), "Mine.seen"),
    ],
)
def test_state_that_players_share_is_refused_by_its_name(agent, body, parameters, after, name):
    spec = agent(body, parameters, after).replace(":mine", ":Mine" if "class" in after else ":mine")
    with pytest.raises(AgentError, match=rf"changes [a-z ]*{name}\b.*all its players share"):
        duel(spec, "random", matches=60, seed=1, workers=1)


@pytest.mark.filterwarnings("ignore::pokerlab.abm.values.errors.InterpretedWarning")
def test_each_player_has_a_default_list_of_its_own(agent):
    def hands(init):
        after = CLASS.format(f"def __init__(self, model{init}", "self.seen.append(1)")
        return duel(
            agent("pass", after=after).replace(":mine", ":Mine"),
            "random",
            matches=9,
            seed=1,
            workers=1,
        ).hands

    own = hands("): super().__init__(model); self.seen = []")
    assert hands(", seen=[]): super().__init__(model); self.seen = seen") == own


@pytest.mark.filterwarnings("ignore::pokerlab.abm.values.errors.InterpretedWarning")
@pytest.mark.parametrize(
    "body",
    [
        "return COUNTS.setdefault(spot.starting_hand, CALL)",
        "global T; T = T or {1: CALL}; return T[1]",
        "LOG.append(spot); COUNTS['asked'] += 1; return CALL",
    ],
)
def test_a_cache_a_late_table_and_a_log_change_no_result_and_are_allowed(agent, body):
    settings = {"matches": 60, "seed": 1, "workers": 1, "stack": 300}
    mine = duel(agent(body, after="T = None"), "random", **settings)
    assert mine.hands == duel("always_call", "random", **settings).hands


@pytest.mark.filterwarnings("ignore::pokerlab.abm.values.errors.InterpretedWarning")
@pytest.mark.parametrize(
    ("draw", "message"),
    [
        ("np.random.default_rng().random()", "line 10: mine draws from np.random.default_rng"),
        ("random.Random().random()", "line 10: mine draws from random.Random"),
        ("np.random.default_rng(None).random()", "mine: the same seed gave two results"),
    ],
)
def test_an_unseeded_generator_is_refused_in_a_run(agent, draw, message):
    with pytest.raises(AgentError, match=message):
        duel(agent(f"return CALL if {draw} < 0.5 else FOLD"), "random", matches=1)


ENDLESS = "size = spot.to_call; while size < spot.min_raise: size *= 2; return CALL"


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, {"in_python": {}}], ids=["in the sample", "compiled"])
def test_a_decision_that_does_not_return_is_reported_with_its_agent(agent, monkeypatch, options):
    monkeypatch.setattr(watchdog, "SECONDS_TO_ERROR", 0.3)
    assert "mine did not return" in (found := outcome(agent(ENDLESS), **options)[0])
    assert "mine.py, line 11" in found


@pytest.mark.slow
@pytest.mark.parametrize("compile", [True, False])
def test_a_hand_of_a_billion_raises_is_cancelled_and_another_run_goes_on(agent, compile):
    raiser = agent("return spot.min_raise if spot.can_raise else CALL")
    lineup = Lineup(MatchSetup(max_raises="none", stack=10**12, blinds=[2]), [raiser, raiser])
    referee, stop = Referee(lineup, compile=compile, in_python={}), threading.Event()
    expected, beside = duel("rational", "random", seed=1, workers=1).hands, []

    def play_beside():
        threading.Timer(0.05, stop.set).start()
        beside.append(duel("rational", "random", seed=1, workers=1).hands)

    (thread := threading.Thread(target=play_beside)).start()
    with cancelled_by(stop), pytest.raises(Cancelled):
        play_series(referee, Pairing(0, 0, 1), range(1))
    thread.join()
    assert beside == [expected]


def command(spec, *options):
    return [
        sys.executable,
        "-m",
        "pokerlab.scenarios",
        "duel",
        spec,
        "random",
        "--seed",
        "1",
        *options,
    ]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it sends POSIX signals")
@pytest.mark.parametrize("workers", ["1", "2"])
def test_ctrl_c_ends_a_run_inside_a_compiled_loop(agent, workers):
    """Only the run's own matches are long enough to get there, and no one loop is too long."""
    body = (
        "if spot.hand > 160:; "
        + "    print('stuck');     while spin(spot.pot) != 2: pass; return CALL"
    )
    spin = "def spin(x):\n    for _ in range(10**7): x = math.sin(x)\n    return x"
    arguments = command(agent(body, after=spin), "--blinds", "10", "--workers", workers)
    options = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), "text": True}
    options |= {"stdout": subprocess.PIPE, "env": os.environ | {"PYTHONUNBUFFERED": "1"}}
    with subprocess.Popen(arguments, **options) as process:
        try:
            assert "stuck" in process.stdout.readline()
            time.sleep(0.2)
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130
        finally:
            process.kill()


@pytest.mark.slow
@pytest.mark.parametrize("environment", [{}, {"NUMBA_DISABLE_JIT": "1"}])
def test_a_breakpoint_in_a_strategy_reaches_the_debugger(agent, environment):
    spec = agent("if spot.hand == 1: breakpoint(); return CALL")
    done = subprocess.run(
        command(spec, "--matches", "60", "--stack", "100", "--workers", "2"),
        input="p spot.stack * 7\n" + "c\n" * 200,
        capture_output=True,
        text=True,
        env=os.environ | environment,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    assert "(Pdb) 700" in done.stdout
    assert (
        f"{duel('always_call', 'random', matches=60, stack=100, seed=1).hands:,} hands"
        in done.stdout
    )


def test_users_code_is_not_said_to_be_cached(agent, caplog):
    duel(agent("return CALL"), "random", matches=1)
    with caplog.at_level("INFO", "pokerlab.compiling"):
        logging.getLogger("pokerlab.compiling").addHandler(caplog.handler)
        caplog.clear()
        duel(agent("return FOLD"), "random", matches=1)
        logging.getLogger("pokerlab.compiling").removeHandler(caplog.handler)
    assert "cached" not in caplog.text


def test_long_arguments_make_a_short_name_that_still_tells_kinds_apart(agent):
    spec = agent("return CALL if odds[spot.starting_hand] > 0.5 else FOLD", ", odds=(0.5,)")
    tables = [",".join(map(str, np.linspace(0, top, 169))) for top in (0.9, 1)]
    kinds = duel(f"{spec}:{tables[0]}", f"{spec}:{tables[1]}", matches=1).kinds
    assert len(set(kinds)) == 2
    assert max(map(len, kinds)) < 50


@pytest.mark.slow
def test_a_cancel_that_is_swallowed_comes_again(agent):
    body = "try:;     while True: pass; except BaseException:;     while True: pass"
    referee, stop = (
        Referee(Lineup(MatchSetup(), [agent(body), "random"]), compile=False),
        threading.Event(),
    )
    threading.Timer(0.2, stop.set).start()
    with cancelled_by(stop), pytest.raises(Cancelled):
        play_series(referee, Pairing(0, 0, 1), range(1))
