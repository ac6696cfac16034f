"""A monitor's SQLite file: its tables, its version and its transactions."""

import io
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa
from scipy import sparse

from .._core.rows import Rows

FILE = "monitor.db"
APPLICATION_ID, FORMAT_VERSION = int.from_bytes(b"eulc"), 1
WAIT_SECONDS = 120  # for another command's transaction, none of which holds a fit

# Documents are JSON, `cells` is an Arrow stream, and `arrays` is .npz. A source is the labelled
# input (0), a batch (1, 2, ...), or labelled rows that came later and are of no batch (-1, ...).
SCHEMA = """
CREATE TABLE monitor (settings TEXT NOT NULL, revision INTEGER NOT NULL, scans INTEGER NOT NULL);
CREATE TABLE sources (
    number INTEGER PRIMARY KEY, file TEXT NOT NULL, added TEXT NOT NULL, rows INTEGER NOT NULL,
    digest TEXT, origin TEXT, forgotten TEXT
);
CREATE TABLE chunks (
    source INTEGER NOT NULL, start INTEGER NOT NULL, cells BLOB NOT NULL, arrays BLOB NOT NULL,
    PRIMARY KEY (source, start)
);
CREATE TABLE scans (source INTEGER PRIMARY KEY, document TEXT NOT NULL);
CREATE TABLE answers (source INTEGER PRIMARY KEY, arrays BLOB NOT NULL);
CREATE TABLE groups (
    number INTEGER PRIMARY KEY, first_seen INTEGER NOT NULL, doubts TEXT NOT NULL, description TEXT
);
CREATE TABLE members (
    source INTEGER NOT NULL, in_group INTEGER NOT NULL, positions BLOB NOT NULL,
    PRIMARY KEY (source, in_group)
);
CREATE TABLE audits (
    source INTEGER NOT NULL, round INTEGER NOT NULL, keys TEXT NOT NULL, PRIMARY KEY (source, round)
);
CREATE TABLE decisions (
    number INTEGER PRIMARY KEY, time TEXT NOT NULL, kind TEXT NOT NULL, sentence TEXT NOT NULL,
    document TEXT NOT NULL, undone TEXT
)
"""


@contextmanager
def _connected(folder: Path, mode: str) -> Iterator[sqlite3.Connection]:
    """Whatever is not committed when this ends is rolled back."""
    path = folder / FILE
    try:
        address = f"{path.absolute().as_uri()}?mode={mode}"
        with closing(sqlite3.connect(address, WAIT_SECONDS, isolation_level=None, uri=True)) as db:
            db.execute("PRAGMA secure_delete = ON")  # deleted rows are overwritten
            yield db
    except sqlite3.DatabaseError as error:
        if isinstance(error, sqlite3.OperationalError):
            raise ValueError(f"{path} cannot be used ({error}). Nothing was changed.") from None
        raise ValueError(f"{path} is damaged, or is no monitor ({error}).") from None


def _mark(db: sqlite3.Connection, name: str) -> int:
    return db.execute(f"PRAGMA {name}").fetchone()[0]


@contextmanager
def transaction(folder: Path, writes: bool = False) -> Iterator[sqlite3.Connection]:
    missing = ValueError(f"{folder} holds no monitor. Make one with `eulac monitor init`.")
    if not (folder / FILE).is_file():
        raise missing
    with _connected(folder, "rw") as db:
        db.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
        if _mark(db, "application_id") != APPLICATION_ID:
            raise missing
        if (version := _mark(db, "user_version")) > FORMAT_VERSION:
            raise ValueError(f"{folder} has monitor format {version}; upgrade eulac to read it.")
        yield db
        if writes:
            db.execute("UPDATE monitor SET revision = revision + 1")
        db.execute("COMMIT")


def _check_empty(db: sqlite3.Connection, folder: Path) -> None:
    """An empty file is what a killed ``init`` leaves."""
    if _mark(db, "schema_version"):
        raise ValueError(f"{folder} holds a monitor already. Name another folder.")


def check_free(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. A monitor needs a folder, whose name goes first.")
    if (folder / FILE).exists():
        with _connected(folder, "rw") as db:
            _check_empty(db, folder)


@contextmanager
def creating(folder: Path, settings: str) -> Iterator[sqlite3.Connection]:
    folder.mkdir(parents=True, exist_ok=True)
    with _connected(folder, "rwc") as db:
        db.execute("BEGIN IMMEDIATE")
        _check_empty(db, folder)
        for statement in SCHEMA.split(";"):
            db.execute(statement)
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        db.execute("INSERT INTO monitor VALUES (?, 0, 0)", [settings])
        yield db
        db.execute("COMMIT")


def pack_cells(cells: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, cells.schema.remove_metadata()) as writer:
        writer.write_table(cells)
    return sink.getvalue().to_pybytes()


def unpack_cells(blob: bytes) -> pa.Table:
    return pa.ipc.open_stream(blob).read_all()


def pack_arrays(arrays: Mapping[str, Rows]) -> bytes:
    plain: dict[str, np.ndarray] = {}
    for name, values in arrays.items():
        if sparse.issparse(values):
            values = sparse.csr_matrix(values)
            parts = ("data", "indices", "indptr", "shape")
            plain |= {f"{name}.{part}": np.asarray(getattr(values, part)) for part in parts}
        else:
            plain[name] = values
    np.savez(stream := io.BytesIO(), **plain)  # type: ignore[arg-type]
    return stream.getvalue()


def unpack_arrays(blob: bytes) -> dict[str, Rows]:
    arrays = dict(np.load(io.BytesIO(blob), allow_pickle=False))
    for name in [key.removesuffix(".shape") for key in arrays if key.endswith(".shape")]:
        *parts, shape = (arrays.pop(f"{name}.{p}") for p in ("data", "indices", "indptr", "shape"))
        arrays[name] = sparse.csr_matrix(tuple(parts), tuple(shape))
    return arrays
