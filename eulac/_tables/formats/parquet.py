"""Parquet: a file, or a folder of them with any ``key=value`` subfolders."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePath
from typing import IO, Any
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.parquet as pq

from ..address import Address, Location
from ..arrow_types import JSON, converted, within
from ..file import File
from ..notes import listed
from ..pieces import pieces
from ..table import Table
from .base import Format, Write

MAGIC, ENDINGS = b"PAR1", (".parquet", ".pq")
WHOLE, NO_KEY = re.compile(r"0|-?[1-9][0-9]{0,17}"), "__HIVE_DEFAULT_PARTITION__"


def is_part(path: Location) -> bool:
    if path.suffix.lower() in ENDINGS:
        return True
    with path.seeking() if isinstance(path, Address) else path.open("rb") as stream:
        return stream.read(4) == MAGIC


def parts_of(file: File) -> dict[Path, dict[str, Any]]:
    """Each file, with the columns that its folders' names stand for."""
    if not file.path.is_dir():
        return {file.plain: {}}
    chosen = {path: is_part(path) for path in file.parts}
    if others := [str(path) for path in chosen if not chosen[path]]:
        file.note(f"Of the folder {file.name}, {listed(others)} is left out: it is not Parquet.")
    names = (path.relative_to(file.path) for path in chosen if chosen[path])
    return {file.path / name: keys for name, keys in keyed(names).items()}


def keyed(names: Iterable[PurePath]) -> dict[PurePath, dict[str, Any]]:
    """``names`` start below the folder."""
    parts = {name: _keys(name) for name in names}
    spelt = {key for keys in parts.values() for key in keys if not WHOLE.fullmatch(keys[key])}
    return {
        name: {key: text if key in spelt else int(text) for key, text in keys.items()}
        for name, keys in parts.items()
    }


def _keys(path: PurePath) -> dict[str, str]:
    """As text, for Arrow would make one number of 007 and 7."""
    pairs = (folder.split("=", 1) for folder in path.parent.parts if "=" in folder)
    return {unquote(key): unquote(text) for key, text in pairs if text != NO_KEY}


def _read(file: File) -> Iterator[Table]:
    return read_parts(parts_of(file), file)


def read_parts(parts: Mapping[Path, dict[str, Any]], file: File) -> Iterator[Table]:
    return (block for piece in pieces(parts, file.origin) for block in piece.blocks())


def _count(file: File) -> int:
    return sum(pq.read_metadata(path).num_rows for path in parts_of(file))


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
    lambda file: file.head.startswith(MAGIC) or any(map(is_part, file.parts)),
    _read,
    _count,
    ENDINGS,
    _writing,
)
