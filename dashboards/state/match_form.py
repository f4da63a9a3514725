"""The controls of a match, which every form with a line-up shares."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from functools import partial
from typing import Any

from pokerlab.abm import Game
from pokerlab.abm.engine import BLINDS, CashSetup, IdleTiltError, Lineup, MatchSetup, TableSetup
from pokerlab.abm.kinds.files import FILE_NAME
from pokerlab.abm.kinds.games import game_class
from pokerlab.abm.kinds.kind import Kind, as_table, kind_of
from pokerlab.abm.simplest import Simplest
from pokerlab.abm.values.errors import PokerlabError, unknown
from pokerlab.abm.values.reading import checked
from pokerlab.agents.simplest.bluff import bluff
from pokerlab.dashboards.state.drafts import Control, Draft, T, Values, as_text, put
from pokerlab.dashboards.state.fields import field_control, label_of, parameter_controls
from pokerlab.dashboards.state.library import Library, free_name

MOST_CARDS_SHOWN = 200

_IN_SIGHT = ("game", "stack", "blinds", "tilt", "agents")


class MatchForm:
    """Makes the controls of a match.

    `specs` are the entrants as the values name them, and `last` is the form that was.
    """

    def __init__(
        self,
        library: Library,
        lineup: Lineup,
        specs: list[str],
        values: Values,
        last: "MatchForm | None",
    ) -> None:
        self.library, self.lineup, self._values = library, lineup, values
        self.entrants = {
            spec: lineup.kinds[number] for spec, number in zip(specs, lineup.entrants, strict=True)
        }
        # The user's own stay in the list while a built-in schedule is tried.
        self.levels: tuple[int, ...] | None = lineup.setup.blinds
        if self.levels in BLINDS.values():
            self.levels = last.levels if last else None
        self.agents = library.agents(type(lineup.game))
        # The entries of kinds that have left, by their names, for when they come back.
        is_same_game = last and type(last.lineup.game) is type(lineup.game)
        self._absent: Values = last._absent if last and is_same_game else {}

    def game(self, enter: Callable[[Values, type[Game]], object]) -> Control:
        """Returns the control that chooses the game.

        `enter` chooses who plays a new game. Nothing of the last game carries over.
        """

        def change(values: Values, spec: str) -> None:
            of_last_game = type(self.lineup.game).model_fields
            for name in (*of_last_game, "agents", "reporters", "tilt_into", "tilt_kinds"):
                values.pop(name, None)
            values["game"] = spec
            if "random" not in self.library.agents(game_class(spec)):
                values["tilt"] = False
            enter(values, game_class(spec))

        spec = self._values.get("game", "holdem")
        games = self.library.games
        if isinstance(self.lineup.setup, TableSetup):
            games = {name: each for name, each in games.items() if each in self.library.table_games}
        games = _including(games, spec, self.lineup.game.name())
        return Control("game", "Game", spec, change, "", games)

    def terms(self) -> Iterator[Control]:
        setup = self.lineup.setup
        yield field_control(setup, "stack")
        yield self._blinds()
        rules = {"off": False, "on": True} | self.library.rules
        for text, spec in rules.items():  # A rule stays itself when it is given parameters.
            if str(setup.tilt).startswith(f"{spec}:"):
                rules[text] = setup.tilt
        rules = _including(rules, setup.tilt, self.lineup.rule.label)
        hint = (
            "On: after heavy losses against a random player, a player may turn random too. "
            "big_loss: any player tilts for a while after it loses a large pot"
        )
        yield Control("tilt", "Tilt", setup.tilt, put("tilt"), hint, rules, can_vary=True)

    def more(self) -> Iterator[Control]:
        setup, game = self.lineup.setup, self.lineup.game
        names = [name for name in MatchSetup.model_fields if name not in _IN_SIGHT]
        if isinstance(setup, TableSetup):
            names.remove("tilt_lasts")  # A table has no matches for tilt to end with.
        group = "Tables" if isinstance(setup, TableSetup) else "Matches"
        if not isinstance(setup, CashSetup):
            hint = f"The {game.level_name}, level by level. The last lasts for ever"
            yield Control("levels", "Each level", setup.blinds, put("blinds"), hint, group=group)
            yield from (field_control(setup, n, group) for n in names if not n.startswith("tilt_"))
        yield from self._tilt([name for name in names if name.startswith("tilt_")])

        fields, group = dict(type(game).model_fields), game.name()
        # In a match the level takes this one's place, so it is only the unit of the others.
        if (unit := fields.get(game.level_name)) and getattr(game, game.level_name) == 1:
            fields = {name: each for name, each in fields.items() if each is not unit}
            group = f"{group}, with stakes in {game.level_name}s"
        yield from (self.game_control(name, group) for name in fields)
        for spec, kind in self.entrants.items():
            write = partial(_set_parameter, spec, kind)
            for control in parameter_controls(kind, f"agents.{spec}", write, kind.label):
                control.can_vary = True
                yield control

    def game_control(self, name: str, group: str = "") -> Control:
        """Returns the control of one of the game's fields."""
        control = field_control(self.lineup.game, name, group)

        def set_deck(values: Values, cards: Any) -> None:
            values["cards"] = cards
            for spec, kind in self.entrants.items():
                for parameter, value in fitted_to_deck(kind, cards).items():
                    _set_parameter(spec, kind, parameter, values, value)

        if name == "cards" and isinstance(self.lineup.game, Simplest):
            control.write = set_deck
        return control

    def recall(self, values: Values, name: str) -> None:
        """Gives a kind that comes back the parameters that it left with, if they still fit."""
        with suppress(KeyError, PokerlabError):
            entry = {name: self._absent[name]}
            kind_of(name, self.lineup.game, entry)
            values["agents"] = values.get("agents", {}) | entry

    def forget(self, values: Values, spec: str) -> None:
        """Takes all that is said of a kind out of the values. `recall` restores its parameters."""
        label = self.entrants[spec].label
        if values.get("tilt_into") in (spec, label):
            del values["tilt_into"]
        self._absent.pop(spec, None)
        if entry := values.get("agents", {}).pop(_entry(values, spec), None):
            self._absent[spec] = entry
        if label in (tilting := self.lineup.setup.tilt_kinds or ()):
            values["tilt_kinds"] = [each for each in tilting if each != label]

    def _blinds(self) -> Control:
        setup, level = self.lineup.setup, self.lineup.game.level_name
        if isinstance(setup, CashSetup):
            hint = "It never rises in a cash game"
            return Control(
                "blinds", "Big blind", setup.blinds[0], put("blinds"), hint, can_vary=True
            )
        name = next((name for name, each in BLINDS.items() if each == setup.blinds), self.levels)
        choices = {each: each for each in BLINDS} | {"my levels": self.levels}
        return Control(
            "blinds",
            "Blinds" if "blind" in level else f"{label_of(level)}s",
            name,
            put("blinds"),
            "Your own levels go under More settings",
            {text: each for text, each in choices.items() if each},
            can_vary=True,
        )

    def _tilt(self, names: list[str]) -> Iterator[Control]:
        lineup, setup = self.lineup, self.lineup.setup
        is_on = setup.tilt or "tilt" in self._values.get("sweep", {})
        group = "Tilt" if is_on else "Tilt: off, so none of this applies"
        for name in names:
            control = field_control(setup, name, group)
            if name == "tilt_threshold" and lineup.has_own_rule:
                continue
            if name == "tilt_kinds":
                control.value = "all" if control.value is None else control.value
            elif name == "tilt_into":
                entered = {kind.label: spec for spec, kind in self.entrants.items()}
                agents = {"default": None} | self.agents | entered
                control.choices = _including(agents, control.value, lineup.labels[-1])
            yield control
        if lineup.has_own_rule:
            for each in parameter_controls(lineup.rule, "tilt", self._set_rule_parameter, group):
                each.kind, each.can_vary = lineup.rule.label.partition(":")[0], True
                yield each

    def _set_rule_parameter(self, name: str, values: Values, value: Any) -> None:
        spec, parameters = str(values["tilt"]), self.lineup.rule.parameters | {name: value}
        found = FILE_NAME.fullmatch(spec)
        rule = f"{found['file']}:{found['name']}" if found else spec.partition(":")[0]
        written = ",".join(f"{key}={as_text(each)}" for key, each in parameters.items())
        values["tilt"] = f"{rule}:{written}"


