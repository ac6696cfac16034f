"""Kernel ridge regression on all rows, with leave-one-out scores for any targets."""

from collections.abc import Callable

import numpy as np
from scipy import linalg

from .._core.rows import Rows, block_slices, map_blocks, twin_sums
from .distances import exponentiate
from .expansion import Expansion
from .landmarks import Landmarks

SKETCH, SKETCHED_ROWS = 256, 10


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
    """The same on Nyström features, at two passes over the rows for each new set of targets."""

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
        self._rng, self._absorbed = rng, 0.0
        self._ridge, self._gram = ridge, np.zeros((landmarks.size,) * 2)
        gram = landmarks.moments(X, np.arange(X.shape[0]), "Kernel" if verbose else None)[0]
        self._factorise(gram)

    def absorb(self, gram: np.ndarray, sums: np.ndarray) -> None:
        """Add rows with fixed targets, by their sums of k·kᵀ and of k·targetsᵀ."""
        self._absorbed = self._absorbed + sums
        self._factorise(gram)

    def _factorise(self, more_gram: np.ndarray) -> None:
        self._gram += more_gram
        landmarks, size = self.landmarks, self.landmarks.size
        matrix = landmarks.whiten_gram(self._gram)
        matrix.flat[:: size + 1] += self._ridge
        self._factor = linalg.cholesky(matrix, overwrite_a=True)
        # With many rows a landmark, leverages are small and a random sketch of them is enough.
        sketch = self.X.shape[0] >= SKETCHED_ROWS * size
        probes = self._rng.standard_normal((size, SKETCH)) / SKETCH**0.5 if sketch else np.eye(size)
        probes = landmarks.coefficients(linalg.solve_triangular(self._factor, probes))
        leverage = self._pass(lambda kernel: ((kernel @ probes) ** 2).sum(axis=1), "Leverage")
        self._leverage = np.minimum(leverage, 1 / (1 + self._ridge))

    def _pass(self, function: Callable[[np.ndarray], np.ndarray], label: str) -> np.ndarray:
        blocks = map_blocks(
            lambda rows: function(self.landmarks.basis(self.X[rows])),
            block_slices(self.X.shape[0]),
            label if self.verbose else None,
        )
        return np.concatenate(list(blocks))

    def _weights(self, targets: np.ndarray) -> np.ndarray:
        sums = sum(
            map_blocks(
                lambda rows: self.landmarks.basis(self.X[rows]).T @ targets[rows],
                block_slices(len(targets)),
            ),
            self._absorbed,
        )
        return linalg.cho_solve((self._factor, False), self.landmarks.whiten(np.asarray(sums)))

    def held_out(self, targets: np.ndarray) -> np.ndarray:
        coef = self.landmarks.coefficients(self._weights(targets))
        fitted = self._pass(lambda kernel: kernel @ coef, "Scores")
        return hold_out(fitted, targets, self._leverage, self.groups)

    def expansion(self, targets: np.ndarray) -> Expansion:
        return self.landmarks.expansion(self._weights(targets))
