"""A data set in any of the formats that the command reads too."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
from scipy import sparse

from ..._features import Encoder
from ..._features.kinds import Kind, column_kinds
from ..._features.numeric import drop_codes
from ..._features.text_embedder import TFIDF
from ..._tables import ReadOptions, Table, read_labels, read_table
from ..._tables.cells import is_text, texts
from ..._tables.notes import note
from .columns import packed
from .dataset import Dataset
from .embedding import embedded
from .entry import DataFile, DatasetEntry

MOST_DENSE_CELLS = 250_000_000
MOST_FAULTS = 20


def _heads_labels(table: Table, label: int | str) -> bool:
    """Whether the first row is a header. It is not if it has a label that other rows have too."""
    if table.origin.numbered or table.origin.format not in ("delimited", "xlsx"):
        return True
    return table.find(label) not in texts(table, table.find(label))


def _read(file: DataFile, entry: DatasetEntry) -> Table:
    declared = [*entry.ignore_columns, *entry.categorical_columns, *entry.text_columns]
    names = [c for c in (entry.label_column, entry.part_column, *declared) if isinstance(c, str)]
    options = ReadOptions(
        entry.encoding,
        entry.delimiter,
        True if entry.header is None and names else entry.header,
        entry.sheet,
        file.matrix or entry.matrix,
        None if entry.format == "delimited" else entry.format,
        file.member,
    )
    table = read_table(file.location, names, options)
    if options.header is None and not _heads_labels(table, entry.label_column):
        return read_table(file.location, names, replace(options, header=False))
    return table


def _with_label_files(tables: list[Table], parts: list[str]) -> tuple[list[Table], list[str]]:
    """A bare matrix takes its cells from the file that follows it."""
    joined, names, rest = [], [], zip(tables, parts, strict=True)
    for table, part in rest:
        if table.vectors and not table.columns:
            beside, _ = next(rest, (None, None))
            if beside is None or beside.vectors or len(beside) != len(table):
                raise ValueError(
                    f"{table.source} has no labels; list a file with its {len(table)} labels next."
                )
            origin = replace(beside.origin, name=f"{table.source} with {beside.source}")
            table = replace(beside, vectors=table.vectors, origin=origin)
        joined.append(table)
        names.append(part)
    return joined, names


def _check_widths(tables: Sequence[Table]) -> None:
    first = tables[0]
    for table in tables:
        if len(table.columns) != len(first.columns):
            raise ValueError(
                f"{table.source} has {len(table.columns)} columns, {first.source} has "
                f"{len(first.columns)}."
            )


def _complete(table: Table, name: str, values: np.ndarray) -> np.ndarray:
    if (empty := values == "").any():
        raise ValueError(f"{table.where(int(empty.argmax()), name)} is empty.")
    return values.astype(str)


def _label_columns(tables: Sequence[Table], entry: DatasetEntry) -> list[str]:
    first, label = tables[0], entry.label_column
    if label == -1 and not first.default_label and first.vectors and len(first.columns) > 1:
        raise ValueError(f"{first.source}: set label_column to one of {', '.join(first.columns)}.")
    return [(label == -1 and table.default_label) or first.find(label) for table in tables]


def _labelled_rows(table: Table, name: str) -> Table:
    if (empty := read_labels(table, name, check=False) == "").all():
        raise ValueError(f"{table.source} has no label in column {name!r}; set label_column.")
    if not empty.any():
        return table
    note(f"{empty.sum():,} row(s) of {table.source} have no label, and are left out.")
    return table.take(~empty)


def _labels(tables: Sequence[Table], names: Sequence[str]) -> np.ndarray:
    pairs = list(zip(tables, names, strict=True))
    labels = [read_labels(*pair, check=False).astype(str) for pair in pairs]
    if tables[0].origin.format == "libsvm":
        return np.concatenate(labels).astype(float)
    counted = all(pa.types.is_integer(table.array(name).type) for table, name in pairs)
    return np.concatenate(labels).astype(np.int64 if counted else str)  # so that 2 precedes 10


def _encoded(encoder: Encoder, tables: list[Table]) -> list[Any]:
    encoder.fit(tables)
    return [encoder.transform(table) for table in tables]


def _faults_by_column(encoder: Encoder, tables: list[Table]) -> Iterator[str]:
    """The encoder stops at its first bad column, so each is tried alone."""
    first = tables[0]
    unused = {first.find(name) for name in [encoder.label, *encoder.ignore] if name is not None}
    declared = {first.find(name) for name in [*encoder.categorical, *encoder.text]}
    for name in (name for name in first.columns if name not in {"", *unused, *declared}):
        if not is_text(first.array(name).type):
            continue
        alone = [replace(t, cells=t.cells.select([t.index(name)])) for t in tables if t.has(name)]
        try:
            with warnings.catch_warnings(action="ignore"):
                _encoded(Encoder(decimal=encoder.decimal, scale=False), alone)
        except ValueError as error:
            if repr(name) in str(error):  # and not only that no column is left
                yield str(error)


def pooled(tables: list[Table], parts: list[str], entry: DatasetEntry) -> Dataset:
    first = tables[0]
    names = _label_columns(tables, entry)
    labels, ignored = _labels(tables, names), [*map(first.find, entry.ignore_columns)]
    if entry.part_column is None:
        roles = np.repeat(parts, list(map(len, tables)))
    else:
        ignored.append(column := first.find(entry.part_column))
        roles = np.concatenate([_complete(table, column, texts(table, column)) for table in tables])
    text = [first.find(name) for name in entry.text_columns]
    if text and entry.embedder != TFIDF:
        tables, text = [embedded(table, text, entry.embedder) for table in tables], []
    encoder = Encoder(
        names[0], ignored, entry.categorical_columns, text, TFIDF, entry.decimal, scale=False
    )
    try:
        blocks = _encoded(encoder, tables)
    except ValueError as error:
        others = [] if first.vectors else islice(_faults_by_column(encoder, tables), MOST_FAULTS)
        raise ValueError(" ".join(dict.fromkeys([str(error), *others]))) from None
    if first.origin.format == "libsvm" and len(labels) * encoder.n_features_out_ < MOST_DENSE_CELLS:
        X = sparse.vstack(blocks).toarray()
        return Dataset.labelled(X if X[:, 0].any() else X[:, 1:], labels, roles)
    X = sparse.vstack(blocks, format="csr") if sparse.issparse(blocks[0]) else np.vstack(blocks)
    if first.vectors or sparse.issparse(X):
        return Dataset.labelled(X, labels, roles, scale=False)
    places = {name: at for at, name in enumerate(first.columns)}
    order = np.argsort([places[name] for name in encoder.origins_], kind="stable")
    kinds = column_kinds(tables[0], list(set(encoder.origins_)))
    drop_codes(X)
    return Dataset.labelled(X.take(order, axis=1), labels, roles, Kind.VECTOR not in kinds.values())


def read_tables(entry: DatasetEntry) -> Dataset:
    tables = [_read(file, entry) for file in entry.files]
    tables, parts = _with_label_files(tables, [file.part_name for file in entry.files])
    if tables[0].origin.numbered and not tables[0].vectors:
        _check_widths(tables)
    tables = list(map(_labelled_rows, tables, _label_columns(tables, entry)))
    return replace(pooled(tables, parts, entry), columns=packed(tables, entry))
