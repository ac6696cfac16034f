"""A folder of delimited files with the same columns, read as one in the order of their names."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa

from ..file import File
from ..names import fold
from ..notes import listed
from ..table import Table
from . import delimited
from .base import Format


def _in_order(block: Table, first: Table) -> pa.Table:
    if block.columns == first.columns:
        return block.cells
    odd = set(map(fold, block.columns)) ^ set(map(fold, first.columns))
    if odd or len(block.columns) != len(first.columns):
        raise ValueError(
            f"{block.source} and {first.source} are in one folder, but differ in their columns "
            f"({listed(sorted(odd))})."
        )
    return pa.table([block.array(name) for name in first.columns], names=first.columns)


def _read(file: File) -> Iterator[Table]:
    first, done = None, 0
    for path in file.parts:
        part = File(path, file.expect, file.options)
        part.name = part.origin.name = f"{file.name}/{path.relative_to(file.path).as_posix()}"
        for block in delimited.FORMAT.read(part):
            first = block.take(slice(0)) if first is None else first
            file.origin.numbered = first.origin.numbered
            lines = np.arange(done, done := done + len(block)) + 1
            yield replace(block, cells=_in_order(block, first), lines=lines, origin=file.origin)


FORMAT = Format("folder", lambda file: file.path.is_dir(), _read)
