"""Sparse rows of enormous width, such as hashed features, reduced to the columns in use."""

from typing import Any

import numpy as np
from scipy import sparse

from .rows import Rows

WIDEST = 2**21  # up to here a few dense vectors of the full width do no harm


def used_columns(X: Rows) -> np.ndarray | None:
    """None for rows that can stay as they are."""
    return np.unique(X.indices) if sparse.issparse(X) and X.shape[1] > WIDEST else None


def narrowed(X: Rows, used: np.ndarray | None) -> Rows:
    """The ``used`` columns, and the length of the rest. Distances to the fit's rows stay."""
    if used is None:
        return X
    entries = sparse.coo_matrix(X)
    entries.sum_duplicates()
    kept, values = np.isin(entries.col, used), entries.data.astype(float)
    places = entries.row[kept], np.searchsorted(used, entries.col[kept])
    inside = sparse.csr_matrix((values[kept], places), (X.shape[0], len(used)))
    rest = np.sqrt(np.bincount(entries.row[~kept], values[~kept] ** 2, X.shape[0]))
    return sparse.hstack([inside, sparse.csr_matrix(rest[:, None])], "csr")


def column_names(estimator: Any) -> np.ndarray:
    """For each column that a fitted method works on, its name or else its position in X."""
    if (used := getattr(estimator, "_used_columns", None)) is not None:
        return np.append(used, estimator.n_features_in_)
    return getattr(estimator, "feature_names_in_", np.arange(estimator.n_features_in_))
