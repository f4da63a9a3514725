"""Plays the runs of a sweep for a user's model, which is named as FILE.py:NAME."""

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from pokerlab.abm.compiling.inspection import (
    describe_failure,
    functions_of,
    own_classes,
    refuse_unseeded_randomness,
)
from pokerlab.abm.engine.user_code.cancelling import checkpoint
from pokerlab.abm.kinds import files
from pokerlab.abm.models.base.prepared import Prepared, reusing
from pokerlab.abm.models.base.runs import FieldRuns
from pokerlab.abm.models.interrupts import interrupting_at_once
from pokerlab.abm.models.reporters import call_in, read_reporters, with_users_line
from pokerlab.abm.models.runs import CHAMPION_COLUMNS, Row, Runs, cell_of
from pokerlab.abm.values.errors import AgentError, InputError, PokerlabError, unknown
from pokerlab.abm.values.reading import key, known_keys

if TYPE_CHECKING:
    from pokerlab.abm.models.seeded import SeededModel

MAX_STEPS = 1_000_000  # of one run

_NOT_KEYS = ("self", "rng", "seed", "reporters", "scenario")  # A sweep sees to these itself.


class UserRuns(Runs):
    """One point of a sweep of a user's model. A row is the model's columns at its last step.

    The registry makes a subclass for each `model`. Only an instance runs the user's file, so a
    results folder can be read without that.
    """

    population = FieldRuns.population
    tallies = (
        *("step", "round", "level", "alive", "hands"),
        *("open_tables", "hand_limit_matches", "money_in", "money_out"),
    )
    runs_under: ClassVar[Callable[[type], type[Runs]]]  # the `Runs` of a class's built-in base

    def _set_up(self, other_keys: Sequence[str]) -> None:
        self._class = cls = _load(self.model)
        _refuse_other_luck(cls)
        defaults, self.takes_other_keys = _arguments_of(cls)
        if taken := set(map(key, defaults)) & set(other_keys):
            raise InputError(
                f"{cls.__name__} has an argument {min(taken)}, which is a key of the scenario "
                "itself. Give yours another name."
            )
        model = _make(cls, self._settings, seed=0, other_keys=other_keys)
        self._prepared: Prepared | None = getattr(model, "_prepared", None)
        self._base = type(self).runs_under(cls).of(model)
        self.setup = self._base.setup
        if isinstance(self._base, FieldRuns):
            self.roster = self._base.roster
        given = {key(name): value for name, value in self._settings.items()}
        self.own_arguments = {name: given.get(key(name), each) for name, each in defaults.items()}
        self.kinds = self._base.kinds if _is_built_in_format(cls) or _uses(cls, "champion") else ()

        # A kind that comes up in some runs alone would have a column in those alone.
        self._column_names = set(self._base.row_of(model))
        self._column_names -= {f"{kind}_share" for kind in self.kinds}

    @classmethod
    def bounds(cls, column: str, players: int) -> tuple[float, float]:
        """Returns bounds for counts and shares alone, since a user's column may hold anything."""
        is_known = column in (*cls.tallies, "transitions") or column.endswith("_share")
        return super().bounds(column, players) if is_known else (-math.inf, math.inf)

    @classmethod
    def open(cls, settings: Mapping[str, Any], seed: int) -> "SeededModel":
        settings = dict(settings)
        reporters = settings.pop("reporters", None)
        model = _make(_load(cls.model), settings, seed)
        for name, reporter in read_reporters(reporters, ()).items():
            model._collector.add_column(name, reporter, earlier=lambda step: None)
        return model

    @property
    def batch(self) -> int:
        return max(1, 2**9 // dict(self.setup)["players"]) if self.kinds else 1

    @property
    def is_interactive(self) -> bool:
        return bool(self._prepared and self._prepared.referees.is_interactive)

    def notices(self) -> list[str]:
        if not isinstance(self._base, FieldRuns):
            return []
        endless = (
            f"{self._class.__name__} names no champion and does not set running to False, so its "
            "runs may never end."
        )
        may_end = self.kinds or _is_built_in_format(self._class) or _uses(self._class, "running")
        return FieldRuns.notices(self._base) + ([] if may_end else [endless])

    def describe(self) -> dict[str, object]:
        """Returns all that decides the results. Files have no folders, so a study can be moved."""
        own = {"model": self.model, **self.own_arguments}
        plain = {name: _without_folder(value) for name, value in own.items() if _is_plain(value)}
        plain.pop("population", None)
        return plain | self._base.describe()

    def defaults(self) -> dict[str, object]:
        return self._base.defaults()

    def _play_model(self, seed: int) -> tuple["SeededModel", Row]:
        with reusing(self._prepared):
            model = _make(self._class, self._settings, seed)
        with interrupting_at_once():
            call_in(model, self._class.__name__, _run, model)
        row = self._base.row_of(model)
        if self.kinds:  # The user's own collector may lack these.
            row |= {name: getattr(model, name) for name in CHAMPION_COLUMNS}
        kept = self._column_names.union(CHAMPION_COLUMNS if self.kinds else ())
        return model, {name: cell_of(name, value) for name, value in row.items() if name in kept}


def _load(spec: str) -> "type[SeededModel]":
    from pokerlab.abm.models.seeded import SeededModel  # Mesa is slow to import.

    found = files.FILE_NAME.fullmatch(spec)
    assert found
    if found["rest"]:
        raise InputError(f"model: give {found['rest']} as a key of the scenario, not in the name.")
    cls = files.load_name(found["file"], found["name"], "model")
    if not (isinstance(cls, type) and issubclass(cls, SeededModel)):
        raise InputError(
            f"{found['name']} is not a model of pokerlab's. Subclass pokerlab.abm.PlayerModel, or "
            "a built-in model such as Tournament."
        )
    return cls


def _arguments_of(cls: type) -> tuple[dict[str, Any], bool]:
    """Returns the arguments that users' classes name, with their defaults, and whether the
    classes hand any others on to pokerlab's."""
    defaults: dict[str, Any] = {}
    for each in cls.__mro__:
        if each.__module__.startswith("pokerlab.abm."):
            break
        if "__init__" in vars(each):
            found = list(inspect.signature(vars(each)["__init__"]).parameters.values())[1:]
            named = [p for p in found if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)]
            defaults = {p.name: p.default for p in named if p.name not in _NOT_KEYS} | defaults
            if not any(p.kind is p.VAR_KEYWORD for p in found):
                return defaults, False
    return defaults, True


