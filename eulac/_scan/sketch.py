"""Narrow dense rows with nearly the distances of wide or sparse ones."""

import numpy as np
from scipy import sparse

from .._core.rows import Rows
from .._store.model import Reference

MOST_COLUMNS = Reference.MOST_COLUMNS


def sketch(X: Rows) -> np.ndarray:
    """Columns are summed in buckets, with random signs.

    Model files hold such rows, so the buckets are a part of their format.
    """
    if X.shape[1] > MOST_COLUMNS:
        used = X.indices if sparse.issparse(X) else np.arange(X.shape[1])
        mixed = (used.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) >> 40).astype(int)
        signs, buckets = mixed % 2 * 2 - 1, mixed // 2 % MOST_COLUMNS
        if sparse.issparse(X):
            X = sparse.csr_matrix((X.data * signs, buckets, X.indptr), (X.shape[0], MOST_COLUMNS))
        else:
            X = X @ sparse.csr_matrix((signs, (used, buckets)), (len(used), MOST_COLUMNS))
    return (X.toarray() if sparse.issparse(X) else X).astype(np.float32)
