"""Writing rows back with columns added, block by block."""

import sys
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace
from typing import Any, Self

import pyarrow as pa

from .address import Location, location
from .arrow_types import arrow_column
from .atomic import replacing
from .compression import content_ending, packing
from .formats import FORMATS
from .notes import note
from .table import Table


class RowWriter:
    """The ending tells the format, which is CSV for any unknown one; "-" is standard output."""

    def __init__(self, path: str | Location):
        self.path = location(path)

    def __enter__(self) -> Self:
        ending = content_ending(self.path)
        named = (kind for kind in FORMATS.values() if ending in kind.endings)
        if (kind := next(named, None)) is None and ending not in ("", ".txt"):
            note(f"{self.path} is written as CSV: eulac writes no {ending} files.")
        writing = (kind or FORMATS["delimited"]).writing
        assert writing
        with ExitStack() as stack:
            if str(self.path) == "-":
                sys.stdout.flush()
                stream: Any = sys.stdout.buffer
                stack.callback(stream.flush)
            else:
                scratch = stack.enter_context(replacing(self.path))
                stream = stack.enter_context(scratch.open("wb"))
            stream = stack.enter_context(packing(stream, self.path))
            self._write = stack.enter_context(writing(stream, self.path))
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *failure: Any) -> None:
        self._stack.__exit__(*failure)

    def write(self, table: Table, added: Mapping[str, Any]) -> None:
        for name in sorted(set(added) & set(table.columns)):
            raise ValueError(f"{table.source} already has a column {name!r}; rename it.")
        arrays = [arrow_column(values) for values in added.values()]
        arrays = [a.cast(pa.string()) if pa.types.is_null(a.type) else a for a in arrays]
        cells = pa.table([*table.cells.columns, *arrays], names=[*table.columns, *added])
        self._write(replace(table, cells=cells))