def _make(
    cls: "type[SeededModel]", settings: Mapping[str, Any], seed: int, other_keys: Sequence[str] = ()
) -> "SeededModel":
    """Returns the model at its start. Refuses a class that ignores its seed or one of the keys."""
    own, takes_other_keys = _arguments_of(cls)
    known = [*own, *other_keys]
    others = {name: value for name, value in settings.items() if key(name) not in map(key, own)}
    arguments = known_keys({k: v for k, v in settings.items() if k not in others}, own)
    if others and not takes_other_keys:
        raise InputError(
            f"{unknown('key', min(others), known)} To take a model's other keys, {cls.__name__} "
            "must accept **settings, and hand them to super().__init__."
        )
    no_seed = InputError(
        f"{cls.__name__} must take the seed of each run, and hand it on: write "
        "__init__(self, ..., **settings) and super().__init__(**settings)."
    )
    if not (takes_other_keys or "rng" in inspect.signature(cls).parameters):
        raise no_seed
    try:
        model = cls(rng=seed, **arguments, **others)
    except InputError as error:
        for name in others:  # The built-in model could not suggest the user's own names.
            if f"key {name!r}" in str(error) and "Did you mean" in str(
                better := unknown("key", name, known)
            ):
                raise better from None
        raise with_users_line(error) from error
    except PokerlabError:
        raise
    except Exception as error:
        failure = describe_failure(error, cls.__init__)
        raise AgentError(f"{cls.__name__} could not be made. {failure}") from error
    if not getattr(model, "_unwritable", None) or model.seed != seed:
        raise no_seed
    if lost := [name for name in others if key(name) not in model._given_keys]:
        raise InputError(f"{cls.__name__} ignores {lost[0]}. Hand it on to super().__init__.")
    return model


def _run(model: "SeededModel") -> None:
    for _ in range(MAX_STEPS):
        if not model.running:
            return
        checkpoint()
        model.step()
    raise InputError(
        f"{type(model).__name__} has not ended after {MAX_STEPS:,} steps. To end a run, name its "
        "champion, or set its running to False."
    )


def _refuse_other_luck(cls: "type[SeededModel]") -> None:
    """Raises if the class draws numbers that ignore the seed, since no row could be repeated."""
    inits = [vars(each)["__init__"] for each in own_classes(cls) if "__init__" in vars(each)]
    try:
        for code in (cls, *map(inspect.unwrap, inits)):  # Each __init__ has been wrapped.
            refuse_unseeded_randomness(code)
    except AgentError as error:
        cause = str(error).rpartition(" Draw from")[0]
        raise AgentError(f"{cause} Draw from the model's self.random or self.rng.") from None


def _is_built_in_format(cls: type) -> bool:
    """Whether a built-in model decides who meets whom, and when the run ends."""
    return getattr(cls, "_pairs_itself", False)


def _uses(cls: type, attribute: str) -> bool:
    """Whether a method of the user's, or a function that one calls, mentions this attribute."""
    return any(attribute in each.__code__.co_names for each in functions_of(cls))


def _is_plain(value: object) -> bool:
    """Whether a manifest can store the value. Any other is a default in the user's own file."""
    return isinstance(value, str | int | float | list | tuple | dict | None)


def _without_folder(value: object) -> object:
    is_file = isinstance(value, str) and files.FILE_NAME.fullmatch(value)
    return str(value).replace("\\", "/").rpartition("/")[2] if is_file else value
