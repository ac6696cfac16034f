"""What every format is read into: columns of cells, and matrices with a vector for each row."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from .._core.rows import Rows
from .arrow_types import arrow_column, is_vector_type, plain, workable
from .limits import block_rows
from .names import Names, position

MATRIX = "X"  # the name of a file's only matrix


@dataclass
class Origin:
    """What the blocks of one file share."""

    name: str = "the table"
    format: str = "memory"
    path: Path | None = None
    folder: Path = field(default_factory=Path)  # where relative paths in its cells start
    unit: str = "row"  # what `Table.lines` counts
    numbered: bool = False  # there was no header, so the columns are named by position
    default_label: str | None = None
    decimal: str | None = None  # the mark that the numbers so far have shown


@dataclass
class Vectors:
    values: Rows
    names: list[str] | None = None  # of the matrix's columns, such as genes


def as_matrix(values: Any, source: str) -> Rows:
    """Dense with one row for each item of the first axis, or CSR."""
    if np.ma.isMaskedArray(values) and values.dtype.kind in "biuf":
        values = np.ma.filled(values.astype(float), np.nan)
    elif not sparse.issparse(values):
        values = np.asarray(values)
    if values.dtype.kind not in "biuf" or values.ndim < 2:
        raise ValueError(
            f"{source} holds {values.dtype} of shape {values.shape}, not a matrix of numbers."
        )
    if sparse.issparse(values):
        if not (values := sparse.csr_matrix(values)).has_canonical_format:
            values = values.copy()  # SciPy would put the caller's own arrays in order
            values.sum_duplicates()
        return values
    return values.reshape(len(values), int(np.prod(values.shape[1:])))


def _cells(data: Any) -> pa.Table | None:
    """The columns of a frame of any library."""
    if hasattr(data, "collect") and not hasattr(data, "shape"):  # Polars' LazyFrame
        data = data.collect()
    if hasattr(data, "to_frame") and len(data.shape) == 1:
        data = data.to_frame()
    if isinstance(data, pd.DataFrame):
        arrays = [arrow_column(column) for _, column in data.items()]
        cells = pa.table(arrays, names=[str(name) for name in data.columns])
    elif hasattr(data, "__arrow_c_stream__"):
        cells = pa.table(data.to_arrow() if hasattr(data, "to_arrow") else data)
        cells = cells.select(
            [at for at, n in enumerate(cells.column_names) if not is_row_number(n)]
        )
    else:
        return None
    schema = pa.schema([field.with_type(workable(field.type)) for field in cells.schema])
    return cells if schema == cells.schema else cells.cast(schema)


def is_row_number(column: str) -> bool:
    """What pandas calls an index with no name, in Arrow and Parquet."""
    return column.startswith("__index_level_")


def _stacked(parts: list[Rows]) -> Rows:
    if not sparse.issparse(parts[0]):
        return np.vstack(parts)
    width = max(part.shape[1] for part in parts)  # LIBSVM's blocks end at their last index
    return sparse.vstack(
        [sparse.csr_matrix((p.data, p.indices, p.indptr), (p.shape[0], width)) for p in parts]
    )


def _exact_series(column: pa.ChunkedArray) -> pd.Series:
    if pa.types.is_integer(column.type) and column.null_count:  # as floats, long IDs would change
        return column.to_pandas(types_mapper=pd.ArrowDtype)
    return column.to_pandas()


@dataclass
class Table:
    """Rows of a file. Where there is a matrix, it holds the features and the cells describe it."""

    cells: pa.Table  # as they were: all text, for delimited text
    lines: np.ndarray  # each row's place in its file, from 1
    vectors: dict[str, Vectors] = field(default_factory=dict)
    origin: Origin = field(default_factory=Origin)

    @classmethod
    def of(cls, data: Any, origin: Origin | None = None) -> Self:
        """From a frame or a series of pandas, Polars or Arrow; an array; or a sparse matrix."""
        if isinstance(data, cls):
            return data
        origin = origin or Origin()
        if (cells := _cells(data)) is not None:
            return cls(cells, np.arange(1, len(cells) + 1), {}, origin)
        values = as_matrix(data, origin.name)
        lines = np.arange(1, values.shape[0] + 1)
        return cls(pa.table({}), lines, {MATRIX: Vectors(values)}, origin)

    @classmethod
    def concat(cls, tables: Sequence[Self]) -> Self:
        """Blocks of one file, joined."""
        if len(tables) == 1:
            return tables[0]
        vectors = {}
        for name, first in tables[0].vectors.items():
            vectors[name] = Vectors(_stacked([t.vectors[name].values for t in tables]), first.names)
        cells = pa.concat_tables([table.cells for table in tables])
        return cls(cells, np.concatenate([t.lines for t in tables]), vectors, tables[0].origin)

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def source(self) -> str:
        return self.origin.name

    @property
    def default_label(self) -> str | None:
        return self.origin.default_label

    @cached_property
    def columns(self) -> list[str]:
        return self.cells.column_names

    @cached_property
    def _inner(self) -> dict[str, dict[str, pa.ChunkedArray]]:
        """For each column of nested objects, their fields by names such as "request.path"."""
        kinds = enumerate(self.cells.schema.types)
        inner = {}
        for at in (at for at, kind in kinds if pa.types.is_struct(kind)):
            flat = self.cells.select([at])
            while any(map(pa.types.is_struct, flat.schema.types)):
                flat = flat.flatten()
            inner[self.columns[at]] = dict(zip(flat.column_names, flat.columns, strict=True))
        return inner

    @cached_property
    def _fields(self) -> dict[str, pa.ChunkedArray]:
        return {name: array for fields in self._inner.values() for name, array in fields.items()}

    @cached_property
    def _names(self) -> Names:
        return Names([*self.columns, *self._fields], self.source)

    def leaves(self, column: str) -> list[str]:
        """The column itself, or the fields of its objects."""
        return list(self._inner.get(column, [column]))

    def has(self, name: str) -> bool:
        return bool(self._names.matches(name))

    def index(self, name: str | int) -> int:
        """Where a column is, by its name in any letter case or by its position."""
        if isinstance(name, str) and self.has(name):
            return self._names.index(name)
        at = position(name, len(self.columns))
        if at is not None and (isinstance(name, int) or self.origin.numbered):
            return at
        if self.origin.numbered or isinstance(name, int):
            cause = "it has no header, so its" if self.origin.numbered else "its"
            raise ValueError(
                f"{self.source} has no column {name!r}; {cause} columns are numbered from 0 to "
                f"{len(self.columns) - 1}."
            )
        return self._names.index(name)

    def find(self, name: str | int) -> str:
        """The table's own spelling of a column's name."""
        return self._names.names[self.index(name)]

    def stored(self, name: str | int) -> pa.ChunkedArray:
        """In the type that it was read in, which an output keeps."""
        at = self.index(name)
        return self.cells.column(at) if at < len(self.columns) else self._fields[self.find(name)]

    def array(self, name: str | int) -> pa.ChunkedArray:
        return plain(self.stored(name))

    def column(self, name: str | int) -> pd.Series:
        return _exact_series(self.array(name)).set_axis(self.lines).rename(self.find(name))

    @cached_property
    def frame(self) -> pd.DataFrame:
        """The cells, but for lists of numbers, indexed by line."""
        kept = [at for at, kind in enumerate(self.cells.schema.types) if not is_vector_type(kind)]
        columns = {at: _exact_series(plain(self.cells.column(at))) for at in kept}
        frame = pd.DataFrame(columns, index=pd.RangeIndex(len(self)))
        return frame.set_axis([self.columns[at] for at in kept], axis=1).set_axis(self.lines)

    def where(self, row: int, column: str) -> str:
        return f"{self.source}, {self.origin.unit} {self.lines[row]}, column {column!r}"

    def take(self, rows: Any) -> Self:
        """Rows by position, by mask or as a slice."""
        if isinstance(rows, slice) and rows.step in (None, 1):
            cells = self.cells[rows] if self.columns else self.cells
        else:
            rows = np.arange(len(self))[rows]
            cells = self.cells.take(rows) if self.columns else self.cells
        vectors = {name: Vectors(v.values[rows], v.names) for name, v in self.vectors.items()}
        return replace(self, cells=cells, lines=self.lines[rows], vectors=vectors)

    def drop(self, name: str) -> Self:
        """A field stays in its objects."""
        at = self.index(name)
        return replace(self, cells=self.cells.remove_column(at)) if at < len(self.columns) else self

    def blocks(self) -> Iterator[Self]:
        dense = [v.values for v in self.vectors.values() if not sparse.issparse(v.values)]
        size = block_rows(len(self.columns) + sum(values.shape[1] for values in dense))
        return (self.take(slice(start, start + size)) for start in range(0, len(self), size))
