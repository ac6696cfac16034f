"""What an encoder is made of: parts of plain, checked data, which a model file can hold."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from pydantic import BaseModel, ConfigDict
from scipy import sparse

from .._core.rows import Rows
from .._tables.names import Names
from .._tables.notes import listed
from .._tables.numbers import numbers
from .._tables.table import MATRIX, Table
from .audit import Audit, Suspicion

WIDE = 50  # tables with more columns, such as genes, need not have the same ones
MOST_ABSENT = 0.1
ABSENT = Suspicion("{source} lacks {detail} of the model's columns, which count as missing.")


@dataclass(frozen=True)
class Reading:
    decimal: str | None
    habit: str | None
    audit: Audit


@dataclass(frozen=True)
class Embedding:
    """How a column of text or images is encoded."""

    column: str
    model: str  # as --embedder takes it; "+tfidf" follows where both are used
    fingerprint: str | None
    reason: str  # why it was chosen, if it was

    def __str__(self) -> str:
        reason = f" ({self.reason})" if self.reason else ""
        return f"Column {self.column!r} is read by {self.model}{reason}."


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    def columns(self) -> list[str]:
        """Those that it needs of a table."""
        raise NotImplementedError

    def features(self) -> list[tuple[str, str]]:
        """The column and the name of each feature that it makes."""
        raise NotImplementedError

    def size(self) -> int:
        return len(self.features())

    def transform(self, table: Table, reading: Reading) -> Rows:
        raise NotImplementedError


def matrix_names(table: Table) -> Names | None:
    matrix = table.vectors.get(MATRIX)
    return Names(matrix.names, table.source) if matrix and matrix.names else None


def available(table: Table, names: Sequence[str]) -> list[bool]:
    """Whether each name is a column of the table or of its matrix."""
    genes = matrix_names(table)
    return [bool(genes and genes.matches(name)) or table.has(name) for name in names]


def named_numbers(table: Table, names: Sequence[str], reading: Reading) -> Rows:
    """Numbers by their columns' names. A few absent ones of many are NaN, or zero if sparse."""
    genes, bare = matrix_names(table), table.vectors.get(MATRIX)
    if bare and not genes and not table.has(names[0]):
        if bare.values.shape[1] != len(names):
            raise ValueError(
                f"{table.source} has {bare.values.shape[1]} unnamed columns of numbers, and the "
                f"model needs {len(names)}: {listed(names)}."
            )
        return bare.values
    there = np.array(available(table, names))
    if absent := [name for name, found in zip(names, there, strict=True) if not found]:
        if len(names) <= WIDE and not genes:
            table.find(absent[0])
        if len(absent) > MOST_ABSENT * len(names):
            raise ValueError(
                f"{table.source} lacks {len(absent):,} of the model's {len(names):,} columns "
                f"({listed(absent)}). Fit on this file too, and the shared ones are used."
            )
        reading.audit.count(ABSENT, "", len(table), f"{len(absent)} ({listed(absent)})")
    found = [name for name, flag in zip(names, there, strict=True) if flag]
    if genes and bare and all(map(genes.matches, found)):
        values = bare.values[:, [genes.matches(name)[0] for name in found]]
    else:
        values = numbers(table, found, reading.decimal, reading.habit)
    if not absent:
        return values
    if sparse.issparse(values):
        moved = np.flatnonzero(there)[values.indices]
        return sparse.csr_matrix((values.data, moved, values.indptr), (len(table), len(names)))
    whole = np.full((len(table), len(names)), np.nan)
    whole[:, there] = values
    return whole
