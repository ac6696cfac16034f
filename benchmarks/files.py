"""Writing generated rows as the files that the command takes."""

from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv


def table(X: np.ndarray, y: np.ndarray | None = None) -> pa.Table:
    """Columns x0, x1, …; and ``kind``, which is empty where y is -1."""
    columns = {f"x{at}": values for at, values in enumerate(np.ascontiguousarray(X.T))}
    if y is not None:
        columns["kind"] = pa.array(np.char.add("class", y.astype(str)), mask=y < 0)
    return pa.table(columns)


def write_csv(path: Path, X: np.ndarray, y: np.ndarray) -> Path:
    csv.write_csv(table(X.round(3), y), path, csv.WriteOptions(quoting_style="none"))
    return path
