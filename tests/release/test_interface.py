"""The documented interface of the last release: names, arguments, options and JSON keys.

Adding is free. To break something on purpose, give CHANGELOG.md the upgrade step, and change that
entry of interface.json. Run this file as a script at a release, to record the interface anew.
"""

import contextlib
import importlib
import inspect
import io
import json
import tempfile
from functools import partial
from importlib.metadata import entry_points
from pathlib import Path

import pytest
import typer

from pokerlab.abm import Evolution, Tournament, simplest
from pokerlab.scenarios import Scenario, league, list_agents, run

RECORD = Path(__file__).with_name("interface.json")
PROMISED = json.loads(RECORD.read_text("utf-8"))
PACKAGES = ["abm", "abm.holdem", "abm.simplest", "agents", "scenarios", "scenarios.figures"]
PACKAGES += ["scenarios.hands"]
RECEIVED = ("Coaching", "Duel", "Edge", "League", "Match", "Results", "Skill", "Takeover")
RECEIVED += ("TiltCost", "Training", "Cash", "FittedField", "HandHistories")
BLUFFER = Path(__file__).parent / "format_1" / "files" / "1" / "bluffer.py"
HANDS = Path(__file__).parents[1] / "scenarios" / "hands" / "samples" / "cash.txt"

# The documented attributes of the classes that are not plain records.
MEMBERS = {
    "Duel": "kinds seed matches wins hands hand_limit_matches seconds win_rate "
    "win_without_tilt_rate tilt_rate hands_per_match",
    "League": "seed ranking ratings win_rates cycles has_open_gap duels table plot",
    "Results": "seed scenario table summary plot reopen points",
    "PointResult": "parameters settings tournaments champions champion_rate transitions mean",
    "Scenario": "load with_values values points to_toml",
    "Tournament": "step run_model agents datacollector champion matches share kinds game seed "
    "round level alive hands transitions hand_limit_matches champion_kind",
    "Evolution": "step run_model agents datacollector share kinds game seed betting bet_rate "
    "exploitability distance switches strategies commonest replicator_path fictitious_play_path",
    "Player": "kind starting_kind strategy alive round_reached game random rng act after_hand "
    "after_match",
    "Match": "round place players kinds stacks winner hands last_level ending replay",
    "Holdem": "max_raises small_blind strategy rules describe_card describe_action describe_legal",
    "Theory": "probabilities payoff gains best_response best_cutoff exploitability cycle "
    "cutoff_payoff cutoff_table",
}

COMMANDS = [
    "agents",
    "scenarios",
    f"check {BLUFFER}",
    "duel rational random --matches 50 --seed 1 --tilt",
    "league rational random equity --matches 50 --seed 1",
    "run tilt --set players=8 --set tournaments=3 --seed 1",
    "run imitation --set players=8 --set steps=3 --set tournaments=2 --seed 1 --workers 1",
    "reproduce --only simplest --seed 1",
    "equity AKs QQ",
    "solve bracket --win-rate 0.8 --density 0.25",
    "solve simplest --against cutoff:2 --table sets",
    "solve push-fold --depth 10",
    "skill rational random --matches 50 --seed 1",
    "coach cutoff:2 --game simplest --hands 200 --matches 50 --seed 1 --workers 1",
    "run rake --set players=8 --set steps=2 --set tournaments=2 --seed 1 --workers 1",
    "cash rational random --hands 100 --seed 1 --workers 1",
    f"hands {HANDS}",
]


def parameters(function):
    """Each one's place if it has one, and its default."""
    found = {}
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            found["*" if each.kind == each.VAR_POSITIONAL else "**"] = {}
            continue
        found[each.name] = {} if each.kind == each.KEYWORD_ONLY else {"place": place}
        if each.default is not each.empty:
            found[each.name]["default"] = repr(each.default)
    return found


