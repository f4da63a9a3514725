"""The settings of a coaching, as a form."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated

import pydantic

from pokerlab.abm import Game
from pokerlab.abm.engine import Lineup
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import Whole, checked
from pokerlab.dashboards.state.command_draft import CommandDraft
from pokerlab.dashboards.state.drafts import Control, Values, put
from pokerlab.dashboards.state.fields import seed_control
from pokerlab.dashboards.state.jobs import Job
from pokerlab.dashboards.state.match_form import MatchForm, choose, game_in
from pokerlab.scenarios.learning.coaching.coach import MAX_HANDS_STUDIED, Coaching, coach

_HANDS = Annotated[Whole, pydantic.Field(ge=1, le=MAX_HANDS_STUDIED)]
_ROLES = ("agent", "against")
_SIZES = {"seed": 1, "hands": 50_000}


class CoachDraft(CommandDraft[Coaching]):
    """Holds the Coach view's form. `agent` is coached, and `against` is its opponent."""

    name, argument, options = "coach", "agent", ("against", *_SIZES)

    def completed(self, given: Values) -> Values:
        values, game = _SIZES | given, game_in(given)
        for role, usual in self._usual(game).items():
            choose(self.library.agents(game), role, values, str(given.get(role, usual)))
        return values

    def check(self, values: Values) -> Lineup:
        checked("hands", values["hands"], _HANDS)
        return self.lineup_of(values, [values[role] for role in _ROLES])

    @staticmethod
    def play(values: Values, job: Job[Coaching]) -> Coaching:
        return coach(progress=job.progress, **values)

    def make_controls(self) -> Iterator[Control]:
        values = self.values
        match = self.match_form(self.checked, [values[role] for role in _ROLES])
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
        """Returns the agent and the opponent to start with. A user's own agent comes first."""
        if not (agents := self.library.agents(game)):
            raise InputError(f"No agent plays {game.name()}, so there is none to coach.")
        own = [name for name, spec in agents.items() if name != spec]
        first = next(name for name in (*own, "rational", "random", *agents) if name in agents)
        return {"agent": first, "against": "nash" if "nash" in agents else first}

    def _enter_usual(self, values: Values, game: type[Game]) -> None:
        for role, name in self._usual(game).items():
            choose(self.library.agents(game), role, values, name)


def _swap(match: MatchForm, role: str, values: Values, name: str) -> None:
    old = values[role]
    choose(match.agents, role, values, name)
    if name not in match.entrants:
        match.recall(values, name)
    if old not in [values[each] for each in _ROLES]:
        match.forget(values, old)
