"""The feature spaces in which distances are measured."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.utils.extmath import randomized_svd

from .._core.labels import one_hot
from .._core.rows import Rows, block_slices
from .._kernels.distances import exponentiate, squared_distances
from .._kernels.ridge import ExactRidge
from .._kernels.units import ALIKE_RANGES, column_ranges

MOST_DIMENSIONS = 48
MOST_WHITENED = 1024
MOST_OUTPUTS = 32  # where only the sum or the best of them matters, further classes share outputs


@dataclass(frozen=True)
class View:
    """x → (x - origin)/unit, then optionally asinh, then weights, then optionally a matrix.

    With a ``heading_matrix``, its product with the row's direction is appended.
    """

    origin: np.ndarray
    unit: np.ndarray
    compress: bool = False
    weights: np.ndarray | None = None
    matrix: np.ndarray | None = None
    heading_unit: np.ndarray | None = None
    heading_matrix: np.ndarray | None = None
    heading_origin: np.ndarray | None = None

    def __call__(self, rows: Rows) -> Rows:
        if self.heading_matrix is None:
            return self._position(rows)
        rows = rows.toarray() if sparse.issparse(rows) else rows
        return np.hstack([self._position(rows), self.heading(rows) @ self.heading_matrix])

    def heading(self, rows: np.ndarray) -> np.ndarray:
        scaled = np.clip((rows - self.heading_origin) / self.heading_unit, -1e100, 1e100)
        return scaled / np.maximum(np.linalg.norm(scaled, axis=1, keepdims=True), 1e-100)

    def _position(self, rows: Rows) -> Rows:
        weights = np.ones(len(self.unit)) if self.weights is None else self.weights
        if sparse.issparse(rows) and not (self.compress or self.origin.any()):
            rows = sparse.csr_matrix(rows) @ sparse.diags(weights / self.unit)
        else:
            rows = np.subtract(
                rows.toarray() if sparse.issparse(rows) else rows, self.origin, dtype=float
            )
            rows /= self.unit
            rows = np.arcsinh(rows, out=rows) if self.compress else rows
            rows *= weights
        return rows if self.matrix is None else rows @ self.matrix

    def reduced(self, X: Rows, seed: int, rank: int = MOST_DIMENSIONS) -> Self:
        """Keep the leading principal directions, which drops much noise from wide data."""
        if X.shape[1] <= MOST_DIMENSIONS:
            return self
        rank = min(rank, *X.shape)
        rows = self(X).astype(np.float32)
        directions = randomized_svd(rows, rank, n_iter=2, random_state=seed)[2]
        return replace(self, matrix=directions.T.astype(float))


@dataclass
class Viewed:
    """Rows in a view, transformed a block at a time so that they are never copied whole."""

    rows: Rows
    view: View

    @property
    def shape(self) -> tuple[int]:
        return (self.rows.shape[0],)

    def __getitem__(self, index: Any) -> Rows:
        return self.view(self.rows[index])

    def whole(self) -> np.ndarray:
        """All rows, for a view with few columns."""
        blocks = (self[rows] for rows in block_slices(self.shape[0]))
        return np.vstack([rows.toarray() if sparse.issparse(rows) else rows for rows in blocks])


def dense_if_narrow(rows: Rows) -> Rows:
    rows = rows.astype(float, copy=False)
    return rows.toarray() if sparse.issparse(rows) and rows.shape[1] <= MOST_DIMENSIONS else rows


def shared_outputs(codes: np.ndarray) -> np.ndarray:
    """One-hot targets in at most ``MOST_OUTPUTS`` columns, with zeros for unlabelled rows."""
    shared = np.where(codes < 0, -1, codes % MOST_OUTPUTS)
    return one_hot(shared, shared.max() + 1)


def merged(targets: np.ndarray) -> np.ndarray:
    """K + 1 targets, with the known classes' in shared outputs."""
    known = targets[:, :-1] @ shared_outputs(np.arange(targets.shape[1] - 1))
    return np.column_stack([known, targets[:, -1]])


def plain_views(X: Rows) -> list[View]:
    """The features as given and, if their ranges differ much, each divided by its range."""
    ranges = column_ranges(X)
    origin = np.zeros(X.shape[1]) if sparse.issparse(X) else X.mean(axis=0)
    views = [View(origin, np.full(len(ranges), ranges.max())), View(origin, ranges)]
    return views if ranges.max() > ALIKE_RANGES * ranges.min() else views[:1]


def weighted_view(X: Rows, codes: np.ndarray, plain: View, seed: int) -> View:
    """Weigh each feature by its use to a forest; in narrow data, compress far outliers first."""
    view = plain
    if X.shape[1] <= MOST_DIMENSIONS:
        low, middle, high = np.quantile(X, [0.1, 0.5, 0.9], axis=0)
        fallback = np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), plain.unit)
        view = View(middle, np.where(high > low, high - low, fallback), compress=True)
    # Balanced by weight, so that the features which single out a tiny class count too.
    codes = np.where(codes < 0, 0, 1 + codes % MOST_OUTPUTS)
    balance = 1 / np.bincount(codes)[codes]
    trees = 30 if view.compress else 10
    forest = RandomForestClassifier(trees, bootstrap=False, max_leaf_nodes=200, random_state=seed)
    importances = forest.fit(view(X), codes, sample_weight=balance).feature_importances_
    return replace(view, weights=np.sqrt(importances + 1e-6)).reduced(X, seed)


def learned_view(view: View, ridge: ExactRidge, targets: np.ndarray) -> View:
    """Stretch the directions along which a fitted Laplace-kernel function changes.

    This is one step of the average gradient outer product (Radhakrishnan, Beaglehole, Pandit,
    Belkin, Science 383, 2024).
    """
    squared = squared_distances(ridge.X).astype(np.float32) * np.float32(ridge.gamma)
    slopes = exponentiate(-squared, laplace=True) / np.sqrt(np.where(squared > 0, squared, np.inf))
    rows, outer = ridge.X.astype(np.float32), np.zeros((ridge.X.shape[1],) * 2)
    for coef in ridge.coefficients(merged(targets)).T.astype(np.float32):
        gradients = slopes @ (coef[:, None] * rows) - (slopes @ coef)[:, None] * rows
        outer += gradients.T @ gradients
    values, vectors = np.linalg.eigh(outer)
    return replace(view, matrix=vectors * np.maximum(values / (values[-1] or 1), 1e-8) ** 0.375)


def can_whiten(X: Rows) -> bool:
    return not sparse.issparse(X) and X.shape[1] <= min(MOST_WHITENED, X.shape[0] // 4)


def whitened_view(view: View, X: np.ndarray, targets: np.ndarray) -> View:
    """Shrink the directions along which a known class varies, as topics do in text embeddings."""
    rows, known = view(X), targets[:, :-1]
    sums, sizes = known.T @ rows, known.sum(axis=0)
    scatter = (rows.T * known.sum(axis=1)) @ rows - (sums.T / np.maximum(sizes, 1e-9)) @ sums
    values, vectors = np.linalg.eigh(scatter)
    return replace(view, matrix=vectors / np.sqrt(values.clip(0) / (values.mean() or 1) + 1))
