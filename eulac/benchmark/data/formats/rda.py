"""R's .rda: each file of the entry names a ``matrix`` of genes by cells, and its ``labels``."""

import warnings
from typing import Any

import numpy as np
import pyarrow as pa
from scipy import sparse

from ...._tables.notes import listed, optional
from ...._tables.table import MATRIX, Origin, Table, Vectors
from ..dataset import Dataset
from ..entry import DataFile, DatasetEntry
from ..tables import pooled


def _objects(file: DataFile) -> dict[str, Any]:
    """By name, with the items of any list."""
    rdata = optional("rdata", "benchmark", f"Reading {file.location}")
    try:
        with warnings.catch_warnings(action="ignore"):  # it has no class for R's sparse matrices
            objects = rdata.read_rda(file.location)
    except (NotImplementedError, ValueError, EOFError) as error:
        raise ValueError(f"{file.location} is not R data: {error}") from None
    lists = [item for item in objects.values() if isinstance(item, dict)]
    return {str(name): item for group in (*lists, objects) for name, item in group.items()}


def _cells(matrix: Any) -> Vectors:
    if hasattr(matrix, "Dimnames"):  # a dgCMatrix, whose columns become CSR's rows
        values = sparse.csr_matrix((matrix.x, matrix.i, matrix.p), tuple(matrix.Dim[::-1]))
        genes = matrix.Dimnames[0]
    else:
        values, genes = np.asarray(matrix).T, getattr(matrix, "coords", {}).get("dim_0")
    return Vectors(values, None if genes is None else [str(name) for name in np.asarray(genes)])


def _table(file: DataFile) -> Table:
    objects, name = _objects(file), f"{file.location} ({file.matrix})"
    if file.matrix not in objects or file.labels not in objects:
        raise ValueError(
            f"{file.location}: set matrix and labels to two of {listed(list(objects), 12)}."
        )
    vectors, labels = _cells(objects[file.matrix]), np.asarray(objects[file.labels])
    if vectors.values.ndim != 2 or labels.shape != vectors.values.shape[:1]:
        raise ValueError(f"{name} must have one column for each item of {file.labels}.")
    cells, origin = pa.table({"label": labels.tolist()}), Origin(name, "rda", default_label="label")
    return Table(cells, np.arange(1, len(labels) + 1), {MATRIX: vectors}, origin)


def read(entry: DatasetEntry) -> Dataset:
    parts = [file.part or str(file.matrix) for file in entry.files]
    return pooled([_table(file) for file in entry.files], parts, entry)
