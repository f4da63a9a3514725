"""A player with a memory that it has been trained to, and the file that holds one."""

import ast
import hashlib
import inspect
import json
import os
import pickle
import re
import sys
import warnings
import zipfile
from collections.abc import Mapping, Sequence
from contextvars import ContextVar
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Self

import numpy as np

from pokerlab.abm.compiling.inspection import functions_of
from pokerlab.abm.kinds import catalogue, files
from pokerlab.abm.rules.marks import Agent, mark_of
from pokerlab.abm.values.display import facts_html
from pokerlab.abm.values.errors import AgentError, InputError
from pokerlab.abm.values.reading import Word, checked, items, key

FORMAT = 1
TRAINED_FILE = re.compile(r"\s*(?P<file>.+?\.npz)\s*(:(?P<rest>.*))?", re.I)

Layers = list[Mapping[str, Any]]
_LOADING: ContextVar[tuple[Path, ...]] = ContextVar("loading", default=())
_HEADER = "pokerlab"  # the array that says what the others are
# Built-in agents that cannot play without a memory, and so are in no catalogue.
_UNLISTED = {"best_reply": "pokerlab.abm.holdem.theory.charts:best_reply"}


@dataclass(frozen=True, eq=False)
class Trained:
    """An agent whose players begin with a memory that was trained.

    A frozen one begins every hand with that memory, and is told of no hand or match. The agent
    may also be a function, as a best reply's is. A prepared one gets the memory as keywords.
    """

    agent: Agent = field(repr=False)
    name: str
    parameters: dict[str, Any]
    memory: dict[str, Any] = field(repr=False)  # the player's own attributes
    matches: int  # that it has been trained on
    frozen: bool = True

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Trained) and (self.agent, self.digest) == (
            other.agent,
            other.digest,
        )

    def __hash__(self) -> int:
        return hash(self.digest)

    def _repr_html_(self) -> str:
        facts = {"matches trained": f"{self.matches:,}", "frozen": self.frozen, **self.parameters}
        return facts_html(self.name, facts | {"memory": ", ".join(self.memory)})

    @cached_property
    def digest(self) -> str:
        found = hashlib.sha256(repr((self.frozen, self.parameters)).encode())
        for name, value in sorted(self.memory.items()):
            is_array = isinstance(value, np.ndarray)
            text = _literal(value) if not is_array else str(value.shape)
            found.update(f"{name}={text}".encode() + (b"" if text else pickle.dumps(value)))
            found.update(value.tobytes() if is_array else b"")
        return found.hexdigest()[:16]

    def learning(self) -> Self:
        """Returns the same agent, but with players who go on learning."""
        return (
            replace(self, frozen=False, name=f"{self.name}:frozen=false") if self.frozen else self
        )

    def as_given(self, layers: Sequence[Mapping[str, Any]]) -> tuple[Self, Layers]:
        """Applies what a user wrote after its name, and returns it with its parameters."""
        given = {key(name): value for layer in layers for name, value in layer.items()}
        if others := set(given) - {"frozen"}:
            raise InputError(
                f"{self.name} keeps the parameters that it was trained with, so it takes no "
                f"{min(others)}. It takes only frozen."
            )
        frozen = checked("frozen", given.get("frozen", self.frozen), Word[bool])
        if not frozen and not isinstance(self.agent, type):
            raise InputError(f"{self.agent.__name__} is no Player, so it cannot go on learning.")
        return self if frozen == self.frozen else replace(self, frozen=frozen), [self.parameters]

    def put_into(self, player: object) -> None:
        own = vars(player)
        for name, value in self.memory.items():
            old = own.get(name, value)
            if isinstance(value, np.ndarray) and np.shape(old) != value.shape:
                raise AgentError(
                    f"{self.name} was trained with self.{name} of the shape {value.shape}, and "
                    f"now makes one of {np.shape(old)}. Use the game and the code of its training."
                )
            if isinstance(old, dict) and type(old) is not type(value):  # such as a defaultdict
                old.clear()
                dict.update(old, deepcopy(value))
            else:
                own[name] = deepcopy(value)
        if self.frozen:
            own["learning"] = False

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the agent to `path`, a `.npz` file that can then be named like any agent.

        The file holds no code and no pickle: it names the class's own Python file, relative to
        itself.
        """
        file = Path(path).expanduser().resolve()
        if file.suffix.lower() != ".npz":
            raise InputError(f"Cannot save a trained agent as {file.name}. End the name with .npz.")
        kind = "trained player" if isinstance(self.agent, type) else "best reply"
        if file.is_file() and file.stat().st_size and saved_as(file) != kind:
            raise InputError(
                f"{str(file)!r} exists and is no {kind} of pokerlab's, so it was left untouched. "
                "Name another file."
            )
        arrays = {
            k: v for k, v in self.memory.items() if type(v) is np.ndarray and v.dtype != object
        }
        others = {name: value for name, value in self.memory.items() if name not in arrays}
        header = {"format": FORMAT, "agent": _address(self.agent, file), "matches": self.matches}
        header |= {"parameters": _literals(self.parameters), "memory": _literals(others)}
        header |= {} if isinstance(self.agent, type) else {"game": _game_of(self.agent)}
        draft = file.with_name(f".{file.name}")
        try:
            with draft.open("wb") as out:
                named: Any = {f"self.{name}": array for name, array in arrays.items()}
                np.savez_compressed(out, **named | {_HEADER: np.array(json.dumps(header))})
            draft.replace(file)
        except OSError as error:
            raise InputError(f"Cannot write {file}: {error.strerror}.") from None


def trained_of(spec: object) -> tuple[str, Trained, Layers] | None:
    """Returns the label, the agent and its arguments, if `spec` is a trained agent or its file."""
    if isinstance(spec, Trained):
        return spec.name, spec, []
    text = os.fspath(spec) if isinstance(spec, os.PathLike) else spec
    if not (found := isinstance(text, str) and TRAINED_FILE.fullmatch(text)):
        return None
    trained, parts = load_trained(found["file"]), items(found["rest"] or "")
    given = {part.rpartition("=")[0] or "frozen": part.rpartition("=")[2] for part in parts}
    written = "".join((found["rest"] or "").lower().split())
    return f"{trained.name}:{written}" if written else trained.name, trained, [given]


def load_trained(path: str | Path) -> Trained:
    file = Path(path).expanduser().resolve()
    header, arrays = _read(file)
    if found := files.FILE_NAME.fullmatch(header["agent"]):
        if file in _LOADING.get():
            raise InputError(
                f"{file.name} needs {found['file']}, which uses {file.name} when it is imported. "
                'Put that part under if __name__ == "__main__":'
            )
        if not (source := file.parent / found["file"]).exists():
            raise InputError(
                f"{file.name} holds only a memory, and its class is in {source}, which is missing. "
                "Keep the two files together."
            )
        token = _LOADING.set((*_LOADING.get(), file))
        try:
            agents = [files.load_name(str(source), found["name"], "agent")]
        finally:
            _LOADING.reset(token)
    elif header["agent"] in _UNLISTED:
        agents = [resolve_name(_UNLISTED[header["agent"]])]
    else:
        agents = catalogue.agents_named(header["agent"])
    if "game" in header:  # A function, whose name may stand for another in each game.
        fitting = [each for each in agents if _game_of(each) == header["game"]]
    else:
        fitting = list(filter(catalogue.is_player_class, agents))
    if not fitting:
        raise InputError(f"{file.name} was trained from {header['agent']}, which is no Player.")
    agent, memory = fitting[0], header["memory"] | arrays
    if found and isinstance(agent, type) and (lost := sorted(set(memory) - _names_in(agent))):
        warnings.warn(
            f"{file.name} was trained with self.{', self.'.join(lost)}, which {found['file']} no "
            "longer names, so it may play untrained. Train it again.",
            stacklevel=1,
        )
    return Trained(agent, file.stem, header["parameters"], memory, header["matches"])


def source_of(file: Path) -> Path | None:
    """Returns the Python file that a saved agent names, unless its class is an installed one."""
    found = files.FILE_NAME.fullmatch(_read(file)[0]["agent"])
    return (file.parent / found["file"]).resolve() if found else None


def saved_as(file: Path) -> str | None:
    """Says whether a file holds a "trained player", a "best reply", or neither."""
    try:
        return "best reply" if "game" in _read(file)[0] else "trained player"
    except InputError:
        return None


def _read(file: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    try:
        with np.load(file, allow_pickle=False) as stored:
            header = json.loads(str(stored[_HEADER]))
            if header["format"] > FORMAT:
                raise InputError(
                    f"{file} has format {header['format']}, and this pokerlab reads up to "
                    f"{FORMAT}. Upgrade pokerlab."
                )
            for part in ("parameters", "memory"):
                header[part] = {name: ast.literal_eval(v) for name, v in header[part].items()}
            return header, {name[5:]: stored[name] for name in stored if name != _HEADER}
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror or error}.") from None
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, SyntaxError, EOFError, zipfile.BadZipFile):
        raise InputError(f"{file} is damaged, or is no trained agent of pokerlab's.") from None


def _names_in(agent: type) -> set[str]:
    """Returns every name by which the agent's code could reach an attribute."""
    codes, names = [function.__code__ for function in functions_of(agent)], set[str]()
    for code in codes:
        names.update(code.co_names, (each for each in code.co_consts if isinstance(each, str)))
        codes += filter(inspect.iscode, code.co_consts)
    return names


