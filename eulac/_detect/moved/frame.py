"""The space in which drift is short beside the distances between classes."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse

from ..._core.rows import Rows
from ..._drift.columns import class_moments
from ..._drift.sample import leading_directions, scales
from ..._geometry.views import View

DIMENSIONS = (40, 128)  # principal directions: two for each class, within these limits
HEADING_COLUMNS = 8  # with fewer, a row's direction says little
SHRINKAGE = 0.5  # of the within-class covariance, in units of its mean eigenvalue


@dataclass
class Frame:
    columns: np.ndarray  # the rows as dense columns, each of which may have a gain and an offset
    view: View  # of those columns
    basis: np.ndarray | None  # from wide sparse rows to those columns

    @classmethod
    def of(cls, rows: Rows, classes: int) -> Self:
        if sparse.issparse(rows):
            basis = leading_directions(rows, DIMENSIONS[1]) / scales(rows)[1][0]
            size = basis.shape[1]
            return cls(
                rows @ basis, View(np.zeros(size), np.ones(size), matrix=np.eye(size)), basis
            )
        most = int(np.clip(2 * classes, *DIMENSIONS))
        view = View(*scales(rows), compress=True)
        view = replace(view, matrix=leading_directions(view(rows), most))
        if rows.shape[1] >= HEADING_COLUMNS:
            # A row's direction survives a change of dose, depth or brightness.
            zero = _zero(rows)
            low, high = np.quantile(rows[:: -(-len(rows) // 500)], [0.1, 0.9], axis=0)
            size = np.sqrt(((rows - zero) ** 2).mean(axis=0))
            size = np.where(high > low, size, np.maximum(size, abs(rows - zero).max(axis=0) / 2))
            view = replace(view, heading_unit=np.where(size > 0, size, 1.0), heading_origin=zero)
            view = replace(view, heading_matrix=leading_directions(view.heading(rows), most))
        return cls(rows, view, None)

    def whitened(self, points: np.ndarray, weights: np.ndarray) -> tuple[View, np.ndarray]:
        """The view in which each class has a radius of 1, and the points in it.

        Both samples are pooled, so the directions in which classes have moved shrink too.
        """
        view = self.view
        assert view.matrix is not None
        parts = np.split(points, [view.matrix.shape[1]], axis=1)[
            : 1 + (view.heading_matrix is not None)
        ]
        factors = [_whitener(part, weights) / np.sqrt(len(parts)) for part in parts]
        view = replace(view, matrix=view.matrix @ factors[0])
        if view.heading_matrix is not None:
            view = replace(view, heading_matrix=view.heading_matrix @ factors[1])
        return view, np.hstack([part @ factor for part, factor in zip(parts, factors, strict=True)])

    def for_rows(self, view: View) -> View:
        """The same view, of rows as the user gives them."""
        if self.basis is None:
            return view
        width = len(self.basis)
        return View(np.zeros(width), np.ones(width), matrix=self.basis @ view.matrix)


def _whitener(points: np.ndarray, weights: np.ndarray) -> np.ndarray:
    sizes = weights.sum(axis=0)
    weights = weights / np.sqrt(sizes + 10)  # so that one large class does not decide
    points = points - points.mean(axis=0)
    sizes, means, _ = class_moments(points, weights)
    within = (points.T * weights.sum(axis=1)) @ points - (means.T * sizes) @ means
    values, vectors = np.linalg.eigh(within / sizes.sum())
    values = np.maximum(values, 0)
    shrunk = values + SHRINKAGE * values.mean() + 1e-4 * points.var(axis=0).mean() + 1e-18
    return vectors / np.sqrt(shrunk * max((values / shrunk).sum(), 0.01))


def _zero(rows: np.ndarray) -> np.ndarray:
    """The end at which each column's values pile up. Its own 0 may have been scaled away."""
    low, middle, high = np.quantile(rows, [0.002, 0.5, 0.998], axis=0)
    return np.where(middle - low <= high - middle, np.asarray(low), np.asarray(high))
