"""Decides where a results folder keeps its copies of users' code and of the data that it reads."""

import hashlib
import itertools
import os
import posixpath
import types
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pokerlab.abm.kinds import files
from pokerlab.abm.kinds.data_files import DataFile, Reads, digest_of
from pokerlab.abm.kinds.trained import source_of
from pokerlab.abm.values.errors import InputError
from pokerlab.scenarios.experiment.scenario import Scenario, map_files, storable

Read = Sequence[Iterable[DataFile]]  # for each file that the scenario names, what it has read


class Original(NamedTuple):
    """A user's file that an experiment depends on."""

    name: str  # its place in the folder, or its whole path if it is only compared
    digest: str
    source: bytes | Path

    @property
    def section(self) -> str:
        """The key of the manifest under which the file's digest is stored."""
        return "files" if self.name.startswith("files/") else "outside_files"


class Copies:
    """Gives each of a scenario's files its place in a results folder.

    `stored` is the manifest that the folder already has. The places in it are kept.
    """

    def __init__(self, scenario: Scenario, stored: Mapping[str, Any] | None = None) -> None:
        self._folder, self._stored = scenario.folder, dict(stored["files"] if stored else {})
        self._homes: dict[Path, str] = {}
        self._named: dict[Path, files.UserFile] = {}
        self.values = map_files(storable(scenario.values), self._place_named)
        self.reads = [file.reads for file in self._named.values()]
        # The copy of the working folder, where code that opens "table.npy" finds it.
        here = self._homes.get(Path.cwd(), "files/working")
        self.working_folder: str = (stored or {}).get("working_folder", here)

    def code(self) -> Iterator[Original]:
        for path, file in self._named.items():
            for source, content in file.sources.items():
                name = f"{self._homes[path.parent]}/{source.relative_to(path.parent).as_posix()}"
                yield Original(name, digest(content), content)

    def data(self, read: Read) -> Iterator[Original]:
        for path, data_files in zip(self._named, read, strict=True):
            for file in sorted(data_files, key=str):
                yield Original(self._place_data(file, path.parent), file.digest, file.path)

    def originals(self) -> list[Original]:
        """Returns the files known before play, with any stored data that has not been read yet."""
        found = [*self.code(), *self.data([each.files for each in self.reads])]
        unread = self._stored.keys() - {each.name for each in found}
        for (folder, home), name in itertools.product(self._homes.items(), sorted(unread)):
            path = folder / name.removeprefix(f"{home}/")
            if name.startswith(f"{home}/") and (now := digest_of(path)):
                found.append(Original(name, now, path))
        return found

    def unshared(self) -> list[str]:
        """Returns the Python files that the scenario has and the folder lacks, or the reverse."""
        here = {each.name for each in self.originals()}
        named = {f"{self._homes[path.parent]}/{path.name}" for path in self._named}
        code = {name for name in self._stored if name.lower().endswith(".py")}
        return sorted((named - self._stored.keys()) | (code - here))

    def _place_named(self, file: str) -> str:
        """Returns the place of a file that the scenario names.

        Files from one folder stay together, so that they can import each other.
        """
        path = (self._folder / Path(file).expanduser()).resolve()
        if path not in self._named:
            is_trained = path.suffix.lower() == ".npz"
            self._named[path] = self._trained(path) if is_trained else files.load(path)
        if path.parent not in self._homes:
            own = digest(self._named[path].sources[path])
            homes = [f"files/{n + 1}" for n in range(len(self._stored) + len(self._homes) + 1)]
            free = [home for home in homes if home not in self._homes.values()]
            same = (home for home in free if self._stored.get(f"{home}/{path.name}") == own)
            self._homes[path.parent] = next(same, free[0])
        return f"{self._homes[path.parent]}/{path.name}"

    def _trained(self, path: Path) -> files.UserFile:
        """Reads a trained agent's file as if it were code, and places the file of its class too."""
        if source := source_of(path):
            if source.parent != path.parent:
                raise InputError(
                    f"A results folder keeps a copy of {path.name} and of {source.name}, which it "
                    "names. Save the trained agent into the same folder as that file."
                )
            self._place_named(str(source))
        return files.UserFile(types.ModuleType(path.stem), {path: path.read_bytes()}, {}, Reads([]))

    def _place_data(self, file: DataFile, folder: Path) -> str:
        """Returns the place where the copied code will look for a data file.

        A file that is far away, or hidden and so perhaps secret, keeps its own path and is not
        copied.
        """
        home = self.working_folder if file.relative else self._homes[folder]
        if file.path.anchor == folder.anchor:
            way = file.relative or Path(os.path.relpath(file.path, folder)).as_posix()
            name = posixpath.normpath(f"{home}/{way}")
            is_near = name.startswith(f"{home}/") or (
                home == "files/1" and name.startswith("files/") and not name[6].isdigit()
            )
            if is_near and "/." not in name:
                return name
        return file.path.as_posix()


def digests_in(manifest: Mapping[str, Any]) -> dict[str, str]:
    """Returns the digest of every file that the experiment has used, by the file's name."""
    return {**manifest["files"], **manifest.get("outside_files", {})}


def changed(manifest: Mapping[str, Any], originals: Iterable[Original]) -> str | None:
    """Returns the name of a file that differs from the stored one or was read in two versions."""
    known = digests_in(manifest)
    for each in originals:
        if known.setdefault(each.name, each.digest) != each.digest:
            return each.name
    return None


def shown(name: str) -> str:
    """Returns a stored file's name as its author knows it, without the `files/1/`."""
    return name.split("/", 2)[-1] if name.startswith("files/") else name


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
