"""JSON Lines with an object for each row, or one JSON array of such objects."""

import json
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json

from ..address import Location
from ..arrow_types import JSON, is_vector_type, mended, plain, python_values, within
from ..cells import is_text
from ..compression import content_ending
from ..file import File, split_lines
from ..limits import MOST_JSON_CHARACTERS, MOST_JSON_DEPTH, block_rows, check_width
from ..table import Table
from . import json_types
from .base import Format, Write

START = re.compile(r'\s*(?:(?://|#|```).*\n\s*)?(\[\s*)?\{\s*"')  # a comment is refused as JSON
CHUNK_CHARACTERS = 8_000_000
MOST_EMPTY_CELLS = 10_000_000
SHAPE = "The file must have an object for each row: one on each line, or all in one array."
SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def _start(file: File) -> re.Match[str] | None:
    return START.match(file.head[:2000].decode(file.encoding, "ignore").removeprefix("\ufeff"))


def _too_deep(where: str) -> ValueError:
    return ValueError(f"{where}: the JSON is nested too deeply; the limit is {MOST_JSON_DEPTH}.")


def _parse(text: str, line: int, file: File) -> Any:
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        raise ValueError(
            f"{file.name}, line {line + error.lineno - 1}: not JSON ({error.msg}). {SHAPE}"
        ) from None
    except RecursionError:
        raise _too_deep(f"{file.name}, line {line}") from None
    if SURROGATE.search(text):
        spelled = json.dumps(value, ensure_ascii=False)
        if (whole := mended(spelled)) != spelled:
            file.note(f"{file.name} has half of a character, as in a text cut short; it is now �.")
            return json.loads(whole)
    return value


def _is_array(file: File) -> bool:
    return bool((start := _start(file)) and start[1])


def _lines(file: File) -> Iterator[dict[int, str]]:
    """Those that are not blank, by their numbers."""
    file.origin.unit, at = "line", 1
    for chunk in map(split_lines, file.chunks(CHUNK_CHARACTERS)):
        yield {n: line.rstrip() for n, line in enumerate(chunk, at) if line.strip()}
        at += len(chunk)


def _objects(lines: dict[int, str], file: File) -> dict[int, Any]:
    return {at: _parse(line, at, file) for at, line in lines.items()}


def _parsed(file: File) -> Iterator[dict[int, Any]]:
    if not _is_array(file):
        return (_objects(lines, file) for lines in _lines(file))
    if len(text := next(file.chunks(MOST_JSON_CHARACTERS))) > MOST_JSON_CHARACTERS:
        raise ValueError(
            f"{file.name} is one JSON array, above the limit of {MOST_JSON_CHARACTERS:,} "
            "characters. Save it as JSON Lines."
        )
    return iter([dict(enumerate(_parse(text, 1, file), 1))])


def _check_size(names: int, rows: int, cells: int, source: str) -> None:
    check_width(names, source)
    if names * rows > 100 * cells + MOST_EMPTY_CELLS:
        raise ValueError(f"{source} has {names:,} keys that few rows share; use LIBSVM.")


def _schema(file: File) -> dict[str, pa.DataType]:
    """A pass of its own, as a key may first appear on the last line."""
    kinds, rows, cells = dict[str, pa.DataType](), 0, 0
    for records in _parsed(file):
        for at, record in records.items():
            if not isinstance(record, dict):
                raise ValueError(f"{file.name}, {file.origin.unit} {at}: not a JSON object.")
        columns = json_types.by_key(records.values())
        rows, cells = rows + len(records), cells + sum(map(len, columns.values()))
        _check_size(len(kinds.keys() | columns.keys()), rows, cells, file.name)
        for name, values in columns.items():
            try:
                kinds[name] = json_types.widened(kinds.get(name, pa.null()), values)
            except json_types.TooDeep:
                raise _too_deep(f"{file.name}, key {name!r}") from None
    kinds = {name: json_types.settled(kind) for name, kind in kinds.items()}
    if rows == 1 and all(pa.types.is_nested(k) and not is_vector_type(k) for k in kinds.values()):
        raise ValueError(f"{file.name} is one JSON object. {SHAPE}")
    return kinds


def _by_arrow(lines: dict[int, str], kinds: dict[str, pa.DataType]) -> pa.Table | None:
    """Many times as fast, where no type is mixed or unknown and every character is whole."""
    text, inner = "\n".join(lines.values()), [own for k in kinds.values() for own in within(k)]
    if JSON in inner or pa.null() in inner or SURROGATE.search(text):
        return None
    try:
        return pa.json.read_json(
            pa.BufferReader(data := text.encode()),
            pa.json.ReadOptions(use_threads=False, block_size=len(data) + 1),
            pa.json.ParseOptions(explicit_schema=pa.schema(kinds)),
        )
    except pa.ArrowException:  # such as a key that an object has twice
        return None


def _cells(records: dict[int, Any], kinds: dict[str, pa.DataType]) -> pa.Table:
    values = ([record.get(name) for record in records.values()] for name in kinds)
    return pa.table(list(map(json_types.column, values, kinds.values())), names=list(kinds))


def _read(file: File) -> Iterator[Table]:
    kinds = file.learnt = file.learnt or _schema(file)
    is_array = _is_array(file)
    for chunk in _parsed(file) if is_array else _lines(file):
        places, size = list(chunk), block_rows(len(kinds))
        for start in range(0, len(places), size):
            rows = {at: chunk[at] for at in places[start : start + size]}
            if is_array or (cells := _by_arrow(rows, kinds)) is None:
                cells = _cells(rows if is_array else _objects(rows, file), kinds)
            yield Table(cells, np.array(list(rows)), {}, file.origin)


def _finite(value: Any) -> Any:
    """JSON has no NaN."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    return [_finite(item) for item in value] if isinstance(value, list) else value


def _json_values(column: pa.ChunkedArray) -> list[Any]:
    if pa.types.is_float64(column.type) or pa.types.is_float32(column.type):
        return pc.if_else(pc.is_finite(column), column, None).to_pylist()
    if column.type != JSON:
        column = plain(column)
    values = python_values(column)
    return values if is_text(column.type) else list(map(_finite, values))


@contextmanager
def _writing(stream: IO[bytes], path: Location) -> Iterator[Write]:
    is_array, rows = content_ending(path) == ".json", 0
    spell = json.JSONEncoder(ensure_ascii=False, default=str).encode

    def write(table: Table) -> None:
        nonlocal rows
        if len(set(table.columns)) < len(table.columns):
            raise ValueError(
                f"{table.source} has columns of the same name, which JSON cannot hold."
            )
        columns = map(_json_values, table.cells.columns)
        records = (dict(zip(table.columns, row, strict=True)) for row in zip(*columns, strict=True))
        text = (",\n" if is_array else "\n").join(map(spell, records))
        stream.write((f"{',' if rows else ''}\n{text}" if is_array else f"{text}\n").encode())
        rows += len(table)

    stream.write(b"[" * is_array)
    yield write
    stream.write(b"\n]\n" * is_array)


FORMAT = Format(
    "jsonl", lambda file: bool(_start(file)), _read, None, (".json", ".jsonl", ".ndjson"), _writing
)
