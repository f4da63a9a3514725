"""The settings of a league, as a form."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated

import pydantic

from pokerlab.abm import Game
from pokerlab.abm.engine import Lineup
from pokerlab.abm.kinds.kind import kind_of
from pokerlab.abm.values.errors import InputError, PokerlabError, unknown
from pokerlab.abm.values.reading import Whole, checked, items
from pokerlab.dashboards.state.command_draft import CommandDraft
from pokerlab.dashboards.state.drafts import Control, Values, put
from pokerlab.dashboards.state.fields import seed_control
from pokerlab.dashboards.state.jobs import Job
from pokerlab.dashboards.state.match_form import MatchForm, game_in, locate
from pokerlab.dashboards.state.scenario_draft import MAX_KINDS_SHOWN, check_size
from pokerlab.scenarios.contests.duels import MAX_MATCHES
from pokerlab.scenarios.contests.leagues import League, league

_MATCHES = Annotated[Whole, pydantic.Field(ge=1, le=MAX_MATCHES)]


class LeagueDraft(CommandDraft[League]):
    """Holds the League view's form.

    `plays` lists the agents. Their order decides the cards, so it is always that of the form.
    """

    name, argument, options = "league", "plays", ("matches", "seed")

    def completed(self, given: Values) -> Values:
        values, game = {"seed": 1, "matches": 2000} | given, game_in(given)
        if "plays" not in given:
            self._enter_everyone(values, game)
        agents, plays = self.library.agents(game), list(map(str, items(values["plays"])))
        for name in plays:
            if name not in agents:
                raise unknown("agent", name, agents)
        return values | {"plays": [name for name in agents if name in plays]}

    def check(self, values: Values) -> Lineup:
        checked("matches", values["matches"], _MATCHES)
        if len(values["plays"]) < 2:
            raise InputError("A league needs two agents or more.")
        check_size(2, len(values["plays"]))
        return self.lineup_of(values, values["plays"])

    @staticmethod
    def play(values: Values, job: Job[League]) -> League:
        return league(values.pop("plays"), progress=job.progress, **values)

    def make_controls(self) -> Iterator[Control]:
        values, match = self.values, self.match_form(self.checked, self.values["plays"])
        yield match.game(self._enter_everyone)
        for name in match.agents:
            plays = name in values["plays"]
            yield Control(f"plays.{name}", name, plays, partial(_set_playing, match, name))
        yield from match.terms()
        yield Control("matches", "Matches", values["matches"], put("matches"), "For each pair")
        yield seed_control(values["seed"])
        yield from match.more()

    def _enter_everyone(self, values: Values, game: type[Game]) -> None:
        """Enters every agent but the built-in ones with a memory, which are slow."""
        agents, names = self.library.agents(game), []
        for name, spec in agents.items():
            try:
                if not kind_of(spec, game()).remembers or name != spec:
                    names.append(name)
            except PokerlabError:  # Its switch will say what is wrong.
                continue
        values["plays"] = names = names[-MAX_KINDS_SHOWN:]
        own = {name: {"use": agents[name]} for name in names if agents[name] != name}
        values["agents"] = own | values.get("agents", {})


def _set_playing(match: MatchForm, name: str, values: Values, plays: object) -> None:
    playing = {*values["plays"], name} if plays is True else set(values["plays"]) - {name}
    values["plays"] = [each for each in match.agents if each in playing]
    if plays is not True and name in match.entrants:
        match.forget(values, name)
    elif plays is True and name not in match.entrants:
        locate(match.agents, values, name)
        match.recall(values, name)
