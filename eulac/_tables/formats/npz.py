"""NumPy's .npz: a dense matrix or SciPy's sparse one, and arrays with an item for each row."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
from scipy import sparse

from ..file import File
from ..limits import MOST_NPZ_BYTES, MOST_SPARSE_INDEX, check_width
from ..notes import listed
from ..table import MATRIX, Table
from .base import Format
from .npy import array_column, pickled

SPARSE_KEYS = {"format", "shape", "data", "indices", "indptr", "row", "col", "coords", "offsets"}
LABEL_KEYS = ("y", "label", "labels", "target")


def _arrays(file: File) -> dict[str, Any]:
    file.check_unpacked(MOST_NPZ_BYTES)
    arrays: dict[str, Any] = {}
    with np.load(file.plain, allow_pickle=False) as archive:
        keys = archive.files
        if {"format", "shape", "data"} <= set(keys):
            keys, arrays[MATRIX] = [key for key in keys if key not in SPARSE_KEYS], _sparse(file)
        for key in keys:
            try:
                arrays[key] = archive[key]
            except ValueError as error:
                if "allow_pickle" not in str(error):
                    raise
                file.note(f"Left out: {pickled(f'{key!r} in {file.name}')}")
    return arrays


def _sparse(file: File) -> Any:
    try:
        matrix = sparse.load_npz(file.plain)
    except (KeyError, NotImplementedError, TypeError) as error:
        raise ValueError(f"{file.name} is a damaged sparse matrix: {error}") from None
    if max(matrix.shape) > MOST_SPARSE_INDEX:
        raise ValueError(
            f"{file.name} has shape {matrix.shape}; the limit is {MOST_SPARSE_INDEX:,}."
        )
    if hasattr(matrix, "check_format"):
        matrix.check_format()
    return matrix


def _matrix_key(file: File, arrays: dict[str, Any]) -> str:
    keys = [key for key, array in arrays.items() if array.ndim > 1 and array.dtype.kind in "biuf"]
    wanted = file.options.matrix or (keys[0] if len(keys) == 1 else MATRIX)
    if wanted not in keys:
        held = f"the matrices {listed(keys, 12)}; choose one with --matrix" if keys else "no matrix"
        raise ValueError(f"{file.name} holds {held}.")
    return wanted


def _read(file: File) -> Iterator[Table]:
    arrays = _arrays(file)
    table = Table.of(arrays.pop(_matrix_key(file, arrays)), file.origin)
    if not sparse.issparse(values := table.vectors[MATRIX].values):
        check_width(values.shape[1], file.name)
    columns = {
        key: array_column(array.ravel())
        for key, array in arrays.items()
        if array.shape in ((len(table),), (len(table), 1))
    }
    for key in set(LABEL_KEYS) & set(arrays) - set(columns):
        raise ValueError(
            f"{file.name} has {len(table)} rows, but {key!r} has shape {arrays[key].shape}."
        )
    file.origin.default_label = next((key for key in LABEL_KEYS if key in columns), None)
    return replace(table, cells=pa.table(columns)).blocks()


FORMAT = Format(
    "npz", lambda file: bool(file.members) and all(n.endswith(".npy") for n in file.members), _read
)
