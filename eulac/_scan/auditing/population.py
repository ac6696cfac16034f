"""The rows that an audit is about: those of all batches, numbered through from 0."""

from __future__ import annotations

import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from ..._tables import Table
from ..._tables.cells import category, texts
from ..._tables.names import fold
from ..returned import has_vectors, row_keys

if TYPE_CHECKING:
    from ..gathering import Batch, Gathered

CHECKSUMS = 2**21  # three bytes of a key


@dataclass
class Picked:
    """Rows of one batch, in its order."""

    batch: Batch
    table: Table
    positions: np.ndarray  # among the rows of all batches
    own_positions: np.ndarray  # in its file
    unlabelled: np.ndarray  # whether no other input has given it a label


def pick(batches: Sequence[Batch], positions: np.ndarray) -> Iterator[Picked]:
    offset = 0
    for batch in batches:
        start, tables, own, unlabelled = 0, [], [], []
        for block in batch.blocks("Reading"):
            places = start + np.arange(len(block))
            if (rows := np.isin(offset + places, positions)).any():
                tables.append(block.take(rows))
                own.append(places[rows])
                unlabelled.append(batch.labels(block, start)[rows] == "")
            start += len(block)
        if tables:
            places = np.concatenate(own)
            table = Table.concat(tables)
            yield Picked(batch, table, offset + places, places, np.concatenate(unlabelled))
        offset += start


def members(batches: Sequence[Batch]) -> np.ndarray:
    """A mask over all positions. Labels from elsewhere change nothing: any row can be drawn."""
    return np.concatenate([_members(batch) for batch in batches])


def _members(batch: Batch) -> np.ndarray:
    if not batch.holds_labelled:
        return np.ones(batch.source.rows or 0, bool)
    start, parts = 0, []
    for block in batch.blocks("Reading"):
        parts.append(batch.reader.own(block, start) == "")
        start += len(block)
    return np.concatenate(parts)


def checksums(table: Table, gathered: Gathered, discreet: bool = False) -> list[int]:
    """Of the columns that the labelled rows have too, whatever the format and the options.

    A ``discreet`` one leaves out the ignored columns, as a short cell can be worked out from it.
    """
    labelled, images = gathered.labelled[0].table, [*map(fold, gathered.image)]
    names = sorted({fold(name) for name in table.columns if name and labelled.has(name)})
    names = [name for name in names if not (discreet and name in map(fold, gathered.ignore))]
    columns = [[key.partition("-")[2] for key in row_keys(table)]] if has_vectors(table) else []
    for name in names:
        with suppress(ValueError):  # several columns have the name
            if name != fold(gathered.label) and not pa.types.is_nested(table.array(name).type):
                # An image's path depends on where the command runs, and its file's name does not.
                cells = texts(table, name)
                columns.append([_plain(Path(c).name if name in images else c) for c in cells])
    rows = zip(*columns, strict=True) if columns else [()] * len(table)
    return [zlib.crc32("\0".join(row).encode(errors="replace")) % CHECKSUMS for row in rows]


def _plain(cell: str) -> str:
    cell = category(cell)
    with suppress(ValueError), np.errstate(over="ignore"):
        return np.float32(float(cell.replace(",", ".")) + 0.0).astype("<f4").tobytes().hex()
    return cell
