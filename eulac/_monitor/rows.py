"""Users' rows on their way into the database and back."""

import hashlib
import json
import sqlite3
import warnings
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from .._core.rows import Rows
from .._features import Encoder
from .._scan.returned import list_columns
from .._scan.to_label import with_full_paths
from .._store.database import pack_arrays, pack_cells, unpack_arrays, unpack_cells
from .._tables import Table, Vectors
from .._tables.cells import category, spellings
from .._tables.names import fold
from .._tables.table import MATRIX, Origin
from .settings import Settings

CHUNK_ROWS = 2048  # so that a few rows of a large batch are cheap to fetch
ORIGIN = ("name", "format", "unit", "numbered", "decimal")


@dataclass
class Stored:
    table: Table
    X: Rows | None  # where an embedder made the features

    def encoded(self, encoder: Encoder) -> Rows:
        return quietly_encoded(encoder, self.table) if self.X is None else self.X


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def quietly_encoded(encoder: Encoder, table: Table) -> Rows:
    """For rows whose slips were told when they came."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return encoder.transform(table)


def stacked(parts: Sequence[Rows]) -> Rows:
    return sparse.vstack(parts, "csr") if any(map(sparse.issparse, parts)) else np.vstack(parts)


def narrowed(table: Table, settings: Settings, names: Sequence[str], blanks: bool) -> Table:
    """With only the named columns' cells. With ``blanks`` the others keep their places, empty."""
    for name in filter(table.has, settings.image):
        table = with_full_paths(table, name)
    wanted = {table.find(name) for name in names if table.has(name)}
    if not (
        table.vectors or any(map(table.has, settings.features))
    ):  # vectors in another form than the labelled ones
        wanted |= {*(list_columns(table) or table.columns)}
    if (matrix := table.vectors.get(MATRIX)) and matrix.names and settings.genes:
        folded = {*map(fold, settings.genes)}
        used = [at for at, name in enumerate(matrix.names) if fold(name) in folded]
        genes = Vectors(matrix.values[:, used], [matrix.names[at] for at in used])
        table = replace(table, vectors={MATRIX: genes})
    arrays, kept = [], []
    for name, column in zip(table.columns, table.cells.columns, strict=True):
        if (own := _pruned(column, name, wanted)) is not None or blanks:
            arrays.append(pa.nulls(len(table)) if own is None else own)
            kept.append(name)
    origin = replace(table.origin, numbered=table.origin.numbered and blanks)
    return replace(table, cells=pa.table(arrays, names=kept), origin=origin)


def _pruned(column: Any, name: str, wanted: Collection[str]) -> Any:
    """The column, or its objects with only the wanted fields, or None."""
    if name in wanted:
        return column
    if not pa.types.is_struct(column.type):
        return None
    fields = {
        field.name: _pruned(values, f"{name}.{field.name}", wanted)
        for field, values in zip(column.type, column.flatten(), strict=True)
    }
    if not (kept := {key: own for key, own in fields.items() if own is not None}):
        return None
    return pa.table(kept).to_struct_array()


def hashes(table: Table, X: Rows, encoder: Encoder) -> np.ndarray:
    """Equal for rows of equal content, whatever their file's format. ``X`` is the encoder's."""
    worded = [p for p in encoder._state.parts if p.kind not in ("numbers", "vectors")]
    names = [name for part in worded for name in part.columns()]
    columns = {}
    for name in names:  # these may differ where their features do not
        codes, cells = spellings(table, name)
        columns[name] = np.array([*map(category, cells)], object)[codes]
    numeric = np.flatnonzero(~np.isin(encoder.origins_, names))
    values = (X[:, numeric] if names else X).astype(np.float32)
    if sparse.issparse(values):
        ends = zip(values.indptr, values.indptr[1:], strict=False)
        places = values.indices.astype("<i8")
        contents = [places[a:b].tobytes() + values.data[a:b].tobytes() for a, b in ends]
    else:
        contents = [row.tobytes() for row in values]
    words = zip(*columns.values(), strict=True) if names else [()] * len(table)
    digests = (
        hashlib.blake2b(content + json.dumps(own).encode(), digest_size=8).digest()
        for content, own in zip(contents, words, strict=True)
    )
    return np.frombuffer(b"".join(digests), "<u8")


