"""A data set's arrays, and their file."""

from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy import sparse

from ..paths import save_arrays


class UnreadableError(ValueError):
    """A data set's files are at hand, but give no rows. It is stored in place of the arrays."""

    def save(self, path: str | Path) -> None:
        save_arrays(path, {"unreadable": str(self)})


@dataclass
class Dataset:
    X: Any  # dense or CSR, with NaN where a number is missing
    y: np.ndarray  # positions in `classes`
    classes: np.ndarray
    parts: np.ndarray | None = None  # each row's, for a fixed split
    posterior: np.ndarray | None = None  # of generated data
    scale: bool = True  # whether scaling each feature to [0, 1] makes sense
    columns: np.ndarray | None = None  # a table's, as `columns.packed` gives them

    @cached_property
    def table(self) -> Any:
        """The columns as they were read, in a DataFrame."""
        import pandas as pd

        assert self.columns is not None
        return pd.read_feather(BytesIO(self.columns.tobytes()))

    @classmethod
    def labelled(cls, X: Any, labels: np.ndarray, parts: np.ndarray, scale: bool = True) -> Self:
        classes, y = np.unique(labels, return_inverse=True)
        return cls(X, y, classes, parts, scale=scale)

    def save(self, path: str | Path) -> None:
        arrays = {"y": self.y, "classes": self.classes, "scale": self.scale}
        if sparse.issparse(self.X):
            arrays |= {
                name: getattr(self.X, name) for name in ("data", "indices", "indptr", "shape")
            }
        else:
            arrays["X"] = self.X
        if self.parts is not None:
            arrays["part_names"], arrays["parts"] = np.unique(self.parts, return_inverse=True)
        if self.posterior is not None:
            arrays["posterior"] = self.posterior
        if self.columns is not None:
            arrays["columns"] = self.columns
        save_arrays(path, arrays)

    @classmethod
    def load(cls, path: str | Path) -> Self:
        with np.load(path) as stored:
            arrays = dict(stored)
        if "unreadable" in arrays:
            raise UnreadableError(str(arrays["unreadable"]))
        X = arrays.get("X")
        if X is None:
            content = arrays["data"], arrays["indices"], arrays["indptr"]
            X = sparse.csr_matrix(content, tuple(arrays["shape"]))
        parts = arrays["part_names"][arrays["parts"]] if "parts" in arrays else None
        further = arrays.get("posterior"), bool(arrays["scale"]), arrays.get("columns")
        return cls(X, arrays["y"], arrays["classes"], parts, *further)
