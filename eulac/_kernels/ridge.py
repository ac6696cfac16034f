"""Kernel ridge regression on all rows, with leave-one-out scores for any targets."""

from typing import NamedTuple

import numpy as np
from scipy import linalg
from sklearn.utils.extmath import row_norms

from .._core.rows import Rows, block_slices, map_blocks, twin_sums
from .distances import exponentiate
from .expansion import Expansion
from .landmarks import Landmarks


class Kernel(NamedTuple):
    width: float  # γ times the median squared distance; larger is narrower
    ridge: float
    laplace: bool = False


def hold_out(
    fitted: np.ndarray, targets: np.ndarray, leverage: np.ndarray, groups: np.ndarray
) -> np.ndarray:
    """Each row's scores from the fit without it and its twins: (ŷ - h·ΣT)/(1 - g·h)."""
    kept = np.maximum(1 - np.bincount(groups)[groups] * leverage, 1e-6)
    scores = fitted - leverage[:, None].astype(fitted.dtype) * twin_sums(groups, targets)
    scores /= kept[:, None]
    return scores


class ExactRidge:
    """Keeps A = (K + ridge·I)⁻¹, after which new targets cost one product."""

    def __init__(
        self,
        X: Rows,
        distances: np.ndarray,
        gamma: float,
        ridge: float,
        groups: np.ndarray,
        laplace: bool = False,
    ):
        self.X, self.gamma, self.ridge, self.groups, self.laplace = X, gamma, ridge, groups, laplace
        # Single precision is twice as fast, and safe while the ridge dwarfs its rounding.
        single = ridge > 2e-6 * len(distances)
        matrix = exponentiate((-gamma * distances).astype(np.float32 if single else float), laplace)
        matrix.flat[:: len(matrix) + 1] += ridge
        factorise, invert = linalg.get_lapack_funcs(("potrf", "potri"), (matrix,))
        factor, failed = factorise(matrix.T, lower=True, overwrite_a=True, clean=False)
        if failed:
            raise linalg.LinAlgError("The kernel matrix is not positive definite.")
        self._lower_inverse = invert(factor, lower=True, overwrite_c=True)[0]
        self._leverage = 1 - ridge * self._lower_inverse.diagonal().astype(float)

    def coefficients(self, targets: np.ndarray) -> np.ndarray:
        multiply = linalg.get_blas_funcs("symm", (self._lower_inverse,))
        return multiply(1.0, self._lower_inverse, targets, lower=True).astype(float)

    def held_out(self, targets: np.ndarray) -> np.ndarray:
        fitted = targets - self.ridge * self.coefficients(targets)
        return hold_out(fitted, targets, self._leverage, self.groups)

    def expansion(self, targets: np.ndarray) -> Expansion:
        return Expansion.build(
            self.X.astype(float), self.gamma, self.coefficients(targets), self.laplace
        )


class LandmarkRidge:
    """The same on Nyström features, which it keeps in single precision."""

    def __init__(
        self, X: Rows, landmarks: Landmarks, ridge: float, groups: np.ndarray, verbose: bool = False
    ):
        self.landmarks, self.groups, self.ridge = landmarks, groups, ridge
        self._blocks = block_slices(X.shape[0])
        self._features = np.empty((X.shape[0], landmarks.size), np.float32)
        self._gram, self._absorbed = ridge * np.eye(landmarks.size), np.zeros((landmarks.size, 1))
        factor = landmarks.factor.astype(np.float32)

        def fill(rows: slice) -> np.ndarray:
            features = self._features[rows] = _solved(factor, landmarks.basis(X[rows]))
            return features.T @ features

        for gram in map_blocks(fill, self._blocks, "Kernel" if verbose else None):
            self._gram += gram
        self._factorise()

    def absorb(self, gram: np.ndarray, sums: np.ndarray) -> None:
        """Add rows with fixed targets, by their sums of k·kᵀ and of k·targetsᵀ."""
        self._gram += self.landmarks.whiten_gram(gram)
        self._absorbed = self._absorbed + self.landmarks.whiten(sums)
        self._factorise()

    def _factorise(self) -> None:
        self._factor = linalg.cholesky(self._gram, lower=True, check_finite=False)
        factor = self._factor.astype(np.float32)
        leverages = map_blocks(
            lambda rows: row_norms(_solved(factor, self._features[rows]), squared=True),
            self._blocks,
        )
        self._leverage = np.minimum(np.concatenate(list(leverages)), 1 / (1 + self.ridge))

    def _weights(self, targets: np.ndarray) -> np.ndarray:
        def of_block(rows: slice) -> np.ndarray:
            return self._features[rows].T @ targets[rows].astype(np.float32, copy=False)

        sums = sum(map_blocks(of_block, self._blocks), self._absorbed)
        return linalg.cho_solve((self._factor, True), sums, check_finite=False)

    def held_out(self, targets: np.ndarray) -> np.ndarray:
        fitted = self._features @ self._weights(targets).astype(np.float32)
        return hold_out(fitted, targets, self._leverage, self.groups)

    def expansion(self, targets: np.ndarray) -> Expansion:
        return self.landmarks.expansion(self._weights(targets))


def _solved(lower: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """rows·lower⁻ᵀ, in single precision."""
    columns = rows.astype(np.float32).T
    return linalg.solve_triangular(
        lower, columns, lower=True, overwrite_b=True, check_finite=False
    ).T
