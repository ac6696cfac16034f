"""Labels that come back without their rows' features, and are matched to the batch by a key."""

import zlib
from collections import defaultdict

import numpy as np
import pandas as pd
from scipy import sparse

from .._tables import Table, read_labels
from .._tables.table import is_vector_type

KEY = "row_key"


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
            values = part[at] if sparse.issparse(part) else np.array(part[at], np.float32, ndmin=2)
            row = sparse.coo_matrix(values, dtype=np.float32)
            checksum = zlib.crc32(row.col.astype("<i8").tobytes() + row.data.tobytes(), checksum)
        keys.append(f"r{line}-{checksum:08x}")
    return keys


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
            keys = np.array(row_keys(block.take(rows)), object)
        elif block.has(self.column):
            rows = np.flatnonzero(labels == "")
            keys = _cells(block, self.column)[rows]
        else:
            return
        wanted = pd.Index(keys).isin(list(self._labels))
        for row, key in zip(rows[wanted], keys[wanted], strict=True):
            labels[row] = self._labels[key]
            self._met[key].add((block.source, block.lines[row]))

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
