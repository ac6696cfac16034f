"""Labels that come back without their rows' features, and are matched to the batch by a key."""

import re
import zlib
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from .._tables import Table, read_labels
from .._tables.cells import texts
from .._tables.table import is_vector_type

KEY = "row_key"
CELL_KEY = re.compile(r"c\d+-([0-9a-f]+)-[0-9a-f]{8}")


def list_columns(table: Table) -> list[str]:
    return [own.name for own in table.cells.schema if is_vector_type(own.type)]


def has_vectors(table: Table) -> bool:
    return bool(table.vectors or list_columns(table))


def row_keys(table: Table) -> list[str]:
    """A name for each row of vectors, which a spreadsheet cannot carry: its line and a checksum."""
    parts = [part.values for part in table.vectors.values()]
    parts += [table.array(name).to_pylist() for name in list_columns(table)]
    keys = []
    for at, line in enumerate(table.lines):
        checksum = 0
        for part in parts:
            if sparse.issparse(part):
                stored = slice(*part.indptr[at : at + 2])
                places, values = part.indices[stored], part.data[stored].astype(np.float32)
            else:
                values = np.array(part[at], np.float32, ndmin=1)
                values = values[places := np.flatnonzero(values)]
            checksum = zlib.crc32(places.astype("<i8").tobytes() + values.tobytes(), checksum)
        keys.append(f"r{line}-{checksum:08x}")
    return keys


def keys_of(table: Table, columns: Sequence[str]) -> list[str]:
    """For rows of any kind. A checksum could give a cell away, so only ``columns`` enter it."""
    if has_vectors(table):
        return row_keys(table)
    names = {table.find(name) for name in columns if table.has(name)}
    return _cell_keys(
        table, sum(1 << at for at, name in enumerate(_leaves(table)) if name in names)
    )


def _leaves(table: Table) -> list[str]:
    return [leaf for column in table.columns for leaf in table.leaves(column)]


def _cell_keys(table: Table, mask: int) -> list[str]:
    """A row's line, the columns as bits by position, and a checksum of its cells in those."""
    names = [name for at, name in enumerate(_leaves(table)) if mask >> at & 1]
    columns = [texts(table, own) for own in names if not pa.types.is_nested(table.array(own).type)]
    return [
        f"c{line}-{mask:x}-{zlib.crc32(chr(0).join(row).encode(errors='replace')):08x}"
        for line, *row in zip(table.lines.tolist(), *columns, strict=True)
    ]


def _cells(table: Table, column: str) -> np.ndarray:
    return read_labels(table, column, check=False)


class KeyedLabels:
    """``column`` is ``KEY``, or an identifier that the batch has too."""

    def __init__(self, table: Table, column: str, labels: np.ndarray):
        self.column, self._table = column, table
        self._labels, self._met = dict[str, str](), defaultdict[str, set](set)
        for key, label in zip(_cells(table, column), labels, strict=True):
            if self._labels.setdefault(key, label) != label:
                raise ValueError(f"{self._place(key)}: this {column} is given two labels.")

    def _place(self, key: str) -> str:
        """Messages name a key by its line, as the identifier may be private."""
        table = self._table
        line = table.lines[_cells(table, self.column) == key][0]
        return f"{table.source}, {table.origin.unit} {line}"

    def fill(self, block: Table, labels: np.ndarray) -> None:
        """Only where ``labels`` has none."""
        if self.column == KEY:
            lines = [key[1:].partition("-")[0] for key in self._labels]
            rows = np.flatnonzero(pd.Index(block.lines).astype(str).isin(lines) & (labels == ""))
            table, found = block.take(rows), map(CELL_KEY.fullmatch, self._labels)
            ways = [_cell_keys(table, mask) for mask in {int(key[1], 16) for key in found if key}]
            ways += [row_keys(table)] if has_vectors(table) else []
            rows, keys = np.tile(rows, len(ways)), np.array(ways, object).ravel()
        elif block.has(self.column):
            rows = np.flatnonzero(labels == "")
            keys = _cells(block, self.column)[rows]
        else:
            return
        wanted = pd.Index(keys).isin(list(self._labels))
        for row, key in zip(rows[wanted], keys[wanted], strict=True):
            labels[row] = self._labels[key]
            self._met[key].add((block.source, block.lines[row]))

    def merge(self, copy: "KeyedLabels") -> None:
        """Take over the rows that a worker's copy has met."""
        for key, places in copy._met.items():
            self._met[key] |= places

    def check(self) -> None:
        """After all batches were read."""
        for key in self._labels:
            if not self._met[key]:
                raise ValueError(
                    f"{self._place(key)}: no unlabelled row has the {self.column} given there. "
                    "These labels come without features, so name their batch too."
                )
            if len(self._met[key]) > 1 and self.column != KEY:
                raise ValueError(
                    f"{self._place(key)}: several rows have the {self.column} given there, so it "
                    "does not say which one the label is for."
                )
