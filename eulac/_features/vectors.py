"""A matrix or a column of lists, such as embeddings or genes. It is never scaled."""

from collections.abc import Sequence
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator
from scipy import sparse

from .._core.rows import Rows
from .._tables.arrow_types import is_vector_type
from .._tables.cells import is_numeric
from .._tables.limits import MOST_COLUMNS, MOST_SPARSE_INDEX
from .._tables.notes import note
from .._tables.numbers import listed_numbers, numbers
from .._tables.table import MATRIX, Table
from .audit import Suspicion
from .part import Part, Reading, named_numbers

DENSE_WIDTH = 2048  # narrower sparse rows are quicker dense; LIBSVM's stay sparse
NEVER_SEEN = Suspicion("{source} has features that the model never saw; they are ignored.")
SHIFTED = Suspicion(
    "{source} uses index 0 in {share} of its rows, unlike the fitted rows. If one file counts its "
    "features from 0 and the other from 1, all rows may be called new.",
    doubt_above=0.5,
)
UNSHIFTED = Suspicion(
    "{source} lacks index 0 in {share} of its rows, unlike the fitted rows. If one file counts its "
    "features from 0 and the other from 1, all rows may be called new.",
    above=0.5,
    least_rows=5,
    doubt_above=0.5,
)
RAW = Suspicion(
    "{source} seems to hold raw counts, and the labelled cells are normalised. Normalise both in "
    "the same way, or choose a layer or an embedding with --matrix.",
    doubt_above=0,
)
NORMALISED = Suspicion(
    "{source} is normalised, and the labelled cells seem to hold raw counts. Normalise both in the "
    "same way, or choose a layer or an embedding with --matrix.",
    doubt_above=0,
)
MOST_LOGGED = 30  # no logarithm of a count is larger


def _are_counts(values: Rows) -> bool | None:
    """False for what can only be logarithms or scores, and None where the values do not tell."""
    sample = values.data[:100_000] if sparse.issparse(values) else values[:100]
    whole, large = np.all(sample == sample.round()), np.any(sample > MOST_LOGGED)
    return bool(whole) if whole == large else None


def _matrix(table: Table, name: str | None, reading: Reading) -> Rows:
    """Whatever holds the vectors, so that a model fitted on .npy also takes Parquet."""
    if name is not None and (table.has(name) or not table.vectors):
        return listed_numbers(table, name)
    if table.vectors:
        return table.vectors[MATRIX].values
    types = dict(zip(table.columns, table.cells.schema.types, strict=True))
    if len(lists := [name for name, kind in types.items() if is_vector_type(kind)]) == 1:
        return listed_numbers(table, lists[0])
    if table.origin.numbered or all(map(is_numeric, types.values())):
        return numbers(table, table.columns, reading.decimal, reading.habit)
    raise ValueError(f"{table.source} holds no matrix or vectors, as the labelled file does.")


def _check_finite(values: Rows, table: Table) -> None:
    bad = ~np.isfinite(values.data if sparse.issparse(values) else values)
    if bad.any():
        at = np.argwhere(bad)[0, 0]
        row = np.searchsorted(values.indptr, at, "right") - 1 if sparse.issparse(values) else at
        raise ValueError(
            f"{table.source}, {table.origin.unit} {table.lines[row]}: a vector has a missing or "
            "infinite number."
        )


def _uses_zero(values: Rows) -> int:
    return int(np.count_nonzero((values.indices == 0) & (values.data != 0)))


