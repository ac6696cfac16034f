"""A data set's texts as vectors, which are kept under a digest of the model and the texts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from ..._features.image_embedder import ImageEmbedder
from ..._features.text_embedder import TextEmbedder
from ..._tables import Table
from ..._tables.atomic import replacing
from ..._tables.cells import texts
from ..._tables.notes import note
from ..keys import digest
from ..paths import DOWNLOADS
from .entry import DatasetEntry

PROBE = ["a"]  # embedding it fetches the model, or finds its fingerprint in the cache


def _vectors(cells: list[str], model: str) -> np.ndarray:
    """The shared cache may drop them, and a suite embeds each data set once."""
    embedder = TextEmbedder.named(model)
    embedder.embed(PROBE)
    key = digest([embedder.fingerprint, embedder.prefix, embedder.windows, cells])
    if not (path := DOWNLOADS / "embeddings" / f"{key}.npy").is_file():
        vectors, unread, cut = embedder.embed(cells)
        if lost := np.sum(unread | cut):
            note(f"{lost:,} text(s) are too long for {model}, or mostly unknown to it.")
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
    try:
        if entry.embeds == "text":
            TextEmbedder.named(entry.embedder, offline).embed(PROBE)
        elif entry.embeds:
            ImageEmbedder.named(entry.embedder, offline).check()
    except ValueError as error:
        return f"the run is offline, and {error}" if offline else str(error)
    return None
