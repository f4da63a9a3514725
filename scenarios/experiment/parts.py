"""Reads and writes the parts of a results folder: Parquet files that name their experiment."""

import io
import json
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from pokerlab.scenarios.experiment.copies import digest, digests_in
from pokerlab.scenarios.experiment.manifest import FORMAT, cells_of
from pokerlab.scenarios.experiment.seeds import tournament_seed

ROW = ["point", "tournament"]  # the columns that tell one row from another

# The types that a column can have. Each can hold the values of those before it.
_WIDENING = (pa.types.is_null, pa.types.is_boolean, pa.types.is_integer, pa.types.is_floating)


class Part(NamedTuple):
    name: str
    rows: pd.DataFrame
    schema: pa.Schema

    @property
    def is_marked(self) -> bool:
        """Whether the part names its experiment. Parts written by release 1.0.0 do not."""
        return b"pokerlab_experiment" in (self.schema.metadata or {})


def name_of(content: bytes) -> str:
    return f"{digest(content)[:20]}.parquet"


def decode(content: bytes) -> Part:
    table = pq.read_table(pa.BufferReader(content))
    empty = {field.name: float for field in table.schema if pa.types.is_null(field.type)}
    rows = table.to_pandas()
    return Part(name_of(content), rows.astype(empty) if empty else rows, table.schema)


def table_of(rows: pd.DataFrame) -> pa.Table:
    return pa.table({name: _array(column) for name, column in rows.items()})


def encode(table: pa.Table, types: Mapping[str, pa.DataType], marks: Mapping[str, str]) -> bytes:
    names, buffer = table.column_names, io.BytesIO()
    schema = pa.schema([(name, types[name]) for name in names], marks)
    pq.write_table(table.cast(schema, safe=False), buffer)
    return buffer.getvalue()


def widened(types: Mapping[str, pa.DataType], schema: pa.Schema) -> dict[str, pa.DataType]:
    """Returns for each column the narrowest type that holds both `types` and `schema`."""

    def width(kind: pa.DataType) -> int:
        return next((n for n, test in enumerate(_WIDENING) if test(kind)), len(_WIDENING))

    found = {field.name: field.type for field in schema}
    return dict(types) | {
        name: max(types.get(name, kind), kind, key=width) for name, kind in found.items()
    }


def _array(column: "pd.Series[Any]") -> pa.Array:
    if column.isna().all():
        return pa.nulls(len(column))
    try:
        return pa.array(
            column.astype(float) if column.dtype.kind == "u" else column, from_pandas=True
        )
    except (pa.ArrowException, OverflowError):  # bools among numbers, or a number past 2⁶³
        return pa.array(column.astype(float), from_pandas=True)


class ExperimentMarks:
    """Marks the parts of one manifest's experiment, and recognises the parts of any other."""

    def __init__(self, manifest: Mapping[str, Any]) -> None:
        self._manifest = manifest
        self._cells = cells_of([point["parameters"] for point in manifest["points"]])
        fixed = [manifest[name] for name in ("rules_version", "seed", "reporters", "points")]
        self._experiment = digest(json.dumps(fixed, sort_keys=True).encode())[:20]

    @property
    def metadata(self) -> dict[str, str]:
        return {
            "pokerlab_format": str(FORMAT),
            "pokerlab_experiment": self._experiment,
            "pokerlab_files": " ".join(sorted(self._files())),
        }

    def objection(self, part: Part) -> str | None:
        """Returns why a part belongs to another experiment, or None if no reason shows."""
        manifest, marks = self._manifest, part.schema.metadata
        if part.is_marked:
            if marks[b"pokerlab_experiment"].decode() != self._experiment:
                return "it has another seed or other settings"
            is_ours = self._files() >= set(marks[b"pokerlab_files"].decode().split())
            return None if is_ours else "it was played with other files"
        if "unmarked_parts" in manifest:
            return None if part.name in manifest["unmarked_parts"] else "it was not written here"
        rows = part.rows
        if not {*ROW, "seed", *self._cells[0], *manifest["reporters"]} <= set(rows):
            return "it has other columns"
        if rows["point"].max() >= len(self._cells):
            return "it has more points"
        if rows["tournament"].max() >= manifest["tournaments"]:
            return "it has more tournaments"
        for row in rows.drop_duplicates("point").to_dict("records"):
            if row["seed"] != tournament_seed(manifest["seed"], row["point"], row["tournament"]):
                return "it has another seed"
            for name, value in self._cells[row["point"]].items():
                if row[name] != value:
                    return f"it has another {name}"
            kinds = manifest["points"][row["point"]]["kinds"]
            if kinds and row.get("champion_kind") not in kinds:
                return "it has other kinds"
        return None

    def _files(self) -> set[str]:
        return {each[:12] for each in digests_in(self._manifest).values()}


def disagreement(stored: pd.DataFrame, other: pd.DataFrame) -> str | None:
    """Describes the first value in which two tables differ, in the rows and columns of both."""
    one, two = (rows.drop_duplicates(ROW).set_index(ROW) for rows in (stored, other))
    one, two = one.align(two, join="inner")
    for name in one:
        for (point, tournament), old, new in zip(one.index, one[name], two[name], strict=True):
            if not _are_same(old, new):
                return f"tournament {tournament} of point {point} has {name} = {old}, and {new}"
    return None


def _are_same(one: Any, other: Any) -> bool:
    if pd.isna(one) or pd.isna(other):
        return bool(pd.isna(one) and pd.isna(other))
    if isinstance(one, str) or isinstance(other, str):
        return bool(one == other)
    # Another machine may round a sum differently.
    return bool(np.isclose(float(one), float(other), rtol=1e-11, atol=1e-14))
