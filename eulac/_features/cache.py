"""Embeddings kept between runs, in one SQLite file of bounded size that commands can share.

A row is found by a SHA-256 digest of the model and the content. No text, pixel or path is stored.
"""

import os
import sqlite3
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path
from threading import Lock

import numpy as np
from platformdirs import user_cache_path

from .._tables.notes import note

DEFAULT_MEGABYTES = 2000
MEMORY_MEGABYTES = 200  # with no file: a batch is fitted on and then predicted
WAIT_SECONDS = 60
SCHEMA = """
PRAGMA auto_vacuum = FULL;
CREATE TABLE IF NOT EXISTS vectors (id INTEGER PRIMARY KEY, key BLOB UNIQUE, vector BLOB);
CREATE TABLE IF NOT EXISTS uses (id INTEGER PRIMARY KEY, time REAL);
CREATE INDEX IF NOT EXISTS uses_by_time ON uses (time);
"""  # the times stand apart, so that reading a vector does not rewrite its page
OLDEST = "SELECT id FROM uses ORDER BY time, id LIMIT 1 + (SELECT count(*) FROM uses) / 10"

_lock = Lock()
_unusable: set[Path] = set()


def location() -> Path:
    folder = os.environ.get("EULAC_CACHE") or user_cache_path("eulac", appauthor=False)
    return Path(folder) / "embeddings.sqlite"


def _megabytes() -> float:
    given = os.environ.get("EULAC_CACHE_MB") or DEFAULT_MEGABYTES
    with suppress(ValueError):
        if float(given) >= 0:
            return float(given)
    raise ValueError(f"EULAC_CACHE_MB must be a number of megabytes, or 0, not {given!r}.")


@cache
def _memory() -> sqlite3.Connection:
    database = sqlite3.connect(":memory:", check_same_thread=False)
    database.executescript(SCHEMA)
    return database


@contextmanager
def _transaction() -> Iterator[tuple[sqlite3.Connection, float]]:
    """The database and its limit in bytes."""
    path, megabytes = location(), _megabytes()
    if not megabytes or path in _unusable:
        with _lock, _memory() as database:
            yield database, MEMORY_MEGABYTES * 1e6
        return
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    with _lock:  # closing any handle of a file drops all of the process's locks on it
        path.touch(0o600)  # much of a text can be recovered from its vector
        with closing(sqlite3.connect(path, WAIT_SECONDS)) as database:
            database.executescript(SCHEMA)
            with database:
                database.execute("BEGIN IMMEDIATE")
                yield database, megabytes * 1e6


@contextmanager
def _dispensable() -> Iterator[None]:
    """A full disk or a damaged file costs time, and never the answer."""
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        _unusable.add(location())
        note(f"The cache {location()} is not used ({error}). Delete it, or set EULAC_CACHE.")


def recall(keys: Sequence[bytes]) -> dict[bytes, np.ndarray]:
    """The float32 vectors of those keys that are there."""
    found, now = {}, time.time()
    with _dispensable(), _transaction() as (database, _):
        for key in keys:
            query = database.execute("SELECT id, vector FROM vectors WHERE key = ?", [key])
            for number, vector in query.fetchall():
                found[key] = np.frombuffer(vector, "<f4")
                database.execute("UPDATE uses SET time = ? WHERE id = ?", [now, number])
    return found


def keep(vectors: Mapping[bytes, np.ndarray]) -> None:
    """Past the limit, the vectors that were used longest ago make room."""
    now = time.time()
    with _dispensable(), _transaction() as (database, limit):
        for key, vector in vectors.items():
            row = key, vector.astype("<f4").tobytes()
            added = database.execute("INSERT OR IGNORE INTO vectors VALUES (NULL, ?, ?)", row)
            if added.rowcount:
                database.execute("INSERT INTO uses VALUES (?, ?)", [added.lastrowid, now])
        while _size(database) > limit:
            if not database.execute(f"DELETE FROM vectors WHERE id IN ({OLDEST})").rowcount:
                break
            database.execute(f"DELETE FROM uses WHERE id IN ({OLDEST})")


def _size(database: sqlite3.Connection) -> int:
    pages, free, size = (
        database.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("page_count", "freelist_count", "page_size")
    )
    return (pages - free) * size
