"""Writing rows with our columns beside the user's."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import pyarrow as pa

from .._store.model import free_name
from .._tables import RowWriter, Table
from .._tables.address import Location
from .._tables.arrow_types import converted
from .._tables.notes import note


def beside(block: Table, columns: Mapping[str, Any]) -> dict[str, Any]:
    """Under names that the block does not have."""
    return {free_name(name, block.columns): values for name, values in columns.items()}


def write_blocks(
    path: Location, blocks: Iterable[tuple[Table, Mapping[str, Any]]], first: Table | None = None
) -> None:
    """Rows with added columns, which never replace one of the user's."""
    with RowWriter(path) as writer:
        for block, columns in blocks:
            first = block if first is None else first
            for name in columns:
                if (free := free_name(name, first.columns)) != name:
                    note(f"{first.source} has a column {name!r}, so the added one is {free!r}.")
            writer.write(aligned(block, first), beside(first, columns))


def aligned(block: Table, first: Table) -> Table:
    """In the first batch's columns, so that several batches fit in one file."""
    if block.cells.schema == first.cells.schema:
        return block
    if extra := [name for name in block.columns if not first.has(name)]:
        note(f"The output lacks the column {extra[0]!r}, which {first.source} does not have.")
    try:
        arrays = [
            converted(block.stored(own.name), own.type)
            if block.has(own.name)
            else pa.nulls(len(block), own.type)
            for own in first.cells.schema
        ]
    except pa.ArrowException as error:
        raise ValueError(
            f"{block.source} and {first.source} cannot be written into one file ({error}); scan "
            "them one at a time for -o."
        ) from None
    return replace(block, cells=pa.table(arrays, names=first.columns))
