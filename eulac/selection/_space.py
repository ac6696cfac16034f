"""The space in which the default score measures distance."""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from .._core.columns import narrowed
from .._core.rows import Rows

DIMENSIONS = 48
ALIKE_RANGES = 5.0  # wide data whose columns' ranges differ less are taken to share a unit
FARTHEST = 1e6  # in ranges; keeps squares finite for rows beyond the sample

Embedding = Callable[[Rows], np.ndarray]


def embedding(X: Rows, classes: int, seed: int) -> Embedding:
    """A map to a few dense, single-precision columns in comparable units, fitted on these rows."""
    if X.shape[1] <= DIMENSIONS:
        compress = compression(dense(X))
        return lambda rows: compress(dense(rows)).astype(np.float32)
    scale = _sparse_scaling(X) if sparse.issparse(X) else _dense_scaling(X)
    scaled = scale(X)
    rank = min(max(classes, DIMENSIONS), 2 * DIMENSIONS, *scaled.shape)
    directions = randomized_svd(scaled, rank, n_iter=2, random_state=seed)[2].T
    return lambda rows: scale(rows) @ directions


def dense(X: Rows) -> np.ndarray:
    return np.asarray(X.toarray() if sparse.issparse(X) else X, dtype=float)


def _are_alike(ranges: np.ndarray) -> bool:
    ranges = ranges[ranges > 0]
    return not ranges.size or ranges.max() <= ALIKE_RANGES * np.quantile(ranges, 0.2)


def compression(X: np.ndarray) -> Embedding:
    """Each column in its own unit, with far values drawn in."""
    low, middle, high = np.quantile(X, [0.1, 0.5, 0.9], axis=0)
    unit = np.where(high > low, high - low, np.ptp(X, axis=0))
    return lambda rows: np.arcsinh((rows - middle) / np.where(unit > 0, unit, 1))


def _dense_scaling(X: np.ndarray) -> Embedding:
    ranges = X.max(axis=0).astype(float) - X.min(axis=0)
    if _are_alike(ranges):
        middle, unit = X.mean(axis=0, dtype=float), ranges.max() or 1
        return lambda rows: ((rows - middle) / unit).clip(-FARTHEST, FARTHEST).astype(np.float32)
    compress = compression(dense(X))
    middle = compress(X).mean(axis=0)
    return lambda rows: (compress(rows) - middle).astype(np.float32)


def _sparse_scaling(X: Rows) -> Embedding:
    """Keeps only the columns in use, as the width may be huge."""
    used = np.unique(X.indices)
    ranges = abs(narrowed(X, used)).max(axis=0).toarray().ravel()
    units = np.where((ranges > 0) & (not _are_alike(ranges)), ranges, ranges.max() or 1)

    def scaled(rows: Rows) -> Rows:
        rows = narrowed(rows, used)
        rows.data = (rows.data / units[rows.indices]).clip(-FARTHEST, FARTHEST).astype(np.float32)
        return rows

    return scaled
