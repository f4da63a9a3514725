"""A scenario: a named set of parameters, perhaps with a grid or a list of points to sweep."""

import itertools
import logging
import math
import os
import tomllib
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self

import tomli_w
from pydantic import BeforeValidator, Field

from pokerlab.abm.kinds.files import FILE_NAME
from pokerlab.abm.kinds.trained import TRAINED_FILE, Trained
from pokerlab.abm.models.registry import DEFAULT_MODEL, MODELS, read_model, runs_of
from pokerlab.abm.values.distributions import FORMS, distribution_of
from pokerlab.abm.values.errors import InputError, unknown
from pokerlab.abm.values.reading import Seed, Settings, Whole, bad_value, items, key
from pokerlab.scenarios.experiment import keys
from pokerlab.scenarios.files.text import text_of

BUILT_IN = Path(__file__).parents[1] / "builtin"
MAX_POINTS = 10_000
MAX_TOURNAMENTS = 10**8  # in a whole sweep
MAX_FILE_BYTES = 2**20


class ExperimentSetup(Settings):
    """The keys of a scenario that are not its model's."""

    description: str = Field(default="", description="One line on what the scenario is for")
    model: Annotated[str, BeforeValidator(read_model)] = Field(
        default=DEFAULT_MODEL, description="The Mesa model: a built-in one, or FILE.py:NAME"
    )
    tournaments: Whole = Field(
        default=1000, ge=1, le=MAX_TOURNAMENTS, description="Runs of the model at each point"
    )
    seed: Seed | None = Field(default=None, description="By default one is drawn and reported")
    reporters: Any = Field(default=None, description="Your own columns: name = FILE.py:NAME")
    sweep: Any = Field(default=None, description="A list of values for each key to vary")
    points: Any = Field(default=None, description="A list of points, each a table of keys")


OWN_KEYS = tuple(ExperimentSetup.model_fields)


class Point(NamedTuple):
    parameters: dict[str, Any]  # the swept keys, and their values here
    settings: dict[str, Any]  # keyword arguments for the model


