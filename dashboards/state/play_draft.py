"""The settings of a match that a person plays, as a form."""

from collections.abc import Iterator

from pokerlab.abm import Game, OutsideMatch
from pokerlab.abm.engine import Lineup, MatchSetup, new_seed
from pokerlab.abm.kinds.games import game_class
from pokerlab.abm.values.errors import InputError, unknown
from pokerlab.abm.values.reading import Seed, checked
from pokerlab.dashboards.state.drafts import Control, Draft, Values, field_control, seed_control
from pokerlab.dashboards.state.library import Library
from pokerlab.dashboards.state.match_form import MatchForm

# A person wants the whole game, and a match of some minutes.
_STACK, _OF_HOLDEM = 1000, {"streets": 4, "max_raises": "none"}
_IN_SIGHT = ("streets", "cards")


def fresh_seed() -> int:
    return new_seed() % 10**6


class PlayDraft(Draft[Lineup]):
    """`opponent` is an agent's name in the library. Nobody tilts."""

    _match: MatchForm | None = None

    def __init__(self, library: Library) -> None:
        self.library, values = library, {"seed": fresh_seed(), "stack": _STACK}
        self._enter(values, game_class("holdem"))
        super().__init__(values)

    @property
    def game_keys(self) -> list[str]:
        return list(type(self.checked.game).model_fields)

    def completed(self, given: Values) -> Values:
        values = {"seed": fresh_seed()} | given
        checked("agents", given.get("agents", {}), dict)
        agents = self.library.agents(game := game_class(given.get("game", "holdem")))
        name = str(values.get("opponent", self._first_opponent(game)))
        if name not in agents:
            raise unknown("agent", name, agents)
        _choose(agents, values, name)
        return values

    def check(self, values: Values) -> Lineup:
        checked("seed", values["seed"], Seed)
        if any(name.startswith("tilt") and value for name, value in values.items()):
            raise InputError("Nobody tilts in a match that you play.")
        match_of(values).game.choice_names()  # What fails before the first decision is refused.
        return Lineup(MatchSetup(**_settings(values)), [values["opponent"]])

    def make_controls(self) -> Iterator[Control]:
        values, name = self.values, self.values["opponent"]
        match = self._match = MatchForm(self.library, self.checked, [name], values, self._match)

        def change_opponent(values: Values, chosen: str) -> None:
            match.forget(values, name)
            _choose(match.agents, values, chosen)

        yield match.game(self._enter)
        yield Control(
            "opponent", "Opponent", name, change_opponent, "", {a: a for a in match.agents}
        )
        game = self.checked.game
        in_sight = [name for name in _IN_SIGHT if name in type(game).model_fields]
        controls = [field_control(game, name) for name in in_sight]
        controls += [*match.terms(), seed_control(values["seed"])]
        controls += [each for each in match.more() if each.key not in in_sight]
        yield from (each for each in controls if not each.key.startswith("tilt"))

    def _enter(self, values: Values, game: type[Game]) -> None:
        values.update(_OF_HOLDEM if game.name() == "holdem" else {})
        _choose(self.library.agents(game), values, self._first_opponent(game))

    def _first_opponent(self, game: type[Game]) -> str:
        agents = self.library.agents(game)
        if not agents:
            raise InputError(f"No agent plays {game.name()}.")
        return next(name for name in ("equity", game.skilled_agent, *agents) if name in agents)


def match_of(values: Values) -> OutsideMatch:
    return OutsideMatch(values["opponent"], seed=values["seed"], **_settings(values))


def _choose(agents: dict[str, str], values: Values, name: str) -> None:
    values["opponent"] = name
    if agents[name] != name:
        values.setdefault("agents", {}).setdefault(name, {"use": agents[name]})


def _settings(values: Values) -> Values:
    return {name: value for name, value in values.items() if name not in ("opponent", "seed")}
