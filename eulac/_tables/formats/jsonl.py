"""JSON Lines with an object for each row, or one JSON array of such objects."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa

from ..arrow_types import is_vector_type
from ..cells import TEXT
from ..compression import content_ending
from ..file import File, split_lines
from ..limits import MOST_JSON_CHARACTERS, block_rows, check_width
from ..table import Table
from .base import Format, Write

START = re.compile(r'\s*(?:(?://|#|```).*\n\s*)?(\[\s*)?\{\s*"')  # a comment is refused as JSON
CHUNK_CHARACTERS = 8_000_000
MOST_EMPTY_CELLS = 10_000_000
SHAPE = "The file must have an object for each row: one on each line, or all in one array."
MIXED = (pa.ArrowException, OverflowError, TypeError)  # what Arrow makes of a mixture of types


def _start(file: File) -> re.Match[str] | None:
    return START.match(file.head[:2000].decode(file.encoding, "ignore").removeprefix("\ufeff"))


def _parse(text: str, line: int, source: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise ValueError(
            f"{source}, line {line + error.lineno - 1}: not JSON ({error.msg}). {SHAPE}"
        ) from None
    except RecursionError:
        raise ValueError(f"{source}, line {line}: the JSON is nested too deeply.") from None


def _parsed(file: File) -> Iterator[dict[int, Any]]:
    if (start := _start(file)) and start[1]:
        if len(text := next(file.chunks(MOST_JSON_CHARACTERS))) > MOST_JSON_CHARACTERS:
            raise ValueError(
                f"{file.name} is one JSON array, above the limit of {MOST_JSON_CHARACTERS:,} "
                "characters. Save it as JSON Lines."
            )
        yield dict(enumerate(_parse(text, 1, file.name), 1))
        return
    file.origin.unit, at = "line", 1
    for chunk in map(split_lines, file.chunks(CHUNK_CHARACTERS)):
        lines = enumerate(chunk, at)
        yield {n: _parse(line.rstrip(), n, file.name) for n, line in lines if line.strip()}
        at += len(chunk)


def _check_size(names: int, rows: int, cells: int, source: str) -> None:
    check_width(names, source)
    if names * rows > 100 * cells + MOST_EMPTY_CELLS:
        raise ValueError(f"{source} has {names:,} keys that few rows share; use LIBSVM.")


def _common(kind: pa.DataType, values: list[Any]) -> pa.DataType:
    """The type that holds the earlier values and these; for a mixture, text."""
    try:
        schemas = [pa.schema({"": kind}), pa.schema({"": pa.array(values).type})]
        return pa.unify_schemas(schemas, promote_options="permissive").types[0]
    except MIXED:
        return TEXT


def _schema(file: File) -> dict[str, pa.DataType]:
    """A pass of its own, as a key may first appear on the last line."""
    kinds, rows, cells = dict[str, pa.DataType](), 0, 0
    for records in _parsed(file):
        columns = defaultdict(list)
        for at, record in records.items():
            if not isinstance(record, dict):
                raise ValueError(f"{file.name}, {file.origin.unit} {at}: not a JSON object.")
            for name, value in record.items():
                columns[name].append(value)
        rows, cells = rows + len(records), cells + sum(map(len, columns.values()))
        _check_size(len(kinds.keys() | columns.keys()), rows, cells, file.name)
        for name, values in columns.items():
            kinds[name] = _common(kinds.get(name, pa.null()), values)
    if rows == 1 and all(pa.types.is_nested(k) and not is_vector_type(k) for k in kinds.values()):
        raise ValueError(f"{file.name} is one JSON object. {SHAPE}")
    return kinds


def _column(values: list[Any], kind: pa.DataType) -> pa.Array:
    if kind == TEXT:
        values = [v if v is None or isinstance(v, str) else json.dumps(v) for v in values]
    return pa.array(values, kind)


def _read(file: File) -> Iterator[Table]:
    kinds = file.schema = file.schema or _schema(file)
    for records in _parsed(file):
        lines, size = list(records), block_rows(len(kinds))
        for block in (lines[at : at + size] for at in range(0, len(lines), size)):
            rows = [records[line] for line in block]
            columns = {n: _column([row.get(n) for row in rows], kind) for n, kind in kinds.items()}
            yield Table(pa.table(columns), np.array(block), {}, file.origin)


def _finite(value: Any) -> Any:
    """JSON has no NaN."""
    if isinstance(value, float):
        return value if np.isfinite(value) else None
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    return [_finite(item) for item in value] if isinstance(value, list) else value


@contextmanager
def _writing(stream: IO[bytes], path: Path) -> Iterator[Write]:
    is_array, rows = content_ending(path) == ".json", 0

    def write(table: Table) -> None:
        nonlocal rows
        if len(set(table.columns)) < len(table.columns):
            raise ValueError(
                f"{table.source} has columns of the same name, which JSON cannot hold."
            )
        for record in table.cells.to_pylist():
            text = json.dumps(_finite(record), ensure_ascii=False, default=str)
            stream.write((f"{',' if rows else ''}\n{text}" if is_array else f"{text}\n").encode())
            rows += 1

    stream.write(b"[" * is_array)
    yield write
    stream.write(b"\n]\n" * is_array)


FORMAT = Format(
    "jsonl", lambda file: bool(_start(file)), _read, None, (".json", ".jsonl", ".ndjson"), _writing
)
