"""The settings of a league, as a form."""

import json
import shlex
from collections.abc import Iterator
from functools import partial
from typing import Annotated

import pydantic

from pokerlab.abm import Game
from pokerlab.abm.engine import Lineup, MatchSetup
from pokerlab.abm.kinds.games import game_class
from pokerlab.abm.kinds.kind import kind_of
from pokerlab.abm.values.errors import InputError, PokerlabError, unknown
from pokerlab.abm.values.reading import Seed, Whole, checked, items
from pokerlab.dashboards.state.drafts import Control, Draft, Values, put, seed_control
from pokerlab.dashboards.state.jobs import Job
from pokerlab.dashboards.state.library import Library
from pokerlab.dashboards.state.match_form import MatchForm
from pokerlab.dashboards.state.scenario_draft import MAX_KINDS, check_size
from pokerlab.scenarios.experiment.keys import flattened, typed
from pokerlab.scenarios.play.duels import MAX_MATCHES
from pokerlab.scenarios.play.leagues import League, league

_MATCHES = Annotated[Whole, pydantic.Field(ge=1, le=MAX_MATCHES)]


class LeagueDraft(Draft[Lineup]):
    """`plays` lists the agents. The order decides the cards, so it is always that of the form."""

    _match: MatchForm | None = None

    def __init__(self, library: Library) -> None:
        self.library, values = library, {"seed": 1, "matches": 2000}
        self._enter_everyone(values, game_class("holdem"))
        super().__init__(values)

    @property
    def game_keys(self) -> list[str]:
        return list(type(self.checked.game).model_fields)

    def completed(self, given: Values) -> Values:
        values, game = {"seed": 1, "matches": 2000} | given, game_class(given.get("game", "holdem"))
        checked("agents", given.get("agents", {}), dict)
        if "plays" not in given:
            self._enter_everyone(values, game)
        agents, plays = self.library.agents(game), list(map(str, items(values["plays"])))
        for name in plays:
            if name not in agents:
                raise unknown("agent", name, agents)
        return values | {"plays": [name for name in agents if name in plays]}

    def check(self, values: Values) -> Lineup:
        checked("seed", values["seed"], Seed)
        checked("matches", values["matches"], _MATCHES)
        if len(values["plays"]) < 2:
            raise InputError("A league needs two agents or more.")
        check_size(2, len(values["plays"]))
        settings = {k: v for k, v in values.items() if k not in ("plays", "matches", "seed")}
        return Lineup(MatchSetup(**settings), values["plays"])

    def work(self) -> "partial[League]":
        """Plays the league as it is set now, for a `Job`."""
        return partial(_play, dict(self.values))

    def command(self) -> str:
        """It plays the same league."""
        values = dict(self.values)
        return command_line(["league", *values.pop("plays")], values, ("matches", "seed"))

    def make_controls(self) -> Iterator[Control]:
        values = self.values
        match = self._match = MatchForm(
            self.library, self.checked, values["plays"], values, self._match
        )
        yield match.game(self._enter_everyone)
        for name in match.agents:
            plays = name in values["plays"]
            yield Control(f"plays.{name}", name, plays, partial(_set_playing, match, name))
        yield from match.terms()
        yield Control("matches", "Matches", values["matches"], put("matches"), "For each pair")
        yield seed_control(values["seed"])
        yield from match.more()

    def _enter_everyone(self, values: Values, game: type[Game]) -> None:
        """But for the built-in players who remember, which would take most of the time."""
        agents, names = self.library.agents(game), []
        for name, spec in agents.items():
            try:
                if not kind_of(spec, game()).remembers or name != spec:
                    names.append(name)
            except PokerlabError:  # Its switch will say what is wrong.
                continue
        values["plays"] = names = names[-MAX_KINDS:]
        own = {name: {"use": agents[name]} for name in names if agents[name] != name}
        values["agents"] = own | values.get("agents", {})


def command_line(start: list[str], values: Values, options: tuple[str, ...]) -> str:
    """The values that are none of the command's own `options` go by --set."""
    words = ["pokerlab", *start, *(f"--{name}={values[name]}" for name in options)]
    for name, value in flattened({k: v for k, v in values.items() if k not in options}).items():
        is_plain = isinstance(value, str) and typed(value) == value
        words += ["--set", f"{name}={value if is_plain else json.dumps(value)}"]
    return shlex.join(words) + "\n"


def _set_playing(match: MatchForm, name: str, values: Values, plays: object) -> None:
    playing = {*values["plays"], name} if plays is True else set(values["plays"]) - {name}
    values["plays"] = [each for each in match.agents if each in playing]
    if plays is not True and name in match.entrants:
        match.forget(values, name)
    elif plays is True and match.agents[name] != name:
        values.setdefault("agents", {}).setdefault(name, {"use": match.agents[name]})


def _play(values: Values, job: Job[League]) -> League:
    return league(values.pop("plays"), progress=job.progress, **values)
