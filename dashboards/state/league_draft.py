"""The settings of a league, as a form."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated

import pydantic

from pokerlab.abm import Game
from pokerlab.abm.kinds.games import game_class
from pokerlab.abm.kinds.kind import kind_of
from pokerlab.abm.models.tournament.setup import Roster
from pokerlab.abm.values.errors import InputError, PokerlabError
from pokerlab.abm.values.reading import Whole, checked
from pokerlab.dashboards.state.drafts import Control, Values, put
from pokerlab.dashboards.state.jobs import Job
from pokerlab.dashboards.state.scenario_draft import MAX_KINDS, ScenarioDraft
from pokerlab.scenarios.play.duels import MAX_MATCHES
from pokerlab.scenarios.play.leagues import League, league

_MATCHES = Annotated[Whole, pydantic.Field(ge=1, le=MAX_MATCHES)]
_OF_TOURNAMENTS = ("scenario", "players", "population", "mirror")


class LeagueDraft(ScenarioDraft):
    """Those who play are its population, whose shares mean nothing."""

    def values_of(self, name: str, seed: int) -> Values:
        values = {"name": name, "seed": seed, "matches": 2000}
        self._enter_everyone(values, game_class("holdem")())
        return values

    def check(self, values: Values) -> Roster:
        checked("matches", values["matches"], _MATCHES)
        if len(values["population"]) < 2:
            raise InputError("A league needs two agents or more.")
        return super().check(values)

    def work(self) -> "partial[League]":
        """Plays the league as it is set now, for a `Job`."""
        settings = {k: v for k, v in self.settings.items() if k not in _OF_TOURNAMENTS}
        settings |= {"matches": self.values["matches"], "seed": self.seed}
        return partial(_play, list(self.values["population"]), settings)

    def make_controls(self) -> Iterator[Control]:
        for control in super().make_controls():
            if control.key == "seed":
                hint = "For each pair of agents"
                yield Control("matches", "Matches", self.values["matches"], put("matches"), hint)
            if control.key not in _OF_TOURNAMENTS:
                yield control

    def mix_controls(self) -> Iterator[Control]:
        for name in self.library.agents(type(self.checked.game)):
            plays = name in self.values["population"]
            yield Control(f"plays.{name}", name, plays, partial(self._set_playing, name))

    def change_game(self, values: Values, spec: str) -> None:
        super().change_game(values, spec)
        self._enter_everyone(values, game_class(spec)())

    def _set_playing(self, name: str, values: Values, plays: object) -> None:
        if plays is not True:
            self.leave(values, name)
        elif name not in values["population"]:
            self.enter(values, name)
            values["population"][name] = 0

    def _enter_everyone(self, values: Values, game: Game) -> None:
        """But for the built-in players who remember, which would take most of the time."""
        values["agents"], names = {}, []
        for name, spec in self.library.agents(type(game)).items():
            try:
                is_slow = kind_of(spec, game).remembers
            except PokerlabError:  # Its switch will say what is wrong.
                continue
            if name != spec:
                values["agents"][name] = {"use": spec}
            if name != spec or not is_slow:
                names.append(name)
        values["population"] = dict.fromkeys(names[-MAX_KINDS:], 0) | {names[-1]: "rest"}


def _play(agents: list[str], settings: Values, job: Job[League]) -> League:
    return league(agents, progress=job.progress, **settings)
