"""AnnData's .h5ad: ``X``, a layer or an ``obsm`` entry, described by the ``obs`` columns."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from ..file import File
from ..limits import block_rows
from ..notes import listed, optional
from ..table import MATRIX, Table, Vectors, as_matrix
from .base import Format, Write


def _key(store: Any, file: File) -> str:
    keys = {key: key for key in ("X", "raw/X") if key in store}
    keys |= {key: f"{at}/{key}" for at in ("layers", "obsm") for key in store.get(at, ())}
    wanted = file.options.matrix or "X"
    if wanted not in (*keys, *keys.values()):
        raise ValueError(
            f"{file.name} has no matrix {wanted!r}; choose among {listed(list(keys), 12)} with "
            "--matrix."
        )
    return keys.get(wanted, wanted)


def _read(file: File) -> Iterator[Table]:
    elements = optional("anndata.io", "cells", f"Reading {file.name}")
    with optional("h5py", "cells", f"Reading {file.name}").File(file.plain) as store:
        if not all(hasattr(store.get(part), "keys") for part in ("obs", "var")):
            raise ValueError(f"{file.name} is HDF5, but not as anndata 0.7 or later writes it.")
        key, obs = _key(store, file), elements.read_elem(store["obs"])
        genes = None
        if not key.startswith("obsm/"):
            var = elements.read_elem(store["raw/var" if key == "raw/X" else "var"])
            genes = [str(name) for name in var.index]
        kind = store[key].attrs.get("encoding-type", "array")
        if kind == "array":
            matrix = store[key]
        elif kind == "csr_matrix":
            matrix = elements.sparse_dataset(store[key])
        else:  # not stored by rows
            matrix = as_matrix(elements.read_elem(store[key]), file.name)
        name = obs.index.name or "obs_names"
        obs = obs if name in obs else obs.reset_index(names=name)
        file.origin.path = file.plain
        table, size = Table.of(obs, file.origin), block_rows(matrix.shape[1])
        for rows in (slice(at, min(at + size, len(obs))) for at in range(0, len(obs), size)):
            vectors = {MATRIX: Vectors(as_matrix(matrix[rows], file.name), genes)}
            yield replace(table.take(rows), vectors=vectors)


@contextmanager
def _writing(stream: IO[bytes], path: Path) -> Iterator[Write]:
    """The input's cells, whole, with the added columns in ``obs``."""
    blocks: list[Table] = []

    def write(table: Table) -> None:
        if table.origin.format != "h5ad":
            raise ValueError(f"{path} needs an .h5ad input, which {table.source} is not.")
        blocks.append(replace(table, vectors={}))

    yield write
    table, anndata = Table.concat(blocks), optional("anndata", "cells", f"Writing {path}")
    data = anndata.read_h5ad(table.origin.path)
    if not np.array_equal(table.lines - 1, np.arange(data.n_obs)):
        data = data[table.lines - 1].copy()
    for name in table.columns:
        if name not in (*data.obs, data.obs.index.name or "obs_names"):
            values = table.column(name).to_numpy()
            data.obs[name] = pd.Categorical(values) if values.dtype == object else values
    with tempfile.TemporaryDirectory() as folder:
        data.write_h5ad(scratch := Path(folder, "cells.h5ad"))
        with scratch.open("rb") as whole:
            shutil.copyfileobj(whole, stream)


FORMAT = Format(
    "h5ad", lambda file: file.head.startswith(b"\x89HDF\r\n"), _read, None, (".h5ad",), _writing
)
