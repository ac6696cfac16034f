"""Reading a file of any format, or rows in memory, whole or in blocks."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from . import memory
from .address import Address, location
from .file import File, ReadOptions
from .formats import FORMATS
from .table import MATRIX, Origin, Table, Vectors


@contextmanager
def naming(source: str) -> Iterator[None]:
    """Whatever a library makes of a bad file becomes a ValueError that names it."""
    try:
        yield
    except MemoryError as error:
        raise MemoryError(f"there is not enough memory to read {source}. {error}") from None
    except Exception as error:
        named = type(error) is ValueError and source in str(error)
        named |= isinstance(error, OSError) and bool(error.filename)
        if named or isinstance(error, Warning):
            raise
        raise ValueError(f"{source} cannot be read; is it damaged? ({error})") from None


def is_path(data: Any) -> bool:
    return isinstance(data, str | os.PathLike | Address)


def same_data(one: Any, other: Any) -> bool:
    """Whether two inputs are one file, or one object."""
    if not (is_path(one) and is_path(other)):
        return one is other
    one, other = location(one), location(other)
    if isinstance(one, Address) or isinstance(other, Address):
        return one == other
    try:
        return one.samefile(other)  # also through a link, and on a disk that ignores letter case
    except OSError:
        return one.resolve() == other.resolve()


class Source:
    """Rows that can be read again and again: a file, a folder, a frame, an array or AnnData.

    ``expect`` names columns that the caller will ask for. They locate the header below any title.
    ``name`` is what messages call rows in memory. ``vectors`` is a matrix, or its file, with a row
    for each of these; the columns then only describe the rows.
    """

    def __init__(
        self,
        data: Any,
        expect: Sequence[str] = (),
        options: ReadOptions | None = None,
        *,
        name: str | None = None,
        vectors: Any = None,
    ):
        options = options or ReadOptions()
        self.path = data if is_path(data) else None
        self.index = memory.index_of(data)
        self._rows: int | None = None
        self._file: File | None = None
        if self.path is None:
            self.name, self.format = name or Origin.name, Origin.format
            self._read, self._rows = memory.reader(data, Origin(self.name), options)
        else:
            self._file = file = File(location(data), expect, options)
            self.name = file.name
            with naming(self.name):
                self.format = file.origin.format = options.format or next(
                    name for name, kind in FORMATS.items() if kind.recognises(file)
                )
            self._read = lambda: FORMATS[self.format].read(file)
        self._vectors = None if vectors is None else _matrix(vectors, self.name, options)

    @property
    def rows(self) -> int | None:
        """The number of rows, where the format states it or a pass has counted them."""
        if self._rows is None and self._file and (count := FORMATS[self.format].count):
            with self._reading():
                return count(self._file)
        return self._rows

    def check_unchanged(self) -> None:
        if self._file:
            self._file.check_unchanged()

    @contextmanager
    def _reading(self) -> Iterator[None]:
        self.check_unchanged()
        try:
            with naming(self.name):
                yield
        except (OSError, ValueError):
            self.check_unchanged()  # the likelier cause
            raise
        self.check_unchanged()

    def blocks(self) -> Iterator[Table]:
        rows = 0
        with self._reading():
            for block in filter(len, self._read()):
                yield self._with_vectors(block, rows)
                rows += len(block)
        if not rows:
            raise ValueError(f"{self.name} has no rows of data.")
        if self._vectors and self._vectors.values.shape[0] != rows:
            raise self._unequal(f"{rows:,}")
        self._rows = rows

    def _with_vectors(self, block: Table, start: int) -> Table:
        if not self._vectors:
            return block
        values = self._vectors.values[start : start + len(block)]
        if values.shape[0] < len(block):
            raise self._unequal(f"{self._rows:,}" if self._rows else "more")
        return replace(block, vectors={MATRIX: Vectors(values, self._vectors.names)})

    def _unequal(self, rows: str) -> ValueError:
        assert self._vectors
        return ValueError(
            f"{self.name} has {rows} rows, and there are {self._vectors.values.shape[0]:,} "
            "vectors for them."
        )

    def read(self) -> Table:
        return Table.concat(list(self.blocks()))


def _matrix(data: Any, beside: str, options: ReadOptions) -> Vectors:
    name = f"the matrix for {beside}"
    table = Source(data, (), ReadOptions(matrix=options.matrix), name=name).read()
    if not table.vectors:
        raise ValueError(f"{table.source} must be a matrix of numbers, with a row for each row.")
    return table.vectors[MATRIX]


def read_table(
    data: Any,
    expect: Sequence[str] = (),
    options: ReadOptions | None = None,
    name: str | None = None,
) -> Table:
    return Source(data, expect, options, name=name).read()
