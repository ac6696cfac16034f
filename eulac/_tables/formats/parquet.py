"""Parquet: a file, or a folder of them with any ``key=value`` subfolders."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any
from urllib.parse import unquote

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ..address import Location
from ..arrow_types import JSON, converted, within, workable
from ..cells import TEXT
from ..file import File
from ..limits import block_rows, check_width
from ..notes import listed
from ..table import Table, is_row_number
from .base import Format, Write

MAGIC, ENDINGS = b"PAR1", (".parquet", ".pq")
WHOLE, NO_KEY = re.compile(r"0|-?[1-9][0-9]{0,17}"), "__HIVE_DEFAULT_PARTITION__"


def _is_part(path: Path) -> bool:
    with path.open("rb") as stream:
        return path.suffix.lower() in ENDINGS or stream.read(4) == MAGIC


def _parts(file: File) -> dict[str, dict[str, Any]]:
    """Each file, with the columns that its folders' names stand for."""
    if not file.path.is_dir():
        return {str(file.plain): {}}
    chosen = {path: _is_part(path) for path in file.parts}
    if others := [str(path) for path in chosen if not chosen[path]]:
        file.note(f"Of the folder {file.name}, {listed(others)} is left out: it is not Parquet.")
    parts = {str(path): _keys(path.relative_to(file.path)) for path in chosen if chosen[path]}
    spelt = {key for keys in parts.values() for key in keys if not WHOLE.fullmatch(keys[key])}
    return {
        path: {key: text if key in spelt else int(text) for key, text in keys.items()}
        for path, keys in parts.items()
    }


def _keys(path: Path) -> dict[str, str]:
    """As text, for Arrow would make one number of 007 and 7."""
    pairs = (folder.split("=", 1) for folder in path.parent.parts if "=" in folder)
    return {unquote(key): unquote(text) for key, text in pairs if text != NO_KEY}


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


def _open(path: str) -> pq.ParquetFile:
    return pq.ParquetFile(path, buffer_size=65_536, pre_buffer=False)  # not a row group at once


def _width(metadata: pq.FileMetaData) -> int:
    """The values in a row, those of its lists included, and long texts as many."""
    if not metadata.num_rows:
        return 1
    group = metadata.row_group(0)
    values = sum(group.column(at).num_values for at in range(group.num_columns))
    return max(values, group.total_byte_size // 16) // max(1, group.num_rows)


def _batches(path: str, keys: dict[str, Any]) -> Iterator[dict[str, pa.Array]]:
    with _open(path) as part:
        for batch in part.iter_batches(block_rows(_width(part.metadata)), use_threads=False):
            constant = {key: pa.repeat(value, len(batch)) for key, value in keys.items()}
            yield constant | dict(zip(batch.schema.names, batch.columns, strict=True))


def _read(file: File) -> Iterator[Table]:
    return read_parts(_parts(file), file)


def read_parts(parts: dict[str, dict[str, Any]], file: File) -> Iterator[Table]:
    schemas = [pq.read_schema(path) for path in parts]
    if len(set(schemas[0].names)) < len(schemas[0].names):
        raise ValueError(f"{file.name} has columns of the same name; rename them.")
    index = (schemas[0].pandas_metadata or {}).get("index_columns", [])  # as pandas stores it
    counted = [i for i in index if isinstance(i, dict) and i["name"] and len(parts) == 1]
    schemas += [pa.Table.from_pylist([keys]).schema for keys in parts.values()]
    stored = defaultdict(list)
    for field in (field for schema in schemas for field in schema if not is_row_number(field.name)):
        stored[field.name].append(workable(field.type))
    kinds = {name: _common(name, own, file.name) for name, own in stored.items()}
    kinds = {name: kinds[name] for name in [*map(str, index), *kinds] if name in kinds}
    check_width(len(kinds), file.name)
    done = 0
    for path, keys in parts.items():
        for batch in _batches(path, keys):
            rows = done + np.arange(len(next(iter(batch.values()))))
            columns = {str(i["name"]): i["start"] + i["step"] * rows for i in counted}
            for name, kind in kinds.items():
                column = batch[name] if name in batch else pa.nulls(len(rows), kind)
                columns[name] = converted(pa.chunked_array([column]), kind)
            yield Table(pa.table(columns), rows + 1, {}, file.origin)
            done += len(rows)


def _count(file: File) -> int:
    return sum(pq.read_metadata(path).num_rows for path in _parts(file))


def _storable(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Parquet has no object without fields."""
    return converted(column, JSON) if pa.struct([]) in within(column.type) else column


@contextmanager
def _writing(stream: IO[bytes], path: Location) -> Iterator[Write]:
    with ExitStack() as stack:
        writer = None

        def write(table: Table) -> None:
            nonlocal writer
            cells = pa.table(list(map(_storable, table.cells.columns)), names=table.columns)
            # A dictionary of floats costs more time than all else, and seldom saves room.
            coded = [field.name for field in cells.schema if not pa.types.is_floating(field.type)]
            writer = writer or stack.enter_context(
                pq.ParquetWriter(stream, cells.schema, use_dictionary=coded)
            )
            writer.write_table(
                cells if cells.schema == writer.schema else cells.cast(writer.schema)
            )

        yield write


FORMAT = Format(
    "parquet",
    lambda file: file.head.startswith(MAGIC) or any(map(_is_part, file.parts)),
    _read,
    _count,
    ENDINGS,
    _writing,
)
