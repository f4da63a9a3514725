"""A results folder on disk.

Every file appears whole or not at all, so a run may be killed at any moment. A part's name is the
digest of its content, so damage is noticed.
"""

import io
import json
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Protocol

import filelock
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from pokerlab.abm.values.errors import AgentError, InputError, PokerlabError
from pokerlab.scenarios.experiment.manifest import FORMAT, Wanted, difference, digest
from pokerlab.scenarios.files.csv_files import csv_text

_SECONDS_IN_A_PART = 1.0  # of work: the most that a kill can cost, beyond the batches under way
_MANIFEST_KEYS = {"rules_version", "name", "seed", "tournaments", "scenario", "files", "points"}


class HasSummary(Protocol):
    @property
    def summary(self) -> pd.DataFrame: ...


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser()
        self._unwritten: list[pd.DataFrame] = []
        self._seconds = 0.0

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

    def refuse_another(self, wanted: Wanted) -> dict[str, Any] | None:
        """The manifest if the folder holds this experiment, or None if it holds none."""
        with self._explained():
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
        stored = self.manifest()
        if reason := difference(stored, wanted):
            raise InputError(
                f"{self.path} holds a different experiment ({reason}), so it was left untouched. "
                "Choose another folder."
            )
        return stored

    @contextmanager
    def writing(self, wanted: Wanted, results: HasSummary) -> Iterator[int]:
        """Locks the folder for one run, and gives the seed. Finished work is always kept."""
        with self._explained():
            self.path.mkdir(parents=True, exist_ok=True)
            lock = filelock.FileLock(self.path / ".lock")
            try:
                lock.acquire(timeout=0)
            except filelock.Timeout:
                raise InputError(
                    f"Another run is writing to {self.path}, so it was left untouched. Wait for "
                    "that run, or choose another folder."
                ) from None
        try:
            manifest = self._begin(wanted)
            try:
                yield manifest["seed"]
            finally:
                self._flush()
            if wanted.manifest["tournaments"] == manifest["tournaments"]:
                # The BOM makes Excel read it as UTF-8, and is left out where it is not needed.
                text = csv_text(results.summary)
                self._write("summary.csv", text.encode("utf-8" if text.isascii() else "utf-8-sig"))
        finally:
            lock.release()

    def add(self, rows: pd.DataFrame, seconds: float) -> None:
        self._unwritten.append(rows)
        self._seconds += seconds
        if self._seconds >= _SECONDS_IN_A_PART:
            self._flush()

    def parts(self, set_damaged_aside: bool = False) -> Iterator[pd.DataFrame]:
        for path in sorted((self.path / "parts").glob("[!.]*.parquet")):
            with self._explained():
                content = path.read_bytes()
            if path.name == _part_name(content):
                yield pq.read_table(pa.BufferReader(content)).to_pandas()
            elif set_damaged_aside:
                with self._explained():
                    (self.path / "damaged").mkdir(exist_ok=True)
                    path.replace(self.path / "damaged" / path.name)
                logging.getLogger("pokerlab").warning(
                    f"{path} is damaged. It was moved to damaged/, and its rows are played again."
                )
            else:
                raise InputError(
                    f"{path} is damaged. The other parts are whole. Run the scenario into this "
                    "folder again, and the missing rows are played anew."
                )

    def _begin(self, wanted: Wanted) -> dict[str, Any]:
        stored = self.refuse_another(wanted)  # Again, now that no other run can change it.
        manifest = dict(stored or wanted.manifest)
        manifest["tournaments"] = max(manifest["tournaments"], wanted.manifest["tournaments"])
        if manifest != stored:
            self._write("manifest.json", json.dumps(manifest, indent=1).encode())
        contents = {digest(content): content for content in wanted.files.values()}
        for name, expected in manifest["files"].items():
            if name in wanted.files and not self.has_file(name, expected):
                self._write(name, contents[expected])
        return manifest

    def has_file(self, name: str, expected_digest: str) -> bool:
        path = self.path / name
        return path.is_file() and digest(path.read_bytes()) == expected_digest

    def _flush(self) -> None:
        if not self._unwritten:
            return
        try:
            rows = pd.concat(self._unwritten, ignore_index=True)
            table = pa.Table.from_pandas(rows, preserve_index=False)
        except (pa.ArrowException, OverflowError) as error:
            raise AgentError(f"A reporter must return one type of value. {error}") from None
        table, buffer = (
            table.replace_schema_metadata({"pokerlab_format": str(FORMAT)}),
            io.BytesIO(),
        )
        pq.write_table(table, buffer)
        self._write(f"parts/{_part_name(buffer.getvalue())}", buffer.getvalue())
        self._unwritten, self._seconds = [], 0.0

    def _write(self, name: str, content: bytes) -> None:
        path, draft = self.path / name, self.path / ".draft"
        with self._explained():
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                with draft.open("wb") as file:
                    file.write(content)
                    file.flush()
                    os.fsync(file.fileno())
                draft.replace(path)
            finally:
                with suppress(OSError):
                    draft.unlink()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise PokerlabError(
                f"Cannot use {self.path}: {error.strerror or error}. What is stored there is safe. "
                "Put that right and run the same command again, and it goes on where it stopped."
            ) from None


def _part_name(content: bytes) -> str:
    return f"{digest(content)[:20]}.parquet"
