"""Distances and the Gaussian kernel k(a, b) = exp(-γ‖a - b‖²)."""

from collections.abc import Iterator

import numpy as np
import psutil
from scipy import sparse
from sklearn.utils.extmath import row_norms, safe_sparse_dot

from .._core.rows import Rows, cached_slices

# Smaller kernel values would become subnormal in products, which is many times slower.
LEAST_EXPONENT = -40.0
SAFE_IN_SINGLE_PRECISION = 300.0  # the largest γ‖centre‖² that keeps five digits of an exponent


def _origin(rows: np.ndarray) -> np.ndarray:
    """A point amid the rows. Distances from dot products lose their digits far from it."""
    few = np.sort(rows[:: max(1, len(rows) // 32)], axis=0)  # quicker than np.median
    return few[(len(few) - 1) // 2 : len(few) // 2 + 1].mean(axis=0).astype(float)


def squared_distances(A: Rows, B: Rows | None = None) -> np.ndarray:
    """Squared Euclidean distances, precise also far from the origin.

    Parameters
    ----------
    A : ndarray or sparse matrix of shape (m, features)
        Rows.
    B : ndarray or sparse matrix of shape (n, features), or None, default=None
        Other rows; None is A again.

    Returns
    -------
    ndarray of shape (m, n)
        Exactly 0 between equal rows.
    """
    other = A if B is None else B
    if sparse.issparse(A) or sparse.issparse(other):
        left, right = A.astype(float), other.astype(float)
    else:
        origin = _origin(other)
        left = A - origin
        right = left if B is None else B - origin
    left_norms = row_norms(left, squared=True)[:, None]
    distances = safe_sparse_dot(left, right.T, dense_output=True)
    distances *= -2
    distances += left_norms
    distances += row_norms(right, squared=True)
    distances[distances < 1e-13 * left_norms] = 0  # rounding error: the rows are equal
    return distances


def median(values: np.ndarray) -> float:
    """``np.median``, several times as fast: NumPy vectorises a partition at one place only."""
    half = values.size // 2
    parted = np.partition(values, half, axis=None)
    return float(parted[half] if values.size % 2 else (parted[:half].max() + parted[half]) / 2)


def nonzero_median(distances: np.ndarray) -> float:
    positive = distances[distances > 0]
    return median(positive) if positive.size else 1.0


def median_squared_distance(X: Rows) -> float:
    """The usual scale of a kernel's width.

    Parameters
    ----------
    X : ndarray or sparse matrix of shape (rows, features)
        The rows.

    Returns
    -------
    float
        The median non-zero squared distance among at most 600 evenly spaced rows; 1 if none.
    """
    return nonzero_median(squared_distances(X[:: -(-X.shape[0] // 600)]))


def gaussian(distances: np.ndarray, gamma: float, in_place: bool = False) -> np.ndarray:
    kernel = np.multiply(distances, -gamma, out=distances if in_place else None)
    return exponentiate(kernel)


def exponentiate(exponents: np.ndarray, laplace: bool = False) -> np.ndarray:
    """Turn -γ·distance² into kernel values, in place."""
    if laplace:
        np.negative(np.sqrt(np.abs(exponents, out=exponents), out=exponents), out=exponents)
    np.clip(exponents, LEAST_EXPONENT, 0, out=exponents)
    return np.exp(exponents, out=exponents)


class Basis:
    """The functions k(·, centre), ready to be evaluated on many blocks of rows.

    With ``laplace`` the kernel is exp(-√(γ‖a - b‖²)), whose tails are heavier.
    """

    def __init__(self, centres: Rows, gamma: float, laplace: bool = False, single: bool = False):
        self.centres, self.gamma, self.laplace = centres, gamma, laplace
        if sparse.issparse(centres):
            return
        self._origin = _origin(centres)
        scaled = (centres - self._origin) * np.sqrt(gamma)
        norms = row_norms(scaled, squared=True)
        dtype = np.float32 if single and norms.max() < SAFE_IN_SINGLE_PRECISION else np.float64
        # With the norms as two more columns, one product gives the whole exponent.
        self._factor = np.vstack([2 * scaled.T, -norms, -np.ones(len(norms))]).astype(dtype)

    def exponents(self, rows: Rows) -> np.ndarray:
        """-γ‖row - centre‖² for every pair."""
        if sparse.issparse(rows) or sparse.issparse(self.centres):
            return -self.gamma * squared_distances(rows, self.centres)
        return self._extended(rows) @ self._factor

    def cached_exponents(self, rows: Rows) -> Iterator[np.ndarray]:
        """The same, for as many rows at a time as stay in the processor's cache."""
        if sparse.issparse(rows) or sparse.issparse(self.centres):
            yield self.exponents(rows)
            return
        extended = self._extended(rows)
        for few in cached_slices(len(rows), self.centres):
            yield extended[few] @ self._factor

    def _extended(self, rows: np.ndarray) -> np.ndarray:
        scaled = np.clip((rows - self._origin) * np.sqrt(self.gamma), -1e15, 1e15)
        extended = np.column_stack([scaled, np.ones(len(scaled)), row_norms(scaled, squared=True)])
        return extended.astype(self._factor.dtype, copy=False)

    def __call__(self, rows: Rows) -> np.ndarray:
        return exponentiate(self.exponents(rows), self.laplace).astype(float, copy=False)


def require_memory(rows: int, matrices: float, way_out: str) -> None:
    """Refuse at once a fit whose square matrices cannot fit in memory."""
    needed, available = 8 * matrices * rows**2, psutil.virtual_memory().available
    if needed > available:
        raise MemoryError(
            f"A kernel matrix on {rows:,} rows needs about {needed / 1e9:,.1f} GB to solve, but "
            f"{available / 1e9:,.1f} GB are available. {way_out}"
        )