class Scenario:
    """The keys of an experiment with their values, perhaps with points to sweep.

    Args:
        values: The keys of a scenario file, as a dictionary.
        folder: What the files that it names are relative to: by default, the working folder.
        name: What its results are called: "scenario" by default.

    Example:
        >>> scenario = Scenario({"players": 8, "sweep": {"stack": [100, 500]}})
        >>> [point.parameters for point in scenario.points]
        [{'stack': 100}, {'stack': 500}]
    """

    def __init__(
        self, values: Mapping[str, Any], folder: str | Path = ".", name: str = "scenario"
    ) -> None:
        self._set_values(keys.tidy(values), Path(folder).resolve(), name)
        self._refuse_lost_parameters(values)

    def _set_values(self, values: dict[str, Any], folder: Path, name: str) -> None:
        """Stores values that `keys.tidy` returned, and checks the keys that are not the model's."""
        self.values, self.folder, self.name = values, folder, name
        plan = ExperimentSetup(**{k: v for k, v in values.items() if k in OWN_KEYS})
        self.description, self.model = plan.description, self._located(plan.model)
        self.tournaments, self.seed = plan.tournaments, plan.seed
        self._listed = [{}] if plan.points is None else _listed(plan.points)
        # The keys that the list of points sets. Unlike those of `sweep`, they vary together.
        self.listed_keys = list(dict.fromkeys(name for point in self._listed for name in point))
        if plan.points is not None:
            self.values["points"] = self._listed
        self.sweep = _grid(plan.sweep or {}, self.tournaments, len(self._listed))
        for name in self.sweep:
            if key(name) in map(key, self.listed_keys):
                raise InputError(f"{name} is both in [sweep] and in the points. Leave one out.")

    def _refuse_lost_parameters(self, given: Mapping[str, Any]) -> None:
        """Raises if a tilt rule's parameter is set, but a varying `tilt` would overwrite it."""
        for name in map(keys.spelled, given):
            if name.startswith("tilt.") and "tilt" in (*self.sweep, *self.listed_keys):
                raise InputError(
                    f"{name} would be lost, since tilt varies. Sweep it too, over its one value."
                )

    @classmethod
    def load(cls, source: "str | Path | Mapping[str, Any] | Scenario") -> "Scenario":
        """Reads a scenario.

        Args:
            source: The name of a built-in scenario, the path of a TOML file, or a dictionary.

        Returns:
            The `Scenario`. One that is given as `source` is returned as it is.

        Example:
            >>> Scenario.load("skill").name
            'skill'
        """
        if isinstance(source, Scenario):
            return source
        if isinstance(source, Mapping):
            return cls(source)
        path = locate(source)
        try:
            values = keys.parse_toml(_read_text(path))
            return cls(values, "." if path.parent == BUILT_IN else path.parent, path.stem)
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"{path} is not valid TOML: {_with_advice(error, path)}") from None

    def with_values(self, changes: Mapping[str, Any]) -> Self:
        """Returns a copy with some keys set. A swept key that is set is no longer swept.

        A new `model` drops, with a notice, the scenario's keys that mean nothing in that model.

        Args:
            changes: The new values by their dotted keys, as `--set` takes them.

        Example:
            >>> len(Scenario({"sweep": {"stack": [100, 500]}}).with_values({"stack": 200}).points)
            1
        """

        def as_from_folder(file: str) -> str:
            is_here = self.folder != Path.cwd() and Path(file).is_file()
            return _relative(Path(file).resolve(), self.folder) if is_here else file

        changes = {
            name: _listed(value) if key(name) == "points" and value is not None else value
            for name, value in changes.items()
        }
        changes = map_files(changes, as_from_folder)
        fixed = [key(keys.spelled(name)) for name in changes]

        def without(values: Mapping[str, Any], names: list[str]) -> dict[str, Any]:
            return {
                name: value
                for name, value in values.items()
                if not any(f"{key(name)}.".startswith(f"{each}.") for each in names)
            }

        lists = [value or [] for name, value in changes.items() if key(name) == "points"]
        listed = [key(name) for points in lists for point in points for name in point]
        idle = self._idle_keys(changes)
        kept = without(self.values, idle) | {"sweep": without(self.sweep, fixed + listed + idle)}
        if self.listed_keys:
            taken = [name.removeprefix("sweep.") for name in fixed]
            kept["points"] = [without(point, taken) for point in self._listed]
            if not any(kept["points"]):
                del kept["points"]
        scenario = object.__new__(type(self))
        scenario._set_values(keys.merged(kept, changes), self.folder, self.name)
        scenario._refuse_lost_parameters(changes)
        return scenario

    def _idle_keys(self, changes: Mapping[str, Any]) -> list[str]:
        """Returns its keys that a new built-in model would refuse, as a tournament does `rake`."""
        model = {key(name): value for name, value in changes.items()}.get("model", self.model)
        if key(model) == key(self.model) or key(model) not in MODELS:
            return []
        setup = runs_of(key(model)).setup_class
        refused = {*getattr(setup, "other_models_keys", ())}
        if self.model in MODELS:
            refused |= {*runs_of(self.model).setup_class.model_fields} - {*setup.model_fields}
        if idle := [name for name in (*self.values, *self.sweep) if name in refused]:
            logging.getLogger("pokerlab").info(
                f"The model {model} has no {' or '.join(idle)}, so that part of {self.name} is "
                "left out."
            )
        return idle

    @cached_property
    def points(self) -> list[Point]:
        """Each listed point with every combination of swept values, the last changing fastest."""
        points = []
        for listed, *cell in itertools.product(self._listed, *self.sweep.values()):
            parameters = listed | dict(zip(self.sweep, cell, strict=True))
            values = keys.with_values(self.values, parameters) if parameters else self.values
            settings = {name: value for name, value in values.items() if name not in OWN_KEYS}
            points.append(Point(parameters, self._located(settings)))
        return points

    @property
    def reporters(self) -> Any:
        return self._located(self.values.get("reporters"))

    def to_toml(self) -> str:
        """Returns the text of a scenario file that gives the same results from any folder.

        Example:
            >>> print(Scenario({"players": 8}).to_toml())
            players = 8
        """
        return tomli_w.dumps(storable(self._located(self.values)))

    def _located(self, values: Any) -> Any:
        return map_files(values, lambda file: str(self.folder / Path(file).expanduser()))


def built_in_names() -> list[str]:
    first = ["skill", "tilt", "simplest"]
    names = sorted(path.stem for path in BUILT_IN.glob("*.toml"))
    return sorted(names, key=lambda name: first.index(name) if name in first else len(first))


def locate(source: str | Path) -> Path:
    """Returns the file of a built-in scenario, or else the user's file of that name."""
    path = Path(source).expanduser()
    if isinstance(source, str) and key(source) in built_in_names():
        return BUILT_IN / f"{key(source)}.toml"
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a TOML file, or a built-in scenario.")
    if not path.exists():
        beside = [str(other) for other in path.parent.glob("*.toml")]
        raise unknown("scenario or file", str(source), [*built_in_names(), *beside])
    return path