class MatchDraft(Draft[T]):
    """Holds a form with the controls of a match, whose agents come from a library."""

    library: Library
    _match: MatchForm | None = None

    @property
    def game_keys(self) -> list[str]:
        return list(type(self._match.lineup.game).model_fields) if self._match else []

    def open(self, given: Values) -> None:
        """Opens stored values. If their tilt can do nothing, they are still played as before."""
        try:
            super().open(given)
        except IdleTiltError:
            for values in _playing_alike(self.completed(given)):
                with suppress(IdleTiltError):
                    self.replace(values)
                    self.notice = "These settings have a tilt that changes nobody in this field."
                    return
            raise

    def match_form(self, lineup: Lineup, specs: list[str]) -> MatchForm:
        self._match = MatchForm(self.library, lineup, specs, self.values, self._match)
        return self._match


def _playing_alike(values: Values) -> Iterator[Values]:
    """Yields settings that are not refused, and play like these, whose tilt can do nothing."""
    field = values.get("population")
    if field and "random" not in field and not {"model", "sweep", "points"} & set(values):
        # Tilt stays on, since the address may go on to make a player random.
        yield values | {"population": field | {"random": 0}}
    off: Values = deepcopy(values) | {"tilt": False}
    if "tilt" in off.get("sweep", {}):
        off["sweep"]["tilt"] = [False] * len(off["sweep"]["tilt"])
    for point in off.get("points", []):
        point["tilt"] = False
    yield off


