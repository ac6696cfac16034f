"""Rows that a program holds, read as the same rows in a file would be. They are never changed."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from .arrow_types import arrow_column
from .file import ReadOptions
from .formats.h5ad import cell_blocks, matrix_key
from .formats.npy import array_table
from .limits import check_width
from .table import Origin, Table

KINDS = "a path, a frame of pandas or Polars, an Arrow table, an array or AnnData"


def _is_anndata(data: Any) -> bool:
    return all(hasattr(type(data), part) for part in ("obs", "var", "obsm"))


def index_of(data: Any) -> pd.Index | None:
    if _is_anndata(data):
        return data.obs_names
    return data.index if isinstance(data, pd.DataFrame | pd.Series) else None


def _cells(data: Any, origin: Origin, options: ReadOptions) -> Callable[[], Iterator[Table]]:
    keys = ["X"] * (data.isbacked or data.X is not None) + ["raw/X"] * (data.raw is not None)
    keys += [f"{at}/{key}" for at in ("layers", "obsm") for key in getattr(data, at) if key]
    at, _, key = matrix_key(keys, options.matrix, origin.name).partition("/")
    owner = data.raw if at == "raw" else data
    matrix = owner.X if at in ("X", "raw") else getattr(data, at)[key]
    if isinstance(matrix, pd.DataFrame):
        matrix = matrix.to_numpy()
    elif sparse.issparse(matrix):
        matrix = sparse.csr_matrix(matrix)
    genes = None if at == "obsm" else owner.var_names
    return lambda: cell_blocks(data.obs, matrix, genes, origin)


def _objects(values: np.ndarray, origin: Origin) -> Table:
    """An array of Python's objects or of text: a list of labels, or a table with no header."""
    if values.ndim == 1:
        origin.default_label = "label"
        return Table.of(pa.table({"label": arrow_column(values)}), origin)
    if not any(isinstance(value, str | bytes) for value in values.flat):
        with suppress(TypeError, ValueError):
            return array_table(values.astype(float), origin)
    origin.numbered = True
    return Table.of(pd.DataFrame(values), origin)


def _table(data: Any, origin: Origin) -> Table:
    if isinstance(data, pa.Array | pa.ChunkedArray):
        origin.default_label = "label"
        data = pa.table({"label": data})
    is_frame = any(hasattr(data, way) for way in ("to_frame", "collect", "__arrow_c_stream__"))
    if is_frame or sparse.issparse(data) or isinstance(data, pd.DataFrame | Table):
        table = Table.of(data, origin)
        check_width(len(table.columns), origin.name)
        return table
    if not (hasattr(data, "__array__") or isinstance(data, list | tuple)):
        raise ValueError(f"{origin.name} must be {KINDS}, not {type(data).__name__}.")
    values = np.array(data, object) if isinstance(data, list | tuple) else np.asanyarray(data)
    if values.ndim in (1, 2) and values.dtype.kind in "OUT":
        return _objects(values.astype(object), origin)
    values = values.view()
    values.flags.writeable = False
    return array_table(values, origin)


def reader(data: Any, origin: Origin, options: ReadOptions) -> tuple[Callable, int]:
    """A function that gives the blocks, and the number of rows."""
    if _is_anndata(data):
        return _cells(data, origin, options), data.n_obs
    table = _table(data, origin)
    return table.blocks, len(table)