def map_files(value: Any, change: Callable[[str], str]) -> Any:
    """Copies nested values, applying `change` to the file of each `FILE.py:NAME` or `FILE.npz`."""
    if isinstance(value, Mapping):
        return {
            map_files(name, change): item if name == "description" else map_files(item, change)
            for name, item in value.items()
        }
    if isinstance(value, list | tuple):
        return [map_files(item, change) for item in value]
    if not isinstance(value, str):
        return value
    prefix = next((p for p in ("sweep.population.", "population.") if value.startswith(p)), "")
    if value.startswith("population.py:"):
        prefix = ""
    found = FILE_NAME.fullmatch(value.removeprefix(prefix))
    found = found if found and found["name"] else TRAINED_FILE.fullmatch(value.removeprefix(prefix))
    if not found:
        return value
    file = change(found["file"].replace("\\", "/"))
    return prefix + file + found.string[found.end("file") :]


def storable(value: Any) -> Any:
    """Returns the values in a form that TOML and JSON can hold, or raises if there is none."""
    if isinstance(value, Mapping):
        return {
            storable(name): "none" if item is None else storable(item)
            for name, item in value.items()
            if item is not None or name == "max_raises"
        }
    if isinstance(value, list | tuple):
        return ["none" if item is None else storable(item) for item in value]
    if hasattr(value, "adjacency"):  # a networkx graph
        from pokerlab.abm.models.season.networks import as_lists

        return as_lists(value)
    if isinstance(value, Trained):
        raise InputError(f"A file cannot hold {value.name}. Save it, and name it as FILE.npz.")
    if hasattr(value, "ppf") and (trait := distribution_of("a parameter", value)):
        if trait.frozen:
            raise InputError(f"A file cannot hold {trait}, but only {', '.join(FORMS)}.")
        return str(trait)
    if callable(value) or isinstance(value, Settings):
        raise InputError(
            f"{getattr(value, '__name__', repr(value))} is a Python object, which a file cannot "
            "hold. Put it in a .py file, and name it as FILE.py:NAME."
        )
    value = value.item() if hasattr(value, "item") else value  # one of numpy's numbers
    return value if isinstance(value, str | int | float) else str(value)


def _listed(given: Any) -> list[dict[str, Any]]:
    """Reads the points of `[[points]]` or of a DataFrame, each as a table with dotted keys."""
    if hasattr(given, "columns"):
        if not given.columns.is_unique:
            raise InputError("points: two columns have one name.")
        given = given.to_dict("records")
    if not (
        isinstance(given, list | tuple)
        and all(isinstance(point, Mapping) for point in given)
        and any(given)
    ):
        raise bad_value(
            "points", given, "should be tables of keys, each under [[points]], or a DataFrame"
        )
    if len(given) > MAX_POINTS:
        raise InputError(f"points: there are {len(given):,}. The limit is {MAX_POINTS:,}.")
    points = [keys.dotted(point) for point in given]
    for number, point in enumerate(points):
        for name, value in point.items():
            if name.partition(".")[0] in OWN_KEYS:
                raise InputError(f"points: {name} cannot vary. Give it once, above [[points]].")
            if isinstance(value, float) and math.isnan(value):
                raise InputError(f"points: point {number} has no value for {name}.")
    return points


def _grid(sweep: Mapping[str, Any], tournaments: int, listed: int) -> dict[str, list[Any]]:
    grid = {}
    for name, given in sweep.items():
        if name.partition(".")[0] in OWN_KEYS:
            raise InputError(f"sweep: {name} cannot be swept. Give it once, above [sweep].")
        given = keys.typed(given) if isinstance(given, str) else given
        grid[name] = keys.typed_list(given) if isinstance(given, str) else items(given)
        if not grid[name]:
            raise InputError(f"sweep: {name} has no values. List some, as in [500, 10000].")
    points = listed * math.prod(map(len, grid.values()))
    if points > MAX_POINTS:
        sizes = " × ".join(f"{len(values)} of {name}" for name, values in grid.items())
        sizes = f"{listed} listed points × " * (listed > 1) + sizes
        raise InputError(f"sweep: {sizes} make {points:,} points. The limit is {MAX_POINTS:,}.")
    if points * tournaments > MAX_TOURNAMENTS:
        raise InputError(
            f"tournaments = {tournaments} at {points:,} points makes {points * tournaments:,}. "
            f"The limit is {MAX_TOURNAMENTS:,} in all."
        )
    return grid


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path} is too large for a scenario. The limit is 1 MB.")
    try:
        text = text_of(data)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if not text.strip():
        raise InputError(f"{path} is empty. `pokerlab scenarios skill` prints one to start from.")
    return text


def _with_advice(error: tomllib.TOMLDecodeError, path: Path) -> str:
    number = str(error).rpartition("at line ")[2].partition(",")[0]
    if not number.isdigit():
        return f"{error}. Look for an unclosed bracket or quote."
    return (
        f"{error}. The line is: {_read_text(path).split(chr(10))[int(number) - 1].strip()}\n"
        'Write text in straight quotes ("rising"), true and false in small letters, numbers like '
        "10000 or 0.25, paths with /, and each key once."
    )


def _relative(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # They are on two drives.
        return str(path)