def game_in(address: Values) -> type[Game]:
    game = game_class(address.get("game", "holdem"))
    checked("agents", address.get("agents", {}), dict)
    return game


def choose(agents: Mapping[str, str], role: str, values: Values, name: str) -> None:
    """Gives a role to one of the library's `agents`."""
    if name not in agents:
        raise unknown("agent", name, agents)
    values[role] = name
    locate(agents, values, name)


def locate(agents: Mapping[str, str], values: Values, name: str) -> None:
    """Gives a user's own agent the entry that says where it is."""
    if agents[name] != name:
        values["agents"] = {name: {"use": agents[name]}} | values.get("agents", {})


def fitted_to_deck(kind: Kind, cards: Any) -> Values:
    """Returns the parameters that a kind of Simplest Poker needs for a deck of another size.

    `bluff` has a number for each card, so neither that nor the deck could be changed first. Each
    new card gets the number of the card that stood as high in the old deck.
    """
    if kind.agent is not bluff or (size := Simplest(cards=cards).cards) > MOST_CARDS_SHOWN:
        return {}
    old = kind.parameters["probabilities"]
    return {"probabilities": [old[(2 * n + 1) * len(old) // (2 * size)] for n in range(size)]}


def own_entry(values: Values, spec: str, kind: Kind) -> str:
    """Returns the label under which `agents` holds a kind's parameters, and makes it if need be."""
    agents, label = values.setdefault("agents", {}), _entry(values, spec)
    if label not in agents and ":" in spec:  # `cutoff:2` would no longer be its true name.
        label = free_name(kind.agent.__name__, [*agents, *values["population"]])
        agents[label] = {"use": spec}
        values["population"] = _renamed(values["population"], spec, label)
        if "sweep" in values:
            values["sweep"] = _renamed(values["sweep"], f"population.{spec}", f"population.{label}")
    return label


def _entry(values: Values, spec: str) -> str:
    labels: Mapping[str, Any] = values.get("agents", {})
    return next((known for known in labels if known.lower() == spec.lower()), spec)


def _renamed(table: Values, old: str, new: str) -> Values:
    return {new if name == old else name: value for name, value in table.items()}


def _set_parameter(spec: str, kind: Kind, name: str, values: Values, value: Any) -> None:
    label = own_entry(values, spec, kind)
    values["agents"][label] = as_table(values["agents"].get(label, {})) | {name: value}


def _including(choices: dict[str, Any], value: Any, name: str) -> dict[str, Any]:
    """Returns the choices with this value, since a scenario may bring one that no list has."""
    return choices if value in choices.values() else choices | {free_name(name, choices): value}
