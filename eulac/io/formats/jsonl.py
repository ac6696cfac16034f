"""JSON Lines with an object for each row, or one JSON array of such objects."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa

from ..compression import content_ending
from ..file import File
from ..limits import check_width
from ..table import Table, arrow_column
from .base import Format, Write

START = re.compile(r'\ufeff?\s*(\[\s*)?\{\s*"')
MOST_EMPTY_CELLS = 50_000_000


def _start(file: File) -> re.Match[str] | None:
    return START.match(file.head[:2000].replace(b"\0", b"").decode("ascii", "ignore"))


def _parse(text: str, line: int, source: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise ValueError(
            f"{source}, line {line + error.lineno - 1}: not JSON ({error.msg}). The file must have "
            "one object on each line, or be one array of objects."
        ) from None
    except RecursionError:
        raise ValueError(f"{source}, line {line}: the JSON is nested too deeply.") from None


def _records(file: File) -> dict[int, Any]:
    if (start := _start(file)) and start[1]:
        return dict(enumerate(_parse("".join(file.lines()), 1, file.name), 1))
    file.origin.unit = "line"
    numbered = enumerate(file.lines(), 1)
    return {at: _parse(line.rstrip(), at, file.name) for at, line in numbered if line.strip()}


def _read(file: File) -> Iterator[Table]:
    records = _records(file)
    for at, record in records.items():
        if not isinstance(record, dict):
            raise ValueError(f"{file.name}, {file.origin.unit} {at}: not a JSON object.")
    names = list(dict.fromkeys(chain.from_iterable(records.values())))
    check_width(len(names), file.name)
    if len(names) * len(records) - sum(map(len, records.values())) > MOST_EMPTY_CELLS:
        raise ValueError(f"{file.name} has {len(names):,} keys that few rows share; use LIBSVM.")
    columns = {name: arrow_column([row.get(name) for row in records.values()]) for name in names}
    return Table(pa.table(columns), np.array(list(records)), {}, file.origin).blocks()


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
