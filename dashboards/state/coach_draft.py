"""The settings of a coaching, as a form."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated

import pydantic

from pokerlab.abm import Game
from pokerlab.abm.engine import Lineup, MatchSetup
from pokerlab.abm.kinds.games import game_class
from pokerlab.abm.values.errors import InputError, unknown
from pokerlab.abm.values.reading import Seed, Whole, checked
from pokerlab.dashboards.state.drafts import Control, Draft, Values, put, seed_control
from pokerlab.dashboards.state.jobs import Job
from pokerlab.dashboards.state.league_draft import command_line
from pokerlab.dashboards.state.library import Library
from pokerlab.dashboards.state.match_form import MatchForm
from pokerlab.scenarios.play.coaching.coach import MAX_HANDS_STUDIED, Coaching, coach

_HANDS = Annotated[Whole, pydantic.Field(ge=1, le=MAX_HANDS_STUDIED)]
_ROLES = ("agent", "against")
_SIZES = {"seed": 1, "hands": 50_000}


class CoachDraft(Draft[Lineup]):
    """`agent` is coached, and `against` is its opponent."""

    _match: MatchForm | None = None

    def __init__(self, library: Library) -> None:
        self.library = library
        super().__init__(self.completed({}))

    @property
    def game_keys(self) -> list[str]:
        return list(type(self.checked.game).model_fields)

    def completed(self, given: Values) -> Values:
        values, game = _SIZES | given, game_class(given.get("game", "holdem"))
        checked("agents", given.get("agents", {}), dict)
        agents = self.library.agents(game)
        for role, usual in self._usual(game).items():
            if (name := str(given.get(role, usual))) not in agents:
                raise unknown("agent", name, agents)
            _enter(agents, role, values, name)
        return values

    def check(self, values: Values) -> Lineup:
        checked("seed", values["seed"], Seed)
        checked("hands", values["hands"], _HANDS)
        settings = {k: v for k, v in values.items() if k not in (*_ROLES, *_SIZES)}
        return Lineup(MatchSetup(**settings), [values[role] for role in _ROLES])

    def work(self) -> "partial[Coaching]":
        """Coaches the agent as it is set now, for a `Job`."""
        return partial(_coach, dict(self.values))

    def command(self) -> str:
        """It gives the same findings."""
        values = dict(self.values)
        return command_line(["coach", values.pop("agent")], values, ("against", *_SIZES))

    def make_controls(self) -> Iterator[Control]:
        values, specs = self.values, [self.values[role] for role in _ROLES]
        match = self._match = MatchForm(self.library, self.checked, specs, values, self._match)
        yield match.game(self._enter_usual)
        names = {name: name for name in match.agents}
        hints = "The one to coach", "Its habits and leaks are those against this opponent"
        for role, hint in zip(_ROLES, hints, strict=True):
            yield Control(
                role, role.title(), values[role], partial(_swap, match, role), hint, names
            )
        yield from match.terms()
        yield Control("hands", "Hands", values["hands"], put("hands"), "To study one by one")
        yield seed_control(values["seed"])
        yield from match.more()

    def _usual(self, game: type[Game]) -> dict[str, str]:
        """A user's own agent comes first."""
        if not (agents := self.library.agents(game)):
            raise InputError(f"No agent plays {game.name()}, so there is none to coach.")
        own = [name for name, spec in agents.items() if name != spec]
        first = next(name for name in (*own, "rational", "random", *agents) if name in agents)
        return {"agent": first, "against": "nash" if "nash" in agents else first}

    def _enter_usual(self, values: Values, game: type[Game]) -> None:
        for role, name in self._usual(game).items():
            _enter(self.library.agents(game), role, values, name)


def _enter(agents: dict[str, str], role: str, values: Values, name: str) -> None:
    values[role] = name
    if agents[name] != name:
        values["agents"] = {name: {"use": agents[name]}} | values.get("agents", {})


def _swap(match: MatchForm, role: str, values: Values, name: str) -> None:
    old = values[role]
    _enter(match.agents, role, values, name)
    if old not in [values[each] for each in _ROLES]:
        match.forget(values, old)


def _coach(values: Values, job: Job[Coaching]) -> Coaching:
    return coach(progress=job.progress, **values)
