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

from ..address import Location
from ..file import File
from ..limits import block_rows
from ..notes import listed, note, optional
from ..table import MATRIX, Origin, Table, Vectors, as_matrix
from .base import Format, Write


def matrix_key(held: list[str], wanted: str | None, source: str) -> str:
    """Of keys such as "X", "raw/X" and "obsm/X_pca", the one that ``wanted`` is or ends."""
    keys = {key if key == "raw/X" else key.split("/", 1)[-1]: key for key in held}
    if (wanted := wanted or "X") in held:
        return wanted
    if wanted not in keys:
        raise ValueError(
            f"{source} has no matrix {wanted!r}; choose among {listed(list(keys), 12)} with "
            "--matrix."
        )
    return keys[wanted]


def _distinct(genes: pd.Index, origin: Origin) -> list[str]:
    if (genes := genes.astype(str)).has_duplicates:
        repeated = genes[genes.duplicated()].unique().tolist()
        note(
            f"{origin.name} has several genes named {listed(repeated)}. The later ones are "
            f"numbered in their order, as in {repeated[0] + '-1'!r}."
        )
        genes = optional("anndata.utils", "cells", origin.name).make_index_unique(genes)
    return genes.tolist()


def cell_blocks(
    obs: pd.DataFrame, matrix: Any, genes: pd.Index | None, origin: Origin
) -> Iterator[Table]:
    name = obs.index.name or "obs_names"
    table = Table.of(obs if name in obs else obs.reset_index(names=name), origin)
    names, size = None if genes is None else _distinct(genes, origin), block_rows(matrix.shape[1])
    for rows in (slice(at, min(at + size, len(obs))) for at in range(0, len(obs), size)):
        vectors = {MATRIX: Vectors(as_matrix(matrix[rows], origin.name), names)}
        yield replace(table.take(rows), vectors=vectors)


def _read(file: File) -> Iterator[Table]:
    elements = optional("anndata.io", "cells", f"Reading {file.name}")
    with optional("h5py", "cells", f"Reading {file.name}").File(file.plain) as store:
        if not all(hasattr(store.get(part), "keys") for part in ("obs", "var")):
            raise ValueError(f"{file.name} is HDF5, but not as anndata 0.7 or later writes it.")
        held = [key for key in ("X", "raw/X") if key in store]
        held += [f"{at}/{key}" for at in ("layers", "obsm") for key in store.get(at, ())]
        key, genes = matrix_key(held, file.options.matrix, file.name), None
        if not key.startswith("obsm/"):
            genes = elements.read_elem(store["raw/var" if key == "raw/X" else "var"]).index
        kind = store[key].attrs.get("encoding-type", "array")
        if kind == "array":
            matrix = store[key]
        elif kind == "csr_matrix":
            matrix = elements.sparse_dataset(store[key])
        else:  # not stored by rows
            matrix = as_matrix(elements.read_elem(store[key]), file.name)
        file.origin.path = file.plain
        yield from cell_blocks(elements.read_elem(store["obs"]), matrix, genes, file.origin)


def _copy_cells(table: Table, target: Path, anndata: Any) -> None:
    """Where all are kept, byte for byte: the matrices stay compressed, and out of memory."""
    assert table.origin.path
    with optional("h5py", "cells", table.source).File(table.origin.path) as store:
        rows = len(anndata.io.read_elem(store["obs"]))
    if np.array_equal(table.lines - 1, np.arange(rows)):
        shutil.copyfile(table.origin.path, target)
    else:
        chosen = anndata.read_h5ad(table.origin.path)[table.lines - 1]
        chosen.copy().write_h5ad(target, compression="gzip")


@contextmanager
def _writing(stream: IO[bytes], path: Location) -> Iterator[Write]:
    """The input's cells, whole, with the added columns in ``obs``."""
    blocks: list[Table] = []

    def write(table: Table) -> None:
        if table.origin.format != "h5ad":
            raise ValueError(f"{path} needs an .h5ad input, which {table.source} is not.")
        if blocks and table.origin is not blocks[0].origin:
            raise ValueError(f"{path} can hold one file's cells; scan the batches one at a time.")
        blocks.append(replace(table, vectors={}))

    yield write
    table, anndata = Table.concat(blocks), optional("anndata", "cells", f"Writing {path}")
    with (
        tempfile.TemporaryDirectory() as folder,
        anndata.settings.override(allow_write_nullable_strings=True),
    ):
        _copy_cells(table, scratch := Path(folder, "cells.h5ad"), anndata)
        with optional("h5py", "cells", f"Writing {path}").File(scratch, "r+") as store:
            obs = anndata.io.read_elem(store["obs"])
            for name in table.columns:
                if name not in (*obs, obs.index.name or "obs_names"):
                    values = table.column(name).to_numpy()
                    obs[name] = pd.Categorical(values) if values.dtype == object else values
            del store["obs"]
            anndata.io.write_elem(store, "obs", obs, dataset_kwargs={"compression": "gzip"})
        with scratch.open("rb") as whole:
            shutil.copyfileobj(whole, stream)


FORMAT = Format(
    "h5ad", lambda file: file.head.startswith(b"\x89HDF\r\n"), _read, None, (".h5ad",), _writing
)
