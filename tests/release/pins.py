"""What a release has promised: its interface, and a small seeded result of all that users can run.

It uses public names alone. To pin a new release, add what is new in it, and run this there:

    python tests/release/pins.py VERSION
"""

import contextlib
import functools
import hashlib
import importlib
import inspect
import io
import json
import sys
import tempfile
from importlib.metadata import entry_points
from pathlib import Path

import typer

from pokerlab.abm import (
    RECOVER,
    STAY,
    TILT,
    Evolution,
    Player,
    Season,
    Tournament,
    champion_odds,
    holdem,
    simplest,
    tilt_rule,
)
from pokerlab.scenarios import (
    Scenario,
    SkillTournament,
    duel,
    league,
    run,
    skill_index,
    train,
    write_phh,
)

PACKAGES = ["abm", "abm.holdem", "abm.simplest", "agents", "scenarios", "scenarios.figures"]
RECEIVED = ("Coaching", "Duel", "Edge", "League", "Match", "Results", "Skill", "Takeover")
RECEIVED += ("TiltCost", "Training")
BLUFFER = Path(__file__).parent / "format_1" / "files" / "1" / "bluffer.py"

AGENTS = {
    "holdem": "adaptive always_call always_shove equity push_fold random rational",
    "simplest": "bluff constant cutoff learner nash random set",
}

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
    "run imitation --set players=8 --set steps=3 --set tournaments=2 --seed 1",
    "reproduce --only simplest --seed 1",
    "equity AKs QQ",
    "solve bracket --win-rate 0.8 --density 0.25",
    "solve simplest --against cutoff:2 --table sets",
    "solve push-fold --depth 10",
    "skill rational random --matches 50 --seed 1",
    "coach cutoff:2 --game simplest --hands 200 --matches 50 --seed 1 --workers 1",
    "run rake --set players=8 --set steps=2 --set tournaments=2 --seed 1 --workers 1",
]


class Moody(Player):
    """Depends on its birth, its past hands and matches, and each of its three streams."""

    def __init__(self, model, patience=3):
        super().__init__(model)
        self.mood, self.patience, self.results = self.random.random(), patience, []

    def act(self, spot, rng):
        draw = (self.random.random() + self.rng.random() + rng.random() + self.mood) % 1
        return holdem.FOLD if draw * (self.patience + len(self.results)) < 1 else holdem.CALL

    def after_hand(self, hand):
        self.mood += hand.won / 1000

    def after_match(self, match):
        self.results.append(match.won)


@holdem.strategy
class Counter(Player):
    """Its memory is numbers alone."""

    def __init__(self, model):
        super().__init__(model)
        self.folds, self.trust = 0, 0

    def act(self, spot, rng):
        if spot.can_raise and rng.random() < self.folds / spot.hand + self.trust:
            return spot.min_raise
        return holdem.CALL

    def after_hand(self, hand):
        self.folds += holdem.FOLD in hand.opponent_actions

    def after_match(self, match):
        self.folds, self.trust = 0, self.trust * 0.9 + 0.125


@tilt_rule(into="always_shove")
def swings(standing, rng, losses=2):
    if standing.tilted:
        return RECOVER if standing.hands_since_change == 3 else STAY
    return TILT if standing.streak <= -losses and rng.random() < 0.5 else STAY


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def columns(table):
    """A digest for each column, so that a new column breaks nothing."""
    cells = table.round(9).astype(object).where(table.notna(), None)
    return {name: digest(json.dumps(column.tolist())) for name, column in cells.items()}


def of_duel(first, second="random", **settings):
    result = duel(
        first, second, **{"matches": 60, "seed": 1, "stack": 500, "workers": 1} | settings
    )
    return {"kinds": result.kinds, "wins": result.wins, "hands": result.hands}


def of_model(model, *tables):
    model.run_model()
    found = {name: model.datacollector.get_table_dataframe(name) for name in tables}
    found["steps"] = model.datacollector.get_model_vars_dataframe()
    return {name: columns(table) for name, table in found.items()}


def of_tournament(make=Tournament, **settings):
    model = make(**{"players": 45, "stack": 500, "rng": 1} | settings)
    found = of_model(model, "players", "matches", "transitions")
    hands = model.matches[-1].replay()
    return found | {"final": digest(str([(h.cards, h.board, h.won) for h in hands]))}


def of_evolution(**settings):
    model = Evolution(players=30, steps=20, revision=0.3, mutation=0.1, rng=1, **settings)
    return of_model(model, "shares", "betting", "switches", "players")


def of_season(**settings):
    model = Season(players=13, steps=12, stack=300, bankroll=5, rake=0.05, rng=1, **settings)
    return of_model(model, "players", "matches", "transitions")


def of_league():
    result = league(["rational", "random", "equity"], matches=200, seed=1, workers=1)
    return columns(result.table) | {k: round(r.value, 6) for k, r in result.ratings.items()}


def of_sweep(name, values):
    results = run(name, values, seed=1, workers=1)
    return {"table": columns(results.table), "summary": columns(results.summary)}


def of_hand_history():
    with tempfile.TemporaryDirectory() as folder:
        write_phh(Path(folder, "a.phhs"), "rational", "random", matches=3, seed=1, workers=1)
        return digest(Path(folder, "a.phhs").read_text("utf-8"))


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


