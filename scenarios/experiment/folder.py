"""A results folder on disk.

Every file appears whole or not at all, so a run may be killed at any moment. A part's name is the
digest of its content, so damage is noticed.
"""

import copy
import json
import logging
import os
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from pokerlab.abm.kinds.data_files import digest_of
from pokerlab.abm.values.errors import InputError, PokerlabError
from pokerlab.scenarios.experiment import locks, parts
from pokerlab.scenarios.experiment.copies import Original, changed, digest, shown
from pokerlab.scenarios.experiment.manifest import FORMAT, Wanted, difference
from pokerlab.scenarios.experiment.parts import Part
from pokerlab.scenarios.files.csv_files import csv_text

_SECONDS_IN_A_PART = 1.0  # the most finished work that is lost if a run is killed
_RESULTS = ("parts", "damaged", "summary.csv")
_MANIFEST_KEYS = {"rules_version", "name", "seed", "tournaments", "scenario", "files", "points"}


class Folder:
    """Reads and writes one results folder: its manifest, its parts and its copies of files."""

    def __init__(self, path: Path) -> None:
        self.path = path.expanduser()
        self._unwritten: list[pd.DataFrame] = []
        self._seconds = 0.0
        self._manifest: dict[str, Any] = {}  # while writing
        self._types: dict[str, pa.DataType] = {}  # of the columns, wide enough for every part
        self._schemas: dict[str, pa.Schema] = {}  # by part

    def manifest(self) -> dict[str, Any]:
        path = self.path / "manifest.json"
        try:
            stored = json.loads(path.read_text(encoding="utf-8-sig"))
        except (FileNotFoundError, NotADirectoryError):
            raise InputError(
                f"{self.path} is no results folder: it has no manifest.json."
            ) from None
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot read {path}: {error}. Restore it from a copy.") from None
        if isinstance(stored, dict) and isinstance(stored.get("format"), int):
            if stored["format"] > FORMAT:
                raise InputError(
                    f"{self.path} has format {stored['format']}, and this pokerlab reads up to "
                    f"{FORMAT}. Upgrade pokerlab."
                )
            if set(stored) >= _MANIFEST_KEYS:
                return stored
        raise InputError(f"{path} is not a manifest of pokerlab's. Choose another folder.")

    def stored(self) -> dict[str, Any] | None:
        """Returns the manifest, or None if the folder is free for a new experiment."""
        with self._explaining_errors():
            if self.path.exists() and not self.path.is_dir():
                raise InputError(f"{self.path} is a file. Results need a folder.")
            if not (self.path / "manifest.json").exists():
                for name in ("parts", "files", "summary.csv"):
                    if (self.path / name).exists():
                        raise InputError(
                            f"{self.path} has a {name} but no manifest.json, so it was left "
                            "untouched. Choose another folder."
                        )
                return None
        return self.manifest()

    def refuse_another(self, wanted: Wanted) -> dict[str, Any] | None:
        """Raises if the folder holds another experiment. Returns its manifest, if it has one.

        An experiment that has no results gives way, as after a mistake in its very first run.
        """
        stored = self.stored()
        if stored and (reason := difference(stored, wanted)):
            if not any((self.path / name).exists() for name in _RESULTS):
                return None
            raise InputError(
                f"{self.path} holds a different experiment ({reason}), so it was left untouched. "
                "Choose another folder."
            )
        return stored

    @contextmanager
    def locked(self) -> Iterator[None]:
        with self._explaining_errors():
            self.path.mkdir(parents=True, exist_ok=True)
            self._lock = locks.lock(self.path)
        try:
            with self._explaining_errors():  # A run that was killed or paused may have left one.
                for draft in self.path.glob(".draft*"):
                    draft.unlink(missing_ok=True)
            yield
        finally:
            self._lock.release()

    def _require_lock(self) -> None:
        if not locks.is_held(self._lock):
            raise PokerlabError(
                f"Another run took over {self.path} while this one was paused, so this one has "
                "stopped. What is stored there is safe."
            )

    @contextmanager
    def writing(self, wanted: Wanted, summary: Callable[[], pd.DataFrame]) -> Iterator[None]:
        """Opens the folder for new rows, and stores all finished work when the block ends.

        The folder must be locked, and its parts must have been read and checked.
        """
        stored = self.refuse_another(wanted)
        manifest = self._manifest = copy.deepcopy(stored or wanted.manifest)
        manifest["tournaments"] = max(manifest["tournaments"], wanted.manifest["tournaments"])
        manifest.setdefault("working_folder", wanted.copies.working_folder)
        manifest.setdefault("unmarked_parts", sorted(self._schemas))
        self._marks = parts.ExperimentMarks(manifest)
        self.store_files(wanted.copies.originals(), is_changed=manifest != stored)
        try:
            yield
        finally:
            self._flush()
        if wanted.manifest["tournaments"] == manifest["tournaments"]:
            # The BOM makes Excel read it as UTF-8, and is left out where it is not needed.
            text = csv_text(summary())
            self._write("summary.csv", text.encode("utf-8" if text.isascii() else "utf-8-sig"))

    def store_files(self, originals: Iterable[Original], is_changed: bool = False) -> None:
        """Lists users' files in the manifest, and copies those that the folder lacks."""
        originals = list(originals)
        if name := changed(self._manifest, originals):
            raise self._has_changed(name)
        copies = {}
        for each in originals:
            if each.section == "files" and not self.has_file(each.name, each.digest):
                copies[each.name] = self._content(each)
            section = self._manifest.setdefault(each.section, {})
            is_changed |= each.name not in section
            section[each.name] = each.digest
        if is_changed:
            self._write("manifest.json", json.dumps(self._manifest, indent=1).encode())
        for name, content in copies.items():
            self._write(name, content)

    def add(self, rows: pd.DataFrame, seconds: float) -> None:
        self._unwritten.append(rows)
        self._seconds += seconds
        if self._seconds >= _SECONDS_IN_A_PART:
            self._flush()

    def rows(self) -> Iterator[pd.DataFrame]:
        """Yields the rows of each part, and raises if two parts disagree about a tournament."""
        manifest = self.manifest()
        seen = np.zeros((len(manifest["points"]), manifest["tournaments"]), bool)
        for part in self.parts():
            wanted = part.rows["tournament"].to_numpy() < seen.shape[1]
            places = tuple(part.rows[name].to_numpy()[wanted] for name in parts.ROW)
            if seen[places].any():
                self._refuse_conflicts(part)
            seen[places] = True
            yield part.rows

    def _refuse_conflicts(self, part: Part) -> None:
        for other in takewhile(lambda other: other.name != part.name, self.parts()):
            if reason := parts.disagreement(other.rows, part.rows):
                raise InputError(
                    f"One of {other.name} and {part.name} in {self.path / 'parts'} is a part of "
                    f"another experiment: {reason}. Run the scenario into this folder to learn "
                    "which, and move that one out."
                )

    def parts(self, resuming: bool = False) -> Iterator[Part]:
        """Yields each part, and raises for one that belongs to another experiment.

        A damaged part raises too, unless a run is `resuming`. Then it is moved aside.
        """
        # The parts are listed before the manifest is read, so that it covers them all even while
        # another run is writing.
        paths = sorted((self.path / "parts").glob("[!.]*.parquet"))
        marks = parts.ExperimentMarks(self.manifest())
        for path in paths:
            with self._explaining_errors():
                content = path.read_bytes()
            if path.name != parts.name_of(content):
                self._damaged(path, resuming)
                continue
            part = parts.decode(content)
            if reason := marks.objection(part):
                raise InputError(
                    f"{path} is a part of another experiment: {reason}. Move it out of this folder."
                )
            if resuming:
                self._schemas[part.name] = part.schema
                self._types = parts.widened(self._types, parts.table_of(part.rows).schema)
            yield part

    def has_file(self, name: str, expected_digest: str) -> bool:
        return digest_of(self.path / name) == expected_digest

    def _damaged(self, path: Path, set_aside: bool) -> None:
        if not set_aside:
            raise InputError(
                f"{path} is damaged. The other parts are whole. Run the scenario into this "
                "folder again, and the missing rows are played anew."
            )
        with self._explaining_errors():
            self._require_lock()
            (self.path / "damaged").mkdir(exist_ok=True)
            path.replace(self.path / "damaged" / path.name)
        logging.getLogger("pokerlab").warning(
            f"{path} is damaged. It was moved to damaged/, and its rows are played again."
        )

    def _content(self, original: Original) -> bytes:
        if isinstance(original.source, bytes):
            return original.source
        with suppress(OSError):
            if digest(content := original.source.read_bytes()) == original.digest:
                return content
        raise self._has_changed(original.name)

    def _has_changed(self, name: str) -> InputError:
        return InputError(
            f"The file {shown(name)} is not the same as when this experiment began, or differs on "
            f"a worker. No row that was played with the other version is in {self.path}. Restore "
            "the file, or choose another folder."
        )

    def _flush(self) -> None:
        if not self._unwritten:
            return
        self._write_part(parts.table_of(pd.concat(self._unwritten, ignore_index=True)))
        self._unwritten, self._seconds = [], 0.0
        # A reporter's first 0.5 may come after many whole numbers, or its first text after Nones.
        for name, schema in list(self._schemas.items()):
            if any(field.type != self._types[field.name] for field in schema):
                path = self.path / "parts" / name
                with self._explaining_errors():
                    rows = parts.decode(path.read_bytes()).rows
                    if self._write_part(parts.table_of(rows)) != name:
                        path.unlink()
                        del self._schemas[name]

    def _write_part(self, table: pa.Table) -> str:
        self._types = parts.widened(self._types, table.schema)
        content = parts.encode(table, self._types, self._marks.metadata)
        name = parts.name_of(content)
        self._write(f"parts/{name}", content)
        self._schemas[name] = pq.read_schema(pa.BufferReader(content))
        return name

    def _write(self, name: str, content: bytes) -> None:
        path, draft = self.path / name, self.path / f".draft-{uuid.uuid4().hex}"
        with self._explaining_errors():
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                with draft.open("wb") as file:
                    file.write(content)
                    file.flush()
                    os.fsync(file.fileno())
                self._require_lock()
                draft.replace(path)
            finally:
                with suppress(OSError):
                    draft.unlink()

    @contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise PokerlabError(
                f"Cannot use {self.path}: {error.strerror or error}. What is stored there is safe. "
                "Put that right and run the same command again, and it goes on where it stopped."
            ) from None
