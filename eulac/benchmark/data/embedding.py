"""A data set's texts as vectors, which are kept under a digest of the model and the texts."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from ..._features import embedder
from ..._tables import Table
from ..._tables.atomic import replacing
from ..._tables.cells import texts
from ..keys import digest
from ..paths import DOWNLOADS
from .entry import DatasetEntry


def stored_path(cells: Sequence[str], model: str) -> Path:
    files = sorted(path for path in Path(model).rglob("*") if path.is_file())  # a folder's
    version = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    return DOWNLOADS / "embeddings" / f"{digest([model, version, list(cells)])}.npy"


def _vectors(cells: list[str], model: str) -> np.ndarray:
    if not (path := stored_path(cells, model)).is_file():
        vectors = embedder.embed(cells, model)
        with replacing(path) as scratch:
            np.save(scratch, vectors)
    return np.load(path)


def embedded(table: Table, columns: Sequence[str], model: str) -> Table:
    """The table with lists of numbers in place of these columns' texts."""
    cells = table.cells
    for name in columns:
        vectors = _vectors(texts(table, name).tolist(), model)
        lists = pa.FixedSizeListArray.from_arrays(vectors.ravel(), vectors.shape[1])
        cells = cells.set_column(table.index(name), table.find(name), lists)
    return replace(table, cells=cells)


def missing_model(entry: DatasetEntry, offline: bool = False) -> str | None:
    """Why the data set's embedder cannot be had, if it needs one. This fetches the model."""
    if not entry.text_columns or entry.embedder == embedder.TFIDF:
        return None
    if not embedder.is_installed():
        return "embedding its text needs `pip install 'eulac[text]'`"
    if embedder.is_at_hand(entry.embedder):
        return None
    if offline:
        return f"the embedder {entry.embedder} is not on this machine, and the run is offline"
    try:
        embedder.load_model(entry.embedder)
    except ValueError as error:
        return str(error)
    return None