class Block(Part):
    kind: Literal["vectors"] = "vectors"
    name: str | None = None  # a column of lists, or else the table's matrix
    width: Annotated[int, Field(gt=0, le=MOST_SPARSE_INDEX)]
    names: list[str] | None = None  # of the matrix's columns, which are then matched by name
    used: list[int] | None = None  # the only columns that count, of very many
    dense: bool = True
    open_ended: bool = False  # LIBSVM states no width
    zero_share: float | None = None  # of LIBSVM rows that used index 0
    counts: bool | None = None  # whether the labelled genes were raw counts

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.names is not None and len(self.names) != self.width:
            raise ValueError("the vectors' names and width disagree")
        if self.used is not None and (np.diff([-1, *self.used, self.width]) <= 0).any():
            raise ValueError("the used columns are out of order")
        if self.dense and (self.width > MOST_COLUMNS or self.used is not None):
            raise ValueError("the vectors are too wide to be dense")
        return self

    def columns(self) -> list[str]:
        return [self.name] if self.name else self.names or []

    def features(self) -> list[tuple[str, str]]:
        if self.names:
            return [(name, name) for name in self.names]
        name = self.name or MATRIX
        return [(name, f"{name}[{at}]") for at in self.used or range(self.width)]

    def size(self) -> int:
        return len(self.used) if self.used else self.width

    def transform(self, table: Table, reading: Reading) -> Rows:
        if self.names:
            values = named_numbers(table, self.names, reading)
            if not sparse.issparse(values) and not table.vectors:
                values = np.nan_to_num(values)
            elif not sparse.issparse(values):
                values = np.where(np.isnan(values).all(axis=0), 0, values)  # absent columns
            if self.counts is not None and _are_counts(values) is (not self.counts):
                reading.audit.count(NORMALISED if self.counts else RAW, "", len(table))
        else:
            values = _matrix(table, self.name, reading)
        _check_finite(values, table)
        open_ended = table.origin.format == "libsvm"
        if values.shape[1] != self.width and not open_ended:
            raise ValueError(
                f"{table.source} has vectors of {values.shape[1]:,} numbers, and the model's have "
                f"{self.width:,}. Were they made in the same way?"
            )
        if open_ended or not self.dense:
            values = self._narrowed(sparse.csr_matrix(values), reading)
        if self.dense and sparse.issparse(values):
            values = values.toarray()
        return values if values.dtype in (np.float32, np.float64) else values.astype(float)

    def _narrowed(self, values: Rows, reading: Reading) -> Rows:
        """The model's columns, at a cost that does not depend on the largest index."""
        rows, places = values.shape[0], values.indices
        if self.open_ended:
            self._check_base(values, reading)
        kept = places < self.width
        if self.used:
            used = np.array(self.used)
            places = np.searchsorted(used, places).clip(max=len(used) - 1)
            kept = used[places] == values.indices
        if not kept.all():
            reading.audit.count(NEVER_SEEN, "", rows)
        starts = np.append(0, kept.cumsum())[values.indptr]
        return sparse.csr_matrix((values.data[kept], places[kept], starts), (rows, self.size()))

    def _check_base(self, values: Rows, reading: Reading) -> None:
        rows, zero = values.shape[0], _uses_zero(values)
        if self.zero_share is None:  # not recorded, so go by the last index too
            if 2 * zero > rows and values.shape[1] == self.width - 1:
                reading.audit.count(SHIFTED, "", zero)
        elif not self.zero_share:
            reading.audit.count(SHIFTED, "", zero)
        else:
            reading.audit.count(UNSHIFTED, "", rows - zero, usual=1 - self.zero_share)


def learn_genes(tables: Sequence[Table], names: list[str]) -> Block:
    values = tables[0].vectors[MATRIX].values
    if counts := _are_counts(values):
        note(
            f"{tables[0].source} seems to hold raw counts, which are used as they are. Normalise "
            "and log them first, or choose a layer or an embedding with --matrix."
        )
    dense = len(names) <= DENSE_WIDTH or not sparse.issparse(values)
    return Block(width=len(names), names=names, dense=dense, counts=counts)


def learn_block(tables: Sequence[Table], name: str | None, reading: Reading) -> Block:
    first = _matrix(tables[0], name, reading)
    if not first.shape[1]:
        raise ValueError(f"{tables[0].source} has no column to use as a feature.")
    open_ended = tables[0].origin.format == "libsvm"
    if not sparse.issparse(first) or (first.shape[1] <= DENSE_WIDTH and not open_ended):
        return Block(name=name, width=first.shape[1])
    parts = [sparse.csr_matrix(_matrix(table, name, reading)) for table in tables]
    width = max(part.shape[1] for part in parts) if open_ended else first.shape[1]
    used = np.unique(np.concatenate([part.indices for part in parts]))
    used = used[used < width]
    return Block(
        name=name,
        width=width,
        used=used.tolist() if width > max(DENSE_WIDTH, 2 * len(used)) and len(used) else None,
        dense=False,
        open_ended=open_ended,
        zero_share=_uses_zero(first) / first.shape[0] if open_ended else None,
    )
