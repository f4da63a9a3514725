"""The settings of a match that a person plays, as a form."""

from collections.abc import Iterator
from dataclasses import replace

from pokerlab.abm import Game, OutsideMatch
from pokerlab.abm.engine import Lineup, MatchSetup
from pokerlab.abm.kinds.games import game_class
from pokerlab.abm.values.errors import InputError
from pokerlab.abm.values.reading import Seed, checked, word
from pokerlab.dashboards.state.drafts import Control, Values
from pokerlab.dashboards.state.fields import field_control, seed_control
from pokerlab.dashboards.state.library import Library
from pokerlab.dashboards.state.match_form import MatchDraft, choose, game_in

# A person wants the whole game, and a match of some minutes.
_STACK, _OF_HOLDEM = 1000, {"streets": 4, "max_raises": "none"}
_IN_SIGHT = ("streets", "cards")
_SECRET = "secret"  # in the box of a seed that is left out


class PlayDraft(MatchDraft[Lineup]):
    """Holds the form of a person's match.

    `opponent` is an agent's name in the library. Nobody tilts. The `seed` may be left out.
    """

    def __init__(self, library: Library) -> None:
        self.library, values = library, {"stack": _STACK}
        self._enter(values, game_class("holdem"))
        super().__init__(values)

    def completed(self, given: Values) -> Values:
        game = game_in(given)
        values = {"stack": _STACK} | (_OF_HOLDEM if game.name() == "holdem" else {}) | given
        name = str(values.get("opponent", self._first_opponent(game)))
        choose(self.library.agents(game), "opponent", values, name)
        return values

    def check(self, values: Values) -> Lineup:
        seed = checked("seed", values.get("seed", 0), Seed)
        if any(name.startswith("tilt") and value for name, value in values.items()):
            raise InputError("Nobody tilts in a match that you play.")
        # What fails before the first decision is refused.
        match_of(values, seed).game.choice_names()
        return Lineup(MatchSetup(**_settings(values)), [values["opponent"]])

    def make_controls(self) -> Iterator[Control]:
        name = self.values["opponent"]
        match = self.match_form(self.checked, [name])

        def change_opponent(values: Values, chosen: str) -> None:
            match.forget(values, name)
            choose(match.agents, "opponent", values, chosen)

        yield match.game(self._enter)
        yield Control(
            "opponent", "Opponent", name, change_opponent, "", {a: a for a in match.agents}
        )
        game = self.checked.game
        in_sight = [name for name in _IN_SIGHT if name in type(game).model_fields]
        controls = [field_control(game, name) for name in in_sight]
        controls += [*match.terms(), self._seed_control()]
        controls += [each for each in match.more() if each.key not in in_sight]
        yield from (each for each in controls if not each.key.startswith("tilt"))

    def _seed_control(self) -> Control:
        def write(values: Values, seed: object) -> None:
            values["seed"] = seed
            if word(seed) in ("", _SECRET):
                del values["seed"]

        hint = "With a number, all who have this address get the same deals. Clear it for a secret"
        return replace(
            seed_control(0), value=self.values.get("seed", _SECRET), write=write, hint=hint
        )

    def _enter(self, values: Values, game: type[Game]) -> None:
        values.update(_OF_HOLDEM if game.name() == "holdem" else {})
        choose(self.library.agents(game), "opponent", values, self._first_opponent(game))

    def _first_opponent(self, game: type[Game]) -> str:
        agents = self.library.agents(game)
        if not agents:
            raise InputError(f"No agent plays {game.name()}.")
        return next(name for name in ("equity", game.skilled_agent, *agents) if name in agents)


def match_of(values: Values, seed: int) -> OutsideMatch:
    return OutsideMatch(values["opponent"], seed=seed, **_settings(values))


def _settings(values: Values) -> Values:
    return {name: value for name, value in values.items() if name not in ("opponent", "seed")}