def names():
    def describe(value):
        if hasattr(value, "model_fields"):
            return {name: repr(field.default) for name, field in value.model_fields.items()}
        if hasattr(value, "_fields"):
            properties = inspect.getmembers(value, lambda member: isinstance(member, property))
            places = {name: place for place, name in enumerate(value._fields)}
            return places | {name: "property" for name, _ in properties}
        if isinstance(value, type) and value.__name__ in RECEIVED:
            return {}  # Users get these, and never make them.
        if isinstance(value, type) and issubclass(value, Exception):
            return {base.__name__: True for base in value.__mro__}
        return parameters(value) if callable(value) else value if type(value) is int else {}

    modules = {package: importlib.import_module(f"pokerlab.{package}") for package in PACKAGES}
    return {
        package: {name: describe(getattr(module, name)) for name in module.__all__}
        for package, module in modules.items()
    }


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
        words = arguments.split(" ", 1 if arguments.startswith("check") else -1)
        command_line().main([*words, "--json"], standalone_mode=False)
    return shape(json.loads(printed.getvalue()))


def agent_parameters():
    from pokerlab.scenarios import list_agents

    return {
        f"{each.game} {each.name}": {
            name: [place, str(value)] for place, (name, value) in enumerate(each.parameters.items())
        }
        for each in list_agents()
    }


def pins():
    """How to work out each pinned value, by its name."""
    bind = functools.partial
    found = {"names": names, "members": members, "options": options, "agents": agent_parameters}
    for arguments in COMMANDS:
        name = arguments.partition(" --")[0].replace(str(BLUFFER), "FILE")
        found[f"the JSON of {name}"] = bind(json_keys, arguments)
    for game, agents in AGENTS.items():
        for agent in agents.split():
            found[f"{agent} at {game}"] = bind(of_duel, agent, game=game)
    for rule in ("best_response", "imitation"):
        for space in ("cutoffs", "sets", "bluffs"):
            found[f"{rule} over {space}"] = bind(of_evolution, rule=rule, space=space)

    remembering = {Moody: 0.25, Counter: 0.25, "adaptive": 0.25, "random": "rest"}
    learning = {"learner": 0.5, "cutoff:4": 0.25, "random": "rest"}
    tilting = {"players": 24, "stack": 500, "tournaments": 20, "sweep.tilt": [False, True]}
    densities = {"sweep.population.rational": [0.25, 0.5, 0.75]}
    evolving = {"players": 20, "steps": 10, "tournaments": 3, "sweep.revision": [0.1, 0.5]}
    mine = {"population": {f"{BLUFFER}:bluffer": 0.5, "random": "rest"}, "mirror": "play"}
    mine |= {"reporters": f"{BLUFFER}:bluffs_called", "players": 6, "tournaments": 4}
    for agent in [*AGENTS["holdem"].split(), "nash"]:
        found[f"{agent} on four streets"] = bind(of_duel, agent, streets=4)
    varied = "rational:call_groups=choice(2,5,8),raise_size=uniform(1,4)"
    tempers = {"population": {varied: 0.5, "random": "rest"}, "tilt": True}
    tempers |= {"tilt_threshold": "beta(2,2)"}
    found |= {
        "nash at holdem": bind(of_duel, "nash"),
        "traits": bind(of_tournament, **tempers),
        "a normal trait": bind(of_duel, "equity:raise_above=normal(0.5,0.05)"),
        "a training": lambda: columns(train(Counter, matches=40, stack=500, seed=1).curve),
        "a season": bind(of_season),
        "a measured skill index": lambda: columns(
            run("skill", tilting | densities, seed=1, workers=1).skill_indexes
        ),
        "a season that learns": bind(of_season, revision=0.3, newcomers=True, **tempers),
    }
    return found | {
        "no raise limit": bind(of_duel, "equity", max_raises="none", small_blind=1),
        "other stakes": bind(of_duel, "nash", game="simplest", cards=7, bet="5/2"),
        "a user's function": bind(of_duel, f"{BLUFFER}:bluffer:rate=0.3"),
        "a player who draws": bind(of_duel, Moody),
        "a player who counts": bind(of_duel, Counter),
        "a user's tilt rule in a duel": bind(of_duel, "rational", tilt=swings),
        "the paper's tournament": bind(of_tournament, SkillTournament, tilt=True),
        "a level at a time": bind(of_tournament, pace="level", tilt=True, tilt_lasts="match"),
        "a user's tilt rule in a tournament": bind(of_tournament, tilt=swings),
        "players who remember": bind(of_tournament, population=remembering, tilt=True),
        "tilt into a memory": bind(of_tournament, tilt=True, tilt_into=Counter),
        "learners": bind(of_tournament, game="simplest", cards=6, population=learning),
        "a league": of_league,
        "a sweep": bind(of_sweep, "skill", tilting),
        "a sweep of evolution": bind(of_sweep, "imitation", evolving),
        "a sweep with a reporter": bind(of_sweep, mine, None),
        "a hand history": of_hand_history,
        "the skill index": lambda: round(skill_index(matches=500, seed=1, workers=1).value, 9),
        "the exact bracket": lambda: round(champion_odds(0.7394, 4096, 0.01), 9),
    }


if __name__ == "__main__":
    here = Path(__file__).parent
    pinned = {name for path in here.glob("*.json") for name in json.loads(path.read_bytes())}
    pinned -= {"names", "options", "agents"}  # These grow. A result is pinned once.
    new = {name: make for name, make in pins().items() if name not in pinned}
    lines = (f"{json.dumps(name)}: {json.dumps(make())}" for name, make in new.items())
    (here / f"{sys.argv[1]}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