def _game_of(agent: Agent) -> str | None:
    mark = mark_of(agent)
    return mark.game.name() if mark and mark.game else None


def _address(agent: Agent, file: Path) -> str:
    """Returns the text by which the saved file names the agent."""
    if _UNLISTED.get(agent.__name__) == f"{agent.__module__}:{agent.__name__}":
        return agent.__name__
    for name in catalogue.names():
        if key(name) == key(agent.__name__) and agent in catalogue.agents_named(name):
            return name
    module = sys.modules.get(agent.__module__)
    source = getattr(module, "__file__", None)
    if not (source and Path(source).is_file() and getattr(module, agent.__name__, None) is agent):
        raise InputError(
            f"{agent.__name__} is not at the top of a Python file, so a saved agent could not find "
            "it again. Put it into one, and train it as FILE.py:NAME."
        )
    return (
        f"{Path(os.path.relpath(Path(source).resolve(), file.parent)).as_posix()}:{agent.__name__}"
    )


def _literals(values: Mapping[str, object]) -> dict[str, str]:
    texts = {name: _literal(value) for name, value in values.items()}
    if unfit := [name for name, text in texts.items() if not text]:
        raise InputError(
            f"{unfit[0]} cannot be saved. A trained agent's file holds numpy arrays, and finite "
            "numbers, texts, tuples, lists, sets and dictionaries of them."
        )
    return texts


def _literal(value: object) -> str:
    """Returns the value as text that `ast.literal_eval` reads, or "" if there is no such text."""

    def plain(item: Any) -> Any:
        if isinstance(item, dict):
            return {plain(name): plain(each) for name, each in item.items()}
        if type(item) in (tuple, list, set):
            return type(item)(map(plain, item))
        return item.item() if isinstance(item, np.generic) else item

    try:
        ast.literal_eval(text := repr(plain(value)))
    except (ValueError, SyntaxError):
        return ""
    return text
