"""Parquet files as runs of row groups, each of which any machine can read alone."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from .address import Address, Location
from .arrow_types import converted, workable
from .cells import TEXT
from .limits import PIECE_ROWS, block_rows, check_width
from .table import Origin, Table, is_row_number


@dataclass
class Piece:
    part: Location
    groups: dict[int, int]  # each row group's bytes, by which the file is known again
    keys: dict[str, Any]  # the columns that its folders' names stand for
    start: int  # its first row's position among all parts
    rows: int
    kinds: dict[str, pa.DataType]  # of all parts' columns
    counted: list[dict[str, Any]]  # a named index that pandas stored as a range
    origin: Origin

    def blocks(self) -> Iterator[Table]:
        done = self.start
        for batch in self._batches():
            rows = done + np.arange(len(batch))
            stored = {key: pa.repeat(value, len(batch)) for key, value in self.keys.items()}
            stored |= dict(zip(batch.schema.names, batch.columns, strict=True))
            columns = {str(i["name"]): i["start"] + i["step"] * rows for i in self.counted}
            for name, kind in self.kinds.items():
                column = stored[name] if name in stored else pa.nulls(len(rows), kind)
                columns[name] = converted(pa.chunked_array([column]), kind)
            yield Table(pa.table(columns), rows + 1, {}, self.origin)
            done += len(rows)

    def _batches(self) -> Iterator[pa.RecordBatch]:
        with _open(self.part) as file:
            if self.groups.items() <= _group_bytes(file.metadata).items():
                size = block_rows(_width(file.metadata))
                yield from filter(len, file.iter_batches(size, [*self.groups], use_threads=False))
                return
        raise ValueError(f"{self.origin.name} changed while eulac was using it. Run again.")


@contextmanager
def _open(part: Location) -> Iterator[pq.ParquetFile]:
    if isinstance(part, Address):  # in few, large requests
        with part.seeking() as stream, pq.ParquetFile(stream, pre_buffer=True) as file:
            yield file
    else:  # not a row group at once
        os.stat(part)  # Arrow's own error would not name the file
        with pq.ParquetFile(part, buffer_size=65_536, pre_buffer=False) as file:
            yield file


def _group_bytes(metadata: pq.FileMetaData) -> dict[int, int]:
    return {at: metadata.row_group(at).total_byte_size for at in range(metadata.num_row_groups)}


def _width(metadata: pq.FileMetaData) -> int:
    """The values in a row, those of its lists included, and long texts as many."""
    group = metadata.row_group(0)
    values = sum(group.column(at).num_values for at in range(group.num_columns))
    return max(values, group.total_byte_size // 16) // max(1, group.num_rows)


def _runs(metadata: pq.FileMetaData) -> Iterator[tuple[dict[int, int], int]]:
    """Row groups that follow each other, and their number of rows."""
    groups, rows = {}, 0
    for at, size in _group_bytes(metadata).items():
        groups[at], rows = size, rows + metadata.row_group(at).num_rows
        if rows >= PIECE_ROWS:
            yield groups, rows
            groups, rows = {}, 0
    if rows:
        yield groups, rows


def _common(name: str, kinds: list[pa.DataType], source: str) -> pa.DataType:
    """A type for a column that the parts store in several ways."""
    if all(kind == kinds[0] for kind in kinds):
        return kinds[0]
    kinds = [kind.value_type if pa.types.is_dictionary(kind) else kind for kind in kinds]
    try:
        schemas = [pa.schema({name: kind}) for kind in kinds]
        return pa.unify_schemas(schemas, promote_options="permissive").types[0]
    except pa.ArrowException:
        if any(map(pa.types.is_nested, kinds)):
            found = " and ".join(dict.fromkeys(map(str, kinds)))
            raise ValueError(f"In the parts of {source}, column {name!r} holds {found}.") from None
        return TEXT


def pieces(parts: Mapping[Any, dict[str, Any]], origin: Origin) -> list[Piece]:
    """``parts`` has each file's keys. Only the files' footers are read."""
    schemas, runs = [], []
    for part in parts:
        with _open(part) as file:
            schemas.append(file.schema_arrow)
            runs += [(part, groups, rows) for groups, rows in _runs(file.metadata)]
    if len(set(schemas[0].names)) < len(schemas[0].names):
        raise ValueError(f"{origin.name} has columns of the same name; rename them.")
    index = (schemas[0].pandas_metadata or {}).get("index_columns", [])  # as pandas stores it
    counted = [i for i in index if isinstance(i, dict) and i["name"] and len(parts) == 1]
    schemas += [pa.Table.from_pylist([keys]).schema for keys in parts.values()]
    stored = defaultdict(list)
    for field in (field for schema in schemas for field in schema if not is_row_number(field.name)):
        stored[field.name].append(workable(field.type))
    kinds = {name: _common(name, own, origin.name) for name, own in stored.items()}
    kinds = {name: kinds[name] for name in [*map(str, index), *kinds] if name in kinds}
    check_width(len(kinds), origin.name)
    found, start = [], 0
    for part, groups, rows in runs:
        found.append(Piece(part, groups, parts[part], start, rows, kinds, counted, origin))
        start += rows
    return found
