"""Kernel ridge regression on all rows, with leave-one-out scores for any targets."""

from collections.abc import Callable

import numpy as np
from scipy import linalg

from .._core.rows import Rows, block_slices, map_blocks, twin_sums
from .distances import exponentiate
from .expansion import Expansion
from .landmarks import Landmarks, index_blocks

SKETCH = 128


def hold_out(
    fitted: np.ndarray, targets: np.ndarray, leverage: np.ndarray, groups: np.ndarray
) -> np.ndarray:
    """Each row's scores from the fit without it and its twins: (ŷ - h·ΣT)/(1 - g·h)."""
    kept = np.maximum(1 - np.bincount(groups)[groups] * leverage, 1e-6)
    return (fitted - leverage[:, None] * twin_sums(groups, targets)) / kept[:, None]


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
    """The same on Nyström features, at one pass over the rows for each new set of targets."""

    def __init__(
        self,
        X: Rows,
        landmarks: Landmarks,
        ridge: float,
        groups: np.ndarray,
        rng: np.random.Generator,
        verbose: bool,
    ):
        self.X, self.landmarks, self.groups, self.verbose = X, landmarks, groups, verbose
        rows, size = X.shape[0], landmarks.size
        gram = landmarks.moments(X, np.arange(rows), "Kernel" if verbose else None)[0]
        self._factor = linalg.cholesky(landmarks.whiten_gram(gram) + ridge * np.eye(size))
        # With many rows a landmark, leverages are tiny and a random sketch of them is enough.
        probes = (
            np.eye(size) if rows < 30 * size else rng.standard_normal((size, SKETCH)) / SKETCH**0.5
        )
        probes = landmarks.coefficients(linalg.solve_triangular(self._factor, probes))
        self._leverage = self._pass(lambda kernel: ((kernel @ probes) ** 2).sum(axis=1), "Leverage")
        self._leverage = np.minimum(self._leverage, 1 / (1 + ridge))
        self._last: tuple[np.ndarray, np.ndarray] | None = None  # targets, and Σ k(x, M)·target

    def _pass(self, function: Callable[[np.ndarray], np.ndarray], label: str) -> np.ndarray:
        blocks = map_blocks(
            lambda rows: function(self.landmarks.basis(self.X[rows])),
            block_slices(self.X.shape[0]),
            label if self.verbose else None,
        )
        return np.concatenate(list(blocks))

    def _weights(self, targets: np.ndarray) -> np.ndarray:
        # Few labels change between rounds, so only their rows are visited again.
        change, total = (targets - self._last[0], self._last[1]) if self._last else (targets, 0)
        blocks = list(index_blocks(np.flatnonzero(change.any(axis=1))))
        parts = map_blocks(lambda rows: self.landmarks.basis(self.X[rows]).T @ change[rows], blocks)
        self._last = targets, sum(parts, total + np.zeros((self.landmarks.size, targets.shape[1])))
        return linalg.cho_solve((self._factor, False), self.landmarks.whiten(self._last[1]))

    def held_out(self, targets: np.ndarray) -> np.ndarray:
        coef = self.landmarks.coefficients(self._weights(targets))
        fitted = self._pass(lambda kernel: kernel @ coef, "Scores")
        return hold_out(fitted, targets, self._leverage, self.groups)

    def expansion(self, targets: np.ndarray) -> Expansion:
        return self.landmarks.expansion(self._weights(targets))