def names(package):
    def describe(value):
        if hasattr(value, "model_fields"):
            return {name: repr(field.default) for name, field in value.model_fields.items()}
        if hasattr(value, "_fields"):
            properties = inspect.getmembers(value, lambda member: isinstance(member, property))
            return {name: {} for name in [*value._fields, *dict(properties)]}
        if isinstance(value, type) and value.__name__ in RECEIVED:
            return {}  # Users get these, and never make them.
        if isinstance(value, type) and issubclass(value, Exception):
            return {base.__name__: True for base in value.__mro__}
        return parameters(value) if callable(value) else value if type(value) is int else {}

    module = importlib.import_module(package)
    return {name: describe(getattr(module, name)) for name in module.__all__}


def members():
    def is_own_method(value):
        return inspect.ismethod(value) and value.__module__.startswith("pokerlab.")

    model = Tournament(players=2, rng=1)
    model.run_model()
    results = run("skill", {"players": 2, "tournaments": 1}, workers=1)
    table = league(["rational", "random"], matches=5, workers=1)
    things = [model, model.champion, model.matches[0], model.game, Evolution(players=2, steps=2)]
    things += [results, results.points[0], Scenario({}), table, table.duels[0], simplest.Theory()]
    return {
        type(thing).__name__: {
            name: parameters(value) if is_own_method(value := getattr(thing, name)) else {}
            for name in MEMBERS[type(thing).__name__].split()
        }
        for thing in things
    }


def command_line():
    (script,) = entry_points(group="console_scripts", name="pokerlab")
    return typer.main.get_command(importlib.import_module(script.module).app)


def options(command=None):
    command = command or command_line()
    places = [each for each in command.params if each.param_type_name == "argument"]
    found = {f"argument {n}": {} for n in range(len(places))}
    found |= {name: {} for each in command.params if each not in places for name in each.opts}
    return found | {name: options(each) for name, each in getattr(command, "commands", {}).items()}


def json_keys(arguments):
    def shape(value):
        if isinstance(value, list):
            return {"items": shape(value[0])} if value else {}
        return {k: shape(v) for k, v in value.items()} if isinstance(value, dict) else {}

    printed = io.StringIO()
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        contextlib.redirect_stdout(printed),
    ):
        words = arguments.split(" ", 1 if arguments.startswith(("check", "hands")) else -1)
        command_line().main([*words, "--json"], standalone_mode=False)
    return shape(json.loads(printed.getvalue()))


def agent_parameters():
    return {
        f"{each.game} {each.name}": {
            name: [place, str(value)] for place, (name, value) in enumerate(each.parameters.items())
        }
        for each in list_agents()
    }


PARTS = {f"pokerlab.{name}": partial(names, f"pokerlab.{name}") for name in PACKAGES}
PARTS |= {"members": members, "options": options, "agents": agent_parameters}
for words in COMMANDS:
    title = words.partition(" --")[0].replace(str(BLUFFER), "FILE").replace(str(HANDS), "FILE")
    PARTS[f"the JSON of {title}"] = partial(json_keys, words)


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


@pytest.mark.parametrize("part", PROMISED)
def test_the_released_interface_is_still_there(part, undrawn):
    assert broken(PROMISED[part], json.loads(json.dumps(PARTS[part]()))) == []


def test_a_broken_promise_is_noticed_and_an_addition_is_not():
    promised = {"duel": {"first": {"place": 0}}, "wins": 3}
    assert broken(promised, promised | {"coach": {}}) == []
    assert broken(promised, promised | {"wins": 4}) == ["/wins was 3, and is 4"]
    assert broken(promised, {"wins": 3}) == ["/duel is gone"]
    assert broken(promised, promised | {"duel": {"first": {"place": 0}, "game": {}}}) == [
        "/duel/game is a new argument with no default"
    ]


if __name__ == "__main__":

    def lines(entries):
        return ",\n".join(f"  {json.dumps(k)}: {json.dumps(v)}" for k, v in entries.items())

    parts = (f"{json.dumps(name)}: {{\n{lines(make())}\n}}" for name, make in PARTS.items())
    RECORD.write_text("{\n" + ",\n".join(parts) + "\n}\n", "utf-8")