def digest(row_hashes: np.ndarray) -> str:
    """Of a batch, whatever the order of its rows."""
    return hashlib.sha256(np.sort(row_hashes).tobytes()).hexdigest()


def put(db: sqlite3.Connection, number: int, rows: Stored, digest: str | None = None) -> None:
    table = rows.table
    origin = {key: getattr(table.origin, key) for key in ORIGIN}
    origin["genes"] = table.vectors[MATRIX].names if table.vectors else None
    db.execute(
        "INSERT INTO sources VALUES (?, ?, ?, ?, ?, ?, NULL)",
        [number, table.source, now(), len(table), digest, json.dumps(origin)],
    )
    for start in range(0, len(table), CHUNK_ROWS):
        chunk = table.take(part := slice(start, start + CHUNK_ROWS))
        arrays = {"lines": chunk.lines}
        arrays |= {"matrix": chunk.vectors[MATRIX].values} if chunk.vectors else {}
        arrays |= {} if rows.X is None else {"features": rows.X[part]}
        db.execute(
            "INSERT INTO chunks VALUES (?, ?, ?, ?)",
            [number, start, pack_cells(chunk.cells), pack_arrays(arrays)],
        )


def put_arrays(db: sqlite3.Connection, number: int, arrays: dict[str, np.ndarray]) -> None:
    db.execute("REPLACE INTO answers VALUES (?, ?)", [number, pack_arrays(arrays)])


def get(db: sqlite3.Connection, number: int, positions: np.ndarray | None = None) -> Stored:
    """All rows of a source, or some in the given order."""
    count, told = db.execute(
        "SELECT rows, origin FROM sources WHERE number = ?", [number]
    ).fetchone()
    genes = (told := json.loads(told)).pop("genes")
    wanted = np.arange(count) if positions is None else np.asarray(positions, int)
    if len(wanted) and not 0 <= wanted.min() <= wanted.max() < count:
        raise ValueError(f"the positions in {told['name']} run from 0 to {count - 1}.")
    order = np.argsort(wanted, kind="stable")
    tables, features, origin = [], [], Origin(**told)
    query = "SELECT start FROM chunks WHERE source = ? ORDER BY start"
    starts = np.ravel(db.execute(query, [number]).fetchall())
    starts = starts[np.searchsorted(starts, wanted, "right") - 1]
    for start in np.unique(starts).tolist() or [0]:
        query = "SELECT cells, arrays FROM chunks WHERE source = ? AND start = ?"
        cells, packed = db.execute(query, [number, start]).fetchone()
        arrays, rows = unpack_arrays(packed), np.sort(wanted[starts == start]) - start
        vectors = {MATRIX: Vectors(arrays["matrix"], genes)} if "matrix" in arrays else {}
        tables.append(Table(unpack_cells(cells), arrays["lines"], vectors, origin).take(rows))
        features += [arrays["features"][rows]] if "features" in arrays else []
    table, X = Table.concat(tables), stacked(features) if features else None
    if (np.diff(wanted) >= 0).all():
        return Stored(table, X)
    back = np.argsort(order)
    return Stored(table.take(back), None if X is None else X[back])


def frame(table: Table, names: Sequence[str]) -> pd.DataFrame:
    """The plain columns among the named ones."""
    found = dict.fromkeys(table.find(name) for name in names if table.has(name))
    plain = [name for name in found if not pa.types.is_nested(table.array(name).type)]
    columns = {name: table.column(name).reset_index(drop=True) for name in plain}
    return pd.DataFrame(columns, index=pd.RangeIndex(len(table)))
