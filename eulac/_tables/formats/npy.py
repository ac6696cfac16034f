"""NumPy's .npy: a matrix, a table of named fields, or one label for each row."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from ..file import File
from ..limits import check_width
from ..table import Origin, Table
from .base import Format


def array_column(values: np.ndarray) -> pa.Array:
    if values.dtype.kind == "S":
        values = np.char.decode(values, "utf-8")
    return pa.array(values.astype(values.dtype.newbyteorder("=")), from_pandas=True)


def pickled(source: str) -> ValueError:
    return ValueError(
        f"{source} holds Python objects, and loading them could run code. Save numbers, or text "
        "with .astype(str)."
    )


def _array(file: File) -> np.ndarray:
    try:
        return np.load(file.plain, mmap_mode="r", allow_pickle=False)
    except ValueError as error:
        if "Python objects" in str(error):
            raise pickled(file.name) from None
        raise


def array_table(values: np.ndarray, origin: Origin) -> Table:
    if values.ndim != 1:
        check_width(int(np.prod(values.shape[1:])), origin.name)
        return Table.of(values, origin)
    origin.default_label = None if values.dtype.names else "label"
    fields = {name: values[name] for name in values.dtype.names or ()} or {"label": values}
    return Table.of(pa.table({name: array_column(field) for name, field in fields.items()}), origin)


def _read(file: File) -> Iterator[Table]:
    return array_table(_array(file), file.origin).blocks()


FORMAT = Format("npy", lambda file: file.head.startswith(b"\x93NUMPY"), _read)
